//! A ray on the grid of a compact mesh, for ruling out boxes and triangles in 32-bit integers.
//!
//! Without an FPU a float operation costs 50 to 170 instructions, and even with one these tests
//! are the cheaper. They only ever err towards a hit.
//!
//! Axes are turned as in [`Shear`], so the ray runs mostly along z and its slopes are at most 1.
//! How far a point is *aside* is its x or y less that of the ray at the same z.

use crate::bytes::Encoded;
use crate::geometry::Shear;
use crate::geometry::float::magnitude;
use crate::tree::compact::{Leaf, Node};

/// The z at which the ray's position is kept: halfway through the grid.
const MIDDLE: i32 = 1 << 15;
/// Fractional bits of a slope.
const SLOPE_BITS: u32 = 14;
/// In the box test, a cell is this long. It is as much as a 16-bit lane can take.
const CELL: i32 = 56;
/// The box test measures from the middle cell of its node.
const MIDDLE_CELL: i32 = 128;
/// A lane has room for this much slack, in the box test's units.
const MAX_SLACK: i32 = 900;
/// With more doubt than this, in grid steps, the triangle test could overflow.
const MAX_DOUBT: i32 = 1 << 10;

pub(super) struct GridRay {
    axes: [usize; 3],
    /// The ray's x and y where z is `MIDDLE`.
    position: [i32; 2],
    slope: [i32; 2],
    /// The slopes, rounded to units of 1 / `CELL`.
    coarse_slope: [i32; 2],
    /// The most by which [`Self::aside`] can disagree with the exact test, in grid steps.
    doubt: i32,
    backwards: bool,
    /// The range of z that matters, negated if the ray runs backwards.
    first: i32,
    last: i32,
}

impl GridRay {
    /// `None` if the ray passes clear of the whole grid.
    #[inline(always)]
    pub(super) fn new(shear: &Shear, start: f32, end: f32) -> Option<Self> {
        // Cutting the position and the slope short and shifting their product lose 4 steps.
        // The floats, here and in the exact test, lose a share of the origin's coordinates.
        let doubt = 5 + ((magnitude(shear.origin) as i32) >> 20);
        let position = shear.origin.truncate() + shear.slope * (MIDDLE as f32 - shear.origin.z);
        let slope = shear.slope * (1 << SLOPE_BITS) as f32;
        let (position, slope) =
            ([position.x as i32, position.y as i32], [slope.x as i32, slope.y as i32]);
        let clear = |along: i32| along.abs_diff(MIDDLE) > (2 * MIDDLE + doubt) as u32;
        if doubt <= MAX_DOUBT && (clear(position[0]) || clear(position[1])) {
            return None;
        }
        let coarse = |slope: i32| (slope * CELL + (1 << (SLOPE_BITS - 1))) >> SLOPE_BITS;
        let mut ray = Self {
            axes: shear.axis.order(),
            position,
            slope,
            coarse_slope: [coarse(slope[0]), coarse(slope[1])],
            doubt,
            backwards: shear.direction.z.is_sign_negative(),
            first: i32::MIN,
            last: i32::MAX,
        };
        if doubt <= MAX_DOUBT {
            ray.first = ray.progress(shear, start).saturating_sub(doubt);
        }
        ray.end_at(shear, end);
        Some(ray)
    }

    #[inline(always)]
    pub(super) fn end_at(&mut self, shear: &Shear, end: f32) {
        if self.doubt <= MAX_DOUBT {
            self.last = self.progress(shear, end).saturating_add(self.doubt);
        }
    }

    /// The z at a distance along the ray, negated if the ray runs backwards.
    #[inline(always)]
    fn progress(&self, shear: &Shear, distance: f32) -> i32 {
        let z = shear.origin.z + shear.direction.z * distance;
        (if self.backwards { -z } else { z }) as i32
    }

    #[inline(always)]
    fn aside(&self, [x, y, z]: [i32; 3]) -> [i32; 2] {
        let ray =
            |i: usize| self.position[i] + (self.slope[i].wrapping_mul(z - MIDDLE) >> SLOPE_BITS);
        [x - ray(0), y - ray(1)]
    }

    /// How soon the ray reaches a child's range of z, if it does so in time.
    #[inline(always)]
    pub(super) fn rank(&self, node: Node<'_>, slot: usize) -> Option<u32> {
        let (low, high) = node.span(self.axes[2], slot);
        let (enters, leaves) = if self.backwards { (-high, -low) } else { (low, high) };
        (enters <= self.last && leaves >= self.first).then(|| ((enters + (1 << 25)) as u32) << 3)
    }

