//! Brute force for nearest points and moving balls: clipped polygons, and bisection.

use glam::DVec3;
use raypick_core::Plane;

use super::rules::height;
use crate::support::reference::Line;

/// What planes leave of a polygon, each moved forward by `inset`.
pub(crate) fn clipped(corners: &[DVec3], planes: &[Plane], inset: f64) -> Vec<DVec3> {
    planes.iter().fold(corners.to_vec(), |polygon, plane| {
        let mut left = Vec::new();
        for (from, to) in sides(&polygon) {
            let (a, b) = (height(plane, from) - inset, height(plane, to) - inset);
            left.extend((a >= 0.0).then_some(from));
            left.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))));
        }
        left
    })
}

fn sides(polygon: &[DVec3]) -> impl Iterator<Item = (DVec3, DVec3)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// Infinite if the convex polygon has no corners.
pub(crate) fn distance_to(polygon: &[DVec3], point: DVec3) -> f64 {
    let Some(&first) = polygon.first() else { return f64::INFINITY };
    let normal: DVec3 = sides(polygon).map(|(a, b)| (a - first).cross(b - first)).sum();
    let is_over = |(a, b): (DVec3, DVec3)| a == b || (b - a).cross(point - a).dot(normal) > 0.0;
    if normal.length() > 1e-12 * sides(polygon).map(|(a, b)| a.distance_squared(b)).sum::<f64>()
        && sides(polygon).all(is_over)
    {
        return (point - first).dot(normal.normalize()).abs();
    }
    let to_side = |(a, b): (DVec3, DVec3)| {
        let share = (point - a).dot(b - a) / a.distance_squared(b).max(1e-300);
        a.lerp(b, share.clamp(0.0, 1.0)).distance(point)
    };
    sides(polygon).map(to_side).fold(f64::INFINITY, f64::min)
}

/// The least distance from a stretch of a line to something convex, which `distance` measures.
/// It is not exact if it is over `enough`.
pub(crate) fn clearance(
    line: &Line,
    end: f64,
    enough: f64,
    distance: impl Fn(DVec3) -> f64,
) -> f64 {
    let at = |along: f64| distance(line.origin + line.direction * along);
    let (mut low, mut high) = (line.start, end);
    if high < low {
        return f64::INFINITY;
    }
    // A distance changes no faster than the point moves.
    while high - low > 1e-9 * (end - line.start) && at(low) - (high - low) < enough {
        let third = (high - low) / 3.0;
        if at(low + third) <= at(high - third) { high -= third } else { low += third }
    }
    at(low)
}
