//! A camera folded into one matrix, for the queries that work on the screen.

use glam::{Affine2, Affine3, Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use super::projection::Row;
use super::{Camera, InputTransform};
use crate::geometry::float::{ROUNDING, max};
use crate::geometry::{Aabb, Placement};

/// Takes points of some space to a picture plane.
#[derive(Clone, Copy)]
pub(crate) struct Lens {
    /// To the four numbers of a [`Seen`].
    matrix: Mat4,
    far: Row,
}

/// A point before the perspective division: x·w, y·w, its depth behind the near plane, and w.
#[derive(Clone, Copy)]
pub(crate) struct Seen(pub(crate) Vec4);

impl Seen {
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

/// Bounds on where the points of a box are seen.
#[derive(Clone, Copy)]
pub(crate) struct Footprint {
    /// The corners of a rectangle around it in the picture. May be infinite.
    pub(crate) min: Vec2,
    pub(crate) max: Vec2,
    /// The least depth.
    pub(crate) depth: f32,
    /// Whether all of the box lies between the near and far planes.
    pub(crate) whole: bool,
}

impl Camera {
    /// A lens on world space. `picture` takes screen pixels to the picture's coordinates.
    pub(crate) fn lens(&self, picture: &InputTransform) -> Lens {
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
        Lens { matrix, far: projection.far }.through(&self.view)
    }
}

impl Lens {
    /// The lens on the space that is placed in this lens's space.
    #[inline]
    pub(crate) fn within(&self, placement: Placement<'_>) -> Self {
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
    pub(crate) fn see(&self, point: Vec3) -> Seen {
        Seen(self.see_vector(point) + self.matrix.w_axis)
    }

    /// Positive before the far plane, and linear in the point.
    #[inline(always)]
    pub(crate) fn before_far(&self, point: Vec3) -> f32 {
        self.far.at(point)
    }

    /// `None` if the box is empty, or wholly before the near plane or beyond the far one.
    #[inline(always)]
    pub(crate) fn footprint(&self, bounds: &Aabb) -> Option<Footprint> {
        let (center, half) = (bounds.center(), bounds.size() * 0.5);
        let half = half + (center.abs() + half) * ROUNDING;
        let Mat4 { x_axis, y_axis, z_axis, w_axis } = self.matrix;
        let middle = self.see(center).0;
        let reach = x_axis.abs() * half.x + y_axis.abs() * half.y + z_axis.abs() * half.z;
        let reach = reach + w_axis.abs() * ROUNDING;
        let (low, high) = (middle - reach, middle + reach);
        let (far, far_reach) = (self.before_far(center), self.far.slope.abs().dot(half));
        (high.z >= 0.0 && far + far_reach >= 0.0).then_some(())?;

        let whole = low.z >= 0.0 && far >= far_reach;
        let depth = max(low.z, 0.0);
        if low.w <= 0.0 {
            // The box reaches behind the eye, so it is unbounded on each side that it touches.
            let (min, max) = (low.xy() / high.w, high.xy() / high.w);
            let min = Vec2::select(min.cmpgt(Vec2::ZERO), min, Vec2::NEG_INFINITY);
            let max = Vec2::select(max.cmplt(Vec2::ZERO), max, Vec2::INFINITY);
            return Some(Footprint { min, max, depth, whole });
        }
        // Measured from the centre's own line of sight, x·w and w no longer vary together.
        let at = middle / middle.wwww();
        let aside = |axis: Vec4| (axis - at * axis.wwww()).abs();
        let aside = aside(x_axis) * half.x + aside(y_axis) * half.y + aside(z_axis) * half.z;
        let aside = (aside + (w_axis.abs() + at.abs() * w_axis.w.abs()) * ROUNDING) / low.wwww();
        let aside = aside + at.abs() * ROUNDING;
        Some(Footprint { min: (at - aside).xy(), max: (at + aside).xy(), depth, whole })
    }
}
