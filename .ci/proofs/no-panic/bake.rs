//! Baking.

use raypick_core::glam::{Mat4, Vec3};
use raypick_core::{Baker, Joint, MeshData, NodeData, Plan};

pub fn prove() {
    prove! {
        MeshData::new(&[f32]);
        MeshData::new(&[[f32; 3]]);
        MeshData::new(&[Vec3]);
        MeshData::interleaved(_, _, _);
        MeshData::from_fn(_, _);
        MeshData::indices(_, &[u16]);
        MeshData::indices(_, &[u32]);
        MeshData::indices(_, &[[u16; 3]]);
        MeshData::indices(_, &[[u32; 3]]);
        MeshData::topology(_, _);
        MeshData::name(_, _);
        MeshData::material(_, _);
        MeshData::uvs(_, _);
        MeshData::normals(_, _);
        MeshData::polygons(_, _);
        MeshData::source_vertices(_, _);
        MeshData::skin(_, _, _);
        MeshData::morph_targets(_, _);
        MeshData::dynamic(_);
        MeshData::color(_, _);
        MeshData::double_sided(_);
        MeshData::grid(_, _);
        MeshData::grid_bounds(_, _);

        NodeData::new(_);
        NodeData::parent(_, _);
        NodeData::transform(_, Mat4);
        NodeData::mesh(_, _);
        NodeData::meshes(_, _);
        NodeData::skin(_, _);
        NodeData::morph_weights(_, _);
        NodeData::invisible_in_source(_);
        Joint::new(_, Mat4);

        Baker::new(_);
        Baker::nodes(_, _);
        Baker::skins(_, _);
        Baker::origin(_, _);
        Baker::layout(_, _);
        Baker::spheres(_, _);
        Baker::spheres_only(_);
        Baker::quick(_);
        Baker::details(_);
        Baker::crease_angle(_, _);
        Baker::threads(_, _);
        Baker::progress(_, _);
        Baker::scratch_len(_);
        Baker::plan(_, _);
        Plan::max_len(_);
        Plan::lost_triangles(_);
        Plan::write(_, _);
    }
}
