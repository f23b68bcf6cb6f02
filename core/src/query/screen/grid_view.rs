//! A compact mesh in view, in 32-bit integers: for ruling out the boxes and triangles that are too
//! far from the origin of the picture, where floats are dear. It only ever errs towards nearer.
//!
//! An *offset* here is a distance from that origin in 32nds of a pixel. docs/precision.md derives
//! the error bounds.

use core::ops::Range;

use glam::{Vec3, Vec4};

use crate::bvh::{ChildSlot, Link, Node as _, Order, Trail, TrailVisitor, Tree as _};
use crate::camera::Projector;
use crate::geometry::float::{FLOATS_ARE_SOFT, ROUNDING, max, sqrt};
use crate::geometry::{Aabb, Axis};
use crate::mesh::Leaf as _;
use crate::mesh::compact::{self, CELLS, Face};

const PER_PIXEL: f32 = 32.0;
/// Offsets from here on are not told apart.
const FAR: i32 = 1 << 14;
/// The bits of w that are dropped, so that x·w over what is left is an offset.
const W_SHIFT: u32 = 14;
/// With less of w left than this, a position is too coarse to use.
const MIN_W: i32 = 1 << 11;
/// What a row may reach on the grid. A box may stick out of that a little.
const RANGE: f32 = 0.98 * (1 << 30) as f32;
/// The middle of the grid, and the most that cutting a row's three slopes short loses from there.
const MIDDLE: i32 = 1 << 15;
const TRUNCATION: i32 = 3 * (MIDDLE + 1024);

/// A linear function of a point of the grid.
#[derive(Clone, Copy)]
struct Row {
    slopes: [i32; 3],
    offset: i32,
}

impl Row {
    #[inline(always)]
    fn at(&self, [x, y, z]: [i32; 3]) -> i32 {
        let [a, b, c] = self.slopes;
        let sum = a.wrapping_mul(x).wrapping_add(b.wrapping_mul(y));
        sum.wrapping_add(c.wrapping_mul(z)).wrapping_add(self.offset)
    }
}

pub(super) struct GridView<'a> {
    tree: &'a compact::Tree<'a>,
    /// x·w, y·w and w.
    rows: [Row; 3],
    /// For each of those.
    error_bound: i32,
}

/// The offset that takes in a limit on the square of a distance in pixels.
#[inline(always)]
pub(super) fn reach_of(limit: f32) -> i32 {
    ((sqrt(limit) * (1.001 * PER_PIXEL)) as i32).saturating_add(1)
}

impl<'a> GridView<'a> {
    #[inline(never)]
    pub(super) fn new(tree: &'a compact::Tree<'a>, projector: &Projector) -> Self {
        let grid = tree.grid();
        let (half, size) = (MIDDLE as f32 * grid.step, grid.magnitude());
        let middle = grid.origin + half;
        let units = [1.0, 1.0, (1 << W_SHIFT) as f32 / PER_PIXEL];
        let (mut rows, mut range, mut noise) = ([Vec4::ZERO; 3], 0.0, 0.0);
        for ((row, index), unit) in rows.iter_mut().zip([0, 1, 3]).zip(units) {
            let own = projector.row(index);
            let (steepness, value) =
                (own.truncate().abs().element_sum(), own.truncate().dot(middle) + own.w);
            noise = max((steepness * size + own.w.abs()) * (unit * ROUNDING), noise);
            range = max((steepness * half + value.abs()) * unit, range);
            *row = own.with_w(value);
        }
        let scale = RANGE / (range + noise);
        let fixed = |row: Vec4, unit: f32| {
            let Vec3 { x, y, z } = row.truncate() * (grid.step * scale * unit);
            let slopes = [x as i32, y as i32, z as i32];
            let at_middle = Row { slopes, offset: 0 }.at([MIDDLE; 3]);
            Row { slopes, offset: ((row.w * scale * unit) as i32).wrapping_sub(at_middle) }
        };
        // If anything has overflowed, rows of zeros rule nothing out.
        let is_sound = scale.is_normal() && (grid.step * scale * units[2]).is_normal();
        let zero = Row { slopes: [0; 3], offset: 0 };
        let [x, y, w] = rows;
        let rows = match is_sound {
            true => [fixed(x, units[0]), fixed(y, units[1]), fixed(w, units[2])],
            false => [zero; 3],
        };
        Self { tree, rows, error_bound: ((noise * scale) as i32).saturating_add(TRUNCATION) }
    }

