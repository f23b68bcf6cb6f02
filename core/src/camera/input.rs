//! From what the mouse or the touch panel reports to screen pixels.

use glam::{Affine2, Vec2};

use crate::error::{Result, require};
use crate::geometry::float::length;

/// How far the picture is turned on its panel, clockwise. LVGL counts the other way: its 90° is
/// [`Rotation::Deg270`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rotation {
    /// The picture's top is at the panel's top.
    Deg0,
    /// The picture's top is at the panel's right edge.
    Deg90,
    /// The picture is upside down.
    Deg180,
    /// The picture's top is at the panel's left edge.
    Deg270,
}

/// A 2×3 transform from cursor coordinates to screen pixels. It is applied once, before the
/// viewport.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct InputTransform(pub(crate) Affine2);

impl InputTransform {
    /// For cursors that are in screen pixels already.
    pub const IDENTITY: Self = Self(Affine2::IDENTITY);

    /// Any transform, such as a touch calibration: `x' = a·x + b·y + c` for the first row
    /// `[a, b, c]`, and `y'` likewise for the second.
    pub const fn from_rows([a, b, c]: [f32; 3], [d, e, f]: [f32; 3]) -> Self {
        Self(Affine2::from_cols(Vec2::new(a, d), Vec2::new(b, e), Vec2::new(c, f)))
    }

    /// For cursors in logical units, on a screen with `factor` pixels to each.
    pub const fn dpi_scale(factor: f32) -> Self {
        Self::from_rows([factor, 0.0, 0.0], [0.0, factor, 0.0])
    }

    /// For a panel that reports touches from (0, 0) to (`width`, `height`) in its own
    /// orientation, and shows a turned picture. Add 0.5 to a touch that is in whole pixels.
    pub const fn panel(width: f32, height: f32, rotation: Rotation) -> Self {
        match rotation {
            Rotation::Deg0 => Self::IDENTITY,
            Rotation::Deg90 => Self::from_rows([0.0, 1.0, 0.0], [-1.0, 0.0, width]),
            Rotation::Deg180 => Self::from_rows([-1.0, 0.0, width], [0.0, -1.0, height]),
            Rotation::Deg270 => Self::from_rows([0.0, -1.0, height], [1.0, 0.0, 0.0]),
        }
    }

    /// The other four orientations: as [`InputTransform::panel`], for a panel whose x runs from
    /// right to left.
    pub const fn mirrored_panel(width: f32, height: f32, rotation: Rotation) -> Self {
        Self::from_rows([-1.0, 0.0, width], [0.0, 1.0, 0.0])
            .then(Self::panel(width, height, rotation))
    }

    /// This transform, followed by another.
    #[must_use]
    pub const fn then(self, next: Self) -> Self {
        const fn row([x, y, shift]: [f32; 3], [[a, b, c], [d, e, f]]: [[f32; 3]; 2]) -> [f32; 3] {
            [x * a + y * d, x * b + y * e, x * c + y * f + shift]
        }
        let [first, second] = next.to_rows();
        Self::from_rows(row(first, self.to_rows()), row(second, self.to_rows()))
    }

    /// The rows that [`InputTransform::from_rows`] takes, to store a calibration with.
    pub const fn to_rows(self) -> [[f32; 3]; 2] {
        let ([a, d, b, e], shift) = (self.0.matrix2.to_cols_array(), self.0.translation);
        [[a, b, shift.x], [d, e, shift.y]]
    }

    /// The screen position of a cursor.
    #[inline]
    pub fn apply(&self, cursor: impl Into<Vec2>) -> Vec2 {
        self.0.transform_point2(cursor.into())
    }

    /// The way back, from the screen to cursor coordinates.
    pub(crate) fn inverse(&self) -> Self {
        let (x, y, shift) = (self.0.matrix2.x_axis, self.0.matrix2.y_axis, self.0.translation);
        let scale = 1.0 / x.perp_dot(y);
        let row = |a: f32, b: f32| [a, b, -(a * shift.x + b * shift.y)];
        Self::from_rows(row(y.y * scale, -y.x * scale), row(-x.y * scale, x.x * scale))
    }

    /// How many screen pixels a unit of the cursor is, along each of its axes.
    pub(crate) fn pixels_per_unit(&self) -> Vec2 {
        let pixels = |axis| length(self.0.transform_vector2(axis).extend(0.0));
        Vec2::new(pixels(Vec2::X), pixels(Vec2::Y))
    }

    pub(super) fn check(&self) -> Result<()> {
        let determinant = self.0.matrix2.x_axis.perp_dot(self.0.matrix2.y_axis);
        let usable = determinant.is_normal() && self.0.translation.is_finite();
        require(usable, "the input transform is singular or not finite")
    }
}
