//! A mesh's bounding spheres: an array of them, each of which wholly holds some of its triangles.

use crate::bytes::{Encoded, all_finite};
use crate::geometry::Sphere;

#[derive(Clone, Copy)]
pub(crate) struct Spheres<'a>(pub(super) &'a [u8]);

impl<'a> Spheres<'a> {
    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = Sphere> + Clone + use<'a> {
        self.0.as_chunks::<{ Sphere::LEN }>().0.iter().map(|sphere| Sphere::read(sphere, 0))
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
