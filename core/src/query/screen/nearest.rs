//! The point of a surface that is nearest to the origin of the picture, by branch and bound.

use glam::{Vec2, Vec3, Vec4};

use super::Fingertip;
use super::triangles::Facets;
use super::view::{Look, PartView, ProjectedTriangle, edges};
use crate::bvh::Flow;
use crate::camera::ScreenBounds;
use crate::geometry::float::{clamp, min, sqrt};
use crate::query::Hit;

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
    pub(super) fn new(
        finger: &Fingertip<'_>,
        features: Features,
        accept: &'a dyn Fn(&Hit, Vec2) -> bool,
    ) -> Self {
        let (center, limit) = (finger.center, finger.radius * finger.radius);
        Self { center, borders: finger.borders(), features, accept, limit, best: None }
    }

    /// The square of the offset of a rectangle, if something in it could win.
    #[inline(always)]
    fn reaches(&self, low: Vec2, high: Vec2) -> Option<f32> {
        let squared = low.max(-high).max(Vec2::ZERO).length_squared();
        (squared <= self.limit).then_some(squared)
    }

    #[inline]
    fn consider(
        &mut self,
        part: &PartView<'_, '_>,
        facet: &ProjectedTriangle,
        weights: Vec3,
        position: Vec2,
    ) -> Flow {
        if position.length_squared() <= self.limit {
            self.try_point(part, facet, weights, position)
        } else {
            Flow::Continue
        }
    }

    #[inline(never)]
    fn try_point(
        &mut self,
        part: &PartView<'_, '_>,
        facet: &ProjectedTriangle,
        weights: Vec3,
        position: Vec2,
    ) -> Flow {
        let (offset, screen) = (sqrt(position.length_squared()), self.center + position);
        let Some(hit) = part.hit(facet, weights, screen).map(|hit| Hit { offset, ..hit }) else {
            return Flow::Continue;
        };
        let wins = self.best.as_ref().is_none_or(|best| order(&hit) < order(best));
        if !(wins && part.view.rules.admit(&hit) && (self.accept)(&hit, screen)) {
            return Flow::Continue;
        }
        let tie = (steps(offset) as f32 + 0.501) * STEP;
        (self.best, self.limit) = (Some(hit), min(tie * tie, self.limit));
        Flow::Narrowed
    }
}

impl<'w> Look<'w> for Nearest<'_> {
    #[inline(always)]
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32> {
        self.reaches(footprint.min, footprint.max)
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) -> Flow {
        part.walk(&mut InPart { nearest: self, part })
    }
}

struct InPart<'a, 'n, 'w> {
    nearest: &'a mut Nearest<'n>,
    part: &'a PartView<'a, 'w>,
}

impl Facets for InPart<'_, '_, '_> {
    #[inline(always)]
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32> {
        self.nearest.rank(footprint)
    }

    #[inline(always)]
    fn wants(&self, [a, b, c]: [Vec2; 3]) -> bool {
        self.nearest.reaches(a.min(b).min(c), a.max(b).max(c)).is_some()
    }

    #[inline]
    fn visit(&mut self, facet: &ProjectedTriangle) -> Flow {
        let polygon = self.part.clip(facet, &self.nearest.borders);
        let mut points = heapless::Vec::<_, 16>::new();
        let mut least = f32::INFINITY;
        for (from, to) in edges(&polygon) {
            let zeros = from.cmpeq(Vec3::ZERO);
            let (weights, position) = match self.nearest.features {
                Features::Vertices if zeros.bitmask().count_ones() == 2 => {
                    (from, facet.see(from).position())
                }
                Features::Edges if (zeros & to.cmpeq(Vec3::ZERO)).any() => {
                    nearest_between(facet, from, to)
                }
                Features::Outlines => nearest_between(facet, from, to),
                _ => continue,
            };
            least = min(position.length_squared(), least);
            let _ = points.push((weights, position));
        }
        if least > self.nearest.limit {
            return Flow::Continue;
        }
        // The nearest goes first, and usually rules the others out.
        let mut flow = Flow::Continue;
        for nearest in [true, false] {
            for (weights, position) in &points {
                if (position.length_squared() == least) == nearest {
                    flow = flow.max(self.nearest.consider(self.part, facet, *weights, *position));
                }
            }
        }
        flow
    }
}

/// The weights and the position of the nearest point of a line between two points of a triangle.
#[inline]
fn nearest_between(facet: &ProjectedTriangle, from: Vec3, to: Vec3) -> (Vec3, Vec2) {
    let (start, end) = (facet.see(from), facet.see(to));
    let (first, step) = (start.position(), end.position() - start.position());
    let on_screen = clamp(-first.dot(step) / step.length_squared(), 0.0, 1.0);
    // Equal steps on the screen are not equal steps in space.
    let (to_end, to_start) = (on_screen * start.w(), (1.0 - on_screen) * end.w());
    let in_space = clamp(to_end / (to_end + to_start), 0.0, 1.0);
    (from * (1.0 - in_space) + to * in_space, first + step * on_screen)
}
