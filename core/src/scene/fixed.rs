//! Storage of a fixed size, with no heap.

use core::fmt;

use super::Scene;
use super::storage::{Rebuild, SCRATCH_WORDS, Slot, Slots, Storage};

/// A scene of up to `N` instances, which borrows their models and pose buffers.
///
/// Above eight instances, a change now and then rebuilds the tree, with `44 × N` bytes and about
/// 5 KiB more of stack.
pub type FixedScene<'a, const N: usize> = Scene<Fixed<'a, N>>;

/// The storage of a [`FixedScene`].
pub struct Fixed<'a, const N: usize> {
    slots: heapless::Vec<Slot<&'a [u8], &'a mut [u8]>, N>,
    /// Three nodes for every eight instances: nearly twice what a tree usually needs.
    nodes: [[u8; 96]; N],
}

impl<'a, const N: usize> Storage for Fixed<'a, N> {
    type Bytes = &'a [u8];
    type PoseBuffer = &'a mut [u8];

    const EMPTY: Self = Self { slots: heapless::Vec::new(), nodes: [[0; 96]; N] };
    const CAPACITY: usize = N;

    #[inline]
    fn contents(&self) -> (&Slots<Self>, &[u8]) {
        (&self.slots, self.nodes.as_flattened())
    }

    #[inline]
    fn contents_mut(&mut self) -> (&mut Slots<Self>, &mut [u8]) {
        (&mut self.slots, self.nodes.as_flattened_mut())
    }

    fn grow(&mut self) -> bool {
        self.slots.push(Slot::NEW).is_ok()
    }

    #[inline(never)]
    fn with_scratch(&mut self, work: Rebuild<'_, Self>) {
        let (slots, nodes) = self.contents_mut();
        work(slots, nodes, [[0; SCRATCH_WORDS]; N].as_flattened_mut());
    }
}

impl<const N: usize> fmt::Debug for Fixed<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Fixed<{N}>")
    }
}
