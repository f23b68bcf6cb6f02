//! The triangles of a part as they are now, whatever the layout and whether or not they deform.

use super::deformer::Deformer;
use crate::bvh::{Boxes, ChildSlot, Cluster, Link, MeshTree, wide};
use crate::geometry::Aabb;

/// In the space that the part's placement takes to model space.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    pub(super) tree: MeshTree<'a>,
    pub(super) deformer: Option<Deformer<'a>>,
}

impl Surface<'_> {
    /// The deformer, and the number of a seat's region.
    #[inline(always)]
    fn region(&self, at: ChildSlot) -> Option<(&Deformer<'_>, usize)> {
        let deformer = self.deformer.as_ref().filter(|_| cfg!(feature = "deform"))?;
        Some((deformer, deformer.first_slot.wrapping_add(self.tree.layout().slot_number(at))))
    }

    /// The leaf at `address`, which `at` links to.
    #[inline]
    pub(crate) fn cluster(&self, at: ChildSlot, address: u32) -> Cluster {
        let mut cluster = self.tree.cluster(address);
        if let Some((deformer, region)) = self.region(at) {
            deformer.apply(region, &mut cluster);
        }
        cluster
    }
}

impl Boxes for Surface<'_> {
    #[inline(always)]
    fn rows(&self, node: u32) -> Option<wide::Node<'_>> {
        self.tree.rows(node).filter(|_| self.deformer.is_none())
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    #[inline(always)]
    fn bounds(&self, at: ChildSlot) -> Aabb {
        match self.region(at) {
            Some((deformer, region)) => deformer.bounds(region, || self.tree.bounds(at)),
            None => self.tree.bounds(at),
        }
    }
}
