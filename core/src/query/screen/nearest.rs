//! The point of a surface that is nearest to the origin of the picture, by branch and bound.

use core::cmp::Ordering;

use glam::{Vec2, Vec3, Vec4};

use super::bounds::ScreenBounds;
use super::grid_view::{Candidate, GridView, Nearby, reach_of};
use super::offsets::Offsets;
use super::polygon::{Polygon, Segment};
use super::rounding::rounding;
use super::sight::{Visibility, tolerance};
use super::triangles::{PartView, ProjectedTriangle};
use super::view::ScreenTest;
use super::visitor::ScreenQuery;
use crate::geometry::Aabb;
use crate::geometry::float::{ROUNDING, magnitude, min, sqrt};
use crate::mesh::{Cluster, compact};
use crate::model::PartId;
use crate::query::hit::{Hit, Side};

/// Offsets are compared in steps of this many pixels. Two edges that are seen in line differ only
/// by rounding, and the one in front must win.
const STEP: f32 = 1.0 / 64.0;

/// Without these, every part is searched on its grid.
const CAN_LACK_GRID: bool =
    cfg!(any(simd, feature = "fast", feature = "deform", feature = "spheres", feature = "lines"));

pub(super) fn steps(offset: f32) -> u32 {
    (offset / STEP + 0.5) as u32
}

/// The square of the greatest offset that ties with a hit's.
#[inline(always)]
fn tie_limit(hit: &Hit) -> f32 {
    let offset = (steps(hit.offset) as f32 + 0.501) * STEP;
    offset * offset
}

/// What touches are sorted by: offset, distance, and then the rule for ties. Two that are one point
/// but for rounding tie in distance. Direct hits come first, and tie only as a ray's do.
pub(super) struct Order {
    offset: (bool, u32),
    distance: u32,
    ids: (u32, PartId, Option<u32>),
    point: Vec3,
    rounding: f32,
}

impl Order {
    #[inline]
    pub(super) fn new(hit: &Hit, rounding: f32) -> Self {
        let (distance, instance, part, triangle) = hit.order();
        let (offset, ids) = ((hit.offset > 0.0, steps(hit.offset)), (instance, part, triangle));
        Self { offset, distance, ids, point: hit.point, rounding }
    }

    /// As for a hit that no ray found, even if it is under the centre.
    fn off_center(hit: &Hit, rounding: f32) -> Self {
        Self { offset: (true, steps(hit.offset)), ..Self::new(hit, rounding) }
    }
}

impl Ord for Order {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_distance = self.distance.cmp(&other.distance);
        self.offset.cmp(&other.offset).then_with(|| {
            let apart = magnitude(self.point - other.point);
            let ties = self.offset.0 && apart <= self.rounding + other.rounding;
            let first = if ties { Ordering::Equal } else { by_distance };
            first.then(self.ids.cmp(&other.ids)).then(by_distance)
        })
    }
}

impl PartialOrd for Order {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Order {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Order {}

/// Where to search, around the origin of the picture.
#[derive(Clone)]
pub(super) struct Disc {
    /// Where that is on the screen.
    pub(super) center: Vec2,
    pub(super) radius: f32,
    /// The edges of the viewport that cut it, as in [`ProjectedTriangle::heights`].
    pub(super) borders: heapless::Vec<Vec4, 4>,
    /// In place of trying the nearest point of each side: for a filter, or for only some points.
    pub(super) try_polygon: Option<TryPolygon>,
}

pub(super) type TryPolygon = fn(&mut Nearest<'_>, &Polygon<'_, '_>);

/// Which points of a triangle to consider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Features {
    /// All around what clipping and the filter leave of it.
    Outlines,
    Edges,
    Vertices,
}

pub(super) struct Nearest<'a> {
    pub(super) disc: &'a Disc,
    pub(super) features: Features,
    /// If only points that can be seen count.
    pub(super) sight: Option<&'a dyn Visibility>,
    /// With a sight, the [`tolerance`] of the part in hand.
    tolerance: f32,
    /// The square of the greatest offset that could still win.
    limit: f32,
    pub(super) best: Option<Hit>,
    /// The rounding of the best one's triangle.
    pub(super) rounding: f32,
    /// The least offset of a point that lost by being occluded, in steps.
    pub(super) least_occluded: u32,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    pub(super) fn new(disc: &'a Disc, features: Features) -> Self {
        Self {
            disc,
            features,
            sight: None,
            tolerance: f32::INFINITY,
            limit: disc.radius * disc.radius,
            best: None,
            rounding: 0.0,
            least_occluded: u32::MAX,
        }
    }

