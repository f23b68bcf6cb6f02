//! Map coordinates.

use glam::DVec3;
use raypick_core::glam::Affine3;

use super::*;
use crate::{Loader, Scene};

const SITE: [f64; 3] = [500_000.05, 5_400_000.37, 300.01];

/// Checks where the triangle is, to a tenth of a millimetre, at the end of the clip if there is one.
#[track_caller]
fn assert_at(file: &File, place: impl Fn(DVec3) -> DVec3) {
    let (asset, mut scene) =
        (Loader::new().recenter().load_bytes(&file.glb()).unwrap(), Scene::new());
    let id = scene.insert(asset.model.clone(), Affine3::IDENTITY).unwrap();
    asset.clips.iter().for_each(|clip| scene.pose(id, |pose| clip.apply(1.0, pose)).unwrap());
    let part = scene.instance(id).unwrap().parts().next().unwrap();
    for (corner, given) in part.triangles().next().unwrap().1.corners.into_iter().zip(TRIANGLE) {
        let found = DVec3::from(asset.model.point_to_source(corner));
        let expected = place(given.map(f64::from).into());
        assert!(found.distance(expected) < 1e-4, "{found} is not {expected}");
    }
    assert_eq!(asset.warnings, [""; 0]);
}

#[test]
fn the_distance_may_be_in_any_node_or_in_the_vertices() {
    let (mut file, site) = (File::triangle(), DVec3::from(SITE));
    file.json["nodes"] = json!([{"mesh": 0, "translation": SITE}]);
    assert_at(&file, |point| point + site);
    let plain = Loader::new().load_bytes(&file.glb()).unwrap();
    assert!(plain.model.origin() == [0.0; 3] && plain.warnings[0].contains("steps of 0.5"));

    let z_up = json!({"children": [1], "rotation": [-0.5, 0, 0, 0.5], "translation": [0.25, 0, 0]});
    let turned = |point: DVec3| DVec3::new(point.x + 0.25, point.z, -point.y);
    file.json["nodes"] = json!([z_up, {"children": [2], "translation": SITE}, {"mesh": 0}]);
    assert_at(&file, |point| turned(point + site));

    let mut file = File::with_positions(&TRIANGLE.map(|[x, y, z]| [x + 5e5, y + 54e5, z]));
    file.json["nodes"] = json!([z_up, {"mesh": 0}]);
    assert_at(&file, |point| turned(point + DVec3::new(5e5, 54e5, 0.0)));
}

#[test]
fn clips_follow_a_centre_near_or_far() {
    for (center, path) in
        [([1000.0, 0.0, 0.0], "translation"), (SITE, "translation"), (SITE, "scale")]
    {
        let mut file = File::triangle();
        file.json["extensions"] = json!({"CESIUM_RTC": {"center": center}});
        assert_at(&file, |point| point + DVec3::from(center));

        let times = file.floats("SCALAR", &[[0.0], [1.0]]);
        let values = file.floats("VEC3", &[[1.0; 3], [2.0; 3]]);
        file.json["animations"] = json!([{
            "samplers": [{"input": times, "output": values}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
        }]);
        let moved = |point: DVec3| if path == "scale" { 2.0 * point } else { point + 2.0 };
        assert_at(&file, |point| moved(point) + DVec3::from(center));
    }
}

#[test]
fn a_skin_follows_its_far_joints() {
    let mut file = deformation::skinned(&[([3, 0, 0, 0], [1.0, 0.0, 0.0, 0.0])]);
    (0..12).for_each(|joint| file.json["nodes"][joint]["translation"] = json!(SITE));
    assert_at(&file, |point| point + DVec3::from(SITE));
}
