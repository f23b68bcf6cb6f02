//! Float operations that give the same bits on every target, and the error bounds built on them.
//!
//! `Vec3A` and `Vec4` are SIMD where there is any. They are used only lane by lane, which is exact.
//!
//! Below, *u* is the unit roundoff, 2⁻²⁴. docs/precision.md derives the bounds.

use core::ops::Range;

use glam::{Vec3, Vec3A, Vec3Swizzles};

pub(crate) use super::sqrt::sqrt;

/// 16*u*: covers a box test and a triangle test together, as a share of the largest coordinates
/// of the ray's origin and of the box, added.
pub(crate) const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

/// Covers taking a ray through an inverse transform, as a share of the distance travelled.
pub(crate) const TRANSFORM_ROUNDING: f32 = 1.0 / (1 << 14) as f32;

/// The largest coordinate of a vertex: squares of lengths still fit in an `f32`.
pub(crate) const MAX_COORDINATE: f32 = 1e18;

/// Whether this is a microcontroller with an FPU, where a float operation is one step like any other.
pub(crate) const FLOATS_ARE_CHEAP: bool = cfg!(all(not(simd), fpu));

/// Whether there is no FPU, so that each takes 50 to 170.
pub(crate) const FLOATS_ARE_SOFT: bool = cfg!(all(not(simd), not(fpu)));

/// Unlike `f32::min`, one instruction or one comparison, and `b` for NaN on every target.
#[inline(always)]
pub(crate) fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Unlike `f32::clamp`, this cannot panic.
#[inline(always)]
pub(crate) fn clamp(value: f32, low: f32, high: f32) -> f32 {
    min(max(value, low), high)
}

/// The largest absolute coordinate. Comparing the bits is as exact, and cheap without an FPU.
#[inline(always)]
pub(crate) fn magnitude(v: Vec3) -> f32 {
    let v = v.abs();
    f32::from_bits(v.x.to_bits().max(v.y.to_bits()).max(v.z.to_bits()))
}

/// The largest coordinate, in every lane.
#[inline(always)]
pub(crate) fn largest(v: Vec3A) -> Vec3A {
    v.max(v.yzx()).max(v.zxy())
}

/// The sum of the coordinates in order, which `Vec3A` does not promise.
#[inline(always)]
pub(crate) fn sum(v: Vec3A) -> f32 {
    v.x + v.y + v.z
}

/// The cross product, which `Vec3A` computes with a fused multiply-add on NEON.
#[inline(always)]
pub(crate) fn cross(a: Vec3A, b: Vec3A) -> Vec3A {
    (a.zxy() * b - a * b.zxy()).zxy()
}

/// The sizes at which a square or a product is far enough from underflow and overflow to divide by.
pub(crate) const MODERATE: Range<f32> = 1e-30..1e30;

#[inline(always)]
pub(crate) fn is_moderate(value: f32) -> bool {
    is_within(value.abs(), MODERATE)
}

/// For numbers that are not negative. Comparing the bits is cheap without an FPU.
#[inline(always)]
pub(crate) fn is_within(value: f32, Range { start, end }: Range<f32>) -> bool {
    (start.to_bits()..end.to_bits()).contains(&value.to_bits())
}

/// Whether a length is within 8*u* of one. Normalising and then measuring errs by at most 7*u*.
#[inline(always)]
pub(crate) fn is_unit(length: f32) -> bool {
    (1_f32.to_bits() - 8..=1_f32.to_bits() + 4).contains(&length.to_bits())
}

/// The direction and the length of a vector of any size, unless it is zero or not finite.
#[cfg_attr(not(small_stack), inline(always))]
#[cfg_attr(small_stack, inline)]
pub(crate) fn direction_and_length(v: Vec3) -> Option<(Vec3, f32)> {
    let (mut scaled, mut scale, mut squared) = (v, 1.0, v.length_squared());
    if !is_moderate(squared) {
        scale = extreme_scale(v.x, v.y, v.z)?;
        scaled = v / scale;
        squared = scaled.length_squared();
    }
    let length = sqrt(squared);
    Some((scaled * (1.0 / length), length * scale))
}

/// Scalars keep the caller's vector out of memory.
#[cold]
#[inline(never)]
fn extreme_scale(x: f32, y: f32, z: f32) -> Option<f32> {
    Some(magnitude(Vec3::new(x, y, z))).filter(|scale| *scale > 0.0 && scale.is_finite())
}

#[inline(always)]
pub(crate) fn normalize(v: Vec3) -> Option<Vec3> {
    direction_and_length(v).map(|(direction, _)| direction)
}

#[inline]
pub(crate) fn length(v: Vec3) -> f32 {
    direction_and_length(v).map_or_else(|| magnitude(v), |(_, length)| length)
}
