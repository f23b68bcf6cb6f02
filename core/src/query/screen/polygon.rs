//! What clipping leaves of a triangle.
//!
//! That is a convex polygon with any number of corners, so it is never stored. Each of its edges
//! is a side of the triangle or the chord that a plane cuts, clipped by the other planes.

use glam::{Vec2, Vec3, Vec4};

use super::coverage::weights_at;
use super::section::PlaneSet;
use super::triangles::{PartView, ProjectedTriangle};
use crate::camera::ClipPoint;
use crate::geometry::Triangle;
use crate::geometry::float::{ROUNDING, clamp, magnitude};

/// A line between two points of a triangle, each as weights for the corners.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) from: Vec3,
    pub(super) to: Vec3,
}

/// The number here of the side that runs from a corner to the next, and that starts at that corner.
#[inline(always)]
pub(super) fn side_from(corner: usize) -> usize {
    (corner + 1) % 3
}

const SIDES: &[Segment; 3] = &[
    Segment { from: Vec3::Z, to: Vec3::X },
    Segment { from: Vec3::X, to: Vec3::Y },
    Segment { from: Vec3::Y, to: Vec3::Z },
];

// `heights` are the values of a linear function at the triangle's corners.
impl Segment {
    /// Where the function is zero, if it changes sign in the triangle.
    pub(super) fn chord(heights: Vec3) -> Option<Self> {
        let (mut from, mut to) = (None, None);
        for side in SIDES {
            match (heights.dot(side.from) >= 0.0, heights.dot(side.to) >= 0.0) {
                (true, false) => from = Some(side.crossing(heights)),
                (false, true) => to = Some(side.crossing(heights)),
                _ => {}
            }
        }
        Some(Self { from: from?, to: to? })
    }

    /// The part where the function is not negative.
    pub(super) fn cut(self, heights: Vec3) -> Option<Self> {
        match (heights.dot(self.from) >= 0.0, heights.dot(self.to) >= 0.0) {
            (true, true) => Some(self),
            (true, false) => Some(Self { to: self.crossing(heights), ..self }),
            (false, true) => Some(Self { from: self.crossing(heights), ..self }),
            (false, false) => None,
        }
    }

    fn crossing(&self, heights: Vec3) -> Vec3 {
        let (first, second) = (heights.dot(self.from), heights.dot(self.to));
        (self.from * second - self.to * first) / (second - first) + 0.0
    }
}

/// The part of a triangle that is between the near and far planes, in front of the query's own
/// planes, and on the positive side of some borders. It may turn out to have no edges.
pub(super) struct Polygon<'a, 'w> {
    pub(super) part: &'a PartView<'a, 'w>,
    pub(super) triangle: &'a ProjectedTriangle,
    borders: &'a [Vec4],
    /// Those that cut the triangle: of the near plane, the far one, the borders and the query's
    /// planes, numbered in that order.
    cutting: PlaneSet,
}

impl<'a, 'w> Polygon<'a, 'w> {
    /// `borders` are as in [`ProjectedTriangle::heights`].
    #[inline]
    pub(super) fn new(
        part: &'a PartView<'a, 'w>,
        triangle: &'a ProjectedTriangle,
        borders: &'a [Vec4],
    ) -> Option<Self> {
        let mut polygon = Self { part, triangle, borders, cutting: PlaneSet::EMPTY };
        // Nearly always, only the near and far planes are there, and far away.
        let is_between = (triangle.depths().cmpge(Vec3::ZERO)
            & part.before_far(triangle).cmpge(Vec3::ZERO))
        .all();
        if !(is_between && borders.is_empty() && part.section.is_empty()) {
            polygon.cutting = polygon.find_cuts()?;
        }
        (!part.is_degenerate(triangle)).then_some(polygon)
    }

