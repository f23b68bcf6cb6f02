//! From a hit back to its source.

use core::fmt;

use glam::{Vec2, Vec3};

use super::hit::Hit;
use crate::mesh::details::TriangleRecord;
use crate::model::{Face, FaceId, NodeId, Part, PartDetails};

/// More about a hit, from a model that was baked with its [details](crate::Baker::details). Each
/// answer is worked out when it is asked for, in constant time. What the source lacked is `None`.
///
/// ```
/// # use raypick_core::{FixedScene, Hit, Query, Ray};
/// # let (scene, ray) = (FixedScene::<1>::new(), Ray::new([0.0; 3], [0.0, 0.0, -1.0])?);
/// # let alpha_at = |uv: raypick_core::glam::Vec2| uv.x;
/// let is_opaque = |hit: &Hit| scene.details(hit).and_then(|it| it.uv()).is_none_or(|uv| alpha_at(uv) > 0.5);
/// let hit = scene.pick(Query::new(ray).filter(&is_opaque));
/// # Ok::<(), raypick_core::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Details<'a> {
    mesh: PartDetails<'a>,
    id: u32,
    triangle: TriangleRecord,
    weights: Vec3,
}

impl<'a> Part<'a> {
    /// More about a hit on it. `None` if its details were not baked, or the hit is on a sphere or on
    /// another part.
    pub fn details(&self, hit: &Hit) -> Option<Details<'a>> {
        let (mesh, id) = (PartDetails::new(self)?, hit.triangle.filter(|_| hit.part == self.id())?);
        Some(Details { mesh, id, triangle: mesh.triangle(id)?, weights: hit.barycentric })
    }
}

impl<'a> Details<'a> {
    /// The part, which has the names of its [mesh](Part::mesh_name) and its [material](Part::material_name).
    pub fn part(&self) -> Part<'a> {
        self.mesh.part
    }

    /// The triangle's corners in the world, in the source's order. A line repeats its second end,
    /// and a point itself. `None` for a triangle with no area, which nothing hits.
    pub fn corners(&self) -> Option<[Vec3; 3]> {
        self.mesh.in_world(self.id).map(|triangle| triangle.corners)
    }

    /// The source's indices of the vertices at those corners.
    pub fn vertices(&self) -> [u32; 3] {
        self.mesh.source_vertices(&self.triangle)
    }

    /// The index of the polygon that the triangle was cut from, or else its own.
    pub fn polygon(&self) -> u32 {
        self.mesh.read(self.mesh.record.polygons).get(self.id).unwrap_or(self.id)
    }

    /// The texture coordinates at the point.
    pub fn uv(&self) -> Option<Vec2> {
        let uvs = self.mesh.read(self.mesh.record.uvs);
        let [a, b, c] = self.triangle.vertices.map(|vertex| uvs.get(vertex));
        Some(a? * self.weights.x + b? * self.weights.y + c? * self.weights.z)
    }

    /// The vertices' normals interpolated at the point: of unit length, in the world, and posed.
    /// Morph targets turn it as they turn the triangle. A [dynamic](crate::MeshData::dynamic) mesh
    /// has none.
    pub fn smooth_normal(&self) -> Option<Vec3> {
        self.mesh.smooth_normal(self.id, self.weights)
    }

    /// The node of the joint that has most weight at the point, if the part has a skin.
    pub fn joint(&self) -> Option<NodeId> {
        self.mesh.heaviest_joint(self.id, self.weights)
    }

    /// The face that the triangle is in. Lines and points are in none.
    pub fn face(&self) -> Option<Face<'a>> {
        self.mesh.face(FaceId(self.triangle.face))
    }
}

impl fmt::Debug for Details<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut details = f.debug_struct("Details");
        details.field("part", &self.mesh.part).field("triangle", &self.id).finish_non_exhaustive()
    }
}
