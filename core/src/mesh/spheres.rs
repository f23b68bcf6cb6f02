//! A mesh's bounding spheres: an array of them, each of which wholly holds some of its triangles.

use glam::Vec4;

use crate::bytes::{Encoded, all_finite};
use crate::geometry::Sphere;

#[derive(Clone, Copy)]
pub(crate) struct Spheres<'a>(pub(super) &'a [u8]);

impl Spheres<'_> {
    /// The centre and the radius of one, or zeros past the last.
    #[inline(always)]
    pub(super) fn numbers(self, index: usize) -> Vec4 {
        Vec4::read(self.0, index.wrapping_mul(Sphere::LEN))
    }

    #[inline(always)]
    pub(super) fn get(self, index: usize) -> Sphere {
        Sphere::read(self.0, index.wrapping_mul(Sphere::LEN))
    }

    pub(crate) fn len(self) -> usize {
        self.0.len() / Sphere::LEN
    }

    pub(crate) fn write(bytes: &mut [u8], spheres: impl Iterator<Item = Sphere>) {
        spheres.enumerate().for_each(|(nth, sphere)| sphere.write(bytes, nth * Sphere::LEN));
    }

    pub(super) fn is_valid(self) -> bool {
        all_finite(self.0)
    }
}
