//! Spheres.

use glam::{Affine3, Affine3A, Mat3A, Vec3, Vec3A};

use super::enclose::enclose;
use super::float::{ROUNDING, largest, length, magnitude, max, sqrt, sum};
use super::stretch::{rough_stretch, stretch};
use super::{Aabb, LocalRay, Matrix, Ray};
use crate::bytes::encode_struct;
use crate::error::{Error, Result};

/// A solid sphere.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sphere {
    /// The middle.
    pub center: Vec3,
    /// The distance from the middle to the surface.
    pub radius: f32,
}
encode_struct!(Sphere { center: Vec3, radius: f32 });

impl Sphere {
    /// The sphere with this centre and radius.
    #[inline]
    pub fn new(center: impl Into<Vec3>, radius: f32) -> Self {
        Self { center: center.into(), radius }
    }

    /// A sphere around all the points, within 1% of the smallest. It reads them a few times.
    ///
    /// # Errors
    /// If there are no points, or one is not finite.
    pub fn from_points<P: Into<Vec3>>(
        points: impl IntoIterator<Item = P, IntoIter: Clone>,
    ) -> Result<Self> {
        enclose(points.into_iter().map(Into::into))
            .map(|(center, radius)| Self { center, radius })
            .ok_or(Error::InvalidArgument("a sphere needs at least one point, and all finite"))
    }

    /// The sphere through the corners of a box.
    pub(crate) fn around(bounds: &Aabb) -> Self {
        Self { center: bounds.center(), radius: 0.5 * length(bounds.size()) }.padded()
    }

    /// The smallest sphere around both, with room for rounding.
    #[must_use]
    pub fn merge(&self, other: &Self) -> Self {
        let step = other.center - self.center;
        let distance = length(step);
        if distance + other.radius <= self.radius {
            return *self;
        }
        if distance + self.radius <= other.radius {
            return *other;
        }
        let radius = 0.5 * (distance + self.radius + other.radius);
        Self { center: self.center + step * ((radius - self.radius) / distance), radius }.padded()
    }

    /// A sphere around this one after a transform, which may turn, scale, shear or mirror it.
    /// The radius is within 0.1% of the least that will do, apart from room for rounding.
    ///
    /// # Errors
    /// If the transform is not finite and affine.
    pub fn transform(&self, transform: impl Matrix) -> Result<Self> {
        Ok(self.transformed(&transform.into_affine()?))
    }

    pub(crate) fn transformed(&self, transform: &Affine3) -> Self {
        self.stretched(transform, stretch(&transform.matrix3))
    }

    /// The same, given the [`stretch`] of the transform.
    #[cfg_attr(simd, inline(always))]
    pub(crate) fn stretched(&self, transform: &Affine3, stretch: f32) -> Self {
        let center = transform.transform_point3(self.center);
        Self { center, radius: self.padded().radius * stretch }.padded()
    }

    /// The distance at which a ray enters the sphere, or the start of its range if that is inside.
    #[inline]
    pub fn intersect(&self, ray: &Ray) -> Option<f32> {
        // The distance from the centre to the line does not cancel for a small, distant sphere,
        // as the discriminant b² − c does.
        let to_center = self.center - ray.origin();
        let nearest = to_center.dot(ray.direction());
        let aside = to_center - ray.direction() * nearest;
        let half_chord_squared = self.radius * self.radius - aside.length_squared();
        (half_chord_squared >= 0.0 && self.radius >= 0.0).then_some(())?;
        let half_chord = sqrt(half_chord_squared);
        (nearest + half_chord >= ray.start).then_some(())?;
        ray.admit(max(nearest - half_chord, ray.start))
    }

    /// Whether a line may come within `margin` of it. It has no division, and errs towards yes.
    #[inline(always)]
    pub(crate) fn is_near(&self, line: &LocalRay, margin: f32) -> bool {
        let aside = (self.center - line.origin).cross(line.direction);
        let reach = line.direction * (self.radius + margin);
        let too_far = aside.length_squared() > reach.length_squared() + f32::MIN_POSITIVE;
        !too_far
    }

    /// This sphere, with room for the rounding of its centre and radius.
    pub(super) fn padded(&self) -> Self {
        let margin = 0.25 * ROUNDING * (magnitude(self.center) + self.radius);
        Self { radius: self.radius + margin, ..*self }
    }

    /// A cheaper and looser [`Self::transformed`].
    #[cfg_attr(not(small_stack), inline(always))]
    pub(crate) fn roughly_transformed(&self, transform: &Affine3A) -> Self {
        let Affine3A { matrix3: Mat3A { x_axis, y_axis, z_axis }, translation } = *transform;
        let Vec3 { x, y, z } = self.center;
        let center = x_axis * x + y_axis * y + z_axis * z + translation;
        let radius =
            (self.radius + ROUNDING * magnitude(self.center)) * rough_stretch(&transform.matrix3);
        Self::new(center, radius + ROUNDING * largest(center.abs()).x)
    }

    /// The sphere about `center` that holds all the others.
    pub(crate) fn enclosing(center: Vec3, spheres: impl Iterator<Item = Self>) -> Self {
        let reach = |sphere: Self| length(sphere.center - center) + sphere.radius;
        Self { center, radius: spheres.map(reach).fold(0.0, max) }.padded()
    }

    /// How far the sphere may reach beyond the nearest point of a box, as a share of the box's
    /// longest side.
    #[cfg_attr(not(small_stack), inline(always))]
    pub(crate) fn overhang(&self, bounds: &Aabb) -> f32 {
        let (center, low, high) =
            (Vec3A::from(self.center), Vec3A::from(bounds.min), Vec3A::from(bounds.max));
        let outside = (center - high).max(low - center).max(Vec3A::ZERO);
        let share = (sum(outside) + self.radius) / largest(high - low).x;
        if share.is_finite() { max(1.001 * share, 0.0) } else { 0.0 }
    }
}
