//! Files that were written in version 1 of the format. They and their answers never change.
//!
//! Those in `v1` are as the first release wrote them. Those in `v1-crc` end with a CRC. Those in
//! `v1-packed` have a packed skin.
//!
//! The first line of an answer file describes the model. Each other line is a way to pick, a ray's
//! origin and direction, and then `miss`, or the hit's part, triangle and distance.

use std::fs;

use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::{FixedScene, Model, NodeId, Query, Ray};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden");
const NAMES: [&str; 11] = [
    "v1/arm-fast",
    "v1/arm-compact",
    "v1/arm-spheres-only",
    "v1/limb-fast",
    "v1/limb-compact",
    "v1/blob-spheres",
    "v1-crc/arm-fast",
    "v1-crc/arm-compact",
    "v1-crc/arm-spheres-only",
    "v1-packed/limb",
    "v1-packed/limb-morphs",
];

#[test]
fn version_1_files_open_whole_and_give_their_hits() {
    for name in NAMES {
        let bytes = fs::read(format!("{FOLDER}/{name}.rpk")).unwrap();
        let answers = fs::read_to_string(format!("{FOLDER}/{name}.txt")).unwrap();
        let model = Model::from_bytes(&bytes[..]).unwrap();
        let (description, picks) = answers.split_once('\n').unwrap();
        assert_eq!(describe(model), description, "{name}");
        assert_eq!(picks.lines().count(), 120, "{name}");
        picks.lines().for_each(|line| check_pick(model, line, name));
    }
}

fn describe(model: Model<&[u8]>) -> String {
    let names: Vec<_> = model.nodes().map(|node| node.name()).collect();
    let triangles: Vec<_> = model.parts().map(|part| part.triangles().count()).collect();
    let (spheres, pose) = (model.sphere_count(), model.pose_len());
    format!("nodes {names:?}, triangles {triangles:?}, spheres {spheres}, pose {pose}")
}

fn check_pick(model: Model<&[u8]>, line: &str, name: &str) {
    let words: Vec<_> = line.split(' ').collect();
    let number = |index: usize| words[index].parse::<f32>().unwrap();
    let query = Query::new(Ray::new([1, 2, 3].map(number), [4, 5, 6].map(number)).unwrap());

    let mut pose = vec![0; model.pose_len()];
    let mut scene = FixedScene::<1>::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    if words[0] == "posed" {
        scene.set_pose_buffer(id, &mut pose).unwrap();
        scene.pose(id, |pose| bend(model, pose)).unwrap();
    }

    let Some(hit) = scene.pick(if words[0] == "spheres" { query.spheres() } else { query }) else {
        return assert_eq!(words[7], "miss", "{name}: {line}");
    };
    let triangle = hit.triangle.map_or("-".into(), |index| index.to_string());
    assert_eq!([hit.part.0.to_string(), triangle], words[7..9], "{name}: {line}");
    assert!((hit.distance - number(9)).abs() <= 1e-5 * number(9), "{name}: {line}: {hit:?}");
}

/// Turns the middle node, and sets every morph weight to a half.
fn bend(model: Model<&[u8]>, pose: &mut raypick_core::Pose<'_>) -> raypick_core::Result<()> {
    let turn = Mat3::from_cols(Vec3::new(0.8, 0.6, 0.0), Vec3::new(-0.6, 0.8, 0.0), Vec3::Z);
    let middle = model.node(NodeId((model.nodes().len() as u32 - 1) / 2)).unwrap();
    pose.set_local(middle.id(), middle.local_transform() * Affine3::from_mat3(turn))?;
    model.nodes().try_for_each(|node| {
        pose.set_morph_weights(node.id(), &vec![0.5; node.morph_weight_count()])
    })
}
