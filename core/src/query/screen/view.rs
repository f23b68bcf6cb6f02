//! A scene as a camera sees it, and how the queries on the screen judge boxes.

use core::ops::Range;

use glam::Vec2;

use super::bounds::{Extent, ScreenBounds, rank_boxes};
use super::clipping::Clipping;
use crate::bvh::{BoxTest, Link, Node, Ranks, Tree};
use crate::camera::{Camera, InputTransform, Projector};
use crate::geometry::{Aabb, Ray};
use crate::query::options::{Query, Rules};
use crate::simd::Baseline;

/// How a query on the screen judges what it sees.
pub(super) trait ScreenTest: Copy {
    /// How far outside a box it may want something, in sizes of the box.
    const OVERHANG: f32 = 0.0;

    /// How far from the origin of the picture it may want anything, along either axis.
    #[inline(always)]
    fn reach(&self, _limit: f32) -> f32 {
        f32::INFINITY
    }

    /// It wants nothing outside this.
    #[inline(always)]
    fn extent(&self, limit: f32) -> Extent {
        let reach = Vec2::splat(self.reach(limit));
        [-reach, reach]
    }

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
    pub(super) clipping: Option<&'a Clipping<'a>>,
    pub(super) test: T,
}

impl<T: ScreenTest> BoxTest for Projected<'_, T> {
    #[cfg_attr(not(small_stack), inline(never))]
    #[cfg_attr(small_stack, inline(always))]
    fn rank(&self, node: impl Node, slots: Range<usize>, limit: f32, ranks: &mut Ranks) -> u32 {
        let Self { projector, clipping, test } = self;
        if test.is_settled() {
            return 0;
        }
        if T::OVERHANG > 0.0 {
            return ranks.one_by_one(node, slots, |bounds| {
                let grown = Aabb::around(bounds.center(), bounds.size() * (0.5 + T::OVERHANG));
                test.rank(
                    &ScreenBounds::new(projector, &grown).filter(|_| !bounds.is_empty())?,
                    limit,
                )
            });
        }
        let extent = &test.extent(limit);
        let wanted = rank_boxes(projector, *clipping, extent, node, slots, ranks, |bounds| {
            test.rank(bounds, limit)
        });
        if test.is_settled() { 0 } else { wanted }
    }

    #[inline(always)]
    fn prefetch(&self, tree: &impl Tree, link: Link) {
        tree.prefetch(Baseline, link);
    }
}

/// A camera and the rules of a query.
pub(super) struct View<'a> {
    pub(super) camera: &'a Camera,
    pub(super) rules: &'a Rules<'a>,
    /// For the world.
    pub(super) projector: Projector,
    /// How many screen pixels a unit of the picture is, along each of its axes.
    pub(super) pixels_per_unit: Vec2,
}

impl<'a> View<'a> {
    /// A view whose picture is in the cursor's coordinates.
    pub(super) fn of_cursor(camera: &'a Camera, rules: &'a Rules<'a>) -> Self {
        let input = camera.input();
        Self {
            pixels_per_unit: input.pixels_per_unit(),
            ..Self::new(camera, rules, &input.inverse())
        }
    }

    /// `picture` shifts screen pixels to the coordinates that the query works in.
    pub(super) fn new(camera: &'a Camera, rules: &'a Rules<'a>, picture: &InputTransform) -> Self {
        Self { camera, rules, projector: camera.projector(picture), pixels_per_unit: Vec2::ONE }
    }

    /// The query along the line of sight through a point of the screen, clipped.
    pub(super) fn ray(&self, screen: Vec2) -> Query<'a> {
        let shape = self.camera.ray_on_screen(screen).unwrap_or(Ray::EMPTY);
        Query { shape, rules: *self.rules }.clipped()
    }
}
