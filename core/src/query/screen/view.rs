//! What the queries on the picture share: a part's triangles as a camera sees them.

use glam::{Vec2, Vec3, Vec4};
use heapless::Vec;

use super::order::order_children;
use crate::bvh::{ChildSlot, Flow, Order, wide};
use crate::camera::{Camera, ClipPoint, InputTransform, Projector, ScreenBounds};
use crate::geometry::float::{max, normalize};
use crate::geometry::{Aabb, Triangle};
use crate::model::{Part, Posed};
use crate::query::options::Rules;
use crate::query::sweep::Sweep;
use crate::query::{Hit, Side};
use crate::scene::{InstanceId, World};

/// A query on the picture.
pub(super) trait Look<'w> {
    /// As `Probe::rank`, for the box of any instances, parts or triangles.
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32>;
    fn visit(&mut self, part: &PartView<'_, 'w>) -> Flow;
}

/// A camera and the rules of a query.
pub(super) struct View<'a> {
    pub(super) camera: &'a Camera,
    pub(super) rules: &'a Rules<'a>,
    /// On the world.
    pub(super) projector: Projector,
}

impl<'a> View<'a> {
    /// `picture` takes screen pixels to the coordinates that the query works in.
    pub(super) fn new(camera: &'a Camera, rules: &'a Rules<'a>, picture: &InputTransform) -> Self {
        Self { camera, rules, projector: camera.projector(picture) }
    }

    pub(super) fn show<'w>(&self, world: &World<'w>, look: &mut impl Look<'w>) {
        Showing { view: self, look }.sweep_world(world, &self.projector, self.rules.layers);
    }

    pub(super) fn model_projector(&self, model: &Posed<'_>) -> Projector {
        self.projector.within(model.to_world)
    }
}

struct Showing<'a, L> {
    view: &'a View<'a>,
    look: &'a mut L,
}

impl<'w, L: Look<'w>> Sweep<'w> for Showing<'_, L> {
    type Frame = Projector;

    fn frame(&self, model: &Posed<'w>) -> Projector {
        self.view.model_projector(model)
    }

    #[inline]
    fn rank(&self, projector: &Projector, bounds: &Aabb) -> Option<f32> {
        self.look.rank(&projector.footprint(bounds)?)
    }

    #[inline]
    fn order(&self, projector: &Projector, node: wide::Node<'_>) -> Option<Order> {
        order_children(projector, node, |footprint| self.look.rank(footprint))
    }

    fn visit(&mut self, projector: &Projector, instance: InstanceId, part: &Part<'w>) -> Flow {
        self.look.visit(&PartView::new(self.view, projector, instance, part))
    }
}

/// A part in view.
pub(super) struct PartView<'a, 'w> {
    pub(super) view: &'a View<'a>,
    pub(super) instance: InstanceId,
    pub(super) part: &'a Part<'w>,
    /// On the space of its surface.
    pub(super) projector: Projector,
    /// Whether nothing can have made its triangles degenerate since they were baked.
    pub(super) is_solid: bool,
}

/// A triangle in view.
pub(super) struct ProjectedTriangle {
    pub(super) id: u32,
    /// Where its leaf is.
    pub(super) seat: ChildSlot,
    /// In the space of its surface.
    pub(super) triangle: Triangle,
    pub(super) seen: [ClipPoint; 3],
}

impl ProjectedTriangle {
    /// The point with these weights for the corners.
    #[inline]
    pub(super) fn see(&self, weights: Vec3) -> ClipPoint {
        let [a, b, c] = self.seen;
        ClipPoint(a.0 * weights.x + b.0 * weights.y + c.0 * weights.z)
    }

    #[inline]
    pub(super) fn depths(&self) -> Vec3 {
        self.seen.map(ClipPoint::depth).into()
    }
}

/// What is left of a triangle after clipping: a convex polygon, each corner as weights. Each plane
/// that cuts it adds one corner at most; past thirteen of them, the polygon is cut too small.
pub(super) type Polygon = Vec<Vec3, 16>;

