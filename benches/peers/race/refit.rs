//! New positions for all of a mesh's vertices, against Embree's refit; and for a few of them.

use anyhow::Result;
use raypick::glam::{Affine3, Vec3};
use raypick::{Baker, InstanceId, PartId, Scene};
use raypick_testkit::{Mesh, Random};

use super::heat::{cast, mean_ratio};
use crate::clock::{self, on_wall};
use crate::peer::{Contender, Embree, Quality, ours};
use crate::report::{Report, Table};
use crate::subject::Subject;

const FRAMES: usize = 4;
const PART: PartId = PartId(0);

/// `embree` has one thread.
pub(crate) fn run(
    subjects: &[Subject],
    embree: Option<&Embree>,
    report: &mut Report,
) -> Result<()> {
    if let Some(embree) = embree {
        all_vertices(subjects, embree, report)?;
    }
    a_few_vertices(report)
}

fn all_vertices(subjects: &[Subject], embree: &Embree, report: &mut Report) -> Result<()> {
    let head = ["Model", "raypick", "Embree", "Picks, over a new bake's", "Bytes a triangle"];
    let mut table = Table::new("A refit on one thread: ms (raypick's share of that)", head);
    let (mut refits, mut picks) = (Vec::new(), Vec::new());
    for Subject { name, mesh, .. } in subjects {
        let frames: [_; FRAMES] = std::array::from_fn(|frame| rippled(mesh, frame as f32));
        let (mut scene, id) = dynamic_scene(mesh)?;
        let mut theirs = Some(embree.dynamic_mesh(mesh, Quality::Refit).commit());
        let seconds = clock::race(2, FRAMES, |contender, frame| {
            let positions = &frames[frame].positions;
            if contender == 0 {
                return on_wall(|| scene.set_vertices(id, PART, positions).expect("a refit"));
            }
            // Filling its buffer is not counted.
            let draft = theirs.take().expect("a scene").with_vertices(positions);
            on_wall(|| theirs = Some(draft.commit()))
        });
        refits.push(seconds[0] / seconds[1]);

        let (last, bytes) = (&frames[FRAMES - 1], scene.instance(id)?.model().dynamic_len());
        let baked = raypick::from_triangles(&last.positions, &last.indices)?;
        let contenders = [
            Contender::new("refitted", scene),
            Contender::new("baked", ours::scene_of(baked)?),
            Contender::new("Embree", theirs.expect("a scene")),
        ];
        let pick = mean_ratio(&cast(&contenders, &last.bounds())?, "refitted", "baked");
        picks.push(pick);

        let [ours, theirs] = [0, 1].map(|nth| 1e3 * seconds[nth] / FRAMES as f64);
        table.row([
            name.clone(),
            format!("{ours:.3}"),
            format!("{theirs:.3} ({:.2})", ours / theirs),
            format!("{pick:.2}"),
            format!("{:.1}", bytes as f64 / mesh.indices.len() as f64),
        ]);
    }
    table.print();
    report.ratios("refit_vs_embree", &refits);
    report.ratios("refit_pick_vs_full", &picks);
    Ok(())
}

/// A hundred vertices of ever larger meshes: those nearest to one, or any.
fn a_few_vertices(report: &mut Report) -> Result<()> {
    const MOVED: usize = 100;
    const STROKES: usize = 64;
    let head = ["Vertices", "100 together", "100 scattered", "All"];
    let (mut table, mut last) = (Table::new("Moving some vertices: µs", head), 0.0);
    for vertices in [10_000, 100_000, 1_000_000] {
        let (mesh, mut random) = (Mesh::blob(2 * vertices), Random(3));
        let (mut scene, id) = dynamic_scene(&mesh)?;
        let mut all: Vec<_> = (0..mesh.positions.len() as u32).collect();
        let at = |vertex: &u32| mesh.positions[*vertex as usize];
        let mut stroke = |together: bool| -> Vec<u32> {
            let mut any = || random.below(mesh.positions.len()) as u32;
            if !together {
                return (0..MOVED).map(|_| any()).collect();
            }
            let center = at(&any());
            let distance = |vertex: &u32| at(vertex).distance_squared(center).to_bits();
            all.select_nth_unstable_by_key(MOVED, distance).0.into()
        };
        let strokes = [true, false].map(|kind| [(); STROKES].map(|()| stroke(kind)));
        let seconds = clock::race(3, 1, |kind, _| {
            let Some(strokes) = strokes.get(kind) else {
                return on_wall(|| scene.set_vertices(id, PART, &mesh.positions).expect("a refit"));
            };
            let times = strokes.iter().map(|stroke| {
                let positions: Vec<_> = stroke.iter().map(|vertex| 1.001 * at(vertex)).collect();
                on_wall(|| scene.move_vertices(id, PART, stroke, &positions).expect("a refit"))
            });
            times.sum::<f64>() / STROKES as f64
        });
        let times = seconds.iter().map(|seconds| format!("{:.1}", 1e6 * seconds));
        table.row([mesh.positions.len().to_string()].into_iter().chain(times));
        last = seconds[1] / seconds[2];
    }
    table.print();
    report.ratio("refit_100_vs_million", last);
    Ok(())
}

fn dynamic_scene(mesh: &Mesh) -> Result<(Scene, InstanceId)> {
    let (model, mut scene) = (raypick::bake(Baker::new(&[mesh.data().dynamic()]))?, Scene::new());
    let id = scene.insert(model, Affine3::IDENTITY)?;
    Ok((scene, id))
}

/// With waves through it, a fiftieth of its diagonal high.
fn rippled(mesh: &Mesh, phase: f32) -> Mesh {
    let size = mesh.bounds().size().length();
    let wave = |along: f32| 0.02 * size * (12.0 * along / size + phase).sin();
    mesh.clone().map(|at| at + Vec3::new(wave(at.y), wave(at.z), wave(at.x)))
}
