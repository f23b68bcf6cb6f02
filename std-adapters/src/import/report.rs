//! What a reader tells its caller along the way: progress and warnings.

use std::fmt::Display;

const MAX_WARNINGS: usize = 20;

pub(super) struct Report<'a> {
    progress: &'a (dyn Fn(f32) + Sync),
    /// The amount of work at which progress is next worth telling.
    next_step: usize,
    warnings: Vec<String>,
    unlisted_warnings: usize,
    skipped: Vec<(&'static str, usize)>,
    flaws: Vec<Flaw>,
}

/// All the flaws of one kind.
struct Flaw {
    what: &'static str,
    count: usize,
    first: String,
}

impl<'a> Report<'a> {
    pub(super) fn new(progress: &'a (dyn Fn(f32) + Sync)) -> Self {
        let (warnings, skipped, flaws) = Default::default();
        Self { progress, next_step: 0, warnings, unlisted_warnings: 0, skipped, flaws }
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

    /// Counts a flaw that was forgiven. `what` says how, in the plural, and gets one warning in all.
    /// Only the first `place` is formatted.
    #[cold]
    pub(super) fn flaw(&mut self, what: &'static str, place: impl Display) {
        match self.flaws.iter_mut().find(|flaw| flaw.what == what) {
            Some(flaw) => flaw.count += 1,
            None => self.flaws.push(Flaw { what, count: 1, first: place.to_string() }),
        }
    }

    pub(super) fn into_warnings(mut self) -> Vec<String> {
        if self.unlisted_warnings > 0 {
            self.warnings.push(format!("further warnings not listed: {}", self.unlisted_warnings));
        }
        let skipped = self.skipped.iter().map(|(what, count)| format!("skipped {what}: {count}"));
        let flaws = self.flaws.iter();
        let flaws = flaws.map(|it| format!("{}: {}, the first at {}", it.what, it.count, it.first));
        skipped.chain(flaws).chain(self.warnings).collect()
    }
}

/// What is skipped unless it is asked for.
pub(super) const LINES: &str = "lines (--lines keeps them)";
pub(super) const POINTS: &str = "points (--lines keeps them)";

/// Flaws that several formats share.
pub(super) const NOT_A_NUMBER: &str = "skipped vertices that are NaN or infinite, with their faces";
pub(super) const NEVER_READ: &str = "ignored faults in what is never read";
pub(super) const BAD_DETAILS: &str = "skipped broken normals or texture coordinates";
pub(super) const HARMLESS_EXTENSION: &str = "ignored required extensions that leave geometry alone";
