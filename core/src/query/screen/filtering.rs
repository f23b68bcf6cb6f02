//! What a fingertip does about a filter, which may leave any piece of a triangle.

use core::ops::ControlFlow;

use glam::Vec2;

use super::nearest::{ByOffset, Features, Nearest, TryPolygon, nearest_on};
use super::polygon::Polygon;
use super::samples::Sampler;
use super::sight::tolerance_at;
use super::view::{ScreenTest, View};
use super::visitor::ScreenQuery;
use crate::geometry::float::ROUNDING;
use crate::query::hit::Hit;
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::World;

/// As pointers, so that only a program that has a filter links them.
pub(super) struct Filtering {
    pub(super) try_polygon: TryPolygon,
    pub(super) bring_to_front: fn(&World<'_>, &View<'_>, &mut Hit) -> Option<()>,
}

pub(super) const FILTERING: Filtering = Filtering { try_polygon, bring_to_front };

/// Where the filter refuses the nearest point of an edge or a polygon, it may leave others.
fn try_polygon(search: &mut Nearest<'_>, polygon: &Polygon<'_, '_>) {
    if polygon.triangle.is_beyond(ByOffset::ALL.reach(search.limit())) {
        return;
    }
    let viewport = polygon.part.view.camera.viewport();
    let corner = viewport.origin() - search.disc.center;
    let sampler =
        Sampler::around_finger(search.disc.radius).within(corner, corner + viewport.size());
    let try_sample = |search: &mut Nearest<'_>, weights, position| {
        search.try_point(polygon, weights, position);
        ControlFlow::Continue(())
    };
    if search.features == Features::Edges {
        for side in (0..3).filter_map(|nth| polygon.side(nth)) {
            let (weights, position) = nearest_on(polygon, side);
            if search.try_point(polygon, weights, position) {
                sampler.follow(polygon, side, &mut |at, seen| try_sample(search, at, seen));
            }
        }
        return;
    }
    let mut nearest = polygon.weights_at(Vec2::ZERO).map(|weights| (weights, Vec2::ZERO));
    for (weights, position) in polygon.edges().map(|edge| nearest_on(polygon, edge)) {
        search.try_point(polygon, weights, position);
        if nearest.is_none_or(|(_, it)| position.length_squared() < it.length_squared()) {
            nearest = Some((weights, position));
        }
    }
    if nearest.is_some_and(|(weights, position)| search.try_point(polygon, weights, position)) {
        let _ = sampler.cover(polygon, &mut |at, seen| try_sample(search, at, seen));
    }
}

/// Replaces a touch with the first hit on the way to it, if that is clearly before it.
fn bring_to_front(world: &World<'_>, view: &View<'_>, touch: &mut Hit) -> Option<()> {
    let sight = &view.ray(view.camera.project(touch.point)?);
    let first = ray::closest(&Scope::World(*world), sight)?;
    let noise =
        tolerance_at(world, touch)? + tolerance_at(world, &first)? + ROUNDING * touch.distance;
    let is_apart = first.normal.dot(touch.point - first.point).abs() > noise;
    (is_apart && first.distance < touch.distance)
        .then(|| *touch = Hit { offset: touch.offset, ..first })
}
