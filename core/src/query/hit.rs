//! What a query finds.

use core::cmp::Ordering;

use glam::{Vec3, Vec3A};

use super::scope::{Space, Target};
use crate::geometry::float::{max, normalize};
use crate::geometry::{Intersection, Ray, Triangle};
use crate::model::{NodeId, Part, PartId, Posed};
use crate::scene::InstanceId;

/// Which side of a surface is seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The side that the normal points out of.
    Front,
    /// The other.
    Back,
}

/// A point that was picked.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The instance, or [`InstanceId::NONE`] for a model without a scene.
    pub instance: InstanceId,
    /// The part of its model.
    pub part: PartId,
    /// The node that places that part.
    pub node: NodeId,
    /// Which of the node's meshes it is.
    pub primitive: u32,
    /// The index of the triangle in its source mesh, or `None` if a sphere was hit.
    pub triangle: Option<u32>,
    /// From the ray's origin, in world units. A camera's rays start on its near plane.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// The unit normal of the triangle's front, or of the sphere's outside, in the world.
    pub normal: Vec3,
    /// The weights of the triangle's three corners, to interpolate texture coordinates with.
    /// On an edge one is exactly zero, and on a vertex two are.
    pub barycentric: Vec3,
    /// Which side is seen.
    pub side: Side,
    /// From the cursor to the point, in screen pixels. Zero except for a fingertip.
    pub offset: f32,
}

type Label = (PartId, NodeId, u32);

/// What a query works out of a hit. The rest follows from the part.
struct Contact {
    triangle: Option<u32>,
    distance: f32,
    point: Vec3,
    normal: Vec3,
    barycentric: Vec3,
}

impl Hit {
    /// A hit on nothing, to fill a buffer with.
    pub const EMPTY: Self = Self {
        instance: InstanceId::NONE,
        part: PartId(0),
        node: NodeId(0),
        primitive: 0,
        triangle: None,
        distance: f32::INFINITY,
        point: Vec3::ZERO,
        normal: Vec3::ZERO,
        barycentric: Vec3::ZERO,
        side: Side::Front,
        offset: 0.0,
    };

    /// Every hit is built here. `front` says whether its front is seen.
    #[inline(always)]
    fn new(
        instance: InstanceId,
        (part, node, primitive): Label,
        contact: Contact,
        front: bool,
    ) -> Self {
        let Contact { triangle, distance, point, normal, barycentric } = contact;
        let side = if front { Side::Front } else { Side::Back };
        Self {
            instance,
            part,
            node,
            primitive,
            triangle,
            distance,
            point,
            normal,
            barycentric,
            side,
            offset: 0.0,
        }
    }

    /// A point of a triangle in the world, which is seen along a ray.
    #[inline]
    pub(super) fn on_triangle(
        instance: InstanceId,
        part: &Part<'_>,
        sight: &Ray,
        (id, triangle): (u32, &Triangle),
        barycentric: Vec3,
        normal: Option<Vec3>,
    ) -> Self {
        let (point, normal) = (triangle.at(barycentric), normal.unwrap_or(-sight.direction()));
        let distance = max((point - sight.origin()).dot(sight.direction()), 0.0);
        let contact = Contact { triangle: Some(id), distance, point, normal, barycentric };
        Self::new(
            instance,
            (part.id(), part.node(), part.primitive()),
            contact,
            normal.dot(sight.direction()) <= 0.0,
        )
    }

    /// What hits are sorted by. Distances are never negative, so their bits are in order.
    #[inline(always)]
    pub(super) fn order(&self) -> (u32, u32, PartId, Option<u32>) {
        (self.distance.to_bits(), self.instance.index, self.part, self.triangle)
    }

    /// Whether it is on an edge or a vertex, which other triangles may share.
    pub(super) fn is_on_rim(&self) -> bool {
        self.barycentric.min_element() == 0.0
    }
}

/// Where a ray meets a part: all that its hit is made from.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) instance: InstanceId,
    part: u32,
    /// [`Candidate::SPHERE`] if there is none.
    triangle: u32,
    pub(super) distance: f32,
    pub(super) front: bool,
    /// That of the normal.
    space: Space,
    weights: Vector,
    /// At any length.
    normal: Vector,
}

/// Stored whole, it can be loaded again at once.
#[cfg(not(small_stack))]
type Vector = Vec3A;
#[cfg(small_stack)]
type Vector = Vec3;

impl Candidate {
    pub(super) const SPHERE: u32 = u32::MAX;

    #[inline(always)]
    #[allow(clippy::useless_conversion, reason = "the type of a vector depends on the target")]
    pub(super) fn new(
        target: &Target<'_, '_>,
        triangle: u32,
        intersection: &Intersection,
        normal: Vec3A,
    ) -> Self {
        let (
            &Target { instance, index: part, space, .. },
            &Intersection { distance, weights, front },
        ) = (target, intersection);
        Self {
            instance,
            part,
            triangle,
            distance,
            front,
            space,
            weights: weights.into(),
            normal: normal.into(),
        }
    }

    /// In the order of [`Hit::order`].
    #[inline(always)]
    pub(super) fn is_before(&self, other: &Self) -> bool {
        let order = |it: &Self| (it.instance.index, it.part, it.triangle);
        match self.distance.to_bits().cmp(&other.distance.to_bits()) {
            Ordering::Equal => order(self) < order(other),
            unequal => unequal.is_lt(),
        }
    }

    #[cfg_attr(not(small_stack), inline(always))]
    #[cfg_attr(small_stack, inline(never))]
    pub(super) fn hit(&self, model: &Posed<'_>, ray: &Ray) -> Option<Hit> {
        let (&Self { instance, part, distance, front, .. }, record) =
            (self, model.part_record(self.part)?);
        let normal = self.space.normal_in_world(model, part, self.normal.to_array().into());
        // Rounding to the compact grid can leave a triangle with no area, and so no normal.
        let normal = match normalize(normal) {
            Some(normal) => normal,
            None => facing(ray, front),
        };
        let triangle = Some(self.triangle).filter(|id| *id != Self::SPHERE);
        let (point, barycentric) = (ray.at(distance), self.weights.to_array().into());
        let contact = Contact { triangle, distance, point, normal, barycentric };
        Some(Hit::new(
            instance,
            (PartId(part), NodeId(record.node), record.primitive),
            contact,
            front,
        ))
    }
}

#[cold]
#[inline]
fn facing(ray: &Ray, front: bool) -> Vec3 {
    if front { -ray.direction() } else { ray.direction() }
}

impl Default for Hit {
    fn default() -> Self {
        Self::EMPTY
    }
}
