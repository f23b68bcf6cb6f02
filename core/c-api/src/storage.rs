//! A scene's storage in the caller's memory.

use raypick_core::storage::{DeepTree, NODE_BYTES, Rebuild, SCRATCH_WORDS, Slot, Slots, Storage};

use crate::memory::Arena;
use crate::status::Result;

pub(crate) struct Lent {
    slots: &'static mut Slots<Self>,
    /// How many of the slots the scene has asked for.
    used: usize,
    scratch: &'static mut [u32],
    nodes: &'static mut [u8],
    deep_tree: Option<&'static DeepTree<Self>>,
}

impl Lent {
    /// The least that an instance needs, with three nodes of the tree for every eight.
    pub(crate) const INSTANCE_BYTES: usize =
        size_of::<Slot<&[u8], &mut [u8]>>() + 4 * SCRATCH_WORDS + 3 * NODE_BYTES / 8;

    /// The tree gets what the slots and the scratch words leave. `seed` sets its ids apart.
    pub(crate) fn new(
        mut arena: Arena<'static>,
        capacity: usize,
        seed: u32,
        deep_tree: Option<&'static DeepTree<Self>>,
    ) -> Result<Self> {
        let slots = arena.filled(capacity, || Slot::seeded(seed))?;
        let scratch = arena.filled(capacity * SCRATCH_WORDS, || 0)?;
        let nodes = arena.filled(arena.0.len() / NODE_BYTES * NODE_BYTES, || 0)?;
        Ok(Self { slots, used: 0, scratch, nodes, deep_tree })
    }
}

impl Storage for Lent {
    type Bytes = &'static [u8];
    type PoseBuffer = &'static mut [u8];

    const EMPTY: Self =
        Self { slots: none(), used: 0, scratch: none(), nodes: none(), deep_tree: None };
    const CAPACITY: usize = usize::MAX;

    #[inline]
    fn contents(&self) -> (&Slots<Self>, &[u8]) {
        (self.slots.get(..self.used).unwrap_or_default(), self.nodes)
    }

    #[inline]
    fn contents_mut(&mut self) -> (&mut Slots<Self>, &mut [u8]) {
        (self.slots.get_mut(..self.used).unwrap_or_default(), self.nodes)
    }

    fn grow(&mut self) -> bool {
        let has_room = self.used < self.slots.len();
        self.used += usize::from(has_room);
        has_room
    }

    fn with_scratch(&mut self, work: Rebuild<'_, Self>) {
        work(self.slots.get_mut(..self.used).unwrap_or_default(), self.nodes, self.scratch);
    }

    #[inline]
    fn deep_tree(&self) -> Option<DeepTree<Self>> {
        self.deep_tree.copied()
    }
}

const fn none<T>() -> &'static mut [T] {
    &mut []
}
