//! A leaf of a mesh: up to eight triangles over up to eight vertices.

use glam::Vec3;

use crate::geometry::{Aabb, Triangle};

/// A triangle of a cluster in one word: three 3-bit vertex numbers from the low end, then the low
/// 23 bits of its index in the source. Zero is no triangle.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Corners(pub(crate) u32);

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

/// A leaf of either layout, unpacked.
#[derive(Clone, Copy)]
pub(crate) struct Cluster {
    /// Those past the last one in use repeat the first.
    pub(crate) vertices: [Vec3; 8],
    pub(crate) triangles: [Corners; 8],
    pub(crate) high_bits: [u8; 8],
}

impl Cluster {
    pub(crate) const EMPTY: Self =
        Self { vertices: [Vec3::ZERO; 8], triangles: [Corners::NONE; 8], high_bits: [0; 8] };

    /// The position and the corners of each triangle.
    #[inline]
    pub(crate) fn lanes(&self) -> impl Iterator<Item = (usize, Corners)> + use<> {
        self.triangles.into_iter().enumerate().filter(|(_, corners)| *corners != Corners::NONE)
    }

    #[inline]
    pub(crate) fn triangle(&self, lane: usize) -> Triangle {
        let [a, b, c] = self.triangles[lane & 7].vertices();
        Triangle::new(self.vertices[a], self.vertices[b], self.vertices[c])
    }

    #[inline]
    pub(crate) fn id(&self, lane: usize) -> u32 {
        self.triangles[lane & 7].id(self.high_bits[lane & 7])
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.lanes().flat_map(|(_, corners)| corners.vertices()).fold(0, |n, i| n.max(i + 1))
    }

    pub(crate) fn bounds(&self) -> Aabb {
        Aabb::from_points(self.vertices)
    }
}
