//! A sparse pose holds only some branches of a model. The rest is read from the file, at rest.
//!
//! ```text
//! | summary | a state for each of their parts, by id | a state for each of their nodes, by rank |
//! ```
//!
//! A part keeps its id in place of a slot, and a node keeps its id above its flags. The summary has
//! zero for the place of the morph weights, which marks the pose as sparse. The file's tree knows
//! these parts only at rest, so a query skips them there and takes them in turn afterwards.

#[cfg(feature = "sparse")]
pub(super) mod start;

use glam::Affine3;

use super::branch;
use super::refit::place;
use super::state::{Home, NodeStates, PartState, PartStates, PoseState, node, part, summary};
use super::visibility::{Parts, Setting};
use crate::bytes::{Field, chunk_mut};
use crate::error::{Error, Result};
use crate::format::{File, Section};
use crate::geometry::float::max;
use crate::geometry::{Aabb, Cover};
use crate::model::records::{NodeId, NodeRecord, PartRecord};

const ID_SHIFT: u32 = 8;
/// The instance's layers take the place of the tree's offset.
pub(super) const LAYERS: Field<u32> = summary::TREE_AT;

fn id_of(state: &[u8; node::LEN]) -> u32 {
    node::FLAGS.get(state) >> ID_SHIFT
}

fn find_node(nodes: &NodeStates, id: u32) -> Option<&[u8; node::LEN]> {
    nodes.iter().find(|state| id_of(state) == id)
}

fn position(parts: &PartStates, id: u32) -> Option<usize> {
    parts.binary_search_by_key(&id, |state| part::SLOT.get(state)).ok()
}

/// A sparse pose, to read.
#[derive(Clone, Copy)]
pub(crate) struct SparsePose<'a>(PoseState<'a>);

impl<'a> SparsePose<'a> {
    /// `None` if the buffer holds a whole pose.
    #[inline(always)]
    pub(crate) fn new(buffer: &'a [u8]) -> Option<Self> {
        let is_sparse = cfg!(feature = "sparse") && summary::WEIGHTS_AT.get(buffer) == 0;
        is_sparse.then_some(Self(PoseState(buffer)))
    }

    #[inline(never)]
    pub(in crate::model) fn part(self, id: u32) -> Option<PartState<'a>> {
        let parts = self.0.part_states();
        parts.get(position(parts, id)?).map(PartState)
    }

    #[inline(always)]
    pub(crate) fn holds(self, part: u32) -> bool {
        self.part(part).is_some()
    }

    #[inline(always)]
    pub(crate) fn part_count(self) -> u32 {
        self.0.part_states().len() as u32
    }

    /// The id of one of its parts.
    #[inline(always)]
    pub(crate) fn nth_part(self, nth: u32) -> Option<u32> {
        self.0.part_states().get(nth as usize).map(|state| part::SLOT.get(state))
    }

    /// Those of the instance, which the other parts are on.
    #[inline(always)]
    pub(in crate::model) fn layers(self) -> u32 {
        LAYERS.get(self.0.0)
    }

    pub(in crate::model) fn model_transform(self, id: NodeId) -> Option<Affine3> {
        find_node(self.0.node_states(), id.0).map(|state| node::IN_MODEL.get(state))
    }
}

/// A sparse pose, while it is being changed.
pub(super) struct SparseUpdate<'a> {
    file: File<'a>,
    summary: &'a mut [u8],
    parts: &'a mut PartStates,
    nodes: &'a mut NodeStates,
}

impl<'a> SparseUpdate<'a> {
    pub(super) fn new(file: File<'a>, buffer: &'a mut [u8]) -> Option<Self> {
        let (nodes_at, end) = (summary::NODES_AT.get(buffer), summary::PALETTE_AT.get(buffer));
        let (buffer, nodes) =
            buffer.get_mut(..end as usize)?.split_at_mut_checked(nodes_at as usize)?;
        let (summary, parts) = buffer.split_at_mut_checked(summary::LEN)?;
        Some(Self { file, summary, parts: parts.as_chunks_mut().0, nodes: nodes.as_chunks_mut().0 })
    }

