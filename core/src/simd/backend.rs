//! Choosing a back end at run time.

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use super::avx2::Avx2;
use super::halves::Half;
use super::lanes::Lanes;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
pub(crate) use super::neon::Neon as Baseline;
use super::plain::Plain;
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
    all(target_arch = "wasm32", target_feature = "simd128"),
)))]
pub(crate) use super::plain::Plain as Baseline;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
pub(crate) use super::simd128::Simd128 as Baseline;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use super::sse2::Sse2 as Baseline;

/// The fastest back end that the target can have.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
type Fastest = Avx2;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
type Fastest = Baseline;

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
    Avx2(Avx2),
}

impl Backend {
    #[inline]
    pub(crate) fn best() -> Self {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if let Some(avx2) = Avx2::detect() {
            return Self::Avx2(avx2);
        }
        Self::Baseline
    }

    /// If the processor is known to have it, without a call.
    #[inline(always)]
    pub(crate) fn known_fastest() -> Option<Fastest> {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        return Avx2::detected();
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        Some(Baseline)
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

    /// If that is what it is.
    #[inline(always)]
    pub(crate) fn as_fastest(self) -> Option<Fastest> {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        return if let Self::Avx2(avx2) = self { Some(avx2) } else { None };
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        (self == Self::Baseline).then_some(Baseline)
    }

    /// For a back end that is not the fastest, for which the job is not compiled.
    #[inline(always)]
    pub(crate) fn run_on_slower<J: Job>(self, job: J) -> J::Output {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if self == Self::Baseline {
            return on(Baseline, job);
        }
        on(Plain, job)
    }

    /// The job is not compiled for a back end that is never the best.
    #[inline(always)]
    pub(crate) fn run_on_best<J: Job>(job: J) -> J::Output {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        if let Some(avx2) = Avx2::detect() {
            return on(avx2, job);
        }
        on(Baseline, job)
    }
}

#[inline(always)]
pub(crate) fn on<J: Job>(lanes: impl Lanes, job: J) -> J::Output {
    lanes.out_of_line(
        #[inline(always)]
        move || job.run(lanes),
    )
}
