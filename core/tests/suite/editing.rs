//! What an editor does to a large model: posing a few nodes or all, and switching parts off.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Camera, Error, Fingertip, FixedScene, IdPixel, InstanceId, Layout, NodeId, PartId, Query,
    Raster, Region, Viewport, look_at,
};
use raypick_testkit::{Mesh, Random};

use crate::support::reference::{Line, Reference};
use crate::support::rig::{Bone, Rig, precise, solid_transform};
use crate::support::stage::Stage;
use crate::support::*;

/// An instance, and what each of its parts should be.
struct Assembly {
    stage: Stage,
    id: InstanceId,
    rest: Rig,
    rig: Rig,
    transform: Affine3,
    layers: u32,
    parts: Vec<PartRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct PartRecord {
    node: u32,
    primitive: u32,
    visible: bool,
    layers: u32,
}

fn rigid(random: &mut Random, reach: f32) -> Affine3 {
    Affine3::from_mat3_translation(random.rotation(), random.in_cube(reach))
}

/// A forest in which a parent may come before or after its child.
fn forest(random: &mut Random, bones: usize) -> Rig {
    let mut order: Vec<u32> = (0..bones as u32).collect();
    (1..bones).for_each(|nth| order.swap(nth, random.below(nth + 1)));
    let mut rig = Rig { meshes: vec![square().map(|p| p * 0.3); 2], bones: Vec::new() };
    rig.bones.resize(bones, Bone { parent: None, local: Affine3::IDENTITY, meshes: 0..0 });
    for (nth, bone) in order.iter().enumerate() {
        let parent = (nth > 0 && random.below(4) > 0).then(|| order[random.below(nth)]);
        let meshes = 0..[1, 1, 1, 0, 2][if nth == 0 { 0 } else { random.below(5) }];
        rig.bones[*bone as usize] = Bone { parent, local: rigid(random, 1.5), meshes };
    }
    rig.meshes[1] = rig.meshes[1].clone().map(|p| p + Vec3::Z * 0.1);
    rig
}

impl Assembly {
    fn new(random: &mut Random, bones: usize, layout: Layout) -> Self {
        let (rig, mut stage) = (forest(random, bones), Stage::empty(layout));
        let (model, transform) = (rig.bake(|it| it.layout(layout)), solid_transform(random, 2.0));
        let id = stage.scene.insert(model, transform).unwrap();
        stage.scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        let parts = model.parts().map(|part| PartRecord {
            node: part.node().0,
            primitive: part.primitive(),
            visible: true,
            layers: 0,
        });
        Self { stage, id, rest: rig.clone(), rig, transform, layers: 1, parts: parts.collect() }
    }

    fn parts_under(&mut self, top: u32) -> impl Iterator<Item = &mut PartRecord> {
        let parent = |node: &u32| self.rig.bones[*node as usize].parent;
        let is_under = move |node| std::iter::successors(Some(node), parent).any(|it| it == top);
        self.parts.iter_mut().filter(move |part| is_under(part.node))
    }

    fn change(&mut self, random: &mut Random) {
        let (scene, id, bones) = (&mut self.stage.scene, self.id, self.rig.bones.len());
        let (node, part) = (random.below(bones) as u32, random.below(self.parts.len()));
        let (visible, layers) = (random.below(3) > 0, random.below(8) as u32);
        match random.below(12) {
            0 => {
                scene.set_part_visible(id, PartId(part as u32), visible).unwrap();
                self.parts[part].visible = visible;
            }
            1 => {
                scene.set_part_layers(id, PartId(part as u32), layers).unwrap();
                self.parts[part].layers = layers;
            }
            2 => {
                scene.set_node_visible(id, NodeId(node), visible).unwrap();
                self.parts_under(node).for_each(|part| part.visible = visible);
            }
            3 => {
                scene.set_node_layers(id, NodeId(node), layers).unwrap();
                self.parts_under(node).for_each(|part| part.layers = layers);
            }
            4 => {
                scene.set_layers(id, layers).unwrap();
                self.layers = layers;
            }
            5 if random.below(4) == 0 => {
                scene.pose(id, |pose| Ok::<_, Error>(pose).map(|pose| pose.reset())).unwrap();
                self.rig = self.rest.clone();
            }
            _ => {
                let (moves, reach) = ([1, 1, 1, 3, 8, bones][random.below(6)], [1.0, 3.0]);
                let reach = reach[random.below(2)];
                let posed = scene.pose(id, |pose| {
                    (0..moves).try_for_each(|_| {
                        let node = random.below(bones);
                        self.rig.bones[node].local = rigid(random, reach);
                        pose.set_local(NodeId(node as u32), self.rig.bones[node].local)
                    })
                });
                posed.unwrap();
            }
        }
    }

