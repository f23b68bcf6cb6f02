//! The visitor that the queries on the screen share.

use glam::Vec2;

use super::bounds::ScreenBounds;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::{Projected, ScreenTest, View};
use crate::bvh::STOP;
use crate::camera::Projector;
use crate::geometry::float::min;
use crate::geometry::{Solid, Transform};
use crate::mesh::Surface;
use crate::query::hit::Hit;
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

    /// Whether it is shown lines and points too.
    #[inline(always)]
    fn takes_thin(&self) -> bool {
        false
    }

    fn visit(&mut self, part: &PartView<'_, 'w>);
}

impl View<'_> {
    pub(super) fn show<'w>(&self, world: &World<'w>, query: &mut impl ScreenQuery<'w>) {
        ScreenVisitor { view: self, query }.visit_world(world);
    }

    /// Looks at one part, given its index and its instance's.
    pub(super) fn with_part<T>(
        &self,
        world: &World<'_>,
        (instance, index): (u32, u32),
        look: impl FnOnce(&PartView<'_, '_>) -> Option<T>,
    ) -> Option<T> {
        let (instance, model) = world.instances.get(instance, u32::MAX)?;
        let part = &model.part(index)?;
        let projector = &self.projector.within(model.to_world).within(part.transform_in_model());
        match &part.surface() {
            Some(surface) => look(&PartView::new(self, projector, (instance, part), surface)),
            None => look(&PartView::of_spheres(self, (instance, part))),
        }
    }

    /// Looks at the triangle of a hit that is seen at a position in the picture.
    #[inline(never)]
    pub(super) fn with_triangle(
        &self,
        world: &World<'_>,
        hit: &Hit,
        position: Vec2,
        look: &mut dyn FnMut(&PartView<'_, '_>, &ProjectedTriangle),
    ) {
        let Some(id) = hit.triangle else { return };
        let test = Through { position, depth: self.projector.project(hit.point).depth() };
        self.with_part(world, (hit.instance.index, hit.part.0), |part| {
            part.for_each_triangle(test, f32::INFINITY, |triangle| {
                if triangle.id != id {
                    return f32::INFINITY;
                }
                look(part, triangle);
                STOP
            });
            Some(())
        });
    }
}

/// Wants the boxes that are seen at a position. Those that start just before a depth come first.
#[derive(Clone, Copy)]
struct Through {
    position: Vec2,
    depth: f32,
}

impl ScreenTest for Through {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        let is_seen = (bounds.min.cmple(self.position) & bounds.max.cmpge(self.position)).all();
        is_seen.then(|| min((self.depth - bounds.depth).abs(), f32::MAX))
    }
}

struct ScreenVisitor<'a, Q> {
    view: &'a View<'a>,
    query: &'a mut Q,
}

impl<'w, Q: ScreenQuery<'w>> ScreenVisitor<'_, Q> {
    #[inline(always)]
    fn show(&mut self, part: &mut PartView<'_, 'w>) {
        if part.section.is_empty() || part.narrow_section() {
            self.query.visit(part);
        }
    }
}

impl<'a, 'w, Q: ScreenQuery<'w>> Visitor<'w> for ScreenVisitor<'a, Q> {
    type Shape = Projector;
    type InWorld = &'a Projector;
    type BoxTest<'s> = Projected<'s, Q::Test>;

    const INVERTS: bool = false;

    #[inline(always)]
    fn shape_in_world(&self) -> &'a Projector {
        &self.view.projector
    }

    #[inline(always)]
    fn localize(projector: &Projector, transform: Transform<'_>) -> Projector {
        projector.within(transform)
    }

    #[inline(always)]
    fn box_test<'s>(&self, projector: &'s Projector) -> Projected<'s, Q::Test> {
        Projected { projector, clipping: None, test: self.query.test() }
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

    #[inline(never)]
    fn spheres(&mut self, target: Target<'_, 'w>) {
        if let Some(part) = &target.part() {
            self.show(&mut PartView::of_spheres(self.view, (target.instance, part)));
        }
    }

    /// It stands in for the part's one sphere.
    #[inline(always)]
    fn solid(&mut self, target: Target<'_, 'w>, _: &Solid) {
        self.spheres(target);
    }

    #[inline(always)]
    fn triangles(&mut self, projector: &Projector, target: Target<'_, 'w>, surface: &Surface<'_>) {
        if let Some(part) = &target.part() {
            self.show(&mut PartView::new(self.view, projector, (target.instance, part), surface));
        }
    }

    #[inline(always)]
    fn thin(&mut self, projector: &Projector, target: Target<'_, 'w>, surface: &Surface<'_>) {
        if self.query.takes_thin() {
            self.triangles(projector, target, surface);
        }
    }
}
