//! A cubic grid of 16-bit coordinates over a mesh's space.

use glam::{Vec3, Vec3A};

use crate::bytes::encode_struct;
use crate::geometry::fixed::to_float;
use crate::geometry::float::{clamp, magnitude, max};
use crate::geometry::{Aabb, AlignedRay, LocalRay};

#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub(crate) origin: Vec3,
    pub(crate) step: f32,
    steps_per_unit: f32,
}
encode_struct!(Grid { origin: Vec3, step: f32, steps_per_unit: f32 });

impl Grid {
    /// The highest grid coordinate.
    pub(crate) const MAX: f32 = 65535.0;

    pub(crate) fn over(bounds: &Aabb) -> Self {
        let bounds = if bounds.is_empty() { Aabb::new(Vec3::ZERO, Vec3::ZERO) } else { *bounds };
        let step = max(magnitude(bounds.size()) / Self::MAX, 1e-30);
        Self { origin: bounds.min, step, steps_per_unit: 1.0 / step }
    }

    /// At least the largest absolute coordinate of a position on it.
    #[inline(always)]
    pub(crate) fn magnitude(&self) -> f32 {
        magnitude(self.origin) + Self::MAX * self.step
    }

    /// A position in grid coordinates, not rounded.
    #[inline(always)]
    pub(crate) fn measure(&self, position: Vec3) -> Vec3 {
        (position - self.origin) * self.steps_per_unit
    }

    /// The nearest grid point.
    #[inline]
    pub(crate) fn round(&self, position: Vec3) -> Vec3 {
        self.measure(position).map(|along| f32::from(clamp(along + 0.5, 0.0, Self::MAX) as u16))
    }

    #[inline(always)]
    pub(crate) fn position(&self, point: Vec3) -> Vec3 {
        self.origin + point * self.step
    }

    /// The same ray in grid coordinates, with distances unchanged.
    #[inline(always)]
    pub(crate) fn localize(&self, ray: &LocalRay) -> LocalRay {
        LocalRay {
            origin: self.measure(ray.origin),
            direction: ray.direction * self.steps_per_unit,
        }
    }

    #[inline(always)]
    pub(crate) fn localize_aligned(&self, ray: &AlignedRay) -> AlignedRay {
        let origin = (ray.origin - Vec3A::from(self.origin)) * self.steps_per_unit;
        AlignedRay { origin, direction: ray.direction * self.steps_per_unit }
    }

    #[inline(always)]
    pub(crate) fn decode([x, y, z]: [u16; 3]) -> Vec3 {
        Vec3::new(to_float(x), to_float(y), to_float(z))
    }

    /// Rounds down, and holds to the grid.
    #[inline(always)]
    pub(crate) fn encode(point: Vec3) -> [u16; 3] {
        [point.x as u16, point.y as u16, point.z as u16]
    }
}
