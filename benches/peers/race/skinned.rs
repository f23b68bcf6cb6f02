//! A new pose and one pick, against skinning every vertex, refitting parry3d's tree and casting.

use anyhow::Result;
use raypick::glam::Affine3;
use raypick::{Aabb, NodeId, Ray, Scene};
use raypick_testkit::Random;

use super::heat::agree;
use crate::clock;
use crate::peer::{Caster, TOLERANCE, parry};
use crate::report::{Report, Table};
use crate::skin::Skin;

/// How often each pose is set in a round, each time with other rays.
const VISITS: usize = 16;
/// The second measurement, from which the cost of a further pick is found.
const MANY: usize = 129;

pub(crate) fn run(skins: &[Skin], report: &mut Report) -> Result<()> {
    let head = [
        "Model",
        "raypick",
        "skin, refit, cast",
        "A further pick",
        "A further cast",
        "Refitting wins from",
    ];
    let (mut table, mut worst) = (Table::new("A new pose and a pick: µs", head), [0.0_f64; 2]);
    for skin in skins {
        let [one, many] = time(skin)?;
        let [pick, cast] = [0, 1].map(|nth| (many[nth] - one[nth]) / (MANY - 1) as f64);
        let break_even = 1.0 + ((one[1] - one[0]) / (pick - cast)).ceil();
        table.row([
            skin.name.clone(),
            format!("{:.2}", one[0]),
            format!("{:.1} ({:.3})", one[1], one[0] / one[1]),
            format!("{pick:.2}"),
            format!("{cast:.2}"),
            if pick > cast { format!("{break_even} picks a pose") } else { "never".into() },
        ]);
        worst = [worst[0].max(one[0] / one[1]), worst[1].max(pick / cast)];
    }
    if !skins.is_empty() {
        table.print();
        report.ratio("skinned_vs_refit", worst[0]);
        report.ratio("skinned_pick_vs_parry", worst[1]);
    }
    Ok(())
}

/// A pose's local transforms, and the rays that are cast at it.
type Frame<'a> = (&'a [Affine3], Vec<Ray>);

fn frames(skin: &Skin, picks: usize) -> Result<Vec<Frame<'_>>> {
    let (mut skinning, mut random) = (skin.skinning.clone(), Random(11));
    let mut frames = Vec::new();
    for pose in skin.poses.iter().cycle().take(VISITS * skin.poses.len()) {
        // Aimed at the surface, since a miss would cost raypick next to nothing.
        let vertices: Vec<_> = skinning.apply(pose).collect();
        let bounds = Aabb::from_points(vertices.iter().copied());
        let mut aim = |_| {
            let origin = random.ray_at(&bounds).origin();
            let triangles = &skinning.mesh.indices;
            let [a, b, c] =
                triangles[random.below(triangles.len())].map(|index| vertices[index as usize]);
            Ray::new(origin, (a + b + c) / 3.0 - origin)
        };
        frames.push((&pose[..], (0..picks).map(&mut aim).collect::<Result<Vec<_>, _>>()?));
    }
    Ok(frames)
}

/// Microseconds for a pose and one pick, then for a pose and [`MANY`]: raypick's, then the peer's.
/// All four take turns, since they are subtracted from each other.
fn time(skin: &Skin) -> Result<[[f64; 2]; 2]> {
    let (mut scene, mut skinning) = (Scene::new(), skin.skinning.clone());
    let id = scene.insert(skin.model.clone(), Affine3::IDENTITY)?;
    let mut mesh = parry::mesh(&skinning.mesh)?;
    let sets = [frames(skin, 1)?, frames(skin, MANY)?];
    let blank = |frames: &[Frame<'_>]| frames.iter().map(|it| vec![None; it.1.len()]).collect();
    let mut found: [Vec<Vec<_>>; 4] = [0, 0, 1, 1].map(|set| blank(&sets[set]));

    let seconds = clock::race(4, VISITS, |contender, visit| {
        let work = sets[contender / 2].iter().zip(&mut found[contender]);
        let work = work.skip(visit * skin.poses.len()).take(skin.poses.len());
        clock::on_thread(|| {
            for ((locals, rays), found) in work {
                if contender % 2 == 0 {
                    let mut nodes = (0..).map(NodeId).zip(locals.iter());
                    let posed = scene.pose(id, |pose| {
                        nodes.try_for_each(|(node, local)| pose.set_local(node, *local))
                    });
                    posed.expect("a pose");
                    scene.cast_all(rays, found);
                } else {
                    mesh.update_vertices(|vertices| {
                        let skinned = vertices.iter_mut().zip(skinning.apply(locals));
                        skinned.for_each(|(vertex, moved)| *vertex = parry::vector(moved));
                    });
                    mesh.cast_all(rays, found);
                }
            }
        })
    });
    let tolerance = TOLERANCE * skin.model.bounds().size().length();
    for pair in found.chunks(2) {
        agree("parry3d", &pair[0].concat(), &pair[1].concat(), tolerance)?;
    }
    Ok([[0, 1], [2, 3]].map(|pair| pair.map(|nth| 1e6 * seconds[nth] / sets[0].len() as f64)))
}
