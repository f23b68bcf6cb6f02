//! A part that is a simple shape, as a camera sees it.
//!
//! It is covered as a [sphere](super::spheres) is: by the discs of its balls' silhouettes, its flat
//! faces, and its cuts.

use glam::Vec3;

use super::spheres::{cuts, hit_at, sides_for, silhouette};
use super::view::View;
use crate::geometry::float::{magnitude, max, min};
use crate::geometry::{Ray, Solid, Sphere, Triangle};
use crate::model::Part;
use crate::query::hit::Hit;
use crate::scene::InstanceId;

/// Visits triangles of the world that cover a solid in the picture, until `visit` returns false.
/// `size` is that of the sphere around it there, in pixels.
#[inline(never)]
pub(super) fn for_each_triangle(
    view: &View<'_>,
    solid: &Solid,
    (around, size): (&Sphere, f32),
    visit: &mut dyn FnMut(Triangle) -> bool,
) -> bool {
    let (sides, axes) = (sides_for(size), solid.axes);
    let radius = magnitude(axes.x_axis.abs().max(axes.y_axis.abs()).max(axes.z_axis.abs()));
    // In the space where its balls are round, and of that radius.
    let slopes = (axes * (1.0 / radius)).transpose();
    let disc = |center| {
        let (normal, offset) = silhouette(view, &Sphere { center, radius }, |it| slopes * it)?;
        solid.disc(center, normal, offset / radius)
    };
    let mut cuts = cuts(view, around).filter(|(_, offset)| offset.abs() <= around.radius);
    solid.balls().filter_map(disc).all(|disc| disc.fan(sides, visit))
        && solid.for_each_flat(sides, visit)
        && cuts.all(|(normal, offset)| solid.for_each_in_cut((normal, -offset), sides, visit))
}

/// The hit along a clipped ray that is known to meet a part's shape at a point, but for rounding.
#[inline(never)]
pub(super) fn hit(instance: InstanceId, part: &Part<'_>, ray: &Ray, point: Vec3) -> Option<Hit> {
    let grazing = || max(min((point - ray.origin()).dot(ray.direction()), ray.end), ray.start);
    let distance = part.solid()?.intersect(ray).unwrap_or_else(grazing);
    Some(hit_at(instance, part, &part.spheres().next()?, ray, distance))
}
