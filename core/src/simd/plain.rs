//! Lanes as plain arrays, for any processor.

use super::halves::Half;
use crate::geometry::float;

#[derive(Clone, Copy)]
pub(crate) struct Plain;

#[inline(always)]
fn each(a: [f32; 4], b: [f32; 4], operation: impl Fn(f32, f32) -> f32) -> [f32; 4] {
    [operation(a[0], b[0]), operation(a[1], b[1]), operation(a[2], b[2]), operation(a[3], b[3])]
}

#[inline(always)]
fn mask(a: [f32; 4], b: [f32; 4], test: impl Fn(f32, f32) -> bool) -> u32 {
    (0..4).fold(0, |mask, lane| mask | u32::from(test(a[lane & 3], b[lane & 3])) << lane)
}

impl Half for Plain {
    const NAME: &'static str = "plain";
    type Four = [f32; 4];

    operations! {
        fn splat(value: f32) -> [f32; 4] = [value; 4];
        fn from_array(values: [f32; 4]) -> [f32; 4] = values;
        fn to_array(four: [f32; 4]) -> [f32; 4] = four;
        fn add(a: [f32; 4], b: [f32; 4]) -> [f32; 4] = each(a, b, |a, b| a + b);
        fn sub(a: [f32; 4], b: [f32; 4]) -> [f32; 4] = each(a, b, |a, b| a - b);
        fn mul(a: [f32; 4], b: [f32; 4]) -> [f32; 4] = each(a, b, |a, b| a * b);
        fn div(a: [f32; 4], b: [f32; 4]) -> [f32; 4] = each(a, b, |a, b| a / b);
        fn abs(a: [f32; 4]) -> [f32; 4] = a.map(f32::abs);
        fn min(a: [f32; 4], b: [f32; 4]) -> [f32; 4] = each(a, b, float::min);
        fn max(a: [f32; 4], b: [f32; 4]) -> [f32; 4] = each(a, b, float::max);
        fn lt(a: [f32; 4], b: [f32; 4]) -> u32 = mask(a, b, |a, b| a < b);
        fn le(a: [f32; 4], b: [f32; 4]) -> u32 = mask(a, b, |a, b| a <= b);
        fn select(sign: [f32; 4], a: [f32; 4], b: [f32; 4]) -> [f32; 4] =
            core::array::from_fn(|lane| if sign[lane].is_sign_negative() { b[lane] } else { a[lane] });
    }
}
