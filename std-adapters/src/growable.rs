//! A scene's storage on the heap.

use std::fmt;

use raypick_core::storage::{BoxCache, NODE_BYTES, Rebuild, SCRATCH_WORDS, Slot, Slots, Storage};

use crate::bytes::{Aligned, Bytes};
use crate::skin_cache::SkinCache;

/// The storage of a [`Scene`](crate::Scene).
#[derive(Clone)]
pub struct Growable {
    slots: Vec<Slot<Bytes, Box<[u8]>>>,
    nodes: Aligned,
    /// Kept from one rebuild to the next, since fresh pages are slow to touch.
    scratch: Vec<u32>,
    /// Boxed, so that an empty scene has no interior mutability and can be a constant.
    skins: Option<Box<SkinCache>>,
}

impl Storage for Growable {
    type Bytes = Bytes;
    type PoseBuffer = Box<[u8]>;

    const EMPTY: Self =
        Self { slots: Vec::new(), nodes: Aligned::EMPTY, scratch: Vec::new(), skins: None };
    const CAPACITY: usize = usize::MAX;

    #[inline]
    fn contents(&self) -> (&Slots<Self>, &[u8]) {
        (&self.slots, &self.nodes)
    }

    #[inline]
    fn contents_mut(&mut self) -> (&mut Slots<Self>, &mut [u8]) {
        if let Some(skins) = &mut self.skins {
            skins.clear();
        }
        (&mut self.slots, &mut self.nodes)
    }

    fn grow(&mut self) -> bool {
        self.skins.get_or_insert_default();
        self.slots.push(Slot::NEW);
        let needed = self.slots.len() * NODE_BYTES;
        if self.nodes.len() < needed {
            self.nodes = Aligned::copy_of(&self.nodes, 2 * needed);
        }
        true
    }

    fn with_scratch(&mut self, work: Rebuild<'_, Self>) {
        self.scratch.resize(self.slots.len() * SCRATCH_WORDS, 0);
        work(&mut self.slots, &mut self.nodes, &mut self.scratch);
    }

    #[inline]
    fn box_cache(&self) -> Option<&dyn BoxCache> {
        Some(self.skins.as_deref()?)
    }

    fn new_pose_buffer(len: usize) -> Option<Box<[u8]>> {
        Some(vec![0; len].into())
    }
}

impl fmt::Debug for Growable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Growable").field("slots", &self.slots.len()).finish()
    }
}
