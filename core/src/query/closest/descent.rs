//! Keeping the best hit among instances or parts.

use crate::kernel::{Leaves, Range};
use crate::query::Hit;
use crate::simd::Lanes;

/// The instances of a scene, or the parts of a model.
pub(super) trait Level {
    /// The closest hit on one of them, up to `end`.
    fn enter(&self, lanes: impl Lanes, index: u32, end: f32) -> Option<Hit>;
}

/// Enters each leaf that a walk finds, and keeps the best hit.
pub(super) struct Descent<'a, L, V> {
    pub(super) lanes: L,
    pub(super) level: &'a V,
    pub(super) start: f32,
    pub(super) end: f32,
    pub(super) best: Option<Hit>,
}

impl<L, V> Range for Descent<'_, L, V> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.end
    }
}

impl<L: Lanes, V: Level> Leaves for Descent<'_, L, V> {
    #[inline(always)]
    fn visit(&mut self, index: u32) {
        if let Some(hit) = &self.level.enter(self.lanes, index, self.end)
            && self.best.as_ref().is_none_or(|best| hit.order() < best.order())
        {
            (self.end, self.best) = (hit.distance, Some(*hit));
        }
    }
}
