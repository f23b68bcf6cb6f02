//! The `compact` layout: positions on a 16-bit grid, 8-bit boxes, and leaves only as long as they
//! need to be. An address is a byte offset, and all coordinates here are grid coordinates.
//!
//! A node measures its children in cubic cells of 2^shift grid steps, from its own origin. For each
//! of the six faces of its cube it has a row of eight *insets*: how many cells each child keeps
//! clear of that face.
//!
//! ```text
//! bytes:      6       1       1       8       8        32      8 × 4
//! node:  | origin | shift | count | low x | high x | y and z | links |
//!
//! bytes:                   1                        6 each    4 each
//! leaf:  | triangles − 1 in bits 4–6, vertices − 1 | x, y, z | Corners |
//! ```

use glam::{Vec3, Vec3A};

use super::cluster::{self, Cluster, Corners, TriangleTree};
use super::grid::Grid;
use crate::bvh::{self, Boxes, Child, Link, Node as _};
use crate::bytes::{Encoded, Field, Writer, chunk, chunk_mut};
use crate::geometry::float::{cross, magnitude};
use crate::geometry::{Aabb, Axis};
use crate::simd::{F32x8, Lanes, ROW, Row};

/// Without the feature it has no values, so no code that is given one is compiled in.
#[cfg(feature = "compact")]
#[derive(Clone, Copy)]
pub(super) struct Enabled;
#[cfg(not(feature = "compact"))]
pub(super) type Enabled = core::convert::Infallible;

#[cfg(feature = "compact")]
pub(super) const ENABLED: Option<Enabled> = Some(Enabled);
#[cfg(not(feature = "compact"))]
pub(super) const ENABLED: Option<Enabled> = None;

const ORIGIN: Field<[u16; 3]> = Field::at(0);
const SHIFT: Field<u8> = ORIGIN.next();
const COUNT: Field<u8> = SHIFT.next();
const ROWS: usize = COUNT.end();
const LINKS: usize = ROWS + 3 * 16;
pub(super) const NODE_LEN: usize = LINKS + 8 * 4;

/// Cells of this size span the whole grid.
const MAX_SHIFT: u8 = 9;
/// The side of a node's cube, in cells.
pub(crate) const CELLS: i32 = 255;

/// One of the six faces of a node's cube.
#[derive(Clone, Copy)]
pub(crate) struct Face(u8);

impl Face {
    #[inline(always)]
    pub(crate) fn new(axis: usize, high: bool) -> Self {
        Self((16 * axis + 8 * usize::from(high)) as u8)
    }

    #[inline(always)]
    pub(crate) fn opposite(self) -> Self {
        Self(self.0 ^ 8)
    }

    /// Where its row is. The mask shows the compiler that this is inside the node.
    #[inline(always)]
    fn row(self) -> usize {
        ROWS + usize::from(self.0 & 0x38)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'a>(&'a [u8; NODE_LEN]);

impl<'a> Node<'a> {
    #[inline(always)]
    pub(crate) fn origin(self, axis: usize) -> i32 {
        u16::read(self.0, 2 * axis).into()
    }

    #[inline(always)]
    pub(crate) fn shift(self) -> u32 {
        u32::from(SHIFT.get(self.0) & 15)
    }

    /// The children fill the first slots.
    #[inline(always)]
    pub(crate) fn count(self) -> usize {
        COUNT.get(self.0).into()
    }

    #[inline(always)]
    pub(crate) fn insets(self, face: Face) -> &'a [u8; 8] {
        chunk(self.0, face.row()).unwrap_or(&[0; 8])
    }

    /// The lowest and the highest coordinate of a child along an axis.
    #[inline(always)]
    fn span(self, axis: usize, slot: usize) -> (i32, i32) {
        let inset = |high| i32::from(self.insets(Face::new(axis, high))[slot & 7]);
        let place = |cells: i32| self.origin(axis) + (cells << self.shift());
        (place(inset(false)), place(CELLS - inset(true)))
    }

    /// The same for all the children. These are whole numbers below 2²⁴, so nothing is rounded.
    #[inline(always)]
    fn spans<L: Lanes>(self, axis: usize, cell: F32x8<L>) -> (F32x8<L>, F32x8<L>) {
        let lanes = cell.lanes();
        let low = F32x8::splat(lanes, self.origin(axis) as f32);
        let high = cell.mul_add(F32x8::splat(lanes, CELLS as f32), low);
        (
            F32x8::widen(lanes, self.insets(Face::new(axis, false))).mul_add(cell, low),
            F32x8::widen(lanes, self.insets(Face::new(axis, true))).mul_add(cell * -1.0, high),
        )
    }

