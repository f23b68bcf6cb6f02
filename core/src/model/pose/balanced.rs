//! Building the tree over the parts again, with no memory but the old tree's own.
//!
//! A pose has room for only as many nodes as its rest pose needed. So the new tree is the smallest
//! that there is: every node but one is full, and its children hold equal shares of the parts.

use glam::Vec3A;

use super::state::{PartStates, bounds_if_visible, part};
use crate::bvh::build::divide_at;
use crate::bvh::{Child, ChildSlot, FloatNode, FloatTreeMut, Link, ROOT};
use crate::bytes::Field;
use crate::geometry::Aabb;

/// A part, while it is sorted. The smallest tree has room for two of these for each.
type Entry = [u8; INDEX.end()];
const CENTER: Field<glam::Vec3> = Field::at(0);
const INDEX: Field<u32> = CENTER.next();

pub(super) fn build(tree: &mut [u8], parts: &mut PartStates) {
    let entries = tree.as_chunks_mut().0.get_mut(..parts.len()).unwrap_or_default();
    for (index, (entry, state)) in (0..).zip(entries.iter_mut().zip(&*parts)) {
        let entry: &mut Entry = entry;
        CENTER.set(entry, part::BOUNDS.get(state).center());
        INDEX.set(entry, index);
    }
    assign_slots(entries, &children(ROOT, parts.len()), parts);

    let nodes = (tree.len() / FloatNode::LEN) as u32;
    let mut tree = FloatTreeMut(tree);
    (0..nodes).for_each(|node| tree.clear_node(node * FloatNode::STEP));
    link_nodes(&mut tree, ROOT, parts.len());
    for (index, state) in (0..).zip(&*parts) {
        let leaf = Child { link: Link::leaf(index), bounds: Aabb::EMPTY };
        tree.set_child(ChildSlot::unpack(part::SLOT.get(state)), &leaf);
    }
    tree.refit(|index| parts.get(index as usize).map_or(Aabb::EMPTY, bounds_if_visible));
}

/// What a slot of the new tree leads to.
#[derive(Clone, Copy)]
struct Share {
    at: ChildSlot,
    parts: usize,
    /// The address of its node, if it has several parts.
    node: u32,
}

/// The slots of a node that has this many parts under it. A full tree of n nodes has 7n + 1.
fn children(node: u32, mut parts: usize) -> [Share; 8] {
    let nodes_below = parts.saturating_sub(2) / 7;
    let mut shares = [Share { at: ChildSlot::new(node, 0), parts: 0, node }; 8];
    let mut next = node + FloatNode::STEP;
    for (slot, share) in shares.iter_mut().enumerate() {
        // The last slot has most nodes, and so can best do without the parts that are lacking.
        let nodes = (nodes_below + slot) / 8;
        *share =
            Share { at: ChildSlot::new(node, slot), parts: parts.min(7 * nodes + 1), node: next };
        parts -= share.parts;
        next += nodes as u32 * FloatNode::STEP;
    }
    shares
}

/// Divides the entries among some slots, by cutting across their longest axis.
fn assign_slots(entries: &mut [Entry], shares: &[Share], parts: &mut PartStates) {
    match (shares, &*entries) {
        ([], _) | (_, []) => {}
        ([only], [entry]) => {
            let state = parts.get_mut(INDEX.get(entry) as usize);
            state.into_iter().for_each(|state| part::SLOT.set(state, only.at.pack()));
        }
        ([only], _) => assign_slots(entries, &children(only.node, only.parts), parts),
        _ => {
            let (first, second) = shares.split_at_checked(shares.len() / 2).unwrap_or_default();
            let cut = first.iter().map(|share| share.parts).sum();
            // The order of the parts within one node makes no difference.
            if entries.len() > shares.len() {
                divide_at(entries, cut, |entry| Vec3A::from(CENTER.get(entry)));
            }
            let (before, after) = entries.split_at_mut_checked(cut).unwrap_or_default();
            assign_slots(before, first, parts);
            assign_slots(after, second, parts);
        }
    }
}

fn link_nodes(tree: &mut FloatTreeMut<'_>, node: u32, parts: usize) {
    for Share { at, parts, node } in children(node, parts) {
        if parts > 1 {
            tree.set_child(at, &Child { link: Link::node(node), bounds: Aabb::EMPTY });
            link_nodes(tree, node, parts);
        }
    }
}
