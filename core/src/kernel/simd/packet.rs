//! Rays that run close together, down a mesh's tree at once.
//!
//! The traversal is given the frustum around them, which tests eight boxes for the price of one ray.
//! A box that it meets is then tested against the rays themselves, with a ray in each lane, so no
//! box is entered that none of them would enter alone. Triangles get the usual test.

use core::cell::Cell;

use glam::{Vec3A, Vec4};

use super::boxes::{Distance, SlabTest};
use super::triangles::TriangleTest;
use crate::bvh::{
    BoxTest, Boxes, ChildSlot, FloatNode, FloatTree, Link, Node, Octant, ROOT, Ranks, Tree,
    traverse,
};
use crate::geometry::float::{ROUNDING, largest};
use crate::geometry::{Aabb, AlignedRay, LocalRay, Ray, Real, Slabs};
use crate::kernel::Intersections;
use crate::mesh::{TriangleTree, fast};
use crate::simd::{F32x8, Lanes, bits};

/// The number of rays in a packet: two vectors of them.
pub const PACKET: usize = 16;

/// A packet is no wider than this share of the mesh's longest side. Wider ones have too few boxes
/// in common.
const MAX_WIDTH: f32 = 0.25;

pub(crate) struct Packet<'a, L: Lanes> {
    lanes: L,
    tree: fast::Tree<'a>,
    rays: &'a [Ray; PACKET],
    frustum: SlabTest<L>,
    /// A bit for each axis that the rays run down.
    backwards: u32,
    /// The least that a component of a direction is taken to be, with its sign.
    least: Vec3A,
    /// For [`Distance::to_faces`].
    size: f32,
}

impl<'a, L: Lanes> Packet<'a, L> {
    /// `None` unless the rays are coherent. They are in the mesh's space, so their directions may
    /// have any length.
    #[inline(always)]
    pub(crate) fn new(lanes: L, tree: fast::Tree<'a>, rays: &'a [Ray; PACKET]) -> Option<Self> {
        let [low, high] = bounds_of(lanes, rays);
        let is_backwards = low.direction.cmplt(Vec3A::ZERO);
        let is_one_octant = !(is_backwards & high.direction.cmpgt(Vec3A::ZERO)).any();
        (is_one_octant && PacketTree::<L>::can_name(tree.nodes())).then_some(())?;

        let Aabb { min, max } = tree.nodes().node_bounds(ROOT);
        let (min, max) = (Vec3A::from(min), Vec3A::from(max));
        let speed = largest(low.direction.abs().max(high.direction.abs()));
        let depth = largest((max - low.origin).max(high.origin - min));
        let width = high.origin - low.origin + (high.direction - low.direction) / speed * depth;
        width.cmple(MAX_WIDTH * largest(max - min)).all().then_some(())?;

        // No ray comes to a face sooner than the fastest would from the foremost origin, nor later
        // than the slowest would from the hindmost.
        let select = |forwards, backwards| Vec3A::select(is_backwards, backwards, forwards);
        let least = select(speed, -speed) * Slabs::LEAST_COMPONENT;
        let size = largest(low.origin.abs().max(high.origin.abs())).x + tree.unpadded_size();
        let faces = |forwards: &AlignedRay, backwards: &AlignedRay| {
            let direction = select(forwards.direction.max(least), backwards.direction.min(least));
            let origin = select(forwards.origin, backwards.origin);
            Distance::to_faces(origin, direction.recip(), Vec3A::splat(size))
        };
        let faces = [faces(&high, &low)[0].splat(lanes), faces(&low, &high)[1].splat(lanes)];
        let backwards = is_backwards.bitmask();
        let frustum = SlabTest::with(faces, backwards, F32x8::splat(lanes, 0.0));
        Some(Self { lanes, tree, rays, frustum, backwards, least, size })
    }

