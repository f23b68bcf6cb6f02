//! A ray against the eight triangles of a leaf.
//!
//! These are the very sums of [`Shear::intersect`], unfused, in every lane at once. A triangle for
//! which that would take a rarer branch is handed to it.

use glam::{Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use super::Beam;
use crate::bvh::fast::{Leaf, Tree};
use crate::geometry::float::{MODERATE, cross, largest};
use crate::geometry::{Intersection, Shear, Triangle};
use crate::kernel::{Leaves, Range, Triangles, bits, test_triangle};
use crate::simd::Lanes;

pub(super) struct LeafTest<'a, L, T> {
    lanes: L,
    tree: Tree<'a>,
    beam: Beam,
    /// Where a leaf's rows are, in turned order.
    rows: [usize; 3],
    /// This and the slopes are turned, as in [`Shear`].
    origin: Vec3A,
    slopes: Vec3A,
    per_depth: f32,
    pub(super) triangles: T,
}

/// The triangles of a leaf as the ray sees them.
struct ClipPoint<L: Lanes> {
    /// How far each vertex is along the ray's main axis.
    depths: L::Floats,
    /// Each triangle's three edge functions.
    edges: [L::Floats; 3],
}

/// Where the line meets the plane of each triangle.
#[repr(align(32))]
struct Crossings {
    depths: [f32; 8],
    weights: [[f32; 8]; 3],
    areas: [f32; 8],
}

impl<L: Lanes, T: Triangles> Leaves for LeafTest<'_, L, T> {
    #[inline(always)]
    fn visit(&mut self, address: u32) {
        let Some(leaf) = self.tree.leaf(address) else { return };
        let seen = self.see(leaf);
        let candidates = self.candidates(leaf, &seen);
        if candidates != 0 {
            let crossings = self.cross(leaf, &seen);
            for lane in bits(candidates) {
                self.offer(address, leaf, lane & 7, &crossings);
            }
        }
    }
}

impl<'a, L: Lanes, T: Triangles> LeafTest<'a, L, T> {
    #[inline(always)]
    pub(super) fn new(
        lanes: L,
        tree: Tree<'a>,
        beam: Beam,
        reciprocal: Vec3A,
        triangles: T,
    ) -> Self {
        let order = beam.order();
        let per_depth = lanes.permute(reciprocal, &order.indices).z;
        let origin = lanes.permute(beam.origin, &order.indices);
        let slopes = lanes.permute(beam.direction, &order.indices) * per_depth;
        Self { lanes, tree, beam, rows: order.rows, origin, slopes, per_depth, triangles }
    }

    /// Shears the vertices so that the ray runs along z, and finds the edge functions.
    #[inline(always)]
    fn see(&self, leaf: Leaf<'_>) -> ClipPoint<L> {
        let Self { lanes, rows: [x, y, z], ref origin, ref slopes, .. } = *self;
        let x = lanes.sub(lanes.load(leaf.row_at(x)), lanes.splat(origin.x));
        let y = lanes.sub(lanes.load(leaf.row_at(y)), lanes.splat(origin.y));
        let depths = lanes.sub(lanes.load(leaf.row_at(z)), lanes.splat(origin.z));
        let x = lanes.sub(x, lanes.mul(lanes.splat(slopes.x), depths));
        let y = lanes.sub(y, lanes.mul(lanes.splat(slopes.y), depths));

        let [ax, bx, cx] = lanes.corners(x, leaf.triangles());
        let [ay, by, cy] = lanes.corners(y, leaf.triangles());
        let edges = [
            lanes.sub(lanes.mul(bx, cy), lanes.mul(by, cx)),
            lanes.sub(lanes.mul(cx, ay), lanes.mul(cy, ax)),
            lanes.sub(lanes.mul(ax, by), lanes.mul(ay, bx)),
        ];
        ClipPoint { depths, edges }
    }

