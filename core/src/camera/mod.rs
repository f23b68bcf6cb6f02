//! From the screen into the world, and back.

mod axes;
mod calibration;
mod drag;
mod framing;
mod input;
mod projection;
mod projector;
mod view;
mod viewport;

use glam::{Affine3, Mat3, Vec2, Vec3};

pub use input::{InputTransform, Rotation};
pub use projection::{ClipSpace, Projection};
pub(crate) use projector::{ClipPoint, Projector};
pub use view::look_at;
pub use viewport::Viewport;

use crate::error::{Error, Result, require};
use crate::geometry::float::{direction_and_length, magnitude};
use crate::geometry::{LocalRay, Matrix, Ray};

/// Turns cursor positions into rays. A ray starts on the near plane and ends on the far one.
///
/// ```
/// use raypick_core::{Camera, Viewport, look_at};
///
/// let view = look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0])?;
/// let camera = Camera::perspective(Viewport::new(320.0, 240.0), view, 1.0, 1.0, 100.0)?;
/// let ray = camera.ray([160.0, 120.0]);
/// assert!(ray.origin().abs_diff_eq([0.0, 0.0, 4.0].into(), 1e-6));
/// # Ok::<(), raypick_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    viewport: Viewport,
    input: InputTransform,
    projection: Projection,
    view: Affine3,
    /// The inverse of the view, kept apart from the projection's: multiplied together, they would
    /// lose a ray's direction far from the origin.
    to_world: Mat3,
    position: Vec3,
}

impl Camera {
    /// A camera with any projection, and a view matrix from world space to view space.
    ///
    /// # Errors
    /// If the viewport has no area, or the view is singular or not finite.
    pub fn new(viewport: Viewport, view: impl Matrix, projection: Projection) -> Result<Self> {
        viewport.check()?;
        let view = view.into_affine()?;
        let Affine3 { matrix3: to_world, translation: position } = view::invert(&view, "view")?;
        Ok(Self { viewport, input: InputTransform::IDENTITY, projection, view, to_world, position })
    }

    /// A right-handed perspective camera that looks down −z. `fov_y` is the vertical field of view
    /// in radians; `far` may be infinite.
    ///
    /// # Errors
    /// As [`Camera::new`] and [`Projection::perspective`].
    pub fn perspective(
        viewport: Viewport,
        view: impl Matrix,
        fov_y: f32,
        near: f32,
        far: f32,
    ) -> Result<Self> {
        viewport.check()?;
        Self::new(viewport, view, Projection::perspective(fov_y, viewport.aspect(), near, far)?)
    }

    /// A right-handed orthographic camera that looks down −z and sees `height` world units from
    /// top to bottom. `near` may be negative.
    ///
    /// # Errors
    /// As [`Camera::new`] and [`Projection::orthographic`].
    pub fn orthographic(
        viewport: Viewport,
        view: impl Matrix,
        height: f32,
        near: f32,
        far: f32,
    ) -> Result<Self> {
        viewport.check()?;
        Self::new(viewport, view, Projection::orthographic(height, viewport.aspect(), near, far)?)
    }

    /// The same camera for cursors that are not in screen pixels.
    ///
    /// # Errors
    /// If the transform is singular or not finite.
    pub fn with_input(self, input: InputTransform) -> Result<Self> {
        input.check().map(|()| Self { input, ..self })
    }

    /// The rectangle of the screen that the camera draws.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// The ray under a cursor. A cursor that is not finite, or whose line of sight does not cross
    /// an oblique near plane, gives an empty ray, which meets nothing. [`Camera::try_ray`] reports
    /// those instead.
    #[inline]
    pub fn ray(&self, cursor: impl Into<Vec2>) -> Ray {
        self.ray_on_screen(self.input.apply(cursor)).unwrap_or(Ray::EMPTY)
    }

    /// The ray under a cursor.
    ///
    /// # Errors
    /// If the cursor is not finite, or its line of sight does not cross the near plane.
    pub fn try_ray(&self, cursor: impl Into<Vec2>) -> Result<Ray> {
        self.ray_on_screen(self.locate(cursor.into())?)
            .ok_or(Error::InvalidArgument("the cursor's line of sight misses the near plane"))
    }

    /// Where a point is on the screen, in pixels, unless it is behind the camera. That is the place
    /// to draw at; for a cursor to pick with, use [`Camera::cursor_at`].
    pub fn project(&self, point: impl Into<Vec3>) -> Option<Vec2> {
        let clip = self.projection.apply(self.view.transform_point3(point.into()));
        (clip.w > 0.0).then(|| self.viewport.to_screen(clip.position / clip.w))
    }

    /// The cursor whose [ray](Camera::ray) points at a point, unless that is behind the camera.
    /// Unlike [`Camera::project`], it goes back through the [input transform](Camera::with_input).
    pub fn cursor_at(&self, point: impl Into<Vec3>) -> Option<Vec2> {
        self.project(point).map(|screen| self.input.inverse().apply(screen))
    }

    /// The screen position of a cursor, if that is finite.
    pub(crate) fn locate(&self, cursor: Vec2) -> Result<Vec2> {
        let screen = self.input.apply(cursor);
        require(screen.is_finite(), "the cursor is not finite").map(|()| screen)
    }

    pub(crate) fn input(&self) -> &InputTransform {
        &self.input
    }

    pub(crate) fn ray_on_screen(&self, screen: Vec2) -> Option<Ray> {
        let (sight, reach) = self.projection.sight(self.viewport.to_normalized(screen))?;
        let (direction, length) = direction_and_length(self.to_world * sight.direction)?;
        let origin = self.position + self.to_world * sight.origin;
        let ray = Ray { line: LocalRay { origin, direction }, start: 0.0, end: reach * length };
        (magnitude(origin).is_finite() && ray.end >= 0.0).then_some(ray)
    }
}