    /// Whether any of the rays may meet the mesh.
    #[inline(always)]
    pub(crate) fn is_near(&self) -> bool {
        let Some(root) = self.tree.nodes().float_node(Link::node(ROOT)) else { return false };
        self.frustum.rank(root, 0..8, f32::INFINITY, &mut Ranks::default()) != 0
    }

    /// Finds the triangles that each ray meets.
    #[inline(always)]
    pub(crate) fn intersect(&self, found: &mut impl PacketIntersections) {
        let (lanes, ([first, second], _)) = (self.lanes, self.rays.as_chunks()) else { return };
        let slots = PacketTree {
            nodes: self.tree.nodes(),
            rays: [self.side_by_side(first), self.side_by_side(second)],
            ends: Default::default(),
            lanes,
        };
        let mut triangles = heapless::Vec::<_, PACKET>::new();
        for (ray, end) in self.rays.iter().zip(&slots.ends) {
            let aligned = &AlignedRay::new(&ray.line);
            let _ = triangles.push(TriangleTest::new(lanes, aligned, aligned.direction.recip()));
            end.set(ray.end);
        }
        traverse(
            &slots,
            &self.frustum,
            slots.farthest_end(),
            #[inline(always)]
            |address| {
                if let Some((link, rays)) = slots.follow(address)
                    && let Some(leaf) = &self.tree.leaf(link.address())
                {
                    for nth in bits(rays) {
                        if let Some(test) = triangles.get(nth) {
                            test.intersect(leaf, &mut found.of(nth, &slots.ends[nth % PACKET]));
                        }
                    }
                }
                slots.farthest_end()
            },
        );
    }

    /// The box test of eight of the rays, one in each lane.
    #[inline(always)]
    fn side_by_side(&self, rays: &[Ray; 8]) -> SlabTest<L> {
        let lanes = self.lanes;
        let (mut first, mut last) = ([Vec4::ZERO; 8], [Vec4::ZERO; 8]);
        for ((first, last), ray) in first.iter_mut().zip(&mut last).zip(rays) {
            let [start, a, b, c, x, y, z, end] = numbers(ray);
            (*first, *last) = (Vec4::new(start, a, b, c), Vec4::new(x, y, z, end));
        }
        let [start, x, y, z] = F32x8::deinterleave(lanes, first);
        let [along_x, along_y, along_z, _] = F32x8::deinterleave(lanes, last);
        let [least_x, least_y, least_z] = F32x8::splat_each(lanes, self.least);
        let [x, y, z] = [
            self.faces(x, along_x, least_x),
            self.faces(y, along_y, least_y),
            self.faces(z, along_z, least_z),
        ];
        let reciprocal = [x[0].reciprocal, y[0].reciprocal, z[0].reciprocal];
        let first = Distance { reciprocal, offset: [x[0].offset, y[0].offset, z[0].offset] };
        let last = Distance { reciprocal, offset: [x[1].offset, y[1].offset, z[1].offset] };
        SlabTest::with([first, last], self.backwards, start)
    }

    /// Along one axis.
    #[inline(always)]
    fn faces(&self, origin: F32x8<L>, along: F32x8<L>, least: F32x8<L>) -> [Distance<F32x8<L>>; 2] {
        let reciprocal = origin.like(1.0) / least.select(along.max(least), along.min(least));
        Distance::with_margin(
            origin * -1.0 * reciprocal,
            reciprocal,
            reciprocal.abs() * (ROUNDING * self.size),
        )
    }
}

/// Is given the triangles that the rays of a packet meet.
pub(crate) trait PacketIntersections {
    /// For one ray, whose range has come to stop at `end`.
    fn of<'a>(&'a mut self, nth: usize, end: &'a Cell<f32>) -> impl Intersections + 'a;
}

/// In the order of their places in memory.
#[inline(always)]
fn numbers(&Ray { start, line: LocalRay { origin, direction }, end }: &Ray) -> [f32; 8] {
    [start, origin.x, origin.y, origin.z, direction.x, direction.y, direction.z, end]
}

