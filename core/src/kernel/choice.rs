//! Choosing a kernel.

use crate::simd::Backend;

/// One of the ways to run a ray query. All give identical results; the fastest is the default,
/// and the choice is for tests and benchmarks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kernel(Option<Backend>);

impl Kernel {
    /// The fastest kernel that this processor can run.
    #[inline]
    pub fn best() -> Self {
        Self(cfg!(simd).then(Backend::best))
    }

    /// Every kernel that this processor can run.
    pub fn available() -> impl Iterator<Item = Self> {
        let backends = Backend::available().filter(|_| cfg!(simd));
        core::iter::once(None).chain(backends.map(Some)).map(Self)
    }

    /// Such as `small`, `plain`, `sse2`, `avx2`, `neon` or `simd128`.
    pub fn name(self) -> &'static str {
        self.backend().map_or("small", Backend::name)
    }

    /// `None` for the kernel that takes one box at a time, on a small stack.
    #[inline(always)]
    pub(crate) fn backend(self) -> Option<Backend> {
        self.0.filter(|_| cfg!(simd))
    }
}