    pub(super) fn is_valid(self) -> bool {
        let used = |slot| (self.link(slot) != Link::EMPTY) == (slot < self.count());
        SHIFT.get(self.0) <= MAX_SHIFT && self.count() <= 8 && (0..8).all(used)
    }
}

impl bvh::Node for Node<'_> {
    #[inline(always)]
    fn link(self, slot: usize) -> Link {
        Link(u32::read(self.0, LINKS + 4 * (slot & 7)))
    }

    #[inline]
    fn bounds(self, slot: usize) -> Aabb {
        let [x, y, z] = [self.span(0, slot), self.span(1, slot), self.span(2, slot)];
        Aabb::new([x.0 as f32, y.0 as f32, z.0 as f32], [x.1 as f32, y.1 as f32, z.1 as f32])
    }

    #[inline(always)]
    fn boxes<L: Lanes>(self, lanes: L) -> Boxes<L> {
        let cell = F32x8::splat(lanes, f32::from_bits(1_f32.to_bits() + (self.shift() << 23)));
        let (x, y, z) = (self.spans(0, cell), self.spans(1, cell), self.spans(2, cell));
        Boxes { low: [x.0, y.0, z.0], high: [x.1, y.1, z.1], valid: !(!0 << (self.count() & 15)) }
    }
}

pub(super) fn write_node(tree: &mut [u8], address: u32, children: &[Child]) {
    let Some(node) = chunk_mut::<NODE_LEN>(tree, address as usize) else { return };
    let bounds = Child::bounds_of(children);
    let longest = magnitude(bounds.size()) as u32;
    let shift =
        (0..MAX_SHIFT).find(|shift| longest <= (CELLS as u32) << shift).unwrap_or(MAX_SHIFT);
    *node = [0; NODE_LEN];
    ORIGIN.set(node, Grid::encode(bounds.min));
    SHIFT.set(node, shift);
    COUNT.set(node, children.len() as u8);
    for slot in 0..8 {
        children.get(slot).map_or(Link::EMPTY, |child| child.link).0.write(node, LINKS + 4 * slot);
    }
    for (slot, child) in children.iter().enumerate() {
        let lows = Grid::encode(child.bounds.min - bounds.min);
        let highs = Grid::encode(child.bounds.max - bounds.min);
        for (axis, (low, high)) in lows.into_iter().zip(highs).enumerate() {
            let (low, high) = (u32::from(low) >> shift, u32::from(high).div_ceil(1 << shift));
            (low as u8).write(node, Face::new(axis, false).row() + slot);
            (CELLS as u8 - high as u8).write(node, Face::new(axis, true).row() + slot);
        }
    }
}

const VERTEX_LEN: usize = 6;
const MAX_LEAF_LEN: usize = 1 + 8 * VERTEX_LEN + ROW;

/// A leaf, and as much of what follows it as a full one would take up. So no read is out of range,
/// and SIMD can take eight of everything.
#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a>(&'a [u8; MAX_LEAF_LEN]);

impl<'a> Leaf<'a> {
    #[inline(always)]
    pub(crate) fn vertex_count(self) -> usize {
        usize::from(self.0[0] & 7) + 1
    }

    #[inline(always)]
    pub(crate) fn triangle_count(self) -> usize {
        usize::from(self.0[0] >> 4 & 7) + 1
    }

    /// The coordinate of a vertex along an axis.
    #[inline(always)]
    pub(crate) fn coordinate(self, vertex: usize, axis: Axis) -> u16 {
        u16::read(self.0, 1 + VERTEX_LEN * (vertex & 7) + 2 * axis as usize)
    }

    #[inline(always)]
    fn triangle_row(self) -> &'a Row {
        chunk(self.0, 1 + VERTEX_LEN * self.vertex_count()).unwrap_or(&[0; ROW])
    }
}

impl cluster::Leaf for Leaf<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> Vec3 {
        let along = |axis| self.coordinate(index, axis);
        Grid::decode([along(Axis::X), along(Axis::Y), along(Axis::Z)])
    }

    /// For a lane below the number of triangles.
    #[inline(always)]
    fn corners(&self, lane: usize) -> Corners {
        Corners(u32::read(self.triangle_row(), 4 * (lane & 7)))
    }

    #[inline(always)]
    fn id(&self, lane: usize) -> u32 {
        self.corners(lane).id(0)
    }

    #[inline(always)]
    fn coordinates<L: Lanes>(&self, lanes: L, axis: Axis) -> F32x8<L> {
        F32x8::widen_strided(lanes, chunk(self.0, 1 + 2 * axis as usize).unwrap_or(&[0; _]))
    }

    #[inline(always)]
    fn triangles(&self, _: impl Lanes) -> (Row, u32) {
        (*self.triangle_row(), !(!0 << self.triangle_count()))
    }

    /// On the grid, it can neither overflow nor underflow.
    #[inline(always)]
    fn perpendicular(&self, [a, b, c]: [Vec3A; 3]) -> Option<Vec3A> {
        Some(cross(b - a, c - a))
    }
}

