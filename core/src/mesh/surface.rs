//! A mesh's triangles as they are now: in either layout, and moved by whatever moves them.

use glam::{Affine3, Vec3, Vec3A};

use super::cluster::{Cluster, Corners, Leaf, TriangleTree};
use super::deformer::Deformer;
use super::stored::{StoredNode, StoredTree};
use super::{compact, fast};
use crate::bvh::{Boxes, ChildSlot, Link, Node, Tree};
use crate::geometry::{Aabb, Axis};
use crate::simd::{F32x8, Lanes, Row};

/// Boxes and vertices are moved only when a traversal reaches them.
#[derive(Clone, Copy)]
pub(crate) struct Surface<'a> {
    tree: StoredTree<'a>,
    deformer: Option<Deformer<'a>>,
    /// Applied after the deformer.
    transform: Option<&'a Affine3>,
}

impl<'a> Surface<'a> {
    #[inline(always)]
    pub(crate) fn new(tree: StoredTree<'a>, deformer: Option<Deformer<'a>>) -> Self {
        Self { tree, deformer, transform: None }
    }

    #[inline(always)]
    pub(crate) fn transformed(self, transform: Option<&'a Affine3>) -> Self {
        Self { transform, ..self }
    }

    #[inline(always)]
    fn deformer(&self) -> Option<&Deformer<'a>> {
        self.deformer.as_ref().filter(|_| cfg!(feature = "deform"))
    }

    #[inline(always)]
    fn transform(&self) -> Option<&Affine3> {
        self.transform.filter(|_| cfg!(feature = "deform"))
    }

    /// Its tree, if that is compact and nothing moves it.
    #[inline(always)]
    pub(crate) fn on_grid(&self) -> Option<&compact::Tree<'a>> {
        match &self.tree {
            StoredTree::Compact(tree) => Some(tree),
            StoredTree::Fast(_) => None,
        }
        .filter(|_| self.deformer().is_none() && self.transform().is_none())
    }

    /// The leaf at an address that one of this surface's nodes gave.
    #[inline]
    pub(crate) fn cluster(&self, address: u32) -> Cluster {
        if self.deformer().is_none() && self.transform().is_none() {
            return self.tree.cluster(address);
        }
        let mut cluster;
        if let Some(deformer) = self.deformer() {
            let at = ChildSlot::unpack(address);
            cluster = self.tree.cluster(self.tree.link(at).address());
            deformer.apply(deformer.region_of(self.tree.layout(), at), &mut cluster);
        } else {
            cluster = self.tree.cluster(address);
        }
        if let Some(transform) = self.transform() {
            cluster
                .vertices
                .iter_mut()
                .for_each(|vertex| *vertex = transform.transform_point3(*vertex));
        }
        cluster
    }

    /// Whether a triangle of that leaf, by its index in the source, is one that rounding to a grid
    /// left in a line. It has no area to lose, and still seals the crack that it lies in.
    #[cold]
    #[inline(never)]
    pub(crate) fn seals(&self, address: u32, id: u32) -> bool {
        let stored = match self.deformer() {
            Some(_) => self.tree.link(ChildSlot::unpack(address)).address(),
            None => address,
        };
        match &self.tree {
            StoredTree::Fast(_) => false,
            StoredTree::Compact(tree) => tree.is_degenerate(stored, id),
        }
    }

    /// All its leaves, given the number of its nodes.
    pub(crate) fn clusters(self, nodes: u32) -> impl Iterator<Item = Cluster> {
        self.tree.layout().slots(nodes).filter_map(move |at| self.cluster_at(at))
    }

    /// The leaf in a slot, if that holds one.
    #[inline]
    pub(crate) fn cluster_at(&self, at: ChildSlot) -> Option<Cluster> {
        let link = self.link(at);
        (link.is_leaf() && link != Link::EMPTY).then(|| self.cluster(link.address()))
    }

    /// What moves the leaf in a slot, the number of its region, and the leaf at rest.
    pub(crate) fn deformation_at(&self, at: ChildSlot) -> Option<(Deformer<'a>, usize, Cluster)> {
        let deformer = *self.deformer()?;
        let at_rest = Self { deformer: None, transform: None, ..*self }.cluster_at(at)?;
        Some((deformer, deformer.region_of(self.tree.layout(), at), at_rest))
    }
}

impl<'a> From<fast::Tree<'a>> for Surface<'a> {
    #[inline(always)]
    fn from(tree: fast::Tree<'a>) -> Self {
        Self::new(StoredTree::Fast(tree), None)
    }
}

