//! Nodes with `f32` boxes: six rows of eight bounds, then a row of eight links.
//!
//! The rows are low x, high x, low y, high y, low z and high z, so that SIMD loads one face of
//! all eight children at once.

use glam::{Vec3, Vec4};

use super::{Boxes, Child, ChildSlot, Link};
use crate::bytes::{Encoded, all_finite, chunk, chunk_mut};
use crate::geometry::{Aabb, fold_each};

pub(crate) const ROW: usize = 32;
pub(crate) const NODE_LEN: usize = 7 * ROW;
const LINKS: usize = 6 * ROW;

/// An address counts this many bytes from the start of the tree.
pub(crate) const UNIT: usize = 16;

/// From the address of one node of a baked tree to the next.
pub(crate) const NODE_STEP: u32 = (NODE_LEN / UNIT) as u32;

#[inline(always)]
pub(crate) const fn offset(address: u32) -> usize {
    (address as usize).wrapping_mul(UNIT)
}

/// Which of an axis's two rows a ray comes to first, as an offset.
#[cfg(lanes)]
#[derive(Clone, Copy)]
pub(crate) struct Faces(usize);

#[cfg(lanes)]
impl Faces {
    /// `backwards` has a bit for each axis that the ray runs down.
    #[inline(always)]
    pub(crate) fn new(axis: usize, backwards: u32) -> Self {
        Self((backwards as usize >> axis & 1) * ROW)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(&'a [u8; NODE_LEN]);

impl<'a> Node<'a> {
    /// The low or the high faces of the children along an axis.
    #[inline(always)]
    pub(crate) fn faces(self, axis: usize, high: bool) -> &'a [u8; ROW] {
        chunk(self.0, (2 * axis + usize::from(high)) * ROW).unwrap_or(&[0; ROW])
    }

    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn first_faces(self, axis: usize, Faces(first): Faces) -> &'a [u8; ROW] {
        chunk(self.0, 2 * axis * ROW + first).unwrap_or(&[0; ROW])
    }

    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn last_faces(self, axis: usize, Faces(first): Faces) -> &'a [u8; ROW] {
        chunk(self.0, 2 * axis * ROW + (first ^ ROW)).unwrap_or(&[0; ROW])
    }

    #[inline(always)]
    pub(crate) fn link(self, slot: usize) -> Link {
        Link(u32::read(self.0, LINKS + 4 * (slot & 7)))
    }

    #[inline(always)]
    pub(crate) fn child_bounds(self, slot: usize) -> Aabb {
        let face = |axis, high| f32::read(self.faces(axis, high), 4 * (slot & 7));
        let corner = |high| Vec3::new(face(0, high), face(1, high), face(2, high));
        Aabb { min: corner(false), max: corner(true) }
    }

    /// The x, y and z of the low or the high corners of four children, from slot `first` on.
    #[inline(always)]
    pub(crate) fn corners(self, first: usize, high: bool) -> [Vec4; 3] {
        let four = |axis| Vec4::read(self.faces(axis, high), 4 * first);
        [four(0), four(1), four(2)]
    }

    /// The box around all the children.
    #[inline(always)]
    pub(crate) fn bounds(self) -> Aabb {
        let half = |row: usize, half: usize| Vec4::read(self.0, row * ROW + half * Vec4::LEN);
        let (low, high) =
            (|row| half(row, 0).min(half(row, 1)), |row| half(row, 0).max(half(row, 1)));
        let lowest = fold_each([low(0), low(2), low(4)], Vec4::min);
        Aabb::new(lowest, fold_each([high(1), high(3), high(5)], Vec4::max))
    }

    pub(crate) fn is_finite(self) -> bool {
        self.0.first_chunk::<LINKS>().is_some_and(|faces| all_finite(faces))
    }
}

/// The bytes of a tree of such nodes.
#[derive(Clone, Copy)]
pub(crate) struct Tree<'a>(pub(crate) &'a [u8]);

impl<'a> Tree<'a> {
    #[inline(always)]
    pub(crate) fn node(self, address: u32) -> Option<Node<'a>> {
        chunk(self.0, offset(address)).map(Node)
    }

    /// The same, from a link that is not to a leaf.
    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn node_at(self, link: Link) -> Option<Node<'a>> {
        chunk(self.0, Self::offset_near(link)).map(Node)
    }

    /// Where a node is, or eight bytes into a leaf. It costs less than taking the link apart.
    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn offset_near(link: Link) -> usize {
        (link.0 as usize).wrapping_mul(UNIT / 2)
    }

    pub(crate) fn child(self, at: ChildSlot) -> Child {
        Child { link: self.link(at), bounds: self.bounds(at) }
    }

    /// The box around all the children of a node.
    #[inline(always)]
    pub(crate) fn node_bounds(self, address: u32) -> Aabb {
        self.node(address).map_or(Aabb::EMPTY, Node::bounds)
    }
}

impl Boxes for Tree<'_> {
    #[inline(always)]
    fn rows(&self, node: u32) -> Option<Node<'_>> {
        self.node(node)
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.node(at.node).map_or(Link::EMPTY, |node| node.link(at.slot()))
    }

    #[inline(always)]
    fn bounds(&self, at: ChildSlot) -> Aabb {
        self.node(at.node).map_or(Aabb::EMPTY, |node| node.child_bounds(at.slot()))
    }
}

#[inline]
pub(crate) fn set_bounds(tree: &mut [u8], at: ChildSlot, Aabb { min, max }: &Aabb) {
    if let Some(node) = chunk_mut::<NODE_LEN>(tree, offset(at.node)) {
        for (row, face) in [min.x, max.x, min.y, max.y, min.z, max.z].into_iter().enumerate() {
            face.write(node, row * ROW + 4 * at.slot());
        }
    }
}

pub(crate) fn set_child(tree: &mut [u8], at: ChildSlot, child: &Child) {
    set_bounds(tree, at, &child.bounds);
    child.link.0.write(tree, offset(at.node).saturating_add(LINKS + 4 * at.slot()));
}

/// Fills a node with up to eight children.
pub(crate) fn set_node(tree: &mut [u8], address: u32, children: &[Child]) {
    for at in ChildSlot::all(address) {
        set_child(tree, at, children.get(at.slot()).unwrap_or(&Child::EMPTY));
    }
}
