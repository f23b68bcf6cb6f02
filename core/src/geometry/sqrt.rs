//! The square root, which `core` lacks. Every version rounds correctly, so the bits are the same.
#![allow(unsafe_code, reason = "single instructions")]

#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "arm", target_abi = "eabihf"),
)))]
pub(crate) use libm::sqrtf as sqrt;

/// libm has this in SSE assembly, which stalls for a hundred cycles in the midst of AVX code.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[inline(always)]
pub(crate) fn sqrt(value: f32) -> f32 {
    use core::arch::x86_64::{_mm_cvtss_f32, _mm_set_ss, _mm_sqrt_ss};
    // SAFETY: this is compiled only where SSE2 is.
    unsafe { _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(value))) }
}

/// libm does not use the FPU's instruction, and takes ten times as long.
#[cfg(all(target_arch = "arm", target_abi = "eabihf"))]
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
