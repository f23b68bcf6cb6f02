//! Checks that stored bytes are a tree, in linear time and with no scratch memory.
//!
//! Nodes and leaves are stored in the order of a depth-first walk. So the walk must meet each at
//! the very next address, which rules out cycles, shared children and strays.

use super::{Boxes, wide};
use super::{ChildSlot, Corners, Guide, Layout, Link, MeshTree, Order, Walk, compact, fast};

/// The checks that depend on what kind of tree it is.
pub(crate) trait Contents {
    fn link(&self, at: ChildSlot) -> Link;
    fn node_is_valid(&self, address: u32) -> bool;
    /// Called for each leaf in turn.
    fn leaf_is_valid(&mut self, at: ChildSlot, address: u32) -> bool;
}

/// Whether there is a tree of exactly `nodes` nodes, `step` apart, and no deeper than allowed.
pub(crate) fn is_tree(contents: &mut dyn Contents, nodes: u32, step: u32) -> bool {
    let mut check = Check { contents, step, next_node: 0, valid: true };
    let mut walk = Walk::new();
    while let Some((at, address)) = walk.next_leaf(&mut check) {
        if !check.contents.leaf_is_valid(at, address) {
            return false;
        }
    }
    check.valid && !walk.went_too_deep() && Some(check.next_node) == nodes.checked_mul(step)
}

struct Check<'a> {
    contents: &'a mut dyn Contents,
    step: u32,
    next_node: u32,
    valid: bool,
}

impl Guide for Check<'_> {
    fn link(&self, at: ChildSlot) -> Link {
        self.contents.link(at)
    }

    fn follow(&self, at: ChildSlot, _: bool) -> Option<Link> {
        Some(self.link(at)).filter(|link| *link != Link::EMPTY)
    }

    fn open(&mut self, node: u32) -> Order {
        self.valid &= node == self.next_node && self.contents.node_is_valid(node);
        self.next_node = self.next_node.saturating_add(self.step);
        if self.valid { Order::ALL } else { Order::NONE }
    }
}

/// Whether a mesh's tree is sound, and its triangles' indices are below `triangles`.
pub(crate) fn is_mesh_tree(tree: MeshTree<'_>, nodes: u32, triangles: u32) -> bool {
    let step = tree.layout().node_step();
    let next_leaf = match tree {
        MeshTree::Fast(_) => fast::first_leaf(nodes),
        MeshTree::Compact(_) => nodes.saturating_mul(step),
    };
    is_tree(&mut MeshContents { tree, triangles, next_leaf }, nodes, step)
}

struct MeshContents<'a> {
    tree: MeshTree<'a>,
    triangles: u32,
    next_leaf: u32,
}

impl MeshContents<'_> {
    /// The length of a leaf in addresses, if it is sound.
    fn fast_leaf(&self, tree: &fast::Tree<'_>, address: u32) -> Option<u32> {
        let leaf = tree.leaf(address).filter(|leaf| leaf.is_finite())?;
        let high_bits = tree.high_bits(address);
        let last = (0..8).fold(0, |last, lane| leaf.corners(lane).id(high_bits[lane]).max(last));
        (last < self.triangles).then_some(fast::LEAF_STEP)
    }

    fn compact_leaf(&self, tree: &compact::Tree<'_>, address: u32) -> Option<u32> {
        let leaf = tree.leaf(address)?;
        let in_range = |corners: Corners| {
            let [a, b, c] = corners.vertices();
            corners.id(0) < self.triangles && a.max(b).max(c) < leaf.vertices.len()
        };
        leaf.corners().all(in_range).then_some(leaf.len() as u32)
    }
}

impl Contents for MeshContents<'_> {
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    fn node_is_valid(&self, address: u32) -> bool {
        match &self.tree {
            MeshTree::Fast(tree) => {
                Layout::Fast.is_enabled()
                    && tree.nodes.node(address).is_some_and(wide::Node::is_finite)
            }
            MeshTree::Compact(tree) => {
                Layout::Compact.is_enabled()
                    && tree.node(address).is_some_and(compact::Node::is_valid)
            }
        }
    }

    fn leaf_is_valid(&mut self, _: ChildSlot, address: u32) -> bool {
        let len = match &self.tree {
            MeshTree::Fast(tree) if Layout::Fast.is_enabled() => self.fast_leaf(tree, address),
            MeshTree::Compact(tree) if Layout::Compact.is_enabled() => {
                self.compact_leaf(tree, address)
            }
            _ => None,
        };
        let in_turn = address == self.next_leaf;
        self.next_leaf = address.saturating_add(len.unwrap_or(0));
        in_turn && len.is_some()
    }
}
