//! A ray against the eight boxes of a node.

use core::ops::Range;

use glam::Vec3A;

use crate::bvh::{BoxTest, Boxes, Link, Node, Octant, Ranks, Tree};
use crate::geometry::float::{ROUNDING, largest};
use crate::geometry::{AlignedRay, Slabs};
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

/// A value for each axis, in every lane.
type Axes<L> = [F32x8<L>; 3];

#[inline(always)]
fn splat<L: Lanes>(lanes: L, v: Vec3A) -> Axes<L> {
    [F32x8::splat(lanes, v.x), F32x8::splat(lanes, v.y), F32x8::splat(lanes, v.z)]
}

#[inline(always)]
fn mul_add<L: Lanes>(a: Axes<L>, b: Axes<L>, c: Axes<L>) -> Axes<L> {
    [a[0].mul_add(b[0], c[0]), a[1].mul_add(b[1], c[1]), a[2].mul_add(b[2], c[2])]
}

/// The test for the boxes of a mesh.
pub(super) struct SlabTest<L: Lanes> {
    octant: Octant<L>,
    reciprocal: Axes<L>,
    /// The distance to the plane through zero, less the margin and with it. The distance to a face
    /// is then one multiply-add.
    early: Axes<L>,
    late: Axes<L>,
    start: F32x8<L>,
    pub(super) is_ordered: bool,
}

/// The distances at which a ray enters and leaves each box's slab along each axis.
struct Intervals<L: Lanes> {
    enters: Axes<L>,
    leaves: Axes<L>,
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
        let margin = ROUNDING * (largest(ray.origin.abs()) + size) * reciprocal.abs();
        let to_zero = -ray.origin * reciprocal;
        let (early, late) = (splat(lanes, to_zero - margin), splat(lanes, to_zero + margin));
        let reciprocal = splat(lanes, reciprocal);
        let octant = Octant::new(reciprocal, ray.direction.is_negative_bitmask());
        Self {
            octant,
            reciprocal,
            early,
            late,
            start: F32x8::splat(lanes, start),
            is_ordered: true,
        }
    }

    #[inline(always)]
    fn intervals(&self, node: impl Node) -> Intervals<L> {
        let Boxes { low, high, valid } = node.boxes_along(self.start.lanes(), &self.octant);
        let enters = mul_add(low, self.reciprocal, self.early);
        Intervals { enters, leaves: mul_add(high, self.reciprocal, self.late), valid }
    }

    /// A bit for each box whose three intervals overlap within the ray's range.
    #[inline(always)]
    fn overlap(&self, intervals: Intervals<L>, end: f32, ranks: &mut Ranks) -> u32 {
        let Intervals { enters: [x, y, z], leaves, valid } = intervals;
        let entry = x.max_distance(y).max_distance(z.max_distance(self.start));
        let ([x, y, z], end) = (leaves, F32x8::splat(self.start.lanes(), end));
        let exit = x.min_distance(y).min_distance(z.min_distance(end));
        ranks.0 = entry.to_array();
        entry.le(exit) & valid
    }
}

impl<L: Lanes> BoxTest for SlabTest<L> {
    #[inline(always)]
    fn rank(&self, node: impl Node, _: Range<usize>, end: f32, ranks: &mut Ranks) -> u32 {
        self.overlap(self.intervals(node), end, ranks)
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
    spread: Axes<L>,
    /// From a margin to the distance that the ray takes to cross it.
    slowness: Axes<L>,
}

impl<L: Lanes> ConeTest<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, ray: &AlignedRay, start: f32) -> Self {
        let reciprocal = reciprocal(ray.direction);
        Self {
            slabs: SlabTest::new(lanes, ray, reciprocal, largest(ray.origin.abs()).x, start),
            spread: splat(lanes, CONE_SLOPE / reciprocal.abs()),
            slowness: splat(lanes, reciprocal.abs()),
        }
    }
}

impl<L: Lanes> BoxTest for ConeTest<L> {
    #[inline(always)]
    fn rank(&self, node: impl Node, _: Range<usize>, end: f32, ranks: &mut Ranks) -> u32 {
        let Intervals { enters, leaves, valid } = self.slabs.intervals(node);
        let ([x, y, z], spread) = (leaves, self.spread);
        let margin = (x * spread[0]).max_distance(y * spread[1]).max_distance(z * spread[2]);
        let enters = mul_add([margin * -1.0; 3], self.slowness, enters);
        let leaves = mul_add([margin; 3], self.slowness, leaves);
        self.slabs.overlap(Intervals { enters, leaves, valid }, end, ranks)
    }

    #[inline(always)]
    fn prefetch(&self, tree: &impl Tree, link: Link) {
        self.slabs.prefetch(tree, link);
    }
}
