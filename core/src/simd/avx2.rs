//! AVX2 with FMA and BMI, found at run time.
#![allow(unsafe_code, reason = "intrinsics, and instructions that the build does not assume")]

use core::arch::x86_64::*;
use core::mem::transmute;
use core::sync::atomic::{AtomicU8, Ordering};

use glam::Vec3A;

use super::{Job, Lanes, Row};

/// Only [`Avx2::detect`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        const UNKNOWN: u8 = 0;
        const PRESENT: u8 = 1;
        const ABSENT: u8 = 2;
        static FOUND: AtomicU8 = AtomicU8::new(UNKNOWN);

        let mut found = FOUND.load(Ordering::Relaxed);
        if found == UNKNOWN {
            found = if ask_the_processor() { PRESENT } else { ABSENT };
            FOUND.store(found, Ordering::Relaxed);
        }
        (found == PRESENT).then_some(Self(()))
    }
}

#[cold]
#[allow(unused_unsafe, reason = "`__cpuid` is safe in later versions of Rust")]
fn ask_the_processor() -> bool {
    const FMA_OSXSAVE_AVX: u32 = 1 << 12 | 1 << 27 | 1 << 28;
    const BMI1_AVX2_BMI2: u32 = 1 << 3 | 1 << 5 | 1 << 8;
    const SYSTEM_SAVES_YMM: u64 = 0b110;
    // SAFETY: every x86-64 processor has `cpuid`, and OSXSAVE says that it has `xgetbv`.
    unsafe {
        !cfg!(any(target_env = "sgx", miri))
            && __cpuid(0).eax >= 7
            && __cpuid(1).ecx & FMA_OSXSAVE_AVX == FMA_OSXSAVE_AVX
            && __cpuid_count(7, 0).ebx & BMI1_AVX2_BMI2 == BMI1_AVX2_BMI2
            && _xgetbv(0) & SYSTEM_SAVES_YMM == SYSTEM_SAVES_YMM
    }
}

/// An integer instruction on the bits of floats.
macro_rules! on_bits {
    ($instruction:ident($a:expr, $b:expr)) => {
        _mm256_castsi256_ps($instruction(_mm256_castps_si256($a), _mm256_castps_si256($b)))
    };
}

impl Lanes for Avx2 {
    type Floats = __m256;

    #[inline(always)]
    fn apart<J: Job>(self, job: J) -> J::Output {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2")]
        #[inline(never)]
        fn enabled<J: Job>(job: J, lanes: Avx2) -> J::Output {
            job.run(lanes)
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { enabled(job, self) }
    }

    // SAFETY: `self` proves that the processor has AVX2 and FMA. Any 32 bytes are eight floats or
    // eight words, and a prefetch never faults, whatever its address.
    operations! { unsafe
        fn splat(self, value: f32) -> __m256 = _mm256_set1_ps(value);
        fn load(self, row: &Row) -> __m256 = transmute::<Row, __m256>(*row);
        fn store(self, floats: __m256) -> [f32; 8] = transmute::<__m256, [f32; 8]>(floats);

        fn add(self, a: __m256, b: __m256) -> __m256 = _mm256_add_ps(a, b);
        fn sub(self, a: __m256, b: __m256) -> __m256 = _mm256_sub_ps(a, b);
        fn mul(self, a: __m256, b: __m256) -> __m256 = _mm256_mul_ps(a, b);
        fn div(self, a: __m256, b: __m256) -> __m256 = _mm256_div_ps(a, b);
        fn mul_add(self, a: __m256, b: __m256, c: __m256) -> __m256 = _mm256_fmadd_ps(a, b, c);
        fn min(self, a: __m256, b: __m256) -> __m256 = _mm256_min_ps(a, b);
        fn max(self, a: __m256, b: __m256) -> __m256 = _mm256_max_ps(a, b);
        fn less(self, a: __m256, b: __m256) -> u32 =
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(a, b)) as u32;

        fn sooner(self, a: __m256, b: __m256) -> __m256 = on_bits!(_mm256_min_epi32(a, b));
        fn later(self, a: __m256, b: __m256) -> __m256 = on_bits!(_mm256_max_epi32(a, b));
        fn in_order(self, entry: __m256, exit: __m256) -> u32 =
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(entry, exit)) as u32;

        fn corners(self, vertices: __m256, triangles: &Row) -> [__m256; 3] = {
            // The permute looks at the low three bits alone.
            let words = transmute::<Row, __m256i>(*triangles);
            [
                _mm256_permutevar8x32_ps(vertices, words),
                _mm256_permutevar8x32_ps(vertices, _mm256_srli_epi32::<3>(words)),
                _mm256_permutevar8x32_ps(vertices, _mm256_srli_epi32::<6>(words)),
            ]
        };
        fn nonzero(self, words: &Row) -> u32 = {
            let zeros = on_bits!(_mm256_cmpeq_epi32(self.load(words), _mm256_setzero_ps()));
            _mm256_movemask_ps(zeros) as u32 ^ 0xff
        };
        fn permute(self, vector: Vec3A, indices: &[u32; 4]) -> Vec3A = {
            let (vector, indices) = (transmute::<Vec3A, __m128>(vector), transmute::<[u32; 4], __m128i>(*indices));
            transmute::<__m128, Vec3A>(_mm_permutevar_ps(vector, indices))
        };
        fn prefetch(self, bytes: &[u8], offset: usize) -> () = {
            let first = bytes.as_ptr().wrapping_add(offset);
            for line in 0..4 {
                _mm_prefetch::<_MM_HINT_T0>(first.wrapping_add(64 * line).cast());
            }
        };
    }
}
