//! A nearly minimal sphere around points, in a few passes and with no memory.
//!
//! The smallest sphere around a few of the points is a lower bound on the answer, and the distance
//! from any centre to the farthest point is an upper bound. Each pass improves both, until they
//! meet. The arithmetic is `f64`, where no product used here of `f32` values can overflow.

use glam::Vec3;

/// The search ends when the upper bound on the radius is within this factor of the lower.
const GOOD_ENOUGH: f64 = 1.005;
/// A point joins the support when it is this many radii from the centre.
const OUTSIDE: f64 = 1.001;
/// Meshes take two or three passes. The sphere encloses every point even if this cap is reached.
const MAX_PASSES: usize = 64;

/// The centre and the radius of a sphere that contains every point in exact arithmetic, or `None` if there are no points or one
/// is not finite.
///
/// The radius is within 1% of minimal, apart from the rounding of the centre to `f32`. It is
/// infinite if `f32` cannot hold it.
pub(crate) fn enclose(points: impl Iterator<Item = Vec3> + Clone) -> Option<(Vec3, f32)> {
    let mut support = Support::of(widen(points.clone().next()?));
    let mut sphere = None;
    for _ in 0..MAX_PASSES {
        let center = Vec3::from_array(support.center.map(|x| x as f32));
        let lower_bound_before = support.radius_squared;
        let (mut farthest, mut finite) = (0.0, true);
        points.clone().for_each(|point| {
            let distance = distance_squared(center, point);
            if distance > farthest {
                farthest = distance;
            }
            finite &= distance.is_finite();
            support.include(widen(point));
        });
        if !finite {
            return None;
        }
        sphere = Some((center, radius_reaching(farthest)));

        let certified = farthest <= support.radius_squared * (GOOD_ENOUGH * GOOD_ENOUGH);
        let settled = support.radius_squared == lower_bound_before;
        if certified || settled {
            break;
        }
    }
    sphere
}

/// The squared distance between two points, with a relative error below 2⁻⁵⁰ at any scale.
pub(crate) fn distance_squared(a: Vec3, b: Vec3) -> f64 {
    length_squared(sub(widen(a), widen(b)))
}

/// A radius no less than the exact distance for which [`distance_squared`] gave this value.
pub(crate) fn radius_reaching(distance_squared: f64) -> f32 {
    let bound = libm::sqrt(distance_squared) * (1.0 + 8.0 * f64::EPSILON);
    let nearest = bound as f32;
    if f64::from(nearest) < bound { nearest.next_up() } else { nearest }
}

/// One to four points and their minimal sphere, which has them all on its surface.
#[derive(Clone, Copy)]
struct Support {
    points: [Option<Wide>; 4],
    center: Wide,
    radius_squared: f64,
}

impl Support {
    fn of(point: Wide) -> Self {
        Self { points: [Some(point), None, None, None], center: point, radius_squared: 0.0 }
    }

    #[inline]
    fn include(&mut self, point: Wide) {
        if length_squared(sub(point, self.center)) > self.radius_squared * (OUTSIDE * OUTSIDE) {
            self.pivot(point);
        }
    }

    /// Becomes the support of its own points and one outside them. The newcomer is part of that
    /// support, and of all the candidates the right one has the largest sphere.
    #[cold]
    fn pivot(&mut self, newcomer: Wide) {
        let old = self.points;
        let count = old.iter().flatten().count();
        // Each bit keeps one old point. All four and the newcomer would be one too many.
        for subset in (1..1_u32 << count).filter(|&subset| subset != 0b1111) {
            let mut kept = old.iter().zip(0..).filter(|&(_, bit)| subset >> bit & 1 == 1);
            let others = core::array::from_fn(|_| kept.next().and_then(|(&point, _)| point));
            if let Some(candidate) = Self::through(newcomer, others)
                && candidate.radius_squared > self.radius_squared
            {
                *self = candidate;
            }
        }
    }

    /// The smallest sphere through the points, if its centre lies between them. Otherwise, as when
    /// they are collinear or coplanar, fewer of them make a better support.
    fn through(origin: Wide, others: [Option<Wide>; 3]) -> Option<Self> {
        let edges = others.map(|point| sub(point.unwrap_or(origin), origin));
        let weights = circumcenter_weights(edges);
        let [u, v, w] = weights;
        if !(u >= 0.0 && v >= 0.0 && w >= 0.0 && u + v + w <= 1.0) {
            return None;
        }
        let [a, b, c] = edges;
        let to_center = add(add(scale(a, u), scale(b, v)), scale(c, w));
        // The weighted variance of the points. It equals the squared radius, and stays a lower
        // bound on it however inexact the weights are.
        let radius_squared = dot(weights, edges.map(length_squared)) - length_squared(to_center);
        let [p, q, r] = others;
        Some(Self {
            points: [Some(origin), p, q, r],
            center: add(origin, to_center),
            radius_squared,
        })
    }
}

/// The combination of the edges that is as far from their common start as from each end, by
/// Cramer's rule. Unused edges are zero, come last, and get no weight.
fn circumcenter_weights(edges @ [a, b, c]: [Wide; 3]) -> [f64; 3] {
    let diagonal = |edge| if edge == [0.0; 3] { 1.0 } else { length_squared(edge) };
    let x = [diagonal(a), dot(a, b), dot(a, c)];
    let y = [dot(a, b), diagonal(b), dot(b, c)];
    let z = [dot(a, c), dot(b, c), diagonal(c)];
    let halves = edges.map(|edge| 0.5 * length_squared(edge));
    let determinant = dot(x, cross(y, z));
    [cross(y, z), cross(z, x), cross(x, y)].map(|cofactors| dot(halves, cofactors) / determinant)
}

type Wide = [f64; 3];

#[inline]
fn widen(point: Vec3) -> Wide {
    [point.x.into(), point.y.into(), point.z.into()]
}

#[inline]
fn add(a: Wide, b: Wide) -> Wide {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline]
fn sub(a: Wide, b: Wide) -> Wide {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
fn scale(a: Wide, factor: f64) -> Wide {
    [a[0] * factor, a[1] * factor, a[2] * factor]
}

#[inline]
fn dot(a: Wide, b: Wide) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
fn cross(a: Wide, b: Wide) -> Wide {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline]
fn length_squared(a: Wide) -> f64 {
    dot(a, a)
}

#[cfg(test)]
mod tests;
