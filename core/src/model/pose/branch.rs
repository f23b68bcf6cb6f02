//! Going through a node and all that is under it, in time that follows their number.
//!
//! A file says only which node is whose parent. So a pose buffer links the nodes in depth-first
//! order, in the spare bits of their flags.

use core::ops::Range;

use super::state::{NodeStates, node};
use crate::bytes::Encoded;
use crate::format::{File, Section};
use crate::model::records::{JointRecord, NodeRecord, PartRecord};

const NEXT_SHIFT: u32 = 8;
const FLAG_BITS: u32 = (1 << NEXT_SHIFT) - 1;
/// The link of the last node under a root. No node has this index.
const END: u32 = !FLAG_BITS;

/// Sets the flags of a new pose buffer's nodes.
pub(super) fn link(file: File<'_>, nodes: &mut NodeStates) {
    let mut replace = |index: u32, change: &dyn Fn(u32) -> u32| {
        let state = nodes.get_mut(index as usize)?;
        let old = node::FLAGS.get(state);
        node::FLAGS.set(state, change(old));
        Some(old)
    };
    // Parents come first, and each node goes straight after its own.
    for index in NodeRecord::all(file).map(|record| record.ranked) {
        let parent = NodeRecord::get(file, index).map_or(NodeRecord::NO_PARENT, |it| it.parent);
        let next = replace(parent, &|_| index << NEXT_SHIFT).unwrap_or(END);
        replace(index, &|_| next);
    }
    for joint in JointRecord::all(file) {
        replace(joint.node, &|flags| flags | node::JOINT);
    }
}

/// The node after `index` among those under `top`. Each comes after its parent.
pub(super) fn next(file: File<'_>, nodes: &NodeStates, top: u32, index: u32) -> Option<u32> {
    let next = node::FLAGS.get(nodes.get(index as usize)?) >> NEXT_SHIFT;
    // The first node beyond the branch hangs from one above it, which has a lower rank.
    let parent = NodeRecord::get(file, NodeRecord::get(file, next)?.parent)?;
    (parent.rank >= NodeRecord::get(file, top)?.rank).then_some(next)
}

/// The indices of a node's own parts.
pub(super) fn parts_of(file: File<'_>, node: u32) -> Range<u32> {
    let records = file.records::<{ PartRecord::LEN }>(Section::Parts);
    let node_of = |record: &[u8; PartRecord::LEN]| PartRecord::read(record, 0).node;
    let start = records.partition_point(|record| node_of(record) < node);
    let own = records.iter().skip(start).take_while(|record| node_of(record) == node);
    start as u32..(start + own.count()) as u32
}