    /// The most that x·w or y·w can be, for a point within `reach` that has at most this w.
    #[inline(always)]
    fn room(&self, reach: i32, w: i32) -> i32 {
        let w = (w.wrapping_add(self.error_bound) >> W_SHIFT) + 1;
        if reach < FAR { reach.wrapping_mul(w).saturating_add(self.error_bound) } else { i32::MAX }
    }

    /// Those of some children of a node that may be within `reach`, nearest first.
    #[inline(never)]
    fn children_within(&self, node: compact::Node<'_>, slots: Range<usize>, reach: i32) -> Order {
        let (origin, shift) = ([node.origin(0), node.origin(1), node.origin(2)], node.shift());
        let [x, y, w] = &self.rows;
        let farthest = |origin: i32, slope: i32| {
            if slope > 0 { (origin + (CELLS << shift)).min(2 * MIDDLE) } else { origin }
        };
        let ([a, b, c], [per_a, per_b, per_c]) = (origin, w.slopes);
        let corner = [farthest(a, per_a), farthest(b, per_b), farthest(c, per_c)];
        let room = self.room(reach, w.at(corner));
        // From here on, a step is half a cell, and points are measured from the cube's centre.
        let in_cube = |row: &Row| {
            let at_corner = (row.at(origin) >> shift).wrapping_mul(2);
            Row { offset: Row { offset: at_corner, ..*row }.at([CELLS; 3]), ..*row }
        };
        let (x, y, room) = (in_cube(x), in_cube(y), ((room >> shift).min(i32::MAX >> 2) + 2) << 1);
        let is_unbounded = room > i32::MAX >> 1;

        let (mut gaps, mut order) = ([0; 8], Order::NONE);
        for slot in slots.start..slots.end.min(node.count()).min(8) {
            let inset = |axis, high| i32::from(node.insets(Face::new(axis, high))[slot & 7]);
            let center = [0, 1, 2].map(|axis| inset(axis, false) - inset(axis, true));
            let half = [0, 1, 2].map(|axis| CELLS - inset(axis, false) - inset(axis, true));
            let gap = |row: &Row| {
                let steepness = Row { slopes: row.slopes.map(i32::wrapping_abs), offset: 0 };
                let gap = row.at(center).wrapping_abs().wrapping_sub(steepness.at(half));
                (gap <= room || is_unbounded).then_some(gap)
            };
            if let Some(x) = gap(&x)
                && let Some(y) = gap(&y)
                && let gap = octagon(x, y)
                && (gap <= room || is_unbounded)
            {
                gaps[slot & 7] = gap;
                order = order.with(slot, |slot| gaps[slot & 7]);
            }
        }
        order
    }

    /// Visits the triangles of a leaf that may be within `reach`, with the least and the most that
    /// the offset of each outline can be. `visit` returns the reach from then on.
    #[inline(always)]
    fn measure(
        &self,
        leaf: compact::Leaf<'_>,
        mut reach: i32,
        mut visit: impl FnMut(usize, [i32; 2]) -> i32,
    ) {
        let (mut points, mut outcodes) = ([[0; 3]; 8], [0_u8; 8]);
        for vertex in 0..leaf.vertex_count() {
            let along = |axis| i32::from(leaf.coordinate(vertex, axis));
            let point = [along(Axis::X), along(Axis::Y), along(Axis::Z)];
            let [x, y, w] =
                [self.rows[0].at(point), self.rows[1].at(point), self.rows[2].at(point)];
            let room = self.room(reach, w) >> 1;
            let sides = |it: i32| {
                let is_negative = |it: i32| it.cast_unsigned() >> 31;
                is_negative(room - (it >> 1)) | is_negative(room + (it >> 1) + 1) << 1
            };
            points[vertex & 7] = [x, y, w >> W_SHIFT];
            outcodes[vertex & 7] = (sides(x) | sides(y) << 2) as u8;
        }
        for lane in 0..leaf.triangle_count() {
            let [a, b, c] = leaf.corners(lane).vertices();
            if outcodes[a] & outcodes[b] & outcodes[c] == 0
                && let Some(offsets) = self.offsets([&points[a], &points[b], &points[c]], reach)
            {
                reach = visit(lane, offsets);
            }
        }
    }

