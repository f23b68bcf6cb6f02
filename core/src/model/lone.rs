//! A short cut into the commonest kind of model, noted when it is opened.

use core::num::NonZeroU32;

use super::format::{File, mesh};
use super::{NodeId, Posed};
use crate::bvh::{fast, wide};
use crate::geometry::Transform;

/// All that a ray needs of a model that is one ordinary mesh, where it lies.
#[derive(Clone, Copy)]
pub(crate) struct LoneMesh {
    /// In words.
    tree_start: NonZeroU32,
    /// The largest absolute coordinate.
    pub(crate) size: f32,
    pub(crate) node: NodeId,
    pub(crate) primitive: u32,
}

impl LoneMesh {
    pub(super) fn find(file: File<'_>) -> Option<Self> {
        let model = Posed::at_rest(file, Transform::IDENTITY);
        let part = model.part(0).filter(|_| model.part_count() == 1)?;
        part.mesh().ordinary_tree().filter(|_| part.to_model().is_identity())?;
        Some(Self {
            tree_start: NonZeroU32::new(part.mesh().get(mesh::TREE).start)?,
            size: part.mesh().get(mesh::MAGNITUDE),
            node: part.node(),
            primitive: part.primitive(),
        })
    }

    #[inline(always)]
    pub(crate) fn tree<'a>(&self, file: File<'a>) -> Option<fast::Tree<'a>> {
        let bytes = file.0.get((self.tree_start.get() as usize).wrapping_mul(4)..)?;
        Some(fast::Tree { nodes: wide::Tree(bytes), high_bits: &[] })
    }
}
