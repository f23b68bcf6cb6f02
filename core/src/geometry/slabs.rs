//! The ray-against-box test.

use glam::Vec3;

use super::LocalRay;
use super::float::{FLOATS_ARE_CHEAP, magnitude, max, min};

/// A ray prepared for testing boxes, each as if grown by a margin.
#[derive(Clone, Copy)]
pub(crate) struct Slabs {
    reciprocal: Vec3,
    /// The origin, moved forward by the margin on each axis: for the faces where the ray enters.
    early_origin: Vec3,
    /// The origin, moved back by the margin: for the faces where it leaves.
    late_origin: Vec3,
}

impl Slabs {
    /// Direction components are kept this far from zero, as a share of the largest. That turns the
    /// ray by far less than the margin allows for, and no reciprocal is infinite.
    pub(crate) const LEAST_COMPONENT: f32 = 1.0 / (1_u64 << 32) as f32;

    #[inline(always)]
    pub(crate) fn new(ray: &LocalRay, margin: f32) -> Self {
        // Comparing the bits is cheap without an FPU.
        let least = (Self::LEAST_COMPONENT * magnitude(ray.direction)).to_bits();
        let kept = |along: f32| f32::from_bits(along.abs().to_bits().max(least)).copysign(along);
        let direction = ray.direction.map(kept);
        let forward = Vec3::splat(margin).copysign(ray.direction);
        Self {
            reciprocal: 1.0 / direction,
            early_origin: ray.origin + forward,
            late_origin: ray.origin - forward,
        }
    }

    /// The first distance from `start` to `end` at which the ray is inside a box.
    #[inline]
    pub(crate) fn entry(&self, low: Vec3, high: Vec3, start: f32, end: f32) -> Option<f32> {
        let (first, last) = self.offsets(low, high);
        self.overlap(first, last, start, end)
    }

    /// The same for a box that is also grown by at least a share of how far its far corner is.
    #[inline(always)]
    pub(crate) fn entry_within(
        &self,
        share: f32,
        low: Vec3,
        high: Vec3,
        [start, end]: [f32; 2],
    ) -> Option<f32> {
        let (first, last) = self.offsets(low, high);
        let forward = |margin: f32| Vec3::splat(margin).copysign(self.reciprocal);
        let forward = match FLOATS_ARE_CHEAP {
            true => forward(share) * last.abs().element_sum(),
            false => forward(share * magnitude(last)),
        };
        self.overlap(first - forward, last + forward, start, end)
    }

    /// From the origin to the faces where the ray enters, and to those where it leaves.
    #[inline(always)]
    fn offsets(&self, low: Vec3, high: Vec3) -> (Vec3, Vec3) {
        let backwards = self.reciprocal.is_negative_mask();
        let (first, last) =
            (Vec3::select(backwards, high, low), Vec3::select(backwards, low, high));
        (first - self.early_origin, last - self.late_origin)
    }

    #[inline(always)]
    fn overlap(&self, first: Vec3, last: Vec3, start: f32, end: f32) -> Option<f32> {
        let (enters, leaves) = (first * self.reciprocal, last * self.reciprocal);
        // Most misses show on two axes.
        if FLOATS_ARE_CHEAP && (enters.x > leaves.y || enters.y > leaves.x) {
            return None;
        }
        let entry = max(max(enters.x, enters.y), max(enters.z, start));
        let exit = min(min(leaves.x, leaves.y), min(leaves.z, end));
        (entry <= exit).then_some(entry)
    }
}
