//! The ray-against-box test.

use glam::Vec3;

use super::float::{magnitude, max, min};
use super::{Aabb, LocalRay};

/// A line prepared for testing boxes, each as if grown by a margin.
#[derive(Clone, Copy)]
pub(crate) struct Slabs {
    pub(crate) reciprocal: Vec3,
    /// The origin, moved forward by the margin on each axis: for the faces where the line enters.
    pub(crate) early_origin: Vec3,
    /// The origin, moved back by the margin: for the faces where it leaves.
    pub(crate) late_origin: Vec3,
}

impl Slabs {
    /// Direction components are kept this far from zero, as a share of the largest. That turns the
    /// ray by far less than the margin allows for, and no reciprocal is infinite.
    pub(crate) const LEAST_COMPONENT: f32 = 1.0 / (1_u64 << 32) as f32;

    #[inline(always)]
    pub(crate) fn new(line: &LocalRay, margin: f32) -> Self {
        let least = Vec3::splat(Self::LEAST_COMPONENT * magnitude(line.direction));
        let direction = line.direction.abs().max(least).copysign(line.direction);
        let forward = Vec3::splat(margin).copysign(line.direction);
        Self {
            reciprocal: 1.0 / direction,
            early_origin: line.origin + forward,
            late_origin: line.origin - forward,
        }
    }

    /// The first distance from `start` to `end` at which the line is inside the box.
    #[inline]
    pub(crate) fn entry(&self, bounds: &Aabb, start: f32, end: f32) -> Option<f32> {
        let backwards = self.reciprocal.is_negative_mask();
        let first = Vec3::select(backwards, bounds.max, bounds.min);
        let last = Vec3::select(backwards, bounds.min, bounds.max);
        let enters = (first - self.early_origin) * self.reciprocal;
        let leaves = (last - self.late_origin) * self.reciprocal;
        let entry = max(max(enters.x, enters.y), max(enters.z, start));
        let exit = min(min(leaves.x, leaves.y), min(leaves.z, end));
        (entry <= exit).then_some(entry)
    }
}
