//! Weighing whether a part, or one triangle, is in a region.

use core::cell::Cell;
use core::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::bounds::{EVERYWHERE, ScreenBounds};
use super::outline::{Outline, Overlap, corners, extent};
use super::polygon::Polygon;
use super::samples::{Sampler, extent_of};
use super::triangles::{PartView, ProjectedTriangle};
use super::view::ScreenTest;
use crate::bvh::STOP;
use crate::camera::ClipPoint;
use crate::geometry::float::min;
use crate::query::hit::{Hit, Side};

impl ScreenTest for &Outline<'_> {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        (self.overlap_rectangle(bounds.min, bounds.max) != Overlap::Outside).then_some(0.0)
    }
}

/// Whether some of what counts is inside a region, and whether some is outside. A crossing region
/// stops at the first, and any other at the second.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub(super) inside: bool,
    pub(super) outside: bool,
}

impl Verdict {
    pub(super) fn selects(self, crossing: bool) -> bool {
        self.inside && (crossing || !self.outside)
    }
}

/// The evidence so far.
pub(super) struct Trial<'a, 'w> {
    outline: &'a Outline<'a>,
    part: &'a PartView<'a, 'w>,
    /// Whether something inside settles it, and not something outside.
    crossing: bool,
    /// Whether to ask the filter all over each triangle, and not just at a few points.
    samples: bool,
    /// Whether every box that no plane cuts is sure to hold a triangle that counts.
    boxes_decide: bool,
    /// Whether some of the part is known to be inside the region, and some outside.
    inside: Cell<bool>,
    outside: Cell<bool>,
}

impl<'a, 'w> Trial<'a, 'w> {
    #[inline(always)]
    pub(super) fn new(
        outline: &'a Outline<'a>,
        part: &'a PartView<'a, 'w>,
        crossing: bool,
    ) -> Self {
        let boxes_decide = part.has_area && part.view.rules.admit_all();
        let (inside, outside) = (Cell::new(false), Cell::new(false));
        Self { outline, part, crossing, samples: false, boxes_decide, inside, outside }
    }

    #[inline]
    pub(super) fn of_part(self) -> Verdict {
        self.decide(Self::add_part)
    }

    pub(super) fn of_triangle(self, triangle: &ProjectedTriangle) -> Verdict {
        self.decide(|trial| trial.add(triangle))
    }

    #[inline(always)]
    fn decide(mut self, add: impl Fn(&Self)) -> Verdict {
        add(&self);
        // A filter is asked pixel by pixel only for the evidence that is still lacking.
        if self.part.view.rules.filter.is_some() && !self.is_over() {
            let crossing = self.crossing;
            (self.samples, self.crossing) = (true, true);
            add(&self);
            self.crossing = crossing;
            if self.inside.get() {
                add(&self);
            }
        }
        Verdict { inside: self.inside.get(), outside: self.outside.get() }
    }

    fn add_part(&self) {
        let Self { part, .. } = self;
        // A rigid mesh's own box often settles it.
        let is_open = || {
            let bounds = &part.part.mesh().record().bounds;
            let seen =
                ScreenBounds::within(part.projector, part.clipping().as_ref(), &EVERYWHERE, bounds);
            seen.and_then(|seen| self.rank(&seen, f32::INFINITY)).is_some()
        };
        if !self.is_over() && (!self.boxes_decide || is_open()) {
            part.for_each_triangle(self, f32::INFINITY, |triangle| {
                self.add(triangle);
                if self.is_over() { STOP } else { f32::INFINITY }
            });
        }
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        if self.crossing { self.inside.get() } else { self.outside.get() }
    }

    #[inline(always)]
    fn note(&self, inside: bool, outside: bool) {
        self.inside.set(self.inside.get() | inside);
        self.outside.set(self.outside.get() | outside);
    }

    fn is_news(&self, inside: bool, outside: bool) -> bool {
        (inside && !self.inside.get()) || (outside && !self.crossing)
    }

    #[inline]
    fn add(&self, triangle: &ProjectedTriangle) {
        if !self.part.section.is_empty() && !self.may_be_news(triangle) {
            return;
        }
        let Some(polygon) = &Polygon::new(self.part, triangle, &[]) else { return };
        let (inside, outside) = self.locate(polygon);
        if self.part.view.rules.admit_all() {
            self.note(inside, outside);
        } else if self.is_news(inside, outside) {
            self.add_by_rules(polygon, inside, outside);
        }
    }

    /// Judges a triangle as if nothing clipped it, which is far quicker.
    #[inline(never)]
    fn may_be_news(&self, triangle: &ProjectedTriangle) -> bool {
        let (inside, outside) = self.sides(&triangle.corners.map(ClipPoint::position));
        !triangle.depths().cmpge(Vec3::ZERO).all() || self.is_news(inside, outside)
    }

