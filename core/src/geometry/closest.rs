//! The point of a triangle that is best by some measure, among those that planes leave of it.
//!
//! A measure is convex. So its best point is that of the triangle's plane, if that is left, and
//! otherwise is on an edge. Lines and points are triangles whose corners coincide.

use glam::Vec3;

use super::float::{ROUNDING, magnitude, max, min};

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
    ((from < 0.0) != (to < 0.0)).then(|| between(ends, max(min(from / (from - to), 1.0), 0.0)))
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
pub(super) struct Sides {
    pub(super) base: Vec3,
    pub(super) height: Vec3,
    /// How far along the base the third corner is.
    lean: f32,
}

impl Sides {
    #[inline(always)]
    pub(super) fn new(&[a, b, c]: &[Vec3; 3]) -> Self {
        let (base, side) = (b - a, c - a);
        let lean = side.dot(base) / base.length_squared();
        Self { base, height: side - base * lean, lean }
    }
}

/// The square of the distance from the origin.
pub(crate) struct SquaredDistance;

impl Measure for SquaredDistance {
    #[inline(always)]
    fn on_face(&self, corners @ &[a, ..]: &[Vec3; 3]) -> Option<Closest> {
        let Sides { base, height, lean } = Sides::new(corners);
        let along = -a.dot(base) / base.length_squared();
        let foot = a + base * along;
        let up = -foot.dot(height) / height.length_squared();
        let second = along - up * lean;
        let weights = Vec3::new(1.0 - second - up, second, up);
        let score = (foot + height * up).length_squared();
        weights.cmpgt(Vec3::ZERO).all().then_some(Closest { score, weights })
    }

    #[inline(always)]
    fn on_segment(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)> {
        let (middle, half) = ((from + to) * 0.5, (to - from) * 0.5);
        let step = -middle.dot(half) / half.length_squared();
        let (point, share) = match step {
            1.0.. => (to, 1.0),
            _ if step > -1.0 => (middle + half * step, 0.5 + 0.5 * step),
            _ => (from, 0.0),
        };
        Some((point.length_squared(), share))
    }
}
