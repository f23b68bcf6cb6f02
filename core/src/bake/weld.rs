//! Finding the vertices that neighbouring triangles share, and making leaves of them.
//!
//! Whether a corner is a new vertex is too hard to predict for a branch. So each is written in the
//! next free place, which it keeps only if it is.

use glam::Vec3;
use heapless::Vec;

use super::Source;
use crate::bvh::build::{Item, Labels, Workspace};
use crate::mesh::{Cluster, Corners};

/// A leaf, and the source's index of each of its vertices.
pub(super) struct WeldedLeaf {
    pub(super) cluster: Cluster,
    pub(super) vertices: Vec<u32, 8>,
}

/// Above every number that is given to a vertex.
const UNNUMBERED: u8 = u8::MAX;

impl Source<'_> {
    /// Labels the corners of a group of triangles.
    pub(super) fn label(&self, items: &mut [Item]) {
        // Fetching everything first lets the cache misses overlap.
        let mut corners = [[(0, Vec3::ZERO); 3]; Labels::GROUP];
        for (three, id) in corners.iter_mut().zip(Workspace::ids(items)) {
            three.iter_mut().zip(self.data.corners(id)).for_each(|(it, vertex)| it.0 = vertex);
        }
        let used = corners.as_flattened_mut().iter_mut().take(3 * items.len());
        used.for_each(|(vertex, point)| *point = self.point(*vertex));

        let mut distinct =
            VertexSet { vertices: [(0, Vec3::ZERO); _], count: 0, by_hash: [UNNUMBERED; _] };
        for (item, [a, b, c]) in items.iter_mut().zip(corners) {
            let mut labels =
                [distinct.label(self, a), distinct.label(self, b), distinct.label(self, c)];
            // The first point of a mesh would have the word for no triangle, if all its corners
            // were the first vertex of a leaf.
            if Corners::new([0; 3], item[3]) == Corners::NONE && labels == [labels[0]; 3] {
                labels[2] = distinct.add(c);
            }
            Labels(labels).set(item);
        }
    }

    /// The leaf that holds these triangles, which have been labelled and fit in one.
    #[inline]
    pub(super) fn leaf(&self, items: &[Item]) -> Option<WeldedLeaf> {
        let (mut cluster, mut vertices) = (Cluster::EMPTY, [0; 16]);
        let (mut numbers, mut count) = ([UNNUMBERED; 64], 0);
        for (lane, (item, id)) in items.iter().zip(Workspace::ids(items)).enumerate() {
            let (mut corners, given) = ([0; 3], self.data.corners(id));
            for ((corner, vertex), label) in corners.iter_mut().zip(given).zip(Labels::of(item)?.0)
            {
                let number = &mut numbers[usize::from(label) % 64];
                (*number, vertices[usize::from(count) % 16]) = ((*number).min(count), vertex);
                count += u8::from(*number == count);
                *corner = usize::from(*number);
            }
            *cluster.triangles.get_mut(lane)? = Corners::new(corners, id);
            *cluster.high_bits.get_mut(lane)? = (id >> Corners::ID_BITS) as u8;
        }
        for (number, point) in (0..).zip(&mut cluster.vertices) {
            *point =
                self.point(vertices[if number < count { usize::from(number) % 16 } else { 0 }]);
        }
        Some(WeldedLeaf { cluster, vertices: Vec::from_slice(vertices.get(..count.into())?).ok()? })
    }
}

/// The distinct vertices of a group, each with its index in the source.
struct VertexSet {
    vertices: [(u32, Vec3); 64],
    count: u8,
    /// For each hash of a position, the first vertex that had it. That spares most searches.
    by_hash: [u8; 256],
}

impl VertexSet {
    #[inline(always)]
    fn label(&mut self, source: &Source<'_>, corner @ (vertex, point): (u32, Vec3)) -> u8 {
        let is_same = |other: &(u32, Vec3)| {
            other.0 == vertex || (other.1 == point && source.move_alike(other.0, vertex))
        };
        let guess = &mut self.by_hash[usize::from(hash(point))];
        *guess = (*guess).min(self.count);
        self.vertices[usize::from(self.count) % 64] = corner;
        let mut label = *guess;
        if !is_same(&self.vertices[usize::from(label) % 64]) {
            label = self.vertices.iter().position(is_same).unwrap_or(0) as u8;
        }
        self.count += u8::from(label == self.count);
        label
    }

    fn add(&mut self, corner: (u32, Vec3)) -> u8 {
        self.vertices[usize::from(self.count) % 64] = corner;
        self.count += 1;
        self.count - 1
    }
}

/// The same for points that are equal, whatever the signs of their zeros.
#[inline(always)]
fn hash(Vec3 { x, y, z }: Vec3) -> u8 {
    let mixed = (x.to_bits() << 1)
        ^ (y.to_bits() << 1).rotate_left(11)
        ^ (z.to_bits() << 1).rotate_left(22);
    (mixed.wrapping_mul(0x9e37_79b9) >> 24) as u8
}
