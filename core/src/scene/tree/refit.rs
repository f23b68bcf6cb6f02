//! Bringing the boxes of the nodes up to date.

use super::{AREA, DIRTY, SceneTree, get, set};
use crate::bvh::{ChildSlot, FloatTree, FloatTreeMut, ROOT, Tree};
use crate::geometry::Aabb;
use crate::simd::bits;

impl SceneTree {
    /// Returns false if the tree must be rebuilt instead.
    pub(in crate::scene) fn refit(&mut self, nodes: &mut [u8]) -> bool {
        let built = self.members_when_built;
        let is_kept = self.is_tracking && (built / 2..=built + built / 8).contains(&self.members);
        if is_kept {
            self.bounds = self.refit_node(nodes, ROOT);
        }
        (self.turnover, self.moves) = (0, 0);
        is_kept && !self.quality.calls_for_rebuild(self.members, self.nodes, &self.bounds)
    }

    /// Returns the node's box.
    #[inline(always)]
    fn refit_node(&mut self, nodes: &mut [u8], node: u32) -> Aabb {
        let children = match self.is_all_dirty() {
            true => FloatTree(nodes).inner_children(node),
            false => get(nodes, node, DIRTY) as u8,
        };
        set(nodes, node, DIRTY, 0);
        if children != 0 {
            self.refit_children(nodes, node, children);
        }
        FloatTree(nodes).node_bounds(node)
    }

    fn refit_children(&mut self, nodes: &mut [u8], node: u32, children: u8) {
        for at in bits(children.into()).map(|slot| ChildSlot::new(node, slot)) {
            let link = FloatTree(nodes).link(at);
            if !link.is_leaf() {
                let bounds = self.refit_node(nodes, link.address());
                FloatTreeMut(nodes).set_bounds(at, &bounds);
                self.quality.replace_area(get(nodes, link.address(), AREA), bounds.area());
                set(nodes, link.address(), AREA, bounds.area());
            }
        }
    }
}
