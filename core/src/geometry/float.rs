//! Float operations that give the same bits on every target, and the error bounds built on them.
//!
//! Below, *u* is the unit roundoff, 2⁻²⁴. docs/precision.md derives the bounds.

use glam::Vec3;

/// 16*u*: covers a box test and a triangle test together, as a share of the largest coordinates
/// of the ray's origin and of the box, added.
pub(crate) const ROUNDING: f32 = 1.0 / (1 << 20) as f32;

/// Covers taking a ray through an inverse transform, as a share of the distance travelled.
pub(crate) const TRANSFORM_ROUNDING: f32 = 1.0 / (1 << 14) as f32;

/// The largest coordinate of a vertex: squares of lengths still fit in an `f32`.
pub(crate) const MAX_COORDINATE: f32 = 1e18;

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

#[cfg(not(all(target_arch = "arm", target_abi = "eabihf")))]
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    libm::sqrtf(value)
}

/// libm does not use this instruction. Both round correctly, so the bits are the same.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
#[allow(unsafe_code, reason = "`core` has no stable square root")]
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    let mut bits = value.to_bits();
    // SAFETY: the hard-float ABI needs an FPU, and every Arm FPU has these instructions.
    unsafe {
        // Rust takes no float operand here on a single-precision FPU.
        core::arch::asm!(
            "vmov s0, {0}", "vsqrt.f32 s0, s0", "vmov {0}, s0",
            inout(reg) bits, out("s0") _, options(pure, nomem, nostack),
        );
    }
    f32::from_bits(bits)
}

/// The largest absolute coordinate. Comparing the bits is as exact, and cheap without an FPU.
#[inline(always)]
pub(crate) fn magnitude(v: Vec3) -> f32 {
    let v = v.abs();
    f32::from_bits(v.x.to_bits().max(v.y.to_bits()).max(v.z.to_bits()))
}

/// Whether a square or a product is far enough from underflow and overflow to divide by.
#[inline(always)]
pub(crate) fn is_moderate(value: f32) -> bool {
    (1e-30_f32.to_bits()..1e30_f32.to_bits()).contains(&value.abs().to_bits())
}

/// Whether a length is within 8*u* of one. Normalising and then measuring errs by at most 7*u*.
#[inline(always)]
pub(crate) fn is_unit(length: f32) -> bool {
    (1_f32.to_bits() - 8..=1_f32.to_bits() + 4).contains(&length.to_bits())
}

/// The direction and the length of a vector of any size, unless it is zero or not finite.
#[inline]
pub(crate) fn direction_and_length(v: Vec3) -> Option<(Vec3, f32)> {
    let squared = v.length_squared();
    if !is_moderate(squared) {
        return extreme_direction_and_length(v);
    }
    let length = sqrt(squared);
    Some((v * (1.0 / length), length))
}

#[cold]
fn extreme_direction_and_length(v: Vec3) -> Option<(Vec3, f32)> {
    let scale = magnitude(v);
    (scale > 0.0 && scale.is_finite()).then(|| {
        let scaled = v / scale;
        let length = sqrt(scaled.length_squared());
        (scaled / length, length * scale)
    })
}

#[inline]
pub(crate) fn normalize(v: Vec3) -> Option<Vec3> {
    direction_and_length(v).map(|(direction, _)| direction)
}

#[inline]
pub(crate) fn length(v: Vec3) -> f32 {
    direction_and_length(v).map_or_else(|| magnitude(v), |(_, length)| length)
}