    /// `None` if it is beyond `reach`.
    #[inline(never)]
    fn offsets(&self, [a, b, c]: [&[i32; 3]; 3], reach: i32) -> Option<[i32; 2]> {
        const UNKNOWN: Option<[i32; 2]> = Some([0, i32::MAX]);
        let (least_w, of_w) = (a[2].min(b[2]).min(c[2]), (self.error_bound >> W_SHIFT) + 2);
        if least_w < MIN_W.max(of_w << 4) {
            return UNKNOWN;
        }
        let position = |&[x, y, w]: &[i32; 3]| [x / w.max(MIN_W), y / w.max(MIN_W)];
        let (a, b, c) = (position(a), position(b), position(c));
        let low = [a[0].min(b[0]).min(c[0]), a[1].min(b[1]).min(c[1])];
        let high = [a[0].max(b[0]).max(c[0]), a[1].max(b[1]).max(c[1])];
        if high[0].max(high[1]).max(-low[0]).max(-low[1]) >= FAR {
            return UNKNOWN;
        }
        let slack = |offset: i32| (self.error_bound + FAR + offset * of_w) / (least_w >> 1) + 6;
        let to_box = octagon(low[0].max(-high[0]), low[1].max(-high[1]));
        (to_box - slack(to_box.max(0)) <= reach).then_some(())?;
        // A filter may leave only its inside.
        let side = |p: [i32; 2], q: [i32; 2]| p[0] * q[1] - p[1] * q[0] < 0;
        if to_box <= 0 && side(a, b) == side(b, c) && side(b, c) == side(c, a) {
            return UNKNOWN;
        }
        let offset = root(squared_offset(a, b).min(squared_offset(b, c)).min(squared_offset(c, a)));
        (offset - slack(offset) <= reach).then(|| [offset - slack(offset), offset + slack(offset)])
    }
}

/// At most the length of a vector, by less than a twelfth. A negative coordinate counts as zero.
#[inline(always)]
fn octagon(x: i32, y: i32) -> i32 {
    let mean = (x >> 1) + (y >> 1);
    // 1.406 times the mean.
    x.max(y).max(if mean > 0 { mean.saturating_add((mean >> 5) * 13) } else { mean })
}

/// The square of the offset of a segment's nearest point.
#[inline(always)]
fn squared_offset([x, y]: [i32; 2], to: [i32; 2]) -> u32 {
    const SHARE_BITS: u32 = 15;
    let (dx, dy) = (to[0] - x, to[1] - y);
    let (along, length) = (-(x * dx + y * dy), (dx * dx + dy * dy).cast_unsigned());
    let share = if along <= 0 {
        0
    } else if along.cast_unsigned() >= length {
        1 << SHARE_BITS
    } else {
        let up = length.leading_zeros().min(SHARE_BITS);
        (along.cast_unsigned() << up).checked_div(length >> (SHARE_BITS - up)).unwrap_or(0) as i32
    };
    let (x, y) = (x + ((dx * share) >> SHARE_BITS), y + ((dy * share) >> SHARE_BITS));
    (x * x + y * y).cast_unsigned()
}

#[inline(always)]
fn root(squared: u32) -> i32 {
    if FLOATS_ARE_SOFT { squared.isqrt() as i32 } else { sqrt(squared as f32) as i32 }
}

