//! Bytes on the heap, aligned as the kernels like them.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use memmap2::MmapMut;
use raypick_core::{Error, Result};

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// A model that owns its bytes, unless told otherwise. Cloning it shares them.
pub type Model<B = Bytes> = raypick_core::Model<B>;

/// The bytes of a [`Model`]: on a cache line, and shared between its clones.
#[derive(Clone)]
pub struct Bytes(::bytes::Bytes);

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
    memory: Memory,
    used: Range<usize>,
}

enum Memory {
    Heap(Vec<u8>),
    /// Fewer pages are quicker to fill, and to jump about in.
    HugePages(MmapMut),
}

impl Aligned {
    pub(crate) const EMPTY: Self = Self { memory: Memory::Heap(Vec::new()), used: 0..0 };

    /// Zeros, which cost nothing until they are touched.
    pub(crate) fn try_zeroed(len: usize) -> Result<Self> {
        let on_heap = || {
            let memory = bytemuck::allocation::try_zeroed_vec(len.saturating_add(CACHE_LINE));
            memory.ok().map(|memory| Self::on_heap(memory, len))
        };
        Self::on_huge_pages(len)
            .or_else(on_heap)
            .ok_or(Error::TooLarge("there is not enough memory"))
    }

    /// `len` bytes that start with a copy of `bytes`, which must be no longer.
    pub(crate) fn copy_of(bytes: &[u8], len: usize) -> Self {
        let on_heap = || Self::on_heap(vec![0; len + CACHE_LINE], len);
        let mut copy = Self::on_huge_pages(len).unwrap_or_else(on_heap);
        copy[..bytes.len()].copy_from_slice(bytes);
        copy
    }

    fn on_heap(memory: Vec<u8>, len: usize) -> Self {
        Self { used: aligned_range(&memory, len, CACHE_LINE), memory: Memory::Heap(memory) }
    }

    /// For as much as fills one, on Linux. What is left over at the end is on small pages.
    fn on_huge_pages(len: usize) -> Option<Self> {
        (cfg!(target_os = "linux") && len >= HUGE_PAGE).then_some(())?;
        let memory = MmapMut::map_anon(len.checked_add(HUGE_PAGE)?).ok()?;
        let used = aligned_range(&memory, len, HUGE_PAGE);
        // It is only advice, which the system may refuse.
        #[cfg(target_os = "linux")]
        let _ = memory.advise_range(memmap2::Advice::HugePage, used.start, len);
        Some(Self { memory: Memory::HugePages(memory), used })
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.used.end = self.used.end.min(self.used.start + len);
    }

    pub(crate) fn share(self) -> Bytes {
        Bytes(::bytes::Bytes::from_owner(self))
    }
}

fn aligned_range(memory: &[u8], len: usize, alignment: usize) -> Range<usize> {
    let start = memory.as_ptr().addr().wrapping_neg() % alignment;
    start..start + len
}

impl Clone for Aligned {
    fn clone(&self) -> Self {
        Self::copy_of(self, self.len())
    }
}

impl AsRef<[u8]> for Aligned {
    fn as_ref(&self) -> &[u8] {
        self
    }
}

impl Deref for Aligned {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.memory {
            Memory::Heap(memory) => memory.get(self.used.clone()),
            Memory::HugePages(memory) => memory.get(self.used.clone()),
        }
        // With no path to a panic, a caller that does not use the bytes pays nothing for them.
        .unwrap_or_default()
    }
}

impl DerefMut for Aligned {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.memory {
            Memory::Heap(memory) => memory.get_mut(self.used.clone()),
            Memory::HugePages(memory) => memory.get_mut(self.used.clone()),
        }
        .unwrap_or_default()
    }
}
