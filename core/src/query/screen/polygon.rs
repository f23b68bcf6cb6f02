//! Clipping a triangle.

use glam::Vec3;
use heapless::Vec;

/// What is left of a triangle after clipping: a convex polygon, each corner as weights. Each plane
/// that cuts it adds one corner at most; past thirteen of them, the polygon is cut too small.
pub(super) type Polygon = Vec<Vec3, 16>;

/// Keeps the part of a polygon where a linear function is not negative, given its values at the
/// triangle's corners.
#[inline]
pub(super) fn cut(polygon: &mut Polygon, heights: Vec3) {
    if !heights.cmpge(Vec3::ZERO).all() {
        *polygon = cut_through(polygon, heights);
    }
}

#[cold]
fn cut_through(polygon: &[Vec3], heights: Vec3) -> Polygon {
    let mut kept = Polygon::new();
    for (from, to) in edges(polygon) {
        let (above, next) = (heights.dot(from), heights.dot(to));
        if above >= 0.0 {
            let _ = kept.push(from);
        }
        if (above > 0.0 && next < 0.0) || (above < 0.0 && next > 0.0) {
            let _ = kept.push((from * next - to * above) / (next - above) + 0.0);
        }
    }
    kept
}

/// Each corner of a polygon, with the next.
#[inline]
pub(super) fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    let mut previous = polygon.last().copied();
    polygon.iter().filter_map(move |corner| Some((previous.replace(*corner)?, *corner)))
}
