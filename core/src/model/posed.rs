//! A model in a pose and a place: what every query looks at.

use glam::{Affine3, Affine3A};

use super::format::{File, Section, mesh, node_state, part, part_state, pose};
use super::mesh::Mesh;
use super::{NodeId, Part};
use crate::bvh::wide;
use crate::bytes::{Encoded, Field, chunk, record};
use crate::error::{Error, Result};
use crate::geometry::{Aabb, Cover, Transform};

#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub(crate) file: File<'a>,
    pub(crate) pose: &'a [u8],
    /// From model space to the world.
    pub(crate) to_world: Transform<'a>,
}

impl<'a> Posed<'a> {
    #[inline(always)]
    pub(crate) fn at_rest(file: File<'a>, to_world: Transform<'a>) -> Self {
        Self { file, pose: file.section(Section::Pose), to_world }
    }

    /// A field of the pose's summary.
    #[inline(always)]
    pub(crate) fn get<T: Encoded>(&self, field: Field<T>) -> T {
        field.get(self.pose)
    }

    /// The pose from one of its summary's offsets on.
    #[inline(always)]
    pub(super) fn from(&self, offset: Field<u32>) -> &'a [u8] {
        self.pose.get(self.get(offset) as usize..).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn part_count(&self) -> u32 {
        self.file.span(Section::Parts).len / (part::LEN / 4) as u32
    }

    #[cfg_attr(lanes, inline(always))]
    #[cfg_attr(not(lanes), inline(never))]
    pub(crate) fn part(&self, index: u32) -> Option<Part<'a>> {
        (index < self.part_count()).then_some(())?;
        let state = chunk(
            self.pose,
            (index as usize).wrapping_mul(part_state::LEN).wrapping_add(pose::LEN),
        )?;
        let record = self.file.known_record(Section::Parts, index)?;
        let mesh = self.file.known_record(Section::Meshes, part::MESH.get(record))?;
        Some(Part { model: *self, index, record, state, mesh })
    }

    pub(crate) fn parts(self) -> impl Iterator<Item = Part<'a>> {
        (0..self.part_count()).filter_map(move |index| self.part(index))
    }

    /// Whether this build can take a ray to every part, where it is now.
    #[inline]
    pub(crate) fn require_support(&self) -> Result<()> {
        if cfg!(feature = "deform") {
            return Ok(());
        }
        let states = self.pose.get(pose::LEN..self.get(pose::NODES_AT) as usize);
        let mut states = states.unwrap_or_default().as_chunks().0.iter();
        states.try_for_each(|state| transform_in(state).require_support())
    }

    /// The tree over the parts, if there are several.
    #[inline(always)]
    pub(crate) fn tree(&self) -> Option<wide::Tree<'a>> {
        (self.part_count() > 1).then(|| wide::Tree(self.from(pose::TREE_AT)))
    }

    /// Whether it was baked without triangles, so that even an exact ray hits its spheres. Those
    /// stick out of the boxes in its tree.
    #[inline]
    pub(crate) fn has_only_spheres(&self) -> bool {
        let is_bare = |first: Mesh<'_>| first.get(mesh::LAYOUT) == mesh::SPHERES_ONLY;
        cfg!(feature = "spheres") && Mesh::new(self.file, 0).is_some_and(is_bare)
    }

    /// A box around the model in the world, fit to go in a tree.
    pub(crate) fn world_bounds(&self) -> Aabb {
        self.bounds_after(&self.to_world.forward().into())
    }

    /// The same, given the to_world's transform.
    #[cfg_attr(lanes, inline(always))]
    pub(crate) fn bounds_after(&self, transform: &Affine3A) -> Aabb {
        let bounds = self.get(pose::BOUNDS);
        if bounds.min.x > bounds.max.x || self.to_world.is_identity() {
            return bounds;
        }
        // Eight boxes make a tighter bound than one, but are dear without SIMD.
        let cover = chunk(self.pose, pose::COVER).filter(|_| cfg!(lanes)).map(Cover);
        bounds.placed(cover, transform)
    }

    /// One of a node's two transforms.
    pub(crate) fn node_transform(&self, node: NodeId, which: Field<Affine3>) -> Result<Affine3> {
        let state = record::<{ node_state::LEN }>(self.from(pose::NODES_AT), node.0);
        let state = state.filter(|_| self.file.node(node.0).is_some());
        state.map(|state| which.get(state)).ok_or(Error::NoSuchNode(node.0))
    }
}

/// The to_world at the start of a part's state.
#[inline(always)]
pub(super) fn transform_in(state: &[u8; part_state::LEN]) -> Transform<'_> {
    state.first_chunk().map_or(Transform::IDENTITY, Transform)
}
