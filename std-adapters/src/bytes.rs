//! Bytes on the heap, aligned as the kernels like them.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};
use std::sync::Arc;

use raypick_core::{Error, Result};

const CACHE_LINE: usize = 64;

/// The bytes of a [`Model`](crate::Model): on a cache line, and shared between its clones.
#[derive(Clone)]
pub struct Bytes(Arc<Aligned>);

impl From<&[u8]> for Bytes {
    fn from(bytes: &[u8]) -> Self {
        Aligned::copy_of(bytes, bytes.len()).share()
    }
}

impl AsRef<[u8]> for Bytes {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Bytes({})", self.0.len())
    }
}

/// Bytes that start on a cache line.
pub(crate) struct Aligned {
    memory: Vec<u8>,
    used: Range<usize>,
}

/// Zeros, which cost nothing until they are touched.
pub(crate) fn try_zeroed<T: bytemuck::Zeroable>(len: usize) -> Result<Vec<T>> {
    bytemuck::allocation::try_zeroed_vec(len)
        .map_err(|()| Error::TooLarge("there is not enough memory"))
}

impl Aligned {
    pub(crate) const EMPTY: Self = Self { memory: Vec::new(), used: 0..0 };

    pub(crate) fn try_zeroed(len: usize) -> Result<Self> {
        try_zeroed(len.saturating_add(CACHE_LINE)).map(|memory| Self::within(memory, len))
    }

    /// `len` bytes that start with a copy of `bytes`, which must be no longer.
    pub(crate) fn copy_of(bytes: &[u8], len: usize) -> Self {
        let mut copy = Self::within(vec![0; len + CACHE_LINE], len);
        copy[..bytes.len()].copy_from_slice(bytes);
        copy
    }

    fn within(memory: Vec<u8>, len: usize) -> Self {
        let start = memory.as_ptr().addr().wrapping_neg() % CACHE_LINE;
        Self { memory, used: start..start + len }
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.used.end = self.used.end.min(self.used.start + len);
    }

    pub(crate) fn share(self) -> Bytes {
        Bytes(Arc::new(self))
    }
}

impl Clone for Aligned {
    fn clone(&self) -> Self {
        Self::copy_of(self, self.len())
    }
}

impl Deref for Aligned {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.memory[self.used.clone()]
    }
}

impl DerefMut for Aligned {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.memory[self.used.clone()]
    }
}
