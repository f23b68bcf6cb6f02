//! A scene as a camera sees it, and how the queries on the screen judge boxes.

use core::ops::Range;

use glam::Vec2;

use super::bounds::{ScreenBounds, rank_boxes};
use crate::bvh::{BoxTest, Node, Ranks};
use crate::camera::{Camera, InputTransform, Projector};
use crate::query::options::Rules;

/// How a query on the screen judges what it sees.
pub(super) trait ScreenTest: Copy {
    /// As [`BoxTest::rank`], for the box of any instances, parts or triangles.
    fn rank(&self, bounds: &ScreenBounds, limit: f32) -> Option<f32>;

    /// Whether a triangle with these corners in the picture may be worth a visit.
    #[inline(always)]
    fn wants(&self, _corners: [Vec2; 3], _limit: f32) -> bool {
        true
    }

    /// Whether the boxes so far have given the answer.
    #[inline(always)]
    fn is_settled(&self) -> bool {
        false
    }
}

/// A screen test, for the boxes of one space.
pub(super) struct Projected<'a, T> {
    pub(super) projector: &'a Projector,
    pub(super) test: T,
}

impl<T: ScreenTest> BoxTest for Projected<'_, T> {
    #[cfg_attr(not(small_stack), inline(never))]
    #[cfg_attr(small_stack, inline(always))]
    fn rank(&self, node: impl Node, slots: Range<usize>, limit: f32, ranks: &mut Ranks) -> u32 {
        let Self { projector, test } = self;
        if test.is_settled() {
            return 0;
        }
        let wanted = rank_boxes(projector, node, slots, ranks, |bounds| test.rank(bounds, limit));
        if test.is_settled() { 0 } else { wanted }
    }
}

/// A camera and the rules of a query.
pub(super) struct View<'a> {
    pub(super) camera: &'a Camera,
    pub(super) rules: &'a Rules<'a>,
    /// For the world.
    pub(super) projector: Projector,
}

impl<'a> View<'a> {
    /// `picture` takes screen pixels to the coordinates that the query works in.
    pub(super) fn new(camera: &'a Camera, rules: &'a Rules<'a>, picture: &InputTransform) -> Self {
        Self { camera, rules, projector: camera.projector(picture) }
    }
}
