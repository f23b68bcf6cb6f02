//! The races, and the way of timing rays that several of them share.

pub(crate) mod build;
pub(crate) mod instances;
pub(crate) mod leaks;
pub(crate) mod meshes;
pub(crate) mod parts;
pub(crate) mod skinned;

use anyhow::{Result, ensure};
use raypick::Aabb;

use crate::peer::Contender;
use crate::report::Table;
use crate::{clock, rays};

/// Enough rays to warm the caches that the contender before has filled.
const CHUNK: usize = 1 << 15;

/// One set of rays, cast by each contender.
struct Heat {
    set: &'static str,
    share_hit: f64,
    /// Nanoseconds a ray.
    times: Vec<f64>,
}

fn cast(contenders: &[Contender<'_>], bounds: &Aabb) -> Result<Vec<Heat>> {
    let mut heats = Vec::new();
    for (set, rays) in rays::sets(bounds)? {
        let mut found = vec![vec![None; rays.len()]; contenders.len()];
        let seconds = clock::race(contenders.len(), rays.len() / CHUNK, |contender, chunk| {
            let range = chunk * CHUNK..(chunk + 1) * CHUNK;
            let (rays, found) = (&rays[range.clone()], &mut found[contender][range]);
            clock::on_thread(|| contenders[contender].caster.cast_all(rays, found))
        });
        for (contender, theirs) in contenders.iter().zip(&found) {
            agree(contender.name, &found[0], theirs, bounds)?;
        }
        let share_hit = found[0].iter().flatten().count() as f64 / rays.len() as f64;
        let times = seconds.iter().map(|seconds| 1e9 * seconds / rays.len() as f64).collect();
        heats.push(Heat { set, share_hit, times });
    }
    Ok(heats)
}

/// A peer that is not watertight may differ on one ray in a thousand.
fn agree(peer: &str, ours: &[Option<f32>], theirs: &[Option<f32>], bounds: &Aabb) -> Result<()> {
    let differ = |(ours, theirs): &(&Option<f32>, &Option<f32>)| match (ours, theirs) {
        (Some(ours), Some(theirs)) => (ours - theirs).abs() > 1e-4 * bounds.size().length(),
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
fn table(title: &str, contenders: &[Contender<'_>]) -> Table {
    let head = ["Model", "Rays", "Hit"].into_iter().chain(contenders.iter().map(|it| it.name));
    Table::new(format!("{title}: ns a ray (raypick's share of that)"), head)
}

impl Heat {
    fn add_to(&self, table: &mut Table, model: &str) {
        let labels = [model.into(), self.set.into(), format!("{:.0}%", 100.0 * self.share_hit)];
        let ours = self.times[0];
        let theirs = self.times[1..].iter().map(|time| format!("{time:.0} ({:.2})", ours / time));
        table.row(labels.into_iter().chain([format!("{ours:.0}")]).chain(theirs));
    }
}

/// raypick's time over a contender's: the geometric mean of the heats.
fn mean_ratio<'a>(heats: impl IntoIterator<Item = &'a Heat>, contender: usize) -> f64 {
    clock::geometric_mean(heats.into_iter().map(|heat| heat.times[0] / heat.times[contender]))
}
