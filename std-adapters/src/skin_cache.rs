//! The boxes of skins that queries have worked out since their scene last changed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use raypick_core::storage::{BoxCache, NodeBoxes, NodeKey};

const GROUPS: usize = u64::BITS as usize;
const GROUP_LEN: usize = 8;

type Group = [OnceLock<(NodeKey, NodeBoxes)>; GROUP_LEN];

/// Direct-mapped, and the first node to want an entry keeps it. That favours the nodes near a root,
/// which have the most joints and are visited most.
#[derive(Default)]
pub(crate) struct SkinCache {
    groups: OnceLock<Box<[Group]>>,
    /// A bit for each group that is not empty.
    used: AtomicU64,
}

impl SkinCache {
    #[inline]
    pub(crate) fn clear(&mut self) {
        if *self.used.get_mut() != 0 {
            self.clear_used();
        }
    }

    #[cold]
    fn clear_used(&mut self) {
        let (Some(groups), used) = (self.groups.get_mut(), self.used.get_mut()) else { return };
        while *used != 0 {
            groups[used.trailing_zeros() as usize].iter_mut().for_each(|entry| _ = entry.take());
            *used &= *used - 1;
        }
    }
}

/// A clone starts empty: the keys name the first scene's memory.
impl Clone for SkinCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl BoxCache for SkinCache {
    fn get_or_insert(&self, key: &NodeKey, compute: &dyn Fn() -> NodeBoxes) -> Option<&NodeBoxes> {
        let groups = self.groups.get_or_init(|| vec![Group::default(); GROUPS].into());
        let (group, entry) = (key.hash() / GROUP_LEN % GROUPS, key.hash() % GROUP_LEN);
        let (holder, boxes) = groups[group][entry].get_or_init(|| {
            self.used.fetch_or(1 << group, Ordering::Relaxed);
            (*key, compute())
        });
        (holder == key).then_some(boxes)
    }
}
