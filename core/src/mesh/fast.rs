//! The `fast` layout: [`FloatNode`]s, then leaves of two cache lines each.
//!
//! A leaf is four rows of eight words:
//!
//! ```text
//! | x of each vertex | y | z | the Corners of each triangle |
//! ```

use core::num::NonZeroU32;

use glam::{Vec3, Vec3A};

use super::cluster::{self, Cluster, Corners, TriangleTree};
use crate::bvh::{self, FloatNode, FloatTree, Link};
use crate::bytes::{Encoded, Writer, all_finite, chunk, chunk_mut};
use crate::format::{File, Span};
use crate::geometry::float::ROUNDING;
use crate::geometry::{Aabb, Axis, Triangle, perpendicular};
use crate::simd::{F32x8, Lanes, ROW, Row};

/// Without the feature it has no values, so no code that is given one is compiled in.
#[cfg(feature = "fast")]
#[derive(Clone, Copy)]
pub(super) struct Enabled;
#[cfg(not(feature = "fast"))]
pub(super) type Enabled = core::convert::Infallible;

#[cfg(feature = "fast")]
pub(super) const ENABLED: Option<Enabled> = Some(Enabled);
#[cfg(not(feature = "fast"))]
pub(super) const ENABLED: Option<Enabled> = None;

const LEAF_LEN: usize = 4 * ROW;

/// From the address of one leaf to the next.
const LEAF_STEP: u32 = (LEAF_LEN / FloatTree::UNIT) as u32;

/// The address of the first leaf of a tree with this many nodes.
#[inline]
pub(super) fn first_leaf(nodes: u32) -> u32 {
    nodes.saturating_mul(FloatNode::STEP).saturating_add(LEAF_STEP - 1) & !(LEAF_STEP - 1)
}

/// The address of the `nth` leaf of such a tree.
#[inline(always)]
pub(super) fn leaf_address(nodes: u32, nth: usize) -> u32 {
    first_leaf(nodes).wrapping_add((nth as u32).wrapping_mul(LEAF_STEP))
}

/// The reverse. The address at which the tree ends gives the number of its leaves.
#[inline(always)]
pub(super) fn leaf_number(nodes: u32, address: u32) -> u32 {
    address.wrapping_sub(first_leaf(nodes)) / LEAF_STEP
}

/// The length in bytes of a tree.
pub(crate) fn tree_len(nodes: u32, leaves: u32) -> usize {
    let units = (leaves as usize).saturating_mul(LEAF_STEP as usize);
    units.saturating_add(first_leaf(nodes) as usize).saturating_mul(FloatTree::UNIT)
}

/// The length in bytes of the high bits of a tree of `len` bytes.
pub(crate) fn high_bits_len(len: usize, triangles: usize) -> usize {
    if triangles > 1 << Corners::ID_BITS { len / FloatTree::UNIT } else { 0 }
}

#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    /// To the end of the file.
    pub(super) nodes: FloatTree<'a>,
    /// Encoded, since few meshes need them: the spans of the tree and of its high bits.
    pub(super) spans: &'a [u8; 2 * Span::LEN],
    pub(super) unpadded_size: f32,
    pub(super) enabled: Enabled,
}

