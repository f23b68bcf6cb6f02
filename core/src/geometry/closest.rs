//! The point of a triangle that is best by some measure, among those that planes leave of it.
//!
//! A measure is convex. So its best point is that of the triangle's plane, if that is left, and
//! otherwise is on an edge. Lines and points are triangles whose corners coincide.

use glam::Vec3;

use super::float::{ROUNDING, clamp, magnitude};
use super::points::{dot, minus, select, times};
use super::{Points, Real};

/// A point of a triangle, with its score. Lower is better.
#[derive(Clone, Copy)]
pub(crate) struct Closest {
    pub(crate) score: f32,
    pub(crate) weights: Vec3,
}

pub(crate) trait Measure {
    /// The best point of the triangle's plane, if it is in the triangle.
    fn on_face(&self, corners: &[Vec3; 3]) -> Option<Closest>;

    /// The best score on a segment, and the share of the way to `to` at which it is. The score has
    /// the same bits from either end, so that the triangles around an edge tie.
    fn on_segment(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)>;

    #[inline(always)]
    fn on_triangle(&self, corners @ &[a, b, c]: &[Vec3; 3]) -> Option<Closest> {
        self.on_face(corners).or_else(|| {
            let on_edge = |from, to, ends| along(self.on_segment(from, to)?, ends);
            let first = better(on_edge(a, b, EDGES[0]), on_edge(b, c, EDGES[1]));
            better(first, on_edge(c, a, EDGES[2]))
        })
    }

    /// `heights` has, for each plane, how far each corner is in front of it. The edges of what is
    /// left are found one at a time, so any number of planes needs no memory.
    #[inline(never)]
    fn on_clipped(
        &self,
        corners: &[Vec3; 3],
        heights: impl Iterator<Item = Vec3> + Clone,
    ) -> Option<Closest> {
        // What lies in a plane is kept, however its heights round: so is the chord of its twin.
        let lenient = |heights: Vec3| heights + 0.5 * ROUNDING * magnitude(heights);
        heights.clone().all(|it| lenient(it).max_element() >= 0.0).then_some(())?;
        let cuts = heights.filter(|it| it.min_element() < 0.0);
        let is_kept = |it: &Closest| cuts.clone().all(|cut| cut.dot(it.weights) >= 0.0);
        Some(self.on_triangle(corners)?).filter(is_kept).or_else(|| {
            let on_edge = |ends| {
                let ends @ [from, to] = cuts.clone().map(lenient).try_fold(ends, clip)?;
                along(self.on_segment(blend(corners, from), blend(corners, to))?, ends)
            };
            EDGES.into_iter().chain(cuts.clone().filter_map(chord)).map(on_edge).fold(None, better)
        })
    }
}

/// The ends of a segment in a triangle, each as weights for the corners.
type Ends = [Vec3; 2];

const EDGES: [Ends; 3] = [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]];

/// A corner with all the weight keeps its bits.
#[inline(always)]
pub(crate) fn blend(&[a, b, c]: &[Vec3; 3], weights: Vec3) -> Vec3 {
    a * weights.x + b * weights.y + c * weights.z
}

#[inline(always)]
fn between([from, to]: Ends, share: f32) -> Vec3 {
    from * (1.0 - share) + to * share
}

#[inline(always)]
fn along((score, share): (f32, f32), ends: Ends) -> Option<Closest> {
    Some(Closest { score, weights: between(ends, share) })
}

/// The first wins a tie.
#[inline(always)]
fn better(first: Option<Closest>, second: Option<Closest>) -> Option<Closest> {
    match (first, second) {
        (Some(first), Some(second)) => {
            Some(if second.score < first.score { second } else { first })
        }
        _ => first.or(second),
    }
}

/// Where a plane crosses a segment, given the heights of the triangle's corners over it.
fn crossing(ends: Ends, heights: Vec3) -> Option<Vec3> {
    let [from, to] = ends.map(|end| heights.dot(end));
    ((from < 0.0) != (to < 0.0)).then(|| between(ends, clamp(from / (from - to), 0.0, 1.0)))
}

