//! `cargo bench --bench growth`: how costs grow with the size of a mesh, a scene or a file, and
//! how a scene's tree holds up while everything in it moves.

mod loading;

use std::hint::black_box;
use std::time::Instant;

use raypick::{Aabb, Hit, InstanceId, Model, Ray, Result, Scene};
use raypick_testkit::{Crowd, Mesh, Random};

fn main() -> Result<()> {
    println!("| Triangles | Bake, ms | ns / (n log₂ n) | Peak memory / baked size | Pick, ns |");
    println!("|---|---|---|---|---|");
    [90_000, 900_000, 9_000_000].into_iter().try_for_each(mesh)?;

    let model = bake(&Mesh::blob(6_000))?;
    println!(
        "\n| Instances | Build, ms | Pick, ns | A frame, ms | The worst, ms | Pick while moving / fresh | The worst | One jump, µs |"
    );
    println!("|---|---|---|---|---|---|---|---|");
    [1_000, 10_000, 100_000, 1_000_000].into_iter().try_for_each(|copies| crowd(&model, copies))?;

    loading::run();
    Ok(())
}

fn bake(mesh: &Mesh) -> Result<Model> {
    raypick::from_triangles(&mesh.positions, &mesh.indices)
}

fn mesh(triangles: usize) -> Result<()> {
    let mesh = Mesh::blob(triangles);
    let model = bake(&mesh)?;
    // The sizes only rise, so the process's peak is this bake's, with its input.
    let peak = peak_memory().map(|peak| format!("{:.1}", peak / model.as_bytes().len() as f64));
    let seconds = best_of(3, || drop(bake(&mesh)));
    let steps = triangles as f64 * (triangles as f64).log2();
    println!(
        "| {triangles} | {:.0} | {:.1} | {} | {:.0} |",
        1e3 * seconds,
        1e9 * seconds / steps,
        peak.as_deref().unwrap_or("unknown"),
        time_picks(&mesh.bounds(), 200_000, |ray| model.pick(ray))
    );
    Ok(())
}

fn crowd(model: &Model, copies: usize) -> Result<()> {
    const FRAMES: usize = 200;
    const CHECKS: usize = 8;
    let mut crowd = Crowd::new(copies, &model.bounds(), &mut Random(1));
    let build = 1e3 * best_of(3, || drop(scene(model, &crowd)));
    let (mut moving, ids) = scene(model, &crowd)?;
    let pick = time_picks(&crowd.bounds, 200_000, |ray| moving.pick(ray));

    let (mut frames, mut slowdowns) = (Vec::new(), Vec::new());
    for frame in 1..=FRAMES {
        (0..copies).for_each(|copy| crowd.step(copy));
        let (start, mut moves) = (Instant::now(), ids.iter().zip(&crowd.transforms));
        moving.edit(|edit| moves.try_for_each(|(id, at)| edit.set_transform(*id, *at)))?;
        frames.push(1e3 * start.elapsed().as_secs_f64());
        if frame % (FRAMES / CHECKS) == 0 {
            let time = |scene: &Scene| time_picks(&crowd.bounds, 20_000, |ray| scene.pick(ray));
            slowdowns.push(time(&moving) / time(&scene(model, &crowd)?.0));
        }
    }
    let jump = time_jumps(&mut moving, &ids, &crowd)?;
    let [frames, slowdowns] = [frames, slowdowns].map(|figures| mean_and_worst(&figures));
    println!("| {copies} | {build:.1} | {pick:.0} | {frames} | {slowdowns} | {jump:.1} |");
    Ok(())
}

/// Microseconds to put one instance where another is, each in an edit of its own.
fn time_jumps(scene: &mut Scene, ids: &[InstanceId], crowd: &Crowd) -> Result<f64> {
    const JUMPS: usize = 1_000;
    let (mut random, start) = (Random(3), Instant::now());
    for _ in 0..JUMPS {
        let [from, to] = [(); 2].map(|()| random.below(ids.len()));
        scene.set_transform(ids[from], crowd.transforms[to])?;
    }
    Ok(1e6 * start.elapsed().as_secs_f64() / JUMPS as f64)
}

fn mean_and_worst(figures: &[f64]) -> String {
    let mean = figures.iter().sum::<f64>() / figures.len() as f64;
    format!("{mean:.2} | {:.2}", figures.iter().copied().fold(0.0, f64::max))
}

fn scene(model: &Model, crowd: &Crowd) -> Result<(Scene, Vec<InstanceId>)> {
    let (mut scene, places) = (Scene::new(), crowd.transforms.iter());
    let ids = scene
        .edit(|edit| places.map(|at| edit.insert(model.clone(), *at)).collect::<Result<_>>())?;
    Ok((scene, ids))
}

/// Nanoseconds for a random ray.
fn time_picks(bounds: &Aabb, count: usize, pick: impl Fn(Ray) -> Option<Hit>) -> f64 {
    let mut random = Random(2);
    let rays: Vec<_> = (0..count).map(|_| random.ray_at(bounds)).collect();
    1e9 * best_of(5, || rays.iter().for_each(|ray| _ = black_box(pick(*ray)))) / count as f64
}

/// In seconds.
fn best_of(rounds: usize, mut work: impl FnMut()) -> f64 {
    let round = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64()
    };
    (0..rounds).map(round).fold(f64::INFINITY, f64::min)
}

/// The most that the process has held, in bytes. Only Linux says.
fn peak_memory() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024.0 * line.split_whitespace().next()?.parse::<f64>().ok()?)
}
