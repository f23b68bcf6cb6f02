//! A query that its user writes.

use core::cell::RefCell;
use core::ops::Range;

use glam::{Affine3, Vec3};

use super::flow::Flow;
use super::placed::{Placed, spheres};
use crate::bvh::{BoxTest, Node, Ranks, STOP, traverse};
use crate::geometry::{Aabb, Plane, Shape, Solid, Sphere, Transform, Triangle};
use crate::mesh::{Corners, Leaf, Surface, Topology, TriangleTree};
use crate::model::Part;
use crate::query::hit::{Contact, Hit};
use crate::query::options::{Query, Rules};
use crate::query::scope::{Scope, Target};
use crate::query::traverse::{Descent, Visitor};
use crate::scene::InstanceId;

/// A query of your own, for [`Scene::visit`](crate::Scene::visit). All that it is shown is in the
/// world, as it is posed.
///
/// Layers apply, and what a clip plane wholly removes is left out. A filter is asked about the middle
/// of each primitive. Nothing is culled, since there is no point of view.
///
/// ```
/// # use raypick_core::{Aabb, FixedScene, Flow, InstanceId, Part, Primitive, SceneVisitor};
/// # let scene = FixedScene::<1>::new();
/// struct Highest(f32);
///
/// impl SceneVisitor for Highest {
///     fn enter(&mut self, bounds: &Aabb) -> bool {
///         bounds.max.y > self.0
///     }
///
///     fn visit(&mut self, _: InstanceId, _: &Part<'_>, primitive: &Primitive) -> Flow {
///         if let Primitive::Triangle(_, triangle) = primitive {
///             self.0 = triangle.corners.iter().fold(self.0, |top, corner| top.max(corner.y));
///         }
///         Flow::Continue
///     }
/// }
///
/// let mut highest = Highest(f32::MIN);
/// scene.visit(&mut highest);
/// ```
pub trait SceneVisitor {
    /// Whether anything in a box may be of interest. Which boxes there are, and their order, may
    /// change in any release.
    fn enter(&mut self, bounds: &Aabb) -> bool;

    /// Is shown a primitive: once each, part by part, and at least all those that are only in boxes
    /// which were entered.
    fn visit(&mut self, instance: InstanceId, part: &Part<'_>, primitive: &Primitive) -> Flow;
}

/// The least piece of a part, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive {
    /// A triangle and its index in the source, as in [`Part::triangles`].
    Triangle(u32, Triangle),
    /// The same for a line, by its ends.
    Line(u32, [Vec3; 2]),
    /// The same for a point.
    Point(u32, Vec3),
    /// A simple shape, and its transform to the world.
    Shape(Shape, Affine3),
    /// A sphere of a part that was baked without its triangles.
    Sphere(Sphere),
}

impl<V: SceneVisitor + ?Sized> SceneVisitor for &mut V {
    fn enter(&mut self, bounds: &Aabb) -> bool {
        (**self).enter(bounds)
    }

    fn visit(&mut self, instance: InstanceId, part: &Part<'_>, primitive: &Primitive) -> Flow {
        (**self).visit(instance, part, primitive)
    }
}

impl<'a, V: SceneVisitor + ?Sized> From<&'a mut V> for Query<'_, &'a mut V> {
    fn from(visitor: &'a mut V) -> Self {
        Self::new(visitor)
    }
}

pub(in crate::query) fn visit(scope: &Scope<'_>, rules: &Rules<'_>, user: &mut dyn SceneVisitor) {
    Custom { user: &RefCell::new(user), rules, is_over: false }.visit(scope);
}

/// The test for boxes and the visitor take turns with the user's.
#[derive(Clone, Copy)]
struct Custom<'a, 'u> {
    user: &'a RefCell<&'u mut dyn SceneVisitor>,
    rules: &'a Rules<'a>,
    is_over: bool,
}

impl Custom<'_, '_> {
    /// Whether no plane removes all of something. `top` is how far that reaches in front of one.
    fn keeps(&self, top: impl Fn(&Plane) -> f32) -> bool {
        self.rules.planes.iter().all(|plane| top(plane) >= 0.0)
    }

    fn enters(&self, bounds: &Aabb) -> bool {
        let corner = |normal: Vec3| Vec3::select(normal.cmplt(Vec3::ZERO), bounds.min, bounds.max);
        self.keeps(|plane| plane.distance_to(corner(plane.normal())))
            && self.user.try_borrow_mut().is_ok_and(|mut user| user.enter(bounds))
    }

    /// Returns whether to go on with the part.
    fn show(
        &mut self,
        placed: &Placed<'_, '_>,
        primitive: &Primitive,
        middle: impl FnOnce() -> Contact,
    ) -> bool {
        if self.rules.filter.is_some_and(|filter| !filter(&Hit::new(&placed.target, middle()))) {
            return true;
        }
        let Ok(mut user) = self.user.try_borrow_mut() else { return false };
        let flow = user.visit(placed.target.instance, &placed.part, primitive);
        self.is_over = flow == Flow::Stop;
        flow == Flow::Continue
    }

