//! Edge functions whose signs are exact, in integers. Doubles would do as well, but they bring a
//! microcontroller three kilobytes of library code.

use glam::Vec2;

/// Twice the area between the origin and the edge opposite each corner, all three scaled by one
/// power of two. Each is zero only if it truly is. `None` if a coordinate is not finite.
#[inline(never)]
pub(super) fn exact_edges([a, b, c]: &[Vec2; 3]) -> Option<[f32; 3]> {
    let (mut edges, mut exponents) = ([0.0; 3], [0; 3]);
    let [mut opposite, mut from, mut to] = [a, b, c];
    for (edge, exponent) in edges.iter_mut().zip(&mut exponents) {
        from.is_finite().then_some(())?;
        let exact = Wide::product(from.x, to.y).minus(Wide::product(from.y, to.x));
        (*edge, *exponent) = ((exact.digits >> (Wide::BITS - 30)) as i32 as f32, exact.exponent);
        (opposite, from, to) = (from, to, opposite);
    }
    // The largest stays at about 2³⁰, and none underflows to zero.
    let largest = exponents[0].max(exponents[1]).max(exponents[2]);
    for (edge, exponent) in edges.iter_mut().zip(exponents) {
        let halvings = ((largest - exponent).min(126) as u32) << 23;
        *edge = f32::from_bits(edge.to_bits().saturating_sub(halvings));
    }
    Some(edges)
}

/// `digits` times two to the `exponent`, up to a factor that all products share.
#[derive(Clone, Copy)]
struct Wide {
    /// Zero, or of exactly `BITS` bits and a sign.
    digits: i64,
    exponent: i32,
}

impl Wide {
    /// A product has 48. Those to spare let it be shifted, without loss, to cancel with another.
    const BITS: u32 = 60;
    const ZERO: Self = Self { digits: 0, exponent: i32::MIN / 2 };

    #[inline(never)]
    fn new(digits: i64, exponent: i32) -> Self {
        let size = digits.unsigned_abs();
        if size == 0 {
            return Self::ZERO;
        }
        let zeros = size.leading_zeros();
        let size = (size << zeros >> (u64::BITS - Self::BITS)) as i64;
        Self { digits: if digits < 0 { -size } else { size }, exponent: exponent - zeros as i32 }
    }

    /// Exact.
    #[inline(never)]
    fn product(a: f32, b: f32) -> Self {
        let split = |value: f32| {
            let (bits, exponent) = (value.abs().to_bits(), (value.abs().to_bits() >> 23).max(1));
            let size = (bits - ((exponent - 1) << 23)) as i32;
            (if value.is_sign_negative() { -size } else { size }, exponent as i32)
        };
        let (a, b) = (split(a), split(b));
        Self::new(i64::from(a.0) * i64::from(b.0), a.1 + b.1)
    }

    /// For two products. It rounds only if one is far the larger, which then gives the sign.
    #[inline]
    fn minus(self, other: Self) -> Self {
        let exponent = self.exponent.max(other.exponent);
        let aligned = |it: Self| it.digits >> (exponent - it.exponent).min(63);
        Self::new(aligned(self) - aligned(other), exponent)
    }
}

#[cfg(test)]
mod tests {
    use raypick_testkit::Random;

    use super::*;
    use crate::geometry::edge_exactly;

    #[test]
    fn signs_and_shares_are_those_of_doubles() {
        let mut random = Random(7);
        for round in 0..200_000 {
            let mut any = || f32::from_bits(random.bits() as u32 & !(1 << (23 + round % 8)));
            let a = Vec2::new(any(), if round % 5 == 0 { 0.0 } else { any() });
            // Nearly or exactly in line with the first, so that the products cancel.
            let b = if round % 3 == 0 { Vec2::new(any(), any()) } else { a * -0.75 };
            let c = Vec2::new(any(), any());
            let edges = exact_edges(&[a, b, c]).expect("they are finite").map(f64::from);
            let doubles = [edge_exactly(b, c), edge_exactly(c, a), edge_exactly(a, b)];
            let total = |edges: [f64; 3]| edges.iter().map(|edge| edge.abs()).sum::<f64>();
            for (edge, double) in edges.into_iter().zip(doubles) {
                assert_eq!(edge.partial_cmp(&0.0), double.partial_cmp(&0.0), "{a} {b} {c}");
                let error = edge / total(edges) - double / total(doubles);
                assert!(double == 0.0 || error.abs() < 2e-7, "{a} {b} {c}");
            }
        }
    }

    #[test]
    fn a_corner_that_overflowed_has_no_edges() {
        assert_eq!(exact_edges(&[Vec2::new(f32::INFINITY, 1.0), Vec2::X, Vec2::Y]), None);
    }
}
