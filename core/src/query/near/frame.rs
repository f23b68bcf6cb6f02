//! Boxes as a ball sees them: moved to its origin and turned, with the world's lengths.
//!
//! A moving ball's frame has the ray for its z axis. A point's has the axes of the mesh, as far as
//! they are square, so that a turn or a stretch leaves the boxes as tight as they were.

use core::ops::Range;

use glam::{Affine3, Mat3, Vec3};

use super::ball::{Ball, Sweep};
use crate::bvh::{BoxTest, Boxes, Link, Node, Ranks, Tree};
use crate::geometry::float::{ROUNDING, is_moderate, magnitude, normalize};
use crate::geometry::{Aabb, Points, Real};
use crate::simd::Lanes;

/// Covers the way into a frame and the measuring of a triangle, as a share of the coordinates.
const MARGIN: f32 = 2.0 * ROUNDING;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The ball's origin, and its radius if it moves.
    origin: Vec3,
    radius: Option<f32>,
    /// From the space of the boxes.
    pub(super) to_world: Affine3,
    /// From the world to the frame.
    rotation: Mat3,
    /// From the boxes to the frame: the rows of the matrix, the same without signs, and the shift.
    rows: [Vec3; 3],
    spans: [Vec3; 3],
    shift: Vec3,
    /// How far rounding may move a point: so much for each unit of its coordinates, and so much more.
    slack: Vec3,
    margin: f32,
}

impl Frame {
    #[inline(always)]
    pub(super) fn in_world(Ball { origin, sweep, .. }: &Ball<'_>) -> Self {
        let rotation = sweep.as_ref().map_or(Mat3::IDENTITY, |sweep| sweep.rotation);
        let radius = sweep.as_ref().map(|sweep| sweep.radius);
        Self::turned((*origin, radius), Affine3::IDENTITY, rotation, rotation)
    }

    /// For boxes that `inner` takes to the space of this one's.
    #[inline(never)]
    pub(super) fn within(&self, inner: &Affine3) -> Self {
        let to_world = self.to_world * *inner;
        let own_axes = self.radius.is_none().then(|| axes_of(&to_world.matrix3)).flatten();
        let rotation = own_axes.unwrap_or(self.rotation);
        Self::turned((self.origin, self.radius), to_world, rotation, rotation * to_world.matrix3)
    }

    #[inline(always)]
    fn turned(
        (origin, radius): (Vec3, Option<f32>),
        to_world: Affine3,
        rotation: Mat3,
        matrix: Mat3,
    ) -> Self {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = matrix.transpose();
        let (rows, spans) = ([x, y, z], [x.abs(), y.abs(), z.abs()]);
        let size = magnitude(to_world.translation) + magnitude(origin) + radius.unwrap_or(0.0);
        Self {
            origin,
            radius,
            to_world,
            rotation,
            rows,
            spans,
            shift: rotation * (to_world.translation - origin),
            slack: MARGIN * spans[0].max(spans[1]).max(spans[2]),
            margin: MARGIN * size,
        }
    }

    /// Points in the frame.
    #[inline(always)]
    pub(super) fn place<R: Real>(&self, points: Points<R>) -> Points<R> {
        let (Self { rows: [x, y, z], shift, .. }, any) = (self, points[0]);
        [
            dot(*x, points, any.like(shift.x)),
            dot(*y, points, any.like(shift.y)),
            dot(*z, points, any.like(shift.z)),
        ]
    }

    /// How far rounding may move points whose coordinates are at most these in size.
    #[inline(always)]
    pub(super) fn margin<R: Real>(&self, sizes: Points<R>) -> R {
        dot(self.slack, sizes, sizes[0].like(self.margin))
    }
}

/// A ball's test for the boxes of one frame: eight at a time, if there is SIMD.
#[derive(Clone, Copy)]
pub(super) struct FrameTest<'p, 'f, L> {
    pub(super) ball: &'p Ball<'p>,
    pub(super) frame: &'f Frame,
    pub(super) lanes: L,
}

