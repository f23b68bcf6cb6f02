//! Finding a slot for a new instance.

use super::{
    AREA, DIRTY, DIRTY_LEAF, Members, NODE_LEN, NODE_STEP, PARENT, SceneTree, attach, fill, get,
    mark_dirty, set,
};
use crate::bvh::{Child, ChildSlot, FloatTree, FloatTreeMut, Link, MAX_DEPTH, ROOT, Tree};
use crate::geometry::Aabb;

const ALL_DIRTY: u32 = DIRTY_LEAF | 0xff;

impl SceneTree {
    /// Inserts a member, or leaves it to the rebuild that is then due.
    pub(in crate::scene) fn insert(
        &mut self,
        nodes: &mut [u8],
        members: &mut dyn Members,
        index: u32,
    ) {
        let Some(bounds) = members.member(index).map(|member| member.bounds) else { return };
        if self.count_turnover() {
            let node = descend(nodes, &bounds);
            mark_dirty(nodes, node, DIRTY_LEAF);
            self.is_tracking =
                self.add(nodes, members, node, Child { link: Link::leaf(index), bounds }).is_some();
        }
    }

    /// Adds a child to a dirty node, splitting full nodes on the way up. `None` if there is no room.
    fn add(
        &mut self,
        nodes: &mut [u8],
        members: &mut dyn Members,
        mut node: u32,
        mut child: Child,
    ) -> Option<()> {
        loop {
            if let Some(free) =
                ChildSlot::all(node).find(|at| FloatTree(nodes).link(*at) == Link::EMPTY)
            {
                attach(nodes, members, free, &child);
                mark_dirty(nodes, node, 1 << free.slot());
                return Some(());
            }
            let mut all = [child; 9];
            all.iter_mut()
                .zip(ChildSlot::all(node))
                .for_each(|(child, at)| *child = FloatTree(nodes).child(at));
            let all = best_order(all);
            let (first, second) = all.split_at_checked(all.len() / 2)?;

            // The children change slots, so any of them may now be one that is out of date.
            set(nodes, node, DIRTY, ALL_DIRTY);
            let sibling = self.new_node(nodes)?;
            child = fill(nodes, members, sibling, second);
            if node == ROOT {
                self.depth += 1;
                let other = self.new_node(nodes)?;
                let other = fill(nodes, members, other, first);
                fill(nodes, members, ROOT, &[child, other]);
                return (usize::from(self.depth) <= MAX_DEPTH).then_some(());
            }
            let above = ChildSlot::unpack(get(nodes, node, PARENT));
            let kept = fill(nodes, members, node, first);
            FloatTreeMut(nodes).set_bounds(above, &kept.bounds);
            node = above.node;
        }
    }

    /// The address of a new, dirty node.
    fn new_node(&mut self, nodes: &mut [u8]) -> Option<u32> {
        ((self.nodes as usize) < nodes.len() / NODE_LEN).then_some(())?;
        let address = self.nodes * NODE_STEP;
        self.nodes += 1;
        set(nodes, address, AREA, 0.0);
        set(nodes, address, DIRTY, ALL_DIRTY);
        Some(address)
    }
}

/// Follows the children that must grow least, growing them, down to the node of the nearest leaf.
fn descend(nodes: &mut [u8], bounds: &Aabb) -> u32 {
    let mut node = ROOT;
    loop {
        let tree = FloatTree(nodes);
        let cost = |at: &ChildSlot| {
            let (old, new) = (tree.bounds(*at).area(), tree.bounds(*at).merge(bounds).area());
            ((new - old).to_bits(), new.to_bits())
        };
        let best = ChildSlot::all(node).filter(|at| tree.link(*at) != Link::EMPTY).min_by_key(cost);
        let Some((at, child)) = best.map(|at| (at, tree.child(at))) else { return node };
        if child.link.is_leaf() {
            return node;
        }
        FloatTreeMut(nodes).set_bounds(at, &child.bounds.merge(bounds));
        node = child.link.address();
    }
}

/// Sorted along the axis on which the two halves have the least area.
fn best_order(children: [Child; 9]) -> [Child; 9] {
    let sorted = [0, 1, 2].map(|axis| {
        let key = |child: &Child| child.bounds.center().to_array().get(axis).copied();
        let mut sorted = heapless::Vec::<Child, 9>::new();
        for mut child in children {
            for other in sorted.iter_mut() {
                if key(&child) < key(other) {
                    core::mem::swap(&mut child, other);
                }
            }
            let _ = sorted.push(child);
        }
        sorted.into_array().unwrap_or(children)
    });
    let area = |order: &[Child; 9]| {
        Child::bounds_of(&order[..4]).area() + Child::bounds_of(&order[4..]).area()
    };
    sorted.into_iter().min_by_key(|order| area(order).to_bits()).unwrap_or(children)
}
