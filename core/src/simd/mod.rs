//! Eight floats at a time. Kernels are written once in [`F32x8`], over the few operations of
//! [`Lanes`], and each back end is a table of those.

/// A back end's table of operations, each always inlined. With `unsafe` in front, each is wrapped
/// in an unsafe block, for intrinsics.
macro_rules! operations {
    (unsafe $(fn $name:ident($($arguments:tt)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) -> $result {
            // SAFETY: given at the top of each table.
            unsafe { $body }
        }
    )*};
    ($(fn $name:ident($($arguments:tt)*) -> $result:ty = $body:expr;)*) => {$(
        #[inline(always)]
        fn $name($($arguments)*) -> $result {
            $body
        }
    )*};
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
mod backend;
mod edges;
mod f32x8;
mod halves;
mod lanes;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod plain;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2;

pub(crate) use backend::{Backend, Baseline, Job, on};
pub(crate) use edges::Edges;
pub(crate) use f32x8::{F32x8, bits};
pub(crate) use lanes::{Lanes, ROW, Row};