/// The least and the greatest of each coordinate of the origins and of the directions.
#[inline(always)]
fn bounds_of(lanes: impl Lanes, rays: &[Ray; PACKET]) -> [AlignedRay; 2] {
    let first = F32x8::new(lanes, numbers(&rays[0]));
    let (mut low, mut high) = (first, first);
    for ray in rays {
        let ray = F32x8::new(lanes, numbers(ray));
        (low, high) = (low.min(ray), high.max(ray));
    }
    let line = |[_, a, b, c, x, y, z, _]: [f32; 8]| AlignedRay {
        origin: Vec3A::new(a, b, c),
        direction: Vec3A::new(x, y, z),
    };
    [line(low.to_array()), line(high.to_array())]
}

/// The tree as the traversal sees it. A link names the slot that holds a child, so that the child's
/// box can be tested against the rays when its turn comes, and their ends are as near as they get.
struct PacketTree<'a, L: Lanes> {
    nodes: FloatTree<'a>,
    rays: [SlabTest<L>; 2],
    ends: [Cell<f32>; PACKET],
    lanes: L,
}

impl<L: Lanes> PacketTree<'_, L> {
    /// Whether each slot of a tree can be [packed](ChildSlot::pack) into a link.
    #[inline(always)]
    fn can_name(nodes: FloatTree<'_>) -> bool {
        nodes.0.len() / FloatTree::UNIT < 1 << 28
    }

    /// The true link of a slot, and a bit for each ray that meets its box, if any does.
    #[inline(always)]
    fn follow(&self, address: u32) -> Option<(Link, u32)> {
        let (node, slot) = self.locate(address)?;
        let bounds = node.box_along(self.lanes, &self.rays[0].octant, slot);
        let mut rays = 0;
        for (half, test) in self.rays.iter().enumerate() {
            let ends = core::array::from_fn(|lane| self.ends[(8 * half + lane) % PACKET].get());
            rays |= test.meets(bounds, F32x8::new(self.lanes, ends), &mut Ranks::default())
                << (8 * half);
        }
        (rays != 0).then_some((node.link(slot), rays))
    }

    #[inline(always)]
    fn locate(&self, address: u32) -> Option<(FloatNode<'_>, usize)> {
        let at = ChildSlot::unpack(address.wrapping_sub(1));
        Some((self.nodes.float_node(Link::node(at.node))?, at.slot()))
    }

    /// Ends are not negative, or else are those of rays that want nothing, so their bits are in order.
    #[inline(always)]
    fn farthest_end(&self) -> f32 {
        let ends = self.ends.iter().map(|end| end.get().to_bits() as i32);
        f32::from_bits(ends.fold(i32::MIN, i32::max) as u32)
    }
}

impl<L: Lanes> Tree for PacketTree<'_, L> {
    #[inline(always)]
    fn node(&self, link: Link) -> Option<impl Node> {
        let link = if link.address() == ROOT { link } else { self.follow(link.address())?.0 };
        Some(PacketNode(self.nodes.float_node(link)?, link.address()))
    }

    #[inline(always)]
    fn prefetch(&self, lanes: impl Lanes, link: Link) {
        if let Some((node, slot)) = self.locate(link.address()) {
            self.nodes.prefetch(lanes, node.link(slot));
        }
    }
}

/// A node and its address.
#[derive(Clone, Copy)]
struct PacketNode<'a>(FloatNode<'a>, u32);

impl Node for PacketNode<'_> {
    /// Zero is left to the root.
    #[inline(always)]
    fn link(self, slot: usize) -> Link {
        let address = ChildSlot::new(self.1, slot).pack().wrapping_add(1);
        Link(Link::node(address).0 | u32::from(self.0.link(slot).is_leaf()))
    }

    #[inline(always)]
    fn bounds(self, slot: usize) -> Aabb {
        self.0.bounds(slot)
    }

    #[inline(always)]
    fn boxes_along<L: Lanes>(self, lanes: L, octant: &Octant<L>) -> Boxes<L> {
        self.0.boxes_along(lanes, octant)
    }
}
