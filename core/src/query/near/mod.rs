//! Queries that measure in the world: nearest points, overlaps, thick rays, and users' own.
//!
//! A sphere is not round in a mesh's space, so nothing is inverted: boxes come out to a [`Ball`] through
//! a [`frame`]. Those tests only narrow down the triangles. Each that is left is measured in the
//! world, with no fused sum, so the bits are the same everywhere.

mod ball;
mod custom;
mod flow;
mod frame;
mod leaf;
mod placed;
mod point;
mod search;
mod shapes;

pub(super) use custom::visit;
pub use custom::{Primitive, SceneVisitor};
pub use flow::Flow;
pub use shapes::{ThickRay, Volume};

use self::ball::Ball;
use self::search::Search;
use super::hit::Hit;
use super::options::Query;
use super::scope::Scope;

pub(super) fn nearest(scope: &Scope<'_>, query: &Query<'_, Volume>) -> Option<Hit> {
    Search::run(scope, &Ball::of_volume(query), None)
}

pub(super) fn overlap(
    scope: &Scope<'_>,
    query: &Query<'_, Volume>,
    found: &mut dyn FnMut(&Hit) -> Flow,
) {
    Search::run(scope, &Ball::of_volume(query), Some(found));
}

pub(super) fn sweep(scope: &Scope<'_>, query: &Query<'_, ThickRay>) -> Option<Hit> {
    Search::run(scope, &Ball::of_thick_ray(query), None)
}

pub(super) fn sweep_any(scope: &Scope<'_>, query: &Query<'_, ThickRay>) -> bool {
    Search::run(scope, &Ball::of_thick_ray(query), Some(&mut |_| Flow::Stop)).is_some()
}
