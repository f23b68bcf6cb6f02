//! What a reader tells its caller along the way: progress and warnings.

const MAX_WARNINGS: usize = 20;

pub(super) struct Report<'a> {
    progress: &'a (dyn Fn(f32) + Sync),
    /// The amount of work at which progress is next worth telling.
    next_step: usize,
    warnings: Vec<String>,
    unlisted_warnings: usize,
    skipped: Vec<(&'static str, usize)>,
}

impl<'a> Report<'a> {
    pub(super) fn new(progress: &'a (dyn Fn(f32) + Sync)) -> Self {
        Self { progress, next_step: 0, warnings: vec![], unlisted_warnings: 0, skipped: vec![] }
    }

    /// Notes that `done` units of work out of `total` are behind. Cheap enough for every line.
    #[inline]
    pub(super) fn advance(&mut self, done: usize, total: usize) {
        if done >= self.next_step && done < total {
            self.next_step = done + total.div_ceil(100);
            (self.progress)(done as f32 / total as f32);
        }
    }

    pub(super) fn warn(&mut self, warning: impl ToString) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning.to_string());
        } else {
            self.unlisted_warnings += 1;
        }
    }

    /// Counts things that cannot be picked. `what` is a plural, and gets one warning in all.
    pub(super) fn skip(&mut self, what: &'static str, count: usize) {
        match self.skipped.iter_mut().find(|(known, _)| *known == what) {
            Some((_, total)) => *total += count,
            None if count > 0 => self.skipped.push((what, count)),
            None => {}
        }
    }

    pub(super) fn into_warnings(mut self) -> Vec<String> {
        if self.unlisted_warnings > 0 {
            self.warnings.push(format!("further warnings not listed: {}", self.unlisted_warnings));
        }
        let skipped = self.skipped.iter().map(|(what, count)| format!("skipped {what}: {count}"));
        skipped.chain(self.warnings).collect()
    }
}
