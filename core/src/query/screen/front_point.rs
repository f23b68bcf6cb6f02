//! Points that are drawn as discs: of those that cover the cursor, the visible one in front.

use glam::Vec2;

use super::bounds::ScreenBounds;
use super::nearest::{ByOffset, Features, Nearest};
use super::polygon::Polygon;
use super::rounding::rounding;
use super::sight::{Visibility, tolerance};
use super::sighted::Sighted;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::ScreenTest;
use super::visitor::ScreenQuery;
use crate::geometry::float::sqrt;
use crate::mesh::Topology;
use crate::query::hit::Hit;

/// The finger's radius is that of the discs.
pub(super) fn find(finger: &Sighted<'_>) -> Option<Hit> {
    let mut front = FrontPoint { finger, depth: f32::INFINITY, best: None };
    finger.view.show(finger.world, &mut front);
    front.best
}

struct FrontPoint<'a> {
    finger: &'a Sighted<'a>,
    /// That of the best.
    depth: f32,
    best: Option<Hit>,
}

/// Ranks what is within a radius by its depth.
#[derive(Clone, Copy)]
struct ByDepth<'a> {
    within: ByOffset<'a>,
    squared_radius: f32,
}

impl ScreenTest for ByDepth<'_> {
    #[inline(always)]
    fn reach(&self, _: f32) -> f32 {
        self.within.reach(self.squared_radius)
    }

    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, limit: f32) -> Option<f32> {
        (bounds.depth <= limit).then_some(())?;
        self.within.rank(bounds, self.squared_radius).map(|_| bounds.depth)
    }

    #[inline(always)]
    fn wants(&self, corners: [Vec2; 3], _: f32) -> bool {
        self.within.wants(corners, self.squared_radius)
    }
}

impl<'w> ScreenQuery<'w> for FrontPoint<'_> {
    type Test = ByDepth<'static>;

    fn test(&self) -> Self::Test {
        let radius = self.finger.disc.radius;
        ByDepth { within: ByOffset::ALL, squared_radius: radius * radius }
    }

    fn limit(&self) -> f32 {
        self.depth
    }

    fn takes_thin(&self) -> bool {
        true
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        if part.part.topology() != Topology::Points {
            return;
        }
        let mut nearest = Nearest::new(self.finger.disc, Features::Vertices);
        nearest.sight = Some(self.finger.sight);
        let test = ByDepth { within: nearest.begin_part(part), ..self.test() };
        let tolerance = tolerance(part.part, rounding(part.part));
        part.for_each_triangle(test, self.depth, |point| {
            self.try_point(part, point, tolerance);
            self.depth
        });
    }
}

impl FrontPoint<'_> {
    fn try_point(
        &mut self,
        part: &PartView<'_, '_>,
        point: &ProjectedTriangle,
        tolerance: f32,
    ) -> Option<()> {
        let (Sighted { view, disc, sight, .. }, depth) = (self.finger, point.corners[0].depth());
        (depth <= self.depth).then_some(())?;
        let (weights, position) = Polygon::new(part, point, &disc.borders)?.corner(0)?;
        let offset = sqrt(position.length_squared());
        let hit = Hit { offset, ..part.hit(point, weights, disc.center + position)? };
        let ids = |hit: &Hit| (hit.instance.index, hit.part, hit.triangle);
        let wins = self.best.is_none_or(|best| depth < self.depth || ids(&hit) < ids(&best))
            && view.rules.admit(&hit)
            && sight.sees(&hit, position, tolerance);
        wins.then(|| (self.best, self.depth) = (Some(hit), depth.abs()))
    }
}
