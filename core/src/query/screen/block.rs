//! The range of a linear function over a box: one box, or eight.

use glam::Vec4;

use crate::camera::Projector;
use crate::geometry::Real;
use crate::geometry::float::ROUNDING;
use crate::simd::{F32x8, Lanes};

pub(super) struct Interval<T> {
    pub(super) low: T,
    pub(super) high: T,
}

impl<L: Lanes> Interval<F32x8<L>> {
    #[inline(always)]
    pub(super) fn outside(&self, min: f32, max: f32) -> u32 {
        self.high.lt(self.high.like(min)) | self.low.like(max).lt(self.low)
    }
}

/// A box with room for rounding. A *row* is the four coefficients of a linear function on it.
pub(super) struct Block<T> {
    center: [T; 3],
    half: [T; 3],
}

impl<T: Real> Block<T> {
    #[inline(always)]
    pub(super) fn new(min: [T; 3], max: [T; 3]) -> Self {
        #[inline(always)]
        fn axis<T: Real>(min: T, max: T) -> (T, T) {
            let (center, half) = ((min + max) * 0.5, (max - min) * 0.5);
            (center, half + (center.abs() + half) * ROUNDING)
        }
        let (x, y, z) = (axis(min[0], max[0]), axis(min[1], max[1]), axis(min[2], max[2]));
        Self { center: [x.0, y.0, z.0], half: [x.1, y.1, z.1] }
    }

    #[inline(always)]
    fn middle(&self, row: Vec4) -> T {
        let [x, y, z] = self.center;
        x * row.x + y * row.y + z * row.z + row.w
    }

    #[inline(always)]
    pub(super) fn range(&self, row: Vec4) -> Interval<T> {
        let ([x, y, z], size) = (self.half, row.abs());
        let (middle, reach) =
            (self.middle(row), x * size.x + y * size.y + z * size.z + size.w * ROUNDING);
        Interval { low: middle - reach, high: middle + reach }
    }

    /// Its x or its y, if it is all in front of the eye.
    #[inline(always)]
    pub(super) fn in_picture(&self, projector: &Projector, axis: usize, least_w: T) -> Interval<T> {
        let (row, w, [x, y, z]) = (projector.row(axis), projector.row(3), self.half);
        // Measured from the centre's own line of sight, x·w and w no longer vary together.
        let at = self.middle(row) / self.middle(w);
        let slopes = [at * -w.x + row.x, at * -w.y + row.y, at * -w.z + row.z];
        let reach = slopes[0].abs() * x + slopes[1].abs() * y + slopes[2].abs() * z;
        let noise = (at.abs() * w.w.abs() + row.w.abs()) * ROUNDING;
        let aside = (reach + noise) / least_w + at.abs() * ROUNDING;
        Interval { low: at - aside, high: at + aside }
    }
}