    fn rest(&self) -> PoseState<'a> {
        PoseState(self.file.section(Section::Pose))
    }

    pub(super) fn node(&mut self, id: NodeId) -> Result<&mut [u8; node::LEN]> {
        NodeRecord::get(self.file, id.0).ok_or(Error::NoSuchNode(id.0))?;
        self.nodes.iter_mut().find(|state| id_of(state) == id.0).ok_or(Error::NotInPose(id.0))
    }

    pub(super) fn reset(&mut self) {
        let rest = self.rest();
        for state in self.nodes.iter_mut() {
            let local = rest.local_transform(NodeId(id_of(state))).unwrap_or_default();
            node::LOCAL.set(state, local);
            node::change_flags(state, node::PINNED, node::MOVED);
        }
    }

    pub(super) fn set_parts(&mut self, parts: Parts, setting: Setting, layers: u32) -> Result<()> {
        let file = self.file;
        let node_of =
            |part| PartRecord::get(file, part).map_or(NodeRecord::NO_PARENT, |it| it.node);
        let top = match parts {
            Parts::One(part) => NodeId(node_of(part.0)),
            Parts::Under(top) => top,
        };
        self.node(top)?;
        for state in self.parts.iter_mut() {
            let id = part::SLOT.get(state);
            let is_chosen = match parts {
                Parts::One(part) => part.0 == id,
                Parts::Under(_) => is_under(file, &[top], node_of(id)),
            };
            if is_chosen {
                setting.apply(state, layers);
            }
        }
        Ok(())
    }

    /// Parents come first, so one pass does it.
    fn follow_nodes(&mut self) -> Option<()> {
        for nth in 0..self.nodes.len() {
            let rest = self.rest();
            let (above, [state, ..]) = self.nodes.split_at_mut_checked(nth)? else { return None };
            let parent = NodeRecord::get(self.file, id_of(state))?.parent;
            let held = find_node(above, parent);
            let flags = node::FLAGS.get(state);
            let moves = (flags | held.map_or(0, |it| node::FLAGS.get(it))) & node::MOVED != 0;
            if moves && flags & node::PINNED == 0 {
                let above = held.map(|it| node::IN_MODEL.get(it));
                node::follow(
                    state,
                    above.or(rest.model_transform(NodeId(parent)).ok()),
                    node::MOVED,
                );
            }
            if node::FLAGS.get(state) & node::MOVED != 0 {
                for id in branch::parts_of(self.file, id_of(state)) {
                    let (at, transform) = (position(self.parts, id)?, node::IN_MODEL.get(state));
                    let (record, own) = (PartRecord::get(self.file, id)?, self.parts.get_mut(at)?);
                    place(
                        self.file,
                        &record,
                        (Some(transform), rest.deformation()),
                        own,
                        Home::Buffer,
                    );
                }
            }
        }
        Some(())
    }

    /// The bounds take in the whole model at rest, and these parts where they are.
    fn sum_up(&mut self) {
        let rest = self.rest();
        let (mut moved, mut sphere, mut overhang) =
            (Aabb::EMPTY, rest.bounding_sphere(), rest.overhang());
        for state in self.parts.iter() {
            let bounds = Home::Buffer.bounds(state);
            moved = moved.merge(&bounds);
            if cfg!(feature = "spheres") && !bounds.is_empty() {
                let own = Home::Buffer.sphere(state);
                (sphere, overhang) = (sphere.merge(&own), max(own.overhang(&bounds), overhang));
            }
        }
        summary::BOUNDS.set(self.summary, rest.bounds().merge(&moved));
        summary::SPHERE.set(self.summary, sphere);
        summary::OVERHANG.set(self.summary, overhang);
        if cfg!(simd)
            && let Some(cover) = Cover::encode([rest.bounds(), moved].into_iter())
            && let Some(place) = chunk_mut(self.summary, summary::COVER)
        {
            *place = cover;
        }
    }
}

/// Being a destructor, this runs however the caller's closure ends.
impl Drop for SparseUpdate<'_> {
    fn drop(&mut self) {
        if cfg!(feature = "sparse") {
            self.follow_nodes();
            self.nodes.iter_mut().for_each(|state| node::change_flags(state, node::MOVED, 0));
            self.sum_up();
        }
    }
}

/// The most nodes that it holds, and the most parts. Queries take the parts in turn.
const MAX_LEN: usize = 64;

/// Whether a node is one of `tops`, or under one. It looks no farther up than a pose can hold.
fn is_under(file: File<'_>, tops: &[NodeId], node: u32) -> bool {
    let parent = |node: &u32| NodeRecord::get(file, *node).map(|record| record.parent);
    core::iter::successors(Some(node), parent)
        .take(MAX_LEN + 1)
        .any(|it| tops.contains(&NodeId(it)))
}
