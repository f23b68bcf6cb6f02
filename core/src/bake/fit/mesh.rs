//! The triangles in unit space, where their bounding sphere is the unit sphere.
//!
//! The search works there, so that neither a mesh's size nor its place matters to it.

use glam::Vec3;

use crate::geometry::Sphere;

pub(super) type Triangle = [Vec3; 3];

pub(super) struct Mesh<'a> {
    triangle: &'a dyn Fn(u32) -> Triangle,
    count: u32,
    bounds: Sphere,
}

impl<'a> Mesh<'a> {
    /// `None` if the mesh is a point, or so large that spheres around it could overflow.
    pub(super) fn new(
        triangle: &'a dyn Fn(u32) -> Triangle,
        count: u32,
        bounds: Sphere,
    ) -> Option<Self> {
        (bounds.radius > 0.0 && bounds.radius < 1e30).then_some(Self { triangle, count, bounds })
    }

    pub(super) fn count(&self) -> u32 {
        self.count
    }

    pub(super) fn source_triangle(&self, index: u32) -> Triangle {
        (self.triangle)(index)
    }

    pub(super) fn unit_triangle(&self, index: u32) -> Triangle {
        let to_unit = |corner| (corner - self.bounds.center) / self.bounds.radius;
        let [a, b, c] = self.source_triangle(index);
        [to_unit(a), to_unit(b), to_unit(c)]
    }

    pub(super) fn source_point(&self, unit_point: Vec3) -> Vec3 {
        self.bounds.center + unit_point * self.bounds.radius
    }
}