impl<L> FrameTest<'_, '_, L> {
    /// The rank of each box, and a bit for each that is wanted.
    #[inline(always)]
    fn rank_boxes<R: Real>(&self, low: Points<R>, high: Points<R>, limit: f32) -> (R, u32) {
        let (center, half) = center_and_half(low, high);
        let [x, y, z] = center;
        let margin = self.frame.margin([x.abs() + half[0], y.abs() + half[1], z.abs() + half[2]]);
        let [x, y, z] = self.frame.spans;
        let half = [dot(x, half, margin), dot(y, half, margin), dot(z, half, margin)];
        let center = self.frame.place(center);
        let (rank, mut wanted) = self.rank_placed(center, half, limit);
        if self.ball.has_planes() {
            for plane in self.ball.planes() {
                let normal = self.frame.rotation * plane.normal();
                let height = plane.distance_to(self.ball.origin);
                let height = rank.like(height + MARGIN * magnitude(plane.point()));
                wanted &= rank.like(0.0).le(dot(normal.abs(), half, dot(normal, center, height)));
            }
        }
        (rank, wanted & low[0].le(high[0]))
    }

    /// The same for boxes that are in the frame and have their margins.
    #[inline(always)]
    pub(super) fn rank_placed<R: Real>(
        &self,
        [x, y, z]: Points<R>,
        half: Points<R>,
        limit: f32,
    ) -> (R, u32) {
        let (zero, limit) = (x.like(0.0), x.like(limit));
        let (x, y) = ((x.abs() - half[0]).max(zero), (y.abs() - half[1]).max(zero));
        let aside = x.mul_add(x, y * y);
        let Some(Sweep { ray, radius, .. }) = self.ball.sweep else {
            let z = (z.abs() - half[2]).max(zero);
            let rank = z.mul_add(z, aside);
            return (rank, rank.le(limit));
        };
        let (near, far, start) = (z - half[2], z + half[2], z.like(ray.start));
        let beyond = (near - limit).max(start - far).max(zero);
        // A paraboloid lies before the front of the ball, and needs no root.
        let bend = if is_moderate(radius) { 0.5 / radius } else { 0.0 };
        let rank = aside.mul_add(z.like(bend), near - radius).max(start);
        (rank, beyond.mul_add(beyond, aside).le(z.like(radius * radius)) & rank.le(limit))
    }

    #[inline(never)]
    pub(super) fn rank_box(&self, &Aabb { min, max }: &Aabb, limit: f32) -> Option<f32> {
        let (rank, wanted) = self.rank_boxes(min.to_array(), max.to_array(), limit);
        (wanted != 0).then_some(rank)
    }
}

/// The rotation that takes a matrix's first column to x, and its second into the xy plane.
fn axes_of(matrix: &Mat3) -> Option<Mat3> {
    let x = normalize(matrix.x_axis)?;
    let y = normalize(x.cross(matrix.y_axis).cross(x))?;
    Some(Mat3::from_cols(x, y, x.cross(y)).transpose())
}

#[inline(always)]
fn dot<R: Real>(factors: Vec3, [x, y, z]: Points<R>, term: R) -> R {
    let term = y.mul_add(y.like(factors.y), z.mul_add(z.like(factors.z), term));
    x.mul_add(x.like(factors.x), term)
}

#[inline(always)]
pub(super) fn center_and_half<R: Real>(low: Points<R>, high: Points<R>) -> (Points<R>, Points<R>) {
    let half = [(high[0] - low[0]) * 0.5, (high[1] - low[1]) * 0.5, (high[2] - low[2]) * 0.5];
    ([low[0] + half[0], low[1] + half[1], low[2] + half[2]], half)
}

impl<L: Lanes> BoxTest for FrameTest<'_, '_, L> {
    #[inline(always)]
    fn rank(&self, node: impl Node, slots: Range<usize>, limit: f32, ranks: &mut Ranks) -> u32 {
        if !cfg!(simd) {
            return ranks.one_by_one(node, slots, |bounds| self.rank_box(bounds, limit));
        }
        let Boxes { low, high, valid } = node.boxes(self.lanes);
        let (rank, wanted) = self.rank_boxes(low, high, limit);
        ranks.0 = rank.to_array();
        wanted & valid
    }

    #[inline(always)]
    fn prefetch(&self, tree: &impl Tree, link: Link) {
        tree.prefetch(self.lanes, link);
    }
}
