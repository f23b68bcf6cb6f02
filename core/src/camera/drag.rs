//! What follows a pick: moving the picked point with the cursor.

use glam::{Vec2, Vec3};

use super::Camera;
use crate::geometry::float::{ROUNDING, magnitude, normalize};
use crate::geometry::{Plane, Ray};

/// The sine of the angle, about 0.06°, within which a ray counts as parallel. Closer than that,
/// one pixel of movement would throw the dragged point across the scene.
const PARALLEL: f32 = 1e-3;

impl Camera {
    /// The point of a plane that is under the cursor, even beyond the far plane.
    ///
    /// `None` if the plane is seen edge-on or the cursor is above its horizon: leave the dragged
    /// object where it is.
    pub fn point_on_plane(&self, cursor: impl Into<Vec2>, plane: &Plane) -> Option<Vec3> {
        let ray = Ray { end: f32::INFINITY, ..self.try_ray(cursor).ok()? };
        (plane.normal().dot(ray.direction()).abs() > PARALLEL).then_some(())?;
        plane.intersect(&ray).map(|distance| ray.at(distance))
    }

    /// The point of an axis that is nearest to the cursor's ray. The axis is the whole line that
    /// `axis` lies on, in both directions.
    ///
    /// `None` if the axis is seen end-on or that point is behind the camera: leave the dragged
    /// object where it is.
    pub fn point_on_axis(&self, cursor: impl Into<Vec2>, axis: &Ray) -> Option<Vec3> {
        let ray = self.try_ray(cursor).ok()?;
        let across = axis.direction().cross(ray.direction());
        let sine_squared = across.length_squared();
        (sine_squared > PARALLEL * PARALLEL).then_some(())?;
        let between = ray.origin() - axis.origin();
        let along = |other: &Ray| between.cross(other.direction()).dot(across) / sine_squared;
        (along(axis) >= 0.0).then(|| axis.at(along(&ray)))
    }

    /// The angle by which a drag between two cursor positions turns around an axis, from −π to π, and
    /// anticlockwise if the axis points at the viewer. The drag is in the plane through the axis's
    /// origin. Add up the steps of a drag for more than half a turn.
    ///
    /// `None` if either cursor has no [point on that plane](Camera::point_on_plane), or is on the
    /// axis: leave the dragged object as it is.
    pub fn angle_around_axis(
        &self,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
        axis: &Ray,
    ) -> Option<f32> {
        let plane = Plane::facing(axis.origin(), axis.direction());
        let spoke = |cursor: Vec2| {
            let point = self.point_on_plane(cursor, &plane)?;
            let noise = ROUNDING * (magnitude(point) + magnitude(self.position));
            normalize(point - axis.origin()).filter(|_| magnitude(point - axis.origin()) > noise)
        };
        let (from, to) = (spoke(from.into())?, spoke(to.into())?);
        Some(libm::atan2f(from.cross(to).dot(axis.direction()), from.dot(to)))
    }
}
