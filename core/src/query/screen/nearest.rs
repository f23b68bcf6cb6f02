//! The point of a surface that is nearest to the origin of the picture, by branch and bound.

use core::cmp::Ordering;
use core::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec4};

use super::bounds::{ScreenBounds, rounding};
use super::polygon::{Polygon, Segment};
use super::samples::Sampler;
use super::sight::{Sight, tolerance};
use super::triangles::{PartView, ProjectedTriangle};
use super::view::ScreenTest;
use super::visitor::ScreenQuery;
use crate::geometry::float::{magnitude, min, sqrt};
use crate::model::PartId;
use crate::query::hit::{Hit, Side};

/// Offsets are compared in steps of this many pixels. Two edges that are seen in line differ only
/// by rounding, and the one in front must win.
const STEP: f32 = 1.0 / 64.0;

pub(super) fn steps(offset: f32) -> u32 {
    (offset / STEP + 0.5) as u32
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
pub(super) struct Disc {
    /// Where that is on the screen.
    pub(super) center: Vec2,
    pub(super) radius: f32,
    /// The edges of the viewport that cut it, as in [`ProjectedTriangle::heights`].
    pub(super) borders: heapless::Vec<Vec4, 4>,
}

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
    features: Features,
    /// If only points that can be seen count.
    sight: Option<&'a Sight<'a>>,
    /// The square of the greatest offset that could still win.
    limit: f32,
    pub(super) best: Option<Hit>,
    /// The rounding of the best one's triangle.
    pub(super) rounding: f32,
    /// The least offset of a point that lost by being occluded, in steps.
    pub(super) least_occluded: u32,
}

impl<'a> Nearest<'a> {
    pub(super) fn new(disc: &'a Disc, features: Features, sight: Option<&'a Sight<'a>>) -> Self {
        let limit = disc.radius * disc.radius;
        Self { disc, features, sight, limit, best: None, rounding: 0.0, least_occluded: u32::MAX }
    }

    /// The test for the boxes of a part.
    #[inline]
    pub(super) fn test_for(&self, part: &PartView<'_, '_>) -> ByOffset<'a> {
        let tolerance = self.sight.map_or(0.0, |_| tolerance(part.part, rounding(part.part)));
        ByOffset { sight: self.sight, tolerance, radius: self.disc.radius }
    }

    fn note_occluded(&mut self, squared: f32) {
        self.least_occluded = steps(sqrt(squared)).min(self.least_occluded);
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
        let rounding = || part.rounding(triangle);
        let sight = self.sight.map(|sight| (sight, tolerance(part.part, rounding())));
        let depth = || triangle.depths().dot(weights);
        if sight.is_some_and(|(it, tolerance)| it.hides(position, position, depth(), tolerance)) {
            self.note_occluded(squared);
            return false;
        }
        let Some(hit) = &mut part.hit(triangle, weights, self.disc.center + position) else {
            return false;
        };
        hit.offset = sqrt(squared);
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
        if sight.is_none_or(|(sight, tolerance)| sight.sees(hit, position, tolerance)) {
            let tie = (steps(hit.offset) as f32 + 0.501) * STEP;
            (self.best, self.rounding) = (Some(*hit), rounding());
            self.limit = min(tie * tie, self.limit);
        } else {
            self.note_occluded(squared);
        }
        false
    }

    #[inline(never)]
    pub(super) fn try_triangle(&mut self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) {
        let is_costly = !part.section.is_empty() || part.view.rules.filter.is_some();
        if is_costly && triangle.is_beyond(ByOffset::ALL.reach(self.limit)) {
            return;
        }
        let Some(polygon) = &Polygon::new(part, triangle, &self.disc.borders) else { return };
        if self.features == Features::Vertices {
            self.try_corners(polygon);
        } else if part.view.rules.filter.is_some() {
            self.try_filtered(polygon);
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
    fn try_corners(&mut self, polygon: &Polygon<'_, '_>) {
        for (weights, position) in (0..3).filter_map(|nth| polygon.corner(nth)) {
            self.try_point(polygon, weights, position);
        }
    }

    /// Where the filter refuses the nearest point of an edge or a polygon, it may leave others.
    #[inline(never)]
    fn try_filtered(&mut self, polygon: &Polygon<'_, '_>) {
        let viewport = polygon.part.view.camera.viewport();
        let corner = viewport.origin() - self.disc.center;
        let sampler =
            Sampler::around_finger(self.disc.radius).within(corner, corner + viewport.size());
        let try_sample = |search: &mut Self, weights, position| {
            search.try_point(polygon, weights, position);
            ControlFlow::Continue(())
        };
        if self.features == Features::Edges {
            for side in (0..3).filter_map(|nth| polygon.side(nth)) {
                let (weights, position) = nearest_on(polygon, side);
                if self.try_point(polygon, weights, position) {
                    sampler.follow(polygon, side, &mut |at, seen| try_sample(self, at, seen));
                }
            }
            return;
        }
        let mut nearest = polygon.weights_at(Vec2::ZERO).map(|weights| (weights, Vec2::ZERO));
        for (weights, position) in polygon.edges().map(|edge| nearest_on(polygon, edge)) {
            self.try_point(polygon, weights, position);
            if nearest.is_none_or(|(_, it)| position.length_squared() < it.length_squared()) {
                nearest = Some((weights, position));
            }
        }
        if nearest.is_some_and(|(weights, position)| self.try_point(polygon, weights, position)) {
            let _ = sampler.cover(polygon, &mut |at, seen| try_sample(self, at, seen));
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
        part.for_each_triangle(self.test_for(part), self.limit, |triangle| {
            self.try_triangle(part, triangle);
            self.limit
        });
    }
}

/// Ranks by the square of the offset from the origin of the picture, and passes over what a sight
/// knows to be hidden.
#[derive(Clone, Copy)]
pub(super) struct ByOffset<'a> {
    sight: Option<&'a Sight<'a>>,
    tolerance: f32,
    radius: f32,
}

impl ByOffset<'_> {
    pub(super) const ALL: Self = Self { sight: None, tolerance: 0.0, radius: 0.0 };
}

impl ScreenTest for ByOffset<'_> {
    #[inline(always)]
    fn reach(&self, limit: f32) -> f32 {
        1.001 * sqrt(limit)
    }

    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, limit: f32) -> Option<f32> {
        let is_hidden = |sight: &Sight<'_>| {
            let reach = Vec2::splat(self.radius);
            sight.hides(bounds.min.max(-reach), bounds.max.min(reach), bounds.depth, self.tolerance)
        };
        let squared = squared_offset(bounds.min, bounds.max);
        (squared <= limit && !self.sight.is_some_and(is_hidden)).then_some(squared)
    }

    #[inline(always)]
    fn wants(&self, [a, b, c]: [Vec2; 3], limit: f32) -> bool {
        squared_offset(a.min(b).min(c), a.max(b).max(c)) <= limit
    }
}

#[inline(always)]
fn squared_offset(low: Vec2, high: Vec2) -> f32 {
    low.max(-high).max(Vec2::ZERO).length_squared()
}

/// The weights and the position of the nearest point of an edge.
#[inline]
fn nearest_on(polygon: &Polygon<'_, '_>, edge: Segment) -> (Vec3, Vec2) {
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
