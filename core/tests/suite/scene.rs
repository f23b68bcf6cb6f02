//! Scenes: nothing is stale after a change, and a refused change changes nothing.

use raypick_core::glam::{Affine3, Mat4, Vec3};
use raypick_core::{Baker, Error, FixedScene, InstanceId, Layout, NodeData, NodeId, Query};
use raypick_testkit::{Mesh, Random};

use crate::support::rig::{Rig, any_transform, precise, solid_transform};
use crate::support::stage::Stage;
use crate::support::*;

/// What an instance should be.
struct Record {
    id: InstanceId,
    rig: Rig,
    transform: Affine3,
    visible: bool,
}

struct Editor {
    stage: Stage,
    records: Vec<Record>,
    models: [(Rig, Baked); 2],
    random: Random,
}

impl Editor {
    fn new(seed: u64) -> Self {
        let mut random = Random(seed);
        let mut pair = Rig::random(&mut random, 5);
        pair.meshes = vec![square(); 3];
        let models =
            [Rig::of(Mesh::cube()), pair].map(|rig| (rig.clone(), rig.bake(|baker| baker)));
        Self { stage: Stage::empty(Layout::Fast), records: Vec::new(), models, random }
    }

    /// One edit of several changes, which tend towards `size` instances.
    fn edit(&mut self, size: usize) {
        let Self { stage: Stage { scene, .. }, records, models, random } = self;
        let changes = [1, 1, 3, 30][random.below(4)];
        scene.edit(|edit| {
            for _ in 0..changes {
                let (transform, which) =
                    (any_transform(random, 8.0), random.below(records.len().max(1)));
                match random.below(3) {
                    _ if records.is_empty() && size == 0 => {}
                    0 if !records.is_empty() => {
                        edit.set_transform(records[which].id, transform).unwrap();
                        records[which].transform = transform;
                    }
                    _ if records.len() < size => {
                        let (rig, model) = models[random.below(2)].clone();
                        let id = edit.insert(model, transform).unwrap();
                        records.push(Record { id, rig, transform, visible: true });
                    }
                    _ => drop(edit.remove(records.swap_remove(which).id).unwrap()),
                }
            }
        });
        let which = random.below(records.len().max(1));
        let Some(Record { id, rig, visible, .. }) = records.get_mut(which) else { return };
        *visible = random.below(4) > 0;
        scene.set_visible(*id, *visible).unwrap();
        if scene.pose(*id, |_| Ok(())) == Err(Error::NoPoseBuffer) {
            scene.set_pose_buffer(*id, pose_buffer(*scene.instance(*id).unwrap().model())).unwrap();
        }
        let bone = random.below(rig.bones.len());
        rig.bones[bone].local = solid_transform(random, 3.0);
        scene.pose(*id, |pose| pose.set_local(NodeId(bone as u32), rig.bones[bone].local)).unwrap();
    }

    /// Returns how many rays hit.
    fn check(&mut self, rays: usize, grazing: &mut CloseCalls) -> usize {
        let Self { stage, records, random, .. } = self;
        assert_eq!(
            (stage.scene.len(), stage.scene.instances().count()),
            (records.len(), records.len())
        );
        let faces = records.iter().flat_map(|record| {
            let transform = precise(&record.transform);
            record
                .rig
                .faces(record.id)
                .into_iter()
                .map(move |face| (face.moved(&transform), record.visible))
        });
        let bounds = stage.scene.bounds();
        stage.reference.faces.clear();
        for (face, visible) in faces {
            let corner = face.corners[0].as_vec3();
            assert!(corner.cmpge(bounds.min).all() && corner.cmple(bounds.max).all());
            stage.reference.faces.extend(visible.then_some(face));
        }
        if stage.reference.faces.is_empty() {
            assert_eq!(all_hits(&stage.scene, down(0.0, 0.0)), []);
            return 0;
        }
        stage.check_rays(random, rays, grazing)
    }
}

#[test]
fn every_pick_is_right_after_random_edits() {
    let (mut editor, mut hitting, mut grazing) = (Editor::new(1), 0, CloseCalls::default());
    // Across the size of one node, up to the capacity, and back to nothing.
    for size in [3, 9, 160, 70, 8, 0, 40] {
        for _ in 0..effort(80) {
            editor.edit(size);
            hitting += editor.check(20, &mut grazing);
        }
    }
    assert!(hitting > 50 * effort(80), "{hitting}");
    grazing.assert_at_most_percent(5);
}

