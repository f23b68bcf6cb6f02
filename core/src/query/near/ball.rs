//! A ball that grows from a point or moves along a ray, and how it measures triangles and solids.

use glam::{Mat3, Vec3};

use super::shapes::{ThickRay, Volume};
use crate::bvh::STOP;
use crate::geometry::closest::{Closest, Measure, SquaredDistance, blend};
use crate::geometry::float::{ROUNDING, length, magnitude, normalize, sqrt};
use crate::geometry::{Aabb, FirstContact, Plane, Ray, Solid, Triangle};
use crate::query::options::{Query, Rules};

/// The sides of the polygon that stands for a round cut, which errs by 5 × 10⁻⁶ of its radius.
const SIDES: u32 = 1024;

pub(super) struct Ball<'a> {
    pub(super) origin: Vec3,
    /// The greatest distance that counts, or [`STOP`] if none does.
    pub(super) reach: f32,
    /// `None` for a point.
    pub(super) sweep: Option<Sweep<'a>>,
    pub(super) rules: &'a Rules<'a>,
    bounds: Option<&'a Aabb>,
}

pub(super) struct Sweep<'a> {
    pub(super) ray: &'a Ray,
    pub(super) radius: f32,
    /// Turns the world so that the ray runs along z.
    pub(super) rotation: Mat3,
}

/// The point of a solid that a ball comes to first.
#[derive(Clone, Copy)]
pub(super) struct OnSolid {
    pub(super) distance: f32,
    pub(super) point: Vec3,
    pub(super) normal: Option<Vec3>,
}

impl<'a> Ball<'a> {
    pub(super) fn of_volume(Query { shape, rules }: &'a Query<'a, Volume>) -> Self {
        let Volume { center, radius, bounds } = shape;
        Self { origin: *center, reach: *radius, sweep: None, rules, bounds: bounds.as_ref() }
    }

    pub(super) fn of_thick_ray(Query { shape, rules }: &'a Query<'a, ThickRay>) -> Self {
        let (ray, radius, z) = (&shape.ray, shape.radius, shape.ray.direction());
        let x = normalize(z.cross(if z.x.abs() < 0.7 { Vec3::X } else { Vec3::Y }));
        let x = x.unwrap_or_default();
        let rotation = Mat3::from_cols(x, z.cross(x), z).transpose();
        let reach = if ray.is_empty() { STOP } else { ray.end };
        let sweep = Some(Sweep { ray, radius, rotation });
        Self { origin: ray.origin(), reach, sweep, rules, bounds: None }
    }

    /// The rank of a box at a distance. A point's ranks are squares, with room for all that have
    /// the same root.
    #[inline(always)]
    pub(super) fn limit(&self, reach: f32) -> f32 {
        if self.sweep.is_some() { reach } else { reach * reach.abs() * (1.0 + ROUNDING) }
    }

    #[inline(always)]
    pub(super) fn has_planes(&self) -> bool {
        self.bounds.is_some() || !self.rules.planes.is_empty()
    }

    /// The clip planes, and the faces of a volume that is a box.
    #[inline(always)]
    pub(super) fn planes(&self) -> impl Iterator<Item = Plane> + Clone {
        let face = |nth: usize| {
            let (Aabb { min, max }, axis) = (*self.bounds?, *Vec3::AXES.get(nth / 2)?);
            let (corner, normal) = if nth.is_multiple_of(2) { (min, axis) } else { (max, -axis) };
            Some(Plane::facing(corner, normal))
        };
        self.rules.planes.iter().copied().chain((0..6).map_while(face))
    }

    /// The way that it looks at a point, at any length.
    #[inline(always)]
    pub(super) fn sight(&self, point: Vec3) -> Vec3 {
        self.sweep.as_ref().map_or(point - self.origin, |sweep| sweep.ray.direction())
    }

    /// The distance to a triangle, as the score, and the point. It may be out of reach.
    #[inline(always)]
    pub(super) fn on_triangle(&self, triangle: &Triangle) -> Option<Closest> {
        if self.has_planes() {
            return self.on_clipped(triangle, None);
        }
        self.measure(triangle, Whole)
    }

