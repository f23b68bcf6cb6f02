//! A ray on the grid of a compact mesh, for ruling out boxes and triangles in 32-bit integers.
//!
//! Without an FPU a float operation costs 50 to 170 instructions, and even with one these tests
//! are the cheaper. They only ever err towards a hit.
//!
//! Axes are turned as in [`Shear`], so the ray runs mostly along z and its slopes are at most 1.
//! How far a point is *aside* is its x or y less that of the ray at the same z.

use glam::{Vec2, Vec3};

use super::bits;
use crate::bvh::compact::{CELLS, Face, Leaf, Node, to_point};
use crate::bvh::{Corners, Order};
use crate::bytes::Encoded;
use crate::geometry::float::{FLOATS_ARE_CHEAP, is_moderate, magnitude};
use crate::geometry::{Axis, Shear};

/// The z at which the ray is pinned to the grid: halfway through it.
const MIDDLE: i32 = 1 << 15;
/// The fractional bits of slopes and asides. No point of the grid is much over 2¹⁷ steps aside
/// from a ray that comes near it, so an aside fits.
const FRACTION: u32 = 13;
/// With more doubt than this, in grid steps, the floats are too coarse to pin the ray down.
const MAX_DOUBT: i32 = 1 << 10;
/// The fractional bits in the box test: as many as a lane of 16 bits has room for.
const LANE_FRACTION: u32 = 6;
const DROPPED: u32 = FRACTION - LANE_FRACTION;
/// The corner, the centre, the reach and the doubt are each cut short for the box test.
const ROUNDINGS: i32 = 4;
/// The top bit of both lanes.
const TOPS: u32 = 0x8000_8000;
/// The bits that asides keep before they are multiplied together.
const EDGE_BITS: u32 = 13;

pub(super) struct GridRay {
    axes: [Axis; 3],
    backwards: bool,
    /// For x and for y.
    asides: [Aside; 2],
    /// The most by which an aside can disagree with the exact test, in grid steps.
    doubt: i32,
    /// The range of z that matters, negated if the ray runs backwards.
    first: i32,
    last: i32,
}

/// How far points are aside along one axis.
#[derive(Clone, Copy)]
struct Aside {
    /// That of the grid's origin.
    base: i32,
    /// The change for each step of z.
    drift: i16,
    /// The size of the drift, rounded to `LANE_FRACTION` bits.
    weight: u8,
    /// With the low face of z, this face of a box bounds the asides in it.
    face: Face,
    /// For the box test with that face, and with its opposite: what brings the lanes of a child to
    /// their top bit if it is past the line, when the line is through the node's origin.
    bias: [i16; 2],
}

impl Aside {
    /// For a ray that is at `position` where z is `MIDDLE`.
    #[inline]
    fn new(axis: Axis, position: i32, slope: f32) -> Self {
        let drift = (slope * -(1 << FRACTION) as f32) as i32;
        let weight = (drift.abs() + (1 << DROPPED >> 1)) >> DROPPED;
        // In cells. The weight is wrong by up to half a unit, which counts least from the centre.
        let to_center = (((1 << FRACTION) + drift) * CELLS) >> (1 + DROPPED);
        let to_center = if drift < 0 { -to_center } else { to_center };
        let slack = (CELLS + 1) / 4 + ROUNDINGS;
        let reach = ((((1 << LANE_FRACTION) + weight) * CELLS) >> 1) + slack;
        Self {
            bias: [to_center, -to_center].map(|center| (0x7fff - reach + center) as i16),
            base: (-position << FRACTION).wrapping_sub(drift * MIDDLE),
            drift: drift as i16,
            weight: weight as u8,
            face: Face::new(axis as usize, drift < 0),
        }
    }

    #[inline(always)]
    fn of(self, along: i32, z: i32) -> i32 {
        (i32::from(self.drift) * z).wrapping_add(self.base).wrapping_add(along << FRACTION)
    }
}

