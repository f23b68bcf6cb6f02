//! Axis-aligned boxes.

use glam::{Affine3, BVec3, Mat3, Vec3};

use super::float::{ROUNDING, magnitude, max, min};
use super::{Ray, Slabs};
use crate::bytes::encode_struct;

/// An axis-aligned box, its faces included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}
encode_struct!(Aabb { min: Vec3, max: Vec3 });

impl Aabb {
    /// The box that holds nothing. Merging with it changes nothing.
    pub const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    /// The box from its lowest corner to its highest.
    #[inline]
    pub fn new(min: impl Into<Vec3>, max: impl Into<Vec3>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// The smallest box around some points.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Self {
        points.into_iter().map(Into::into).fold(Self::EMPTY, |all, p| all.merge(&Self::new(p, p)))
    }

    #[inline(always)]
    pub(crate) fn around(center: Vec3, half: Vec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    /// Whether the box holds no point.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> Vec3 {
        (self.min + self.max) * 0.5
    }

    /// The lengths of its sides.
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.max - self.min
    }

    /// Its eight corners.
    pub fn corners(&self) -> [Vec3; 8] {
        let is_high = |nth: usize| BVec3::new(nth & 1 != 0, nth & 2 != 0, nth & 4 != 0);
        core::array::from_fn(|nth| Vec3::select(is_high(nth), self.max, self.min))
    }

    /// The smallest box around both.
    #[must_use]
    #[inline]
    pub fn merge(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// A box around this one after a transform, with room for the rounding of its points.
    #[must_use]
    pub(crate) fn transformed(&self, transform: &Affine3) -> Self {
        let Mat3 { x_axis, y_axis, z_axis } = transform.matrix3;
        let half = self.size() * 0.5 + ROUNDING * self.magnitude();
        let half = x_axis.abs() * half.x + y_axis.abs() * half.y + z_axis.abs() * half.z;
        Self::around(transform.transform_point3(self.center()), half).padded()
    }

    /// The distance at which a ray enters the box, or the start of its range if that is inside.
    /// Rounding errs towards a hit.
    pub fn intersect(&self, ray: &Ray) -> Option<f32> {
        let margin = ROUNDING * (magnitude(ray.origin()) + self.magnitude());
        let slabs = |margin| Slabs::new(&ray.line, margin);
        (!self.is_empty()).then_some(())?;
        slabs(margin).entry(self.min, self.max, ray.start, ray.end)?;
        // The distance itself comes from the true faces, if the ray does meet them.
        let exact = slabs(0.0).entry(self.min, self.max, ray.start, f32::INFINITY);
        let distance =
            exact.or_else(|| slabs(margin).entry(self.min, self.max, ray.start, ray.end))?;
        Some(min(distance, ray.end))
    }

    /// The largest absolute coordinate.
    #[inline(always)]
    pub(crate) fn magnitude(&self) -> f32 {
        max(magnitude(self.min), magnitude(self.max))
    }

    #[inline(always)]
    pub(crate) fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// This box, with its own share of the `ROUNDING` margin and as much again for its making.
    #[inline(always)]
    pub(crate) fn padded(&self) -> Self {
        self.grown(2.0 * ROUNDING * self.magnitude())
    }

    /// This box, or the empty one if it has overflowed or is NaN.
    #[inline]
    pub(crate) fn or_empty(self) -> Self {
        if self.size().element_sum().is_finite() { self } else { Self::EMPTY }
    }

    /// Half of the surface area: how likely a ray is to meet the box.
    #[inline]
    pub(crate) fn area(&self) -> f32 {
        let size = self.size().max(Vec3::ZERO);
        size.x * size.y + size.y * size.z + size.z * size.x
    }
}