    /// A bit for each child whose box the whole line may meet.
    ///
    /// A line misses a box only if, seen along one of the three axes, it passes clear of it. Each
    /// word holds the sums of two children, in lanes of 16 bits.
    #[inline(always)]
    pub(super) fn children_met(&self, node: Node<'_>) -> u32 {
        let (all, shift) = (0xff >> (8 - node.count().min(8)), node.shift());
        // The doubt, and a coarse slope's error of half a unit over each of 128 cells.
        let slack = ((self.doubt * CELL) >> shift) + MIDDLE_CELL / 2 + 5;
        if slack > MAX_SLACK || self.doubt > MAX_DOUBT {
            return all;
        }
        let [x, y, z] = self.axes;
        let [a, b] = self.coarse_slope;
        let middle = |axis| node.origin(axis) + (MIDDLE_CELL << shift);
        let [off_x, off_y] =
            self.aside([middle(x), middle(y), middle(z)]).map(|off| (off * CELL) >> shift);
        let off_across = b.wrapping_mul(off_x).wrapping_sub(a.wrapping_mul(off_y)) / CELL;
        let views = [
            View::new(CELL, -a, off_x, slack),
            View::new(CELL, -b, off_y, slack),
            View::new(b, -a, off_across, 2 * slack + 1),
        ];
        let [Some(along_y), Some(along_x), Some(along_z)] = views else { return 0 };

        let rows = [node.rows(x), node.rows(y), node.rows(z)];
        let pair = |at: usize, odd: u32| {
            let lanes = |row, at| u32::read(row, at) >> (8 * odd) & 0x00ff_00ff;
            let [x, y, z] =
                rows.map(|row| Extent { center: lanes(row, at), half: lanes(row, at + 8) });
            let met = along_y.test(x, z) & along_x.test(y, z) & along_z.test(x, y) & 0x8000_8000;
            met >> (15 - at as u32 - odd)
        };
        let met = pair(0, 0) | pair(0, 1) | pair(4, 0) | pair(4, 1);
        (met | met >> 14) & all
    }

    /// A bit for each triangle that the line may meet. `shift` is that of the leaf's parent.
    #[inline(always)]
    pub(super) fn triangles_met(&self, leaf: &Leaf<'_>, shift: u32) -> u32 {
        if self.doubt > MAX_DOUBT {
            return 0xff;
        }
        // The line passes through the parent, so this keeps the products below 2³⁰.
        let coarser = shift.saturating_sub(5);
        let mut seen = [[0; 2]; 8];
        let mut largest = 0;
        for (seen, vertex) in seen.iter_mut().zip(leaf.vertices) {
            let [x, y] = self.aside(self.axes.map(|axis| u16::read(vertex, 2 * axis).into()));
            *seen = [x >> coarser, y >> coarser];
            largest |= seen[0].abs() | seen[1].abs();
        }
        let doubt = (self.doubt >> coarser) + 2;
        let tolerance = (4 * doubt).wrapping_mul(largest + doubt);

        let mut met = 0;
        for (lane, corners) in leaf.corners().enumerate() {
            let [a, b, c] = corners.vertices().map(|vertex| seen[vertex & 7]);
            let edge = |p: [i32; 2], q: [i32; 2]| {
                p[0].wrapping_mul(q[1]).wrapping_sub(p[1].wrapping_mul(q[0]))
            };
            let (u, v, w) = (edge(b, c), edge(c, a), edge(a, b));
            // The line is outside if two edges surely disagree about its side.
            if u.max(v).max(w) <= tolerance || u.min(v).min(w) >= tolerance.wrapping_neg() {
                met |= 1 << lane;
            }
        }
        met
    }
}

/// Two children along one axis, in cells.
#[derive(Clone, Copy)]
struct Extent {
    center: u32,
    half: u32,
}

/// The line seen along an axis, as `p·u + q·v + offset = 0` in the other two.
#[derive(Clone, Copy)]
struct View {
    p: i32,
    q: i32,
    /// In both lanes.
    offset: u32,
    /// In both lanes, with the top bit set, which stays set in a sum that is not negative.
    slack: u32,
}

impl View {
    /// `None` if the line passes clear of the whole node. Otherwise no lane can overflow.
    #[inline(always)]
    fn new(p: i32, q: i32, at_middle: i32, slack: i32) -> Option<Self> {
        let both = |lane: i32| (lane as u32).wrapping_mul(0x0001_0001);
        (at_middle.unsigned_abs() <= ((p.abs() + q.abs()) * MIDDLE_CELL + slack) as u32).then(
            || Self {
                p,
                q,
                offset: both(at_middle - (p + q) * MIDDLE_CELL),
                slack: both(0x8000 + slack),
            },
        )
    }

    /// The top bit of each lane says whether the line comes within the slack of that child.
    #[inline(always)]
    fn test(&self, u: Extent, v: Extent) -> u32 {
        let sum = |base: u32, p: i32, u: u32, q: i32, v: u32| {
            base.wrapping_add(u.wrapping_mul(p as u32)).wrapping_add(v.wrapping_mul(q as u32))
        };
        let center = sum(self.offset, self.p, u.center, self.q, v.center);
        let reach = sum(self.slack, self.p.abs(), u.half, self.q.abs(), v.half);
        reach.wrapping_add(center) & reach.wrapping_sub(center)
    }
}
