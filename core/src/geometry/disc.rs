//! Discs, and the triangles that stand for them.

use core::f32::consts::PI;

use glam::{Vec2, Vec3};

use super::float::{direction_and_length, sqrt};
use super::{Sphere, Triangle};

/// Where a plane cuts a sphere or an ellipsoid.
pub(crate) struct Disc {
    pub(crate) center: Vec3,
    /// Two radii, which on a sphere are at right angles.
    pub(crate) right: Vec3,
    pub(crate) up: Vec3,
}

impl Disc {
    /// The plane is `offset` from the centre, along its unit normal.
    pub(crate) fn new(sphere: &Sphere, normal: Vec3, offset: f32) -> Option<Self> {
        let squared = (sphere.radius - offset) * (sphere.radius + offset);
        let axis = if normal.x.abs() < 0.5 { Vec3::X } else { Vec3::Y };
        let (right, _) = direction_and_length(normal.cross(axis)).filter(|_| squared > 0.0)?;
        let (center, right) = (sphere.center + normal * offset, right * sqrt(squared));
        Some(Self { center, right, up: normal.cross(right) })
    }

    /// Visits the triangles from its centre to each side, until `visit` returns false.
    pub(crate) fn fan(&self, sides: u32, visit: &mut dyn FnMut(Triangle) -> bool) -> bool {
        let Self { center, right, up } = *self;
        // A turn of just under one side, by the tangent of half its angle.
        let tangent = PI / sides as f32;
        let turn = Vec2::new(1.0 - tangent * tangent, 2.0 * tangent) / (1.0 + tangent * tangent);
        let mut spoke = Vec2::X;
        (0..sides).rev().all(|left| {
            let (from, turned) = (spoke, turn.rotate(spoke));
            // One step of Newton's method keeps its length at one.
            spoke =
                if left == 0 { Vec2::X } else { turned * (1.5 - 0.5 * turned.length_squared()) };
            let rim = |spoke: Vec2| center + (right * spoke.x + up * spoke.y);
            visit(Triangle::new(center, rim(from), rim(spoke)))
        })
    }
}
