//! What a query finds.

use glam::Vec3;

use crate::geometry::{Intersection, Ray};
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

    /// A hit that says only what was hit.
    #[inline(always)]
    pub(super) fn on(instance: InstanceId, part: &Part<'_>) -> Self {
        Self {
            instance,
            part: part.id(),
            node: part.node(),
            primitive: part.primitive(),
            ..Self::EMPTY
        }
    }

    /// This hit, where a ray crosses triangle `id`.
    #[inline(always)]
    pub(super) fn crossing(
        self,
        ray: &Ray,
        id: u32,
        crossing: &Intersection,
        normal: Option<Vec3>,
    ) -> Self {
        let Intersection { distance, weights, front } = *crossing;
        // Rounding to the compact grid can leave a triangle with no area, and so no normal.
        let facing = || if front { -ray.direction() } else { ray.direction() };
        Self {
            triangle: Some(id),
            distance,
            point: ray.at(distance),
            normal: normal.unwrap_or_else(facing),
            barycentric: weights,
            side: if front { Side::Front } else { Side::Back },
            ..self
        }
    }

    /// What hits are sorted by. Distances are never negative, so their bits are in order.
    #[inline(always)]
    pub(super) fn order(&self) -> (u32, u32, PartId, Option<u32>) {
        (self.distance.to_bits(), self.instance.index, self.part, self.triangle)
    }

    /// Whether the two are one crossing of a surface, seen from two triangles that share an edge or
    /// a vertex.
    pub(super) fn is_same_crossing(&self, other: &Self) -> bool {
        let on_rim = |hit: &Self| hit.barycentric.min_element() == 0.0;
        (self.instance, self.part, self.distance) == (other.instance, other.part, other.distance)
            && on_rim(self)
            && on_rim(other)
    }
}

impl Default for Hit {
    fn default() -> Self {
        Self::EMPTY
    }
}
