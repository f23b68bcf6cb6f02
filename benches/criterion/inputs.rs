//! What the benchmarks work on.

use std::hint::black_box;

use criterion::Bencher;
use raypick::{Aabb, Baker, Camera, Layout, Model, Ray, Viewport, glam::Vec3, look_at};
use raypick_testkit::{Mesh, Random};

/// More than the branch predictor can learn.
pub(crate) const INPUTS: usize = 1 << 16;

/// Times `work` on each input in turn.
pub(crate) fn cycle<T, R>(bencher: &mut Bencher<'_>, inputs: &[T], mut work: impl FnMut(&T) -> R) {
    let mut inputs = inputs.iter().cycle();
    bencher.iter(|| inputs.next().map(|input| work(black_box(input))));
}

pub(crate) fn random_rays(bounds: &Aabb) -> Vec<Ray> {
    let mut random = Random(1);
    (0..INPUTS).map(|_| random.ray_at(bounds)).collect()
}

pub(crate) fn blob(triangles: usize, layout: Layout) -> Model {
    raypick::bake(Baker::new(&[Mesh::blob(triangles).data()]).layout(layout)).unwrap()
}

/// A 960×600 view with all of the box in it.
pub(crate) fn camera_on(bounds: &Aabb) -> Camera {
    let (center, size) = (bounds.center(), bounds.size().length());
    let view = look_at(center + Vec3::new(0.4, 0.3, 1.0) * size, center, Vec3::Y).unwrap();
    Camera::perspective(Viewport::new(960.0, 600.0), view, 0.8, 0.01 * size, 10.0 * size).unwrap()
}
