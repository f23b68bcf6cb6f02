//! Files that were written in version 1 of the format. They and their answers never change.
//!
//! Those in `v1` are as the first release wrote them. Those in `v1-crc` end with a CRC. Those in
//! `v1-packed` have a packed skin. Those in `v1-details` have details, lines, points or shapes, and
//! their answers are known from what they were made of.
//!
//! The first line of an answer file describes the model. Each other line is a way to pick, a ray's
//! origin and direction, and then `miss`, or the hit's part, triangle and distance.

use std::fs;

use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::{Fingertip, FixedScene, Model, NodeId, PartId, Query, Ray, Snap};

use crate::support::eye::from_above;
use crate::support::{Baked, assert_close, assert_near, down, scene_of};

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

fn open(name: &str) -> Baked {
    Model::from_bytes(&*fs::read(format!("{FOLDER}/{name}.rpk")).unwrap().leak()).unwrap()
}

/// Its radii are 1 and 2, it has 48 sides, and a vertex's x and y are its UV.
#[test]
fn a_washer_keeps_its_details() {
    let (scene, camera) = (scene_of(open("v1-details/washer"), &[Affine3::IDENTITY]), from_above());
    let details = scene.details(&scene.pick(down(1.5, 0.1)).unwrap()).unwrap();
    assert_near(details.uv().unwrap().extend(0.0), [1.5, 0.1, 0.0], 1e-3);
    assert_eq!(details.face().unwrap().triangles().count(), 96);
    let part = details.part();
    assert_eq!((part.mesh_name(), part.material_name()), (Some("washer"), Some("brass")));
    assert_eq!((part.faces().unwrap().len(), part.creases().unwrap().count()), (4, 192));

    let finger = Fingertip::new(&camera, camera.cursor_at(Vec3::ZERO).unwrap(), 4.0).unwrap();
    let radius = scene.snap(finger, &[Snap::Center]).unwrap().circle.unwrap().radius;
    assert_close(radius, radius.round().clamp(1.0, 2.0), 1e-3);
}

#[test]
fn lines_and_points_keep_their_places() {
    for name in ["v1-details/lines-fast", "v1-details/lines-compact"] {
        let model = open(name);
        let [lines, points] = [0, 1].map(|part| model.part(PartId(part)).unwrap());
        assert_eq!((lines.lines().count(), points.points().count()), (2, 4));
        let places = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
        for (id, [start, end]) in lines.lines() {
            assert_near(start, places[2 * id as usize], 1e-4);
            assert_near(end, places[2 * id as usize + 1], 1e-4);
        }
        points.points().for_each(|(id, point)| assert_near(point, places[id as usize], 1e-4));
    }
}

/// A sphere, a box and a capsule, at x = -4, 0 and 4.
#[test]
fn shapes_keep_their_sizes() {
    let model = open("v1-details/shapes");
    for (x, y, top) in [(-4.0, 0.0, 1.0), (0.9, 1.9, 3.0), (4.0, 2.3, 0.4)] {
        assert_near(model.pick(down(x, y)).unwrap().point, [x, y, top], 1e-5);
    }
}
