//! Rays.

use glam::Vec3;

use super::float::{direction_and_length, is_unit, max, min};
use crate::error::{Error, Result};

/// A ray with a unit direction and a range of distances along it, both ends included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    /// Never negative, nor −0.0: kernels compare distances by their bits.
    pub(crate) start: f32,
    pub(crate) line: LocalRay,
    pub(crate) end: f32,
}

/// A ray in some local space, where its direction need not have unit length.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub(crate) struct LocalRay {
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
}

/// The unit vector and the length of a direction from a point, if both are finite and it is not
/// zero. Firmware keeps one copy, for rays and planes.
#[cfg_attr(small_stack, inline(never))]
#[cfg_attr(not(small_stack), inline(always))]
pub(super) fn checked_direction(point: &Vec3, direction: &Vec3) -> Option<(Vec3, f32)> {
    point.is_finite().then(|| direction_and_length(*direction))?
}

impl Ray {
    /// A ray that meets nothing.
    pub(crate) const EMPTY: Self = Self {
        line: LocalRay { origin: Vec3::ZERO, direction: Vec3::NEG_Z },
        start: 0.0,
        end: -1.0,
    };

    /// An endless ray. The direction is normalised, unless it has unit length already: so a ray
    /// that is taken apart and made again keeps its bits.
    ///
    /// # Errors
    /// If a number is not finite, or the direction is zero.
    #[inline]
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Result<Self> {
        let (origin, direction) = (origin.into(), direction.into());
        let (unit, length) = checked_direction(&origin, &direction).ok_or_else(|| {
            Error::InvalidArgument(match origin.is_finite() {
                true => "the ray's direction is zero or not finite",
                false => "the ray's origin is not finite",
            })
        })?;
        let direction = if is_unit(length) { direction } else { unit };
        Ok(Self { line: LocalRay { origin, direction }, start: 0.0, end: f32::INFINITY })
    }

    /// The part of this ray's range that lies from `start` to `end`. Empty if either is NaN.
    #[must_use]
    #[inline]
    pub fn within(self, start: f32, end: f32) -> Self {
        if start <= end {
            Self { start: max(start, self.start), end: min(end, self.end) + 0.0, ..self }
        } else {
            Self { end: -1.0, ..self }
        }
    }

    /// Where distances are measured from.
    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.line.origin
    }

    /// The direction, of unit length.
    #[inline]
    pub fn direction(&self) -> Vec3 {
        self.line.direction
    }

    /// The least distance that counts.
    #[inline]
    pub fn start(&self) -> f32 {
        self.start
    }

    /// The greatest distance that counts.
    #[inline]
    pub fn end(&self) -> f32 {
        self.end
    }

    /// Whether the range is empty, so that the ray meets nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.start > self.end
    }

    /// The point at a distance along the ray.
    #[inline]
    pub fn at(&self, distance: f32) -> Vec3 {
        self.line.origin + self.line.direction * distance
    }

    /// The distance, if it is finite and in range.
    #[inline]
    pub(crate) fn admit(&self, distance: f32) -> Option<f32> {
        (self.start <= distance && distance <= self.end && distance.is_finite()).then_some(distance)
    }
}
