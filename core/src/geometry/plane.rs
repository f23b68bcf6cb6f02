//! Planes.

use glam::Vec3;

use super::Ray;
use super::ray::checked_direction;
use crate::error::{Error, Result};

/// A plane. Used for clipping, it keeps the side that its normal points to.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Plane {
    normal: Vec3,
    point: Vec3,
}

impl Plane {
    /// The plane through a point. The normal is normalised.
    ///
    /// # Errors
    /// If a number is not finite, or the normal is zero.
    pub fn new(point: impl Into<Vec3>, normal: impl Into<Vec3>) -> Result<Self> {
        let point = point.into();
        let (normal, _) = checked_direction(&point, &normal.into()).ok_or_else(|| {
            Error::InvalidArgument(match point.is_finite() {
                true => "the plane's normal is zero or not finite",
                false => "the plane's point is not finite",
            })
        })?;
        Ok(Self { normal, point })
    }

    /// For a normal of unit length.
    pub(crate) const fn facing(point: Vec3, normal: Vec3) -> Self {
        Self { normal, point }
    }

    /// The normal, of unit length.
    pub fn normal(&self) -> Vec3 {
        self.normal
    }

    /// The point that the plane was made with.
    pub fn point(&self) -> Vec3 {
        self.point
    }

    /// The distance to a point: negative behind the plane.
    pub fn distance_to(&self, point: impl Into<Vec3>) -> f32 {
        self.normal.dot(point.into() - self.point)
    }

    /// The part of a ray's range that is on the side that the normal points to.
    pub(crate) fn clip(&self, ray: Ray) -> Ray {
        let (height, climb) = (self.distance_to(ray.origin()), self.normal.dot(ray.direction()));
        let crossing = -height / climb;
        let start = if climb > 0.0 { crossing } else { 0.0 };
        let parallel_and_behind = climb == 0.0 && height < 0.0;
        let end = if parallel_and_behind { -1.0 } else { f32::INFINITY };
        ray.within(start, if climb < 0.0 { crossing } else { end })
    }

    /// The distance at which a ray crosses the plane, from either side. A parallel ray does not.
    pub fn intersect(&self, ray: &Ray) -> Option<f32> {
        ray.admit(-self.distance_to(ray.origin()) / self.normal.dot(ray.direction()) + 0.0)
    }
}
