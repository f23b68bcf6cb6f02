//! The `fast` layout: [`wide`] nodes, then leaves of two cache lines each.
//!
//! A leaf is four rows: the x, y and z of eight vertices, and eight [`Corners`].

use glam::Vec3;

use super::wide::{self, ROW};
use super::{Cluster, Corners};
use crate::bytes::{Encoded, Writer, all_finite, chunk};

pub(crate) const LEAF_LEN: usize = 4 * ROW;

/// From the address of one leaf to the next.
pub(crate) const LEAF_STEP: u32 = (LEAF_LEN / wide::UNIT) as u32;

/// The address of the first leaf of a tree with this many nodes.
pub(crate) fn first_leaf(nodes: u32) -> u32 {
    nodes.saturating_mul(wide::NODE_STEP).saturating_add(LEAF_STEP - 1) & !(LEAF_STEP - 1)
}

#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub(crate) nodes: wide::Tree<'a>,
    /// For a mesh of over 2²³ triangles, the rest of each one's index, at its leaf's address plus
    /// its lane. Otherwise empty.
    pub(crate) high_bits: &'a [u8],
}

impl<'a> Tree<'a> {
    #[inline(always)]
    pub(crate) fn leaf(&self, address: u32) -> Option<Leaf<'a>> {
        chunk(self.nodes.0, wide::offset(address)).map(Leaf)
    }

    #[inline(always)]
    pub(crate) fn high_bits(&self, address: u32) -> [u8; 8] {
        chunk(self.high_bits, address as usize).copied().unwrap_or_default()
    }

    /// The index in the source of one triangle of the leaf at `address`.
    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn id(&self, address: u32, leaf: Leaf<'_>, lane: usize) -> u32 {
        leaf.corners(lane).id(u8::read(self.high_bits, address as usize + lane))
    }

    #[inline]
    pub(crate) fn cluster(&self, address: u32) -> Cluster {
        self.leaf(address).map_or(Cluster::EMPTY, |leaf| Cluster {
            vertices: core::array::from_fn(|i| {
                Leaf::vertex([leaf.row(0), leaf.row(1), leaf.row(2)], i)
            }),
            triangles: core::array::from_fn(|lane| leaf.corners(lane)),
            high_bits: self.high_bits(address),
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a>(&'a [u8; LEAF_LEN]);

impl<'a> Leaf<'a> {
    /// One coordinate of all the vertices.
    #[inline(always)]
    pub(crate) fn row(self, axis: usize) -> &'a [u8; ROW] {
        self.row_at(axis * ROW)
    }

    /// The mask shows the compiler that it is inside the leaf.
    #[inline(always)]
    pub(crate) fn row_at(self, offset: usize) -> &'a [u8; ROW] {
        chunk(self.0, offset & (3 * ROW)).unwrap_or(&[0; ROW])
    }

    #[inline(always)]
    pub(crate) fn triangles(self) -> &'a [u8; ROW] {
        self.row(3)
    }

    #[inline(always)]
    pub(crate) fn corners(self, lane: usize) -> Corners {
        Corners(u32::read(self.triangles(), 4 * (lane & 7)))
    }

    /// A vertex, with its coordinates in the order of the rows given.
    #[inline(always)]
    pub(crate) fn vertex([x, y, z]: [&[u8; ROW]; 3], index: usize) -> Vec3 {
        let at = 4 * (index & 7);
        Vec3::new(f32::read(x, at), f32::read(y, at), f32::read(z, at))
    }

    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn triangle(self, lane: usize) -> crate::geometry::Triangle {
        let (rows, [a, b, c]) =
            ([self.row(0), self.row(1), self.row(2)], self.corners(lane).vertices());
        let corners = [Self::vertex(rows, a), Self::vertex(rows, b), Self::vertex(rows, c)];
        crate::geometry::Triangle { corners }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.first_chunk::<{ 3 * ROW }>().is_some_and(|rows| all_finite(rows))
    }
}

pub(crate) fn write_leaf(leaf: &mut [u8; LEAF_LEN], cluster: &Cluster) {
    let mut out = Writer::new(leaf);
    cluster.vertices.iter().for_each(|vertex| out.put(vertex.x));
    cluster.vertices.iter().for_each(|vertex| out.put(vertex.y));
    cluster.vertices.iter().for_each(|vertex| out.put(vertex.z));
    cluster.triangles.iter().for_each(|corners| out.put(corners.0));
}
