//! A ray on the grid of a compact mesh, for ruling out boxes and triangles in 32-bit integers.
//!
//! Without an FPU a float operation costs 50 to 170 instructions, and even with one these tests
//! are the cheaper. They only ever err towards a hit.
//!
//! Axes are permuted as in [`Shear`], so the ray runs mostly along z and its slopes are at most 1.
//! A point's *offset* is its x or y less that of the ray at the same z, in grid steps.
//! docs/precision.md derives the error bounds.
//!
//! ```text
//! An offset:                | sign | 18 bits of steps | 13 bits of fraction |
//!
//! Two boxes in a word:      | past | 15 bits: slot n + 2 | past | 15 bits: slot n |
//!   Each half is   bias + 64 × the inset of a side + weight × the inset of an end,
//!   in 64ths of a cell. It carries into `past` if the box is wholly to one side of the ray.
//!
//! A vertex in a word:       | the top half of its x offset | the top half of its y offset |
//!   Adding that to a margin, or taking it from one, leaves a sign bit for each of four sides:
//!                           | −x | +x | 14 zeros | −y | +y | 14 zeros |
//! ```

use glam::{Vec2, Vec3};

use crate::bvh::Order;
use crate::bytes::Encoded;
use crate::geometry::fixed::to_fixed;
use crate::geometry::float::{FLOATS_ARE_CHEAP, is_moderate, magnitude};
use crate::geometry::{Axis, Shear};
use crate::mesh::compact::{CELLS, Face, Leaf, Node};
use crate::mesh::{Corners, Grid, Leaf as _};
use crate::simd::bits;

/// The z at which the ray is pinned to the grid: halfway through it.
const MIDDLE: i32 = 1 << 15;
/// The fractional bits of slopes and offsets. No point of the grid is much over 2¹⁷ steps
/// from a ray that comes near it, so an offset fits.
const FRACTION: u32 = 13;
/// With a larger error bound, in grid steps, the floats are too coarse to pin the ray down.
const MAX_ERROR: i32 = 1 << 10;
/// The fractional bits in the box test: as many as a lane of 16 bits has room for.
const LANE_FRACTION: u32 = 6;
const DROPPED: u32 = FRACTION - LANE_FRACTION;
/// The corner, the centre, the reach and the error bound are each cut short for the box test.
const ROUNDINGS: i32 = 4;
/// The top bit of both lanes.
const TOPS: u32 = 0x8000_8000;
/// The bits that offsets keep before they are multiplied together.
const EDGE_BITS: u32 = 13;

pub(super) struct GridRay {
    axes: [Axis; 3],
    backwards: bool,
    /// For x and for y.
    offsets: [Offset; 2],
    /// The most by which an offset can disagree with the exact test, in grid steps.
    error_bound: i32,
    /// The range of z that matters, negated if the ray runs backwards.
    first: i32,
    last: i32,
}

/// The offsets of points along one axis.
#[derive(Clone, Copy)]
struct Offset {
    /// That of the grid's origin.
    base: i32,
    /// The change for each step of z.
    drift: i16,
    /// The size of the drift, rounded to `LANE_FRACTION` bits.
    weight: u8,
    /// With the low face of z, this face of a box bounds the offsets in it.
    face: Face,
    /// For the box test with that face, and with its opposite: what brings the lanes of a child to
    /// their top bit if it is past the ray, when the ray is through the node's origin.
    bias: [i16; 2],
}

