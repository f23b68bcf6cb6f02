//! A tree as a traversal sees it, however it stores or computes its boxes.

use glam::Vec3;

use super::link::{ChildSlot, Link};
use crate::geometry::Aabb;
use crate::simd::{F32x8, Lanes, ROW};

pub(crate) trait Tree {
    /// The node that a link leads to.
    fn node(&self, link: Link) -> Option<impl Node>;

    /// Says that a node or a leaf may soon be needed.
    #[inline(always)]
    fn prefetch(&self, _lanes: impl Lanes, _link: Link) {}

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.node(Link::node(at.node)).map_or(Link::EMPTY, |node| node.link(at.slot()))
    }

    /// For a slot that is not empty.
    #[inline(always)]
    fn bounds(&self, at: ChildSlot) -> Aabb {
        self.node(Link::node(at.node)).map_or(Aabb::EMPTY, |node| node.bounds(at.slot()))
    }

    /// The boxes of a node's children.
    fn boxes_in(&self, node: u32) -> impl Iterator<Item = Aabb> {
        ChildSlot::all(node).filter(|at| self.link(*at) != Link::EMPTY).map(|at| self.bounds(at))
    }
}

pub(crate) trait Node: Copy {
    fn link(self, slot: usize) -> Link;

    /// For a slot that is not empty.
    fn bounds(self, slot: usize) -> Aabb;

    /// The boxes of all its children.
    #[inline(always)]
    fn boxes<L: Lanes>(self, lanes: L) -> Boxes<L> {
        Boxes::gather(lanes, self)
    }

    /// The same, with `low` at the faces that a ray comes to first and `high` at the others.
    #[inline(always)]
    fn boxes_along<L: Lanes>(self, lanes: L, octant: &Octant<L>) -> Boxes<L> {
        let (Boxes { low, high, valid }, [x, y, z]) = (self.boxes(lanes), octant.signs);
        Boxes {
            low: [x.select(low[0], high[0]), y.select(low[1], high[1]), z.select(low[2], high[2])],
            high: [x.select(high[0], low[0]), y.select(high[1], low[1]), z.select(high[2], low[2])],
            valid,
        }
    }
}

/// Eight boxes: the x, y and z of their two corners.
#[derive(Clone, Copy)]
pub(crate) struct Boxes<L: Lanes> {
    pub(crate) low: [F32x8<L>; 3],
    pub(crate) high: [F32x8<L>; 3],
    /// An empty slot either has [`Aabb::EMPTY`] or lacks its bit here.
    pub(crate) valid: u32,
}

impl<L: Lanes> Boxes<L> {
    /// From the children's boxes, one by one.
    #[inline(always)]
    pub(crate) fn gather(lanes: L, node: impl Node) -> Self {
        let (mut rows, mut valid) = ([[0.0; 8]; 6], 0);
        for slot in (0..8).filter(|slot| node.link(*slot) != Link::EMPTY) {
            let Aabb { min, max } = node.bounds(slot);
            for (row, face) in rows.iter_mut().zip([min.x, min.y, min.z, max.x, max.y, max.z]) {
                row[slot & 7] = face;
            }
            valid |= 1 << slot;
        }
        Self::from_rows(lanes, &rows, valid)
    }

    /// From the low x, y and z, and then the high ones.
    #[inline(always)]
    pub(crate) fn from_rows(lanes: L, rows: &[[f32; 8]; 6], valid: u32) -> Self {
        let low =
            [F32x8::new(lanes, rows[0]), F32x8::new(lanes, rows[1]), F32x8::new(lanes, rows[2])];
        let high =
            [F32x8::new(lanes, rows[3]), F32x8::new(lanes, rows[4]), F32x8::new(lanes, rows[5])];
        Self { low, high, valid }
    }

    /// Each box, scaled about the origin and then moved.
    #[inline(always)]
    pub(crate) fn scaled(self, scale: f32, Vec3 { x, y, z }: Vec3) -> Self {
        let Self { low: [lx, ly, lz], high: [hx, hy, hz], valid } = self;
        let low = [lx * scale + x, ly * scale + y, lz * scale + z];
        Self { low, high: [hx * scale + x, hy * scale + y, hz * scale + z], valid }
    }
}

/// Which way a ray runs along each axis, in the two forms that nodes want.
pub(crate) struct Octant<L: Lanes> {
    signs: [F32x8<L>; 3],
    /// How far the row of the first faces is from that of the low faces.
    pub(super) offsets: [usize; 3],
}

impl<L: Lanes> Octant<L> {
    /// `signs` is negative, and `backwards` has a bit, for each axis that the ray runs down.
    #[inline(always)]
    pub(crate) fn new(signs: [F32x8<L>; 3], backwards: u32) -> Self {
        let offset = |axis: usize| (backwards as usize >> axis & 1) * ROW;
        Self { signs, offsets: [offset(0), offset(1), offset(2)] }
    }
}