    /// Takes a part in hand, and returns the test for its boxes.
    #[inline]
    pub(super) fn begin_part(&mut self, part: &PartView<'_, '_>) -> ByOffset<'a> {
        self.tolerance = self.sight.map_or(0.0, |_| tolerance(part.part, rounding(part.part)));
        ByOffset { sight: self.sight, tolerance: self.tolerance, radius: self.disc.radius }
    }

    /// Searches ever larger discs, until one settles it. A traversal finishes a box before it takes
    /// the next, and each occluded point on its way costs a ray, so it must not look far too soon.
    #[inline(always)]
    pub(super) fn widening(&mut self, mut search: impl FnMut(&mut Self)) {
        let shares: &[f32] = if cfg!(simd) { &[1.0 / 64.0, 1.0 / 8.0, 1.0] } else { &[1.0] };
        for share in shares {
            let (whole, reached) = (self.limit, self.disc.radius * self.disc.radius * share);
            self.limit = min(reached, whole);
            search(self);
            self.limit = self.best.map_or(whole, |best| min(tie_limit(&best), whole));
            if self.limit <= reached {
                return;
            }
        }
    }

    fn note_occluded(&mut self, squared: f32) {
        self.least_occluded = steps(sqrt(squared)).min(self.least_occluded);
    }

    /// Whether a point is the best one over again, on a triangle that comes later. Each edge and
    /// vertex is found once for each of its triangles, and this spares building their hits.
    #[inline(never)]
    fn loses_tie(&self, polygon: &Polygon<'_, '_>, weights: Vec3, offset: f32) -> bool {
        let Polygon { part, triangle, .. } = polygon;
        self.best.as_ref().is_some_and(|best| {
            let ids = (part.instance.index, part.part.id(), Some(triangle.id));
            ids > (best.instance.index, best.part, best.triangle)
                && !part.has_only_spheres()
                && steps(offset) == steps(best.offset)
                && magnitude(part.in_world(triangle).at(weights) - best.point) <= self.rounding
        })
    }

    /// Returns whether the filter refused it.
    #[inline(never)]
    pub(super) fn try_point(
        &mut self,
        polygon: &Polygon<'_, '_>,
        weights: Vec3,
        position: Vec2,
    ) -> bool {
        let (Polygon { part, triangle, .. }, squared) = (polygon, position.length_squared());
        let is_near = squared <= self.limit;
        if !is_near {
            return false;
        }
        // The part's tolerance is at hand, and is never less than the triangle's.
        let (rounding, depth) = (|| part.rounding(triangle), || triangle.depths().dot(weights));
        let is_occluded = |sight: &dyn Visibility| {
            let occludes = |tolerance| sight.occludes(position, position, depth(), tolerance);
            occludes(0.0)
                && (occludes(self.tolerance) || occludes(tolerance(part.part, rounding())))
        };
        if self.sight.is_some_and(is_occluded) {
            self.note_occluded(squared);
            return false;
        }
        let offset = sqrt(squared);
        if part.view.rules.filter.is_none() && self.loses_tie(polygon, weights, offset) {
            return false;
        }
        let Some(hit) = &mut part.hit(triangle, weights, self.disc.center + position) else {
            return false;
        };
        hit.offset = offset;
        if !part.view.rules.admit(hit) {
            return !(part.view.rules.cull_back && hit.side == Side::Back);
        }
        let beats = |best: &Hit| {
            // Its own rounding can only tell if the other's alone does not make a tie.
            let is_open = steps(hit.offset) == steps(best.offset)
                && magnitude(hit.point - best.point) > self.rounding;
            let own = if is_open { rounding() } else { 0.0 };
            Order::off_center(hit, own) < Order::off_center(best, self.rounding)
        };
        if !self.best.as_ref().is_none_or(beats) {
            return false;
        }
        let rounding = rounding();
        if self.sight.is_none_or(|it| it.sees(hit, position, tolerance(part.part, rounding))) {
            (self.best, self.rounding) = (Some(*hit), rounding);
            self.limit = min(tie_limit(hit), self.limit);
        } else {
            self.note_occluded(squared);
        }
        false
    }