impl Offset {
    /// For a ray that is at `position` where z is `MIDDLE`.
    #[inline]
    fn new(axis: Axis, position: i32, slope: f32) -> Self {
        let drift = to_fixed(-slope, FRACTION);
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
        let error_bound = 6 + (to_fixed(magnitude(shear.origin), 0) >> 20);
        let (error_bound, [x, y], slope) =
            if error_bound <= MAX_ERROR && is_moderate(shear.direction.z) {
                let at = shear.origin.truncate() + shear.slope * (MIDDLE as f32 - shear.origin.z);
                (error_bound, [to_fixed(at.x, 0), to_fixed(at.y, 0)], shear.slope)
            } else {
                // A ray down the middle, with an error bound as wide as the grid, rules nothing out.
                (MIDDLE, [MIDDLE; 2], Vec2::ZERO)
            };
        let reach = 2 * MIDDLE + error_bound;
        let comes_near = |at: i32| at.wrapping_add(reach - MIDDLE) as u32 <= 2 * reach as u32;
        (comes_near(x) && comes_near(y)).then_some(())?;

        let axes = shear.axis.order();
        let mut ray = Self {
            axes,
            backwards: shear.direction.z.is_sign_negative(),
            offsets: [Offset::new(axes[0], x, slope.x), Offset::new(axes[1], y, slope.y)],
            error_bound,
            first: i32::MIN,
            last: i32::MAX,
        };
        if error_bound <= MAX_ERROR {
            ray.first = ray.progress(shear, start).saturating_sub(error_bound);
        }
        ray.end_at(shear, end);
        Some(ray)
    }

    #[inline(always)]
    pub(super) fn end_at(&mut self, shear: &Shear, end: f32) {
        if self.error_bound <= MAX_ERROR {
            self.last = self.progress(shear, end).saturating_add(self.error_bound);
        }
    }

