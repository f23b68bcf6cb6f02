//! Ranking the triangles of a leaf, so that few of them have to be measured.

use glam::Vec3;

use super::frame::{FrameTest, Points, center_and_half};
use crate::bvh::Ranks;
use crate::geometry::Axis;
use crate::mesh::{Corners, Leaf};
use crate::simd::{F32x8, Lanes, Real};

/// Returns a bit for each triangle that is wanted. No rank is above that of the triangle's distance.
#[inline(always)]
pub(super) fn rank<L: Lanes>(
    test @ &FrameTest { probe, frame, lanes }: &FrameTest<'_, '_, L>,
    leaf: &impl Leaf,
    limit: f32,
    ranks: &mut Ranks,
) -> u32 {
    if !cfg!(simd) {
        return rank_one_by_one(test, leaf, limit, ranks);
    }
    let (triangles, present) = &leaf.triangles(lanes);
    let (x, y) = (leaf.coordinates(lanes, Axis::X), leaf.coordinates(lanes, Axis::Y));
    let z = leaf.coordinates(lanes, Axis::Z);
    let [a, b, c] = frame.margin([x.abs(), y.abs(), z.abs()]).at_corners(triangles);
    let (margin, [x, y, z]) = (a.max(b).max(c), frame.place([x, y, z]));
    let (x, y, z) = (x.at_corners(triangles), y.at_corners(triangles), z.at_corners(triangles));
    let corners = [[x[0], y[0], z[0]], [x[1], y[1], z[1]], [x[2], y[2], z[2]]];
    let (mut rank, mut wanted) = by_box(test, corners, margin, limit);
    if probe.sweep.is_none() && wanted & present != 0 {
        rank = least_distance(corners, margin);
        // What has overflowed is still wanted.
        wanted &= !rank.like(limit).lt(rank);
    }
    ranks.0 = rank.to_array();
    wanted & present
}

#[inline(never)]
fn rank_one_by_one<L>(
    test: &FrameTest<'_, '_, L>,
    leaf: &impl Leaf,
    limit: f32,
    ranks: &mut Ranks,
) -> u32 {
    let frame = test.frame;
    let vertices: [_; 8] = core::array::from_fn(|index| leaf.vertex(index));
    let size = vertices.iter().fold(Vec3::ZERO, |size, vertex| size.max(vertex.abs()));
    let (margin, vertices) = (frame.margin(size.into()), vertices.map(|it| frame.place(it.into())));
    (0..8).filter(|lane| leaf.corners(*lane) != Corners::NONE).fold(0, |all, lane| {
        let [a, b, c] = leaf.corners(lane).vertices();
        let (rank, wanted) = by_box(test, [vertices[a], vertices[b], vertices[c]], margin, limit);
        ranks.0[lane & 7] = rank;
        all | wanted << lane
    })
}

#[inline(always)]
fn by_box<L, R: Real>(
    test: &FrameTest<'_, '_, L>,
    [a, b, c]: [Points<R>; 3],
    margin: R,
    limit: f32,
) -> (R, u32) {
    let low = [a[0].min(b[0]).min(c[0]), a[1].min(b[1]).min(c[1]), a[2].min(b[2]).min(c[2])];
    let high = [a[0].max(b[0]).max(c[0]), a[1].max(b[1]).max(c[1]), a[2].max(b[2]).max(c[2])];
    let (center, [x, y, z]) = center_and_half(low, high);
    test.rank_placed(center, [x + margin, y + margin, z + margin], limit)
}

type Vectors<L> = Points<F32x8<L>>;

/// The square of the distance to each triangle, from below.
///
/// Along any direction, a triangle is as far as its nearest corner at least. That holds however the
/// direction was rounded, and is tight for the normal or for the way to the nearest edge.
#[inline(always)]
fn least_distance<L: Lanes>(corners @ [a, b, c]: [Vectors<L>; 3], margin: F32x8<L>) -> F32x8<L> {
    let (ab, bc, ca) = (minus(b, a), minus(c, b), minus(a, c));
    let to_edge = shorter(shorter(on_edge(a, ab), on_edge(b, bc)), on_edge(c, ca));
    let normal = [
        ab[1] * bc[2] - ab[2] * bc[1],
        ab[2] * bc[0] - ab[0] * bc[2],
        ab[0] * bc[1] - ab[1] * bc[0],
    ];
    along(to_edge, corners, margin).max(along(normal, corners, margin))
}

#[inline(always)]
fn along<L: Lanes>(
    direction @ [x, y, z]: Vectors<L>,
    [a, b, c]: [Vectors<L>; 3],
    margin: F32x8<L>,
) -> F32x8<L> {
    let (a, b, c) = (dot(direction, a), dot(direction, b), dot(direction, c));
    let gap = a.min(b).min(c).max(a.max(b).max(c) * -1.0);
    let gap = (gap - margin * (x.abs() + y.abs() + z.abs())).max(gap.like(0.0));
    gap / (dot(direction, direction) + f32::MIN_POSITIVE) * gap
}

#[inline(always)]
fn on_edge<L: Lanes>(from: Vectors<L>, edge: Vectors<L>) -> Vectors<L> {
    let share = dot(from, edge) / (dot(edge, edge) * -1.0 - f32::MIN_POSITIVE);
    let share = share.max(share.like(0.0)).min(share.like(1.0));
    let ([x, y, z], [p, q, r]) = (edge, from);
    [x.mul_add(share, p), y.mul_add(share, q), z.mul_add(share, r)]
}

#[inline(always)]
fn shorter<L: Lanes>(a: Vectors<L>, b: Vectors<L>) -> Vectors<L> {
    let excess = dot(b, b) - dot(a, a);
    [excess.select(a[0], b[0]), excess.select(a[1], b[1]), excess.select(a[2], b[2])]
}

#[inline(always)]
fn minus<L: Lanes>(a: Vectors<L>, b: Vectors<L>) -> Vectors<L> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
fn dot<L: Lanes>(a: Vectors<L>, b: Vectors<L>) -> F32x8<L> {
    a[0].mul_add(b[0], a[1].mul_add(b[1], a[2] * b[2]))
}
