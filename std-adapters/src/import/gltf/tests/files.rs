//! Containers, buffers, scenes and nodes.

use super::*;
use crate::import::testing::read_file;
use crate::import::testing::{Scratch, read, refusal, triangles};

#[test]
fn every_container_gives_the_same_triangle() {
    let file = File::triangle();
    assert_eq!(triangles(file.gltf()), [TRIANGLE]);
    assert_eq!(triangles(format!("\u{feff}{}", file.gltf())), [TRIANGLE]);
    assert_eq!(triangles(file.gltf().replace("\"count\":3", "\"count\":3.0")), [TRIANGLE]);
    assert_eq!(triangles(file.glb()), [TRIANGLE]);
    assert!(refusal(&file.glb()[..file.glb().len() - 1]).contains("truncated"));
}

#[test]
fn external_buffers_are_found_by_relative_paths_only() {
    let (file, folder) = (File::triangle(), Scratch::new());
    let buffer = folder.write("my 100%.bin", &file.buffer);
    let load = |uri| read_file(&folder.write("a.gltf", file.json_with_uri(Some(uri))));
    assert!(load("my%20100%25.bin").is_ok() && load("my 100%.bin").is_ok());
    for (uri, said) in [
        ("gone.bin", "gone.bin"),
        (".", "folder"),
        (buffer.to_str().unwrap(), "relative"),
        ("https://example.invalid/a.bin", "relative"),
    ] {
        assert!(load(uri).unwrap_err().to_string().contains(said), "{uri}");
    }
}

#[test]
fn only_extensions_that_may_affect_geometry_block_a_load() {
    let mut file = File::triangle();
    file.json["extensionsRequired"] = json!(["KHR_materials_unlit", "KHR_texture_basisu"]);
    file.json["materials"] =
        json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 0.2]}}]);
    file.primitive()["material"] = json!(0);
    assert_eq!(read(file.gltf()).document.meshes[0].color, Some([255, 188, 0, 51]));
    file.json["extensionsRequired"] = json!(["ACME_displacement"]);
    assert!(refusal(file.gltf()).contains("ACME_displacement"));
}

#[test]
fn the_default_scene_or_else_the_first_is_placed() {
    let mut file = File::triangle();
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0}]);
    let placed = |file: &File| -> Vec<_> {
        read(file.gltf()).document.nodes.iter().map(|node| node.meshes.len()).collect()
    };
    assert_eq!(placed(&file), [1, 1]);
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1]}]);
    assert_eq!(placed(&file), [1, 0]);
    file.json["scene"] = json!(1);
    assert_eq!(placed(&file), [0, 1]);
}

#[test]
fn a_chain_of_nodes_needs_no_stack() {
    let mut file = File::triangle();
    let links = (1..100_000).map(|child| json!({"children": [child]}));
    file.json["nodes"] = links.chain([json!({"mesh": 0})]).collect();
    file.json["scenes"] = json!([{"nodes": [0]}]);
    assert_eq!(read(file.gltf()).document.nodes[99_999].parent, Some(99_998));
}

#[test]
fn gpu_instances_become_children() {
    let mut file = File::triangle();
    let attributes = json!({"attributes": {"TRANSLATION": 0}});
    file.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": attributes});
    let nodes = read(file.gltf()).document.nodes;
    assert!(nodes[0].meshes.is_empty() && nodes.len() == 4);
    assert_eq!((nodes[2].parent, nodes[2].meshes.clone()), (Some(0), 0..1));
    assert_eq!(nodes[2].transform.translation.to_array(), TRIANGLE[1]);
}

#[test]
fn faults_name_their_json_path() {
    for (pointer, value, said) in [
        ("/asset/version", json!("1.0"), "version \"1.0\""),
        ("/nodes", json!([{"children": [1]}, {"children": [0]}]), "cycle"),
        ("/nodes", json!([{"children": [2]}, {"children": [2]}, {}]), "nodes[2] has two parents"),
        ("/nodes/0", json!({"scale": [1e39, 1, 1]}), "nodes[0]: the transform is not finite"),
        ("/nodes/0/mesh", json!(7), "nodes[0]: meshes[7] does not exist"),
        ("/nodes/0/mesh", json!(-1), "nodes[0].mesh: invalid value"),
        ("/accessors/0/count", json!(u64::MAX), "POSITION: accessors[0]"),
        ("/accessors/0/type", json!("VEC2"), "VEC3 is needed"),
        ("/bufferViews/0/byteLength", json!(37), "bufferViews[0]: 37 bytes"),
    ] {
        let mut file = File::triangle();
        *file.json.pointer_mut(pointer).unwrap() = value;
        assert!(refusal(file.gltf()).contains(said), "{}", refusal(file.gltf()));
    }
}
