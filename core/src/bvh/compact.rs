//! The `compact` layout: positions on a 16-bit grid, 8-bit boxes, and leaves only as long as they
//! need to be. An address is a byte offset, and all coordinates here are grid coordinates.

use glam::Vec3;

use super::{Child, ChildSlot, Cluster, Corners, Link};
use crate::bytes::{Encoded, Field, Writer, chunk, chunk_mut, encode_struct};
use crate::geometry::float::{clamp, magnitude, max};
use crate::geometry::{Aabb, LocalRay};

/// The highest grid coordinate.
pub(crate) const GRID_MAX: f32 = 65535.0;

/// A cubic grid over a mesh's space.
#[derive(Clone, Copy)]
pub(crate) struct Grid {
    pub(crate) origin: Vec3,
    pub(crate) step: f32,
    steps_per_unit: f32,
}
encode_struct!(Grid { origin: Vec3, step: f32, steps_per_unit: f32 });

impl Grid {
    pub(crate) fn over(bounds: &Aabb) -> Self {
        let bounds = if bounds.is_empty() { Aabb::new(Vec3::ZERO, Vec3::ZERO) } else { *bounds };
        let step = max(magnitude(bounds.size()) / GRID_MAX, 1e-30);
        Self { origin: bounds.min, step, steps_per_unit: 1.0 / step }
    }

    /// A position in grid coordinates, not rounded.
    #[inline(always)]
    pub(crate) fn measure(&self, position: Vec3) -> Vec3 {
        (position - self.origin) * self.steps_per_unit
    }

    /// The nearest grid point.
    #[inline]
    pub(crate) fn round(&self, position: Vec3) -> Vec3 {
        self.measure(position).map(|along| f32::from(clamp(along + 0.5, 0.0, GRID_MAX) as u16))
    }

    #[inline(always)]
    pub(crate) fn position(&self, point: Vec3) -> Vec3 {
        self.origin + point * self.step
    }

    #[inline(always)]
    pub(crate) fn bounds(&self, on_grid: &Aabb) -> Aabb {
        Aabb { min: self.position(on_grid.min), max: self.position(on_grid.max) }
    }

    /// The same line in grid coordinates, with distances unchanged.
    #[inline(always)]
    pub(crate) fn localize(&self, line: &LocalRay) -> LocalRay {
        LocalRay {
            origin: self.measure(line.origin),
            direction: line.direction * self.steps_per_unit,
        }
    }
}

#[inline(always)]
pub(crate) fn to_point([x, y, z]: [u16; 3]) -> Vec3 {
    Vec3::new(x.into(), y.into(), z.into())
}

#[inline(always)]
pub(crate) fn from_point(point: Vec3) -> [u16; 3] {
    [point.x as u16, point.y as u16, point.z as u16]
}

// A node measures its children in cubic cells of 2^SHIFT grid steps, from its own ORIGIN.
const ORIGIN: Field<[u16; 3]> = Field::at(0);
const SHIFT: Field<u8> = ORIGIN.next();
const COUNT: Field<u8> = SHIFT.next();
/// Six rows, for the low and the high face of x, y and z. Each has the *insets* of the eight
/// children, a byte each: how many cells they keep clear of that face of the node's cube.
const ROWS: usize = COUNT.end();
const LINKS: usize = ROWS + 3 * 16;
pub(crate) const NODE_LEN: usize = LINKS + 8 * 4;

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

    #[inline(always)]
    pub(crate) fn link(self, slot: usize) -> Link {
        Link(u32::read(self.0, LINKS + 4 * (slot & 7)))
    }

    #[inline]
    pub(crate) fn child_bounds(self, slot: usize) -> Aabb {
        let [x, y, z] = [self.span(0, slot), self.span(1, slot), self.span(2, slot)];
        Aabb::new([x.0 as f32, y.0 as f32, z.0 as f32], [x.1 as f32, y.1 as f32, z.1 as f32])
    }

    pub(crate) fn is_valid(self) -> bool {
        let used = |slot| (self.link(slot) != Link::EMPTY) == (slot < self.count());
        SHIFT.get(self.0) <= MAX_SHIFT && self.count() <= 8 && (0..8).all(used)
    }
}

