//! obvhs: its compressed wide tree, with its slowest and best build, over reordered triangles.

use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::RayHit;
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;
use raypick::Ray;
use raypick_testkit::Mesh;

use super::caster::Caster;

pub(crate) struct Tree {
    nodes: CwBvh,
    triangles: Vec<RtTriangle>,
}

impl Tree {
    pub(crate) fn new(mesh: &Mesh) -> Self {
        let convert = |triangle: raypick::Triangle| {
            let [v0, v1, v2] = triangle.corners.map(|corner| corner.to_array().into());
            Triangle { v0, v1, v2 }
        };
        let source: Vec<_> = mesh.triangles().map(convert).collect();
        let nodes = build_cwbvh_from_tris(
            &source,
            BvhBuildParams::very_slow_build(),
            &mut Duration::default(),
        );
        let triangles =
            nodes.primitive_indices.iter().map(|index| (&source[*index as usize]).into());
        Self { triangles: triangles.collect(), nodes }
    }

    pub(crate) fn bytes(&self) -> usize {
        let CwBvh { nodes, primitive_indices, .. } = &self.nodes;
        size_of_val(&nodes[..])
            + size_of_val(&primitive_indices[..])
            + size_of_val(&self.triangles[..])
    }
}

impl Caster for Tree {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        let (origin, direction) = (ray.origin().to_array(), ray.direction().to_array());
        let (ray, mut hit) =
            (obvhs::ray::Ray::new_inf(origin.into(), direction.into()), RayHit::none());
        let test = |ray: &obvhs::ray::Ray, index: usize| self.triangles[index].intersect(ray);
        self.nodes.ray_traverse(ray, &mut hit, test).then_some(hit.t)
    }
}
