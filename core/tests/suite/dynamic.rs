//! Meshes that the program deforms answer as if they had just been baked.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Baker, Error, FixedScene, InstanceId, Layout, MeshData, Model, NodeId, PartId, Query, Ray,
};
use raypick_testkit::{Limb, Mesh, Random, bake, query_every_way, reseal};

use crate::support::rig::{Rig, any_transform, precise, solid_transform};
use crate::support::stage::Stage;
use crate::support::twins::assert_same_on_screen;
use crate::support::*;

const PART: PartId = PartId(0);
const STYLES: [fn(Baker<'_>) -> Baker<'_>; 2] = [|baker| baker, |baker| baker.quick()];

/// Off its alignment, and not zero.
fn dynamic_buffer(model: Baked) -> &'static mut [u8] {
    &mut vec![0xa5; model.dynamic_len() + 1].leak()[1..]
}

fn dynamic_model(mesh: &Mesh, style: fn(Baker<'_>) -> Baker<'_>) -> Baked {
    baked(style(Baker::new(&[mesh.data().dynamic()])))
}

fn alone(model: Baked) -> (FixedScene<'static, 8>, InstanceId) {
    let mut scene = FixedScene::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.set_pose_buffer(id, dynamic_buffer(model)).unwrap();
    (scene, id)
}

/// What an instance should be.
struct Expected {
    id: InstanceId,
    rig: Rig,
    transform: Affine3,
}

/// Instances of one dynamic model, beside a twin scene in which each is baked anew when it changes.
struct Studio {
    stage: Stage,
    twin: FixedScene<'static, 160>,
    model: Baked,
    rest: Rig,
    instances: Vec<Expected>,
}

impl Studio {
    fn new(
        random: &mut Random,
        rest: Rig,
        style: fn(Baker<'_>) -> Baker<'_>,
        count: usize,
    ) -> Self {
        let (model, fixed) = (rest.bake_with(|data| data.dynamic(), style), rest.bake(|it| it));
        let (mut stage, mut twin) = (Stage::empty(Layout::Fast), FixedScene::new());
        let instance = |_| {
            let transform = any_transform(random, 3.0);
            let id = stage.scene.insert(model, transform).unwrap();
            stage.scene.set_pose_buffer(id, dynamic_buffer(model)).unwrap();
            assert_eq!(twin.insert(fixed, transform), Ok(id));
            Expected { id, rig: rest.clone(), transform }
        };
        let instances = (0..count).map(instance).collect();
        Self { stage, twin, model, rest, instances }
    }

    /// One to three changes to an instance, in one edit.
    fn change(&mut self, random: &mut Random) {
        let nth = random.below(self.instances.len());
        let Expected { id, rig, transform } = &mut self.instances[nth];
        let parts: Vec<_> = rig.bones.iter().flat_map(|bone| bone.meshes.clone()).collect();
        self.stage.scene.edit(|edit| {
            for _ in 0..=random.below(3) {
                let part = random.below(parts.len());
                let (part, mesh) = (PartId(part as u32), parts[part] as usize);
                let (rest, now) = (&self.rest.meshes[mesh], &mut rig.meshes[mesh]);
                match random.below(16) {
                    0 => {
                        *transform = any_transform(random, 3.0);
                        edit.set_transform(*id, *transform)
                    }
                    1 | 2 => {
                        let (node, local) =
                            (random.below(rig.bones.len()), solid_transform(random, 1.5));
                        rig.bones[node].local = local;
                        edit.pose(*id, |pose| pose.set_local(NodeId(node as u32), local))
                    }
                    3 if random.below(3) == 0 => {
                        *rig = self.rest.clone();
                        edit.set_pose_buffer(*id, dynamic_buffer(self.model))
                    }
                    3..8 => {
                        now.positions = reshaped(rest, random);
                        edit.set_vertices(*id, part, &now.positions)
                    }
                    _ => {
                        let (indices, positions) = drag(now, random);
                        edit.move_vertices(*id, part, &indices, &positions)
                    }
                }
                .unwrap();
            }
        });
        self.twin.replace_model(*id, rig.bake(|baker| baker)).unwrap();
        self.twin.set_transform(*id, *transform).unwrap();
    }

    /// Returns how many queries found something.
    fn check(&mut self, random: &mut Random, grazing: &mut CloseCalls) -> usize {
        let Self { stage, twin, instances, .. } = self;
        stage.reference.faces.clear();
        for Expected { id, rig, transform } in instances {
            let (instance, transform) = (stage.scene.instance(*id).unwrap(), precise(transform));
            let mut kept = Vec::new();
            for (part, baked) in instance.parts().zip(twin.instance(*id).unwrap().parts()) {
                let [now, expected] = [part, baked].map(|part| {
                    let mut triangles: Vec<_> = part.triangles().collect();
                    triangles.sort_by_key(|(index, _)| *index);
                    triangles
                });
                assert_eq!(now, expected);
                let sphere = part.spheres().next();
                for corner in now.iter().flat_map(|(_, triangle)| triangle.corners) {
                    for bounds in [part.bounds(), instance.bounds(), stage.scene.bounds()] {
                        assert_near(corner.clamp(bounds.min, bounds.max), corner, 1e-5);
                    }
                    assert!(
                        sphere.is_some_and(|it| corner.distance(it.center) <= it.radius + 1e-5)
                    );
                }
                kept.extend(now.iter().map(|(nth, _)| (part.node().0, part.primitive(), *nth)));
            }
            // Degenerate triangles would make every ray near them too close to judge.
            let faces = rig.faces(*id).into_iter().filter(|face| {
                face.width() > 1e-5
                    || kept.binary_search(&(face.part.1, face.part.2, face.triangle)).is_ok()
            });
            stage.reference.faces.extend(faces.map(|face| face.moved(&transform)));
        }

        let found = assert_same_on_screen([&stage.scene, twin], random);
        if stage.reference.faces.is_empty() {
            return found;
        }
        for ray in (0..4).map(|_| stage.aim(random)) {
            let spheres = all_hits(&stage.scene, Query::new(ray).spheres());
            for hit in all_hits(&stage.scene, ray) {
                assert!(
                    spheres.iter().any(|it| (it.instance, it.part) == (hit.instance, hit.part))
                );
            }
        }
        found + stage.check_rays(random, 8, grazing)
    }
}

/// All of a mesh's vertices: shaken, moved away, partly crushed, or all in one place.
fn reshaped(rest: &Mesh, random: &mut Random) -> Vec<Vec3> {
    let (kind, offset) = (random.below(6), random.in_cube(1.5));
    let moved = |&p: &Vec3| match kind {
        0 => offset,
        1 if p.x > 0.0 => offset,
        2 => p * 0.3 + 2.0 * offset,
        3 => p.with_y(-p.y),
        _ => p + random.in_cube(0.1),
    };
    rest.positions.iter().map(moved).collect()
}

/// Moves a few vertices, some twice, and some onto a neighbour.
fn drag(mesh: &mut Mesh, random: &mut Random) -> (Vec<u32>, Vec<Vec3>) {
    let moves = [0, 1, 1, 4, 30][random.below(5)];
    let mut one = |_| {
        let [vertex, neighbour, _] = mesh.indices[random.below(mesh.indices.len())];
        let offset = random.in_cube(1.0) * [0.0, 0.2, 0.2, 1.5][random.below(4)];
        mesh.positions[vertex as usize] = mesh.positions[neighbour as usize] + offset;
        (vertex, mesh.positions[vertex as usize])
    };
    (0..moves).map(&mut one).unzip()
}

#[test]
fn every_query_is_right_after_random_edits() {
    let (random, mut found, mut grazing) = (&mut Random(1), 0, CloseCalls::default());
    let unwelded = soup(Mesh::blob(150).triangles().map(|triangle| triangle.corners));
    for style in STYLES {
        let rigs = [
            (Rig::of(Mesh::blob(700)), 2),
            (Rig::of(unwelded.clone()), 1),
            (Rig::of(Mesh::cube()), 12),
            (Rig::random(random, 6), 2),
            (Rig::random(random, 40), 1),
        ];
        for (rig, count) in rigs {
            let mut studio = Studio::new(random, rig, style, count);
            for _ in 0..effort(100) {
                found += studio.check(random, &mut grazing);
                studio.change(random);
            }
        }
    }
    assert!(found > 40 * effort(100), "{found}");
    grazing.assert_at_most_percent(10);
}

#[test]
fn no_ray_slips_through_a_closed_mesh_that_has_been_deformed() {
    let (random, ball) = (&mut Random(2), Mesh::icosphere(3));
    for (style, size) in STYLES.into_iter().cycle().zip([1.0, 1e-12, 1e12, 3.0]) {
        let (mut scene, id) = alone(dynamic_model(&ball, style));
        let center = random.in_cube(50.0 * size);
        let mesh = ball.clone().map(|p| center + p * size * random.between(0.9, 1.1));
        scene.set_vertices(id, PART, &mesh.positions).unwrap();
        for [a, b, _] in mesh.triangles().map(|it| it.corners).take(effort(1280)) {
            for target in [a, a.midpoint(b)] {
                assert!(!all_hits(&scene, Ray::new(center, target - center).unwrap()).is_empty());
            }
        }
    }
}

#[test]
fn a_mesh_that_was_baked_with_no_area_opens() {
    let ball = Mesh::blob(500);
    for style in STYLES {
        let model = dynamic_model(&ball.clone().map(|_| Vec3::ZERO), style);
        let (mut scene, id) = alone(model);
        assert!(scene.bounds().is_empty() && !scene.pick_any(Query::new(down(0., 0.)).spheres()));
        scene.set_vertices(id, PART, &ball.positions).unwrap();
        let whole = scene_of(model_of(&ball, Layout::Fast), &[Affine3::IDENTITY]);
        assert_eq!(all_hits(&scene, down(0.1, 0.2)), all_hits(&whole, down(0.1, 0.2)));
        assert!(scene.pick_any(down(0.1, 0.2)) && model.pick(down(0.1, 0.2)).is_none());

        let empty = dynamic_model(&Mesh { indices: vec![], ..square() }, style);
        assert_eq!(empty.parts().count(), 0);
    }
}

#[test]
fn new_vertices_outlast_a_pose_but_not_their_buffer() {
    let model = dynamic_model(&square(), |baker| baker);
    let (mut scene, id) = alone(model);
    let height = |scene: &FixedScene<'_, 8>| scene.pick(down(0.5, 0.25)).map(|hit| hit.point.z);
    let raised = square().map(|p| p + Vec3::Z).positions;

    scene.pose(id, |pose| pose.set_local(NodeId(0), shift(0.0, 0.0, 2.0))).unwrap();
    scene.set_part_visible(id, PART, false).and(scene.set_vertices(id, PART, &raised)).unwrap();
    assert_eq!(height(&scene), None);
    scene.set_part_visible(id, PART, true).unwrap();
    assert_eq!(height(&scene), Some(3.0));
    scene.pose(id, |pose| Ok::<_, Error>(pose).map(|pose| pose.reset())).unwrap();
    assert_eq!(height(&scene), Some(1.0));

    scene.replace_model(id, model).unwrap();
    assert_eq!(height(&scene), Some(0.0));
    scene.set_vertices(id, PART, &raised).unwrap();
    assert_eq!(height(&scene), Some(1.0));
    scene.take_pose_buffer(id).unwrap();
    assert_eq!(height(&scene), Some(0.0));
}

#[test]
fn a_dynamic_mesh_and_a_skin_share_a_model() {
    let (limb, floor) = (Limb::new(3, 4, 4), square().map(|p| p + Vec3::X * 9.0));
    let meshes = [limb.data(), floor.data().dynamic()];
    let joints = [0; 3].map(|node| raypick_core::Joint::new(NodeId(node), Affine3::IDENTITY));
    let node = raypick_core::NodeData::new;
    let nodes = [node("joint"), node("limb").mesh(0).skin(0), node("floor").mesh(1)];
    let model = baked(Baker::new(&meshes).nodes(&nodes).skins(&[&joints]).spheres(2).quick());
    let (mut scene, id) = alone(model);
    scene.set_vertices(id, PartId(1), &floor.map(|p| p + Vec3::Z).positions).unwrap();
    scene.pose(id, |pose| pose.set_local(NodeId(0), shift(-9.0, 0.0, 0.0))).unwrap();
    assert_eq!(scene.pick(down(9.5, 0.25)).map(|hit| hit.point.z), Some(1.0));
    assert_eq!(scene.pick(down(-9.0, 0.5)).map(|hit| hit.part), Some(PART));
    assert_refused(scene.set_vertices(id, PART, &limb.mesh.positions), "not baked as dynamic");
}

#[test]
fn a_refused_change_changes_nothing() {
    let (model, mut scene) = (dynamic_model(&square(), |it| it), FixedScene::<1>::new());
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    let raised = square().map(|p| p + Vec3::Z).positions;
    let height = |scene: &FixedScene<'_, 1>| scene.pick(down(0.5, 0.25)).map(|hit| hit.point.z);
    let size = |needed, given| Err(Error::BufferSize { needed, given });

    assert_eq!(scene.set_vertices(id, PART, &raised), Err(Error::NoPoseBuffer));
    let needed = model.dynamic_len();
    scene.set_pose_buffer(id, vec![0; needed - 1].leak()).unwrap();
    assert_eq!(scene.set_vertices(id, PART, &raised), size(needed, needed - 1));
    assert_eq!(height(&scene), Some(0.0));

    scene.set_pose_buffer(id, dynamic_buffer(model)).unwrap();
    for expected in [0.0, 1.0] {
        let high = Vec3::Z * 5.0;
        assert_eq!(scene.set_vertices(id, PART, &[high; 5]), size(4, 5));
        assert_eq!(scene.move_vertices(id, PART, &[0, 1], &[high]), size(2, 1));
        assert_refused(scene.set_vertices(id, PART, &[5.0; 13]), "threes");
        assert_refused(scene.move_vertices(id, PART, &[0, 4], &[high; 2]), "out of range");
        assert_eq!(scene.set_vertices(id, PartId(1), &raised), Err(Error::NoSuchPart(1)));
        assert_eq!(scene.set_vertices(InstanceId::NONE, PART, &raised), Err(Error::StaleId));
        for bad in [f32::NAN, f32::INFINITY, -2e18].map(|bad| Vec3::ONE.with_y(bad)) {
            let invalid = Err(Error::InvalidVertex { mesh: 0, vertex: 2 });
            assert_eq!(scene.set_vertices(id, PART, &[high, high, bad, high]), invalid);
            assert_eq!(scene.move_vertices(id, PART, &[0, 2], &[high, bad]), invalid);
        }
        assert_eq!(height(&scene), Some(expected));
        scene.set_vertices(id, PART, &raised).unwrap();
    }
}

#[test]
fn only_plain_triangles_in_the_fast_layout_can_be_dynamic() {
    let (cube, limb) = (Mesh::cube(), Limb::new(3, 4, 4));
    let meshes = [cube.data().dynamic()];
    assert_refused(bake(Baker::new(&meshes).layout(Layout::Compact)), "fast layout");
    assert_refused(bake(Baker::new(&meshes).spheres_only()), "fast layout");
    assert_refused(limb.with_baker_of(limb.data().dynamic(), bake), "skin");
    let morphed = MeshData::new(&[0.0; 9]).morph_targets(&[&[[1.0; 3]; 3]]);
    assert_refused(bake(Baker::new(&[morphed.dynamic()])), "morph targets");

    let (fixed, dynamic) = (model_of(&cube, Layout::Fast), baked(Baker::new(&meshes).spheres(4)));
    assert_eq!((fixed.dynamic_len(), dynamic.pose_len()), (fixed.pose_len(), fixed.pose_len()));
    assert_eq!(dynamic.sphere_count(), 1);
}

#[test]
fn a_wrong_vertex_map_is_refused_or_safe() {
    // In words, from docs/file-format.md.
    const VERT_ENTRY: usize = 6 + 7 * 4;
    let mesh = Mesh::icosphere(0);
    let original = dynamic_model(&mesh, |baker| baker);
    let word = |at: usize| u32::from_le_bytes(original.as_bytes().as_chunks().0[at]);
    assert_eq!(word(VERT_ENTRY).to_le_bytes(), *b"VERT");
    let section = word(VERT_ENTRY + 2) as usize;
    let (first_leaf, end) = (word(section) as usize, section + word(VERT_ENTRY + 3) as usize);

    let change = |at: usize, value: u32| {
        let mut file = original.as_bytes().to_vec();
        file.as_chunks_mut().0[at] = value.to_le_bytes();
        reseal(&mut file);
        let model = Model::from_bytes(&file[..]).unwrap();
        assert_eq!(model.pick(down(0.1, 0.2)), original.pick(down(0.1, 0.2)));
        query_every_way(model);
        let (mut buffer, mut scene) = (vec![0; 1 << 14], FixedScene::<1>::new());
        let id = scene.insert(model, Affine3::IDENTITY).unwrap();
        scene.set_pose_buffer(id, &mut buffer).and(scene.move_vertices(id, PART, &[0], &[Vec3::X]))
    };
    let damaged = Err(Error::Damaged("a vertex map is wrong"));
    assert_eq!(change(section, 40), damaged, "a map that overlaps other sections");
    assert_eq!(change(section, u32::MAX), damaged, "a map beyond the end");
    assert_eq!(change(section + 1, word(section + 1) - 16), damaged, "a leaf too few");
    assert_eq!(change(section + 2, 11), damaged, "a vertex too few");
    assert_eq!(change(first_leaf, 12), damaged, "a vertex out of range");
    assert_eq!(change(first_leaf + 8, 20 << 9), damaged, "a triangle out of range");
    for at in (VERT_ENTRY + 2..VERT_ENTRY + 4).chain(section..end).take(effort(200)) {
        for value in [0, 1, word(at) ^ 1, word(at).wrapping_add(16), 1 << 30, u32::MAX] {
            let _ = change(at, value);
        }
    }
}
