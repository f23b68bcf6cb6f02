//! Points all over a polygon. Asking a filter about each is the only way to learn what it leaves.

use core::ops::ControlFlow;

use glam::{Vec2, Vec3, Vec4};

use super::outline::extent;
use super::polygon::{Polygon, Segment};
use crate::geometry::float::{max, min};

/// A rectangle of the picture, and the greatest step between samples along each of its axes.
#[derive(Clone, Copy)]
pub(super) struct Sampler {
    pub(super) min: Vec2,
    pub(super) max: Vec2,
    pub(super) step: Vec2,
}

/// Is given the weights and the position of each sample.
pub(super) type Visit<'a> = &'a mut dyn FnMut(Vec3, Vec2) -> ControlFlow<()>;

impl Sampler {
    /// For a finger at the origin of the picture. Every disc that is a pixel across holds a sample.
    pub(super) fn around_finger(radius: f32) -> Self {
        Self { min: Vec2::splat(-radius), max: Vec2::splat(radius), step: Vec2::splat(0.7) }
    }

    /// The part of it that is also in another rectangle.
    pub(super) fn within(self, min: Vec2, max: Vec2) -> Self {
        Self { min: min.max(self.min), max: max.min(self.max), ..self }
    }

    /// Goes around a polygon, however thin it is, and then across it in rows. One that is smaller
    /// than a step has no samples.
    #[inline(never)]
    pub(super) fn cover(&self, polygon: &Polygon<'_, '_>, visit: Visit<'_>) -> ControlFlow<()> {
        let (low, high) = extent_of(polygon);
        if (high - low).cmplt(self.step).all() || self.min.cmpgt(self.max).any() {
            return ControlFlow::Continue(());
        }
        polygon.edges().try_for_each(|edge| self.walk(polygon, self.clip(polygon, edge), visit))?;

        let row_at = |y: f32| u32::from(((y - self.min.y) / self.step.y) as u16);
        for row in row_at(max(low.y, self.min.y))..row_at(min(high.y, self.max.y)) + 1 {
            let y = self.min.y + row as f32 * self.step.y;
            let chord = Segment::chord(polygon.triangle.heights(Vec4::new(0.0, 1.0, 0.0, -y)));
            let span = chord.and_then(|it| self.clip_along(0, polygon, polygon.clip(it)?));
            self.walk(polygon, span, visit)?;
        }
        ControlFlow::Continue(())
    }

    /// Goes along one of a polygon's edges.
    #[inline(never)]
    pub(super) fn follow(&self, polygon: &Polygon<'_, '_>, edge: Segment, visit: Visit<'_>) {
        let _ = self.walk(polygon, self.clip(polygon, edge), visit);
    }

    fn clip(&self, polygon: &Polygon<'_, '_>, segment: Segment) -> Option<Segment> {
        self.clip_along(1, polygon, self.clip_along(0, polygon, segment)?)
    }

    fn clip_along(&self, axis: usize, polygon: &Polygon<'_, '_>, it: Segment) -> Option<Segment> {
        let along = if axis == 0 { Vec2::X } else { Vec2::Y };
        let past = |at: Vec2| polygon.triangle.heights(along.extend(0.0).extend(-along.dot(at)));
        // A little room keeps a rectangle of no width from losing all to rounding.
        let room = self.step / 64.0;
        it.cut(past(self.min - room))?.cut(-past(self.max + room))
    }

    fn walk(
        &self,
        polygon: &Polygon<'_, '_>,
        segment: Option<Segment>,
        visit: Visit<'_>,
    ) -> ControlFlow<()> {
        let Some(seen) = segment.map(|it| polygon.project(it)) else {
            return ControlFlow::Continue(());
        };
        let length = ((seen.ends[1] - seen.ends[0]) / self.step).abs();
        let steps = u32::from(max(length.x, length.y) as u16) + 1;
        (0..steps + 1).try_for_each(|step| {
            let share = step as f32 / steps as f32;
            visit(seen.weights(share), seen.position(share))
        })
    }
}

/// The corners of a rectangle around a polygon in the picture.
pub(super) fn extent_of(polygon: &Polygon<'_, '_>) -> (Vec2, Vec2) {
    extent(polygon.edges().flat_map(|edge| polygon.project(edge).ends))
}
