//! The bytes of a pose.
//!
//! ```text
//! | summary | a state for each part | a state for each node | palette | morph weights | tree |
//! ```

use glam::{Affine3, Vec3};

use crate::bvh::validate::{Contents, is_tree};
use crate::bvh::{ChildSlot, FloatNode, FloatTree, Link, Tree};
use crate::bytes::{Encoded, Field, all_finite, chunk};
use crate::error::{Error, Result};
use crate::geometry::{Aabb, Cover, Sphere, Transform};
use crate::mesh::MeshPose;
use crate::model::records::{Counts, NodeId};
use crate::simd::ROW;

pub(super) mod summary {
    use super::{Aabb, Cover, Field, Sphere};

    pub(crate) const NODES_AT: Field<u32> = Field::at(0);
    pub(crate) const PALETTE_AT: Field<u32> = NODES_AT.next();
    pub(crate) const WEIGHTS_AT: Field<u32> = PALETTE_AT.next();
    /// The tree over the parts runs from here to the end. A model of one part has none.
    pub(crate) const TREE_AT: Field<u32> = WEIGHTS_AT.next();
    pub(crate) const BOUNDS: Field<Aabb> = TREE_AT.next();
    /// Around all of the parts' spheres.
    pub(crate) const SPHERE: Field<Sphere> = BOUNDS.next();
    /// The greatest overhang of a part's spheres.
    pub(crate) const OVERHANG: Field<f32> = SPHERE.next();
    pub(crate) const COVER: usize = OVERHANG.end();
    pub(crate) const LEN: usize = COVER + Cover::LEN;
}

/// It starts with the part's [`Transform`] to model space.
pub(super) mod part {
    use super::{Aabb, Field, Sphere, Transform};

    pub(crate) const BOUNDS: Field<Aabb> = Field::at(Transform::LEN);
    pub(crate) const SPHERE: Field<Sphere> = BOUNDS.next();
    /// Its packed `ChildSlot` in the tree over the parts.
    pub(crate) const SLOT: Field<u32> = SPHERE.next();
    pub(crate) const LEN: usize = SLOT.end();

    // A pose buffer has these in the place of the sphere.
    /// That of a sphere about the middle of its box.
    pub(crate) const RADIUS: Field<f32> = BOUNDS.next();
    pub(crate) const VISIBLE: Field<u32> = RADIUS.next();
    /// Zero if it is on its instance's layers.
    pub(crate) const OWN_LAYERS: Field<u32> = VISIBLE.next();
    /// The layers on which a query finds it: all that a query need read.
    pub(crate) const FOUND_ON: Field<u32> = OWN_LAYERS.next();
}

pub(super) mod node {
    use super::{Affine3, Field, NodeStates};

    /// Its model-space transform was given, and does not follow its parent.
    pub(crate) const PINNED: u32 = 1;
    /// It has changed since the last refit.
    pub(crate) const MOVED: u32 = 2;
    /// It moves a skin.
    pub(crate) const JOINT: u32 = 4;

    /// In a pose buffer, all but the lowest byte is a link: see [`branch`](super::super::branch).
    pub(crate) const FLAGS: Field<u32> = Field::at(0);
    pub(crate) const LOCAL: Field<Affine3> = FLAGS.next();
    pub(crate) const IN_MODEL: Field<Affine3> = LOCAL.next();
    pub(crate) const LEN: usize = IN_MODEL.end();

    #[inline(always)]
    pub(crate) fn has(nodes: &NodeStates, node: u32, flag: u32) -> bool {
        nodes.get(node as usize).is_some_and(|state| FLAGS.get(state) & flag != 0)
    }

    /// Works out its transform into model space from its parent's, and sets some flags.
    #[inline(always)]
    pub(crate) fn follow(state: &mut [u8; LEN], above: Option<Affine3>, flags: u32) {
        let local = LOCAL.get(state);
        IN_MODEL.set(state, above.map_or(local, |above| above * local));
        change_flags(state, 0, flags);
    }

