//! Moving what was picked.

use raypick::glam::{Vec2, Vec3};
use raypick::{Camera, Plane, Ray};

use crate::report::Result;

/// A line of sight that slopes less than this meets a level plane too far away to steer by.
const TOO_LEVEL: f32 = 0.12;

/// A point that has been grabbed, and what it slides on.
pub(super) enum Grip {
    Plane(Plane),
    Axis(Ray),
}

impl Grip {
    /// Slides over the floor or, if that is seen edge-on, across the screen.
    pub(super) fn level(point: Vec3, sight: &Ray) -> Result<Self> {
        let sight = sight.direction();
        let normal = if sight.y.abs() < TOO_LEVEL { sight } else { Vec3::Y };
        Ok(Self::Plane(Plane::new(point, normal)?))
    }

    /// Slides up and down.
    pub(super) fn upright(point: Vec3) -> Result<Self> {
        Ok(Self::Axis(Ray::new(point, Vec3::Y)?))
    }

    /// How far the point must move to be under the cursor, if it can get there.
    pub(super) fn offset(&self, camera: &Camera, cursor: Vec2) -> Option<Vec3> {
        match self {
            Self::Plane(plane) => Some(camera.point_on_plane(cursor, plane)? - plane.point()),
            Self::Axis(axis) => Some(camera.point_on_axis(cursor, axis)? - axis.origin()),
        }
    }
}