#[test]
fn every_instance_is_found_as_a_row_is_added_and_moved_one_at_a_time() {
    let (model, mut scene) = (model_of(&square(), Layout::Fast), FixedScene::<200>::new());
    let mut places: Vec<(InstanceId, f32)> = Vec::new();
    for step in 0..effort(600) {
        let x = 3.0 * step as f32;
        if places.len() < effort(200) {
            places.push((scene.insert(model, shift(x, 0.0, 0.0)).unwrap(), x));
        } else {
            let moved = &mut places[step * 7 % effort(200)];
            scene.set_transform(moved.0, shift(x, 0.0, 0.0)).unwrap();
            moved.1 = x;
        }
        for (id, x) in &places {
            assert_eq!(scene.pick(down(*x, 0.5)).map(|hit| hit.instance), Some(*id));
        }
    }
}

#[test]
fn a_refused_change_leaves_the_scene_as_it_was() {
    let (model, mut scene) = (model_of(&square(), Layout::Fast), FixedScene::<12>::new());
    let stale = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.remove(stale).unwrap();
    let ids: Vec<_> =
        (0..12).map(|z| scene.insert(model, shift(0.0, 0.0, -z as f32)).unwrap()).collect();
    assert_eq!(ids[0].index(), stale.index());
    scene.set_pose_buffer(ids[0], pose_buffer(model)).unwrap();
    scene.pose(ids[0], |pose| pose.set_local(NodeId(0), shift(0.0, 0.0, 2.0))).unwrap();
    let before = (all_hits(&scene, down(0.5, 0.25)), scene.bounds());

    assert_eq!(scene.insert(model, Affine3::IDENTITY), Err(Error::SceneFull));
    for id in
        [stale, InstanceId::NONE, InstanceId::from_bits(0), InstanceId::from_bits(1 << 32 | 12)]
    {
        let results = [
            scene.remove(id).map(drop),
            scene.set_transform(id, Affine3::IDENTITY),
            scene.set_visible(id, false),
            scene.set_layers(id, 0),
            scene.pose(id, |_| Ok(())),
            scene.set_pose_buffer(id, pose_buffer(model)),
            scene.take_pose_buffer(id).map(drop),
            scene.instance(id).map(drop),
        ];
        assert_eq!(results, [Err(Error::StaleId); 8]);
    }
    let id = ids[0];
    assert_refused(scene.set_transform(id, shift(f32::NAN, 0.0, 0.0)), "NaN");
    assert_refused(
        scene.set_transform(id, Mat4::from(shift(1.0, 0.0, 0.0)).transpose()),
        "transposed",
    );
    assert_eq!(scene.pose(ids[1], |_| Ok(())), Err(Error::NoPoseBuffer));
    let (needed, given) = (model.pose_len(), model.pose_len() - 1);
    assert_eq!(
        scene.set_pose_buffer(id, &mut pose_buffer(model)[1..]),
        Err(Error::BufferSize { needed, given })
    );
    assert_eq!(
        scene.pose(id, |pose| pose.set_local(NodeId(1), Affine3::IDENTITY)),
        Err(Error::NoSuchNode(1))
    );
    assert_refused(
        scene.pose(id, |pose| pose.set_in_model(NodeId(0), scale(f32::INFINITY, 1.0, 1.0))),
        "infinity",
    );
    assert_refused(
        scene.pose(id, |pose| pose.set_morph_weights(NodeId(0), &[1.0])),
        "0 are needed",
    );
    assert_eq!((all_hits(&scene, down(0.5, 0.25)), scene.bounds()), before);
    assert_eq!((before.0.len(), before.0[0].distance), (12, 8.0));

    // A refused insertion takes no slot.
    scene.remove(ids[5]).unwrap();
    assert_refused(scene.insert(model, Affine3::NAN), "NaN");
    assert_eq!(scene.insert(model, Affine3::IDENTITY).map(InstanceId::index), Ok(5));
}

#[test]
fn a_reused_slot_keeps_nothing_of_its_last_instance() {
    let (model, mut scene) = (model_of(&square(), Layout::Fast), FixedScene::<1>::new());
    let old = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.set_pose_buffer(old, pose_buffer(model)).unwrap();
    scene.pose(old, |pose| pose.set_local(NodeId(0), shift(9.0, 0.0, 0.0))).unwrap();
    scene.set_visible(old, false).and(scene.set_layers(old, 2)).unwrap();
    scene.remove(old).unwrap();
    assert!(scene.is_empty() && scene.bounds().is_empty());

    let new = scene.insert(model, Affine3::IDENTITY).unwrap();
    assert_eq!(
        scene.pick(Query::new(down(0.5, 0.25)).layers(1)).map(|hit| hit.instance),
        Some(new)
    );
    assert_eq!((InstanceId::from_bits(new.to_bits()), new == old), (new, false));
}

