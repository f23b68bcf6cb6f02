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
    matrix: Mat4,
    far: Row,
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
    /// A projector for world space. `picture` takes screen pixels to the picture's coordinates.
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
    /// The projector for the inner space of a transform into this one's.
    #[cfg_attr(not(small_stack), inline)]
    #[cfg_attr(small_stack, inline(never))]
    pub(crate) fn within(&self, transform: Transform<'_>) -> Self {
        if transform.is_identity() { *self } else { self.through(&transform.forward()) }
    }

    #[inline]
    fn through(&self, transform: &Affine3) -> Self {
        let (linear, far) = (&transform.matrix3, &self.far);
        let matrix = Mat4::from_cols(
            self.project_vector(linear.x_axis),
            self.project_vector(linear.y_axis),
            self.project_vector(linear.z_axis),
            self.project(transform.translation).0,
        );
        let slope = linear.transpose() * far.slope;
        Self { matrix, far: Row { slope, offset: far.at(transform.translation) } }
    }

    #[inline(always)]
    fn project_vector(&self, v: Vec3) -> Vec4 {
        self.matrix.x_axis * v.x + self.matrix.y_axis * v.y + self.matrix.z_axis * v.z
    }

    #[inline(always)]
    pub(crate) fn project(&self, point: Vec3) -> ClipPoint {
        ClipPoint(self.project_vector(point) + self.matrix.w_axis)
    }

    /// The coefficients of one of the four numbers of a [`ClipPoint`].
    #[inline(always)]
    pub(crate) fn row(&self, index: usize) -> Vec4 {
        self.matrix.row(index & 3)
    }

    /// Those of [`Self::before_far`].
    #[inline(always)]
    pub(crate) fn far_row(&self) -> Vec4 {
        self.far.slope.extend(self.far.offset)
    }

    /// Positive before the far plane, and linear in the point.
    #[inline(always)]
    pub(crate) fn before_far(&self, point: Vec3) -> f32 {
        self.far.at(point)
    }
}
