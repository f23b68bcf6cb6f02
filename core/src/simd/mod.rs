//! Eight floats at a time: the small vocabulary that the wide kernel is written in.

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
mod halves;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod plain;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod sse2;

#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
use neon::Neon as Baseline;
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
    all(target_arch = "wasm32", target_feature = "simd128"),
)))]
use plain::Plain as Baseline;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
use simd128::Simd128 as Baseline;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use sse2::Sse2 as Baseline;

use glam::Vec3A;

use self::halves::Half;
use self::plain::Plain;

/// Eight little-endian words, as they are stored.
type Row = [u8; 32];

/// A value of this type is proof that the processor has the instructions. A mask has one bit a
/// lane, the first lowest.
pub(crate) trait Lanes: Copy {
    type Floats: Copy;

    fn splat(self, value: f32) -> Self::Floats;
    fn load(self, row: &Row) -> Self::Floats;
    fn store(self, floats: Self::Floats) -> [f32; 8];

    fn add(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn sub(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn mul(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn div(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// `a·b + c`, fused or not: for boxes only.
    fn mul_add(self, a: Self::Floats, b: Self::Floats, c: Self::Floats) -> Self::Floats;
    fn min(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn max(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn less(self, a: Self::Floats, b: Self::Floats) -> u32;

    // For distances, among which it does not matter how the negative ones are ordered. That lets
    // a back end compare their bits as integers.
    fn sooner(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    fn later(self, a: Self::Floats, b: Self::Floats) -> Self::Floats;
    /// Where `entry`, which is not negative, is at most `exit`.
    fn in_order(self, entry: Self::Floats, exit: Self::Floats) -> u32;

    /// From a value for each vertex of a leaf, the value at each corner of its triangles.
    fn corners(self, vertices: Self::Floats, triangles: &Row) -> [Self::Floats; 3];
    fn nonzero(self, words: &Row) -> u32;

    /// The coordinates with these indices, which are below three.
    #[inline(always)]
    fn permute(self, vector: Vec3A, &[x, y, z, _]: &[u32; 4]) -> Vec3A {
        let coordinates = vector.extend(0.0).to_array();
        let pick = |index: u32| coordinates[index as usize & 3];
        Vec3A::new(pick(x), pick(y), pick(z))
    }

    /// Asks for the node or leaf at `offset` to be brought into the cache.
    #[inline(always)]
    fn prefetch(self, _bytes: &[u8], _offset: usize) {}

    /// Runs a job in a function of its own, which keeps its registers and its stack out of the
    /// caller's frame.
    #[inline(never)]
    fn apart<J: Job>(self, job: J) -> J::Output {
        job.run(self)
    }
}

/// Work that can be compiled for any back end.
pub(crate) trait Job {
    type Output;

    fn run<L: Lanes>(self, lanes: L) -> Self::Output;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Backend {
    Plain,
    /// What every processor of the target has.
    Baseline,
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
    Avx2(avx2::Avx2),
}

impl Backend {
    #[inline]
    pub(crate) fn best() -> Self {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if let Some(avx2) = avx2::Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Baseline
    }

    pub(crate) fn available() -> impl Iterator<Item = Self> {
        let plain = (Baseline::NAME != Plain::NAME).then_some(Self::Plain);
        let detected = Some(Self::best()).filter(|best| *best != Self::Baseline);
        [plain, Some(Self::Baseline), detected].into_iter().flatten()
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Plain => Plain::NAME,
            Self::Baseline => Baseline::NAME,
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            Self::Avx2(_) => "avx2",
        }
    }

    #[inline(always)]
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if let Self::Avx2(avx2) = self {
            return avx2.apart(job);
        }
        if self == Self::Plain { Plain.apart(job) } else { Baseline.apart(job) }
    }
}