impl<'a> From<compact::Tree<'a>> for Surface<'a> {
    #[inline(always)]
    fn from(tree: compact::Tree<'a>) -> Self {
        Self::new(StoredTree::Compact(tree), None)
    }
}

impl Tree for Surface<'_> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl Node> {
        let stored = self.tree.stored_node(link)?;
        Some(SurfaceNode { surface: self, address: link.address(), stored })
    }

    #[inline(always)]
    fn prefetch(&self, lanes: impl Lanes, link: Link) {
        match &self.tree {
            _ if self.deformer().is_some() => {}
            StoredTree::Fast(tree) => tree.prefetch(lanes, link),
            StoredTree::Compact(tree) => tree.prefetch(lanes, link),
        }
    }
}

impl TriangleTree for Surface<'_> {
    #[inline(always)]
    fn leaf(&self, address: u32) -> Option<impl Leaf> {
        Some(SurfaceLeaf { surface: self, address, cluster: self.cluster(address) })
    }

    #[inline(always)]
    fn unpadded_size(&self) -> f32 {
        // Whatever moves a box gives it a margin.
        match &self.tree {
            _ if self.deformer().is_some() || self.transform().is_some() => 0.0,
            StoredTree::Fast(tree) => tree.unpadded_size,
            StoredTree::Compact(tree) => tree.grid().magnitude(),
        }
    }
}

#[derive(Clone, Copy)]
struct SurfaceNode<'a> {
    surface: &'a Surface<'a>,
    address: u32,
    stored: StoredNode<'a>,
}

impl Node for SurfaceNode<'_> {
    /// What moves a leaf is listed by the leaf's slot, so that stands in for its address.
    #[inline(always)]
    fn link(self, slot: usize) -> Link {
        let link = self.stored.link(slot);
        if self.surface.deformer().is_some() && link.is_leaf() && link != Link::EMPTY {
            Link::leaf(ChildSlot::new(self.address, slot).pack())
        } else {
            link
        }
    }

    #[inline(always)]
    fn bounds(self, slot: usize) -> Aabb {
        let Self { surface, address, stored } = self;
        let bounds = match surface.deformer() {
            Some(deformer) => {
                let region =
                    deformer.region_of(surface.tree.layout(), ChildSlot::new(address, slot));
                match stored {
                    StoredNode::Compact(node, ..) if deformer.is_packed() => {
                        deformer.packed_bounds(region, node, slot)
                    }
                    _ => deformer.bounds(region, || stored.bounds(slot)),
                }
            }
            None => stored.bounds(slot),
        };
        surface.transform().map_or(bounds, |transform| bounds.transformed(transform))
    }

    #[inline(always)]
    fn boxes<L: Lanes>(self, lanes: L) -> Boxes<L> {
        let Self { surface, address, stored } = self;
        match (surface.deformer(), surface.transform()) {
            (None, None) => stored.boxes(lanes),
            (Some(deformer), None) if deformer.can_batch() => {
                let first = deformer.region_of(surface.tree.layout(), ChildSlot::new(address, 0));
                deformer.bounds_of_eight(lanes, first)
            }
            _ => Boxes::gather(lanes, self),
        }
    }
}

#[derive(Clone, Copy)]
struct SurfaceLeaf<'a> {
    surface: &'a Surface<'a>,
    address: u32,
    cluster: Cluster,
}

impl Leaf for SurfaceLeaf<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> Vec3 {
        self.cluster.vertex(index)
    }

    #[inline(always)]
    fn corners(&self, lane: usize) -> Corners {
        self.cluster.corners(lane)
    }

    #[inline(always)]
    fn id(&self, lane: usize) -> u32 {
        self.cluster.id(lane)
    }

    #[inline(always)]
    fn coordinates<L: Lanes>(&self, lanes: L, axis: Axis) -> F32x8<L> {
        self.cluster.coordinates(lanes, axis)
    }

    #[inline(always)]
    fn triangles(&self, lanes: impl Lanes) -> (Row, u32) {
        self.cluster.triangles(lanes)
    }

    #[inline(always)]
    fn is_mirrored(&self, lane: usize) -> bool {
        self.cluster.is_mirrored(lane)
    }

    #[inline(always)]
    fn has_area(&self) -> bool {
        self.cluster.has_area()
    }

    #[inline(always)]
    fn perpendicular(&self, corners: [Vec3A; 3]) -> Option<Vec3A> {
        self.cluster.perpendicular(corners)
    }

    #[inline(always)]
    fn seals(&self, lane: usize) -> bool {
        self.surface.seals(self.address, self.id(lane))
    }
}
