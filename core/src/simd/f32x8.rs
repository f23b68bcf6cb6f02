//! The vector type.

use core::ops::{Add, Div, Mul, Sub};

use glam::{Vec3A, Vec4};

use super::lanes::{Lanes, Row, Strided};
use crate::geometry::Real;

/// Eight floats. A comparison gives a mask with a bit for each lane, the first lowest.
#[derive(Clone, Copy)]
pub(crate) struct F32x8<L: Lanes>(L, L::Vector);

impl<L: Lanes> F32x8<L> {
    #[inline(always)]
    pub(crate) fn new(lanes: L, values: [f32; 8]) -> Self {
        Self(lanes, lanes.pack(values))
    }

    #[inline(always)]
    pub(crate) fn splat(lanes: L, value: f32) -> Self {
        Self(lanes, lanes.splat(value))
    }

    /// Each coordinate in every lane of a vector of its own.
    #[inline(always)]
    pub(crate) fn splat_each(lanes: L, v: Vec3A) -> [Self; 3] {
        [Self::splat(lanes, v.x), Self::splat(lanes, v.y), Self::splat(lanes, v.z)]
    }

    #[inline(always)]
    pub(crate) fn load(lanes: L, row: &Row) -> Self {
        Self(lanes, lanes.load(row))
    }

    /// The values of eight bytes.
    #[inline(always)]
    pub(crate) fn widen(lanes: L, bytes: &[u8; 8]) -> Self {
        Self(lanes, lanes.widen(bytes))
    }

    /// One coordinate of eight points of three `u16`s each.
    #[inline(always)]
    pub(crate) fn widen_strided(lanes: L, bytes: &Strided) -> Self {
        Self(lanes, lanes.widen_strided(bytes))
    }

    #[inline(always)]
    pub(crate) fn lanes(self) -> L {
        self.0
    }

    #[inline(always)]
    pub(crate) fn to_array(self) -> [f32; 8] {
        self.0.unpack(self.1)
    }

    /// `self · factor + term`, fused or not: nothing that reaches a hit may depend on which.
    #[inline(always)]
    pub(crate) fn mul_add(self, factor: Self, term: Self) -> Self {
        Self(self.0, self.0.mul_add(self.1, factor.1, term.1))
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self(self.0, self.0.abs(self.1))
    }

    #[inline(always)]
    pub(crate) fn lt(self, other: Self) -> u32 {
        self.0.lt(self.1, other.1)
    }

    #[inline(always)]
    pub(crate) fn le(self, other: Self) -> u32 {
        self.0.le(self.1, other.1)
    }

    /// Each lane from one of two vectors, by the sign of this one's.
    #[inline(always)]
    pub(crate) fn select(self, if_positive: Self, if_negative: Self) -> Self {
        Self(self.0, self.0.select(self.1, if_positive.1, if_negative.1))
    }

    /// From four numbers for each lane, to four vectors.
    #[inline(always)]
    pub(crate) fn deinterleave(lanes: L, [a, b, c, d, e, f, g, h]: [Vec4; 8]) -> [Self; 4] {
        let join = |a: Vec4, b: Vec4| [a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w];
        let (first, second) = (lanes.pack(join(a, e)), lanes.pack(join(b, f)));
        let rows = [first, second, lanes.pack(join(c, g)), lanes.pack(join(d, h))];
        let [x, y, z, w] = lanes.transpose_halves(rows);
        [Self(lanes, x), Self(lanes, y), Self(lanes, z), Self(lanes, w)]
    }

    /// The way back. Lane n's numbers are in half n / 4 of row n % 4.
    #[inline(always)]
    pub(crate) fn interleave([x, y, z, w]: [Self; 4]) -> [[f32; 8]; 4] {
        let [a, b, c, d] = x.0.transpose_halves([x.1, y.1, z.1, w.1]);
        [x.0.unpack(a), x.0.unpack(b), x.0.unpack(c), x.0.unpack(d)]
    }

    /// From a value for each vertex of a leaf, the value at each corner of its triangles. A
    /// triangle's word holds its corners' numbers in its three lowest groups of three bits.
    #[inline(always)]
    pub(crate) fn at_corners(self, triangles: &Row) -> [Self; 3] {
        let [a, b, c] = self.0.at_corners(self.1, triangles);
        [Self(self.0, a), Self(self.0, b), Self(self.0, c)]
    }
}

macro_rules! lane_by_lane {
    ($($(#[$doc:meta])* $method:ident,)*) => {
        impl<L: Lanes> F32x8<L> {$(
            $(#[$doc])*
            #[inline(always)]
            pub(crate) fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$method(self.1, other.1))
            }
        )*}
    };
}
lane_by_lane! {
    min,
    max,
    /// As `min`, where it does not matter how negative numbers are ordered among themselves. That
    /// lets a back end compare the bits as integers.
    min_distance,
    /// The same for `max`.
    max_distance,
}

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl<L: Lanes> $operator for F32x8<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0, self.0.$method(self.1, other.1))
            }
        }

        impl<L: Lanes> $operator<f32> for F32x8<L> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                self.$method(Self::splat(self.0, other))
            }
        }
    )*};
}
operators!(Add::add, Sub::sub, Mul::mul, Div::div);

impl<L: Lanes> Real for F32x8<L> {
    operations! {
        fn like(self, value: f32) -> Self = Self::splat(self.lanes(), value);
        fn mul_add(self, factor: Self, term: Self) -> Self = Self::mul_add(self, factor, term);
        fn abs(self) -> Self = Self::abs(self);
        fn min(self, other: Self) -> Self = Self::min(self, other);
        fn max(self, other: Self) -> Self = Self::max(self, other);
        fn le(self, other: Self) -> u32 = Self::le(self, other);
        fn select(self, positive: Self, negative: Self) -> Self = Self::select(self, positive, negative);
    }
}

/// The places of the bits that are set in a mask, lowest first.
#[inline(always)]
pub(crate) fn bits(mut mask: u32) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let place = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(place)
    })
}
