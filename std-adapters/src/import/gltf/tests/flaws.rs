//! Small flaws, extensions that mark nodes, and the limit on memory.

use super::*;
use crate::import::testing::{names, read, refusal, triangles};
use crate::{FileErrorKind, Loader};

#[test]
fn a_vertex_that_is_not_a_number_costs_only_its_triangles() {
    let broken = [[0.0; 3], [f32::NAN; 3], [f32::INFINITY; 3]];
    let mut morphed = File::with_positions(&[TRIANGLE, TRIANGLE].concat());
    let offsets = morphed.floats("VEC3", &[broken, TRIANGLE].concat());
    morphed.primitive()["targets"] = json!([{"POSITION": offsets}]);
    for file in [File::with_positions(&[broken, TRIANGLE].concat()), morphed] {
        assert_eq!(triangles(file.glb()), [[TRIANGLE[0]; 3], TRIANGLE]);
        let warnings = Loader::new().load_bytes(&file.glb()).unwrap().warnings;
        assert!(warnings[0].ends_with(": 2, the first at meshes[0].primitives[0], vertex 1"));
        let error = Loader::new().strict().load_bytes(&file.glb()).unwrap_err();
        assert!(error.to_string().contains(&warnings[0]));
    }
    assert!(refusal(File::with_positions(&broken).glb()).contains("no triangles"));
}

#[test]
fn a_fault_in_what_is_never_read_is_a_warning() {
    let flaws: [(fn(&mut File), _); 7] = [
        (|file| file.primitive()["attributes"]["TANGENT"] = json!(-1), "TANGENT"),
        (|file| file.primitive()["targets"] = json!([{"extra": {}}]), "targets[0]"),
        (|file| _ = file.push("accessors", json!({"count": "many"})), "accessors[1].count"),
        (|file| _ = file.push("bufferViews", json!({})), "bufferViews[1]: missing"),
        (|file| file.json["skins"] = json!([{"joints": [9]}]), "skins[0]"),
        (|file| file.json["nodes"][0]["name"] = json!(7), "nodes[0].name"),
        (|file| file.json["extensionsRequired"] = json!(["KHR_animation_pointer"]), "pointer"),
    ];
    for (spoil, place) in flaws {
        let mut file = File::triangle();
        spoil(&mut file);
        assert_eq!(triangles(file.gltf()), [TRIANGLE]);
        let warnings = read(file.gltf()).warnings;
        assert!(warnings.len() == 1 && warnings[0].contains(place), "{warnings:?}");
    }
}

#[test]
fn a_broken_clip_goes_alone() {
    let mut file = File::triangle();
    let clips = [[0.0, f32::NAN, 2.0], [0.0, 1.0, 2.0], [2.0, 1.0, 0.0]].map(|times| {
        json!({
            "samplers": [{"input": file.floats("SCALAR", &times.map(|time| [time])), "output": 0}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        })
    });
    file.json["animations"] = json!(clips);
    file.push("animations", json!({"channels": [{}]}));
    let imported = read(file.glb());
    assert_eq!(Vec::from_iter(imported.clips.iter().map(crate::Clip::duration)), [2.0]);
    assert!(
        imported.warnings[0].contains("animations: 3, the first at animations[0]: channels[0]")
    );
}

#[test]
fn unselectable_branches_have_no_parts_and_invisible_ones_do() {
    let mut file = File::triangle();
    let on = json!({"KHR_node_selectability": {"selectable": true}, "KHR_node_visibility": {}});
    file.json["nodes"] = json!([
        {"children": [1], "extensions": {"KHR_node_selectability": {"selectable": false}}},
        {"mesh": 0, "extensions": on},
        {"children": [3], "extensions": {"KHR_node_visibility": {"visible": false}}},
        {"mesh": 0, "extensions": on},
    ]);
    let model = Loader::new().load_bytes(&file.glb()).unwrap().model;
    assert_eq!(Vec::from_iter(model.parts().map(|part| part.node().0)), [3]);
    let visible = model.nodes().map(|node| node.is_visible_in_source());
    assert_eq!(Vec::from_iter(visible), [true, true, false, false]);
}

#[test]
fn materials_say_which_parts_are_double_sided() {
    let mut file = File::triangle();
    file.json["materials"] = json!([{}, {"doubleSided": true}]);
    let primitives =
        [1, 0].map(|material| json!({"attributes": {"POSITION": 0}, "material": material}));
    file.json["meshes"][0]["primitives"] = json!(primitives);
    let model = Loader::new().load_bytes(&file.glb()).unwrap().model;
    assert_eq!(Vec::from_iter(model.parts().map(|part| part.is_double_sided())), [true, false]);
}

#[test]
fn a_node_with_no_name_takes_that_of_its_mesh() {
    let mut file = File::triangle();
    file.json["meshes"][0]["name"] = json!("Piston");
    file.push("nodes", json!({"mesh": 0, "name": "Spare"}));
    assert_eq!(names(&read(file.glb())), ["Piston", "Spare"]);
}

#[test]
fn baking_counts_against_the_limit_on_memory() {
    // Zeros that no buffer holds: few enough to read, but not to bake.
    let mut file = File::triangle();
    file.json["accessors"][0] = json!({"type": "VEC3", "componentType": U8, "count": 2_400_000});
    file.primitive()["mode"] = json!(5);
    assert_eq!(read(file.glb()).document.meshes[0].triangle_count(), 2_399_998);
    assert_eq!(Loader::new().load_bytes(&file.glb()).unwrap_err().kind(), FileErrorKind::TooLarge);
}