    fn show_leaf(&mut self, placed: &Placed<'_, '_>, leaf: &impl Leaf) -> bool {
        let lanes = (0..8).filter(|lane| leaf.corners(*lane) != Corners::NONE);
        lanes.filter_map(|lane| placed.piece(leaf, lane)).all(|piece| {
            let (id, triangle) = (piece.id, piece.in_world);
            let heights = |plane: &Plane| triangle.corners.map(|corner| plane.distance_to(corner));
            let [a, b, _] = triangle.corners;
            let (primitive, middle) = match placed.part.topology() {
                Topology::Triangles => (Primitive::Triangle(id, triangle), Vec3::splat(1.0 / 3.0)),
                Topology::Lines => (Primitive::Line(id, [a, b]), Vec3::new(0.5, 0.5, 0.0)),
                Topology::Points => (Primitive::Point(id, a), Vec3::X),
            };
            let middle = || Contact {
                triangle: Some(id),
                normal: placed.normal(&piece).unwrap_or(Vec3::Y),
                barycentric: middle,
                ..at(triangle.at(middle))
            };
            !self.keeps(|plane| Vec3::from(heights(plane)).max_element())
                || self.show(placed, &primitive, middle)
        })
    }
}

/// For the filter: a point that is seen from nowhere.
fn at(point: Vec3) -> Contact {
    let (normal, barycentric) = (Vec3::Y, Vec3::ZERO);
    Contact { triangle: None, distance: 0.0, point, normal, barycentric, front: true }
}

/// Shows the user boxes, given their transform to the world.
struct CustomTest<'a, 'u>(Custom<'a, 'u>, Affine3);

impl BoxTest for CustomTest<'_, '_> {
    fn rank(&self, node: impl Node, slots: Range<usize>, _: f32, ranks: &mut Ranks) -> u32 {
        let enters = |it: &Aabb| !it.is_empty() && self.0.enters(&it.transformed(&self.1));
        ranks.one_by_one(node, slots, |bounds| enters(bounds).then_some(0.0))
    }

    fn is_ordered(&self) -> bool {
        false
    }
}

impl<'a, 'u, 'w> Visitor<'w> for Custom<'a, 'u> {
    /// The transform to the world.
    type Shape = Affine3;
    type InWorld = Affine3;
    type BoxTest<'s> = CustomTest<'a, 'u>;

    const INVERTS: bool = false;

    fn shape_in_world(&self) -> Affine3 {
        Affine3::IDENTITY
    }

    fn localize(to_world: &Affine3, transform: Transform<'_>) -> Affine3 {
        *to_world * transform.forward()
    }

    fn box_test(&self, to_world: &Affine3) -> CustomTest<'a, 'u> {
        CustomTest(*self, *to_world)
    }

    fn limit(&self) -> f32 {
        if self.is_over { STOP } else { 0.0 }
    }

    fn layers(&self) -> u32 {
        self.rules.layers
    }

    fn stops_at_spheres(&self) -> bool {
        false
    }

    #[inline(never)]
    fn spheres(&mut self, target: Target<'_, 'w>) {
        let Some(placed) = &Placed::new(target, &Affine3::IDENTITY) else { return };
        let _ = spheres(&placed.part).all(|sphere @ Sphere { center, radius }| {
            !self.keeps(|plane| plane.distance_to(center) + radius)
                || self.show(placed, &Primitive::Sphere(sphere), || at(center))
        });
    }

    #[inline(never)]
    fn triangles(&mut self, to_world: &Affine3, target: Target<'_, 'w>, surface: &Surface<'_>) {
        let Some(placed) = &Placed::new(target, to_world) else { return };
        traverse(surface, &self.box_test(to_world), 0.0, |address| {
            let goes_on = surface.leaf(address).is_none_or(|leaf| self.show_leaf(placed, &leaf));
            if goes_on { 0.0 } else { STOP }
        });
    }

    fn thin(&mut self, to_world: &Affine3, target: Target<'_, 'w>, surface: &Surface<'_>) {
        self.triangles(to_world, target, surface);
    }

    #[inline(never)]
    fn solid(&mut self, target: Target<'_, 'w>, solid: &Solid) {
        if let Some(placed) = &Placed::new(target, &Affine3::IDENTITY)
            && let Some(shape) = placed.part.shape()
            && self.keeps(|plane| plane.distance_to(solid.center) + solid.reach(plane.normal()))
        {
            self.show(placed, &Primitive::Shape(shape, placed.part.transform()), || {
                at(solid.center)
            });
        }
    }
}
