//! A circle on the screen, and how other shapes lie towards it.

use glam::Vec2;

use crate::geometry::float::{clamp, sqrt};

#[derive(Clone, Copy, Debug)]
pub(super) struct Brush {
    pub(super) center: Vec2,
    /// In screen pixels.
    pub(super) radius: f32,
    /// How many of those a unit of the cursor is, along each of its axes.
    pub(super) scale: Vec2,
}

impl Brush {
    #[inline(always)]
    pub(super) fn holds(&self, point: Vec2) -> bool {
        self.offset(point).length_squared() <= self.radius * self.radius
    }

    /// Whether it holds some of a rectangle, and whether all of it.
    #[inline(always)]
    pub(super) fn holds_of_rectangle(&self, min: Vec2, max: Vec2) -> (bool, bool) {
        let (below, above) = (self.offset(min), -self.offset(max));
        let (nearest, farthest) = (below.max(above).max(Vec2::ZERO), below.min(above));
        let squared = self.radius * self.radius;
        (nearest.length_squared() <= squared, farthest.length_squared() <= squared)
    }

    /// Whether it holds some of a line segment.
    #[inline]
    pub(super) fn touches(&self, (from, to): (Vec2, Vec2)) -> bool {
        self.holds(from + (to - from) * clamp(self.nearest_share(from, to), 0.0, 1.0))
    }

    /// How far along a line segment its rim meets it, as a share, if it does.
    pub(super) fn crossing(&self, [from, to]: [Vec2; 2]) -> Option<f32> {
        let (middle, step) = (self.nearest_share(from, to), to - from);
        let room = self.radius * self.radius - self.offset(from + step * middle).length_squared();
        let half = (room >= 0.0).then(|| sqrt(room / (step * self.scale).length_squared()))?;
        [middle - half, middle + half].into_iter().find(|share| (0.0..=1.0).contains(share))
    }

    /// On the whole line. Not a number if the two points are one.
    #[inline(always)]
    fn nearest_share(&self, from: Vec2, to: Vec2) -> f32 {
        let step = (to - from) * self.scale;
        -self.offset(from).dot(step) / step.length_squared()
    }

    /// From its centre, in screen pixels.
    #[inline(always)]
    fn offset(&self, point: Vec2) -> Vec2 {
        (point - self.center) * self.scale
    }
}
