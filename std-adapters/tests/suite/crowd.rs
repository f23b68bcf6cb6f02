//! A scene of thousands, through long runs of moves, jumps, arrivals and departures.

use raypick::glam::{Affine3, Vec3};
use raypick::{InstanceId, Model, Query, Ray, Scene};
use raypick_testkit::{Mesh, Random};

/// What an instance should be.
struct Record {
    id: InstanceId,
    model: usize,
    transform: Affine3,
}

/// Mostly in one cube, but also in a heap, in a plane, on a line, and very far away.
fn place(random: &mut Random) -> Affine3 {
    let near = random.in_cube(30.0);
    let position = match random.below(20) {
        0 => Vec3::ZERO,
        1 => near.with_y(0.0),
        2 => Vec3::X * 1.3_f32.powi(random.below(40) as i32),
        3 => near * 1e3,
        _ => near,
    };
    Affine3::from_mat3_translation(random.rotation() * random.between(0.3, 2.0), position)
}

/// The scene must find what its instances do, when each is asked on its own.
fn check(scene: &Scene, models: &[Model], records: &[Record], random: &mut Random) {
    assert_eq!(scene.len(), records.len());
    for _ in 0..records.len().min(3) {
        let target = records[random.below(records.len())].transform.translation;
        let direction = random.direction();
        let ray = Ray::new(target - 40.0 * direction, direction).unwrap();
        let is_hit = |it: &&Record| models[it.model].pick_at(it.transform, ray).unwrap().is_some();
        let mut expected: Vec<_> = records.iter().filter(is_hit).map(|it| it.id).collect();
        let mut found: Vec<_> =
            raypick::pick_all(scene, ray).iter().map(|it| it.instance).collect();
        expected.sort();
        found.sort();
        found.dedup();
        assert!(!found.is_empty() && found == expected, "{found:?} is not {expected:?}");
    }
}

#[test]
fn every_instance_is_found_through_a_long_run_of_mixed_edits() {
    let meshes = [Mesh::cube(), Mesh::cube().map(|p| p * Vec3::new(4.0, 0.3, 0.3))];
    let models = meshes.map(|it| raypick::from_triangles(&it.positions, &it.indices).unwrap());
    let (random, mut scene, mut records) = (&mut Random(21), Scene::new(), Vec::<Record>::new());
    for size in [1500, 200, 5, 0, 3000, 3000, 40] {
        for _ in 0..60 {
            let changes = [1, 2, 30, records.len().abs_diff(size) / 3][random.below(4)];
            let (drift, kind) = ([0.0, 0.0, 0.3, 3.0][random.below(4)], random.below(5));
            scene.edit(|edit| {
                for record in records.iter_mut().filter(|_| drift > 0.0) {
                    record.transform.translation += random.in_cube(drift);
                    edit.set_transform(record.id, record.transform).unwrap();
                }
                for _ in 0..changes {
                    let (model, transform) = (random.below(2), place(random));
                    let (which, is_short) =
                        (random.below(records.len().max(1)), records.len() < size);
                    match (kind, records.get_mut(which)) {
                        (0, Some(record)) => {
                            edit.set_transform(record.id, transform).unwrap();
                            record.transform = transform;
                        }
                        (1, Some(record)) => {
                            edit.replace_model(record.id, models[model].clone()).unwrap();
                            record.model = model;
                        }
                        _ if is_short => {
                            let id = edit.insert(models[model].clone(), transform).unwrap();
                            records.push(Record { id, model, transform });
                        }
                        (_, Some(_)) => drop(edit.remove(records.swap_remove(which).id).unwrap()),
                        (_, None) => {}
                    }
                }
            });
            check(&scene, &models, &records, random);
        }
    }
}

#[test]
fn moves_in_one_edit_give_the_same_hits_as_moves_one_by_one() {
    let (mesh, random) = (Mesh::blob(200), &mut Random(22));
    let model = raypick::from_triangles(&mesh.positions, &mesh.indices).unwrap();
    let mut together = Scene::new();
    let ids: Vec<_> =
        (0..203).map(|_| together.insert(model.clone(), place(random)).unwrap()).collect();
    let (mut alone, mut hits) = (together.clone(), 0);
    for _ in 0..10 {
        // Among them are the identity, and transforms that shear, mirror and flatten.
        let transforms = ids.iter().map(|_| match (place(random), random.below(12)) {
            (_, 0) => Affine3::IDENTITY,
            (at, 1) => at * Affine3::from_scale(Vec3::new(1.0, 0.0, 1.0)),
            (at, 2..6) => Affine3::from_scale(random.in_cube(3.0)) * at,
            (at, _) => at,
        });
        let moves: Vec<_> = ids.iter().copied().zip(transforms).collect();
        together
            .edit(|edit| moves.iter().try_for_each(|it| edit.set_transform(it.0, it.1)))
            .unwrap();
        moves.iter().try_for_each(|it| alone.set_transform(it.0, it.1)).unwrap();
        for (_, at) in moves {
            let (target, direction) =
                (at.transform_point3(random.in_cube(1.0)), random.direction());
            let ray = Ray::new(target - 9.0 * direction, direction).unwrap();
            for query in [Query::new(ray), Query::new(ray).spheres()] {
                let found = raypick::pick_all(&together, query);
                assert_eq!(found, raypick::pick_all(&alone, query));
                hits += found.len();
            }
        }
    }
    assert!(hits > 4000, "{hits}");
}
