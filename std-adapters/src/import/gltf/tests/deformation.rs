//! Skins, morph targets and clips.

use raypick_core::glam::{Affine3, Vec3};

use super::*;
use crate::import::testing::{read, refusal};
use crate::{Asset, Layout, Loader, NodeId, Scene};

/// A triangle on a skin of twelve joints, with the same influences at every vertex.
pub(super) fn skinned(sets: &[([u8; 4], [f32; 4])]) -> File {
    let mut file = File::triangle();
    for (n, &(joints, weights)) in sets.iter().enumerate() {
        let joints = file.accessor("VEC4", U8, 3, [joints; 3].as_flattened());
        let weights = file.floats("VEC4", &[weights; 3]);
        file.primitive()["attributes"][format!("JOINTS_{n}")] = json!(joints);
        file.primitive()["attributes"][format!("WEIGHTS_{n}")] = json!(weights);
    }
    file.json["nodes"] = json!(vec![json!({}); 12]);
    file.push("nodes", json!({"mesh": 0, "skin": 0}));
    file.json["skins"] = json!([{"joints": Vec::from_iter(0..12)}]);
    file
}

#[test]
fn only_a_joint_with_weight_must_exist() {
    let document = read(skinned(&[([3, 255, 5, 0], [2., 0., 1., 0.])]).glb()).document;
    assert_eq!(document.nodes[12].skin, Some(0));
    assert_eq!(document.meshes[0].joints[..4], [3, 5, 0, 0]);
    assert_eq!(document.meshes[0].weights[..4], [2., 1., 0., 0.]);
    assert!(refusal(skinned(&[([12, 0, 0, 0], [1., 0., 0., 0.])]).glb()).contains("joint 12"));
}

#[test]
fn weights_that_are_zero_or_slightly_negative_are_mended() {
    for (weights, joint) in [([0.0; 4], 3), ([-0.01, 1.0, 0.0, 0.0], 5)] {
        let imported = read(skinned(&[([3, 5, 0, 0], weights)]).glb());
        assert_eq!(Vec::from_iter(imported.document.meshes[0].influences(0)), [(joint, 1.0)]);
        assert!(imported.warnings[0].contains("3, the first at meshes[0].primitives[0], vertex 0"));
    }
    assert!(refusal(skinned(&[([3, 5, 0, 0], [-1., 2., 0., 0.])]).glb()).contains("negative"));
}

#[test]
fn joints_that_move_no_vertex_take_no_room_in_a_pose() {
    // Nodes 3 and 9 each have half of the triangle.
    let pose_len_and_heights = |file: &File| {
        let (model, mut scene) =
            (Loader::new().load_bytes(&file.glb()).unwrap().model, Scene::new());
        let id = scene.insert(model.clone(), Affine3::IDENTITY).unwrap();
        let lift = |node: u32| Affine3::from_translation(Vec3::Z * (1 << node) as f32);
        let posed =
            scene.pose(id, |pose| (0..12).try_for_each(|n| pose.set_local(NodeId(n), lift(n))));
        posed.unwrap();
        let part = scene.instance(id).unwrap().parts().next().unwrap();
        (model.pose_len(), part.triangles().next().unwrap().1.corners.map(|corner| corner.z))
    };
    let mut file = skinned(&[([9, 3, 0, 0], [0.5, 0.5, 0., 0.])]);
    let mut lean = skinned(&[([1, 0, 0, 0], [0.5, 0.5, 0., 0.])]);
    lean.json["skins"][0]["joints"] = json!([3, 9]);
    assert_eq!(pose_len_and_heights(&file), pose_len_and_heights(&lean));
    assert_eq!(pose_len_and_heights(&file).1, [260.0; 3]);

    // A mesh that is placed with two skins keeps its numbers.
    file.push("skins", json!({"joints": Vec::from_iter((0..12).rev())}));
    file.push("nodes", json!({"mesh": 0, "skin": 1}));
    assert_eq!(pose_len_and_heights(&file).1, [260.0; 3]);
}

#[test]
fn the_eight_largest_influences_are_kept() {
    let sets = [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]].map(|j: [u8; 4]| (j, j.map(f32::from)));
    let imported = read(skinned(&sets).glb());
    assert_eq!(imported.document.meshes[0].joints[..9], [11, 10, 9, 8, 7, 6, 5, 4, 11]);
    assert!(imported.warnings[0].contains("eight largest"));
}

