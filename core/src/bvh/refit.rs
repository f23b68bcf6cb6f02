//! Making a tree's boxes fit leaves that have moved.

use super::link::{ChildSlot, Link};
use super::node::{FloatNode, FloatTree, FloatTreeMut};
use super::tree::Tree;
use crate::geometry::Aabb;

impl FloatTreeMut<'_> {
    /// For a tree that is all nodes, each stored after its parent: going backwards finds each
    /// node's children ready.
    #[inline]
    pub(crate) fn refit(&mut self, leaf_bounds: impl Fn(u32) -> Aabb) {
        let nodes = (self.0.len() / FloatNode::LEN) as u32;
        for at in (0..nodes).rev().flat_map(|node| ChildSlot::all(node * FloatNode::STEP)) {
            let bounds = match FloatTree(self.0).link(at) {
                Link::EMPTY => continue,
                link if link.is_leaf() => leaf_bounds(link.address()),
                link => FloatTree(self.0).node_bounds(link.address()),
            };
            self.set_bounds(at, &bounds);
        }
    }
}