    /// A bit for each triangle whose edge functions do not disagree in sign.
    #[inline(always)]
    fn candidates(
        &self,
        leaf: Leaf<'_>,
        &ClipPoint { edges: [u, v, w], .. }: &ClipPoint<L>,
    ) -> u32 {
        let (lanes, zero) = (self.lanes, self.lanes.splat(0.0));
        let (least, most) = (lanes.min(lanes.min(u, v), w), lanes.max(lanes.max(u, v), w));
        lanes.nonzero(leaf.triangles()) & !(lanes.less(least, zero) & lanes.less(zero, most))
    }

    #[inline(always)]
    fn cross(
        &self,
        leaf: Leaf<'_>,
        &ClipPoint { depths, edges: [u, v, w] }: &ClipPoint<L>,
    ) -> Crossings {
        let lanes = self.lanes;
        let areas = lanes.add(lanes.add(u, v), w);
        let per_area = lanes.div(lanes.splat(1.0), areas);
        let [u, v, w] = [lanes.mul(u, per_area), lanes.mul(v, per_area), lanes.mul(w, per_area)];
        let [a, b, c] = lanes.corners(depths, leaf.triangles());
        let rise = lanes.add(lanes.mul(v, lanes.sub(b, a)), lanes.mul(w, lanes.sub(c, a)));
        let depths = lanes.add(a, rise);
        Crossings {
            depths: lanes.store(depths),
            weights: [lanes.store(u), lanes.store(v), lanes.store(w)],
            areas: lanes.store(areas),
        }
    }

    #[inline(always)]
    fn offer(&mut self, address: u32, leaf: Leaf<'_>, lane: usize, crossings: &Crossings) {
        let Crossings { depths, weights: [u, v, w], areas } = crossings;
        let (id, [a, b, c]) = (self.tree.id(address, leaf, lane), leaf.triangle(lane).corners);
        let (a, b, c) = (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c));
        let weights_and_area = Vec4::new(u[lane], v[lane], w[lane], areas[lane]);
        let (distance, normal) = (depths[lane] * self.per_depth, cross(b - a, c - a));

        let moderate = within(weights_and_area.abs(), MODERATE)
            & within(largest(normal.abs()).xyzz(), Triangle::SAFE);
        if !(self.is_in_box([a, b, c], distance, depths[lane]) && moderate == 0b1111) {
            return self.offer_with_care(leaf, lane, id);
        }
        if (self.start()..=self.end()).contains(&distance) {
            let front = areas[lane].is_sign_negative() != self.per_depth.is_sign_negative();
            // Of what is in range, only −0.0 has a sign to lose.
            let (distance, weights) = (distance.abs(), weights_and_area.xyz());
            self.triangles.offer(id, &Intersection { distance, weights, front }, &normal.into());
        }
    }

    /// Whether the point at a distance is in the box of some corners, as [`Shear`] would judge it.
    #[inline(always)]
    fn is_in_box(&self, [a, b, c]: [Vec3A; 3], distance: f32, depth: f32) -> bool {
        let (origin, reached) = (self.beam.origin, self.beam.direction * distance);
        let (low, high) = (a.min(b).min(c) - origin, a.max(b).max(c) - origin);
        (low - reached).max(reached - high).cmplt(Vec3A::splat(Shear::LEEWAY * depth.abs())).all()
    }

    /// For a triangle that is met on its rim, is a sliver, or is of an extreme size.
    #[cold]
    #[inline(never)]
    fn offer_with_care(&mut self, leaf: Leaf<'_>, lane: usize, id: u32) {
        let shear = Shear::new(&self.beam.line());
        let corners = shear.axis.permute_all(&leaf.triangle(lane).corners);
        test_triangle(&shear, corners, id, &mut self.triangles);
    }
}

/// A bit for each value that is strictly within the range.
#[inline(always)]
fn within(values: Vec4, range: core::ops::Range<f32>) -> u32 {
    (values.cmpgt(Vec4::splat(range.start)) & values.cmplt(Vec4::splat(range.end))).bitmask()
}

impl<L, T: Triangles> Range for LeafTest<'_, L, T> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.triangles.start()
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.triangles.end()
    }
}