impl GridRay {
    /// `None` if the ray passes clear of the whole grid.
    #[inline(always)]
    pub(super) fn new(shear: &Shear, start: f32, end: f32) -> Option<Self> {
        // Cutting the slope short loses 4 steps over half the grid, and the position loses one.
        // The floats, here and in the exact test, lose a share of the origin's coordinates.
        let doubt = 6 + ((magnitude(shear.origin) as i32) >> 20);
        let (doubt, [x, y], slope) = if doubt <= MAX_DOUBT && is_moderate(shear.direction.z) {
            let at = shear.origin.truncate() + shear.slope * (MIDDLE as f32 - shear.origin.z);
            (doubt, [at.x as i32, at.y as i32], shear.slope)
        } else {
            // A ray down the middle, with a doubt as wide as the grid, rules nothing out.
            (MIDDLE, [MIDDLE; 2], Vec2::ZERO)
        };
        let reach = 2 * MIDDLE + doubt;
        let comes_near = |at: i32| at.wrapping_add(reach - MIDDLE) as u32 <= 2 * reach as u32;
        (comes_near(x) && comes_near(y)).then_some(())?;

        let axes = shear.axis.order();
        let mut ray = Self {
            axes,
            backwards: shear.direction.z.is_sign_negative(),
            asides: [Aside::new(axes[0], x, slope.x), Aside::new(axes[1], y, slope.y)],
            doubt,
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

    /// The face by which the ray enters a node's range of z, and its progress there.
    #[inline(always)]
    fn front(&self, node: Node<'_>) -> (Face, i32) {
        let z = self.axes[2] as usize;
        let (low, high) = (node.origin(z), node.origin(z) + (CELLS << node.shift()));
        (Face::new(z, self.backwards), if self.backwards { -high } else { low })
    }

    /// Whether the ray reaches a child's range of z before it ends.
    #[inline(always)]
    pub(super) fn reaches(&self, node: Node<'_>, slot: usize) -> bool {
        let (front, progress) = self.front(node);
        progress + (i32::from(node.insets(front)[slot & 7]) << node.shift()) <= self.last
    }

    /// The children whose boxes the ray may meet, in the order that it reaches their z.
    #[inline(never)]
    pub(super) fn children_met(&self, node: Node<'_>) -> Order {
        let met = self.children_on_line(node);
        let (front, progress) = self.front(node);
        let (enters, leaves) = (node.insets(front), node.insets(front.opposite()));
        let cells = |z: i32| z.saturating_sub(progress) >> node.shift();
        let (most_before, most_after) = (cells(self.last), CELLS.saturating_sub(cells(self.first)));
        let in_range = |slot: &usize| {
            i32::from(enters[slot & 7]) <= most_before && i32::from(leaves[slot & 7]) <= most_after
        };
        let met = bits(met).filter(in_range);
        met.fold(Order::NONE, |order, slot| order.with(slot, |slot| enters[slot & 7]))
    }

    /// A bit for each child that is not wholly to one side of the line, along x or y.
    ///
    /// How far a box keeps from the node's outermost edge on one side is a weighted sum of two of
    /// its insets. A word holds the sums of two children, in lanes of 16 bits.
    #[inline(always)]
    fn children_on_line(&self, node: Node<'_>) -> u32 {
        let z = self.axes[2] as usize;
        let (origin_z, shift) = (node.origin(z), node.shift());
        let doubt = self.doubt << LANE_FRACTION >> shift;
        let biases = |which: usize| {
            let aside = &self.asides[which];
            let corner = aside.of(node.origin(self.axes[which] as usize), origin_z);
            let corner = corner >> (shift + DROPPED);
            let corner = if aside.drift < 0 { -corner } else { corner };
            let in_lanes = |bias: i32| (bias - doubt).clamp(0, 0x7fff) as u32 * 0x0001_0001;
            [
                in_lanes(i32::from(aside.bias[0]) + corner),
                in_lanes(i32::from(aside.bias[1]) - corner),
            ]
        };
        let ([x, y], [x_biases, y_biases]) = (&self.asides, [biases(0), biases(1)]);

        let mut missed = 0;
        for four in 0..node.count().div_ceil(4).min(2) {
            let (mut even, mut odd) = (0, 0);
            let lanes = |face| {
                let word = u32::read(node.insets(face), 4 * (four & 1));
                (word & 0x00ff_00ff, word >> 8 & 0x00ff_00ff)
            };
            let mut rule_out = |side: Face, end: Face, weight: u8, bias: u32| {
                let (side, end) = (lanes(side), lanes(end));
                even |= end.0 * u32::from(weight) + bias + (side.0 << LANE_FRACTION);
                odd |= end.1 * u32::from(weight) + bias + (side.1 << LANE_FRACTION);
            };
            let (low, high) = (Face::new(z, false), Face::new(z, true));
            rule_out(x.face, low, x.weight, x_biases[0]);
            rule_out(y.face, low, y.weight, y_biases[0]);
            rule_out(x.face.opposite(), high, x.weight, x_biases[1]);
            rule_out(y.face.opposite(), high, y.weight, y_biases[1]);
            missed |= ((even & TOPS) >> 15 | (odd & TOPS) >> 14) << (4 * (four & 1));
        }
        !(missed | missed >> 14 | !0 << (node.count() & 15)) & 0xff
    }

    /// A vertex of a leaf, turned.
    #[inline(always)]
    fn permute(&self, vertex: &[u8; 6]) -> [u16; 3] {
        let along = |axis: Axis| u16::read(vertex, 2 * axis as usize);
        [along(self.axes[0]), along(self.axes[1]), along(self.axes[2])]
    }

    #[inline(always)]
    fn asides_of(&self, vertex: &[u8; 6]) -> [i32; 2] {
        let [x, y, z] = self.permute(vertex);
        [self.asides[0].of(x.into(), z.into()), self.asides[1].of(y.into(), z.into())]
    }

    /// A bit for each triangle that the line may meet.
    #[inline(never)]
    pub(super) fn triangles_met(&self, leaf: Leaf<'_>) -> u32 {
        // For each vertex, a bit for each of the four sides of the ray that it is surely on.
        // The top halves of its asides share a word, so a borrow between them costs a unit.
        let doubt = self.doubt << FRACTION;
        let margin = ((doubt as u32 >> 16) + 2) * 0x0001_0001;
        let mut sides = [0; 8];
        for (sides, vertex) in sides.iter_mut().zip(leaf.vertices) {
            let [x, y] = self.asides_of(vertex);
            let both = x as u32 & 0xffff_0000 | y as u32 >> 16;
            *sides = margin.wrapping_add(both) & TOPS | (margin.wrapping_sub(both) & TOPS) >> 1;
        }
        let mut met = 0;
        for corners in leaf.corners().rev() {
            let [a, b, c] = corners.vertices();
            let corner = |index| self.asides_of(leaf.vertices.get(index).unwrap_or(&[0; 6]));
            // On an FPU, the exact test rules a triangle out as soon as integers would.
            let is_met = sides[a] & sides[b] & sides[c] == 0
                && (FLOATS_ARE_CHEAP || may_surround([corner(a), corner(b), corner(c)], doubt));
            met = met << 1 | u32::from(is_met);
        }
        met
    }

    /// The corners of a triangle, turned for the exact test.
    #[inline(always)]
    pub(super) fn corners(&self, leaf: Leaf<'_>, corners: Corners) -> [Vec3; 3] {
        let corner =
            |index: usize| to_point(self.permute(leaf.vertices.get(index).unwrap_or(&[0; 6])));
        let [a, b, c] = corners.vertices();
        [corner(a), corner(b), corner(c)]
    }
}

/// Whether the ray may be inside the triangle with these asides, each uncertain by `doubt`.
#[inline(always)]
fn may_surround([a, b, c]: [[i32; 2]; 3], doubt: i32) -> bool {
    let size = |[x, y]: [i32; 2]| x.unsigned_abs() | y.unsigned_abs();
    let largest = size(a) | size(b) | size(c) | doubt as u32;
    let shift = (u32::BITS - EDGE_BITS).saturating_sub(largest.leading_zeros());
    let (largest, doubt) = ((largest >> shift) as i32, (doubt >> shift) + 2);
    let tolerance = 2 * doubt * (2 * (largest + 1) + doubt);

    let edge = |p: [i32; 2], q: [i32; 2]| {
        (p[0] >> shift) * (q[1] >> shift) - (p[1] >> shift) * (q[0] >> shift)
    };
    let (u, v, w) = (edge(b, c), edge(c, a), edge(a, b));
    // The ray is outside if two edges surely disagree about its side.
    let surely_positive = (tolerance - u) | (tolerance - v) | (tolerance - w);
    let surely_negative = (tolerance + u) | (tolerance + v) | (tolerance + w);
    surely_positive & surely_negative >= 0
}