#[test]
fn morph_weights_come_from_the_node_then_the_mesh() {
    let mut file = File::triangle();
    file.primitive()["targets"] = json!([{"NORMAL": 0}, {"POSITION": 0}]);
    let weights = |file: &File| read(file.glb()).document.nodes.remove(0).morph_weights;
    assert_eq!(read(file.glb()).document.meshes[0].morph_targets, [[[0.0; 3]; 3], TRIANGLE]);
    assert_eq!(weights(&file), [0.0, 0.0]);
    file.json["meshes"][0]["weights"] = json!([0.5, 1]);
    assert_eq!(weights(&file), [0.5, 1.0]);
    file.json["nodes"][0]["weights"] = json!([-1, 2]);
    assert_eq!(weights(&file), [-1.0, 2.0]);
}

#[test]
fn a_clip_sets_what_it_animates_and_keeps_the_rest() {
    let mut file = File::triangle();
    file.primitive()["targets"] = json!([{"POSITION": 0}]);
    file.json["nodes"][0]["scale"] = json!([2, 2, 2]);
    let times = file.floats("SCALAR", &[[0.0], [4.0]]);
    let moves = file.floats("VEC3", &[[0.0; 3], [8.0, 0.0, 0.0]]);
    let weights = file.accessor("SCALAR", U8, 2, &[0, 255]);
    file.json["accessors"][weights]["normalized"] = json!(true);
    file.json["animations"] = json!([{
        "name": "Slide",
        "samplers": [{"input": times, "output": moves}, {"input": times, "output": weights}],
        "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "translation"}},
            {"sampler": 1, "target": {"node": 0, "path": "weights"}},
        ],
    }]);

    let Asset { model, clips, .. } = Loader::new().load_bytes(&file.glb()).unwrap();
    let (clip, mut scene) = (&clips[0], Scene::new());
    assert_eq!((clip.name(), clip.duration()), ("Slide", 4.0));
    let moved = Affine3::from_translation(2.0 * Vec3::X) * Affine3::from_scale(Vec3::splat(2.0));
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.pose(id, |pose| clip.apply(1.0, pose)).unwrap();
    let instance = scene.instance(id).unwrap();
    assert_eq!(instance.node_transform(NodeId(0)), Ok(moved));
    let (_, triangle) = instance.parts().next().unwrap().triangles().next().unwrap();
    assert_eq!(triangle.corners, TRIANGLE.map(|p| moved.transform_point3(1.25 * Vec3::from(p))));

    file.json["animations"][0]["samplers"][0]["interpolation"] = json!("CUBICSPLINE");
    assert!(read(file.glb()).warnings[0].contains("animations[0]: channels[0]: 2 output values"));
}

#[test]
fn only_the_compact_layout_drops_keys_and_only_those_that_stand_still() {
    let bytes_and_last_x = |layout, step: f32| {
        let mut file = File::triangle();
        let keys = (0..100).map(|key| key as f32);
        let times = file.floats("SCALAR", &Vec::from_iter(keys.clone().map(|key| [key])));
        let moves =
            file.floats("VEC3", &Vec::from_iter(keys.map(|key| [1.0 + step * key, 0., 0.])));
        file.json["animations"] = json!([{
            "samplers": [{"input": times, "output": moves}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
        }]);
        let model = Loader::new().layout(layout).clips().load_bytes(&file.glb()).unwrap().model;
        let (clip, mut scene) = (model.clips().next().unwrap(), Scene::new());
        assert_eq!(clip.duration(), 99.0);
        let id = scene.insert(model.clone(), Affine3::IDENTITY).unwrap();
        scene.pose(id, |pose| clip.apply(99.0, pose)).unwrap();
        let transform = scene.instance(id).unwrap().node_transform(NodeId(0)).unwrap();
        (clip.as_bytes().len(), transform.translation.x)
    };
    let (bytes, x) = bytes_and_last_x(Layout::Compact, 5e-8);
    assert!(bytes < 200 && x == 1.0, "{bytes} {x}");
    for (layout, step) in [(Layout::Fast, 5e-8), (Layout::Compact, 1e-6)] {
        let (bytes, x) = bytes_and_last_x(layout, step);
        assert!(bytes > 1600 && x == 1.0 + step * 99.0, "{bytes} {x}");
    }
}
