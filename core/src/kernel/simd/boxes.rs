//! A ray against the eight boxes of a node.

use core::ops::{Add, Range, Sub};

use glam::Vec3A;

use crate::bvh::{BoxTest, Boxes, Link, Node, Octant, Ranks, Tree};
use crate::geometry::float::{ROUNDING, largest};
use crate::geometry::points::mul_add;
use crate::geometry::{AlignedRay, Points, Slabs};
use crate::kernel::ray_kernel::CONE_SLOPE;
use crate::simd::{F32x8, Lanes};

/// As in [`Slabs`]. A branch lets the division start at once, where a maximum would delay it.
#[inline(always)]
pub(super) fn reciprocal(mut direction: Vec3A) -> Vec3A {
    #[cold]
    #[inline(never)]
    fn kept_from_zero(direction: Vec3A, least: Vec3A) -> Vec3A {
        direction.abs().max(least).copysign(direction)
    }
    let least = Slabs::LEAST_COMPONENT * largest(direction.abs());
    if direction.abs().cmplt(least).any() {
        direction = kept_from_zero(direction, least);
    }
    direction.recip()
}

/// The distance to a face of a box along each axis, as one multiply-add.
#[derive(Clone, Copy)]
pub(super) struct Distance<T> {
    pub(super) reciprocal: T,
    /// That to a face through zero.
    pub(super) offset: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T>> Distance<T> {
    /// Sooner by a margin, and later by it.
    #[inline(always)]
    pub(super) fn with_margin(offset: T, reciprocal: T, margin: T) -> [Self; 2] {
        [Self { reciprocal, offset: offset - margin }, Self { reciprocal, offset: offset + margin }]
    }
}

impl Distance<Vec3A> {
    /// To the faces where a ray enters, and to those where it leaves. Each has a margin for the
    /// rounding of coordinates up to `size`, which must count the origin's.
    #[inline(always)]
    pub(super) fn to_faces(origin: Vec3A, reciprocal: Vec3A, size: Vec3A) -> [Self; 2] {
        Self::with_margin(-origin * reciprocal, reciprocal, ROUNDING * size * reciprocal.abs())
    }

    #[inline(always)]
    pub(super) fn splat<L: Lanes>(&self, lanes: L) -> Distance<Points<F32x8<L>>> {
        Distance {
            reciprocal: F32x8::splat_each(lanes, self.reciprocal),
            offset: F32x8::splat_each(lanes, self.offset),
        }
    }
}

/// The test for the boxes of a mesh.
pub(super) struct SlabTest<L: Lanes> {
    pub(super) octant: Octant<L>,
    /// To where the ray enters, and to where it leaves.
    faces: [Distance<Points<F32x8<L>>>; 2],
    start: F32x8<L>,
    pub(super) is_ordered: bool,
}

/// The distances at which a ray enters and leaves each box's slab along each axis.
struct Intervals<L: Lanes> {
    enters: Points<F32x8<L>>,
    leaves: Points<F32x8<L>>,
    valid: u32,
}

impl<L: Lanes> SlabTest<L> {
    /// Boxes get a margin for the rounding of the ray's origin and of coordinates up to `size`.
    #[inline(always)]
    pub(super) fn new(
        lanes: L,
        ray: &AlignedRay,
        reciprocal: Vec3A,
        size: f32,
        start: f32,
    ) -> Self {
        let size = largest(ray.origin.abs()) + size;
        let [first, last] = Distance::to_faces(ray.origin, reciprocal, size);
        let faces = [first.splat(lanes), last.splat(lanes)];
        Self::with(faces, ray.direction.is_negative_bitmask(), F32x8::splat(lanes, start))
    }

    /// `backwards` has a bit for each axis that the ray runs down.
    #[inline(always)]
    pub(super) fn with(
        faces: [Distance<Points<F32x8<L>>>; 2],
        backwards: u32,
        start: F32x8<L>,
    ) -> Self {
        Self { octant: Octant::new(faces[0].reciprocal, backwards), faces, start, is_ordered: true }
    }

