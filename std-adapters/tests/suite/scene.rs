//! The scene that grows.

use raypick::glam::{Affine3, Vec3};
use raypick::{Aabb, InstanceId, Model, NodeId, Scene};
use raypick_testkit::{Mesh, Random};

use crate::{down, model_of};

#[test]
fn it_can_be_cloned_sent_and_shared_and_a_clone_has_its_own_pose() {
    fn owned<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let (model, mut scene): (Model, Scene) = owned((model_of(&Mesh::cube()), Scene::new()));
    let id = scene.insert(model.clone(), Affine3::IDENTITY).unwrap();
    let raise = |scene: &mut Scene, z| {
        scene
            .pose(id, |pose| pose.set_local(NodeId(0), Affine3::from_translation(Vec3::Z * z)))
            .unwrap();
    };
    raise(&mut scene, 2.0);
    let clone = scene.clone();
    raise(&mut scene, 4.0);
    let distances = [clone, scene].map(|scene| {
        assert_eq!(
            scene.instance(id).unwrap().model().as_bytes().as_ptr(),
            model.as_bytes().as_ptr()
        );
        std::thread::spawn(move || scene.pick(down(0.1, 0.2)).unwrap().distance).join().unwrap()
    });
    assert_eq!(distances, [7.0, 5.0]);
}

#[test]
fn a_clone_shares_ids_until_it_is_filled_differently() {
    fn has<S: raypick::Storage>(scene: &raypick_core::Scene<S>, id: raypick::InstanceId) -> bool {
        scene.instance(id).is_ok()
    }
    let add = |scene: &mut Scene, mesh| scene.insert(model_of(&mesh), Affine3::IDENTITY).unwrap();
    let mut original = Scene::new();
    let kept = add(&mut original, Mesh::cube());
    let mut clone = original.clone();
    let ids = [kept, add(&mut original, Mesh::cube()), add(&mut clone, Mesh::icosphere(1))];
    assert_eq!(ids.map(|id| has(&original, id)), [true, true, false]);
    assert_eq!(ids.map(|id| has(&clone, id)), [true, false, true]);
}

#[test]
fn thousands_that_come_wander_and_go_are_picked_as_each_alone_would_be() {
    let (model, mut scene, mut random) = (model_of(&Mesh::cube()), Scene::new(), Random(1));
    let (mut places, mut hits) = (Vec::<(InstanceId, Affine3)>::new(), 0);
    for frame in 0..40 {
        for _ in 0..if frame < 20 { 150 } else { 0 } {
            let place = Affine3::from_mat3_translation(random.rotation(), random.in_cube(30.0));
            places.push((scene.insert(model.clone(), place).unwrap(), place));
        }
        scene.edit(|edit| {
            for _ in 0..50 {
                edit.remove(places.swap_remove(random.below(places.len())).0).unwrap();
            }
            for (id, place) in places.iter_mut().step_by(1 + frame % 7) {
                place.translation += random.in_cube(3.0);
                edit.set_transform(*id, *place).unwrap();
            }
        });
        places.sort_by_key(|(id, _)| id.index());
        for ray in (0..10).map(|_| random.ray_at(&Aabb::new([-30.0; 3], [30.0; 3]))) {
            let alone = |(id, place): &(InstanceId, Affine3)| {
                Some((*id, model.pick_at(*place, ray).unwrap()?.distance))
            };
            let expected = places.iter().filter_map(alone).min_by(|a, b| a.1.total_cmp(&b.1));
            assert_eq!(scene.pick(ray).map(|hit| (hit.instance, hit.distance)), expected);
            hits += usize::from(expected.is_some());
        }
    }
    assert!(hits > 150 && scene.len() == places.len(), "{hits}");
}

#[test]
fn all_hits_are_returned_however_many() {
    let (model, mut scene) = (model_of(&Mesh::cube()), Scene::new());
    for nth in 0..150 {
        scene
            .insert(model.clone(), Affine3::from_translation(Vec3::NEG_Z * 4.0 * nth as f32))
            .unwrap();
    }
    let distances = raypick::pick_all(&scene, down(0.5, 0.25)).into_iter().map(|hit| hit.distance);
    assert!(distances.eq((0..300).map(|nth| 9.0 + 2.0 * nth as f32)));
}
