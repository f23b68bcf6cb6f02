//! What the queries on the picture share: a part's triangles as a camera sees them.

use glam::{Vec2, Vec3, Vec4};
use heapless::Vec;

use super::order::order_children;
use crate::camera::{Camera, Footprint, InputTransform, Lens, Seen};
use crate::geometry::float::{max, normalize};
use crate::geometry::{Aabb, Triangle};
use crate::model::{Part, Posed};
use crate::query::options::Rules;
use crate::query::sweep::Sweep;
use crate::query::{Hit, Side};
use crate::scene::{InstanceId, World};
use crate::tree::{Flow, Order, Seat, wide};

/// A query on the picture.
pub(super) trait Look<'w> {
    /// As `Probe::rank`, for the box of any instances, parts or triangles.
    fn rank(&self, footprint: &Footprint) -> Option<f32>;
    fn visit(&mut self, part: &PartView<'_, 'w>) -> Flow;
}

/// A camera and the rules of a query.
pub(super) struct View<'a> {
    pub(super) camera: &'a Camera,
    pub(super) rules: &'a Rules<'a>,
    /// On the world.
    pub(super) lens: Lens,
}

impl<'a> View<'a> {
    /// `picture` takes screen pixels to the coordinates that the query works in.
    pub(super) fn new(camera: &'a Camera, rules: &'a Rules<'a>, picture: &InputTransform) -> Self {
        Self { camera, rules, lens: camera.lens(picture) }
    }

    pub(super) fn show<'w>(&self, world: &World<'w>, look: &mut impl Look<'w>) {
        Showing { view: self, look }.sweep_world(world, &self.lens, self.rules.layers);
    }

    pub(super) fn model_lens(&self, model: &Posed<'_>) -> Lens {
        self.lens.within(model.placement)
    }
}

struct Showing<'a, L> {
    view: &'a View<'a>,
    look: &'a mut L,
}

impl<'w, L: Look<'w>> Sweep<'w> for Showing<'_, L> {
    type Frame = Lens;

    fn frame(&self, model: &Posed<'w>) -> Lens {
        self.view.model_lens(model)
    }

    #[inline]
    fn rank(&self, lens: &Lens, bounds: &Aabb) -> Option<f32> {
        self.look.rank(&lens.footprint(bounds)?)
    }

    #[inline]
    fn order(&self, lens: &Lens, node: wide::Node<'_>) -> Option<Order> {
        order_children(lens, node, |footprint| self.look.rank(footprint))
    }

    fn visit(&mut self, lens: &Lens, instance: InstanceId, part: &Part<'w>) -> Flow {
        self.look.visit(&PartView::new(self.view, lens, instance, part))
    }
}

/// A part in view.
pub(super) struct PartView<'a, 'w> {
    pub(super) view: &'a View<'a>,
    pub(super) instance: InstanceId,
    pub(super) part: &'a Part<'w>,
    /// On the space of its surface.
    pub(super) lens: Lens,
    /// Whether nothing can have made its triangles degenerate since they were baked.
    pub(super) is_solid: bool,
}

/// A triangle in view.
pub(super) struct Facet {
    pub(super) id: u32,
    /// Where its leaf is.
    pub(super) seat: Seat,
    /// In the space of its surface.
    pub(super) triangle: Triangle,
    pub(super) seen: [Seen; 3],
}

impl Facet {
    /// The point with these weights for the corners.
    #[inline]
    pub(super) fn see(&self, weights: Vec3) -> Seen {
        let [a, b, c] = self.seen;
        Seen(a.0 * weights.x + b.0 * weights.y + c.0 * weights.z)
    }

    #[inline]
    pub(super) fn depths(&self) -> Vec3 {
        self.seen.map(Seen::depth).into()
    }
}

/// What is left of a triangle after clipping: a convex polygon, each corner as weights. Each plane
/// that cuts it adds one corner at most; past thirteen of them, the polygon is cut too small.
pub(super) type Polygon = Vec<Vec3, 16>;

impl<'a, 'w> PartView<'a, 'w> {
    #[inline]
    pub(super) fn new(
        view: &'a View<'a>,
        model_lens: &Lens,
        instance: InstanceId,
        part: &'a Part<'w>,
    ) -> Self {
        let is_solid =
            !(part.deforms() || part.placement().is_flat() || part.model.placement.is_flat());
        Self { view, instance, part, lens: model_lens.within(part.placement()), is_solid }
    }

    pub(super) fn is_degenerate(&self, facet: &Facet) -> bool {
        !self.is_solid && self.in_world(facet).is_degenerate()
    }

    pub(super) fn in_world(&self, facet: &Facet) -> Triangle {
        facet.triangle.transformed(&self.part.transform())
    }

    /// For each corner, a number that is positive before the far plane.
    #[inline]
    pub(super) fn before_far(&self, facet: &Facet) -> Vec3 {
        facet.triangle.corners.map(|corner| self.lens.before_far(corner)).into()
    }

    /// The part of a triangle that is between the near and far planes, in front of the query's own
    /// planes, and on the positive side of each of `borders`, which are linear in a [`Seen`].
    #[inline]
    pub(super) fn clip(&self, facet: &Facet, borders: &[Vec4]) -> Polygon {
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
    pub(super) fn hit(&self, facet: &Facet, weights: Vec3, screen: Vec2) -> Option<Hit> {
        let (ray, triangle) = (self.view.camera.ray_on_screen(screen)?, self.in_world(facet));
        let normal = if self.is_solid {
            let local = facet.triangle.perpendicular();
            self.part.model.placement.carry_normal(self.part.placement().carry_normal(local))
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
