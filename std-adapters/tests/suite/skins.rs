//! A scene keeps the boxes of its skins between queries, and that changes no answer.

use raypick::glam::{Affine3, Vec3};
use raypick::{InstanceId, NodeId, Ray, Scene};
use raypick_core::{FixedScene, Model};
use raypick_testkit::{Limb, Random};

fn set_pose<S: raypick::Storage>(
    scene: &mut raypick_core::Scene<S>,
    id: InstanceId,
    locals: &[Affine3],
) {
    let mut nodes = (0..).map(NodeId).zip(locals);
    scene.pose(id, |pose| nodes.try_for_each(|(node, it)| pose.set_local(node, *it))).unwrap();
}

#[test]
fn picks_are_those_of_a_scene_that_keeps_nothing() {
    // Together they have more nodes than are kept.
    const INSTANCES: usize = 8;
    let (limb, mut random) = (Limb::new(6, 60, 40), Random(5));
    let model = limb.with_baker(raypick::bake).unwrap();
    let mut buffers = vec![vec![0; model.pose_len()]; INSTANCES];
    let (mut scene, mut plain) = (Scene::new(), FixedScene::<INSTANCES>::new());
    let mut ids = Vec::new();
    for (nth, buffer) in buffers.iter_mut().enumerate() {
        let place = Affine3::from_translation(Vec3::Z * nth as f32);
        ids.push(scene.insert(model.clone(), place).unwrap());
        let id = plain.insert(Model::from_bytes(model.as_bytes()).unwrap(), place).unwrap();
        plain.set_pose_buffer(id, buffer).unwrap();
    }

    let mut hits = 0;
    for round in 0..12 {
        let bounds = plain.bounds();
        let rays: Vec<Ray> = (0..300).map(|_| random.ray_at(&bounds)).collect();
        let expected: Vec<_> = rays.iter().map(|ray| plain.pick(*ray)).collect();
        hits += expected.iter().flatten().count();
        // Threads fill it, and one then reads it.
        assert_eq!(raypick::pick_many(&scene, &rays), expected, "round {round}");
        assert!(rays.iter().map(|ray| scene.pick(*ray)).eq(expected), "round {round}");

        if round % 4 == 3 {
            scene = scene.clone();
        }
        for id in ids.iter().filter(|id| (id.index() + round) % 3 != 0) {
            let locals = limb.bent(&mut random, 0.6);
            set_pose(&mut scene, *id, &locals);
            set_pose(&mut plain, *id, &locals);
        }
    }
    assert!(hits > 300, "{hits}");
}
