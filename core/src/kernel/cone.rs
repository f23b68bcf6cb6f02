//! A ray against the boxes of instances or parts, one at a time.

use core::ops::Range;

use glam::Vec3;

use super::ray_kernel::CONE_SLOPE;
use crate::bvh::{BoxTest, Node, Ranks};
use crate::geometry::fixed::{exponent, in_ulps};
use crate::geometry::float::{FLOATS_ARE_SOFT, ROUNDING, magnitude};
use crate::geometry::{Aabb, LocalRay, Slabs};

pub(crate) struct ConeTest {
    ray: LocalRay,
    start: f32,
}

/// As [`RayKernel::cone_test`](super::RayKernel::cone_test).
#[inline(always)]
pub(crate) fn cone_test(&ray: &LocalRay, start: f32) -> ConeTest {
    ConeTest { ray, start }
}

impl BoxTest for ConeTest {
    #[inline(always)]
    fn rank(&self, node: impl Node, slots: Range<usize>, end: f32, ranks: &mut Ranks) -> u32 {
        let Self { ray, start } = self;
        let slabs = || Slabs::new(ray, 2.0 * ROUNDING * magnitude(ray.origin));
        let entry = |slabs: &Slabs, it: &Aabb| {
            slabs.entry_within(CONE_SLOPE, it.min, it.max, [*start, end])
        };
        if FLOATS_ARE_SOFT {
            let direction = rough_direction(ray.direction);
            let entry =
                |it: &Aabb| may_cross(ray.origin, direction, it).then(|| entry(&slabs(), it))?;
            return ranks.one_by_one(node, slots, entry);
        }
        let slabs = &slabs();
        ranks.one_by_one(node, slots, |it| entry(slabs, it))
    }
}

/// The bits that a direction and a box keep, so that their products fit.
const BITS: u32 = 14;

#[inline]
fn rough_direction(direction: Vec3) -> [i32; 3] {
    let unit = exponent(magnitude(direction)) + f32::MANTISSA_DIGITS - BITS;
    [in_ulps(direction.x, unit), in_ulps(direction.y, unit), in_ulps(direction.z, unit)]
}

/// Whether the line of a ray may cross a box with its margins, by the three axes that could separate
/// them. It works in integers; docs/precision.md derives its error bounds.
#[inline(never)]
fn may_cross(origin: Vec3, direction: [i32; 3], Aabb { min, max }: &Aabb) -> bool {
    /// For the origin's margin, twice over, and for cutting the numbers short.
    const FINE_MARGIN: i32 = 2 * 32 + 8;
    /// For the cone, and for cutting them short again.
    const ROUGH_MARGIN: i32 = 4;

    let unit = exponent(magnitude(Vec3::new(magnitude(origin), magnitude(*min), magnitude(*max))));
    // Twice the centre, from the origin, and twice the half size.
    let (mut center, mut half, mut farthest) = ([0; 3], [0; 3], 0);
    for axis in 0..3 {
        let [origin, min, max] =
            [origin, *min, *max].map(|it| in_ulps(it.to_array()[axis], unit.max(32)));
        (center[axis], half[axis]) = (min + max - 2 * origin, (max - min).max(0) + FINE_MARGIN);
        farthest |= center[axis].abs() + half[axis];
    }
    let shift = (u32::BITS - BITS).saturating_sub(farthest.leading_zeros());
    let (center, half) =
        (center.map(|it| it >> shift), half.map(|it| (it >> shift) + ROUGH_MARGIN));
    let separates = |a: usize, b: usize| {
        let room = half[a] * direction[b].abs() + half[b] * direction[a].abs() + (4 << BITS);
        (center[a] * direction[b] - center[b] * direction[a]).abs() > room
    };
    !(separates(0, 1) || separates(1, 2) || separates(2, 0))
}

#[cfg(test)]
mod tests {
    use raypick_testkit::Random;

    use super::*;

    #[test]
    fn integers_rule_out_most_boxes_and_none_that_floats_would_enter() {
        let (mut random, mut entered, mut missed, mut ruled_out) = (Random(1), 0, 0, 0);
        for round in 0..200_000 {
            let scale = [1e-20, 1e-3, 1.0, 1e4, 1e17][round % 5];
            let mut point = |most: f32| random.in_cube(scale * [most, 1.0, 1e-3][round / 5 % 3]);
            let (origin, corner, size) = (point(1e3), point(1.0), point(0.01).abs());
            let bounds = Aabb { min: corner, max: corner + size };
            // Just by a corner, as near as the margins are wide.
            let aim = corner + random.in_cube(magnitude(corner - origin) * [2e-4, 0.3][round % 2]);
            let ray = LocalRay { origin, direction: (aim - origin) * [1.0, 1e-9][round % 7 / 6] };
            let slabs = Slabs::new(&ray, 2.0 * ROUNDING * magnitude(origin));
            let enters =
                slabs.entry_within(CONE_SLOPE, bounds.min, bounds.max, [0.0, f32::MAX]).is_some();
            let may = may_cross(origin, rough_direction(ray.direction), &bounds);
            assert!(may || !enters, "{ray:?} {bounds:?}");
            entered += u32::from(enters);
            missed += u32::from(!enters && round % 2 == 1);
            ruled_out += u32::from(!may && round % 2 == 1);
        }
        assert!(entered > 20_000 && ruled_out > missed / 10 * 9, "{entered} {ruled_out} {missed}");
    }
}
