//! Selecting the parts in a rectangle or a lasso.

use core::cell::Cell;
use core::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::bounds::{EVERYWHERE, ScreenBounds};
use super::outline::{Outline, Overlap, corners, extent};
use super::polygon::Polygon;
use super::samples::{Sampler, extent_of};
use super::triangles::{PartView, ProjectedTriangle};
use super::view::{ScreenTest, View};
use super::visitor::ScreenQuery;
use crate::bvh::STOP;
use crate::camera::{Camera, ClipPoint};
use crate::error::{Result, require};
use crate::geometry::float::min;
use crate::model::Part;
use crate::query::hit::{Hit, Side};
use crate::query::options::Query;
use crate::scene::{InstanceId, World};

/// A rectangle or a lasso in cursor coordinates, for [`Scene::select`](crate::Scene::select).
///
/// It selects the parts that are wholly inside it, unless it is made [crossing](Region::crossing).
/// Triangles decide, not bounds. What the near, far and clip planes cut away does not count, and
/// nor does a triangle that is culled.
///
/// What a filter leaves counts, to a pixel. So a part that it refuses altogether costs a call for
/// each pixel that the part covers in the region: skip whole parts by layer, or as they are found.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    camera: &'a Camera,
    outline: Outline<'a>,
    crossing: bool,
}

impl<'a> Region<'a> {
    /// The rectangle between any two opposite corners.
    ///
    /// # Errors
    /// If a corner is not finite.
    pub fn rectangle(
        camera: &'a Camera,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
    ) -> Result<Self> {
        let (from, to) = (from.into(), to.into());
        require(from.is_finite() && to.is_finite(), "a corner of the rectangle is not finite")?;
        let outline = Outline { min: from.min(to), max: from.max(to), lasso: &[] };
        Ok(Self { camera, outline, crossing: false })
    }

    /// The polygon through some points, in either direction. It may be concave; where it crosses
    /// itself, the even-odd rule says what is inside.
    ///
    /// # Errors
    /// If there are fewer than three points, or one is not finite.
    pub fn lasso(camera: &'a Camera, points: &'a [[f32; 2]]) -> Result<Self> {
        require(points.len() >= 3, "a lasso needs at least three points")?;
        let finite = points.as_flattened().iter().all(|coordinate| coordinate.is_finite());
        require(finite, "a point of the lasso is not finite")?;
        let (min, max) = extent(points.iter().map(|point| Vec2::from(*point)));
        Ok(Self { camera, outline: Outline { min, max, lasso: points }, crossing: false })
    }

    /// Also selects the parts that it only touches.
    #[must_use]
    pub fn crossing(self) -> Self {
        Self { crossing: true, ..self }
    }
}

pub(in crate::query) fn select<'w>(
    world: &World<'w>,
    Query { shape: region, rules }: &Query<'_, Region<'_>>,
    found: &mut dyn FnMut(InstanceId, Part<'w>),
) {
    View::of_cursor(region.camera, rules).show(world, &mut Selection { region, found });
}

struct Selection<'a, 'w> {
    region: &'a Region<'a>,
    found: &'a mut dyn FnMut(InstanceId, Part<'w>),
}

impl ScreenTest for &Outline<'_> {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        (self.overlap_rectangle(bounds.min, bounds.max) != Overlap::Outside).then_some(0.0)
    }
}

impl<'a, 'w> ScreenQuery<'w> for Selection<'a, 'w> {
    type Test = &'a Outline<'a>;

    fn test(&self) -> Self::Test {
        &self.region.outline
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        let (rules, crossing) = (part.view.rules, self.region.crossing);
        let trial = &mut Trial {
            outline: &self.region.outline,
            part,
            crossing,
            samples: false,
            boxes_decide: part.is_solid && rules.admit_all(),
            inside: Cell::new(false),
            outside: Cell::new(false),
        };
        trial.run();
        // A filter is asked pixel by pixel only for the evidence that is still lacking.
        if rules.filter.is_some() && !trial.is_over() {
            (trial.samples, trial.crossing) = (true, true);
            trial.run();
            trial.crossing = crossing;
            if trial.inside.get() {
                trial.run();
            }
        }
        if trial.inside.get() && (crossing || !trial.outside.get()) {
            (self.found)(part.instance, *part.part);
        }
    }
}

/// The evidence about one part.
struct Trial<'a, 'w> {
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

impl Trial<'_, '_> {
    fn run(&self) {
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
