//! NEON, on AArch64.
#![allow(unsafe_code, reason = "intrinsics")]

use core::arch::aarch64::*;
use core::mem::transmute;

use super::Half;

#[derive(Clone, Copy)]
pub(super) struct Neon;

type Four = float32x4_t;

// SAFETY: any 16 bytes are four words.
const LANE_BITS: uint32x4_t = unsafe { transmute([1_u32, 2, 4, 8]) };

impl Half for Neon {
    const NAME: &'static str = "neon";
    type Four = Four;

    // SAFETY: this module is compiled only where NEON is, and any 16 bytes are four floats or
    // four words.
    operations! { unsafe
        fn splat(value: f32) -> Four = vdupq_n_f32(value);
        fn from_array(values: [f32; 4]) -> Four = transmute::<[f32; 4], Four>(values);
        fn to_array(four: Four) -> [f32; 4] = transmute::<Four, [f32; 4]>(four);
        fn add(a: Four, b: Four) -> Four = vaddq_f32(a, b);
        fn sub(a: Four, b: Four) -> Four = vsubq_f32(a, b);
        fn mul(a: Four, b: Four) -> Four = vmulq_f32(a, b);
        fn div(a: Four, b: Four) -> Four = vdivq_f32(a, b);
        fn min(a: Four, b: Four) -> Four = vminq_f32(a, b);
        fn max(a: Four, b: Four) -> Four = vmaxq_f32(a, b);
        fn less(a: Four, b: Four) -> u32 = vaddvq_u32(vandq_u32(vcltq_f32(a, b), LANE_BITS));
        fn at_most(a: Four, b: Four) -> u32 = vaddvq_u32(vandq_u32(vcleq_f32(a, b), LANE_BITS));
        fn gather(values: [Four; 2], indices: [u32; 4]) -> Four = {
            // A table look-up by bytes: index i becomes 4i, 4i + 1, 4i + 2 and 4i + 3.
            let indices = transmute::<[u32; 4], uint32x4_t>(indices);
            let bytes = vmlaq_n_u32(vdupq_n_u32(0x0302_0100), indices, 0x0404_0404);
            let table = uint8x16x2_t(vreinterpretq_u8_f32(values[0]), vreinterpretq_u8_f32(values[1]));
            vreinterpretq_f32_u8(vqtbl2q_u8(table, vreinterpretq_u8_u32(bytes)))
        };
    }
}