/// Where it crosses the triangle.
pub(super) fn chord(heights: Vec3) -> Option<Ends> {
    let mut crossings = EDGES.into_iter().filter_map(|edge| crossing(edge, heights));
    Some([crossings.next()?, crossings.next()?])
}

/// What it leaves of a segment.
fn clip(ends @ [from, to]: Ends, heights: Vec3) -> Option<Ends> {
    match (crossing(ends, heights), heights.dot(from) < 0.0) {
        (Some(crossing), true) => Some([crossing, to]),
        (Some(crossing), false) => Some([from, crossing]),
        (None, is_behind) => (!is_behind).then_some(ends),
    }
}

/// Two sides of a triangle, made square to each other by Gram and Schmidt. Unlike a cross product,
/// that is as good for a sliver as rounding its corners allows.
pub(super) struct Sides<R> {
    pub(super) base: Points<R>,
    pub(super) height: Points<R>,
    /// How far along the base the third corner is.
    lean: R,
}

impl<R: Real> Sides<R> {
    #[inline(always)]
    pub(super) fn new([a, b, c]: [Points<R>; 3]) -> Self {
        let (base, side) = (minus(b, a), minus(c, a));
        let lean = steps(side, base);
        Self { base, height: minus(side, times(base, lean)), lean }
    }
}

/// The square of the distance from the origin. Its sums are never fused, so lanes give the same bits.
pub(crate) struct SquaredDistance;

impl SquaredDistance {
    /// The score alone of [`Measure::on_triangle`], with no branch.
    #[inline(always)]
    pub(crate) fn of<R: Real>(corners @ [a, b, c]: [Points<R>; 3]) -> R {
        let (to_plane, _, outside) = Self::to_plane(corners);
        let to_rim = Self::to_segment(a, b).0.min(Self::to_segment(b, c).0);
        outside.select(to_rim.min(Self::to_segment(c, a).0), to_plane)
    }

    /// The score, the weights, and a number that is negative if those are all positive.
    #[inline(always)]
    fn to_plane<R: Real>(corners @ [a, ..]: [Points<R>; 3]) -> (R, [R; 3], R) {
        let Sides { base, height, lean } = Sides::new(corners);
        let back = steps(a, base);
        let foot = minus(a, times(base, back));
        let down = steps(foot, height);
        let (second, third) = (down * lean - back, down * -1.0);
        let (first, point) = (back.like(1.0) - second - third, minus(foot, times(height, down)));
        (dot(point, point), [first, second, third], back.like(0.0) - first.min(second).min(third))
    }

    /// The score, and where the line's nearest point is: at −1 for `from`, and at 1 for `to`.
    #[inline(always)]
    fn to_segment<R: Real>(from: Points<R>, to: Points<R>) -> (R, R) {
        let ([x, y, z], one_half) = (from, from[0].like(0.5));
        let middle = times([x + to[0], y + to[1], z + to[2]], one_half);
        let half = times(minus(to, from), one_half);
        let back = steps(middle, half);
        let between = select(back - 1.0, from, minus(middle, times(half, back)));
        let point = select(back.like(-1.0) - back, to, between);
        (dot(point, point), back * -1.0)
    }
}

impl Measure for SquaredDistance {
    #[inline(always)]
    fn on_face(&self, corners: &[Vec3; 3]) -> Option<Closest> {
        let (score, weights, outside) = Self::to_plane(corners.map(<[f32; 3]>::from));
        (outside < 0.0).then_some(Closest { score, weights: weights.into() })
    }

    #[inline(always)]
    fn on_segment(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)> {
        let (score, step) = Self::to_segment(from.to_array(), to.to_array());
        Some((score, clamp(0.5 + 0.5 * step, 0.0, 1.0)))
    }
}

/// How many times one vector goes along another. Zero if that has no length.
#[inline(always)]
fn steps<R: Real>(vector: Points<R>, along: Points<R>) -> R {
    dot(vector, along) / (dot(along, along) + f32::MIN_POSITIVE)
}