impl<'a, 'w> PartView<'a, 'w> {
    #[inline]
    pub(super) fn new(
        view: &'a View<'a>,
        model_projector: &Projector,
        instance: InstanceId,
        part: &'a Part<'w>,
    ) -> Self {
        let is_solid =
            !(part.deforms() || part.to_model().is_singular() || part.model.to_world.is_singular());
        Self { view, instance, part, projector: model_projector.within(part.to_model()), is_solid }
    }

    pub(super) fn is_degenerate(&self, facet: &ProjectedTriangle) -> bool {
        !self.is_solid && self.in_world(facet).is_degenerate()
    }

    pub(super) fn in_world(&self, facet: &ProjectedTriangle) -> Triangle {
        facet.triangle.transformed(&self.part.transform())
    }

    /// For each corner, a number that is positive before the far plane.
    #[inline]
    pub(super) fn before_far(&self, facet: &ProjectedTriangle) -> Vec3 {
        facet.triangle.corners.map(|corner| self.projector.before_far(corner)).into()
    }

    /// The part of a triangle that is between the near and far planes, in front of the query's own
    /// planes, and on the positive side of each of `borders`, which are linear in a [`ClipPoint`].
    #[inline]
    pub(super) fn clip(&self, facet: &ProjectedTriangle, borders: &[Vec4]) -> Polygon {
        let mut polygon = Polygon::from_array([Vec3::X, Vec3::Y, Vec3::Z]);
        cut(&mut polygon, facet.depths());
        cut(&mut polygon, self.before_far(facet));
        for border in borders {
            cut(
                &mut polygon,
                facet.seen.map(|seen| (seen.0 * *border).to_array().into_iter().sum()).into(),
            );
        }
        for plane in self.view.rules.planes {
            cut(
                &mut polygon,
                self.in_world(facet).corners.map(|corner| plane.distance_to(corner)).into(),
            );
        }
        if self.is_degenerate(facet) {
            polygon.clear();
        }
        polygon
    }

    /// The hit at a point of a triangle, which is seen at `screen`.
    pub(super) fn hit(
        &self,
        facet: &ProjectedTriangle,
        weights: Vec3,
        screen: Vec2,
    ) -> Option<Hit> {
        let (ray, triangle) = (self.view.camera.ray_on_screen(screen)?, self.in_world(facet));
        let normal = if self.is_solid {
            let local = facet.triangle.perpendicular();
            self.part.model.to_world.transform_normal(self.part.to_model().transform_normal(local))
        } else {
            triangle.perpendicular() * if self.part.is_mirrored() { -1.0 } else { 1.0 }
        };
        let (point, normal) = (triangle.at(weights), normalize(normal).unwrap_or(-ray.direction()));
        Some(Hit {
            triangle: Some(facet.id),
            distance: max((point - ray.origin()).dot(ray.direction()), 0.0),
            point,
            normal,
            barycentric: weights,
            side: if normal.dot(ray.direction()) <= 0.0 { Side::Front } else { Side::Back },
            ..Hit::on(self.instance, self.part)
        })
    }
}

/// Keeps the part of a polygon where a linear function is not negative, given its values at the
/// triangle's corners.
#[inline]
fn cut(polygon: &mut Polygon, heights: Vec3) {
    if !heights.cmpge(Vec3::ZERO).all() {
        *polygon = cut_through(polygon, heights);
    }
}

#[cold]
fn cut_through(polygon: &[Vec3], heights: Vec3) -> Polygon {
    let mut kept = Polygon::new();
    for (from, to) in edges(polygon) {
        let (above, next) = (heights.dot(from), heights.dot(to));
        if above >= 0.0 {
            let _ = kept.push(from);
        }
        if (above > 0.0 && next < 0.0) || (above < 0.0 && next > 0.0) {
            let _ = kept.push((from * next - to * above) / (next - above) + 0.0);
        }
    }
    kept
}

/// Each corner of a polygon, with the next.
#[inline]
pub(super) fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    let mut previous = polygon.last().copied();
    polygon.iter().filter_map(move |corner| Some((previous.replace(*corner)?, *corner)))
}
