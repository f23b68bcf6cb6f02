//! Ten thousand copies of one mesh: picking among them, and moving them.

use anyhow::Result;
use raypick::{InstanceId, Model, Scene};
use raypick_testkit::{Crowd, Random};

use super::heat::{cast, mean_ratio, table};
use crate::clock;
use crate::peer::parry::{Instances, Refit};
use crate::peer::{Contender, Embree, Mode};
use crate::report::{Report, Table};
use crate::subject::Subject;

const COPIES: usize = 10_000;
/// Each round moves the copies this many times, from a new tree: enough to count its rebuilds.
const FRAMES: usize = 100;

pub(crate) fn run(subject: &Subject, embree: Option<&Embree>, report: &mut Report) -> Result<()> {
    let Subject { name, mesh, .. } = subject;
    let model = raypick::from_triangles(&mesh.positions, &mesh.indices)?;
    let crowd = Crowd::new(COPIES, &mesh.bounds(), &mut Random(7));

    if let Some(embree) = embree {
        let one = embree.mesh(mesh, Mode::Default).commit();
        let all = embree.instances(crowd.transforms.iter().map(|transform| (&one, *transform)));
        let contenders = [
            Contender::new("raypick", scene(&model, &crowd)?.0),
            Contender::new("Embree", all.commit()),
        ];
        let heats = cast(&contenders, &crowd.bounds)?;
        let mut table = table("10,000 instances", &contenders);
        heats.iter().for_each(|heat| heat.add_to(&mut table, name, &contenders));
        table.print();
        report.ratio("instances_vs_embree", mean_ratio(&heats, "raypick", "Embree"));
    }

    let mut table = Table::new("Moving instances: µs a frame", ["Moved", "raypick", "parry3d"]);
    let mut worst = 0.0_f64;
    for count in [COPIES / 100, COPIES] {
        let [ours, theirs] = time_moves(&model, &crowd, count)?;
        table.row([
            count.to_string(),
            format!("{ours:.1}"),
            format!("{theirs:.1} ({:.2})", ours / theirs),
        ]);
        worst = worst.max(ours / theirs);
    }
    table.print();
    report.ratio("move_vs_parry", worst);
    Ok(())
}

fn scene(model: &Model, crowd: &Crowd) -> raypick::Result<(Scene, Vec<InstanceId>)> {
    let mut scene = Scene::new();
    let ids = scene.edit(|edit| {
        crowd.transforms.iter().map(|at| edit.insert(model.clone(), *at)).collect::<Result<_, _>>()
    })?;
    Ok((scene, ids))
}

/// Microseconds a frame for raypick, and for the best of parry3d's ways. Each is given the same
/// transforms, and ends ready for a pick.
fn time_moves(model: &Model, crowd: &Crowd, count: usize) -> Result<[f64; 2]> {
    let (fresh, ids) = scene(model, crowd)?;
    let seconds = clock::race(1 + Refit::ALL.len(), 1, |contender, _| match contender {
        0 => {
            let mut scene = fresh.clone();
            frames(crowd, count, |moved, crowd| {
                scene.edit(|edit| {
                    for index in moved.iter().map(|index| *index as usize) {
                        edit.set_transform(ids[index], crowd.transforms[index]).expect("a move");
                    }
                });
            })
        }
        _ => {
            let mut peer =
                Instances::new(model.bounds(), &crowd.transforms, Refit::ALL[contender - 1]);
            frames(crowd, count, |moved, crowd| peer.update(moved, &crowd.transforms))
        }
    });
    let theirs = seconds[1..].iter().copied().fold(f64::INFINITY, f64::min);
    Ok([seconds[0], theirs].map(|seconds| 1e6 * seconds / FRAMES as f64))
}

/// The time that `update` takes over all the frames, in each of which other copies move.
fn frames(crowd: &Crowd, count: usize, mut update: impl FnMut(&[u32], &Crowd)) -> f64 {
    let mut crowd = crowd.clone();
    let stride = COPIES / count;
    let frame = |frame: usize| {
        let moved: Vec<_> = (frame % stride..COPIES).step_by(stride).map(|n| n as u32).collect();
        moved.iter().for_each(|index| crowd.step(*index as usize));
        clock::on_thread(|| update(&moved, &crowd))
    };
    (0..FRAMES).map(frame).sum()
}
