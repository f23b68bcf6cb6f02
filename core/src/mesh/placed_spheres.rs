//! A mesh's bounding spheres in its pose, and in the world.

use glam::{Affine3, Vec3, Vec4};

use super::deformer::Deformer;
use super::record::Mesh;
use super::spheres::Spheres;
use crate::geometry::float::{ROUNDING, cross, magnitude};
use crate::geometry::{Ray, Sphere, stretch};
use crate::simd::{Baseline, F32x8, bits};

pub(crate) struct PlacedSpheres<'a> {
    mesh: Mesh<'a>,
    at_rest: Spheres<'a>,
    deformer: Option<Deformer<'a>>,
    transform: Affine3,
    stretch: f32,
}

impl<'a> PlacedSpheres<'a> {
    #[inline(always)]
    pub(crate) fn new(mesh: Mesh<'a>, deformer: Option<Deformer<'a>>, transform: Affine3) -> Self {
        let deformer = deformer.filter(|_| cfg!(feature = "deform"));
        Self {
            mesh,
            at_rest: mesh.spheres(),
            deformer,
            transform,
            stretch: stretch(&transform.matrix3),
        }
    }

    /// For an index that the mesh has.
    #[cfg_attr(simd, inline(always))]
    pub(crate) fn get(&self, index: usize) -> Sphere {
        let (at_rest, deformer) = (self.at_rest.get(index), self.deformer.as_ref());
        let posed = deformer.map(|it| it.sphere(index, &at_rest, &self.mesh.record().bounds));
        posed.unwrap_or(at_rest).stretched(&self.transform, self.stretch)
    }

    /// Visits in order those that a ray's line may meet, with all the room for rounding that it adds.
    #[inline(always)]
    pub(crate) fn for_each_near(&self, ray: &Ray, mut visit: impl FnMut(Sphere)) {
        let count = self.at_rest.len();
        if !cfg!(simd) || count == 1 || self.deformer.is_some() {
            return (0..count).for_each(|index| visit(self.get(index)));
        }
        for first in (0..count.div_ceil(8)).map(|row| 8 * row) {
            let present = !(!0 << (count - first).min(8));
            bits(present & !self.missed(first, ray)).for_each(|lane| visit(self.get(first + lane)));
        }
    }

    /// A bit for each of eight rigid spheres that a line clearly misses.
    #[inline(always)]
    fn missed(&self, first: usize, ray: &Ray) -> u32 {
        let (Self { transform: Affine3 { matrix3, translation }, stretch, .. }, line) =
            (self, ray.line);
        let mut spheres = [Vec4::ZERO; 8];
        (first..first.wrapping_add(8))
            .zip(&mut spheres)
            .for_each(|(index, four)| *four = self.at_rest.numbers(index));
        let [x, y, z, radii] = F32x8::deinterleave(Baseline, spheres);
        let size = (x.abs() + y.abs() + z.abs() + radii) * *stretch
            + (magnitude(*translation) + magnitude(line.origin));
        let reach = radii * *stretch + size * (16.0 * ROUNDING);

        // A vector's cross product with the direction is as long as its part across the line.
        let crossed = |v: Vec3| cross(v.into(), line.direction.into());
        let [a, b, c] = [crossed(matrix3.x_axis), crossed(matrix3.y_axis), crossed(matrix3.z_axis)];
        let offset = crossed(*translation - line.origin);
        let aside = [
            x * a.x + y * b.x + z * c.x + offset.x,
            x * a.y + y * b.y + z * c.y + offset.y,
            x * a.z + y * b.z + z * c.z + offset.z,
        ];
        let squared = aside[0] * aside[0] + aside[1] * aside[1] + aside[2] * aside[2];
        (reach * reach + f32::MIN_POSITIVE).lt(squared)
    }
}
