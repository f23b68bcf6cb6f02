//! Accessors and primitives.

use super::*;
use crate::import::document::Topology;
use crate::import::testing::{read, read_all, refusal, triangles};

#[test]
fn interleaved_and_quantised_positions_are_read() {
    let mut file = File::triangle();
    let index = file.accessor("VEC3", I8, 3, &[9, 0, 0, 0, 9, 127, 0, 0, 9, 0, 0x80, 0]);
    file.json["bufferViews"][index]["byteStride"] = json!(4);
    file.json["accessors"][index]["byteOffset"] = json!(1);
    file.primitive()["attributes"]["POSITION"] = json!(index);
    assert_eq!(triangles(file.gltf()), [[[0.; 3], [127., 0., 0.], [0., -128., 0.]]]);
    file.json["accessors"][index]["normalized"] = json!(true);
    assert_eq!(triangles(file.gltf()), [[[0.; 3], [1., 0., 0.], [0., -1., 0.]]]);
}

#[test]
fn sparse_values_replace_a_buffer_view_or_zeros() {
    let mut file = File::triangle();
    let indices = json!({"bufferView": file.view(&[2]), "componentType": U8});
    let values = json!({"bufferView": file.view(&float_bytes(&[7.0; 3]))});
    file.json["accessors"][0]["sparse"] = json!({"count": 1, "indices": indices, "values": values});
    assert_eq!(triangles(file.gltf()), [[TRIANGLE[0], TRIANGLE[1], [7.0; 3]]]);
    file.json["accessors"][0]["bufferView"] = Value::Null;
    assert_eq!(triangles(file.gltf()), [[[0.0; 3], [0.0; 3], [7.0; 3]]]);
    file.json["accessors"][0]["count"] = json!(300_000_000);
    assert!(refusal(file.gltf()).contains("exceed the limit"));
}

#[test]
fn strips_and_fans_keep_their_order_and_winding() {
    let mut file = File::with_positions(&[0.0, 1.0, 2.0, 3.0].map(|number| [number; 3]));
    for (mode, expected) in [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[1, 2, 0], [2, 3, 0]])] {
        file.primitive()["mode"] = json!(mode);
        let numbers = triangles(file.gltf()).into_iter().map(|t| t.map(|[x, ..]| x as u32));
        assert_eq!(Vec::from_iter(numbers), expected);
    }
}

#[test]
fn lines_leave_an_empty_mesh_and_a_warning() {
    let mut file = File::triangle();
    let solid = file.primitive().clone();
    file.json["meshes"][0]["primitives"] =
        json!([{"mode": 3, "attributes": {"POSITION": 0}}, solid]);
    let imported = read(file.gltf());
    assert_eq!(Vec::from_iter(imported.document.meshes.iter().map(|m| m.triangle_count())), [0, 1]);
    assert_eq!(imported.warnings, ["skipped lines (--lines keeps them): 2"]);
}

#[test]
fn points_lines_loops_and_strips_are_kept_if_asked() {
    let mut file = File::triangle();
    for (mode, topology, indices) in [
        (0, Topology::Points, &[0, 1, 2][..]),
        (1, Topology::Lines, &[0, 1]),
        (2, Topology::Lines, &[0, 1, 1, 2, 2, 0]),
        (3, Topology::Lines, &[0, 1, 1, 2]),
    ] {
        file.primitive()["mode"] = json!(mode);
        let mesh = read_all(file.glb()).document.meshes.remove(0);
        assert_eq!((mesh.topology, mesh.indices.as_deref()), (topology, Some(indices)));
    }
}

#[test]
fn details_follow_their_vertices_and_a_broken_one_is_left_out() {
    let mut file = File::triangle();
    file.primitive()["indices"] = json!(file.accessor("SCALAR", U8, 3, &[2, 0, 1]));
    let uvs = file.floats("VEC2", &[[0.0, 0.5], [1.0, 0.5], [2.0, 0.5]]);
    file.primitive()["attributes"] = json!({"POSITION": 0, "TEXCOORD_0": uvs, "NORMAL": uvs});
    let imported = read_all(file.glb());
    let mesh = &imported.document.meshes[0];
    assert_eq!(mesh.source_vertices, [2, 0, 1]);
    assert_eq!(mesh.uvs, [[2.0, 0.5], [0.0, 0.5], [1.0, 0.5]]);
    assert!(mesh.normals.is_empty() && imported.warnings[0].contains("NORMAL"));
}

#[test]
fn primitives_copy_only_their_share_of_common_vertices() {
    let mut file = File::with_positions(&vec![[0.0; 3]; 50_000]);
    file.primitive()["indices"] = json!(file.accessor("SCALAR", U8, 3, &[200, 100, 0]));
    file.json["meshes"][0]["primitives"] = json!(vec![file.primitive().clone(); 5_000]);
    assert!(read(file.glb()).document.meshes.iter().all(|mesh| mesh.positions.len() == 3));
}

#[test]
fn bad_vertices_and_indices_are_refused() {
    let message = refusal(File::with_positions(&[[0.0; 3], [1e19; 3], [0.0; 3]]).gltf());
    assert!(message.contains("POSITION: element 1: the coordinate 1.00e19"), "{message}");
    let mut file = File::triangle();
    file.primitive()["indices"] = json!(file.accessor("SCALAR", U8, 3, &[0, 1, 3]));
    assert!(refusal(file.gltf()).starts_with("meshes[0].primitives[0]: the index 3"));
}
