//! What a fingertip does about a filter, which may leave any piece of a triangle.

use core::ops::ControlFlow;

use glam::{Vec2, Vec3};

use super::nearest::{ByOffset, Features, Nearest, TryPolygon, nearest_on};
use super::polygon::Polygon;
use super::samples::Sampler;
use super::sight::{first_before, tolerance_at};
use super::view::{ScreenTest, View};
use super::visitor::ScreenQuery;
use crate::query::hit::Hit;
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
    if search.features == Features::Edges || polygon.part.is_thin() {
        return (0..3).for_each(|nth| try_side(search, polygon, nth));
    }
    let mut nearest = polygon.weights_at(Vec2::ZERO).map(|weights| (weights, Vec2::ZERO));
    for (weights, position) in polygon.edges().map(|edge| nearest_on(polygon, edge)) {
        search.try_point(polygon, weights, position);
        if nearest.is_none_or(|(_, it)| position.length_squared() < it.length_squared()) {
            nearest = Some((weights, position));
        }
    }
    if nearest.is_some_and(|(weights, position)| search.try_point(polygon, weights, position)) {
        let _ = sampler(search, polygon)
            .cover(polygon, &mut |at, seen| try_sample(search, polygon, at, seen));
    }
}

/// Tries the nearest point of a side, and if the filter refuses that, the rest of it.
pub(super) fn try_side(search: &mut Nearest<'_>, polygon: &Polygon<'_, '_>, nth: usize) {
    let Some(side) = polygon.side(nth) else { return };
    let (weights, position) = nearest_on(polygon, side);
    if search.try_point(polygon, weights, position) {
        sampler(search, polygon)
            .follow(polygon, side, &mut |at, seen| try_sample(search, polygon, at, seen));
    }
}

fn sampler(search: &Nearest<'_>, polygon: &Polygon<'_, '_>) -> Sampler {
    let viewport = polygon.part.view.camera.viewport();
    let corner = viewport.origin() - search.disc.center;
    Sampler::around_finger(search.disc.radius).within(corner, corner + viewport.size())
}

fn try_sample(
    search: &mut Nearest<'_>,
    polygon: &Polygon<'_, '_>,
    weights: Vec3,
    position: Vec2,
) -> ControlFlow<()> {
    search.try_point(polygon, weights, position);
    ControlFlow::Continue(())
}

/// Replaces a touch with the first hit on the way to it, if that is clearly before it.
fn bring_to_front(world: &World<'_>, view: &View<'_>, touch: &mut Hit) -> Option<()> {
    let target = (touch.point, view.camera.project(touch.point)?);
    let tolerance = |first: &Hit| Some(tolerance_at(world, touch)? + tolerance_at(world, first)?);
    *touch = Hit { offset: touch.offset, ..first_before(world, view, target, tolerance)? };
    Some(())
}