    #[inline(never)]
    pub(super) fn try_triangle(&mut self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) {
        if !part.section.is_empty() && triangle.is_beyond(ByOffset::ALL.reach(self.limit)) {
            return;
        }
        let Some(polygon) = &Polygon::new(part, triangle, &self.disc.borders) else { return };
        if self.features == Features::Vertices {
            self.try_corners(polygon, 0..3);
        } else if let Some(try_polygon) = self.disc.try_polygon {
            try_polygon(self, polygon);
        } else {
            self.try_sides(polygon);
            if self.features == Features::Outlines && !polygon.is_whole() {
                self.try_chords(polygon);
            }
        }
    }

    #[inline]
    fn try_sides(&mut self, polygon: &Polygon<'_, '_>) {
        let points = &mut [None; 3];
        let least = nearest_on_sides(polygon, self.limit, points);
        if least > self.limit {
            return;
        }
        // The nearest goes first, and usually rules the others out.
        for nearest in [true, false] {
            for (weights, position, squared) in points.iter().flatten() {
                if (*squared == least) == nearest && *squared <= self.limit {
                    self.try_point(polygon, *weights, *position);
                }
            }
        }
    }

    #[inline(never)]
    fn try_chords(&mut self, polygon: &Polygon<'_, '_>) {
        for chord in polygon.chords() {
            let (weights, position) = nearest_on(polygon, chord);
            self.try_point(polygon, weights, position);
        }
    }

    #[inline(never)]
    pub(super) fn try_corners(
        &mut self,
        polygon: &Polygon<'_, '_>,
        corners: impl Iterator<Item = usize>,
    ) {
        for (weights, position) in corners.filter_map(|nth| polygon.corner(nth)) {
            self.try_point(polygon, weights, position);
        }
    }
}

impl<'w> ScreenQuery<'w> for Nearest<'_> {
    type Test = ByOffset<'static>;

    fn test(&self) -> Self::Test {
        ByOffset::ALL
    }

    fn limit(&self) -> f32 {
        self.limit
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        if part.has_only_spheres() && self.features != Features::Outlines {
            return;
        }
        match part.grid().filter(|_| !cfg!(simd)) {
            Some(tree) => self.visit_on_grid(part, tree),
            None if CAN_LACK_GRID => self.visit_in_floats(part),
            None => {}
        }
    }
}

