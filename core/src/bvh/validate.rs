//! Checks that stored bytes are a tree, in linear time and with no scratch memory.
//!
//! Nodes and leaves are stored in depth-first order. So a traversal must meet each at the very next
//! address, which rules out cycles, shared children and strays.

use super::link::{ChildSlot, Link};
use super::trail::{Order, Trail, TrailVisitor};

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
    let mut trail = Trail::new();
    while let Some((at, address)) = trail.next_leaf(&mut check) {
        if !check.contents.leaf_is_valid(at, address) {
            return false;
        }
    }
    check.valid && !trail.went_too_deep() && Some(check.next_node) == nodes.checked_mul(step)
}

struct Check<'a> {
    contents: &'a mut dyn Contents,
    step: u32,
    next_node: u32,
    valid: bool,
}

impl TrailVisitor for Check<'_> {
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
