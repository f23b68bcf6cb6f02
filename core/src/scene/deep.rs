//! The upkeep of a tree with more nodes than its root.
//!
//! It is most of a scene's code. An edit reaches it only through its storage, so a program whose
//! scenes are all small does not link it.

use super::storage::{Slots, Storage};
use super::tree::SceneTree;

/// Finds a place among the nodes for the instance with an index.
type Place<S> = fn(&mut SceneTree, &mut [u8], &mut Slots<S>, u32);

/// The functions that a scene of more than eight instances needs.
#[allow(missing_debug_implementations, reason = "opaque")]
pub struct DeepTree<S: Storage> {
    pub(super) insert: Place<S>,
    pub(super) relocate: Place<S>,
    pub(super) update: fn(&mut SceneTree, &mut S),
}

impl<S: Storage> DeepTree<S> {
    /// To name this is to link them.
    pub const LINKED: Self = Self {
        insert: |tree, nodes, mut slots, index| tree.insert(nodes, &mut slots, index),
        relocate: |tree, nodes, mut slots, index| tree.relocate(nodes, &mut slots, index),
        update: Self::update,
    };

    /// Refits the tree, or else builds it again.
    #[inline]
    fn update(tree: &mut SceneTree, storage: &mut S) {
        if !tree.refit(storage.contents_mut().1) {
            storage.with_scratch(&mut |mut slots, nodes, scratch| {
                tree.rebuild(nodes, &mut slots, scratch);
            });
        }
    }
}

impl<S: Storage> Clone for DeepTree<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Storage> Copy for DeepTree<S> {}
