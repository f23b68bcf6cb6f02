//! A part that has only spheres, as a camera sees it.
//!
//! Spheres are solid. A line of sight through what clipping leaves of one either passes through a
//! cut, or crosses the disc that its silhouette bounds. So those few discs cover just what the
//! sphere does, and as fans of triangles they need no query of their own.

use glam::{Vec3, Vec4};

use super::bounds::ScreenBounds;
use super::section::Section;
use super::view::View;
use crate::geometry::float::{
    ROUNDING, clamp, direction_and_length, length, magnitude, max, min, normalize, sqrt,
};
use crate::geometry::{Aabb, Disc, Plane, Ray, Sphere, Triangle};
use crate::model::Part;
use crate::query::hit::{Contact, Hit};
use crate::query::scope::Target;
use crate::scene::InstanceId;

/// Each of a part's spheres that may be in view, with its index and where it is seen.
pub(super) fn in_view(
    view: &View<'_>,
    part: &Part<'_>,
) -> impl Iterator<Item = (u32, Sphere, ScreenBounds)> {
    let count = if part.has_vanished() { 0 } else { u32::MAX };
    (0..count).zip(part.spheres()).filter_map(|(index, sphere)| {
        let Sphere { center, radius } = sphere;
        let is_kept = view.rules.planes.iter().all(|plane| plane.distance_to(center) >= -radius);
        let bounds = Aabb { min: center - radius, max: center + radius };
        Some((index, sphere, ScreenBounds::new(&view.projector, &bounds).filter(|_| is_kept)?))
    })
}

/// The planes that cut a part's spheres, unless one removes them all.
#[inline(never)]
pub(super) fn section_of<'a>(planes: &'a [Plane], part: &Part<'_>) -> Option<Section<'a>> {
    let around = part.spheres().reduce(|all, sphere| all.merge(&sphere))?;
    Section::new(planes).narrowed(|plane| {
        let size = magnitude(around.center) + around.radius + magnitude(plane.point());
        let (height, reach) =
            (plane.distance_to(around.center), around.radius + 4.0 * ROUNDING * size);
        [height - reach, height + reach]
    })
}

/// Visits triangles of the world that cover a sphere in the picture, until `visit` returns false.
/// `size` is that of the sphere there, in pixels. Discs whose boxes are not wanted are left out.
pub(super) fn for_each_triangle(
    view: &View<'_>,
    (sphere, size): (&Sphere, f32),
    wants: &dyn Fn(&ScreenBounds) -> bool,
    visit: &mut dyn FnMut(Triangle) -> bool,
) -> bool {
    let sides = sides_for(size);
    let mut discs = silhouette(view, sphere, |slope| slope).into_iter().chain(cuts(view, sphere));
    discs.all(|(normal, offset)| {
        let is_wanted = |disc: &Disc| disc.in_view(view).is_some_and(|bounds| wants(&bounds));
        Disc::new(sphere, normal, offset).filter(is_wanted).is_none_or(|it| it.fan(sides, visit))
    })
}

/// So many sides stay within 1/128 of a pixel of a circle that is `size` pixels across.
#[inline(always)]
pub(super) fn sides_for(size: f32) -> u32 {
    clamp(18.0 * sqrt(size), 16.0, 2048.0) as u32
}

/// The normal of each plane that may cut a sphere, and how far along that it is from the centre.
#[inline(always)]
pub(super) fn cuts(view: &View<'_>, sphere: &Sphere) -> impl Iterator<Item = (Vec3, f32)> {
    let height = |row: Vec4| {
        let (normal, length) = direction_and_length(row.truncate())?;
        Some((normal, normal.dot(sphere.center) + row.w / length))
    };
    let ends = [view.projector.row(2), view.projector.far_row()].into_iter().filter_map(height);
    let planes = view.rules.planes.iter().map(|it| (it.normal(), it.distance_to(sphere.center)));
    // A cut's disc lies just in front of its plane, which would otherwise clip it at random.
    let clearance = ROUNDING * (magnitude(sphere.center) + sphere.radius);
    ends.chain(planes).map(move |(normal, height)| (normal, clearance - height))
}

