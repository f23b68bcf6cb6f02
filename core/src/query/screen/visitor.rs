//! The visitor that the queries on the screen share.

use super::triangles::PartView;
use super::view::{Projected, ScreenTest, View};
use crate::camera::Projector;
use crate::geometry::Transform;
use crate::mesh::Surface;
use crate::query::scope::Target;
use crate::query::traverse::{Descent, Visitor};
use crate::scene::World;

/// A query on the screen.
pub(super) trait ScreenQuery<'w> {
    type Test: ScreenTest;

    fn test(&self) -> Self::Test;

    /// As [`Visitor::limit`].
    #[inline(always)]
    fn limit(&self) -> f32 {
        f32::INFINITY
    }

    fn visit(&mut self, part: &PartView<'_, 'w>);
}

impl View<'_> {
    pub(super) fn show<'w>(&self, world: &World<'w>, query: &mut impl ScreenQuery<'w>) {
        ScreenVisitor { view: self, query }.visit_world(world);
    }
}

struct ScreenVisitor<'a, Q> {
    view: &'a View<'a>,
    query: &'a mut Q,
}

impl<'w, Q: ScreenQuery<'w>> Visitor<'w> for ScreenVisitor<'_, Q> {
    type Shape = Projector;
    type BoxTest<'s> = Projected<'s, Q::Test>;

    const INVERTS: bool = false;

    #[inline(always)]
    fn shape_in_world(&self) -> Projector {
        self.view.projector
    }

    #[inline(always)]
    fn localize(projector: &Projector, transform: Transform<'_>) -> Projector {
        projector.within(transform)
    }

    #[inline(always)]
    fn box_test<'s>(&self, projector: &'s Projector) -> Projected<'s, Q::Test> {
        Projected { projector, test: self.query.test() }
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.query.limit()
    }

    #[inline(always)]
    fn layers(&self) -> u32 {
        self.view.rules.layers
    }

    #[inline(always)]
    fn stops_at_spheres(&self) -> bool {
        false
    }

    fn spheres(&mut self, _: Target<'_, 'w>) {}

    #[inline(always)]
    fn triangles(&mut self, projector: Projector, target: Target<'_, 'w>, surface: &Surface<'_>) {
        if let Some(part) = &target.part() {
            self.query.visit(&PartView::new(
                self.view,
                &projector,
                (target.instance, part),
                surface,
            ));
        }
    }
}