    #[inline]
    fn sides(&self, corners: &[Vec2]) -> (bool, bool) {
        let overlap = self.outline.overlap_polygon(corners);
        (overlap != Overlap::Outside, overlap != Overlap::Inside)
    }

    /// Whether some of a polygon is inside the region, and whether some is outside.
    #[inline]
    fn locate(&self, polygon: &Polygon<'_, '_>) -> (bool, bool) {
        if polygon.is_whole() {
            return self.sides(&polygon.triangle.corners.map(ClipPoint::position));
        }
        let edges = polygon.edges().map(|edge| self.sides(&polygon.project(edge).ends));
        let (inside, outside) = edges.fold((false, false), |a, b| (a.0 | b.0, a.1 | b.1));
        (inside || polygon.weights_at(self.outline.start()).is_some(), outside)
    }

    fn hit(&self, polygon: &Polygon<'_, '_>, weights: Vec3) -> Option<Hit> {
        let position = polygon.triangle.at(weights).position();
        self.part.hit(polygon.triangle, weights, self.part.view.camera.input().apply(position))
    }

    /// Adds a polygon that has some of it inside, outside or both, if it is not culled, and as far
    /// as the filter leaves it.
    #[inline(never)]
    fn add_by_rules(&self, polygon: &Polygon<'_, '_>, inside: bool, outside: bool) {
        let rules = self.part.view.rules;
        let Some(middle) = polygon.middle() else { return };
        if rules.cull_back && self.hit(polygon, middle).is_none_or(|hit| hit.side == Side::Back) {
            return;
        }
        let Some(filter) = rules.filter else { return self.note(inside, outside) };
        let ask = |weights, inside, outside| {
            if self.is_news(inside, outside)
                && self.hit(polygon, weights).is_some_and(|hit| filter(&hit))
            {
                self.note(inside, outside);
            }
        };
        let straddles = inside && outside;
        let visit = &mut |weights, position| {
            let is_in = if straddles { self.outline.holds(position) } else { inside };
            ask(weights, is_in, !is_in);
            if self.is_over() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        if self.samples {
            let _ = self.samplers(polygon).try_for_each(|it| it.cover(polygon, visit));
            return;
        }
        if visit(middle, polygon.triangle.at(middle).position()).is_continue() && straddles {
            // A point on the outline tells of both sides, however little there is on one.
            let crossings = polygon.edges().filter_map(|edge| {
                let seen = polygon.project(edge);
                Some(seen.weights(self.outline.crossing(seen.ends)?))
            });
            for weights in crossings.chain(polygon.weights_at(self.outline.start())) {
                ask(weights, true, true);
            }
        }
    }

    /// One for each pixel of the viewport where news could be. What lies beyond the viewport has
    /// no bound in pixels, so it gets a coarse one.
    fn samplers(&self, polygon: &Polygon<'_, '_>) -> impl Iterator<Item = Sampler> + use<> {
        let view = self.part.view;
        let (viewport, to_cursor) = (view.camera.viewport(), view.camera.input().inverse());
        let on_screen = corners(viewport.origin(), viewport.origin() + viewport.size());
        let screen = extent(on_screen.into_iter().map(|corner| to_cursor.apply(corner)));
        let narrowed = |(min, max): (Vec2, Vec2)| match self.outline {
            outline if self.crossing => (min.max(outline.min), max.min(outline.max)),
            _ => (min, max),
        };
        let (step, (min, max)) = (1.0 / view.pixels_per_unit, narrowed(screen));
        let fine = Sampler { min, max, step };
        let (min, max) = narrowed(extent_of(polygon));
        let is_beyond = (min.cmplt(screen.0) | max.cmpgt(screen.1)).any();
        let coarse = is_beyond.then(|| Sampler { min, max, step: step.max((max - min) / 16.0) });
        coarse.into_iter().chain([fine])
    }
}

impl ScreenTest for &Trial<'_, '_> {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        let outline = self.outline;
        let overlap = outline.overlap_rectangle(bounds.min, bounds.max);
        // Nothing here branches, since nothing here could be predicted.
        let (inside, outside) = (overlap == Overlap::Inside, overlap == Overlap::Outside);
        let decides = self.boxes_decide & bounds.whole;
        self.note(decides & inside, decides & outside);
        let tells_nothing = (outside & (decides | self.crossing)) | (inside & self.inside.get());
        // The likeliest to settle it come first: the deepest in, or the farthest out.
        let middle = bounds.min + bounds.max;
        let out = (2.0 * outline.min - middle).max(middle - 2.0 * outline.max).max_element();
        // The middle of a box that is unbounded is not a number.
        let rank = min((1e6 + if self.crossing { out } else { -out }).abs(), f32::MAX);
        (!tells_nothing & !self.is_settled()).then_some(rank)
    }

    #[inline(always)]
    fn is_settled(&self) -> bool {
        self.is_over()
    }
}