    #[inline(always)]
    pub(crate) fn change_flags(state: &mut [u8; LEN], clear: u32, set: u32) {
        let flags = FLAGS.get(state);
        FLAGS.set(state, flags & !clear | set);
    }
}

pub(super) type NodeStates = [[u8; node::LEN]];
pub(super) type PartStates = [[u8; part::LEN]];

/// Where a pose is kept, which decides what follows a part's box.
#[derive(Clone, Copy)]
pub(super) enum Home {
    File,
    Buffer,
}

impl Home {
    /// A part's box in the tree.
    #[inline]
    pub(super) fn bounds(self, state: &[u8; part::LEN]) -> Aabb {
        match self {
            Self::File => part::BOUNDS.get(state),
            Self::Buffer => bounds_if_visible(state),
        }
    }

    #[inline]
    pub(super) fn sphere(self, state: &[u8; part::LEN]) -> Sphere {
        match self {
            Self::File => part::SPHERE.get(state),
            Self::Buffer => Sphere::new(part::BOUNDS.get(state).center(), part::RADIUS.get(state)),
        }
    }

    /// For a part whose box has been set.
    #[inline]
    pub(super) fn set_sphere(self, state: &mut [u8; part::LEN], sphere: &Sphere) {
        match self {
            Self::File => part::SPHERE.set(state, *sphere),
            Self::Buffer if cfg!(feature = "spheres") => {
                let center = part::BOUNDS.get(state).center();
                part::RADIUS.set(state, Sphere::enclosing(center, [*sphere].into_iter()).radius);
            }
            Self::Buffer => {}
        }
    }
}

/// An invisible part has no box in the tree, so that it costs a query nothing.
#[inline]
pub(super) fn bounds_if_visible(state: &[u8; part::LEN]) -> Aabb {
    if part::VISIBLE.get(state) != 0 { part::BOUNDS.get(state) } else { Aabb::EMPTY }
}

/// Where the pieces of a pose start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PoseLayout {
    parts: usize,
    nodes_at: usize,
    palette_at: usize,
    weights_at: usize,
    weights_end: usize,
}

impl PoseLayout {
    pub(crate) fn new(counts: &Counts) -> Self {
        let after =
            |start: usize, count: usize, len| start.saturating_add(count.saturating_mul(len));
        let nodes_at = after(summary::LEN, counts.parts, part::LEN);
        let palette_at = after(nodes_at, counts.nodes, node::LEN);
        let weights_at = after(palette_at, counts.joints, Affine3::LEN);
        let weights_end = after(weights_at, counts.weights, f32::LEN);
        Self { parts: counts.parts, nodes_at, palette_at, weights_at, weights_end }
    }

    /// The length before the tree, which SIMD wants aligned.
    pub(crate) fn fixed_len(&self) -> usize {
        let alignment = if self.parts > 1 { ROW } else { 1 };
        self.weights_end.saturating_add(alignment - 1) & !(alignment - 1)
    }

    /// Every node of the tree has at least two children.
    pub(crate) fn max_len(&self) -> usize {
        self.fixed_len().saturating_add(self.parts.saturating_sub(1).saturating_mul(FloatNode::LEN))
    }

    pub(super) fn write(&self, pose: &mut [u8]) {
        summary::NODES_AT.set(pose, self.nodes_at as u32);
        summary::PALETTE_AT.set(pose, self.palette_at as u32);
        summary::WEIGHTS_AT.set(pose, self.weights_at as u32);
        summary::TREE_AT.set(pose, self.fixed_len() as u32);
    }
}

/// A pose, to read.
#[derive(Clone, Copy)]
pub(crate) struct PoseState<'a>(pub(in crate::model) &'a [u8]);

impl<'a> PoseState<'a> {
    #[inline(always)]
    fn start_of(self, piece: Field<u32>) -> usize {
        piece.get(self.0) as usize
    }

