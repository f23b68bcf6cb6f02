//! meshopt and Draco, on streams that their encoders make here.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, MeshEncoder, PointAttribute,
};
use optimesh::indexcodec::{encode_index_buffer, encode_index_sequence};
use optimesh::vertexcodec::encode_vertex_buffer_level;

use super::*;
use crate::import::testing::{refusal, triangles};

/// Declares that a view's bytes are a meshopt stream of three elements.
fn mark_compressed(file: &mut File, view: usize, mode: &str, stride: usize) {
    let mut extension = file.json["bufferViews"][view].clone();
    extension["mode"] = json!(mode);
    extension["byteStride"] = json!(stride);
    extension["count"] = json!(3);
    file.json["bufferViews"][view] = json!({
        "buffer": 1,
        "byteLength": 3 * stride,
        "extensions": {"EXT_meshopt_compression": extension},
    });
}

#[test]
fn meshopt_views_are_decoded_within_the_budget() {
    for (mode, version) in [("TRIANGLES", 0), ("INDICES", 1)] {
        let (mut file, mut stream) = (File::triangle(), [0; 1024]);
        let vertices = float_bytes(TRIANGLE.as_flattened());
        let size = encode_vertex_buffer_level(&mut stream, &vertices, 3, 12, 2, version);
        let positions = file.accessor("VEC3", F32, 3, &stream[..size]);
        let size = match mode {
            "TRIANGLES" => encode_index_buffer(&mut stream, &[0, 1, 2]),
            _ => encode_index_sequence(&mut stream, &[0, 1, 2]),
        };
        let indices = file.accessor("SCALAR", U16, 3, &stream[..size]);
        mark_compressed(&mut file, positions, "ATTRIBUTES", 12);
        mark_compressed(&mut file, indices, mode, 2);
        *file.primitive() = json!({"attributes": {"POSITION": positions}, "indices": indices});
        assert_eq!(triangles(file.glb()), [TRIANGLE]);

        let view = &mut file.json["bufferViews"][positions];
        view["extensions"]["EXT_meshopt_compression"]["count"] = json!(u32::MAX);
        assert!(refusal(file.glb()).contains("exceed the limit"));
    }
}

#[test]
fn a_fallback_buffer_serves_where_the_codec_is_unknown() {
    let mut file = File::triangle();
    let (plain, packed) = (file.json["bufferViews"][0].clone(), file.view(&[0xa9; 40]));
    mark_compressed(&mut file, packed, "ATTRIBUTES", 12);
    file.json["accessors"][0]["bufferView"] = json!(packed);
    assert!(refusal(file.glb()).contains("version 9 of the meshopt codec"));
    file.json["bufferViews"][packed]["buffer"] = plain["buffer"].clone();
    assert_eq!(triangles(file.glb()), [TRIANGLE]);
}

fn draco_triangle() -> Vec<u8> {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 3);
    positions.buffer_mut().write(0, &float_bytes(TRIANGLE.as_flattened()));
    let mut mesh = draco_core::Mesh::new();
    mesh.add_attribute(positions);
    mesh.add_face([0u32, 1, 2].map(Into::into));

    let (mut encoder, mut stream) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut stream).unwrap();
    stream.data().to_vec()
}

#[test]
fn draco_primitives_are_decoded_unless_damaged() {
    let glb = |stream: &[u8]| {
        let mut file = File::triangle();
        file.json["accessors"][0]["bufferView"] = Value::Null;
        let extension = json!({"bufferView": file.view(stream), "attributes": {"POSITION": 0}});
        file.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": extension});
        file.glb()
    };
    let stream = draco_triangle();
    let [[a, b, c]] = triangles(glb(&stream))[..] else { panic!("expected one triangle") };
    assert!([[a, b, c], [b, c, a], [c, a, b]].contains(&TRIANGLE));
    assert!(refusal(glb(&stream[..stream.len() / 2])).contains("Draco data is damaged"));
}