    /// `None` if one plane removes it all.
    #[inline(never)]
    fn find_cuts(&self) -> Option<PlaneSet> {
        let own = self.first_of_query();
        let planes = (0..own).chain(self.part.section.planes().map(|(index, _)| own + index));
        let mut cutting = PlaneSet::EMPTY;
        for (plane, heights) in self.heights(planes) {
            let kept = heights.cmpge(Vec3::ZERO);
            kept.any().then_some(())?;
            if !kept.all() {
                cutting.insert(plane);
            }
        }
        Some(cutting)
    }

    /// Whether nothing cuts the triangle.
    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.cutting.is_empty()
    }

    #[inline(always)]
    fn first_of_query(&self) -> usize {
        2 + self.borders.len()
    }

    /// The planes that cut it, with their [heights](Self::heights).
    #[inline]
    fn cuts(&self) -> impl Iterator<Item = (usize, Vec3)> {
        self.heights(self.cutting.below(self.first_of_query() + self.part.view.rules.planes.len()))
    }

    /// How far the triangle's corners are in front of each of some planes.
    #[inline]
    fn heights(&self, planes: impl Iterator<Item = usize>) -> impl Iterator<Item = (usize, Vec3)> {
        let mut in_world = None;
        planes.map(move |plane| (plane, self.heights_at(plane, &mut in_world)))
    }

    /// `in_world` keeps the triangle from one plane to the next.
    #[inline(never)]
    fn heights_at(&self, plane: usize, in_world: &mut Option<Triangle>) -> Vec3 {
        let Self { part, triangle, borders, .. } = self;
        match (plane, plane.checked_sub(self.first_of_query())) {
            (0, _) => Some(triangle.depths()),
            (1, _) => Some(part.before_far(triangle)),
            (_, None) => borders.get(plane - 2).map(|border| triangle.heights(*border)),
            (_, Some(plane)) => part.view.rules.planes.get(plane).map(|plane| {
                let [a, b, c] = in_world.get_or_insert_with(|| part.in_world(triangle)).corners;
                Vec3::new(plane.distance_to(a), plane.distance_to(b), plane.distance_to(c))
            }),
        }
        .unwrap_or(Vec3::ZERO)
    }

    /// What is left of one of the triangle's three sides.
    #[inline]
    pub(super) fn side(&self, nth: usize) -> Option<Segment> {
        let side = *SIDES.get(nth)?;
        if self.is_whole() { Some(side) } else { self.clip(side) }
    }

    /// Visits what is left of each, in view, with its number.
    #[inline(always)]
    pub(super) fn for_each_side(&self, mut visit: impl FnMut(usize, &ProjectedSegment)) {
        if self.is_whole() {
            let [a, b, c] = self.triangle.corners;
            let [a, b, c] = [End::new(a), End::new(b), End::new(c)];
            visit(0, &ProjectedSegment::new(SIDES[0], c, a));
            visit(1, &ProjectedSegment::new(SIDES[1], a, b));
            visit(2, &ProjectedSegment::new(SIDES[2], b, c));
        } else {
            self.for_each_cut_side(&mut visit);
        }
    }

    #[inline(never)]
    fn for_each_cut_side(&self, visit: &mut impl FnMut(usize, &ProjectedSegment)) {
        for (nth, side) in SIDES.iter().enumerate() {
            if let Some(side) = self.clip(*side) {
                visit(nth, &self.project(side));
            }
        }
    }

    /// The weights and the position of one of the triangle's corners, if that is left.
    #[inline]
    pub(super) fn corner(&self, nth: usize) -> Option<(Vec3, Vec2)> {
        let weights = self.side(nth)?.from;
        let corner = self.triangle.corners.get(nth.wrapping_sub(1).min(2))?;
        (weights == SIDES.get(nth)?.from).then(|| (weights, corner.position()))
    }

    /// Its edges that are not sides of the triangle.
    #[inline]
    pub(super) fn chords(&self) -> impl Iterator<Item = Segment> {
        self.cuts().filter_map(|(plane, heights)| self.clip_on(Segment::chord(heights)?, plane))
    }

    /// In no particular order.
    pub(super) fn edges(&self) -> impl Iterator<Item = Segment> {
        (0..3).filter_map(|nth| self.side(nth)).chain(self.chords())
    }

    pub(super) fn clip(&self, segment: Segment) -> Option<Segment> {
        self.clip_on(segment, usize::MAX)
    }

    /// Clips a segment that lies in plane `own`. From that one on, the planes give way by their
    /// rounding, or two that coincide could each remove the other's edge.
    #[inline(never)]
    fn clip_on(&self, segment: Segment, own: usize) -> Option<Segment> {
        self.cuts().try_fold(segment, |segment, (plane, heights)| {
            let room = if plane < own { 0.0 } else { 0.5 * ROUNDING * magnitude(heights) };
            segment.cut(heights + room)
        })
    }

    /// The weights of its point that is seen at a position, if there is one.
    pub(super) fn weights_at(&self, position: Vec2) -> Option<Vec3> {
        weights_at(&self.triangle.corners, position)
            .filter(|weights| self.cuts().all(|(_, heights)| heights.dot(*weights) >= 0.0))
    }

    /// The weights of a point well inside it, unless it is empty.
    pub(super) fn middle(&self) -> Option<Vec3> {
        let add = |(sum, count), edge: Segment| (sum + edge.from, count + 1.0);
        let (sum, count) = self.edges().fold((Vec3::ZERO, 0.0), add);
        (count > 0.0).then(|| sum / count)
    }

    /// Where an edge is seen.
    #[inline]
    pub(super) fn project(&self, segment: Segment) -> ProjectedSegment {
        let end = |weights| End::new(self.triangle.at(weights));
        ProjectedSegment::new(segment, end(segment.from), end(segment.to))
    }
}

