//! The way of timing rays that several races share.

use anyhow::{Result, ensure};
use raypick::Aabb;

use crate::peer::Contender;
use crate::report::Table;
use crate::{clock, rays};

/// Enough rays to warm the caches that the contender before has filled.
const CHUNK: usize = 1 << 15;

/// One set of rays, cast by each contender.
pub(super) struct Heat {
    pub(super) set: &'static str,
    share_hit: f64,
    /// Each contender's name, and its nanoseconds a ray.
    times: Vec<(&'static str, f64)>,
}

pub(super) fn cast(contenders: &[Contender<'_>], bounds: &Aabb) -> Result<Vec<Heat>> {
    let mut heats = Vec::new();
    for (set, rays) in rays::sets(bounds)? {
        let mut found = vec![vec![None; rays.len()]; contenders.len()];
        let seconds = clock::race(contenders.len(), rays.len() / CHUNK, |contender, chunk| {
            let range = chunk * CHUNK..(chunk + 1) * CHUNK;
            let (rays, found) = (&rays[range.clone()], &mut found[contender][range]);
            clock::on_thread(|| contenders[contender].caster.cast_all(rays, found))
        });
        for (contender, theirs) in contenders.iter().zip(&found) {
            agree(contender.name, &found[0], theirs, contender.tolerance * bounds.size().length())?;
        }
        let share_hit = found[0].iter().flatten().count() as f64 / rays.len() as f64;
        let times = seconds.iter().map(|seconds| 1e9 * seconds / rays.len() as f64);
        let times = contenders.iter().map(|it| it.name).zip(times).collect();
        heats.push(Heat { set, share_hit, times });
    }
    Ok(heats)
}

/// A peer that is not watertight may differ on one ray in a thousand.
pub(super) fn agree(
    peer: &str,
    ours: &[Option<f32>],
    theirs: &[Option<f32>],
    tolerance: f32,
) -> Result<()> {
    let differ = |(ours, theirs): &(&Option<f32>, &Option<f32>)| match (ours, theirs) {
        (Some(ours), Some(theirs)) => (ours - theirs).abs() > tolerance,
        _ => ours != theirs,
    };
    let (differences, rays) = (ours.iter().zip(theirs).filter(differ).count(), ours.len());
    ensure!(
        differences <= rays / 1000,
        "raypick and {peer} differ on {differences} of {rays} rays"
    );
    Ok(())
}

/// A table of heats. It gives nanoseconds a ray, and for a peer raypick's share of its time.
pub(super) fn table(title: &str, contenders: &[Contender<'_>]) -> Table {
    let head = ["Model", "Rays", "Hit"].into_iter().chain(contenders.iter().map(|it| it.name));
    Table::new(format!("{title}: ns a ray (raypick's share of that)"), head)
}

impl Heat {
    /// Nanoseconds a ray.
    pub(super) fn time(&self, contender: &str) -> f64 {
        self.times.iter().find(|(name, _)| *name == contender).expect("it has raced").1
    }

    pub(super) fn ratio(&self, ours: &str, theirs: &str) -> f64 {
        self.time(ours) / self.time(theirs)
    }

    /// Adds a row to a [`table`] of these contenders.
    pub(super) fn add_to(&self, table: &mut Table, model: &str, contenders: &[Contender<'_>]) {
        let labels = [model.into(), self.set.into(), format!("{:.0}%", 100.0 * self.share_hit)];
        let ours = self.time(contenders[0].name);
        let theirs = contenders[1..].iter().map(|it| self.time(it.name));
        let theirs = theirs.map(|time| format!("{time:.0} ({:.2})", ours / time));
        table.row(labels.into_iter().chain([format!("{ours:.0}")]).chain(theirs));
    }
}

/// One contender's time over another's: the geometric mean of the heats.
pub(super) fn mean_ratio<'a>(
    heats: impl IntoIterator<Item = &'a Heat>,
    ours: &str,
    theirs: &str,
) -> f64 {
    clock::geometric_mean(heats.into_iter().map(|heat| heat.ratio(ours, theirs)))
}
