//! A growable scene finds the memory for new vertices by itself.

use raypick::glam::{Affine3, Vec3};
use raypick::{Baker, NodeId, PartId, Scene};
use raypick_testkit::Mesh;

use crate::down;

fn top(scene: &Scene, x: f32) -> Option<f32> {
    scene.pick(down(x + 0.5, 0.25)).map(|hit| hit.point.z)
}

#[test]
fn each_instance_and_each_clone_has_its_own_vertices() {
    let (cube, mut scene) = (Mesh::cube(), Scene::new());
    let model = raypick::bake(Baker::new(&[cube.data().dynamic()])).unwrap();
    let [plain, posed, _] = [0.0, 5.0, 10.0]
        .map(|x| scene.insert(model.clone(), Affine3::from_translation(Vec3::X * x)).unwrap());
    let tops = |scene: &Scene| [0.0, 5.0, 10.0].map(|x| top(scene, x).unwrap());
    let lift = Affine3::from_translation(Vec3::Z * 4.0);
    scene.pose(posed, |pose| pose.set_local(NodeId(0), lift)).unwrap();

    let tall = cube.clone().map(|p| p.with_z(2.0 * p.z));
    for id in [plain, posed] {
        scene.set_vertices(id, PartId(0), &tall.positions).unwrap();
    }
    assert_eq!(tops(&scene), [2.0, 6.0, 1.0]);

    let mut clone = scene.clone();
    clone.move_vertices(posed, PartId(0), &[4, 5, 6, 7], &cube.positions[4..]).unwrap();
    clone.replace_model(plain, model).unwrap();
    assert_eq!([tops(&scene), tops(&clone)], [[2.0, 6.0, 1.0], [1.0, 5.0, 1.0]]);
}
