//! A triangle that occludes what is behind it. It leaves every close call to a ray, so answers do
//! not depend on which occluders are known.

use glam::{Vec2, Vec3};

use crate::camera::ClipPoint;
use crate::geometry::float::ROUNDING;
use crate::geometry::{Plane, Triangle};

#[derive(Clone, Copy)]
pub(super) struct Occluder {
    pub(super) edges: Edges,
    /// At its corners.
    pub(super) depths: Vec3,
    pub(super) in_world: Triangle,
    /// How far inside its edges it is sure, in pixels.
    pub(super) margin: f32,
    pub(super) tolerance: f32,
    /// More than the depth that a point gains for each unit that it is behind the triangle's plane.
    pub(super) depth_per_gap: f32,
}

/// The three edge functions, which are positive inside, and are the corners' weights but for a
/// common factor. Each is linear in the picture.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    along_x: Vec3,
    along_y: Vec3,
    at_origin: Vec3,
    error_bounds: Vec3,
}

impl Occluder {
    /// For points within `reach` of the origin of the picture, along either axis.
    pub(super) fn edges(&[a, b, c]: &[ClipPoint; 3], reach: f32) -> Edges {
        let across = |of: fn(ClipPoint) -> f32| Vec3::new(of(a), of(b), of(c));
        let (x, y, w) = (across(|it| it.0.x), across(|it| it.0.y), across(ClipPoint::w));
        let sign = if x.cross(y).dot(w) < 0.0 { -1.0 } else { 1.0 };
        let size = x.abs() + y.abs() + w.abs() * reach;
        Edges {
            along_x: y.cross(w) * sign,
            along_y: w.cross(x) * sign,
            at_origin: x.cross(y) * sign,
            error_bounds: Vec3::new(size.y * size.z, size.z * size.x, size.x * size.y) * ROUNDING
                + f32::MIN_POSITIVE,
        }
    }

    /// Whether it occludes a rectangle from some depth on, given its centre and half its size.
    #[inline(always)]
    pub(super) fn occludes(
        &self,
        [center, half]: [Vec2; 2],
        depth: f32,
        tolerance: f32,
        planes: &[Plane],
    ) -> bool {
        let (Edges { along_x, along_y, at_origin, error_bounds }, half) =
            (self.edges, half + self.margin);
        let at_center = at_origin + along_x * center.x + along_y * center.y;
        let spread = along_x.abs() * half.x + along_y.abs() * half.y + error_bounds;
        // For something that is linear on the triangle, by its values at the corners.
        let is_positive = |values: Vec3| {
            let spread = values.dot(along_x).abs() * half.x + values.dot(along_y).abs() * half.y;
            values.dot(at_center) > spread + values.abs().dot(error_bounds)
        };
        let is_kept = |plane: &Plane| {
            is_positive(
                Vec3::from(self.in_world.corners.map(|it| plane.distance_to(it))) - self.tolerance,
            )
        };
        let room = (self.tolerance + tolerance) * self.depth_per_gap;
        at_center.cmpgt(spread).all()
            && is_positive(depth - room - self.depths)
            && is_positive(self.depths - room)
            && planes.iter().all(is_kept)
    }
}
