//! WebAssembly's SIMD, in a build with `-C target-feature=+simd128`.

use core::arch::wasm32::*;

use super::Half;

#[derive(Clone, Copy)]
pub(super) struct Simd128;

impl Half for Simd128 {
    const NAME: &'static str = "simd128";
    type Four = v128;

    operations! {
        fn splat(value: f32) -> v128 = f32x4_splat(value);
        fn from_array(values: [f32; 4]) -> v128 = f32x4(values[0], values[1], values[2], values[3]);
        fn to_array(four: v128) -> [f32; 4] = [
            f32x4_extract_lane::<0>(four),
            f32x4_extract_lane::<1>(four),
            f32x4_extract_lane::<2>(four),
            f32x4_extract_lane::<3>(four),
        ];
        fn add(a: v128, b: v128) -> v128 = f32x4_add(a, b);
        fn sub(a: v128, b: v128) -> v128 = f32x4_sub(a, b);
        fn mul(a: v128, b: v128) -> v128 = f32x4_mul(a, b);
        fn div(a: v128, b: v128) -> v128 = f32x4_div(a, b);
        fn min(a: v128, b: v128) -> v128 = f32x4_pmin(b, a);
        fn max(a: v128, b: v128) -> v128 = f32x4_pmax(b, a);
        fn less(a: v128, b: v128) -> u32 = i32x4_bitmask(f32x4_lt(a, b)).into();
        fn at_most(a: v128, b: v128) -> u32 = i32x4_bitmask(f32x4_le(a, b)).into();
        fn gather(values: [v128; 2], indices: [u32; 4]) -> v128 = {
            // A look-up by bytes in each half, where an index out of range gives zero.
            let indices = u32x4(indices[0], indices[1], indices[2], indices[3]);
            let bytes = u32x4_add(u32x4_mul(indices, u32x4_splat(0x0404_0404)), u32x4_splat(0x0302_0100));
            let in_high_half = u8x16_sub(bytes, u8x16_splat(16));
            v128_or(u8x16_swizzle(values[0], bytes), u8x16_swizzle(values[1], in_high_half))
        };
    }
}
