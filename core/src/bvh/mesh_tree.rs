//! The tree over a mesh's triangles, in either layout.

use super::{Boxes, ChildSlot, Cluster, Link, compact, fast, wide};
use crate::geometry::Aabb;

/// How a mesh's triangles and their tree are stored. Every query works on both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// For SIMD: exact positions, in about 32 bytes a triangle.
    #[default]
    Fast,
    /// For flash, and for cores with no FPU: positions rounded to a 16-bit grid, in about 15 bytes
    /// a triangle.
    Compact,
}

impl Layout {
    /// Whether this build can read the layout.
    #[inline(always)]
    pub(crate) const fn is_enabled(self) -> bool {
        match self {
            Self::Fast => cfg!(feature = "fast"),
            Self::Compact => cfg!(feature = "compact"),
        }
    }

    /// From the address of one node to the next.
    #[inline]
    pub(crate) const fn node_step(self) -> u32 {
        match self {
            Self::Fast => wide::NODE_STEP,
            Self::Compact => compact::NODE_LEN as u32,
        }
    }

    /// Numbers the seats of a tree from zero.
    #[inline]
    pub(crate) const fn slot_number(self, at: ChildSlot) -> usize {
        let node = match self {
            Self::Fast => at.node / wide::NODE_STEP,
            Self::Compact => at.node / compact::NODE_LEN as u32,
        };
        (node as usize).wrapping_mul(8) | at.slot()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum MeshTree<'a> {
    Fast(fast::Tree<'a>),
    Compact(compact::Tree<'a>),
}

impl MeshTree<'_> {
    #[inline]
    pub(crate) fn layout(&self) -> Layout {
        match self {
            Self::Fast(_) => Layout::Fast,
            Self::Compact(_) => Layout::Compact,
        }
    }

    /// A leaf, in the mesh's space.
    #[inline]
    pub(crate) fn cluster(&self, address: u32) -> Cluster {
        match self {
            Self::Fast(tree) if Layout::Fast.is_enabled() => tree.cluster(address),
            Self::Compact(tree) if Layout::Compact.is_enabled() => tree.cluster(address),
            _ => Cluster::EMPTY,
        }
    }
}

impl Boxes for MeshTree<'_> {
    #[inline(always)]
    fn rows(&self, node: u32) -> Option<wide::Node<'_>> {
        match self {
            Self::Fast(tree) if Layout::Fast.is_enabled() => tree.nodes.node(node),
            _ => None,
        }
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        match self {
            Self::Fast(tree) if Layout::Fast.is_enabled() => tree.nodes.link(at),
            Self::Compact(tree) if Layout::Compact.is_enabled() => tree.link(at),
            _ => Link::EMPTY,
        }
    }

    #[inline(always)]
    fn bounds(&self, at: ChildSlot) -> Aabb {
        match self {
            Self::Fast(tree) if Layout::Fast.is_enabled() => tree.nodes.bounds(at),
            Self::Compact(tree) if Layout::Compact.is_enabled() => {
                let on_grid = tree.node(at.node).map(|node| node.child_bounds(at.slot()));
                on_grid.map_or(Aabb::EMPTY, |bounds| tree.grid().bounds(&bounds))
            }
            _ => Aabb::EMPTY,
        }
    }
}
