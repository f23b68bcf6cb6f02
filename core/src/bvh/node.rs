//! Nodes with `f32` boxes, for instances, parts and meshes in the fast layout.
//!
//! A node is seven rows of eight words, so that SIMD loads one face of all its children at once:
//!
//! ```text
//! | low x | high x | low y | high y | low z | high z | links |
//! ```

use glam::{Vec3, Vec3A, Vec4};

use super::link::{Child, ChildSlot, Link};
use super::tree::{Boxes, Node, Octant, Tree};
use crate::bytes::{Encoded, all_finite, chunk, chunk_mut};
use crate::geometry::{Aabb, fold_each};
use crate::simd::{F32x8, Lanes, ROW, Row};

const LINKS: usize = 6 * ROW;

#[derive(Clone, Copy)]
pub(crate) struct FloatNode<'a>(&'a [u8; FloatNode::LEN]);

impl FloatNode<'static> {
    pub(crate) const LEN: usize = 7 * ROW;

    /// From the address of one node of a baked tree to the next.
    pub(crate) const STEP: u32 = (Self::LEN / FloatTree::UNIT) as u32;
}

impl<'a> FloatNode<'a> {
    /// The low faces along an axis at an `offset` of zero, and the high faces one row on.
    #[inline(always)]
    fn faces(self, axis: usize, offset: usize) -> &'a Row {
        chunk(self.0, 2 * axis * ROW + offset).unwrap_or(&[0; ROW])
    }

    #[inline(always)]
    fn corners<L: Lanes>(self, lanes: L, [x, y, z]: [usize; 3]) -> [F32x8<L>; 3] {
        let (x, y, z) = (self.faces(0, x), self.faces(1, y), self.faces(2, z));
        [F32x8::load(lanes, x), F32x8::load(lanes, y), F32x8::load(lanes, z)]
    }

    /// One child's box in every lane, turned as by [`Node::boxes_along`].
    #[inline(always)]
    pub(crate) fn box_along<L: Lanes>(self, lanes: L, octant: &Octant<L>, slot: usize) -> Boxes<L> {
        let face = |axis: usize, last: usize| {
            f32::read(self.faces(axis, (octant.offsets[axis % 3] ^ last) & ROW), 4 * (slot & 7))
        };
        let corner = |last| Vec3A::new(face(0, last), face(1, last), face(2, last));
        let (low, high) =
            (F32x8::splat_each(lanes, corner(0)), F32x8::splat_each(lanes, corner(ROW)));
        Boxes { low, high, valid: !0 }
    }

    /// The box around all the children.
    #[inline(always)]
    fn merged_bounds(self) -> Aabb {
        let half = |row: usize, half: usize| Vec4::read(self.0, row * ROW + half * Vec4::LEN);
        let (low, high) =
            (|row| half(row, 0).min(half(row, 1)), |row| half(row, 0).max(half(row, 1)));
        let lowest = fold_each([low(0), low(2), low(4)], Vec4::min);
        Aabb::new(lowest, fold_each([high(1), high(3), high(5)], Vec4::max))
    }
}

impl Node for FloatNode<'_> {
    #[inline(always)]
    fn link(self, slot: usize) -> Link {
        Link(u32::read(self.0, LINKS + 4 * (slot & 7)))
    }

    #[inline(always)]
    fn bounds(self, slot: usize) -> Aabb {
        let face = |axis, offset| f32::read(self.faces(axis, offset), 4 * (slot & 7));
        let corner = |offset| Vec3::new(face(0, offset), face(1, offset), face(2, offset));
        Aabb { min: corner(0), max: corner(ROW) }
    }

    #[inline(always)]
    fn boxes<L: Lanes>(self, lanes: L) -> Boxes<L> {
        Boxes { low: self.corners(lanes, [0; 3]), high: self.corners(lanes, [ROW; 3]), valid: !0 }
    }

    #[inline(always)]
    fn boxes_along<L: Lanes>(self, lanes: L, octant: &Octant<L>) -> Boxes<L> {
        let first @ [x, y, z] = octant.offsets;
        let last = [x ^ ROW, y ^ ROW, z ^ ROW];
        Boxes { low: self.corners(lanes, first), high: self.corners(lanes, last), valid: !0 }
    }
}

