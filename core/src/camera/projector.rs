//! A camera folded into one matrix, for the queries that work on the screen.

use glam::{Affine2, Affine3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::projection::Row;
use super::{Camera, InputTransform};
use crate::geometry::Transform;
use crate::geometry::float::max;

/// Takes points of some space to a picture plane.
#[derive(Clone, Copy)]
pub(crate) struct Projector {
    /// To the four numbers of a [`ClipPoint`].
    pub(super) matrix: Mat4,
    pub(super) far: Row,
}

/// A point before the perspective division: x·w, y·w, its depth behind the near plane, and w.
#[derive(Clone, Copy)]
pub(crate) struct ClipPoint(pub(crate) Vec4);

impl ClipPoint {
    #[inline]
    pub(crate) fn depth(self) -> f32 {
        self.0.z
    }

    #[inline]
    pub(crate) fn w(self) -> f32 {
        self.0.w
    }

    /// The position in the picture, for a point that is not before the near plane.
    #[inline]
    pub(crate) fn position(self) -> Vec2 {
        self.0.xy() / max(self.w(), f32::MIN_POSITIVE)
    }
}

impl Camera {
    /// A projector on world space. `picture` takes screen pixels to the picture's coordinates.
    pub(crate) fn projector(&self, picture: &InputTransform) -> Projector {
        let half = self.viewport.size() * 0.5;
        let center = self.viewport.origin() + half;
        let to_screen = Affine2::from_cols(Vec2::new(half.x, 0.0), Vec2::new(0.0, -half.y), center);
        let to_picture = InputTransform(to_screen).then(*picture).0;

        let (projection, near) = (&self.projection, self.projection.unit_near());
        let column = |part: fn(&Row) -> f32| {
            let (normalized, w) =
                (Vec2::new(part(&projection.x), part(&projection.y)), part(&projection.w));
            let position = to_picture.transform_vector2(normalized) + to_picture.translation * w;
            Vec4::new(position.x, position.y, part(&near), w)
        };
        let matrix = Mat4::from_cols(
            column(|row| row.slope.x),
            column(|row| row.slope.y),
            column(|row| row.slope.z),
            column(|row| row.offset),
        );
        Projector { matrix, far: projection.far }.through(&self.view)
    }
}

impl Projector {
    /// The projector on the space that is placed in this projector's space.
    #[inline]
    pub(crate) fn within(&self, placement: Transform<'_>) -> Self {
        if placement.is_identity() { *self } else { self.through(&placement.forward()) }
    }

    #[inline]
    fn through(&self, transform: &Affine3) -> Self {
        let (linear, far) = (&transform.matrix3, &self.far);
        let matrix = Mat4::from_cols(
            self.see_vector(linear.x_axis),
            self.see_vector(linear.y_axis),
            self.see_vector(linear.z_axis),
            self.see(transform.translation).0,
        );
        let slope = linear.transpose() * far.slope;
        Self { matrix, far: Row { slope, offset: far.at(transform.translation) } }
    }

    #[inline(always)]
    fn see_vector(&self, v: Vec3) -> Vec4 {
        self.matrix.x_axis * v.x + self.matrix.y_axis * v.y + self.matrix.z_axis * v.z
    }

    #[inline(always)]
    pub(crate) fn see(&self, point: Vec3) -> ClipPoint {
        ClipPoint(self.see_vector(point) + self.matrix.w_axis)
    }

    /// Positive before the far plane, and linear in the point.
    #[inline(always)]
    pub(crate) fn before_far(&self, point: Vec3) -> f32 {
        self.far.at(point)
    }
}
