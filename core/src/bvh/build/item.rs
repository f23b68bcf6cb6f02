//! What the builder keeps in scratch words.

use glam::Vec3A;

use crate::geometry::Aabb;
use crate::geometry::float::max;

/// A box, in vectors that use SIMD where there is any. Only exact operations are done on them.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub(super) min: Vec3A,
    pub(super) max: Vec3A,
}

impl Default for Bounds {
    #[inline(always)]
    fn default() -> Self {
        Self { min: Vec3A::MAX, max: Vec3A::MIN }
    }
}

impl Bounds {
    #[inline(always)]
    pub(crate) fn of_corners([a, b, c]: [Vec3A; 3]) -> Self {
        Self { min: a.min(b).min(c), max: a.max(b).max(c) }
    }

    #[inline]
    pub(super) fn of(items: &[Item]) -> Self {
        items.iter().fold(Self::default(), |all, item| all.merge(&Self::of_item(item)))
    }

    #[inline]
    pub(crate) fn of_points(points: impl Iterator<Item = Vec3A>) -> Self {
        points.fold(Self::default(), |all, point| all.merge(&Self { min: point, max: point }))
    }

    #[inline(always)]
    pub(super) fn of_item(item: &Item) -> Self {
        let corner = |[x, y, z]: [u32; 3]| {
            Vec3A::new(f32::from_bits(x), f32::from_bits(y), f32::from_bits(z))
        };
        Self { min: corner([item[0], item[1], item[2]]), max: corner([item[4], item[5], item[6]]) }
    }

    #[inline(always)]
    pub(super) fn merge(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Twice the centre.
    #[inline(always)]
    pub(super) fn middle(&self) -> Vec3A {
        self.min + self.max
    }

    /// Half the surface area, at a scale at which it neither overflows nor underflows.
    #[inline(always)]
    pub(super) fn area(&self, scale: f32) -> f32 {
        let size = (self.max - self.min) * scale;
        size.x * (size.y + size.z) + size.y * size.z
    }

    pub(super) fn scale_to_unit(&self) -> f32 {
        1.0 / max((self.max - self.min).max_element(), 1e-30)
    }
}

/// Something to put in a tree: its lowest corner, its id, its highest corner, and its [`Labels`] or
/// zero.
pub(crate) type Item = [u32; 8];

/// A number below 64 for each corner of a triangle. Within a group of neighbours, corners have the
/// same number if they are one vertex. So leaves can be tried without another look at the mesh.
#[derive(Clone, Copy)]
pub(crate) struct Labels(pub(crate) [u8; 3]);

impl Labels {
    /// The most triangles in a group.
    pub(crate) const GROUP: usize = 16;

    #[inline(always)]
    pub(crate) fn of(item: &Item) -> Option<Self> {
        let [a, b, c, is_set] = item[7].to_le_bytes();
        (is_set != 0).then_some(Self([a & 63, b & 63, c & 63]))
    }

    #[inline(always)]
    pub(crate) fn set(self, item: &mut Item) {
        let [a, b, c] = self.0;
        item[7] = u32::from_le_bytes([a, b, c, 1]);
    }

    /// How many of the first items fit in a leaf. None do that have no labels.
    #[inline(always)]
    pub(super) fn fitting<'a>(items: impl Iterator<Item = &'a Item>) -> usize {
        let (mut vertices, mut count) = (0_u64, 0);
        for Self([a, b, c]) in items.take(8).map_while(Self::of) {
            vertices |= 1 << a | 1 << b | 1 << c;
            count += usize::from(vertices.count_ones() <= 8);
        }
        count
    }
}

/// A node of the binary hierarchy, kept at the position where it divides its items.
pub(super) type Fork = [u32; 3];

/// The items of one tree, and room for their hierarchy.
pub(crate) struct Workspace<'a> {
    pub(super) items: &'a mut [Item],
    pub(super) forks: &'a mut [Fork],
}

impl<'a> Workspace<'a> {
    pub(crate) const WORDS_PER_ITEM: usize = 8 + 3;

    /// Room for as many items as fit in the words.
    pub(crate) fn new(words: &'a mut [u32]) -> Self {
        let items = words.len() / Self::WORDS_PER_ITEM;
        let (items, forks) = words.split_at_mut_checked(8 * items).unwrap_or_default();
        Self { items: items.as_chunks_mut().0, forks: forks.as_chunks_mut().0 }
    }

    /// Takes in boxes and their ids, and shrinks to as many as there are.
    #[inline]
    pub(crate) fn fill(self, boxes: impl Iterator<Item = (u32, Aabb)>) -> Self {
        let mut count = 0;
        for (item, (id, bounds)) in self.items.iter_mut().zip(boxes) {
            let Aabb { min, max } =
                if bounds.is_empty() { Aabb::new([0.0; 3], [0.0; 3]) } else { bounds };
            let bits = f32::to_bits;
            *item = [
                bits(min.x),
                bits(min.y),
                bits(min.z),
                id,
                bits(max.x),
                bits(max.y),
                bits(max.z),
                0,
            ];
            count += 1;
        }
        self.first(count)
    }

    pub(crate) fn first(self, count: usize) -> Self {
        Self {
            items: self.items.get_mut(..count).unwrap_or_default(),
            forks: self.forks.get_mut(..count).unwrap_or_default(),
        }
    }

    pub(crate) fn items(&self) -> &[Item] {
        self.items
    }

    pub(crate) fn ids(items: &[Item]) -> impl Iterator<Item = u32> + Clone {
        items.iter().map(|item| item[3])
    }
}
