//! A leaf of a mesh: a cluster of up to eight triangles over up to eight vertices.

use glam::{Vec3, Vec3A};

use crate::bvh::Tree;
use crate::bytes::Encoded;
use crate::geometry::{Aabb, Axis, Triangle, perpendicular};
use crate::simd::{F32x8, Lanes, ROW, Row};

/// A triangle of a cluster in one word. Zero is no triangle.
///
/// ```text
///  31                                     9 8   6 5   3 2   0
/// | the low 23 bits of its index in the source |  c  |  b  |  a  |
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Corners(pub(super) u32);

impl Corners {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ID_BITS: u32 = 23;

    pub(crate) fn new([a, b, c]: [usize; 3], id: u32) -> Self {
        Self((a | b << 3 | c << 6) as u32 | id << 9)
    }

    #[inline(always)]
    pub(crate) fn vertices(self) -> [usize; 3] {
        let word = self.0 as usize;
        [word & 7, word >> 3 & 7, word >> 6 & 7]
    }

    /// The index in the source, given the bits that did not fit.
    #[inline(always)]
    pub(crate) fn id(self, high_bits: u8) -> u32 {
        self.0 >> 9 | u32::from(high_bits) << Self::ID_BITS
    }
}

/// A tree whose leaves are clusters.
pub(crate) trait TriangleTree: Tree {
    fn leaf(&self, address: u32) -> Option<impl Leaf>;

    /// The largest coordinate for whose rounding its boxes have no margin of their own.
    fn unpadded_size(&self) -> f32;
}

/// A cluster, however it is stored. A triangle's place in it is its *lane*.
pub(crate) trait Leaf: Copy {
    fn vertex(&self, index: usize) -> Vec3;

    fn corners(&self, lane: usize) -> Corners;

    /// A triangle's index in the source.
    fn id(&self, lane: usize) -> u32;

    /// One coordinate of all the vertices.
    fn coordinates<L: Lanes>(&self, lanes: L, axis: Axis) -> F32x8<L>;

    /// The [`Corners`] of all the triangles, and a bit for each lane that has one.
    fn triangles(&self, lanes: impl Lanes) -> (Row, u32);

    /// A normal of one of its triangles, at any length. `None` if it has been moved into a line.
    fn perpendicular(&self, corners: [Vec3A; 3]) -> Option<Vec3A>;

    /// Whether a triangle that has no [`perpendicular`](Self::perpendicular) counts all the same,
    /// or a ray could slip between its neighbours.
    #[inline(always)]
    fn seals(&self, _lane: usize) -> bool {
        false
    }

    #[inline(always)]
    fn triangle(&self, lane: usize) -> Triangle {
        let [a, b, c] = self.corners(lane).vertices();
        Triangle::new(self.vertex(a), self.vertex(b), self.vertex(c))
    }

    #[inline(always)]
    fn aligned_triangle(&self, lane: usize) -> [Vec3A; 3] {
        self.triangle(lane).aligned()
    }

    /// Whether a skin has mirrored a triangle, so that its corners run clockwise around its front.
    #[inline(always)]
    fn is_mirrored(&self, _lane: usize) -> bool {
        false
    }

    /// Whether its triangles are as they were baked, so that no two corners coincide.
    #[inline(always)]
    fn has_area(&self) -> bool {
        true
    }
}

/// A leaf, unpacked.
#[derive(Clone, Copy)]
pub(crate) struct Cluster {
    /// Those that no triangle uses mean nothing, but are finite.
    pub(crate) vertices: [Vec3; 8],
    pub(crate) triangles: [Corners; 8],
    pub(crate) high_bits: [u8; 8],
    /// A bit for each lane that [`Leaf::is_mirrored`].
    pub(super) mirrored: u8,
}

impl Cluster {
    pub(crate) const EMPTY: Self = Self {
        vertices: [Vec3::ZERO; 8],
        triangles: [Corners::NONE; 8],
        high_bits: [0; 8],
        mirrored: 0,
    };

    /// The lane and the corners of each triangle.
    #[inline]
    pub(crate) fn lanes(&self) -> impl Iterator<Item = (usize, Corners)> + use<> {
        self.triangles.into_iter().enumerate().filter(|(_, corners)| *corners != Corners::NONE)
    }

    /// The lane of the triangle with this index in the source.
    pub(crate) fn lane_of(&self, id: u32) -> Option<usize> {
        self.lanes().map(|(lane, _)| lane).find(|lane| self.id(*lane) == id)
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.lanes().flat_map(|(_, corners)| corners.vertices()).fold(0, |n, i| n.max(i + 1))
    }

    /// For a cluster whose unused vertices repeat the first.
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::from_points(self.vertices)
    }
}

impl Leaf for Cluster {
    #[inline(always)]
    fn vertex(&self, index: usize) -> Vec3 {
        self.vertices[index & 7]
    }

    #[inline(always)]
    fn corners(&self, lane: usize) -> Corners {
        self.triangles[lane & 7]
    }

    #[inline(always)]
    fn id(&self, lane: usize) -> u32 {
        self.corners(lane).id(self.high_bits[lane & 7])
    }

    #[inline(always)]
    fn coordinates<L: Lanes>(&self, lanes: L, axis: Axis) -> F32x8<L> {
        let along = |index| AsRef::<[f32; 3]>::as_ref(&self.vertices[index % 8])[axis as usize];
        F32x8::new(lanes, core::array::from_fn(along))
    }

    #[inline(always)]
    fn triangles(&self, lanes: impl Lanes) -> (Row, u32) {
        let mut row = [0; ROW];
        (0..8).for_each(|lane| self.corners(lane).0.write(&mut row, 4 * lane));
        (row, lanes.nonzero(&row))
    }

    #[inline(always)]
    fn is_mirrored(&self, lane: usize) -> bool {
        self.mirrored >> (lane & 7) & 1 != 0
    }

    #[inline(always)]
    fn has_area(&self) -> bool {
        false
    }

    /// Its vertices may have been moved, and so have come to lie on one line.
    #[inline]
    fn perpendicular(&self, corners @ [a, b, c]: [Vec3A; 3]) -> Option<Vec3A> {
        (!Triangle::new(a, b, c).is_degenerate()).then(|| perpendicular(corners))
    }
}