/// The bytes of a tree of such nodes.
#[derive(Clone, Copy)]
pub(crate) struct FloatTree<'a>(pub(crate) &'a [u8]);

impl FloatTree<'static> {
    /// An address counts this many bytes from the start of the tree.
    pub(crate) const UNIT: usize = 16;

    #[inline(always)]
    pub(crate) const fn offset(address: u32) -> usize {
        (address as usize).wrapping_mul(Self::UNIT)
    }

    /// Where a node is, or eight bytes into a leaf. It costs less than taking the link apart.
    #[inline(always)]
    const fn offset_near(link: Link) -> usize {
        (link.0 as usize).wrapping_mul(Self::UNIT / 2)
    }
}

impl<'a> FloatTree<'a> {
    #[inline(always)]
    pub(crate) fn float_node(self, link: Link) -> Option<FloatNode<'a>> {
        chunk(self.0, FloatTree::offset_near(link)).map(FloatNode)
    }

    pub(crate) fn child(self, at: ChildSlot) -> Child {
        Child { link: self.link(at), bounds: self.bounds(at) }
    }

    /// A bit for each child that is a node.
    #[inline(always)]
    pub(crate) fn inner_children(self, address: u32) -> u8 {
        self.float_node(Link::node(address)).map_or(0, |node| {
            (0..8).fold(0, |mask, slot| mask | u8::from(!node.link(slot).is_leaf()) << slot)
        })
    }

    /// The box around all the children of a node.
    #[inline(always)]
    pub(crate) fn node_bounds(self, address: u32) -> Aabb {
        self.float_node(Link::node(address)).map_or(Aabb::EMPTY, FloatNode::merged_bounds)
    }

    pub(crate) fn node_is_valid(self, address: u32) -> bool {
        chunk::<{ FloatNode::LEN }>(self.0, FloatTree::offset(address))
            .and_then(|node| node.first_chunk::<LINKS>())
            .is_some_and(|faces| all_finite(faces))
    }
}

impl Tree for FloatTree<'_> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl Node> {
        self.float_node(link)
    }

    #[inline(always)]
    fn prefetch(&self, lanes: impl Lanes, link: Link) {
        let first = self.0.as_ptr().wrapping_add(FloatTree::offset_near(link));
        for line in 0..4 {
            lanes.prefetch(first.wrapping_add(64 * line));
        }
    }
}

/// The same, to change.
pub(crate) struct FloatTreeMut<'a>(pub(crate) &'a mut [u8]);

impl FloatTreeMut<'_> {
    #[inline]
    pub(crate) fn set_bounds(&mut self, at: ChildSlot, Aabb { min, max }: &Aabb) {
        if let Some(node) = chunk_mut::<{ FloatNode::LEN }>(self.0, FloatTree::offset(at.node)) {
            for (row, face) in [min.x, max.x, min.y, max.y, min.z, max.z].into_iter().enumerate() {
                face.write(node, row * ROW + 4 * at.slot());
            }
        }
    }

    #[inline]
    pub(crate) fn set_child(&mut self, at: ChildSlot, child: &Child) {
        self.set_bounds(at, &child.bounds);
        let link = FloatTree::offset(at.node).saturating_add(LINKS + 4 * at.slot());
        child.link.0.write(self.0, link);
    }

    /// Empties every slot of a node.
    #[inline]
    pub(crate) fn clear_node(&mut self, address: u32) {
        const EMPTY: [[[u8; 4]; 8]; 7] = {
            let (low, high) = (Aabb::EMPTY.min.x.to_le_bytes(), Aabb::EMPTY.max.x.to_le_bytes());
            let (low, high) = ([low; 8], [high; 8]);
            [low, high, low, high, low, high, [Link::EMPTY.0.to_le_bytes(); 8]]
        };
        if let Some(node) = chunk_mut::<{ FloatNode::LEN }>(self.0, FloatTree::offset(address)) {
            node.copy_from_slice(EMPTY.as_flattened().as_flattened());
        }
    }

    /// Fills a node with up to eight children.
    pub(crate) fn set_node(&mut self, address: u32, children: &[Child]) {
        for at in ChildSlot::all(address) {
            self.set_child(at, children.get(at.slot()).unwrap_or(&Child::EMPTY));
        }
    }
}