    #[inline(always)]
    fn from(self, piece: Field<u32>) -> &'a [u8] {
        self.0.get(self.start_of(piece)..).unwrap_or_default()
    }

    /// In model space.
    #[inline(always)]
    pub(crate) fn bounds(self) -> Aabb {
        summary::BOUNDS.get(self.0)
    }

    /// Around all of the parts' spheres.
    #[inline(always)]
    pub(crate) fn bounding_sphere(self) -> Sphere {
        summary::SPHERE.get(self.0)
    }

    /// No part's sphere reaches farther from the part's box than this times its longest side.
    #[inline(always)]
    pub(crate) fn overhang(self) -> f32 {
        summary::OVERHANG.get(self.0)
    }

    /// Eight boxes make a tighter bound than one, but are dear without SIMD.
    #[inline(always)]
    pub(crate) fn cover(self) -> Option<Cover<'a>> {
        chunk(self.0, summary::COVER).map(Cover).filter(|_| cfg!(simd))
    }

    /// At least the distance from a point to one that the model's box takes in, wherever it is placed.
    pub(crate) fn distance_to_cover(self, point: Vec3) -> f32 {
        let Aabb { min, max } = self.bounds();
        let to_box = (point - max).max(min - point).max(Vec3::ZERO).element_sum();
        to_box + self.cover().map_or(0.0, |cover| cover.distance_to(point))
    }

    /// For a model of several parts.
    #[inline(always)]
    pub(in crate::model) fn tree(self) -> FloatTree<'a> {
        FloatTree(self.from(summary::TREE_AT))
    }

    /// For an index that the caller has checked, or that of [`Link::EMPTY`]: SIMD goes by boxes
    /// alone, and in a damaged file an empty slot may have one.
    #[inline(always)]
    pub(in crate::model) fn part(self, index: u32) -> Option<PartState<'a>> {
        (!cfg!(simd) || (index as usize).checked_mul(part::LEN).is_some()).then_some(())?;
        let start = (index as usize).wrapping_mul(part::LEN).wrapping_add(summary::LEN);
        chunk(self.0, start).map(PartState)
    }

    #[inline(always)]
    pub(super) fn part_states(self) -> &'a [[u8; part::LEN]] {
        self.0.get(summary::LEN..self.start_of(summary::NODES_AT)).unwrap_or_default().as_chunks().0
    }

    /// The whole palette and all the morph weights.
    #[inline(always)]
    pub(in crate::model) fn deformation(self) -> MeshPose<'a> {
        MeshPose {
            palette: self.from(summary::PALETTE_AT),
            weights: self.from(summary::WEIGHTS_AT),
        }
    }

    /// A node's transform relative to its parent.
    pub(in crate::model) fn local_transform(self, id: NodeId) -> Result<Affine3> {
        self.node(id).map(|state| node::LOCAL.get(state))
    }

    /// A node's transform into model space.
    pub(in crate::model) fn model_transform(self, id: NodeId) -> Result<Affine3> {
        self.node(id).map(|state| node::IN_MODEL.get(state))
    }

    pub(super) fn node_states(self) -> &'a NodeStates {
        let states = self.start_of(summary::NODES_AT)..self.start_of(summary::PALETTE_AT);
        self.0.get(states).unwrap_or_default().as_chunks().0
    }

    pub(super) fn node(self, id: NodeId) -> Result<&'a [u8; node::LEN]> {
        self.node_states().get(id.0 as usize).ok_or(Error::NoSuchNode(id.0))
    }

    /// Whether this build can take a ray to every part, where it is now.
    #[inline]
    pub(crate) fn require_support(self) -> Result<()> {
        let mut states = self.part_states().iter().filter(|_| !cfg!(feature = "deform"));
        states.try_for_each(|state| PartState(state).transform_in_model().require_support())
    }

    pub(in crate::model) fn is_valid(self, counts: &Counts) -> bool {
        let layout = PoseLayout::new(counts);
        let Some((numbers, tree)) = self.0.split_at_checked(self.start_of(summary::TREE_AT)) else {
            return false;
        };
        let states = self.part_states();
        let mut contents = PartTree { tree: FloatTree(tree), states, leaves: 0 };
        let tree_nodes = (tree.len() / FloatNode::LEN) as u32;
        self.start_of(summary::NODES_AT) == layout.nodes_at
            && self.start_of(summary::PALETTE_AT) == layout.palette_at
            && self.start_of(summary::WEIGHTS_AT) == layout.weights_at
            && layout.weights_end <= numbers.len()
            // The integers among these are too small to look like an infinity.
            && all_finite(numbers)
            && states.iter().all(|state| PartState(state).transform_in_model().is_valid())
            && (counts.parts < 2
                || (is_tree(&mut contents, tree_nodes, FloatNode::STEP)
                    && contents.leaves == counts.parts))
    }
}

