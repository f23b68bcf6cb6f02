//! The rectangle of the screen that a camera draws.

use glam::{Vec2, Vec3};

use super::{Projection, view};
use crate::error::{Error, Result, require};
use crate::geometry::Matrix;

/// A rectangle of screen pixels and a range of depth-buffer values.
///
/// The screen's origin is at the top left and y runs down. The centre of the first pixel is
/// (0.5, 0.5). The numbers are checked where the viewport is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewport {
    origin: Vec2,
    size: Vec2,
    min_depth: f32,
    max_depth: f32,
}

impl Viewport {
    /// A viewport at the screen's origin, with depths from 0 to 1.
    pub const fn new(width: f32, height: f32) -> Self {
        Self { origin: Vec2::ZERO, size: Vec2::new(width, height), min_depth: 0.0, max_depth: 1.0 }
    }

    /// The same viewport with its top left corner at `x`, `y`.
    #[must_use]
    pub const fn with_origin(self, x: f32, y: f32) -> Self {
        Self { origin: Vec2::new(x, y), ..self }
    }

    /// The same viewport with other values for the lowest and the highest clip depth.
    #[must_use]
    pub const fn with_depth_range(self, min_depth: f32, max_depth: f32) -> Self {
        Self { min_depth, max_depth, ..self }
    }

    /// The top left corner.
    pub const fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The width and the height.
    pub const fn size(&self) -> Vec2 {
        self.size
    }

    /// The width over the height.
    pub fn aspect(&self) -> f32 {
        self.size.x / self.size.y
    }

    /// The screen position and the depth-buffer value of a point in an object's space.
    ///
    /// # Errors
    /// If a number is not finite, or the point is not in front of the camera.
    pub fn project(
        &self,
        point: impl Into<Vec3>,
        projection: &Projection,
        view: impl Matrix,
        world: impl Matrix,
    ) -> Result<Vec3> {
        self.check()?;
        let point = world.into_affine()?.transform_point3(point.into());
        let clip = projection.apply(view.into_affine()?.transform_point3(point));
        let depth = self.min_depth + projection.depth_of(&clip) * (self.max_depth - self.min_depth);
        let screen = self.to_screen(clip.position / clip.w).extend(depth);
        require(clip.w > 0.0 && screen.is_finite(), "the point is not in front of the camera")?;
        Ok(screen)
    }

    /// The point in an object's space at a screen position and a depth-buffer value.
    ///
    /// For a ray, use [`Camera::ray`](super::Camera::ray): subtracting two unprojected points
    /// loses the direction far from the origin.
    ///
    /// # Errors
    /// If a number is not finite, a matrix is singular, or the point is infinitely far away.
    pub fn unproject(
        &self,
        screen: impl Into<Vec3>,
        projection: &Projection,
        view: impl Matrix,
        world: impl Matrix,
    ) -> Result<Vec3> {
        self.check()?;
        let screen = screen.into();
        let depth = (screen.z - self.min_depth) / (self.max_depth - self.min_depth);
        let point = projection.point_at(self.to_normalized(screen.truncate()), depth);
        let point = view::invert(&view.into_affine()?, "view")?.transform_point3(point);
        let point = view::invert(&world.into_affine()?, "world")?.transform_point3(point);
        let at_infinity = Error::InvalidArgument("the screen point is not finite, or at infinity");
        if point.is_finite() { Ok(point) } else { Err(at_infinity) }
    }

    pub(super) fn check(&self) -> Result<()> {
        let finite = (self.origin + self.size + self.min_depth + self.max_depth).is_finite();
        require(finite && self.size.min_element() > 0.0, "the viewport is empty or not finite")
    }

    /// From pixels to the square from −1 to 1, with y up.
    #[inline]
    pub(super) fn to_normalized(self, screen: Vec2) -> Vec2 {
        let from_corner = screen - self.origin;
        let normalized = (from_corner + from_corner - self.size) / self.size;
        Vec2::new(normalized.x, -normalized.y)
    }

    #[inline]
    pub(super) fn to_screen(self, normalized: Vec2) -> Vec2 {
        self.origin + Vec2::new(1.0 + normalized.x, 1.0 - normalized.y) * self.size * 0.5
    }
}
