//! A ray against the eight triangles of a leaf.
//!
//! These are the very sums of [`Shear::intersect`], unfused, in every lane at once. A triangle for
//! which that would take a rarer branch is handed to it.

use glam::Vec3A;

use crate::geometry::float::{MODERATE, largest};
use crate::geometry::{AlignedRay, Axis, Intersection, Shear};
use crate::kernel::ray_kernel::{Intersections, add_triangle};
use crate::mesh::Leaf;
use crate::simd::{Edges, F32x8, Lanes, Row, bits};

#[derive(Clone, Copy)]
pub(super) struct TriangleTest<L> {
    lanes: L,
    ray: AlignedRay,
    /// The axes in the order of [`Shear`], which the origin and the slopes have too.
    axes: [Axis; 3],
    origin: Vec3A,
    slopes: Vec3A,
    per_depth: f32,
}

/// The triangles of a leaf as the ray sees them.
struct Sheared<L: Lanes> {
    /// How far each vertex is along the ray's main axis.
    depths: F32x8<L>,
    /// And from the ray, along the other two.
    offsets: [F32x8<L>; 2],
    edges: Edges<L>,
}

/// Where the ray meets the plane of each triangle.
#[repr(align(32))]
struct Planes {
    depths: [f32; 8],
    weights: [[f32; 8]; 3],
    /// A bit for each that is seen clockwise.
    clockwise: u32,
    /// A bit for each that is met off its rim, is no sliver, and is of a moderate size.
    usual: u32,
}

impl<L: Lanes> TriangleTest<L> {
    #[inline(always)]
    pub(super) fn new(lanes: L, ray: &AlignedRay, reciprocal: Vec3A) -> Self {
        let &(axes, ref indices) = permuted_axes(ray.direction);
        let per_depth = lanes.permute(reciprocal, indices).z;
        let slopes = lanes.permute(ray.direction, indices) * per_depth;
        let origin = lanes.permute(ray.origin, indices);
        Self { lanes, ray: *ray, axes, origin, slopes, per_depth }
    }

    #[inline(always)]
    pub(super) fn intersect(&self, leaf: &impl Leaf, found: &mut impl Intersections) {
        let (triangles, present) = &leaf.triangles(self.lanes);
        let sheared = self.shear(leaf, triangles);
        let candidates = present & !sheared.edges.disagree();
        if candidates == 0 {
            return;
        }
        let planes = sheared.planes(triangles);
        for lane in bits(candidates) {
            let (lane, corners) = (lane & 7, leaf.aligned_triangle(lane & 7));
            match self.finish(&planes, lane, corners).filter(|_| leaf.has_area()) {
                Some(intersection) => add_triangle(leaf, (lane, corners), &intersection, found),
                None => {
                    if let Some(intersection) = &intersect_with_care(self.ray, corners) {
                        add_triangle(leaf, (lane, corners), intersection, found);
                    }
                }
            }
        }
    }

    /// Shears the vertices so that the ray runs along z, and finds the edge functions.
    #[inline(always)]
    fn shear(&self, leaf: &impl Leaf, triangles: &Row) -> Sheared<L> {
        let Self { lanes, axes: [x, y, z], origin, slopes, .. } = *self;
        let depths = leaf.coordinates(lanes, z) - origin.z;
        let x = leaf.coordinates(lanes, x) - origin.x - depths * slopes.x;
        let y = leaf.coordinates(lanes, y) - origin.y - depths * slopes.y;
        let edges = Edges::new(x.at_corners(triangles), y.at_corners(triangles));
        Sheared { depths, offsets: [x, y], edges }
    }

    /// For a triangle whose edge functions do not disagree. `None` if it needs more care.
    #[inline(always)]
    fn finish(&self, planes: &Planes, lane: usize, corners: [Vec3A; 3]) -> Option<Intersection> {
        let Planes { depths, weights: [u, v, w], clockwise, usual } = planes;
        let distance = depths[lane] * self.per_depth;
        (usual >> lane & 1 != 0 && self.is_in_box(corners, distance, depths[lane])).then_some(
            Intersection {
                distance: distance + 0.0,
                weights: [u[lane], v[lane], w[lane]].into(),
                front: (clockwise >> lane & 1 != 0) != self.per_depth.is_sign_negative(),
            },
        )
    }

    /// Whether the point at a distance is in the box of a triangle, as [`Shear`] would judge it.
    #[inline(always)]
    fn is_in_box(&self, [a, b, c]: [Vec3A; 3], distance: f32, depth: f32) -> bool {
        let (origin, reached) = (self.ray.origin, self.ray.direction * distance);
        let (low, high) = (a.min(b).min(c) - origin, a.max(b).max(c) - origin);
        (low - reached).max(reached - high).cmplt(Vec3A::splat(Shear::LEEWAY * depth.abs())).all()
    }
}

#[cold]
#[inline(never)]
fn intersect_with_care(ray: AlignedRay, [a, b, c]: [Vec3A; 3]) -> Option<Intersection> {
    let shear = Shear::new(&ray.packed());
    shear.intersect(&shear.axis.permute_all(&[a.into(), b.into(), c.into()]))
}

impl<L: Lanes> Sheared<L> {
    #[inline(always)]
    fn planes(&self, triangles: &Row) -> Planes {
        let ([u, v, w], lanes) = (self.edges.0, self.depths.lanes());
        let (areas, zero) = (u + v + w, F32x8::splat(lanes, 0.0));
        let per_area = F32x8::splat(lanes, 1.0) / areas;
        let [u, v, w] = [u * per_area, v * per_area, w * per_area];
        let [a, b, c] = self.depths.at_corners(triangles);
        let [p, q, r] = self.offsets[0].abs().max(self.offsets[1].abs()).at_corners(triangles);
        let (reach, size) = (p.max(q).max(r), areas.abs());
        let allowed = size * a.abs().max(reach) * (0.5 * Shear::MAX_CANCELLATION);
        Planes {
            depths: (a + (v * (b - a) + w * (c - a))).to_array(),
            weights: [u.to_array(), v.to_array(), w.to_array()],
            clockwise: areas.lt(zero),
            usual: zero.lt(u.min(v).min(w))
                & (reach * reach * reach).lt(allowed)
                & F32x8::splat(lanes, MODERATE.start).lt(size)
                & size.lt(F32x8::splat(lanes, MODERATE.end)),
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