    /// Returns how many rays hit.
    fn check(&mut self, random: &mut Random, grazing: &mut CloseCalls) -> usize {
        let Self { stage, id, rig, parts, .. } = self;
        let instance = stage.scene.instance(*id).unwrap();
        let found = instance.parts().map(|part| (part.is_visible(), part.layers()));
        assert!(found.eq(parts.iter().map(|part| (part.visible, part.layers))));

        let (transform, wanted) = (precise(&self.transform), [!0, 1, 2, 6][random.below(4)]);
        let faces = rig.faces(*id).into_iter().map(|face| face.moved(&transform));
        stage.reference.faces = faces.collect();
        let is_found = |part: &PartRecord| {
            part.visible && wanted & if part.layers == 0 { self.layers } else { part.layers } != 0
        };
        let shown = stage.reference.faces.iter().filter(|face| {
            let at = parts.binary_search_by_key(&(face.part.1, face.part.2), |part| {
                (part.node, part.primitive)
            });
            is_found(&parts[at.unwrap()])
        });
        let shown = Reference { faces: shown.cloned().collect(), slack: stage.reference.slack };

        let mut hitting = 0;
        for _ in 0..8 {
            let query = stage.aim(random);
            let hits = all_hits(&stage.scene, Query::new(query).layers(wanted));
            if let Some(crossings) = grazing.judged(shown.cross(&Line::from(query), &[])) {
                shown.assert_same(&hits, &crossings);
                hitting += usize::from(!hits.is_empty());
            }
            let spheres = all_hits(&stage.scene, Query::new(query).layers(wanted).spheres());
            assert!(spheres.iter().all(|hit| is_found(&parts[hit.part.0 as usize])));
            assert!(hits.iter().all(|hit| spheres.iter().any(|sphere| sphere.part == hit.part)));
        }

        let camera = camera_at(300.0);
        let everything = Region::rectangle(&camera, [0.0; 2], [100.0; 2]).unwrap();
        let mut selected = vec![false; parts.len()];
        let query = Query::new(everything).layers(wanted);
        stage.scene.select(query, |_, part| selected[part.id().0 as usize] = true);
        assert!(parts.iter().map(is_found).eq(selected));
        hitting
    }
}

fn camera_at(height: f32) -> Camera {
    let view = look_at([0.0, 0.0, height], Vec3::ZERO, Vec3::Y).unwrap();
    Camera::perspective(Viewport::new(100.0, 100.0), view, 0.8, 0.1, 1000.0).unwrap()
}

#[test]
fn every_pick_is_right_after_random_poses_and_changes_to_parts() {
    let (random, mut hitting, mut grazing) = (&mut Random(13), 0, CloseCalls::default());
    for (bones, layout) in [1, 7, 12, 70, 300, 300].into_iter().zip(LAYOUTS.into_iter().cycle()) {
        let mut assembly = Assembly::new(random, bones, layout);
        for _ in 0..effort(160) {
            assembly.change(random);
            hitting += assembly.check(random, &mut grazing);
        }
    }
    assert!(hitting > 6 * effort(160), "{hitting}");
    grazing.assert_at_most_percent(5);
}

#[test]
fn every_part_is_found_once_a_pose_has_spread_a_heap_of_any_size() {
    let place = |nth: u32| shift(3.0 * (nth * 37 % 23) as f32, 3.0 * (nth / 23) as f32, 0.0);
    for count in (2..effort(140) as u32).chain([effort(4700) as u32]) {
        let mut rig = Rig::of(square());
        rig.bones.resize(count as usize, rig.bones[0].clone());
        let model = rig.bake(|baker| baker);
        let mut scene = scene_of(model, &[Affine3::IDENTITY]);
        let id = scene.instances().next().unwrap().id();
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        scene.set_part_visible(id, PartId(0), false).unwrap();
        let posed =
            scene.pose(id, |it| (0..count).try_for_each(|n| it.set_local(NodeId(n), place(n))));
        posed.unwrap();
        // One at a time, these must find their way through the new tree.
        scene.set_part_visible(id, PartId(0), true).unwrap();
        scene.pose(id, |pose| pose.set_local(NodeId(count / 2), place(count))).unwrap();
        for nth in 0..count {
            let Vec3 { x, y, .. } = place(if nth == count / 2 { count } else { nth }).translation;
            let hit = scene.pick(down(x + 0.5, y));
            assert_eq!(hit.map(|hit| hit.node), Some(NodeId(nth)), "of {count}");
        }
    }
}

#[test]
fn an_invisible_part_is_neither_found_on_the_screen_nor_in_the_way() {
    let mut rig = Rig::of(square());
    rig.bones.push(Bone { local: shift(0.0, 0.0, 1.0), ..rig.bones[0].clone() });
    let (model, camera) = (rig.bake(|baker| baker), camera_at(10.0));
    let mut scene = FixedScene::<1>::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    for (visible, layers, expected) in [(true, 0, 1), (false, 0, 0), (true, 2, 0), (true, 3, 1)] {
        scene.set_part_visible(id, PartId(1), visible).unwrap();
        scene.set_part_layers(id, PartId(1), layers).unwrap();
        let (raster, mut pixels) = (Raster::new(&camera), vec![IdPixel::EMPTY; 100 * 100]);
        let drawn = scene.draw_ids(Query::new(raster).layers(1), &mut pixels).unwrap();
        let beside = Fingertip::new(&camera, [66.0, 50.0], 10.0).unwrap();
        let hits = [drawn.pick([52.5, 45.5]), scene.touch(Query::new(beside).layers(1))];
        assert_eq!(hits.map(|hit| hit.map(|hit| hit.part)), [Some(PartId(expected)); 2]);
    }
}

#[test]
fn a_refused_change_to_a_part_changes_nothing() {
    let (model, mut scene) = (model_of(&square(), Layout::Fast), FixedScene::<1>::new());
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    assert_eq!(scene.set_part_visible(id, PartId(0), false), Err(Error::NoPoseBuffer));
    assert_eq!(scene.set_node_layers(id, NodeId(0), 2), Err(Error::NoPoseBuffer));
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    assert_refused(scene.set_part_layers(id, PartId(1), 2), "no part 1");
    assert_refused(scene.set_node_visible(id, NodeId(1), false), "no node 1");
    assert_refused(scene.set_part_visible(InstanceId::NONE, PartId(0), false), "stale");
    assert!(scene.pick_any(Query::new(down(0.5, 0.25)).layers(1)));
    assert!(!scene.pick_any(Query::new(down(0.5, 0.25)).layers(2)));
}

#[test]
fn another_model_keeps_the_instance_and_starts_at_rest() {
    let (flat, cube) = (model_of(&square(), Layout::Fast), model_of(&Mesh::cube(), Layout::Fast));
    let large = forest(&mut Random(1), 9).bake(|baker| baker);
    let mut scene = FixedScene::<20>::new();
    let ids: Vec<_> =
        (0..20).map(|x| scene.insert(flat, shift(3.0 * x as f32, 0.0, 2.0)).unwrap()).collect();
    let (id, ray) = (ids[5], Query::new(down(15.5, 0.25)).layers(4));
    let found = |scene: &FixedScene<'_, 20>| scene.pick(ray).map(|hit| (hit.instance, hit.point.z));
    scene.set_layers(id, 4).and(scene.set_pose_buffer(id, pose_buffer(flat))).unwrap();
    scene.pose(id, |pose| pose.set_local(NodeId(0), shift(0.0, 0.0, 5.0))).unwrap();

    let (needed, given) = (large.pose_len(), flat.pose_len());
    assert_eq!(scene.replace_model(id, large).map(drop), Err(Error::BufferSize { needed, given }));
    assert_eq!(found(&scene), Some((id, 7.0)));

    scene.set_part_visible(id, PartId(0), false).unwrap();
    assert_eq!(scene.replace_model(id, cube).unwrap().as_bytes(), flat.as_bytes());
    assert_eq!(found(&scene), Some((id, 3.0)));
    scene.pose(id, |pose| pose.set_local(NodeId(0), shift(0.0, 0.0, 1.0))).unwrap();
    assert_eq!(found(&scene), Some((id, 4.0)));
}

#[test]
fn an_edit_reads_what_it_has_set() {
    let (model, mut scene) = (model_of(&square(), Layout::Fast), FixedScene::<20>::new());
    let id = scene.edit(|edit| {
        assert!(edit.is_empty() && edit.bounds().is_empty());
        let id = (0..20).map(|_| edit.insert(model, Affine3::IDENTITY).unwrap()).last().unwrap();
        edit.set_layers(id, 6).and(edit.set_visible(id, false)).unwrap();
        edit.set_transform(id, shift(40.0, 0.0, 0.0)).unwrap();
        let instance = edit.instance(id).unwrap();
        assert_eq!((instance.layers(), instance.is_visible()), (6, false));
        assert_eq!((edit.len(), edit.instances().count()), (20, 20));
        assert_near(edit.bounds().max, [41.0, 1.0, 0.0], 1e-3);
        edit.set_visible(id, true).and(edit.set_transform(id, shift(9.0, 0.0, 0.0))).unwrap();
        id
    });
    assert_eq!(scene.pick(down(9.5, 0.25)).map(|hit| hit.instance), Some(id));
}