    #[inline(always)]
    fn intervals(&self, Boxes { low, high, valid }: Boxes<L>) -> Intervals<L> {
        let [first, last] = &self.faces;
        let enters = mul_add(low, first.reciprocal, first.offset);
        Intervals { enters, leaves: mul_add(high, last.reciprocal, last.offset), valid }
    }

    #[inline(always)]
    fn boxes_of(&self, node: impl Node) -> Boxes<L> {
        node.boxes_along(self.start.lanes(), &self.octant)
    }

    /// A bit for each box whose three intervals overlap within the ray's range.
    #[inline(always)]
    fn overlap(&self, intervals: Intervals<L>, end: F32x8<L>, ranks: &mut Ranks) -> u32 {
        let Intervals { enters: [x, y, z], leaves, valid } = intervals;
        let entry = x.max_distance(y).max_distance(z.max_distance(self.start));
        let [x, y, z] = leaves;
        let exit = x.min_distance(y).min_distance(z.min_distance(end));
        ranks.0 = entry.to_array();
        entry.le(exit) & valid
    }

    /// The same for boxes that have been turned to its octant.
    #[inline(always)]
    pub(super) fn meets(&self, boxes: Boxes<L>, end: F32x8<L>, ranks: &mut Ranks) -> u32 {
        self.overlap(self.intervals(boxes), end, ranks)
    }
}

impl<L: Lanes> BoxTest for SlabTest<L> {
    #[inline(always)]
    fn rank(&self, node: impl Node, _: Range<usize>, end: f32, ranks: &mut Ranks) -> u32 {
        self.meets(self.boxes_of(node), F32x8::splat(self.start.lanes(), end), ranks)
    }

    #[inline(always)]
    fn is_ordered(&self) -> bool {
        self.is_ordered
    }

    #[inline(always)]
    fn prefetch(&self, tree: &impl Tree, link: Link) {
        tree.prefetch(self.start.lanes(), link);
    }
}

/// The test for the boxes of instances and parts. Each gets its own margin, so that a box that is
/// far away does not make the others fatter.
pub(crate) struct ConeTest<L: Lanes> {
    slabs: SlabTest<L>,
    /// From a distance along the ray to the margin that it calls for.
    spread: Points<F32x8<L>>,
    /// From a margin to the distance that the ray takes to cross it.
    slowness: Points<F32x8<L>>,
}

impl<L: Lanes> ConeTest<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, ray: &AlignedRay, start: f32) -> Self {
        let reciprocal = reciprocal(ray.direction);
        Self {
            slabs: SlabTest::new(lanes, ray, reciprocal, largest(ray.origin.abs()).x, start),
            spread: F32x8::splat_each(lanes, CONE_SLOPE / reciprocal.abs()),
            slowness: F32x8::splat_each(lanes, reciprocal.abs()),
        }
    }
}

impl<L: Lanes> BoxTest for ConeTest<L> {
    #[inline(always)]
    fn rank(&self, node: impl Node, _: Range<usize>, end: f32, ranks: &mut Ranks) -> u32 {
        let Intervals { enters, leaves, valid } = self.slabs.intervals(self.slabs.boxes_of(node));
        let ([x, y, z], spread) = (leaves, self.spread);
        let margin = (x * spread[0]).max_distance(y * spread[1]).max_distance(z * spread[2]);
        let enters = mul_add([margin * -1.0; 3], self.slowness, enters);
        let leaves = mul_add([margin; 3], self.slowness, leaves);
        let end = F32x8::splat(margin.lanes(), end);
        self.slabs.overlap(Intervals { enters, leaves, valid }, end, ranks)
    }

    #[inline(always)]
    fn prefetch(&self, tree: &impl Tree, link: Link) {
        self.slabs.prefetch(tree, link);
    }
}
