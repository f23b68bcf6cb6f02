//! Whether something in a region can be seen: by an ID buffer if that shows it, and else by a ray.

use core::ops::{ControlFlow, Range};

use glam::{Vec2, Vec3, Vec4Swizzles};

use super::id_buffer::IdWindow;
use super::outline::Outline;
use super::polygon::Polygon;
use super::region::Region;
use super::rounding::rounding;
use super::samples::Sampler;
use super::scan::Scan;
use super::sight::{first_before, tolerance, tolerance_at};
use super::triangles::{PartView, ProjectedTriangle};
use super::window::center;
use crate::bvh::STOP;
use crate::camera::{ClipPoint, InputTransform};
use crate::mesh::Topology;
use crate::query::hit::Hit;
use crate::scene::World;

/// For one part.
pub(super) struct Visible<'a, 'w> {
    world: &'a World<'w>,
    outline: &'a Outline<'a>,
    ids: IdWindow<'a>,
    part: &'a PartView<'a, 'w>,
    to_cursor: InputTransform,
    tolerance: f32,
}

impl<'a, 'w> Visible<'a, 'w> {
    /// `None` for a region that takes what is occluded too.
    pub(super) fn new(
        world: &'a World<'w>,
        region: &'a Region<'a>,
        part: &'a PartView<'a, 'w>,
    ) -> Option<Self> {
        region.ids.map(|ids| Self {
            world,
            outline: &region.outline,
            ids,
            part,
            to_cursor: region.camera.input().inverse(),
            tolerance: tolerance(part.part, rounding(part.part)),
        })
    }

    /// Whether any of its triangles is. The pixels go first, since they cost no rays.
    pub(super) fn has_any(&self) -> bool {
        [Self::is_at_a_pixel, Self::is_at_its_centroid].into_iter().any(|is_seen| {
            let mut has_any = false;
            self.part.for_each_triangle(self.outline, f32::INFINITY, |triangle| {
                has_any = is_seen(self, triangle);
                if has_any { STOP } else { f32::INFINITY }
            });
            has_any
        })
    }

    /// Whether a triangle, a line or a point is seen in the region.
    #[inline]
    pub(super) fn has(&self, triangle: &ProjectedTriangle) -> bool {
        self.is_at_a_pixel(triangle) || self.is_at_its_centroid(triangle)
    }

    fn is_at_a_pixel(&self, triangle: &ProjectedTriangle) -> bool {
        if self.part.is_thin() {
            return false;
        }
        let input = self.part.view.camera.input().0;
        let corners = triangle.corners.map(|ClipPoint(it)| {
            let on_screen = input.transform_vector2(it.xy()) + input.translation * it.w;
            ClipPoint(on_screen.extend(it.z).extend(it.w))
        });
        let mut is_seen = false;
        if let Some(scan) = &Scan::new(&self.ids.window, &corners, self.part.before_far(triangle)) {
            scan.for_each_span(&mut |y, columns: Range<u32>| {
                is_seen = is_seen
                    || (self.ids.showing((self.part, triangle.id), y, columns))
                        .any(|x| self.outline.holds(self.to_cursor.apply(center(x, y))));
            });
        }
        is_seen
    }

    /// No ID buffer shows a line, so that is tried at each pixel along it.
    fn is_at_its_centroid(&self, triangle: &ProjectedTriangle) -> bool {
        let Some(polygon) = &Polygon::new(self.part, triangle, &[]) else { return false };
        let is_seen = |weights, position| {
            self.outline.holds(position)
                && self.part.admits(triangle, weights, position)
                && self.has_point(triangle, weights, position)
        };
        if self.part.part.topology() == Topology::Lines {
            let (Outline { min, max, .. }, mut has_any) = (*self.outline, false);
            let sampler = Sampler { min, max, step: 1.0 / self.part.view.pixels_per_unit };
            let Some(line) = polygon.side(0) else { return false };
            sampler.follow(polygon, line, &mut |weights, position| {
                has_any = is_seen(weights, position);
                if has_any { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            return has_any;
        }
        let centroid =
            if polygon.is_whole() { Some(Vec3::splat(1.0 / 3.0)) } else { polygon.middle() };
        centroid.is_some_and(|weights| is_seen(weights, triangle.at(weights).position()))
    }

    /// Whether a point of a triangle is in the viewport, with nothing before it.
    pub(super) fn has_point(
        &self,
        triangle: &ProjectedTriangle,
        weights: Vec3,
        position: Vec2,
    ) -> bool {
        let Self { world, part, .. } = self;
        let (screen, viewport) =
            (part.view.camera.input().apply(position), part.view.camera.viewport());
        let tolerance = |first: &Hit| {
            let is_own = (first.instance, first.part) == (part.instance, part.part.id());
            Some(self.tolerance + if is_own { self.tolerance } else { tolerance_at(world, first)? })
        };
        (screen.cmpge(viewport.origin()) & screen.cmple(viewport.origin() + viewport.size())).all()
            && first_before(
                world,
                part.view,
                (part.in_world(triangle).at(weights), screen),
                tolerance,
            )
            .is_none()
    }
}
