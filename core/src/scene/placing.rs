//! What follows from an instance's transform: its inverse, its box, and room for its spheres.

use glam::{Affine3A, Vec3};

use crate::geometry::float::max;
use crate::geometry::{Aabb, Transform};
use crate::model::Posed;
use crate::simd::{Backend, Job, Lanes};

pub(super) struct Placing<'a> {
    pub(super) model: Posed<'a>,
    pub(super) transform: Affine3A,
    pub(super) to_world: &'a mut [u8; Transform::LEN],
    pub(super) bounds: &'a mut Aabb,
    /// That of the scene's tree.
    pub(super) overhang: &'a mut f32,
}

impl Placing<'_> {
    #[inline(never)]
    pub(super) fn finish(&mut self) {
        // The same sums take a third fewer instructions in AVX.
        if cfg!(simd) { Backend::best().run(self) } else { self.work() }
    }

    #[inline(always)]
    fn work(&mut self) {
        let Self { model, ref transform, ref mut to_world, ref mut bounds, ref mut overhang } =
            *self;
        Transform::write(to_world, transform);
        let model = model.placed(Transform(to_world));
        let moved = model.bounds_after(transform);
        **bounds = moved;
        if cfg!(feature = "spheres") && moved.min.x <= moved.max.x {
            let sphere = model.pose().bounding_sphere().roughly_transformed(transform);
            if model.has_only_spheres() {
                // With room for the margins that a ray gives to spheres.
                **bounds =
                    Aabb::around(sphere.center, Vec3::splat(sphere.radius)).padded().or_empty();
            } else {
                **overhang = max(sphere.overhang(&moved), **overhang);
            }
        }
    }
}

impl Job for &mut Placing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        self.work();
    }
}