impl Nearest<'_> {
    #[cfg_attr(small_stack, inline(never))]
    fn visit_in_floats(&mut self, part: &PartView<'_, '_>) {
        let test = self.begin_part(part);
        if cfg!(simd) && !part.has_only_spheres() && !part.is_thin() {
            return part
                .for_each_cluster(test, self.limit, |at, leaf| self.try_leaf(part, at, leaf));
        }
        part.for_each_triangle(test, self.limit, |triangle| {
            self.try_triangle(part, triangle);
            self.limit
        });
    }

    /// Returns the limit.
    #[inline(always)]
    fn try_leaf(&mut self, part: &PartView<'_, '_>, address: u32, cluster: &Cluster) -> f32 {
        if let Some(mut offsets) = Offsets::new(part.projector, cluster, self.limit) {
            let leaf = &part.leaf(address, cluster);
            while let Some(lane) = offsets.next(self.limit) {
                self.try_triangle(part, &leaf.triangle(lane));
            }
        }
        self.limit
    }

    #[inline(never)]
    fn visit_on_grid(&mut self, part: &PartView<'_, '_>, tree: &compact::Tree<'_>) {
        let view = &GridView::new(tree, part.projector);
        let (rules, is_whole) = (part.view.rules, part.is_whole());
        // If every outline counts, integers can find how near the winner is before any is tried.
        let all_count = self.features == Features::Outlines
            && self.disc.borders.is_empty()
            && (is_whole && part.has_area && rules.admit_all());
        let (test, mut nearby) =
            (self.begin_part(part), Nearby::new(view, reach_of(self.limit), all_count));
        let is_occluded =
            |bounds: &Aabb| part.bounds_of(bounds).is_none_or(|it| test.is_occluded(&it));
        let may_occlude = || !is_whole || test.sight.is_some_and(Visibility::has_occluders);
        while let Some(Candidate { leaf: address, lane, .. }) =
            nearby.next(may_occlude().then_some(&is_occluded))
            && let Some(leaf) = tree.compact_leaf(address)
        {
            self.try_triangle(part, &part.on_grid(tree, (address, leaf), lane.into()));
            nearby.narrow(reach_of(self.limit));
        }
    }
}

/// Ranks by the square of the offset from the origin of the picture, and passes over what a sight
/// knows to be occluded.
#[derive(Clone, Copy)]
pub(super) struct ByOffset<'a> {
    sight: Option<&'a dyn Visibility>,
    tolerance: f32,
    radius: f32,
}

impl ByOffset<'_> {
    pub(super) const ALL: Self = Self { sight: None, tolerance: 0.0, radius: 0.0 };

    #[inline(always)]
    fn is_occluded(&self, bounds: &ScreenBounds) -> bool {
        let reach = Vec2::splat(self.radius);
        let (min, max) = (bounds.min.max(-reach), bounds.max.min(reach));
        self.sight.is_some_and(|sight| sight.occludes(min, max, bounds.depth, self.tolerance))
    }
}

impl ScreenTest for ByOffset<'_> {
    #[inline(always)]
    fn reach(&self, limit: f32) -> f32 {
        1.001 * sqrt(limit)
    }

    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, limit: f32) -> Option<f32> {
        let squared = squared_offset(bounds.min, bounds.max);
        (squared <= limit && !self.is_occluded(bounds)).then_some(squared)
    }

    #[inline(always)]
    fn wants(&self, [a, b, c]: [Vec2; 3], limit: f32) -> bool {
        // A point of a side is rounded at the size of its ends, and may fall outside their box.
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let margin = ROUNDING * (high - low);
        squared_offset(low - margin, high + margin) <= limit
    }
}

#[inline(always)]
fn squared_offset(low: Vec2, high: Vec2) -> f32 {
    low.max(-high).max(Vec2::ZERO).length_squared()
}

/// The weights and the position of the nearest point of an edge.
#[inline]
pub(super) fn nearest_on(polygon: &Polygon<'_, '_>, edge: Segment) -> (Vec3, Vec2) {
    let seen = polygon.project(edge);
    let share = seen.nearest();
    (seen.weights(share), seen.position(share))
}

/// Finds the same for each side that comes within a limit, with the square of its offset, and
/// returns the least of those. Out of line, it is off the stack while the points are tried.
#[cfg_attr(small_stack, inline(never))]
fn nearest_on_sides(
    polygon: &Polygon<'_, '_>,
    limit: f32,
    points: &mut [Option<(Vec3, Vec2, f32)>; 3],
) -> f32 {
    let mut least = f32::INFINITY;
    polygon.for_each_side(|nth, side| {
        let share = side.nearest();
        let position = side.position(share);
        let squared = position.length_squared();
        if squared <= limit
            && let Some(point) = points.get_mut(nth)
        {
            (*point, least) = (Some((side.weights(share), position, squared)), min(squared, least));
        }
    });
    least
}
