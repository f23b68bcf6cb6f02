//! `cargo bench`: every kind of work, through the public API, on generated models.
//!
//! To run the `screen` benchmarks on a file of your own, name it in `RAYPICK_MODEL`.

mod baking;
mod geometry;
mod rays;
mod scenes;
mod screen;
mod skins;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Bencher, Criterion};
use raypick::{Aabb, Baker, Camera, Layout, Model, Ray, Viewport, glam::Vec3, look_at};
use raypick_testkit::{Mesh, Random};

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .sample_size(20)
        .configure_from_args();
    for group in [geometry::run, rays::run, scenes::run, skins::run, screen::run, baking::run] {
        group(&mut criterion);
    }
    criterion.final_summary();
}

/// More than the branch predictor can learn.
const INPUTS: usize = 1 << 16;

/// Times `work` on each input in turn.
fn cycle<T, R>(bencher: &mut Bencher<'_>, inputs: &[T], mut work: impl FnMut(&T) -> R) {
    let mut inputs = inputs.iter().cycle();
    bencher.iter(|| inputs.next().map(|input| work(black_box(input))));
}

fn random_rays(bounds: &Aabb) -> Vec<Ray> {
    let mut random = Random(1);
    (0..INPUTS).map(|_| random.ray_at(bounds)).collect()
}

fn blob(triangles: usize, layout: Layout) -> Model {
    raypick::bake(Baker::new(&[Mesh::blob(triangles).data()]).layout(layout)).unwrap()
}

/// A 960×600 view with all of the box in it.
fn camera_on(bounds: &Aabb) -> Camera {
    let (center, size) = (bounds.center(), bounds.size().length());
    let view = look_at(center + Vec3::new(0.4, 0.3, 1.0) * size, center, Vec3::Y).unwrap();
    Camera::perspective(Viewport::new(960.0, 600.0), view, 0.8, 0.01 * size, 10.0 * size).unwrap()
}
