//! Ranking the triangles of a leaf, so that few of them have to be measured.

use glam::Vec3;

use super::frame::{FrameTest, center_and_half};
use crate::bvh::Ranks;
use crate::geometry::closest::SquaredDistance;
use crate::geometry::{Axis, Points, Real};
use crate::mesh::{Corners, Leaf};
use crate::simd::{F32x8, Lanes, Row};

/// Returns a bit for each triangle that is wanted. No rank is above that of the triangle's distance.
#[inline(always)]
pub(super) fn rank<L: Lanes>(
    test @ &FrameTest { ball, frame, lanes }: &FrameTest<'_, '_, L>,
    leaf: &impl Leaf,
    limit: f32,
    ranks: &mut Ranks,
) -> u32 {
    if !cfg!(simd) {
        return rank_one_by_one(test, leaf, limit, ranks);
    }
    let (triangles, present) = &leaf.triangles(lanes);
    let vertices @ [x, y, z] = vertices(lanes, leaf);
    let [a, b, c] = frame.margin([x.abs(), y.abs(), z.abs()]).at_corners(triangles);
    let (margin, corners) = (a.max(b).max(c), at_corners(frame.place(vertices), triangles));
    let (mut rank, mut wanted) = by_box(test, corners, margin, limit);
    if ball.sweep.is_none() && wanted & present != 0 {
        // What a plane leaves is nearer only by the margin m, and (d − m)² ≥ (1 − 1/k) d² − k m².
        const K: f32 = 256.0;
        let squares = squared_distances(test, leaf, triangles);
        rank = rank.max(squares * (1.0 - 1.0 / K) - margin * margin * K);
        wanted &= rank.le(rank.like(limit));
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

/// The square of the distance from a ball's centre to each triangle, with the bits that the ball
/// itself would find.
#[inline(always)]
pub(super) fn squared_distances<L: Lanes>(
    &FrameTest { ball, frame, lanes }: &FrameTest<'_, '_, L>,
    leaf: &impl Leaf,
    triangles: &Row,
) -> F32x8<L> {
    #[inline(always)]
    fn sum<R: Real>([x, y, z]: Points<R>, row: Vec3, translation: f32, origin: f32) -> R {
        x * row.x + y * row.y + z * row.z + translation - origin
    }
    // It is long, and has three callers.
    lanes.out_of_line(
        #[inline(always)]
        || {
            let (rows, vertices) = (frame.to_world.matrix3.transpose(), vertices(lanes, leaf));
            let (translation, origin) = (frame.to_world.translation, ball.origin);
            let x = sum(vertices, rows.x_axis, translation.x, origin.x);
            let y = sum(vertices, rows.y_axis, translation.y, origin.y);
            let z = sum(vertices, rows.z_axis, translation.z, origin.z);
            SquaredDistance::of(at_corners([x, y, z], triangles))
        },
    )
}

#[inline(always)]
fn vertices<L: Lanes>(lanes: L, leaf: &impl Leaf) -> Points<F32x8<L>> {
    let (x, y) = (leaf.coordinates(lanes, Axis::X), leaf.coordinates(lanes, Axis::Y));
    [x, y, leaf.coordinates(lanes, Axis::Z)]
}

#[inline(always)]
fn at_corners<L: Lanes>([x, y, z]: Points<F32x8<L>>, triangles: &Row) -> [Points<F32x8<L>>; 3] {
    let (x, y, z) = (x.at_corners(triangles), y.at_corners(triangles), z.at_corners(triangles));
    [[x[0], y[0], z[0]], [x[1], y[1], z[1]], [x[2], y[2], z[2]]]
}