/// An end of a segment in view.
#[derive(Clone, Copy)]
struct End {
    position: Vec2,
    w: f32,
}

impl End {
    #[inline(always)]
    fn new(point: ClipPoint) -> Self {
        Self { position: point.position(), w: point.w() }
    }
}

/// A segment in view, which may run either way.
pub(super) struct ProjectedSegment {
    segment: Segment,
    pub(super) ends: [Vec2; 2],
    w: [f32; 2],
}

impl ProjectedSegment {
    /// An end that is nearly level with the eye is seen so far off that a share of the way from
    /// there could not tell one pixel from the next. So it starts at the other.
    #[inline(always)]
    fn new(mut segment: Segment, mut from: End, mut to: End) -> Self {
        // Four more in the exponent: sixteen times as far.
        if (to.w.to_bits() >> 23) > (from.w.to_bits() >> 23) + 4 {
            (segment, from, to) = (Segment { from: segment.to, to: segment.from }, to, from);
        }
        Self { segment, ends: [from.position, to.position], w: [from.w, to.w] }
    }

    /// The share of the way along it that is nearest to the origin of the picture.
    #[inline]
    pub(super) fn nearest(&self) -> f32 {
        let (first, step) = (self.ends[0], self.ends[1] - self.ends[0]);
        clamp(-first.dot(step) / step.length_squared(), 0.0, 1.0)
    }

    /// The position at some share of the way along it in the picture.
    #[inline]
    pub(super) fn position(&self, share: f32) -> Vec2 {
        self.ends[0] + (self.ends[1] - self.ends[0]) * share
    }

    /// The weights of that point. Equal steps in the picture are not equal steps in space.
    #[inline]
    pub(super) fn weights(&self, share: f32) -> Vec3 {
        let (to_end, to_start) = (share * self.w[0], (1.0 - share) * self.w[1]);
        let in_space = clamp(to_end / (to_end + to_start), 0.0, 1.0);
        self.segment.from * (1.0 - in_space) + self.segment.to * in_space
    }
}
