//! The quick bake against Embree's low-quality build, and what it costs the picks that follow.

use anyhow::Result;
use raypick::{Baker, Model};

use super::heat::{cast, mean_ratio};
use crate::clock::{self, on_wall};
use crate::peer::{Contender, Embree, Quality, ours};
use crate::report::{Report, Table};
use crate::subject::Subject;

/// `embree` has one thread.
pub(crate) fn run(
    subjects: &[Subject],
    embree: Option<&Embree>,
    report: &mut Report,
) -> Result<()> {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    let head = ["Model", "Quick", "Quick, dynamic", "Full", "Embree, low", "Picks, over full"];
    let mut table = Table::new("A quick bake on one thread: ms (its share of that)", head);
    let (mut builds, mut picks) = (Vec::new(), Vec::new());
    for Subject { name, mesh, .. } in subjects {
        let (fixed, dynamic) = ([mesh.data()], [mesh.data().dynamic()]);
        let bakers = [Baker::new(&fixed).quick(), Baker::new(&dynamic).quick(), Baker::new(&fixed)];
        let bake = |baker| -> Model { raypick::bake(baker).expect("a bake") };
        let seconds = clock::race(bakers.len() + embree.iter().len(), 1, |nth, _| {
            let Some(&baker) = bakers.get(nth) else {
                // Filling its buffers is not counted.
                let draft = embree.expect("it races").dynamic_mesh(mesh, Quality::Low);
                return on_wall(|| draft.commit());
            };
            one_thread.install(|| on_wall(|| bake(baker)))
        });
        builds.extend(seconds.get(bakers.len()).map(|embree| seconds[0] / embree));

        let contenders = [
            Contender::new("quick", ours::scene_of(bake(bakers[0]))?),
            Contender::new("full", ours::scene_of(bake(bakers[2]))?),
        ];
        let pick = mean_ratio(&cast(&contenders, &mesh.bounds())?, "quick", "full");
        picks.push(pick);

        let time = |nth: usize| match seconds.get(nth) {
            Some(time) if nth > 1 => format!("{:.3} ({:.2})", 1e3 * time, seconds[0] / time),
            Some(time) => format!("{:.3}", 1e3 * time),
            None => String::new(),
        };
        table.row([name.clone(), time(0), time(1), time(2), time(3), format!("{pick:.2}")]);
    }
    table.print();
    report.ratios("quick_build_vs_embree", &builds);
    report.ratios("quick_pick_vs_full", &picks);
    Ok(())
}