/// A triangle that may be within reach.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    /// The address of its leaf.
    pub(super) leaf: u32,
    pub(super) lane: u8,
    /// The least offset of its outline.
    offset: i16,
    id: u32,
}

impl Candidate {
    /// Of those that may tie, the one that would win is tried first.
    #[inline(always)]
    fn sort_key(&self) -> (i16, u32) {
        (self.offset >> 4, self.id)
    }
}

/// The triangles that may be within a reach, roughly nearest first.
pub(super) struct Nearby<'a> {
    view: &'a GridView<'a>,
    /// `None` once it has ended.
    trail: Option<Trail>,
    reach: i32,
    /// Whether every outline counts. Then each rules out what is farther, before it is tried.
    all_count: bool,
    /// The next is last.
    candidates: heapless::Vec<Candidate, 12, u8>,
}

impl<'a> Nearby<'a> {
    #[inline(always)]
    pub(super) fn new(view: &'a GridView<'a>, reach: i32, all_count: bool) -> Self {
        Self { view, trail: Some(Trail::new()), reach, all_count, candidates: heapless::Vec::new() }
    }

    #[inline]
    pub(super) fn narrow(&mut self, reach: i32) {
        if reach < self.reach {
            self.reach = reach;
            self.trail.iter_mut().for_each(Trail::narrow);
            self.candidates.retain(|it| i32::from(it.offset) <= reach);
        }
    }

    /// Passes over the boxes of the mesh's space that `is_occluded`, if it is given.
    #[inline(never)]
    pub(super) fn next(
        &mut self,
        is_occluded: Option<&dyn Fn(&Aabb) -> bool>,
    ) -> Option<Candidate> {
        // A leaf may add eight.
        let most = if self.all_count { self.candidates.capacity() - 8 } else { 0 };
        while self.candidates.len() <= most
            && let Some(trail) = &mut self.trail
        {
            match trail.next_leaf(&mut Within { view: self.view, reach: self.reach, is_occluded }) {
                Some((_, leaf)) => self.add_leaf(leaf),
                None => self.trail = None,
            }
        }
        self.candidates.pop()
    }

    #[inline(never)]
    fn add_leaf(&mut self, address: u32) {
        let Some(leaf) = self.view.tree.compact_leaf(address) else { return };
        self.view.measure(leaf, self.reach, |lane, [least, most]| {
            if self.all_count {
                // Offsets that round to the same step are a tie.
                self.narrow(most.saturating_add(1));
            }
            let offset = least.clamp(0, i16::MAX.into()) as i16;
            let mut candidate =
                Candidate { leaf: address, id: leaf.id(lane), lane: lane as u8, offset };
            for other in self.candidates.iter_mut() {
                if candidate.sort_key() > other.sort_key() {
                    core::mem::swap(&mut candidate, other);
                }
            }
            let _ = self.candidates.push(candidate);
            self.reach
        });
    }
}

struct Within<'a> {
    view: &'a GridView<'a>,
    reach: i32,
    is_occluded: Option<&'a dyn Fn(&Aabb) -> bool>,
}

impl TrailVisitor for Within<'_> {
    #[inline(always)]
    fn open(&mut self, address: u32) -> Order {
        let node = self.view.tree.compact_node(address);
        node.map_or(Order::NONE, |node| self.view.children_within(node, 0..8, self.reach))
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.view.tree.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link> {
        let (node, slot) = (self.view.tree.compact_node(at.node)?, at.slot());
        let is_wanted =
            !stale || self.view.children_within(node, slot..slot + 1, self.reach) != Order::NONE;
        let in_mesh = || {
            let (Aabb { min, max }, grid) = (node.bounds(slot), self.view.tree.grid());
            Aabb { min: grid.position(min), max: grid.position(max) }
        };
        (is_wanted && !self.is_occluded.is_some_and(|it| it(&in_mesh()))).then(|| node.link(slot))
    }
}
