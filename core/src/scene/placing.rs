//! What follows from an instance's transform: its inverse, its box, and room for its spheres.

use glam::{Affine3A, Vec3};

use crate::geometry::float::max;
use crate::geometry::{Aabb, Transform};
use crate::model::Posed;
use crate::model::format::{File, pose};
#[cfg(lanes)]
use crate::simd::{Backend, Job, Lanes};

pub(super) struct Placing<'a> {
    pub(super) file: File<'a>,
    pub(super) pose: &'a [u8],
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
        #[cfg(lanes)]
        Backend::best().run(self);
        #[cfg(not(lanes))]
        self.work();
    }

    #[inline(always)]
    fn work(&mut self) {
        let Self { file, pose, ref transform, ref mut to_world, ref mut bounds, ref mut overhang } =
            *self;
        Transform::write(to_world, transform);
        let model = Posed { file, pose, to_world: Transform(to_world) };
        let moved = model.bounds_after(transform);
        **bounds = moved;
        if cfg!(feature = "spheres") && moved.min.x <= moved.max.x {
            let sphere = model.get(pose::BOUNDING_SPHERE).roughly_transformed(transform);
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

#[cfg(lanes)]
impl Job for &mut Placing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, _: L) {
        self.work();
    }
}
