//! The meshes and rays, in parry3d's types.

use parry3d::math::Vector;
use parry3d::query::Ray;
use parry3d::shape::TriMesh;
use raypick_boards::workload::{Arrays, RAYS};

pub(crate) fn mesh(arrays: &Arrays) -> TriMesh {
    let vertices = arrays.vertices.iter().copied().map(Vector::from).collect();
    TriMesh::new(vertices, arrays.indices.to_vec()).expect("it has triangles")
}

pub(crate) fn rays() -> impl Iterator<Item = Ray> {
    RAYS.iter().map(|&[from, along]| Ray::new(from.into(), Vector::from(along).normalize()))
}