    /// A triangle that lies in one of the planes is not clipped by that.
    #[inline(never)]
    fn on_clipped(&self, triangle: &Triangle, lies_in: Option<usize>) -> Option<Closest> {
        let planes = self.planes().enumerate().filter(|(nth, _)| Some(*nth) != lies_in);
        let heights = |(_, plane): (_, Plane)| triangle.corners.map(|it| plane.distance_to(it));
        self.measure(triangle, Clipped(planes.map(heights).map(Vec3::from)))
    }

    #[inline(always)]
    fn measure(&self, triangle: &Triangle, extent: impl Extent) -> Option<Closest> {
        let [a, b, c] = triangle.corners;
        let corners = [a - self.origin, b - self.origin, c - self.origin];
        match &self.sweep {
            None => nearest(&corners, &extent),
            Some(sweep) => sweep.on_triangle(&corners, &extent),
        }
    }

    /// A solid is convex. So if planes remove its best point, the best that is left is in the cut of
    /// one of them.
    #[inline(never)]
    pub(super) fn on_solid(&self, solid: &Solid, mut reach: f32) -> Option<OnSolid> {
        let (distance, point) = match &self.sweep {
            Some(sweep) => solid.sweep(sweep.ray, sweep.radius)?,
            None => Some(solid.nearest(self.origin)).map(|it| (length(it - self.origin), it))?,
        };
        (distance <= reach).then_some(())?;
        let removing = self.planes().enumerate().filter(|(_, it)| it.distance_to(point) < 0.0);
        if removing.clone().next().is_none() {
            return Some(OnSolid {
                distance,
                point,
                normal: solid.normal_at(point).and_then(normalize),
            });
        }
        let mut best = None;
        for (nth, plane) in removing {
            let cut = (plane.normal(), plane.distance_to(solid.center));
            solid.for_each_in_cut(cut, SIDES, &mut |triangle| {
                if let Some(Closest { score, weights }) = self.on_clipped(&triangle, Some(nth))
                    && score <= reach
                {
                    let (point, normal) = (triangle.at(weights), Some(-plane.normal()));
                    (best, reach) = (Some(OnSolid { distance: score, point, normal }), score);
                }
                true
            });
        }
        best
    }
}

impl Sweep<'_> {
    /// The corners are offsets from the ray's origin.
    #[inline(never)]
    fn on_triangle(&self, corners: &[Vec3; 3], extent: &impl Extent) -> Option<Closest> {
        let (corners @ [a, b, c], radius) = (corners.map(|it| self.rotation * it), self.radius);
        // A ball that is smaller than rounding could slip between a face and its edges. Its centre
        // cannot, since the test of a ray is watertight.
        let is_tiny = || radius < 4.0 * ROUNDING * magnitude(a.abs().max(b.abs()).max(c.abs()));
        let first = |radius| extent.best(&FirstContact { radius }, &corners);
        let first = first(radius).or_else(|| is_tiny().then(|| first(0.0))?)?;
        let start = self.ray.start;
        if first.score > start {
            return Some(first);
        }
        // The contact began earlier, and lasts at least until the centre passes its point.
        let now = nearest(&corners.map(|it| it.with_z(it.z - start)), extent)?;
        (now.score <= radius || blend(&corners, first.weights).z >= start)
            .then_some(Closest { score: start, ..now })
    }
}

#[inline(always)]
fn nearest(corners: &[Vec3; 3], extent: &impl Extent) -> Option<Closest> {
    let Closest { score, weights } = extent.best(&SquaredDistance, corners)?;
    Some(Closest { score: sqrt(score), weights })
}

/// How much of a triangle counts.
trait Extent {
    fn best(&self, measure: &impl Measure, corners: &[Vec3; 3]) -> Option<Closest>;
}

struct Whole;

impl Extent for Whole {
    #[inline(always)]
    fn best(&self, measure: &impl Measure, corners: &[Vec3; 3]) -> Option<Closest> {
        measure.on_triangle(corners)
    }
}

/// The heights of its corners over each plane.
struct Clipped<I>(I);

impl<I: Iterator<Item = Vec3> + Clone> Extent for Clipped<I> {
    #[inline(always)]
    fn best(&self, measure: &impl Measure, corners: &[Vec3; 3]) -> Option<Closest> {
        measure.on_clipped(corners, self.0.clone())
    }
}
