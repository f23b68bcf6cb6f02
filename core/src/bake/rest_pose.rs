//! Writing the rest pose, and the tree over the parts.

use glam::Affine3;

use super::Baker;
use super::hierarchy::Totals;
use crate::bvh::build::{self, Builder, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, Link, MAX_DEPTH, wide};
use crate::bytes::{Encoded, all_finite};
use crate::error::{Error, Result, ensure};
use crate::model::format::{File, node_state, part_state, pose};
use crate::model::refit;

/// The offsets in a pose's summary.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoseLayout {
    parts: usize,
    nodes_at: usize,
    palette_at: usize,
    weights_at: usize,
    tree_at: usize,
}

impl PoseLayout {
    pub(super) fn new(nodes: usize, totals: &Totals) -> Self {
        let after =
            |start: usize, count: usize, len| start.saturating_add(count.saturating_mul(len));
        let nodes_at = after(pose::LEN, totals.parts, part_state::LEN);
        let palette_at = after(nodes_at, nodes, node_state::LEN);
        let weights_at = after(palette_at, totals.joints, Affine3::LEN);
        let end = after(weights_at, totals.weights, f32::LEN);
        let tree_at = if totals.parts > 1 {
            end.saturating_add(wide::ROW - 1) & !(wide::ROW - 1)
        } else {
            end
        };
        Self { parts: totals.parts, nodes_at, palette_at, weights_at, tree_at }
    }

    /// The length before the tree.
    pub(super) fn fixed_len(&self) -> usize {
        self.tree_at
    }

    /// Every node of the tree has at least two children.
    pub(super) fn max_len(&self) -> usize {
        self.tree_at.saturating_add(self.parts.saturating_sub(1).saturating_mul(wide::NODE_LEN))
    }
}

/// Writes the pose of a file that is otherwise complete, and returns its length.
pub(super) fn write(
    baker: &Baker<'_>,
    file: File<'_>,
    layout: &PoseLayout,
    bytes: &mut [u8],
    scratch: &mut [u32],
) -> Result<usize> {
    let PoseLayout { nodes_at, palette_at, weights_at, tree_at, .. } = *layout;
    let (fixed, tree) = bytes.split_at_mut_checked(tree_at).unwrap_or_default();
    pose::NODES_AT.set(fixed, nodes_at as u32);
    pose::PALETTE_AT.set(fixed, palette_at as u32);
    pose::WEIGHTS_AT.set(fixed, weights_at as u32);
    pose::TREE_AT.set(fixed, tree_at as u32);
    for (node, state) in
        baker.all_nodes().zip(records::<{ node_state::LEN }>(fixed, nodes_at..palette_at))
    {
        node_state::FLAGS.set(state, node_state::MOVED);
        node_state::LOCAL.set(state, node.transform);
    }
    baker.write_weights(fixed.get_mut(weights_at..).unwrap_or_default());
    refit::parts(file, fixed);

    let states = records::<{ node_state::LEN }>(fixed, nodes_at..palette_at);
    if let Some(node) = states.iter().position(|state| !all_finite(state)) {
        return Err(Error::InvalidNode { node: node as u32, cause: "its transform overflows" });
    }
    let len = tree_at + write_tree(tree, records(fixed, pose::LEN..nodes_at), scratch);
    refit::summary(file, bytes.get_mut(..len).unwrap_or_default());
    let finite = bytes.get(..tree_at).is_some_and(all_finite);
    ensure(finite, Error::TooLarge("the transforms take a part beyond the range of an f32"))?;
    Ok(len)
}

fn records<const N: usize>(bytes: &mut [u8], range: core::ops::Range<usize>) -> &mut [[u8; N]] {
    bytes.get_mut(range).unwrap_or_default().as_chunks_mut().0
}

/// Returns its length.
fn write_tree(tree: &mut [u8], states: &mut [[u8; part_state::LEN]], scratch: &mut [u32]) -> usize {
    if states.len() < 2 {
        return 0;
    }
    let boxes =
        states.iter().enumerate().map(|(part, state)| (part as u32, part_state::BOUNDS.get(state)));
    let mut workspace = Workspace::new(scratch).fill(boxes);
    Builder::SINGLE.build(&mut workspace, MAX_DEPTH);
    let mut emitter = PartTree { tree, states, next_node: 0 };
    build::emit(&workspace, MAX_DEPTH, &mut emitter);
    wide::offset(emitter.next_node)
}

struct PartTree<'a> {
    tree: &'a mut [u8],
    states: &'a mut [[u8; part_state::LEN]],
    next_node: u32,
}

impl Emitter for PartTree<'_> {
    fn reserve(&mut self) -> u32 {
        self.next_node += wide::NODE_STEP;
        self.next_node - wide::NODE_STEP
    }

    fn leaf(&mut self, at: ChildSlot, items: &[Item]) -> Child {
        let part = Workspace::ids(items).next().unwrap_or(0);
        let Some(state) = self.states.get_mut(part as usize) else { return Child::EMPTY };
        part_state::SLOT.set(state, at.pack());
        Child { link: Link::leaf(part), bounds: part_state::BOUNDS.get(state) }
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        wide::set_node(self.tree, address, children);
    }
}