#[derive(Clone, Copy)]
pub(in crate::model) struct PartState<'a>(pub(super) &'a [u8; part::LEN]);

impl<'a> PartState<'a> {
    #[inline(always)]
    pub(in crate::model) fn transform_in_model(self) -> Transform<'a> {
        self.0.first_chunk().map_or(Transform::IDENTITY, Transform)
    }

    /// In model space.
    #[inline(always)]
    pub(in crate::model) fn bounds(self) -> Aabb {
        part::BOUNDS.get(self.0)
    }

    // These three are for a part in a pose buffer.

    #[inline(always)]
    pub(in crate::model) fn found_on(self) -> u32 {
        part::FOUND_ON.get(self.0)
    }

    pub(in crate::model) fn is_visible(self) -> bool {
        part::VISIBLE.get(self.0) != 0
    }

    pub(in crate::model) fn own_layers(self) -> u32 {
        part::OWN_LAYERS.get(self.0)
    }
}

/// The pieces of a pose, to change.
pub(super) struct Pieces<'a> {
    pub(super) summary: &'a mut [u8],
    pub(super) parts: &'a mut PartStates,
    pub(super) nodes: &'a mut NodeStates,
    pub(super) palette: &'a mut [u8],
    pub(super) weights: &'a mut [u8],
    pub(super) tree: &'a mut [u8],
}

impl<'a> Pieces<'a> {
    pub(super) fn new(bytes: &'a mut [u8]) -> Option<Self> {
        let split = |bytes: &'a mut [u8], at: Field<u32>| {
            bytes.split_at_mut_checked(at.get(bytes) as usize)
        };
        let (bytes, tree) = split(bytes, summary::TREE_AT)?;
        let (bytes, weights) = split(bytes, summary::WEIGHTS_AT)?;
        let (bytes, palette) = split(bytes, summary::PALETTE_AT)?;
        let (bytes, nodes) = split(bytes, summary::NODES_AT)?;
        let (summary, parts) = bytes.split_at_mut_checked(summary::LEN)?;
        let (parts, nodes) = (parts.as_chunks_mut().0, nodes.as_chunks_mut().0);
        Some(Self { summary, parts, nodes, palette, weights, tree })
    }
}

struct PartTree<'a> {
    tree: FloatTree<'a>,
    states: &'a [[u8; part::LEN]],
    leaves: usize,
}

impl Contents for PartTree<'_> {
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    fn node_is_valid(&self, address: u32) -> bool {
        self.tree.node_is_valid(address)
    }

    /// A part names its slot, so it cannot have two.
    fn leaf_is_valid(&mut self, at: ChildSlot, index: u32) -> bool {
        self.leaves += 1;
        self.states.get(index as usize).is_some_and(|state| part::SLOT.get(state) == at.pack())
    }
}

#[cfg(all(test, simd))]
mod tests {
    use super::{Link, PoseState, part, summary};

    /// With 32 bits, its offset would wrap around into the summary.
    #[test]
    fn an_empty_link_leads_to_no_part() {
        let pose = PoseState(&[0; summary::LEN + part::LEN]);
        assert!(pose.part(0).is_some() && pose.part(Link::EMPTY.address()).is_none());
    }
}