impl<'a> Tree<'a> {
    #[inline(always)]
    pub(crate) fn nodes(&self) -> FloatTree<'a> {
        self.nodes
    }

    #[inline(always)]
    fn fast_leaf(&self, address: u32) -> Option<Leaf<'a>> {
        let rows = chunk(self.nodes.0, FloatTree::offset(address))?;
        Some(Leaf { rows, address, tree: *self })
    }

    /// One that needs high bits has none.
    pub(crate) fn bookmark(&self) -> Bookmark {
        let (tree, high_bits) = (Span::read(self.spans, 0), Span::read(self.spans, Span::LEN));
        let start = NonZeroU32::new(tree.start).filter(|_| high_bits.len == 0);
        Bookmark([start.map(|start| (start, self.unpadded_size)); _])
    }

    /// For a mesh of over 2²³ triangles, the rest of the index of each triangle of a leaf.
    #[inline(always)]
    pub(super) fn high_bits(&self, address: u32) -> [u8; 8] {
        let (tree, table) = (Span::read(self.spans, 0), Span::read(self.spans, Span::LEN));
        if table.len == 0 {
            return [0; 8];
        }
        let table = Span { start: table.start.wrapping_sub(tree.start), ..table };
        chunk(table.of(self.nodes.0), address as usize).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn cluster(&self, address: u32) -> Cluster {
        use cluster::Leaf as _;
        self.fast_leaf(address).map_or(Cluster::EMPTY, |leaf| Cluster {
            vertices: core::array::from_fn(|index| leaf.vertex(index)),
            triangles: core::array::from_fn(|lane| leaf.corners(lane)),
            high_bits: self.high_bits(address),
            mirrored: 0,
        })
    }

    /// The length of a leaf in addresses, if it is sound for a mesh with this many triangles.
    pub(super) fn check_leaf(&self, address: u32, triangles: u32) -> Option<u32> {
        use cluster::Leaf as _;
        let leaf = self.fast_leaf(address)?;
        let high_bits: [u8; 8] = self.high_bits(address);
        let last = (0..8).fold(0, |last, lane| leaf.corners(lane).id(high_bits[lane]).max(last));
        let is_finite = leaf.rows.first_chunk::<{ 3 * ROW }>().is_some_and(|rows| all_finite(rows));
        (is_finite && last < triangles).then_some(LEAF_STEP)
    }
}

impl bvh::Tree for Tree<'_> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl bvh::Node> {
        self.nodes.float_node(link)
    }

    #[inline(always)]
    fn prefetch(&self, lanes: impl Lanes, link: Link) {
        self.nodes.prefetch(lanes, link);
    }
}

impl TriangleTree for Tree<'_> {
    #[inline(always)]
    fn leaf(&self, address: u32) -> Option<impl cluster::Leaf> {
        self.fast_leaf(address)
    }

    #[inline(always)]
    fn unpadded_size(&self) -> f32 {
        self.unpadded_size
    }
}

/// Where to find a tree again in its file. Only SIMD is quick enough to notice the saving.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark([Option<(NonZeroU32, f32)>; cfg!(simd) as usize]);

impl Bookmark {
    pub(crate) const NONE: Self = Self([None; _]);

    #[inline(always)]
    pub(crate) fn tree(self, file: File<'_>) -> Option<Tree<'_>> {
        let (start, unpadded_size) = (*self.0.first()?)?;
        let nodes = FloatTree(file.0.get((start.get() as usize).wrapping_mul(4)..)?);
        ENABLED.map(|enabled| Tree { nodes, spans: &[0; _], unpadded_size, enabled })
    }
}

#[derive(Clone, Copy)]
struct Leaf<'a> {
    rows: &'a [u8; LEAF_LEN],
    address: u32,
    tree: Tree<'a>,
}

impl Leaf<'_> {
    /// The mask shows the compiler that it is inside the leaf.
    #[inline(always)]
    fn row(&self, index: usize) -> &Row {
        chunk(self.rows, (index & 3) * ROW).unwrap_or(&[0; ROW])
    }
}

impl cluster::Leaf for Leaf<'_> {
    #[inline(always)]
    fn vertex(&self, index: usize) -> Vec3 {
        let along = |axis| f32::read(self.row(axis), 4 * (index & 7));
        Vec3::new(along(0), along(1), along(2))
    }

    #[inline(always)]
    fn corners(&self, lane: usize) -> Corners {
        Corners(u32::read(self.row(3), 4 * (lane & 7)))
    }

    #[inline(always)]
    fn id(&self, lane: usize) -> u32 {
        let high_bits = u64::from_le_bytes(self.tree.high_bits(self.address));
        self.corners(lane).id((high_bits >> (8 * (lane & 7))) as u8)
    }

    #[inline(always)]
    fn coordinates<L: Lanes>(&self, lanes: L, axis: Axis) -> F32x8<L> {
        F32x8::load(lanes, self.row(axis as usize))
    }

    #[inline(always)]
    fn triangles(&self, lanes: impl Lanes) -> (Row, u32) {
        (*self.row(3), lanes.nonzero(self.row(3)))
    }

    #[inline(always)]
    fn perpendicular(&self, corners: [Vec3A; 3]) -> Option<Vec3A> {
        Some(perpendicular(corners))
    }
}

/// A leaf, to change.
pub(super) struct LeafMut<'a>(&'a mut [u8; LEAF_LEN]);

