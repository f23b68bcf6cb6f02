//! Circles in space.

use glam::{Affine3, Vec3};

use super::float::{direction_and_length, length, magnitude, normalize};
use super::transform::transform_normal;
use crate::bytes::encode_struct;

/// The circle that a chain of creases lies on: the rim of a hole, or an arc.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Circle {
    /// Its centre.
    pub center: Vec3,
    /// The unit normal of its plane, on the side that the surfaces at the chain face.
    pub axis: Vec3,
    /// Its radius.
    pub radius: f32,
}
encode_struct!(Circle { center: Vec3, axis: Vec3, radius: f32 });

impl Circle {
    /// How far a point may be from a circle that it counts as on, as a share of the radius.
    pub(crate) const TOLERANCE: f32 = 1e-3;

    /// The one through three points, unless they are in a line.
    pub(crate) fn through([a, b, c]: [Vec3; 3]) -> Option<Self> {
        // At unit size, no power of a length overflows.
        let size = magnitude((b - a).abs().max((c - a).abs()));
        let (first, second) = ((b - a) / size, (c - a) / size);
        let (axis, area) = direction_and_length(first.cross(second))?;
        let chord = second * first.length_squared() - first * second.length_squared();
        let to_center = chord.cross(axis) * (0.5 * size / area);
        let circle = Self { center: a + to_center, axis, radius: length(to_center) };
        (circle.center.is_finite() && circle.radius.is_finite()).then_some(circle)
    }

    /// Whether a point is on it, given how far the point may have been rounded.
    pub(crate) fn holds(&self, point: Vec3, rounding: f32) -> bool {
        let (from_center, room) = (point - self.center, Self::TOLERANCE * self.radius + rounding);
        self.axis.dot(from_center).abs() <= room
            && (length(from_center) - self.radius).abs() <= room
    }

    /// `None` if the transform makes it an ellipse.
    pub(crate) fn transformed(&self, transform: &Affine3) -> Option<Self> {
        let other = if self.axis.x.abs() < 0.5 { Vec3::X } else { Vec3::Y };
        let first = normalize(self.axis.cross(other))?;
        let moved = |spoke: Vec3| direction_and_length(transform.matrix3 * spoke);
        let ((first, scale), (second, other)) = (moved(first)?, moved(self.axis.cross(first))?);
        let is_round = (scale - other).abs() <= Self::TOLERANCE * scale
            && first.dot(second).abs() <= Self::TOLERANCE;
        is_round.then_some(Self {
            center: transform.transform_point3(self.center),
            axis: transform_normal(&transform.matrix3, self.axis)?,
            radius: self.radius * scale,
        })
    }
}
