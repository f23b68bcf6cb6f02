//! One float or several, for sums that are written once for both.

use core::ops::{Add, Div, Mul, Sub};

use super::float;

/// A comparison gives a bit for each lane.
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// A value in as many lanes as this has.
    fn like(self, value: f32) -> Self;
    /// Fused or not: nothing that reaches a hit may depend on which.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    fn abs(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn le(self, other: Self) -> u32;
    /// By the sign of this.
    fn select(self, if_positive: Self, if_negative: Self) -> Self;
}

impl Real for f32 {
    #[inline(always)]
    fn like(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn mul_add(self, factor: f32, term: f32) -> f32 {
        self * factor + term
    }

    #[inline(always)]
    fn abs(self) -> f32 {
        f32::abs(self)
    }

    #[inline(always)]
    fn min(self, other: f32) -> f32 {
        float::min(self, other)
    }

    #[inline(always)]
    fn max(self, other: f32) -> f32 {
        float::max(self, other)
    }

    #[inline(always)]
    fn le(self, other: f32) -> u32 {
        (self <= other).into()
    }

    #[inline(always)]
    fn select(self, if_positive: f32, if_negative: f32) -> f32 {
        if self.is_sign_negative() { if_negative } else { if_positive }
    }
}