#[test]
fn an_id_from_a_scene_with_another_model_or_history_is_stale() {
    let made = (0..200).map(|nth| {
        let (mesh, name) = (soup(vec![Vec3::AXES; 1 + nth % 5]), "four".repeat(nth / 5 % 2));
        let nodes = vec![NodeData::new(&name).mesh(0); 1 + nth / 10 % 4];
        let model = baked(Baker::new(&[mesh.data()]).nodes(&nodes));
        let mut scene = const { FixedScene::<1>::new() };
        for _ in 0..nth / 40 {
            scene.insert(model, Affine3::IDENTITY).and_then(|id| scene.remove(id)).unwrap();
        }
        (scene.insert(model, Affine3::IDENTITY).unwrap(), scene)
    });
    let (ids, scenes): (Vec<_>, Vec<_>) = made.unzip();
    for (own, mut scene) in scenes.into_iter().enumerate() {
        for id in ids.iter().enumerate().filter(|(nth, _)| *nth != own).map(|(_, id)| *id) {
            assert_refused(scene.instance(id), "stale");
            assert_refused(scene.set_transform(id, Affine3::IDENTITY), "stale");
            assert_refused(scene.remove(id), "stale");
        }
        scene.remove(ids[own]).unwrap();
    }
}

#[test]
fn scenes_that_are_filled_alike_share_ids_wherever_their_instances_are() {
    let rig = Rig::random(&mut Random(1), 6);
    let fill = |model, place| {
        let mut scene = scene_of(model, &[place; 3]);
        let second = scene.instances().nth(1).unwrap().id();
        scene.remove(second).and_then(|model| scene.insert(model, place)).unwrap();
        assert_refused(scene.instance(second), "stale");
        scene.instances().map(|instance| instance.id()).collect::<Vec<_>>()
    };
    let twin = rig.bake(|baker| baker.layout(Layout::Compact).spheres(3));
    assert_eq!(fill(rig.bake(|baker| baker), Affine3::IDENTITY), fill(twin, shift(1.0, 2.0, 3.0)));
}

#[test]
fn a_pose_keeps_what_it_does_not_set_until_it_is_reset() {
    let mut rig = Rig::of(square());
    rig.bones.push(rig.bones[0].clone());
    (rig.bones[0].parent, rig.bones[1].meshes) = (Some(1), 0..0);
    let (model, child, parent) = (rig.bake(|baker| baker), NodeId(0), NodeId(1));
    let mut scene = FixedScene::<2>::new();
    let [id, twin] = [0.0, 5.0].map(|x| scene.insert(model, shift(x, 0.0, 0.5)).unwrap());
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    let up = |z| shift(0.0, 0.0, z);
    let mut height_after =
        |change: &dyn Fn(&mut raypick_core::Pose<'_>) -> raypick_core::Result<()>| {
            scene.pose(id, change).unwrap();
            let height = scene.pick(down(0.5, 0.25)).unwrap().point.z;
            assert_eq!(scene.instance(id).unwrap().node_transform(child), Ok(up(height)));
            assert_eq!(
                scene.pick(down(5.5, 0.25)).map(|hit| (hit.instance, hit.point.z)),
                Some((twin, 0.5))
            );
            height - 0.5
        };
    assert_eq!(height_after(&|pose| pose.set_local(child, up(1.0))), 1.0);
    assert_eq!(height_after(&|pose| pose.set_local(parent, up(2.0))), 3.0);
    assert_eq!(height_after(&|pose| pose.set_in_model(child, up(7.0))), 7.0);
    assert_eq!(height_after(&|pose| pose.set_in_model(parent, up(4.0))), 7.0);
    assert_eq!(height_after(&|pose| pose.set_local(child, up(1.0))), 5.0);
    let afresh = |pose: &mut raypick_core::Pose<'_>| {
        pose.reset();
        pose.set_local(child, up(2.0))
    };
    assert_eq!(height_after(&afresh), 2.0);
    assert!(scene.take_pose_buffer(id).unwrap().is_some());
    assert_eq!(scene.pick(down(0.5, 0.25)).unwrap().point, Vec3::new(0.5, 0.25, 0.5));
}

#[test]
fn an_edit_that_fails_halfway_leaves_nothing_stale() {
    let (model, mut scene) = (model_of(&square(), Layout::Fast), FixedScene::<20>::new());
    let id = (0..20).map(|_| scene.insert(model, Affine3::IDENTITY).unwrap()).last().unwrap();
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    let failed = scene.pose(id, |pose| {
        pose.set_local(NodeId(0), shift(50.0, 0.0, 0.0))?;
        pose.set_local(NodeId(7), Affine3::IDENTITY)
    });
    assert_eq!(failed, Err(Error::NoSuchNode(7)));
    assert_eq!(scene.pick(down(50.5, 0.25)).map(|hit| hit.instance), Some(id));
}
