//! Between floats and integers. Without an FPU these are done on the bits, since the runtime's
//! conversions take several times as long. The results are the same.

use super::float::FLOATS_ARE_SOFT;

const MANTISSA_BITS: u32 = 23;
const BIAS: u32 = 127;

/// The biased exponent.
#[inline(always)]
pub(crate) fn exponent(value: f32) -> u32 {
    value.to_bits() << 1 >> (MANTISSA_BITS + 1)
}

/// A number in units of the last place of a float that has this exponent, which is no less than its
/// own. It errs by less than one unit, or is zero at the very bottom of the range.
#[inline(always)]
pub(crate) fn in_ulps(value: f32, exponent: u32) -> i32 {
    scaled_on_bits(value, (BIAS + MANTISSA_BITS).wrapping_sub(exponent).cast_signed())
}

/// `value` × 2^`bits`, as with `as i32` but for the lowest `i32`. NaN may give any number.
#[inline(always)]
pub(crate) fn to_fixed(value: f32, bits: u32) -> i32 {
    match (FLOATS_ARE_SOFT, bits) {
        (true, _) => scaled_on_bits(value, bits as i32),
        (false, 0) => value as i32,
        (false, _) => (value * (1 << bits) as f32) as i32,
    }
}

#[inline]
fn scaled_on_bits(value: f32, bits: i32) -> i32 {
    // With the leading one at the top, this many places are below the point.
    let places = (BIAS as i32 + 31 - exponent(value) as i32).wrapping_sub(bits);
    let size = match places {
        _ if exponent(value) == 0 => 0,
        ..=0 => i32::MAX,
        1..32 => ((value.to_bits() << 8 | 1 << 31) >> places).cast_signed(),
        32.. => 0,
    };
    if value.is_sign_negative() { -size } else { size }
}

#[inline(always)]
pub(crate) fn to_float(value: u16) -> f32 {
    if FLOATS_ARE_SOFT { float_on_bits(value) } else { value.into() }
}

/// `a` − `b`.
#[inline(always)]
pub(crate) fn difference(a: u16, b: u16) -> f32 {
    match (FLOATS_ARE_SOFT, a < b) {
        (true, true) => -to_float(b - a),
        (true, false) => to_float(a - b),
        (false, _) => (i32::from(a) - i32::from(b)) as f32,
    }
}

#[inline]
fn float_on_bits(value: u16) -> f32 {
    let (mut mantissa, mut exponent) = (u32::from(value), BIAS + 14);
    for step in [8, 4, 2, 1] {
        if mantissa >> (16 - step) == 0 {
            (mantissa, exponent) = (mantissa << step, exponent - step);
        }
    }
    // The leading one adds to the exponent.
    f32::from_bits(if value == 0 { 0 } else { (exponent << MANTISSA_BITS) + (mantissa << 8) })
}

#[cfg(test)]
mod tests {
    use super::{float_on_bits, scaled_on_bits};

    #[test]
    fn the_bits_give_what_the_processor_does() {
        assert!((0..=u16::MAX).all(|it| float_on_bits(it).to_bits() == f32::from(it).to_bits()));
        for value in (0..=u32::MAX).step_by(65_521).map(f32::from_bits).filter(|it| !it.is_nan()) {
            for (bits, scale) in [(0, 1.0), (13, 8192.0), (-3, 0.125)] {
                assert_eq!(scaled_on_bits(value, bits), ((value * scale) as i32).max(-i32::MAX));
            }
        }
    }
}
