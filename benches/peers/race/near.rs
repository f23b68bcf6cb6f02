//! Nearest points and thick rays, against parry3d.

use std::hint::black_box;

use anyhow::{Result, ensure};
use parry3d::math::Pose;
use parry3d::query::{DefaultQueryDispatcher, ShapeCastOptions};
use parry3d::shape::{Ball, CompositeShapeRef, TriMesh};
use raypick::glam::Vec3;
use raypick::{Hit, Ray, Scene, ThickRay, Volume};
use raypick_testkit::{Mesh, Random};

use super::heat::agree;
use crate::clock;
use crate::peer::{TOLERANCE, ours, parry};
use crate::report::{Report, Table};
use crate::subject::Subject;

const POINTS: usize = 1 << 13;
/// Fewer, since parry3d can take a millisecond over one.
const RAYS: usize = 1 << 10;
const CHUNKS: usize = 4;

/// The balls' radii, in percent of the diagonal of the model's box.
const RADII: [f32; 3] = [0.2, 1.0, 4.0];

pub(crate) fn run(subjects: &[Subject], report: &mut Report) -> Result<()> {
    let (mut nearest, mut thick) = (Heats::new("Nearest point"), Heats::new("Thick ray"));
    for Subject { name, mesh, .. } in subjects {
        let scene = &ours::scene_of(raypick::from_triangles(&mesh.positions, &mesh.indices)?)?;
        let (theirs, bounds) = (&parry::mesh(mesh)?, mesh.bounds());
        let (diagonal, mut random) = (bounds.size().length(), Random(6));
        let tolerance = TOLERANCE * diagonal;
        for (set, points) in points(mesh, &mut random) {
            let (ours, parry) = (|it: &_| our_nearest(scene, *it), |it: &_| project(theirs, *it));
            let [ours, parry] = nearest.race([name, set], &points, [&ours, &parry]);
            agree("parry3d", &ours, &parry, tolerance)?;
        }
        for percent in RADII {
            let rays: Vec<_> = (0..RAYS).map(|_| random.ray_at(&bounds)).collect();
            let (radius, set) = (0.01 * percent * diagonal, &format!("radius {percent}%"));
            let (ours, parry) =
                (|it: &_| our_sweep(scene, it, radius), |it: &_| cast_ball(theirs, it, radius));
            let found = thick.race([name, set], &rays, [&ours, &parry]);
            check_contacts(theirs, (&rays, radius), &found, tolerance)?;
        }
    }
    for (key, heats) in [("nearest_vs_parry", nearest), ("thick_vs_parry", thick)] {
        heats.table.print();
        report.ratios(key, &heats.ratios);
    }
    Ok(())
}

/// *surface*: within 1% of the diagonal of a vertex. *inside*: in the model's box. *around*: on a
/// sphere of twice the box's radius.
fn points(mesh: &Mesh, random: &mut Random) -> [(&'static str, Vec<Vec3>); 3] {
    let (bounds, vertices) = (mesh.bounds(), &mesh.positions);
    let diagonal = bounds.size().length();
    let mut set =
        |point: &dyn Fn(&mut Random) -> Vec3| (0..POINTS).map(|_| point(random)).collect();
    [
        ("surface", set(&|it| vertices[it.below(vertices.len())] + it.in_cube(0.005 * diagonal))),
        ("inside", set(&|it| it.in_box(&bounds))),
        ("around", set(&|it| bounds.center() + it.direction() * diagonal)),
    ]
}

/// The whole of the hit is computed.
fn distance(hit: Option<Hit>) -> Option<f32> {
    black_box(&hit).map(|hit| hit.distance)
}

fn our_nearest(scene: &Scene, point: Vec3) -> Option<f32> {
    distance(scene.nearest(Volume::around(point).ok()?))
}

fn our_sweep(scene: &Scene, ray: &Ray, radius: f32) -> Option<f32> {
    distance(scene.sweep(ThickRay::new(*ray, radius).ok()?))
}

fn project(mesh: &TriMesh, point: Vec3) -> Option<f32> {
    let point = parry::vector(point);
    let found = CompositeShapeRef(mesh).project_local_point(point, f32::MAX, false);
    black_box(&found).map(|(_, projection)| projection.point.distance(point))
}

fn cast_ball(mesh: &TriMesh, ray: &Ray, radius: f32) -> Option<f32> {
    let (start, ball) = (Pose::from_translation(parry::vector(ray.origin())), Ball::new(radius));
    let (velocity, options) = (parry::vector(ray.direction()), ShapeCastOptions::default());
    let hit = CompositeShapeRef(mesh).cast_shape(
        &DefaultQueryDispatcher,
        &start,
        velocity,
        &ball,
        options,
    );
    black_box(&hit).map(|(_, hit)| hit.time_of_impact)
}

/// parry3d's cast is iterative, and now and then stops early or misses. So its nearest point judges
/// both: our ball must touch the mesh, and must not have gone into it by the time that theirs stops.
fn check_contacts(
    mesh: &TriMesh,
    (rays, radius): (&[Ray], f32),
    [ours, theirs]: &[Vec<Option<f32>>; 2],
    tolerance: f32,
) -> Result<()> {
    for ((ray, ours), theirs) in rays.iter().zip(ours).zip(theirs) {
        let gap = |distance| project(mesh, ray.at(distance)).unwrap_or(f32::MAX) - radius;
        let touches = ours.is_none_or(|ours| gap(ours).abs() <= tolerance);
        let earlier = theirs.filter(|theirs| ours.is_none_or(|ours| *theirs < ours));
        let is_first = earlier.is_none_or(|theirs| gap(theirs) >= -tolerance);
        ensure!(touches && is_first, "along {ray:?}, raypick says {ours:?} and parry3d {theirs:?}");
    }
    Ok(())
}

/// Gives the distance that answers a query.
type Contender<'a, Q> = &'a dyn Fn(&Q) -> Option<f32>;

struct Heats {
    table: Table,
    ratios: Vec<f64>,
}

impl Heats {
    fn new(title: &str) -> Self {
        let head = ["Model", "Queries", "raypick", "parry3d"];
        let table = Table::new(format!("{title}: ns a query (raypick's share of that)"), head);
        Self { table, ratios: Vec::new() }
    }

    fn race<Q>(
        &mut self,
        [model, set]: [&str; 2],
        queries: &[Q],
        contenders: [Contender<'_, Q>; 2],
    ) -> [Vec<Option<f32>>; 2] {
        let mut found = [vec![None; queries.len()], vec![None; queries.len()]];
        let len = queries.len() / CHUNKS;
        let seconds = clock::race(2, CHUNKS, |contender, chunk| {
            let pairs = queries.iter().zip(&mut found[contender]).skip(chunk * len).take(len);
            clock::on_thread(|| pairs.for_each(|(query, it)| *it = contenders[contender](query)))
        });
        let [ours, theirs] =
            [0, 1].map(|contender| 1e9 * seconds[contender] / queries.len() as f64);
        let times = [format!("{ours:.0}"), format!("{theirs:.0} ({:.2})", ours / theirs)];
        self.table.row([model.into(), set.into()].into_iter().chain(times));
        self.ratios.push(ours / theirs);
        found
    }
}
