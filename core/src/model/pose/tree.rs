//! Keeping the tree over an instance's parts fitted, and good.

use super::balanced;
use super::state::{PartStates, bounds_if_visible, part};
use crate::bvh::{ChildSlot, FloatNode, FloatTree, FloatTreeMut, MAX_DEPTH, Quality, ROOT, Tree};

/// A microcontroller links no builder for it, and so keeps no account of it.
#[derive(Clone)]
pub(crate) struct TreeQuality([Quality; !cfg!(small_stack) as usize]);

impl TreeQuality {
    pub(crate) const NONE: Self = Self([Quality::NONE; _]);

    /// That of a tree which has just been built.
    pub(super) fn new(tree: FloatTree<'_>) -> Self {
        let mut new = Self::NONE;
        new.count_areas(tree);
        for quality in &mut new.0 {
            quality.mark_as_new(node_count(tree), &tree.node_bounds(ROOT));
        }
        new
    }

    /// For when every node has been refitted.
    pub(super) fn count_areas(&mut self, tree: FloatTree<'_>) {
        for quality in &mut self.0 {
            quality.clear_areas();
            for node in 1..node_count(tree) {
                quality.replace_area(0.0, tree.node_bounds(node * FloatNode::STEP).area());
            }
        }
    }

    pub(super) fn count_moves(&mut self, parts: u32) {
        self.0.iter_mut().for_each(|quality| quality.count_changes(parts));
    }

    /// Builds a fitted tree again, if that is worth it.
    pub(super) fn maintain(&mut self, tree: &mut [u8], parts: &mut PartStates) {
        let (nodes, root) = (node_count(FloatTree(tree)), FloatTree(tree).node_bounds(ROOT));
        let is_due =
            |quality: &Quality| quality.calls_for_rebuild(parts.len() as u32, nodes, &root);
        if nodes > 1 && self.0.iter().any(is_due) {
            balanced::build(tree, parts);
            *self = Self::new(FloatTree(tree));
        }
    }

    /// Refits the nodes from one part up to the root.
    pub(super) fn refit_above(&mut self, tree: &mut [u8], state: &[u8; part::LEN]) {
        let leaf = ChildSlot::unpack(part::SLOT.get(state));
        FloatTreeMut(tree).set_bounds(leaf, &bounds_if_visible(state));
        for &at in path_to(FloatTree(tree), leaf.node).iter().rev() {
            let child = FloatTree(tree).child(at);
            let bounds = FloatTree(tree).node_bounds(child.link.address());
            FloatTreeMut(tree).set_bounds(at, &bounds);
            self.0.iter_mut().for_each(|it| it.replace_area(child.bounds.area(), bounds.area()));
        }
    }
}

fn node_count(tree: FloatTree<'_>) -> u32 {
    (tree.0.len() / FloatNode::LEN) as u32
}

/// The slots that lead from the root to a node. Nodes do not know their parents, but they are in
/// depth-first order: so the way is by the last child that starts at or before it.
fn path_to(tree: FloatTree<'_>, target: u32) -> heapless::Vec<ChildSlot, MAX_DEPTH> {
    let (mut path, mut node) = (heapless::Vec::new(), ROOT);
    while node != target
        && let Some((at, link)) = ChildSlot::all(node)
            .map(|at| (at, tree.link(at)))
            .filter(|(_, link)| !link.is_leaf() && link.address() <= target)
            .max_by_key(|(_, link)| link.address())
        && path.push(at).is_ok()
    {
        node = link.address();
    }
    path
}
