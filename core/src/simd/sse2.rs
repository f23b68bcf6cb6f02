//! SSE2, which every x86-64 processor has.
#![allow(unsafe_code, reason = "intrinsics")]

use core::arch::x86_64::*;
use core::mem::transmute;

use super::halves::Half;

#[derive(Clone, Copy)]
pub(crate) struct Sse2;

impl Half for Sse2 {
    const NAME: &'static str = "sse2";
    type Four = __m128;

    // SAFETY: this module is compiled only where SSE2 is, and any 16 bytes are four floats.
    operations! { unsafe
        fn prefetch(address: *const u8) -> () = _mm_prefetch::<_MM_HINT_T0>(address.cast());
        fn splat(value: f32) -> __m128 = _mm_set1_ps(value);
        fn from_array(values: [f32; 4]) -> __m128 = transmute::<[f32; 4], __m128>(values);
        fn to_array(four: __m128) -> [f32; 4] = transmute::<__m128, [f32; 4]>(four);
        fn add(a: __m128, b: __m128) -> __m128 = _mm_add_ps(a, b);
        fn sub(a: __m128, b: __m128) -> __m128 = _mm_sub_ps(a, b);
        fn mul(a: __m128, b: __m128) -> __m128 = _mm_mul_ps(a, b);
        fn div(a: __m128, b: __m128) -> __m128 = _mm_div_ps(a, b);
        fn abs(a: __m128) -> __m128 = _mm_andnot_ps(_mm_set1_ps(-0.0), a);
        fn min(a: __m128, b: __m128) -> __m128 = _mm_min_ps(a, b);
        fn max(a: __m128, b: __m128) -> __m128 = _mm_max_ps(a, b);
        fn lt(a: __m128, b: __m128) -> u32 = _mm_movemask_ps(_mm_cmplt_ps(a, b)) as u32;
        fn le(a: __m128, b: __m128) -> u32 = _mm_movemask_ps(_mm_cmple_ps(a, b)) as u32;
        fn select(sign: __m128, a: __m128, b: __m128) -> __m128 = {
            let negative = _mm_castsi128_ps(_mm_srai_epi32::<31>(_mm_castps_si128(sign)));
            _mm_or_ps(_mm_andnot_ps(negative, a), _mm_and_ps(negative, b))
        };
    }
}
