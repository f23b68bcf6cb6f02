//! Selecting the parts in a rectangle or a lasso.

use core::cell::Cell;

use glam::{Vec2, Vec3};

use super::bounds::ScreenBounds;
use super::outline::{Outline, Overlap, extent};
use super::triangles::{PartView, ProjectedTriangle};
use super::view::{ScreenTest, View};
use super::visitor::ScreenQuery;
use crate::bvh::STOP;
use crate::camera::Camera;
use crate::error::{Result, require};
use crate::geometry::float::min;
use crate::model::Part;
use crate::query::options::Query;
use crate::scene::{InstanceId, World};

/// A rectangle or a lasso in cursor coordinates, for [`Scene::select`](crate::Scene::select).
///
/// It selects the parts that are wholly inside it, unless it is made [crossing](Region::crossing).
/// Triangles decide, not bounds. What the near, far and clip planes cut away does not count, and
/// nor does a triangle that is culled or that the filter refuses at its middle.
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
    let view = View::new(region.camera, rules, &region.camera.input().inverse());
    view.show(world, &mut Selection { region, found });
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
        let rules = part.view.rules;
        let boxes_decide = part.is_solid && rules.admit_all() && rules.planes.is_empty();
        let (inside, outside) = (Cell::new(false), Cell::new(false));
        let trial = &Trial { region: self.region, part, boxes_decide, inside, outside };

        // A rigid mesh's own box often settles it.
        let whole = || ScreenBounds::new(part.projector, &part.part.mesh().record().bounds);
        if !boxes_decide || whole().and_then(|whole| trial.rank(&whole, f32::INFINITY)).is_some() {
            part.for_each_triangle(trial, f32::INFINITY, |triangle| {
                trial.add(triangle);
                if trial.is_settled() { STOP } else { f32::INFINITY }
            });
        }
        if trial.inside.get() && (self.region.crossing || !trial.outside.get()) {
            (self.found)(part.instance, *part.part);
        }
    }
}

/// The evidence about one part.
struct Trial<'a, 'w> {
    region: &'a Region<'a>,
    part: &'a PartView<'a, 'w>,
    /// Whether every box is sure to hold a triangle that counts.
    boxes_decide: bool,
    /// Whether some of the part is known to be inside the region, and some outside.
    inside: Cell<bool>,
    outside: Cell<bool>,
}

impl Trial<'_, '_> {
    #[inline(always)]
    fn note(&self, inside: bool, outside: bool) {
        self.inside.set(self.inside.get() | inside);
        self.outside.set(self.outside.get() | outside);
    }

    fn counts(&self, triangle: &ProjectedTriangle, polygon: &[Vec3]) -> bool {
        let rules = self.part.view.rules;
        let hit = || {
            let middle = polygon.iter().sum::<Vec3>() / polygon.len() as f32;
            self.part.hit(
                triangle,
                middle,
                self.region.camera.input().apply(triangle.at(middle).position()),
            )
        };
        !polygon.is_empty() && (rules.admit_all() || hit().is_some_and(|hit| rules.admit(&hit)))
    }

    #[inline]
    fn add(&self, triangle: &ProjectedTriangle) {
        let polygon = self.part.clip(triangle, &[]);
        if self.counts(triangle, &polygon) {
            let mut seen = heapless::Vec::<Vec2, 16>::new();
            polygon.iter().for_each(|corner| _ = seen.push(triangle.at(*corner).position()));
            let overlap = self.region.outline.overlap_polygon(&seen);
            self.note(overlap != Overlap::Outside, overlap != Overlap::Inside);
        }
    }
}

impl ScreenTest for &Trial<'_, '_> {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        let outline = &self.region.outline;
        let overlap = outline.overlap_rectangle(bounds.min, bounds.max);
        // Nothing here branches, since nothing here could be predicted.
        let (inside, outside) = (overlap == Overlap::Inside, overlap == Overlap::Outside);
        let decides = self.boxes_decide & bounds.whole;
        self.note(decides & inside, decides & outside);
        let tells_nothing =
            (outside & (decides | self.region.crossing)) | (inside & self.inside.get());
        // The likeliest to settle it come first: the deepest in, or the farthest out.
        let middle = bounds.min + bounds.max;
        let out = (2.0 * outline.min - middle).max(middle - 2.0 * outline.max).max_element();
        // The middle of a box that is unbounded is not a number.
        let rank = min((1e6 + if self.region.crossing { out } else { -out }).abs(), f32::MAX);
        (!tells_nothing & !self.is_settled()).then_some(rank)
    }

    #[inline(always)]
    fn is_settled(&self) -> bool {
        if self.region.crossing { self.inside.get() } else { self.outside.get() }
    }
}
