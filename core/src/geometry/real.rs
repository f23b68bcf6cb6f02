//! One float or eight, for sums that are written once for both.

use core::ops::{Add, Mul, Sub};

use super::f32x8::F32x8;
use super::lanes::Lanes;
use crate::geometry::float;

/// The methods are those of [`F32x8`].
pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
{
    /// A value in as many lanes as this has.
    fn like(self, value: f32) -> Self;
    fn mul_add(self, factor: Self, term: Self) -> Self;
    fn abs(self) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn le(self, other: Self) -> u32;
}

impl Real for f32 {
    operations! {
        fn like(self, value: f32) -> f32 = value;
        fn mul_add(self, factor: f32, term: f32) -> f32 = self * factor + term;
        fn abs(self) -> f32 = f32::abs(self);
        fn min(self, other: f32) -> f32 = float::min(self, other);
        fn max(self, other: f32) -> f32 = float::max(self, other);
        fn le(self, other: f32) -> u32 = (self <= other).into();
    }
}

impl<L: Lanes> Real for F32x8<L> {
    operations! {
        fn like(self, value: f32) -> Self = Self::splat(self.lanes(), value);
        fn mul_add(self, factor: Self, term: Self) -> Self = Self::mul_add(self, factor, term);
        fn abs(self) -> Self = Self::abs(self);
        fn min(self, other: Self) -> Self = Self::min(self, other);
        fn max(self, other: Self) -> Self = Self::max(self, other);
        fn le(self, other: Self) -> u32 = Self::le(self, other);
    }
}
