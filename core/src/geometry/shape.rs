//! Simple shapes, which a part can be in place of a mesh.

use glam::{Affine3, Mat3, Vec3};

use super::float::{MAX_COORDINATE, length};
use super::solid::{Form, Solid};
use super::{Aabb, Sphere};

/// A solid around the origin of its node, for hit boxes and handles. It is exact under any
/// transform, so a sphere can be stretched to an ellipsoid.
///
/// A hit on one has no triangle. It has no back: what starts inside hits at once.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// From the middle to the surface.
        radius: f32,
    },
    /// A box along the axes.
    Cuboid {
        /// Half of each side.
        half_size: Vec3,
    },
    /// All that is within a radius of a stretch of the y axis.
    Capsule {
        /// From the middle to the centre of each end.
        half_height: f32,
        /// From the axis to the surface.
        radius: f32,
    },
}

impl Shape {
    /// Its numbers, in the order of its fields.
    pub(crate) fn sizes(&self) -> Vec3 {
        match *self {
            Self::Sphere { radius } => Vec3::X * radius,
            Self::Cuboid { half_size } => half_size,
            Self::Capsule { half_height, radius } => Vec3::new(half_height, radius, 0.0),
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        let sizes = self.sizes();
        (sizes.cmpge(Vec3::ZERO) & sizes.cmple(Vec3::splat(MAX_COORDINATE))).all()
    }

    /// The box and the sphere around it.
    pub(crate) fn bounds(&self) -> (Aabb, Sphere) {
        let (half, radius) = match *self {
            Self::Sphere { radius } => (Vec3::splat(radius), radius),
            Self::Cuboid { half_size } => (half_size, length(half_size)),
            Self::Capsule { half_height, radius } => {
                (Vec3::Y * half_height + radius, half_height + radius)
            }
        };
        (Aabb::around(Vec3::ZERO, half), Sphere::new(Vec3::ZERO, radius).padded())
    }

    pub(crate) fn placed(&self, &Affine3 { matrix3, translation }: &Affine3) -> Solid {
        let (axes, form) = match *self {
            Self::Sphere { radius } => (matrix3 * radius, Form::Ball),
            Self::Cuboid { half_size } => (matrix3 * Mat3::from_diagonal(half_size), Form::Cube),
            Self::Capsule { half_height, radius } => {
                (matrix3 * radius, Form::Capsule(matrix3.y_axis * half_height))
            }
        };
        Solid { center: translation, axes, form }
    }
}