    /// The z at a distance along the ray, negated if the ray runs backwards.
    #[inline(always)]
    fn progress(&self, shear: &Shear, distance: f32) -> i32 {
        let z = shear.origin.z + shear.direction.z * distance;
        to_fixed(if self.backwards { -z } else { z }, 0)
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
        let met = self.children_on_ray(node);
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

    /// A bit for each child that is not wholly to one side of the ray, along x or y.
    ///
    /// How far a box keeps from the node's outermost edge on one side is a weighted sum of two of
    /// its insets. A word holds the sums of two children, in lanes of 16 bits.
    #[inline(always)]
    fn children_on_ray(&self, node: Node<'_>) -> u32 {
        let z = self.axes[2] as usize;
        let (origin_z, shift) = (node.origin(z), node.shift());
        let error_bound = self.error_bound << LANE_FRACTION >> shift;
        let biases = |which: usize| {
            let offset = &self.offsets[which];
            let corner = offset.of(node.origin(self.axes[which] as usize), origin_z);
            let corner = corner >> (shift + DROPPED);
            let corner = if offset.drift < 0 { -corner } else { corner };
            let in_lanes = |bias: i32| (bias - error_bound).clamp(0, 0x7fff) as u32 * 0x0001_0001;
            [
                in_lanes(i32::from(offset.bias[0]) + corner),
                in_lanes(i32::from(offset.bias[1]) - corner),
            ]
        };
        let ([x, y], [x_biases, y_biases]) = (&self.offsets, [biases(0), biases(1)]);

        // Four at a time. A counted loop would be unrolled for more turns than there ever are.
        let (mut missed, mut first) = (0, node.count().wrapping_sub(1) & 4);
        loop {
            let (mut even, mut odd) = (0, 0);
            let lanes = |face| {
                let word = u32::read(node.insets(face), first);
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
            missed |= ((even & TOPS) >> 15 | (odd & TOPS) >> 14) << first;
            if core::mem::take(&mut first) == 0 {
                break;
            }
        }
        !(missed | missed >> 14 | !0 << (node.count() & 15)) & 0xff
    }

    /// A vertex of a leaf, permuted.
    #[inline(always)]
    fn permute(&self, leaf: Leaf<'_>, vertex: usize) -> [u16; 3] {
        let along = |axis: Axis| leaf.coordinate(vertex, axis);
        [along(self.axes[0]), along(self.axes[1]), along(self.axes[2])]
    }

    #[inline(always)]
    fn offsets_of(&self, leaf: Leaf<'_>, vertex: usize) -> [i32; 2] {
        let [x, y, z] = self.permute(leaf, vertex);
        [self.offsets[0].of(x.into(), z.into()), self.offsets[1].of(y.into(), z.into())]
    }

    /// A bit for each triangle that the ray may meet.
    #[inline(never)]
    pub(super) fn triangles_met(&self, leaf: Leaf<'_>) -> u32 {
        // For each vertex, a bit for each of the four sides of the ray that it is surely on.
        // The top halves of its offsets share a word, so a borrow between them costs a unit.
        let error_bound = self.error_bound << FRACTION;
        let margin = ((error_bound as u32 >> 16) + 2) * 0x0001_0001;
        let (mut sides, mut halves) = ([0; 8], [0; 8]);
        for vertex in 0..leaf.vertex_count() {
            let [x, y] = self.offsets_of(leaf, vertex);
            let both = x as u32 & 0xffff_0000 | y as u32 >> 16;
            halves[vertex & 7] = both;
            sides[vertex & 7] =
                margin.wrapping_add(both) & TOPS | (margin.wrapping_sub(both) & TOPS) >> 1;
        }
        let mut met = 0;
        for lane in (0..leaf.triangle_count()).rev() {
            let [a, b, c] = leaf.corners(lane).vertices();
            // On an FPU, a triangle that this leaves in is cheap enough to test exactly.
            let roughly =
                |index: usize| [halves[index] as i32 >> 16, (halves[index] as i16).into()];
            let finely = |index| self.offsets_of(leaf, index);
            let is_met = sides[a] & sides[b] & sides[c] == 0
                && if FLOATS_ARE_CHEAP {
                    may_surround_roughly([roughly(a), roughly(b), roughly(c)], margin as i32 >> 16)
                } else {
                    may_surround([finely(a), finely(b), finely(c)], error_bound)
                };
            met = met << 1 | u32::from(is_met);
        }
        met
    }

    /// The corners of a triangle, permuted for the exact test.
    #[inline(always)]
    pub(super) fn corners(&self, leaf: Leaf<'_>, corners: Corners) -> [Vec3; 3] {
        let corner = |index: usize| Grid::decode(self.permute(leaf, index));
        let [a, b, c] = corners.vertices();
        [corner(a), corner(b), corner(c)]
    }
}

/// Whether the ray may be inside the triangle with these offsets, each uncertain by `error_bound`.
#[inline(always)]
fn may_surround([a, b, c]: [[i32; 2]; 3], error_bound: i32) -> bool {
    let size = |[x, y]: [i32; 2]| x.unsigned_abs() | y.unsigned_abs();
    let largest = size(a) | size(b) | size(c) | error_bound as u32;
    let shift = (u32::BITS - EDGE_BITS).saturating_sub(largest.leading_zeros());
    let narrow = |[x, y]: [i32; 2]| [x >> shift, y >> shift];
    edges_agree(
        [narrow(a), narrow(b), narrow(c)],
        (largest >> shift) as i32,
        (error_bound >> shift) + 2,
    )
}

/// The same for offsets of 16 bits.
#[inline(always)]
fn may_surround_roughly([a, b, c]: [[i32; 2]; 3], error_bound: i32) -> bool {
    let size = |[x, y]: [i32; 2]| (x ^ x >> 31) | (y ^ y >> 31);
    let largest = size(a) | size(b) | size(c) | error_bound;
    largest >= 1 << (EDGE_BITS + 1) || edges_agree([a, b, c], largest, error_bound)
}

/// For offsets that are small enough to multiply, and at most one more than `largest`.
#[inline(always)]
fn edges_agree([a, b, c]: [[i32; 2]; 3], largest: i32, error_bound: i32) -> bool {
    let tolerance = 2 * error_bound * (2 * (largest + 1) + error_bound);
    let edge = |p: [i32; 2], q: [i32; 2]| p[0] * q[1] - p[1] * q[0];
    let (u, v, w) = (edge(b, c), edge(c, a), edge(a, b));
    // The ray is outside if two edges surely disagree about its side.
    let surely_positive = (tolerance - u) | (tolerance - v) | (tolerance - w);
    let surely_negative = (tolerance + u) | (tolerance + v) | (tolerance + w);
    surely_positive & surely_negative >= 0
}
