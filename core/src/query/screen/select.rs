//! Selecting the parts in a rectangle or a lasso.

use core::cell::Cell;

use glam::{Vec2, Vec3};

use super::outline::{Outline, Overlap, extent};
use super::triangles::Facets;
use super::view::{Look, PartView, ProjectedTriangle, View};
use crate::bvh::Flow;
use crate::camera::{Camera, ScreenBounds};
use crate::error::{Result, require};
use crate::model::Part;
use crate::model::format::mesh;
use crate::query::Query;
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

impl<'w> Look<'w> for Selection<'_, 'w> {
    #[inline(always)]
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32> {
        let overlap = self.region.outline.overlap_rectangle(footprint.min, footprint.max);
        (overlap != Overlap::Outside).then_some(0.0)
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) -> Flow {
        let rules = part.view.rules;
        let boxes_decide = part.is_solid && rules.admit_all() && rules.planes.is_empty();
        let (inside, outside) = (Cell::new(false), Cell::new(false));
        let mut trial = Trial { region: self.region, part, boxes_decide, inside, outside };

        // A rigid mesh's own box often settles it.
        let whole = || part.projector.footprint(&part.part.mesh().get(mesh::BOUNDS));
        if !boxes_decide || whole().and_then(|whole| trial.rank(&whole)).is_some() {
            part.walk(&mut trial);
        }
        let selected = trial.inside.get() && (self.region.crossing || !trial.outside.get());
        if selected && part.part.layout().is_some() {
            (self.found)(part.instance, *part.part);
        }
        Flow::Continue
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

    fn counts(&self, facet: &ProjectedTriangle, polygon: &[Vec3]) -> bool {
        let rules = self.part.view.rules;
        let hit = || {
            let middle = polygon.iter().sum::<Vec3>() / polygon.len() as f32;
            self.part.hit(
                facet,
                middle,
                self.region.camera.input().apply(facet.see(middle).position()),
            )
        };
        !polygon.is_empty() && (rules.admit_all() || hit().is_some_and(|hit| rules.admit(&hit)))
    }
}

impl Facets for Trial<'_, '_> {
    #[inline(always)]
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32> {
        let outline = &self.region.outline;
        let overlap = outline.overlap_rectangle(footprint.min, footprint.max);
        // Nothing here branches, since nothing here could be predicted.
        let (inside, outside) = (overlap == Overlap::Inside, overlap == Overlap::Outside);
        let decides = self.boxes_decide & footprint.whole;
        self.note(decides & inside, decides & outside);
        let tells_nothing =
            (outside & (decides | self.region.crossing)) | (inside & self.inside.get());
        // The likeliest to settle it come first: the deepest in, or the farthest out.
        let middle = footprint.min + footprint.max;
        let out = (2.0 * outline.min - middle).max(middle - 2.0 * outline.max).max_element();
        let rank = (1e6 + if self.region.crossing { out } else { -out }).abs();
        (!tells_nothing & !self.is_settled()).then_some(rank)
    }

    #[inline(always)]
    fn is_settled(&self) -> bool {
        if self.region.crossing { self.inside.get() } else { self.outside.get() }
    }

    #[inline]
    fn visit(&mut self, facet: &ProjectedTriangle) -> Flow {
        if self.is_settled() {
            return Flow::Stop;
        }
        let polygon = self.part.clip(facet, &[]);
        if self.counts(facet, &polygon) {
            let mut seen = heapless::Vec::<Vec2, 16>::new();
            polygon.iter().for_each(|corner| _ = seen.push(facet.see(*corner).position()));
            let overlap = self.region.outline.overlap_polygon(&seen);
            self.note(overlap != Overlap::Outside, overlap != Overlap::Inside);
        }
        if self.is_settled() { Flow::Stop } else { Flow::Continue }
    }
}
