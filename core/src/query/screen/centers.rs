//! The nearest visible centre of a circle. Centres are not on the surface, so each part near the
//! finger has its list of circles gone through.

use glam::Vec3;

use super::bounds::ScreenBounds;
use super::nearest::{ByOffset, steps};
use super::rounding::rounding;
use super::sight::{Visibility, tolerance};
use super::sighted::Sighted;
use super::triangles::PartView;
use super::view::ScreenTest;
use super::visitor::ScreenQuery;
use crate::geometry::float::{magnitude, sqrt};
use crate::geometry::{Circle, Triangle};
use crate::mesh::details::CircleRecord;
use crate::model::PartDetails;
use crate::query::hit::Hit;

pub(super) fn nearest(finger: &Sighted<'_>) -> Option<(Hit, Circle)> {
    let mut centers = Centers { finger, best: None };
    finger.view.show(finger.world, &mut centers);
    centers.best
}

struct Centers<'a> {
    finger: &'a Sighted<'a>,
    best: Option<(Hit, Circle)>,
}

/// Wants the instances and parts that may have a centre near the finger.
#[derive(Clone, Copy)]
struct NearCenter;

impl ScreenTest for NearCenter {
    const OVERHANG: f32 = CircleRecord::OVERHANG;

    fn rank(&self, bounds: &ScreenBounds, limit: f32) -> Option<f32> {
        ByOffset::ALL.rank(bounds, limit)
    }
}

impl<'w> ScreenQuery<'w> for Centers<'_> {
    type Test = NearCenter;

    fn test(&self) -> NearCenter {
        NearCenter
    }

    fn limit(&self) -> f32 {
        self.finger.disc.radius * self.finger.disc.radius
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        let Some(details) = PartDetails::new(part.part) else { return };
        let seen = ScreenBounds::new(part.projector, &details.record.centers);
        if seen.and_then(|seen| NearCenter.rank(&seen, self.limit())).is_some()
            && details.is_rigid()
        {
            for record in details.read(details.record.circles).iter() {
                self.try_center(part, &record);
            }
        }
    }
}

impl Centers<'_> {
    fn try_center(&mut self, part: &PartView<'_, '_>, record: &CircleRecord) -> Option<()> {
        let Sighted { view, disc, sight, .. } = self.finger;
        let seen = part.projector.project(record.circle.center);
        let position = seen.position();
        let is_in_view = position.length_squared() <= self.limit()
            && seen.depth() >= 0.0
            && part.projector.before_far(record.circle.center) >= 0.0
            && disc.borders.iter().all(|it| it.x * position.x + it.y * position.y + it.w >= 0.0);
        is_in_view.then_some(())?;

        let circle = record.circle.transformed(&part.part.transform())?;
        let ray = view.camera.ray_on_screen(disc.center + position)?;
        let at_center = (record.side.triangle(), &Triangle { corners: [circle.center; 3] });
        let [weights, _] = record.side.ends(Vec3::AXES);
        let hit = Hit {
            offset: sqrt(position.length_squared()),
            ..Hit::on_triangle(
                part.instance,
                part.part,
                &ray,
                at_center,
                weights,
                Some(circle.axis),
            )
        };
        let order = |hit: &Hit| (steps(hit.offset), hit.order());
        let tolerance =
            tolerance(part.part, rounding(part.part)) + Circle::TOLERANCE * circle.radius;
        // Which of two circles about one centre is the nearer would be a matter of rounding.
        let beats = |(best, other): (Hit, Circle)| {
            let is_concentric = magnitude(other.center - circle.center)
                <= tolerance + Circle::TOLERANCE * other.radius;
            match is_concentric && (circle.radius - other.radius).abs() > tolerance {
                true => circle.radius < other.radius,
                false => order(&hit) < order(&best),
            }
        };
        let wins = self.best.is_none_or(beats)
            && view.rules.planes.iter().all(|plane| plane.distance_to(hit.point) >= 0.0)
            && view.rules.admit(&hit)
            && sight.sees(&hit, position, tolerance);
        wins.then(|| self.best = Some((hit, circle)))
    }
}
