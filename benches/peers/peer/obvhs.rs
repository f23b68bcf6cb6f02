//! obvhs: its compressed wide tree and its binary one, each with its slowest and best build, over
//! reordered triangles.

use std::hint::black_box;
use std::time::Duration;

use obvhs::BvhBuildParams;
use obvhs::bvh2::Bvh2;
use obvhs::bvh2::builder::build_bvh2_from_tris;
use obvhs::cwbvh::CwBvh;
use obvhs::cwbvh::builder::build_cwbvh_from_tris;
use obvhs::ray::{Ray, RayHit};
use obvhs::rt_triangle::RtTriangle;
use obvhs::triangle::Triangle;
use raypick_testkit::Mesh;

use super::caster::Caster;

pub(crate) struct Tree<Bvh> {
    bvh: Bvh,
    triangles: Vec<RtTriangle>,
    pub(crate) bytes: usize,
}

pub(crate) fn wide(mesh: &Mesh) -> Tree<CwBvh> {
    Tree::new(mesh, build_cwbvh_from_tris, |bvh| {
        (size_of_val(&bvh.nodes[..]), &bvh.primitive_indices)
    })
}

pub(crate) fn binary(mesh: &Mesh) -> Tree<Bvh2> {
    Tree::new(mesh, build_bvh2_from_tris, |bvh| {
        (size_of_val(&bvh.nodes[..]), &bvh.primitive_indices)
    })
}

impl<Bvh> Tree<Bvh> {
    /// `contents` gives the bytes of a tree's nodes, and the order of its triangles.
    fn new(
        mesh: &Mesh,
        build: fn(&[Triangle], BvhBuildParams, &mut Duration) -> Bvh,
        contents: fn(&Bvh) -> (usize, &[u32]),
    ) -> Self {
        let convert = |triangle: raypick::Triangle| {
            let [v0, v1, v2] = triangle.corners.map(|corner| corner.to_array().into());
            Triangle { v0, v1, v2 }
        };
        let source: Vec<_> = mesh.triangles().map(convert).collect();
        let bvh = build(&source, BvhBuildParams::very_slow_build(), &mut Duration::default());
        let (node_bytes, order) = contents(&bvh);
        let triangles: Vec<_> =
            order.iter().map(|index| (&source[*index as usize]).into()).collect();
        let bytes = node_bytes + size_of_val(order) + size_of_val(&triangles[..]);
        Self { bvh, triangles, bytes }
    }
}

/// The two trees have the same method, but no trait for it.
macro_rules! casters {
    ($($bvh:ty),*) => {$(
        impl Caster for Tree<$bvh> {
            #[inline]
            fn cast(&self, ray: &raypick::Ray) -> Option<f32> {
                let (origin, direction) = (ray.origin().to_array(), ray.direction().to_array());
                let (ray, mut hit) = (Ray::new_inf(origin.into(), direction.into()), RayHit::none());
                let test = |ray: &Ray, index: usize| self.triangles[index].intersect(ray);
                self.bvh.ray_traverse(ray, &mut hit, test).then_some(black_box(&hit).t)
            }
        }
    )*};
}

casters!(CwBvh, Bvh2);
