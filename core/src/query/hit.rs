//! What a query finds.

use glam::Vec3;

use super::scope::Target;
use crate::geometry::float::max;
use crate::geometry::{Ray, Triangle};
use crate::model::{NodeId, Part, PartId};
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
    /// The index of the triangle in its source mesh, or that of the line or the point. `None` for
    /// a sphere, a shape or a cap.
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

/// What a query works out of a hit. The rest follows from the part.
pub(super) struct Contact {
    pub(super) triangle: Option<u32>,
    pub(super) distance: f32,
    pub(super) point: Vec3,
    pub(super) normal: Vec3,
    pub(super) barycentric: Vec3,
    /// Whether the front is seen.
    pub(super) front: bool,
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

    /// Every hit is built here.
    #[inline(always)]
    pub(super) fn new(
        &Target { instance, model, index, .. }: &Target<'_, '_>,
        contact: Contact,
    ) -> Self {
        let Contact { triangle, distance, point, normal, barycentric, front } = contact;
        let (node, primitive) =
            model.part_record(index).map_or((0, 0), |it| (it.node, it.primitive));
        let (part, node, side) =
            (PartId(index), NodeId(node), if front { Side::Front } else { Side::Back });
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
        let front = normal.dot(sight.direction()) <= 0.0;
        let contact = Contact { triangle: Some(id), distance, point, normal, barycentric, front };
        Self::new(&Target::new(instance, &part.model, part.id().0), contact)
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

impl Default for Hit {
    fn default() -> Self {
        Self::EMPTY
    }
}
