//! Writing the rest pose, and the tree over the parts.

use glam::Affine3;

use super::state::{Home, Pieces, PoseLayout, node, part};
use crate::bvh::build::{self, Builder, Emitter, Item, Workspace};
use crate::bvh::{Child, ChildSlot, FloatNode, FloatTree, FloatTreeMut, Link, MAX_DEPTH};
use crate::bytes::{Writer, all_finite};
use crate::error::{Error, Result, ensure};
use crate::format::File;

const OVERFLOWS: Error = Error::TooLarge("the transforms take a part beyond the range of an f32");

/// Writes the pose of a file that is otherwise complete, from each node's local transform and all
/// the morph weights. The bytes before the tree must be zero. Returns the pose's length.
pub(crate) fn write_rest_pose(
    file: File<'_>,
    layout: &PoseLayout,
    (transforms, weights): (impl Iterator<Item = Affine3>, impl Iterator<Item = f32>),
    bytes: &mut [u8],
    scratch: &mut [u32],
) -> Result<usize> {
    layout.write(bytes);
    let mut pieces = Pieces::new(bytes).ok_or(OVERFLOWS)?;
    for (transform, state) in transforms.zip(&mut *pieces.nodes) {
        node::FLAGS.set(state, node::MOVED);
        node::LOCAL.set(state, transform);
    }
    let mut out = Writer::new(pieces.weights);
    weights.for_each(|weight| out.put(weight));
    pieces.follow_moved_nodes(file, Home::File);

    let Pieces { nodes, parts, tree, .. } = pieces;
    if let Some(node) = nodes.iter().position(|state| !all_finite(state)) {
        return Err(Error::InvalidNode { node: node as u32, cause: "its transform overflows" });
    }
    let len = layout.fixed_len() + write_tree(tree, parts, scratch);
    let mut pieces = bytes.get_mut(..len).and_then(Pieces::new).ok_or(OVERFLOWS)?;
    pieces.refit_tree(Home::File);
    pieces.sum_up_boxes(file, Home::File);
    pieces.sum_up_spheres(Home::File);
    ensure(bytes.get(..layout.fixed_len()).is_some_and(all_finite), OVERFLOWS).map(|()| len)
}

/// Returns its length.
fn write_tree(tree: &mut [u8], states: &mut [[u8; part::LEN]], scratch: &mut [u32]) -> usize {
    if states.len() < 2 {
        return 0;
    }
    let boxes =
        states.iter().enumerate().map(|(index, state)| (index as u32, part::BOUNDS.get(state)));
    let mut workspace = Workspace::new(scratch).fill(boxes);
    Builder::SINGLE.build(&mut workspace, MAX_DEPTH);
    let mut emitter = PartTree { tree: FloatTreeMut(tree), states, next_node: 0 };
    build::emit(&workspace, MAX_DEPTH, &mut emitter);
    FloatTree::offset(emitter.next_node)
}

struct PartTree<'a> {
    tree: FloatTreeMut<'a>,
    states: &'a mut [[u8; part::LEN]],
    next_node: u32,
}

impl Emitter for PartTree<'_> {
    fn reserve(&mut self) -> u32 {
        self.next_node += FloatNode::STEP;
        self.next_node - FloatNode::STEP
    }

    fn leaf(&mut self, at: ChildSlot, items: &[Item]) -> Child {
        let index = Workspace::ids(items).next().unwrap_or(0);
        let Some(state) = self.states.get_mut(index as usize) else { return Child::EMPTY };
        part::SLOT.set(state, at.pack());
        Child { link: Link::leaf(index), bounds: part::BOUNDS.get(state) }
    }

    fn node(&mut self, address: u32, children: &[Child]) {
        self.tree.set_node(address, children);
    }
}