/// Returns the leaf's length.
pub(super) fn write_leaf(tree: &mut [u8], address: u32, leaf: &Cluster) -> u32 {
    let mut out = Writer::new(tree.get_mut(address as usize..).unwrap_or_default());
    let (vertices, triangles) = (leaf.vertex_count(), leaf.lanes().count());
    out.put((vertices.saturating_sub(1) | triangles.saturating_sub(1) << 4) as u8);
    leaf.vertices.iter().take(vertices).for_each(|vertex| out.put(Grid::encode(*vertex)));
    leaf.lanes().for_each(|(_, corners)| out.put(corners.0));
    out.position() as u32
}

#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    /// To the end of the file.
    pub(super) bytes: &'a [u8],
    /// Encoded, since rays read it only once.
    pub(super) grid: &'a [u8; Grid::LEN],
    pub(super) enabled: Enabled,
}

impl<'a> Tree<'a> {
    #[inline(always)]
    pub(crate) fn grid(&self) -> Grid {
        Grid::read(self.grid, 0)
    }

    #[inline(always)]
    pub(crate) fn compact_node(&self, address: u32) -> Option<Node<'a>> {
        self.bytes.get(address as usize..)?.first_chunk().map(Node)
    }

    #[inline(always)]
    pub(crate) fn compact_leaf(&self, address: u32) -> Option<Leaf<'a>> {
        self.bytes.get(address as usize..)?.first_chunk().map(Leaf)
    }

    /// A leaf, in the mesh's space.
    pub(super) fn cluster(&self, address: u32) -> Cluster {
        use cluster::Leaf as _;
        let Some(leaf) = self.compact_leaf(address) else { return Cluster::EMPTY };
        let (grid, vertices, triangles) = (self.grid(), leaf.vertex_count(), leaf.triangle_count());
        let vertex = |index| grid.position(leaf.vertex(if index < vertices { index } else { 0 }));
        let corners = |lane| if lane < triangles { leaf.corners(lane) } else { Corners::NONE };
        Cluster {
            vertices: core::array::from_fn(vertex),
            triangles: core::array::from_fn(corners),
            ..Cluster::EMPTY
        }
    }

    /// Whether the triangle of a leaf with this index in the source lies in a line on the grid.
    pub(super) fn is_degenerate(&self, address: u32, id: u32) -> bool {
        use cluster::Leaf as _;
        self.compact_leaf(address).is_some_and(|leaf| {
            (0..leaf.triangle_count())
                .any(|lane| leaf.id(lane) == id && leaf.triangle(lane).is_degenerate())
        })
    }

    /// The length of a leaf, if it is sound for a mesh with this many triangles.
    pub(super) fn check_leaf(&self, address: u32, triangles: u32) -> Option<u32> {
        use cluster::Leaf as _;
        let leaf = self.compact_leaf(address)?;
        let in_range = |lane| {
            let [a, b, c] = leaf.corners(lane).vertices();
            leaf.id(lane) < triangles && a.max(b).max(c) < leaf.vertex_count()
        };
        let len = 1 + VERTEX_LEN * leaf.vertex_count() + 4 * leaf.triangle_count();
        (0..leaf.triangle_count()).all(in_range).then_some(len as u32)
    }
}

impl bvh::Tree for Tree<'_> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl bvh::Node> {
        self.compact_node(link.address())
    }

    #[inline(always)]
    fn prefetch(&self, lanes: impl Lanes, link: Link) {
        let first = self.bytes.as_ptr().wrapping_add(link.address() as usize);
        lanes.prefetch(first);
        lanes.prefetch(first.wrapping_add(64));
    }
}

impl TriangleTree for Tree<'_> {
    #[inline(always)]
    fn leaf(&self, address: u32) -> Option<impl cluster::Leaf> {
        self.compact_leaf(address)
    }

    #[inline(always)]
    fn unpadded_size(&self) -> f32 {
        Grid::MAX
    }
}