/// The normal of the plane of a sphere's silhouette, and how far along that it is from the centre.
/// `localize` takes a slope in the world to the space in which the sphere is round.
pub(super) fn silhouette(
    view: &View<'_>,
    sphere: &Sphere,
    localize: impl Fn(Vec3) -> Vec3,
) -> Option<(Vec3, f32)> {
    let (projector, seen) = (&view.projector, view.projector.project(sphere.center));
    // The line of sight is where two planes meet. Scaled by w, they serve beside the eye too.
    let [x, y, w] = [0, 1, 3].map(|row| localize(projector.row(row).truncate()));
    let along = x.cross(y) * seen.w() + y.cross(w) * seen.0.x + w.cross(x) * seen.0.y;
    let (normal, length) = direction_and_length(along)?;
    // One over the distance from the eye, which is zero if the lines of sight are parallel.
    let nearness = x.cross(y).dot(w) / length;
    Some((normal, -sphere.radius * (sphere.radius * nearness)))
}

impl Disc {
    /// How far it reaches from its centre along a unit vector.
    fn reach(&self, along: Vec3) -> f32 {
        let (right, up) = (self.right.dot(along), self.up.dot(along));
        length(Vec3::new(right, up, 0.0))
            + 4.0 * ROUNDING * (magnitude(self.center) + magnitude(self.right))
    }

    /// Where it is seen, unless one plane removes it all.
    fn in_view(&self, view: &View<'_>) -> Option<ScreenBounds> {
        let is_removed = |plane: &Plane| {
            plane.distance_to(self.center) + self.reach(plane.normal())
                < -ROUNDING * magnitude(plane.point())
        };
        let half = Vec3::from(Vec3::AXES.map(|axis| self.reach(axis)));
        let bounds = Aabb { min: self.center - half, max: self.center + half };
        ScreenBounds::new(&view.projector, &bounds)
            .filter(|_| !view.rules.planes.iter().any(is_removed))
    }
}

/// Where a ray enters one of a part's spheres, or the shape that this is around.
#[inline(always)]
pub(super) fn intersect(part: &Part<'_>, sphere: &Sphere, ray: &Ray) -> Option<f32> {
    part.solid().map_or_else(|| sphere.intersect(ray), |solid| solid.intersect(ray))
}

/// The first hit on a part along a clipped ray that is known to meet one of its spheres, but for
/// rounding.
#[inline(never)]
pub(super) fn hit(instance: InstanceId, part: &Part<'_>, met: u32, ray: &Ray) -> Option<Hit> {
    let entries = (0..u32::MAX).zip(part.spheres()).filter_map(|(index, sphere)| {
        let nearest =
            || max(min((sphere.center - ray.origin()).dot(ray.direction()), ray.end), ray.start);
        Some((intersect(part, &sphere, ray).or_else(|| (index == met).then(nearest))?, sphere))
    });
    let (distance, sphere) = entries.min_by_key(|(distance, _)| distance.to_bits())?;
    Some(hit_at(instance, part, &sphere, ray, distance))
}

pub(super) fn hit_at(
    instance: InstanceId,
    part: &Part<'_>,
    sphere: &Sphere,
    ray: &Ray,
    distance: f32,
) -> Hit {
    let (point, barycentric) = (ray.at(distance), Vec3::ZERO);
    let outwards = part.solid().map_or(Some(point - sphere.center), |it| it.normal_at(point));
    let normal = outwards.and_then(normalize).unwrap_or(-ray.direction());
    let contact = Contact { triangle: None, distance, point, normal, barycentric, front: true };
    Hit::new(&Target::new(instance, &part.model, part.id().0), contact)
}