pub(crate) fn set_node(tree: &mut [u8], address: u32, children: &[Child]) {
    let Some(node) = chunk_mut::<NODE_LEN>(tree, address as usize) else { return };
    let bounds = Child::bounds_of(children);
    let longest = magnitude(bounds.size()) as u32;
    let shift =
        (0..MAX_SHIFT).find(|shift| longest <= (CELLS as u32) << shift).unwrap_or(MAX_SHIFT);
    *node = [0; NODE_LEN];
    ORIGIN.set(node, from_point(bounds.min));
    SHIFT.set(node, shift);
    COUNT.set(node, children.len() as u8);
    for slot in 0..8 {
        children.get(slot).map_or(Link::EMPTY, |child| child.link).0.write(node, LINKS + 4 * slot);
    }
    for (slot, child) in children.iter().enumerate() {
        let lows = from_point(child.bounds.min - bounds.min);
        let highs = from_point(child.bounds.max - bounds.min);
        for (axis, (low, high)) in lows.into_iter().zip(highs).enumerate() {
            let (low, high) = (u32::from(low) >> shift, u32::from(high).div_ceil(1 << shift));
            (low as u8).write(node, Face::new(axis, false).row() + slot);
            (CELLS as u8 - high as u8).write(node, Face::new(axis, true).row() + slot);
        }
    }
}

/// A leaf: a byte with its two counts, less one, in four bits each; the vertices; the triangles.
#[derive(Clone, Copy)]
pub(crate) struct Leaf<'a> {
    pub(crate) vertices: &'a [[u8; 6]],
    pub(crate) triangles: &'a [[u8; 4]],
}

impl Leaf<'_> {
    pub(crate) fn len(&self) -> usize {
        1 + 6 * self.vertices.len() + 4 * self.triangles.len()
    }

    #[inline(always)]
    pub(crate) fn vertex(&self, index: usize) -> Vec3 {
        self.vertices.get(index).map_or(Vec3::ZERO, |vertex| to_point(Encoded::read(vertex, 0)))
    }

    #[inline(always)]
    pub(crate) fn triangle(&self, lane: usize) -> Option<Corners> {
        self.triangles.get(lane).map(|word| Corners(u32::from_le_bytes(*word)))
    }

    #[inline(always)]
    pub(crate) fn corners(&self) -> impl DoubleEndedIterator<Item = Corners> {
        self.triangles.iter().map(|word| Corners(u32::from_le_bytes(*word)))
    }
}

pub(crate) fn write_leaf(out: &mut Writer<'_>, cluster: &Cluster) {
    let (vertices, triangles) = (cluster.vertex_count(), cluster.lanes().count());
    out.put((vertices.saturating_sub(1) | triangles.saturating_sub(1) << 4) as u8);
    cluster.vertices.iter().take(vertices).for_each(|vertex| out.put(from_point(*vertex)));
    cluster.lanes().for_each(|(_, corners)| out.put(corners.0));
}

#[derive(Clone, Copy)]
pub(crate) struct Tree<'a> {
    pub(crate) bytes: &'a [u8],
    /// Encoded, since rays read it only once.
    pub(crate) grid: &'a [u8; Grid::LEN],
}

impl<'a> Tree<'a> {
    #[inline(always)]
    pub(crate) fn grid(&self) -> Grid {
        Grid::read(self.grid, 0)
    }

    #[inline(always)]
    pub(crate) fn node(&self, address: u32) -> Option<Node<'a>> {
        self.bytes.get(address as usize..)?.first_chunk().map(Node)
    }

    #[inline(always)]
    pub(crate) fn link(&self, at: ChildSlot) -> Link {
        self.node(at.node).map_or(Link::EMPTY, |node| node.link(at.slot()))
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, address: u32) -> Option<Leaf<'a>> {
        let (counts, rest) = self.bytes.get(address as usize..)?.split_first()?;
        let (vertices, rest) = rest.split_at_checked(6 * usize::from((counts & 7) + 1))?;
        let triangles = rest.get(..4 * usize::from((counts >> 4 & 7) + 1))?;
        Some(Leaf { vertices: vertices.as_chunks().0, triangles: triangles.as_chunks().0 })
    }

    /// A leaf, in the mesh's space.
    pub(crate) fn cluster(&self, address: u32) -> Cluster {
        let mut cluster = Cluster::EMPTY;
        if let Some(leaf) = self.leaf(address) {
            let grid = self.grid();
            cluster.vertices = [grid.position(leaf.vertex(0)); 8];
            for (index, vertex) in cluster.vertices.iter_mut().enumerate().take(leaf.vertices.len())
            {
                *vertex = grid.position(leaf.vertex(index));
            }
            cluster.triangles.iter_mut().zip(leaf.corners()).for_each(|(to, from)| *to = from);
        }
        cluster
    }
}
