//! AVX2 with FMA and BMI, found at run time.
#![allow(unsafe_code, reason = "intrinsics, and instructions that the build does not assume")]

use core::arch::x86_64::*;
use core::mem::transmute;
use core::sync::atomic::{AtomicU8, Ordering};

use glam::Vec3A;

use super::lanes::{Lanes, Row, Strided};

/// Only [`Avx2::detected`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Avx2(());

const UNKNOWN: u8 = 0;
const PRESENT: u8 = 1;
const ABSENT: u8 = 2;
static FOUND: AtomicU8 = AtomicU8::new(UNKNOWN);

impl Avx2 {
    #[inline]
    pub(super) fn detect() -> Option<Self> {
        if FOUND.load(Ordering::Relaxed) == UNKNOWN {
            FOUND.store(if ask_the_processor() { PRESENT } else { ABSENT }, Ordering::Relaxed);
        }
        Self::detected()
    }

    /// `None` until it has been looked for.
    #[inline(always)]
    pub(super) fn detected() -> Option<Self> {
        (FOUND.load(Ordering::Relaxed) == PRESENT).then_some(Self(()))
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
    type Vector = __m256;

    #[inline(always)]
    fn out_of_line<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2")]
        #[inline(never)]
        fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { with_avx2(work) }
    }

    // SAFETY: `self` proves that the processor has AVX2 and FMA. Any 32 bytes are eight floats or
    // eight words. The last load from a `Strided` ends at its 52nd byte. A prefetch never faults,
    // whatever its address.
    operations! { unsafe
        fn splat(self, value: f32) -> __m256 = _mm256_set1_ps(value);
        fn load(self, row: &Row) -> __m256 = transmute::<Row, __m256>(*row);
        fn pack(self, values: [f32; 8]) -> __m256 = transmute::<[f32; 8], __m256>(values);
        fn unpack(self, vector: __m256) -> [f32; 8] = transmute::<__m256, [f32; 8]>(vector);
        fn widen(self, bytes: &[u8; 8]) -> __m256 =
            _mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(i64::from_le_bytes(*bytes))));
        fn widen_strided(self, bytes: &Strided) -> __m256 = {
            // Each load of 16 bytes has two of the values. A word with its top bit set gives zero.
            let (at, none) = (bytes.as_ptr(), -1);
            let even = _mm256_loadu2_m128i(at.add(24).cast(), at.cast());
            let odd = _mm256_loadu2_m128i(at.add(36).cast(), at.add(12).cast());
            let [a, b] = [0xffff_0100_u32 as i32, 0xffff_0706_u32 as i32];
            let even = _mm256_shuffle_epi8(even, _mm256_setr_epi32(a, b, none, none, a, b, none, none));
            let odd = _mm256_shuffle_epi8(odd, _mm256_setr_epi32(none, none, a, b, none, none, a, b));
            _mm256_cvtepi32_ps(_mm256_or_si256(even, odd))
        };

        fn add(self, a: __m256, b: __m256) -> __m256 = _mm256_add_ps(a, b);
        fn sub(self, a: __m256, b: __m256) -> __m256 = _mm256_sub_ps(a, b);
        fn mul(self, a: __m256, b: __m256) -> __m256 = _mm256_mul_ps(a, b);
        fn div(self, a: __m256, b: __m256) -> __m256 = _mm256_div_ps(a, b);
        fn mul_add(self, a: __m256, b: __m256, c: __m256) -> __m256 = _mm256_fmadd_ps(a, b, c);
        fn min(self, a: __m256, b: __m256) -> __m256 = _mm256_min_ps(a, b);
        fn max(self, a: __m256, b: __m256) -> __m256 = _mm256_max_ps(a, b);
        fn min_distance(self, a: __m256, b: __m256) -> __m256 = on_bits!(_mm256_min_epi32(a, b));
        fn max_distance(self, a: __m256, b: __m256) -> __m256 = on_bits!(_mm256_max_epi32(a, b));
        fn abs(self, a: __m256) -> __m256 = _mm256_andnot_ps(_mm256_set1_ps(-0.0), a);
        fn lt(self, a: __m256, b: __m256) -> u32 =
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LT_OQ>(a, b)) as u32;
        fn le(self, a: __m256, b: __m256) -> u32 =
            _mm256_movemask_ps(_mm256_cmp_ps::<_CMP_LE_OQ>(a, b)) as u32;
        fn select(self, sign: __m256, a: __m256, b: __m256) -> __m256 = _mm256_blendv_ps(a, b, sign);

        fn at_corners(self, vertices: __m256, triangles: &Row) -> [__m256; 3] = {
            // The permute looks at the low three bits alone.
            let words = transmute::<Row, __m256i>(*triangles);
            [
                _mm256_permutevar8x32_ps(vertices, words),
                _mm256_permutevar8x32_ps(vertices, _mm256_srli_epi32::<3>(words)),
                _mm256_permutevar8x32_ps(vertices, _mm256_srli_epi32::<6>(words)),
            ]
        };
        fn transpose_halves(self, rows: [__m256; 4]) -> [__m256; 4] = {
            let [a, b, c, d] = rows;
            let (low, high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
            let (other_low, other_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
            [
                _mm256_shuffle_ps::<0x44>(low, other_low),
                _mm256_shuffle_ps::<0xee>(low, other_low),
                _mm256_shuffle_ps::<0x44>(high, other_high),
                _mm256_shuffle_ps::<0xee>(high, other_high),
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
        fn prefetch(self, address: *const u8) -> () = _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
}
