//! The point of a surface that is nearest to the origin of the picture, by branch and bound.

use glam::{Vec2, Vec3, Vec4};

use super::bounds::ScreenBounds;
use super::polygon::edges;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::ScreenTest;
use super::visitor::ScreenQuery;
use crate::geometry::float::{clamp, min, sqrt};
use crate::query::hit::Hit;

/// Offsets are compared in steps of this many pixels. Two edges that are seen in line differ only
/// by rounding, and the one in front must win.
const STEP: f32 = 1.0 / 64.0;

fn steps(offset: f32) -> u32 {
    (offset / STEP + 0.5) as u32
}

/// What touches are sorted by.
pub(super) fn order(hit: &Hit) -> impl Ord + use<> {
    (steps(hit.offset), hit.order())
}

/// Which points of a triangle to consider.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Features {
    /// All around what clipping leaves of it.
    Outlines,
    Edges,
    Vertices,
}

#[derive(Clone)]
pub(super) struct Nearest<'a> {
    center: Vec2,
    borders: heapless::Vec<Vec4, 4>,
    features: Features,
    /// The last word on a hit, given where it is on the screen.
    accept: &'a dyn Fn(&Hit, Vec2) -> bool,
    /// The square of the greatest offset that could still win.
    limit: f32,
    pub(super) best: Option<Hit>,
}

impl<'a> Nearest<'a> {
    /// `borders` cut the disc, as in [`PartView::clip`].
    pub(super) fn new(
        (center, radius): (Vec2, f32),
        borders: heapless::Vec<Vec4, 4>,
        features: Features,
        accept: &'a dyn Fn(&Hit, Vec2) -> bool,
    ) -> Self {
        Self { center, borders, features, accept, limit: radius * radius, best: None }
    }

    #[inline(never)]
    fn try_point(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        weights: Vec3,
        position: Vec2,
    ) {
        let (offset, screen) = (sqrt(position.length_squared()), self.center + position);
        let Some(hit) = part.hit(triangle, weights, screen).map(|hit| Hit { offset, ..hit }) else {
            return;
        };
        let wins = self.best.as_ref().is_none_or(|best| order(&hit) < order(best));
        if !(wins && part.view.rules.admit(&hit) && (self.accept)(&hit, screen)) {
            return;
        }
        let tie = (steps(offset) as f32 + 0.501) * STEP;
        (self.best, self.limit) = (Some(hit), min(tie * tie, self.limit));
    }

    #[inline]
    fn try_triangle(&mut self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) {
        let polygon = part.clip(triangle, &self.borders);
        let mut points = heapless::Vec::<_, 16>::new();
        let mut least = f32::INFINITY;
        for (from, to) in edges(&polygon) {
            let zeros = from.cmpeq(Vec3::ZERO);
            let (weights, position) = match self.features {
                Features::Vertices if zeros.bitmask().count_ones() == 2 => {
                    (from, triangle.at(from).position())
                }
                Features::Edges if (zeros & to.cmpeq(Vec3::ZERO)).any() => {
                    nearest_between(triangle, from, to)
                }
                Features::Outlines => nearest_between(triangle, from, to),
                _ => continue,
            };
            least = min(position.length_squared(), least);
            let _ = points.push((weights, position));
        }
        if least > self.limit {
            return;
        }
        // The nearest goes first, and usually rules the others out.
        for nearest in [true, false] {
            for (weights, position) in &points {
                let squared = position.length_squared();
                if (squared == least) == nearest && squared <= self.limit {
                    self.try_point(part, triangle, *weights, *position);
                }
            }
        }
    }
}

impl<'w> ScreenQuery<'w> for Nearest<'_> {
    type Test = ByOffset;

    fn test(&self) -> ByOffset {
        ByOffset
    }

    fn limit(&self) -> f32 {
        self.limit
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        part.for_each_triangle(ByOffset, self.limit, |triangle| {
            self.try_triangle(part, triangle);
            self.limit
        });
    }
}

/// Ranks by the square of the offset from the origin of the picture.
#[derive(Clone, Copy)]
pub(super) struct ByOffset;

impl ScreenTest for ByOffset {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, limit: f32) -> Option<f32> {
        Some(squared_offset(bounds.min, bounds.max)).filter(|squared| *squared <= limit)
    }

    #[inline(always)]
    fn wants(&self, [a, b, c]: [Vec2; 3], limit: f32) -> bool {
        squared_offset(a.min(b).min(c), a.max(b).max(c)) <= limit
    }
}

#[inline(always)]
fn squared_offset(low: Vec2, high: Vec2) -> f32 {
    low.max(-high).max(Vec2::ZERO).length_squared()
}

/// The weights and the position of the nearest point of a line between two points of a triangle.
#[inline]
fn nearest_between(triangle: &ProjectedTriangle, from: Vec3, to: Vec3) -> (Vec3, Vec2) {
    let (start, end) = (triangle.at(from), triangle.at(to));
    let (first, step) = (start.position(), end.position() - start.position());
    let on_screen = clamp(-first.dot(step) / step.length_squared(), 0.0, 1.0);
    // Equal steps on the screen are not equal steps in space.
    let (to_end, to_start) = (on_screen * start.w(), (1.0 - on_screen) * end.w());
    let in_space = clamp(to_end / (to_end + to_start), 0.0, 1.0);
    (from * (1.0 - in_space) + to * in_space, first + step * on_screen)
}
