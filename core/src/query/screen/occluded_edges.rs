//! Edges whose nearest point is occluded, but that come into view farther along.
//!
//! One that passes behind a silhouette needs no search, since the silhouette is a nearer edge. But
//! one may also rise through a surface, or come out from behind a cut or a sphere.

use super::nearest::{ByOffset, Nearest, steps};
use super::polygon::{Polygon, ProjectedSegment};
use super::sight::{Sight, Visibility, tolerance};
use super::triangles::{PartView, ProjectedTriangle};
use super::visitor::ScreenQuery;
use crate::geometry::float::{clamp, max, sqrt};

/// So many narrow a pixel down to a step of the offset.
const BISECTIONS: u32 = 6;

/// Whether a side of a triangle counts, by its number in a [`Polygon`].
pub(super) type Sides = fn(&PartView<'_, '_>, &ProjectedTriangle, usize) -> bool;

/// Goes on from a search for edges. It follows each edge that was nearer than the winner, a pixel
/// at a time.
pub(super) struct OccludedEdges<'a, 'b> {
    nearest: &'a mut Nearest<'b>,
    sight: &'b Sight<'b>,
    sides: Sides,
    /// How far from the centre to follow them. It stays as the first search left it, so that the
    /// order of the edges cannot matter.
    reach: f32,
    /// The winner's offset then, in steps.
    to_beat: u32,
}

impl<'a, 'b> OccludedEdges<'a, 'b> {
    /// `None` if no such edge was found occluded.
    pub(super) fn new(
        nearest: &'a mut Nearest<'b>,
        sight: &'b Sight<'b>,
        sides: Sides,
    ) -> Option<Self> {
        let to_beat = nearest.best.as_ref().map_or(u32::MAX, |best| steps(best.offset));
        let reach = nearest.best.as_ref().map_or(nearest.disc.radius, |best| best.offset);
        (nearest.least_occluded < to_beat).then_some(Self { nearest, sight, sides, reach, to_beat })
    }

    #[inline(never)]
    fn try_triangle(&mut self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) {
        let Some(polygon) = &Polygon::new(part, triangle, &self.nearest.disc.borders) else {
            return;
        };
        polygon.for_each_side(|nth, side| {
            let share = side.nearest();
            let squared = side.position(share).length_squared();
            if squared <= self.nearest.limit()
                && steps(sqrt(squared)) < self.to_beat
                && (self.sides)(part, triangle, nth)
            {
                self.follow(polygon, side, share);
            }
        });
    }

    /// Goes both ways from the nearest point, to the first that is visible.
    #[inline(never)]
    fn follow(&mut self, polygon: &Polygon<'_, '_>, side: &ProjectedSegment, nearest: f32) {
        let (Polygon { part, triangle, .. }, sight) = (polygon, self.sight);
        let (center, tolerance) =
            (self.nearest.disc.center, tolerance(part.part, part.rounding(triangle)));
        let hit_at = |share| part.hit(triangle, side.weights(share), center + side.position(share));
        // The first search has followed an edge whose nearest point the filter refused.
        if !hit_at(nearest).is_some_and(|hit| part.view.rules.admit(&hit)) {
            return;
        }
        let is_visible = |share| {
            let (position, depth) =
                (side.position(share), triangle.depths().dot(side.weights(share)));
            !sight.occludes(position, position, depth, tolerance)
                && hit_at(share).is_some_and(|hit| {
                    part.view.rules.admit(&hit) && sight.sees(&hit, position, tolerance)
                })
        };
        let pixels = sqrt(side.ends[0].distance_squared(side.ends[1]));
        for end in within(side, self.reach) {
            let count = u32::from(((end - nearest).abs() * pixels + 0.999) as u16);
            let mut occluded = nearest;
            for nth in (0..count).rev() {
                let mut next = end + (nearest - end) * (nth as f32 / count as f32);
                if side.position(occluded).length_squared() > self.nearest.limit() {
                    break;
                }
                if !is_visible(next) {
                    occluded = next;
                    continue;
                }
                for _ in 0..BISECTIONS {
                    let middle = 0.5 * (occluded + next);
                    *(if is_visible(middle) { &mut next } else { &mut occluded }) = middle;
                }
                self.nearest.try_point(polygon, side.weights(next), side.position(next));
                break;
            }
        }
    }
}

/// The shares of the way along a segment between which it is within `reach` of the origin.
fn within(side: &ProjectedSegment, reach: f32) -> [f32; 2] {
    let (from, step) = (side.ends[0], side.ends[1] - side.ends[0]);
    let middle = -from.dot(step) / step.length_squared();
    let room = reach * reach - side.position(middle).length_squared();
    let half = sqrt(max(room, 0.0) / step.length_squared());
    [middle - half, middle + half].map(|share| clamp(share, 0.0, 1.0))
}

impl<'w> ScreenQuery<'w> for OccludedEdges<'_, '_> {
    type Test = ByOffset<'static>;

    fn test(&self) -> Self::Test {
        ByOffset::ALL
    }

    fn limit(&self) -> f32 {
        self.nearest.limit()
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        if !part.has_only_spheres() {
            part.for_each_triangle(self.nearest.begin_part(part), self.limit(), |triangle| {
                self.try_triangle(part, triangle);
                self.limit()
            });
        }
    }
}
