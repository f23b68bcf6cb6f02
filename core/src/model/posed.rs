//! A model in a pose and a place: what every query looks at.

use glam::{Affine3, Affine3A};

use super::pose::{PartState, PoseState, SparsePose};
use super::records::{NodeId, PartRecord};
use crate::bvh::FloatTree;
use crate::bytes::Encoded;
use crate::error::Result;
use crate::format::{File, Section};
use crate::geometry::{Aabb, Cover, Transform};
use crate::mesh::fast::{self, Bookmark};
use crate::mesh::{BoxCache, Mesh, OptionalCache};

#[derive(Clone, Copy)]
pub(crate) struct Posed<'a> {
    pub(crate) file: File<'a>,
    /// `None` at rest.
    pub(super) buffer: Option<&'a [u8]>,
    pub(crate) to_world: Transform<'a>,
    /// That of its only part, if that is rigid, in the fast layout, and at rest in model space.
    pub(super) only_mesh: Bookmark,
    pub(super) cache: OptionalCache<'a>,
}

impl<'a> Posed<'a> {
    pub(super) fn at_rest(file: File<'a>) -> Self {
        let (to_world, cache) = (Transform::IDENTITY, OptionalCache::NONE);
        Self { file, buffer: None, to_world, only_mesh: Bookmark::NONE, cache }
    }

    #[inline(always)]
    pub(crate) fn with_cache(self, cache: Option<&'a dyn BoxCache>) -> Self {
        Self { cache: OptionalCache::new(cache), ..self }
    }

    #[inline(always)]
    pub(crate) fn placed(self, to_world: Transform<'a>) -> Self {
        Self { to_world, ..self }
    }

    /// For its bounds. It may be sparse.
    #[inline(always)]
    pub(crate) fn pose(&self) -> PoseState<'a> {
        PoseState(self.buffer.unwrap_or_else(|| self.file.onwards(Section::Pose)))
    }

    #[inline(always)]
    pub(crate) fn sparse(&self) -> Option<SparsePose<'a>> {
        SparsePose::new(self.buffer?)
    }

    /// The pose that has every node and part: under a sparse one, the rest pose.
    #[inline(always)]
    pub(super) fn whole_pose(&self) -> PoseState<'a> {
        let buffer = self.buffer.filter(|_| self.sparse().is_none());
        PoseState(buffer.unwrap_or_else(|| self.file.onwards(Section::Pose)))
    }

    /// That of a part whose index is known, and whether it is in a pose buffer.
    #[inline(always)]
    pub(super) fn part_state(&self, index: u32) -> Option<(PartState<'a>, bool)> {
        match self.sparse().map(|sparse| sparse.part(index)) {
            Some(Some(state)) => Some((state, true)),
            held => Some((self.whole_pose().part(index)?, held.is_none() && self.buffer.is_some())),
        }
    }

    /// From a node's space to model space.
    pub(crate) fn node_transform(&self, node: NodeId) -> Result<Affine3> {
        let held = self.sparse().and_then(|sparse| sparse.model_transform(node));
        held.map_or_else(|| self.whole_pose().model_transform(node), Ok)
    }

    /// Most models are one mesh, and this finds its tree without a look at their tables.
    #[inline(always)]
    pub(crate) fn only_mesh(&self) -> Option<fast::Tree<'a>> {
        self.only_mesh.tree(self.file).filter(|_| self.buffer.is_none())
    }

    #[inline(always)]
    pub(crate) fn part_count(&self) -> u32 {
        PartRecord::count(self.file)
    }

    #[inline(always)]
    pub(crate) fn has_one_part(&self) -> bool {
        self.file.span(Section::Parts).len as usize == PartRecord::LEN / 4
    }

    /// The tree over the parts, if there are several. Its leaves are their indices.
    #[inline(always)]
    pub(crate) fn tree(&self) -> Option<FloatTree<'a>> {
        (self.part_count() > 1).then(|| self.whole_pose().tree())
    }

    /// Whether it was baked without triangles, so that even an exact ray hits its spheres. Those
    /// stick out of the boxes in its tree.
    #[inline]
    pub(crate) fn has_only_spheres(&self) -> bool {
        cfg!(feature = "spheres") && Mesh::new(self.file, 0).is_some_and(Mesh::has_only_spheres)
    }

    /// A box around the model in the world, fit to go in a tree.
    pub(crate) fn world_bounds(&self) -> Aabb {
        self.bounds_after(&self.to_world.forward().into())
    }

    /// The same, given the matrix of its transform.
    #[cfg_attr(not(small_stack), inline(always))]
    pub(crate) fn bounds_after(&self, transform: &Affine3A) -> Aabb {
        let bounds = self.pose().bounds();
        if bounds.min.x > bounds.max.x || self.to_world.is_identity() {
            return bounds;
        }
        Cover::place(&bounds, self.pose().cover(), transform)
    }
}