impl<'a> LeafMut<'a> {
    #[inline(always)]
    pub(super) fn new(tree: &'a mut [u8], address: u32) -> Option<Self> {
        chunk_mut(tree, FloatTree::offset(address)).map(Self)
    }

    #[inline(always)]
    fn row(&self, index: usize) -> &Row {
        chunk(self.0, index * ROW).unwrap_or(&[0; ROW])
    }

    #[inline(always)]
    pub(super) fn vertices<L: Lanes>(&self, lanes: L) -> [F32x8<L>; 3] {
        let [x, y, z] = [self.row(0), self.row(1), self.row(2)];
        [F32x8::load(lanes, x), F32x8::load(lanes, y), F32x8::load(lanes, z)]
    }

    #[inline(always)]
    pub(super) fn triangles(&self) -> &Row {
        self.row(3)
    }

    /// For a leaf from [`write_indexed_leaf`].
    #[inline(always)]
    pub(super) fn look_up_vertices(&mut self, position: &impl Fn(u32) -> Vec3) {
        for index in 0..8 {
            self.set_vertex(index, (*position)(u32::read(self.row(0), 4 * index)));
        }
    }

    #[inline(always)]
    pub(super) fn set_vertex(&mut self, index: usize, Vec3 { x, y, z }: Vec3) {
        for (row, along) in [x, y, z].into_iter().enumerate() {
            along.write(self.0, row * ROW + 4 * (index & 7));
        }
    }

    #[inline(always)]
    pub(super) fn set_triangles(&mut self, triangles: &Row) {
        self.0.last_chunk_mut().into_iter().for_each(|row| *row = *triangles);
    }

    /// Returns whether it was.
    #[cold]
    pub(super) fn strike_if_degenerate(&mut self, lane: usize) -> bool {
        let corners = Corners(u32::read(self.triangles(), 4 * lane)).vertices();
        let vertex =
            |index: usize| [0, 1, 2].map(|axis| f32::read(self.row(axis), 4 * index)).into();
        let is_degenerate = Triangle { corners: corners.map(vertex) }.is_degenerate();
        if is_degenerate {
            Corners::NONE.0.write(self.0, 3 * ROW + 4 * lane);
        }
        is_degenerate
    }
}

/// The box that is stored for a leaf: with the margin for its own coordinates, rounded outwards.
/// The boxes above it need no more, since a ray that passes a box's test passes any larger box's.
pub(super) fn with_margin(bounds: &Aabb) -> Aabb {
    let Aabb { min, max } = bounds.grown(ROUNDING * bounds.magnitude());
    Aabb { min: min.map(f32::next_down), max: max.map(f32::next_up) }
}

/// Returns the leaf's length in addresses.
pub(super) fn write_leaf(
    tree: &mut [u8],
    high_bits: &mut [u8],
    address: u32,
    leaf: &Cluster,
) -> u32 {
    if let Some(rows) = chunk_mut::<LEAF_LEN>(tree, FloatTree::offset(address)) {
        let mut out = Writer::new(rows);
        leaf.vertices.iter().for_each(|vertex| out.put(vertex.x));
        leaf.vertices.iter().for_each(|vertex| out.put(vertex.y));
        leaf.vertices.iter().for_each(|vertex| out.put(vertex.z));
        leaf.triangles.iter().for_each(|corners| out.put(corners.0));
    }
    if let Some(bytes) = chunk_mut(high_bits, address as usize) {
        *bytes = leaf.high_bits;
    }
    LEAF_STEP
}

/// The same, with the index of each vertex in place of its x.
#[inline]
pub(super) fn write_indexed_leaf(
    tree: &mut [u8],
    all_high_bits: &mut [u8],
    address: u32,
    (vertices, triangles, high_bits): (&[u32; 8], &[Corners; 8], [u8; 8]),
) -> u32 {
    if let Some(rows) = chunk_mut::<LEAF_LEN>(tree, FloatTree::offset(address)) {
        let mut out = Writer::new(rows);
        vertices.iter().for_each(|vertex| out.put(*vertex));
        out.skip(2 * ROW);
        triangles.iter().for_each(|corners| out.put(corners.0));
    }
    if let Some(bytes) = chunk_mut(all_high_bits, address as usize) {
        *bytes = high_bits;
    }
    LEAF_STEP
}
