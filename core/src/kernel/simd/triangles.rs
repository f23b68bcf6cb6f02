//! A ray against the eight triangles of a leaf.
//!
//! These are the very sums of [`Shear::intersect`], unfused, in every lane at once. A triangle for
//! which that would take a rarer branch is handed to it.

use glam::{Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::geometry::float::{MODERATE, cross, largest};
use crate::geometry::{AlignedRay, Axis, Intersection, Shear, Triangle};
use crate::kernel::ray_kernel::Intersections;
use crate::kernel::scalar::intersect_triangle;
use crate::mesh::Leaf;
use crate::simd::{F32x8, Lanes, Row, bits};

pub(super) struct TriangleTest<L, F> {
    lanes: L,
    ray: AlignedRay,
    /// The axes in the order of [`Shear`], which the origin and the slopes have too.
    axes: [Axis; 3],
    origin: Vec3A,
    slopes: Vec3A,
    per_depth: f32,
    pub(super) found: F,
}

/// The triangles of a leaf as the ray sees them.
struct Sheared<L: Lanes> {
    /// How far each vertex is along the ray's main axis.
    depths: F32x8<L>,
    /// And from the ray, along the other two.
    offsets: [F32x8<L>; 2],
    /// Each triangle's three edge functions.
    edges: [F32x8<L>; 3],
}

/// Where the ray meets the plane of each triangle.
#[repr(align(32))]
struct Planes {
    depths: [f32; 8],
    weights: [[f32; 8]; 3],
    areas: [f32; 8],
    /// A bit for each whose edge functions are well clear of [`Shear::MAX_CANCELLATION`].
    accurate: u32,
}

impl<L: Lanes, F: Intersections> TriangleTest<L, F> {
    #[inline(always)]
    pub(super) fn new(lanes: L, ray: &AlignedRay, reciprocal: Vec3A, found: F) -> Self {
        let &(axes, ref indices) = permuted_axes(ray.direction);
        let per_depth = lanes.permute(reciprocal, indices).z;
        let slopes = lanes.permute(ray.direction, indices) * per_depth;
        Self {
            lanes,
            ray: *ray,
            axes,
            origin: lanes.permute(ray.origin, indices),
            slopes,
            per_depth,
            found,
        }
    }

    #[inline(always)]
    pub(super) fn intersect(&mut self, leaf: &impl Leaf) {
        let (triangles, present) = &leaf.triangles(self.lanes);
        let sheared = self.shear(leaf, triangles);
        let candidates = present & !sheared.missed();
        if candidates == 0 {
            return;
        }
        let planes = sheared.planes(triangles);
        for lane in bits(candidates) {
            self.finish(&planes, leaf, lane & 7);
        }
    }

    /// Shears the vertices so that the ray runs along z, and finds the edge functions.
    #[inline(always)]
    fn shear(&self, leaf: &impl Leaf, triangles: &Row) -> Sheared<L> {
        let Self { lanes, axes: [x, y, z], origin, slopes, .. } = *self;
        let depths = leaf.coordinates(lanes, z) - origin.z;
        let x = leaf.coordinates(lanes, x) - origin.x - depths * slopes.x;
        let y = leaf.coordinates(lanes, y) - origin.y - depths * slopes.y;
        let ([ax, bx, cx], [ay, by, cy]) = (x.at_corners(triangles), y.at_corners(triangles));
        Sheared {
            depths,
            offsets: [x, y],
            edges: [bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx],
        }
    }

    /// For a triangle whose edge functions do not disagree.
    #[inline(always)]
    fn finish(&mut self, planes: &Planes, leaf: &impl Leaf, lane: usize) {
        let Planes { depths, weights: [u, v, w], areas, accurate } = planes;
        let (weights_and_area, depth) =
            (Vec4::new(u[lane], v[lane], w[lane], areas[lane]), depths[lane]);
        let corners @ [a, b, c] = leaf.aligned_triangle(lane);
        let (distance, normal) = (depth * self.per_depth, cross(b - a, c - a));

        let is_usual = within(weights_and_area.abs(), MODERATE)
            & within(largest(normal.abs()).xyzz(), Triangle::SAFE)
            & self.is_in_box(corners, distance, depth);
        if is_usual != 0b1111 || accurate >> lane & 1 == 0 || !leaf.is_solid() {
            self.finish_with_care(*leaf, lane);
        } else if (self.found.start()..=self.found.end()).contains(&distance) {
            let front = areas[lane].is_sign_negative() != self.per_depth.is_sign_negative();
            // Of what is in range, only −0.0 has a sign to lose.
            let (distance, weights) = (distance.abs(), weights_and_area.xyz());
            self.found.add(leaf.id(lane), &Intersection { distance, weights, front }, normal);
        }
    }

    /// For a triangle that is met on its rim, is a sliver, or is of an extreme size.
    #[cold]
    #[inline(never)]
    fn finish_with_care(&mut self, leaf: impl Leaf, lane: usize) {
        intersect_triangle(&Shear::new(&self.ray.packed()), &leaf, lane, &mut self.found);
    }

    /// Whether the point at a distance is in the box of a triangle, as [`Shear`] would judge it.
    #[inline(always)]
    fn is_in_box(&self, [a, b, c]: [Vec3A; 3], distance: f32, depth: f32) -> u32 {
        let (origin, reached) = (self.ray.origin, self.ray.direction * distance);
        let (low, high) = (a.min(b).min(c) - origin, a.max(b).max(c) - origin);
        (low - reached)
            .max(reached - high)
            .xyzz()
            .cmplt(Vec4::splat(Shear::LEEWAY * depth.abs()))
            .bitmask()
    }
}

impl<L: Lanes> Sheared<L> {
    /// A bit for each triangle whose edge functions disagree in sign.
    #[inline(always)]
    fn missed(&self) -> u32 {
        let ([u, v, w], zero) = (self.edges, F32x8::splat(self.depths.lanes(), 0.0));
        u.min(v).min(w).lt(zero) & zero.lt(u.max(v).max(w))
    }

    #[inline(always)]
    fn planes(&self, triangles: &Row) -> Planes {
        let [u, v, w] = self.edges;
        let areas = u + v + w;
        let per_area = F32x8::splat(areas.lanes(), 1.0) / areas;
        let [u, v, w] = [u * per_area, v * per_area, w * per_area];
        let [a, b, c] = self.depths.at_corners(triangles);
        let [p, q, r] = self.offsets[0].abs().max(self.offsets[1].abs()).at_corners(triangles);
        let reach = p.max(q).max(r);
        let allowed = areas.abs() * a.abs().max(reach) * (0.5 * Shear::MAX_CANCELLATION);
        Planes {
            accurate: (reach * reach * reach).lt(allowed),
            depths: (a + (v * (b - a) + w * (c - a))).to_array(),
            weights: [u.to_array(), v.to_array(), w.to_array()],
            areas: areas.to_array(),
        }
    }
}

/// The axes as [`Axis::order`] gives them, and the same as indices.
#[inline(always)]
fn permuted_axes(direction: Vec3A) -> &'static ([Axis; 3], [u32; 4]) {
    const X: ([Axis; 3], [u32; 4]) = ([Axis::Y, Axis::Z, Axis::X], [1, 2, 0, 0]);
    const Y: ([Axis; 3], [u32; 4]) = ([Axis::Z, Axis::X, Axis::Y], [2, 0, 1, 1]);
    const Z: ([Axis; 3], [u32; 4]) = ([Axis::X, Axis::Y, Axis::Z], [0, 1, 2, 2]);
    // If it runs along several axes as much, the first counts.
    const BY_LONGEST: &[([Axis; 3], [u32; 4]); 8] = &[X, X, Y, X, Z, X, Y, X];
    let speed = direction.abs();
    &BY_LONGEST[speed.cmpeq(largest(speed)).bitmask() as usize & 7]
}

/// A bit for each value that is strictly within the range.
#[inline(always)]
fn within(values: Vec4, range: core::ops::Range<f32>) -> u32 {
    (values.cmpgt(Vec4::splat(range.start)) & values.cmplt(Vec4::splat(range.end))).bitmask()
}
