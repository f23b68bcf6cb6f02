//! Skins and morph targets, against skinning every vertex.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, FixedScene, Joint, Layout, MeshData, Model, NodeData, NodeId, Ray};
use raypick_testkit::{Limb, Random};

use crate::support::rig::any_transform;
use crate::support::skin::Creature;
use crate::support::stage::Stage;
use crate::support::*;

#[track_caller]
fn check_poses(
    random: &mut Random,
    mut creature: Creature,
    change: impl Fn(&mut Creature, &mut Random),
) {
    let mut grazing = CloseCalls::default();
    for layout in LAYOUTS {
        let (model, mut hitting) = (creature.bake(|baker| baker.layout(layout)), 0);
        for _ in 0..effort(30) {
            creature.contort(random);
            change(&mut creature, random);
            let mut stage = Stage::empty(layout);
            stage.reference.slack *= 2.0;
            stage.add_creature(model, any_transform(random, 2.0), &creature);
            hitting += stage.check_rays(random, 40, &mut grazing);
        }
        assert!(hitting > 12 * effort(30), "{hitting}");
    }
    grazing.assert_at_most_percent(22);
}

#[test]
fn large_twists_and_negative_morph_weights() {
    let mut random = Random(1);
    let creature = Creature::new(&mut random, Limb::new(6, 30, 10), 3);
    check_poses(&mut random, creature, |_, _| ());
}

#[test]
fn scaled_mirrored_and_singular_bones() {
    let mut random = Random(2);
    let creature = Creature::new(&mut random, Limb::new(4, 20, 10), 1);
    check_poses(&mut random, creature, |creature, random| {
        creature.locals.fill_with(|| any_transform(random, 1.0));
    });
}

#[test]
fn one_to_eight_unnormalised_influences_from_many_joints() {
    let mut random = Random(3);
    for (influences, bones) in [(1, 3), (3, 5), (8, 100)] {
        let mut limb = Limb::new(4, 12, 8);
        let slots = 0..influences * limb.mesh.positions.len();
        limb.joints = slots.clone().map(|_| random.below(bones) as u16).collect();
        let weight = |slot| {
            if slot % influences > 0 && random.below(9) == 0 {
                0.0
            } else {
                random.between(0.1, 50.0)
            }
        };
        (limb.weights, limb.bones) = (slots.map(weight).collect(), bones as u32);
        let creature = Creature::new(&mut random, limb, 0);
        check_poses(&mut random, creature, |creature, random| {
            // Each joint strays a little from the last, however far its pivot is from the mesh.
            let stray = creature.limb.bent(random, 0.5 / bones as f32).into_iter();
            creature.locals =
                stray.map(|local| shift(0.01, 0.0, random.between(-0.1, 0.1)) * local).collect();
        });
    }
}

#[test]
fn a_compact_skin_is_small() {
    // The second has a table of over 64 KiB, and so longer offsets.
    for (rings, segments, bytes_a_triangle) in [(32, 16, 31), (100, 32, 28)] {
        let mut random = Random(8);
        let mut creature = Creature::new(&mut random, Limb::new(8, rings, segments), 0);
        let model = creature.bake(|baker| baker.layout(Layout::Compact));
        let (len, triangles) = (model.as_bytes().len(), creature.limb.mesh.indices.len());
        assert!(len < bytes_a_triangle * triangles, "{len} bytes for {triangles} triangles");
        assert_eq!(4 * mesh_word(model, TABLE_WORDS) > 1 << 16, rings == 100);

        creature.locals = creature.limb.bent(&mut random, 0.7);
        let (mut stage, mut grazing) = (Stage::empty(Layout::Compact), CloseCalls::default());
        stage.reference.slack *= 2.0;
        stage.add_creature(model, Affine3::IDENTITY, &creature);
        assert!(stage.check_rays(&mut random, 40, &mut grazing) > 15);
        // Rounding to the grid is large beside triangles this small.
        grazing.assert_at_most_percent(50);
    }
}

// In words of a mesh's record, from docs/file-format.md.
const LAYOUT: usize = 0;
const TABLE_WORDS: usize = 13;

/// A word of the record of a model's first mesh.
fn mesh_word(model: Model<&[u8]>, nth: usize) -> usize {
    let word = |at: usize| u32::from_le_bytes(model.as_bytes().as_chunks().0[at]) as usize;
    word(word(16) + nth)
}

#[test]
fn packing_a_skin_changes_no_vertex_and_no_hit() {
    const BONES: u16 = 12;
    let mut random = Random(9);
    let limb = Limb::new(BONES.into(), 30, 8).tangled(&mut random);
    let bulge: Vec<_> = limb.mesh.positions.iter().map(|p| [p.x, 0.0, p.z]).collect();
    let targets = [&bulge[..]];
    let bones = (0..BONES).map(|_| NodeData::new("bone"));
    let placed = [NodeData::new("skinned").mesh(0).skin(0), NodeData::new("bare").mesh(0)];
    let nodes: Vec<_> = bones.chain(placed).collect();
    // Joints that move nothing come first. A skin of 256 is one too long to be packed.
    let models = [0, 255 - BONES, 256 - BONES].map(|idle| {
        let joints: Vec<_> = limb.joints.iter().map(|joint| joint + idle).collect();
        let bones = (0..idle + BONES).map(|joint| NodeId(joint.saturating_sub(idle).into()));
        let skin: Vec<_> = bones.map(|bone| Joint::new(bone, Affine3::IDENTITY)).collect();
        let mesh = limb.mesh.data().skin(&joints, &limb.weights).morph_targets(&targets);
        baked(Baker::new(&[mesh]).nodes(&nodes).skins(&[&skin]).layout(Layout::Compact))
    });
    assert_eq!(models.map(|model| mesh_word(model, LAYOUT)), [3, 3, 2]);

    for seed in 0..2 {
        let [packed, longest, plain] = models.map(|model| {
            let (mut scene, mut random) = (FixedScene::<1>::new(), Random(seed));
            let id = scene.insert(model, Affine3::IDENTITY).unwrap();
            scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
            let posed = scene.pose(id, |pose| {
                model.nodes().try_for_each(|node| {
                    pose.set_local(node.id(), any_transform(&mut random, 1.0))?;
                    pose.set_morph_weights(node.id(), &vec![-0.7; node.morph_weight_count()])
                })
            });
            posed.unwrap();
            let parts = scene.instances().flat_map(|instance| instance.parts());
            let triangles: Vec<_> = parts.flat_map(|part| part.triangles()).collect();
            // Rays at the corners are the ones that a box which is too small would lose.
            let hits = triangles.iter().step_by(5).flat_map(|(_, triangle)| {
                let [a, b, c] = triangle.corners;
                let (target, origin) = (0.998 * a + 0.001 * (b + c), random.in_cube(30.0));
                let mut hits = all_hits(&scene, Ray::new(origin, target - origin).unwrap());
                hits.sort_by_key(|hit| (hit.part.0, hit.triangle));
                hits.into_iter().map(|hit| (hit.part, hit.triangle, hit.distance, hit.side))
            });
            (hits.collect::<Vec<_>>(), triangles)
        });
        assert!(plain.0.len() > 100, "{}", plain.0.len());
        assert!(packed == plain && longest == plain, "seed {seed}");
    }
}

#[test]
fn morph_targets_without_a_skin() {
    let mut random = Random(4);
    let limb = Limb { joints: Vec::new(), weights: Vec::new(), ..Limb::new(3, 20, 10) };
    let creature = Creature::new(&mut random, limb, 5);
    check_poses(&mut random, creature, |_, _| ());
}

#[test]
fn model_space_matrices_give_the_pose_that_local_ones_do() {
    let mut random = Random(5);
    let mut creature = Creature::new(&mut random, Limb::new(5, 10, 6), 0);
    creature.contort(&mut random);
    let (model, mut stage) = (creature.bake(|baker| baker), Stage::empty(LAYOUTS[0]));
    let id = stage.add(model, Affine3::IDENTITY, |id| creature.faces(id));
    stage.scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    let mut in_model = Affine3::IDENTITY;
    for (bone, local) in (0..).zip(&creature.locals) {
        in_model *= *local;
        stage.scene.pose(id, |pose| pose.set_in_model(NodeId(bone), in_model)).unwrap();
    }
    // The node that places a skinned mesh has no say.
    stage.scene.pose(id, |pose| pose.set_local(NodeId(5), shift(9.0, 9.0, 9.0))).unwrap();
    let mut grazing = CloseCalls::default();
    assert!(stage.check_rays(&mut random, 100, &mut grazing) > 50);
    grazing.assert_at_most_percent(3);
}

#[test]
fn vertices_that_coincide_at_rest_part() {
    // Closed lips along y = 0, and between them a triangle that has no area until they open.
    let lips =
        [[-1., 0., 0.], [1., 0., 0.], [0., 1., 0.], [1., 0., 0.], [-1., 0., 0.], [0., -1., 0.]];
    let mesh = MeshData::new(&lips).indices(&[[0_u16, 1, 2], [3, 4, 5], [0, 4, 3]]);
    let drop = [0.0, 0.0, 0.0, -1.0, -1.0, -1.0].map(|y| [0.0, y, 0.0]);
    let targets = [&drop[..]];
    let nodes = [NodeData::new("head").mesh(0).skin(0), NodeData::new("jaw")];
    let skin = [0, 1].map(|node| Joint::new(NodeId(node), Affine3::IDENTITY));
    for layout in LAYOUTS {
        for mesh in [mesh.skin(&[0, 0, 0, 1, 1, 1], &[1.0; 6]), mesh.morph_targets(&targets)] {
            let model = baked(Baker::new(&[mesh]).nodes(&nodes).skins(&[&skin]).layout(layout));
            let mut scene = FixedScene::<1>::new();
            let id = scene.insert(model, Affine3::IDENTITY).unwrap();
            let seen = |scene: &FixedScene<'_, 1>| {
                [(0.0, 0.2), (0.5, -0.2), (-0.5, -0.6), (0.0, -1.5)]
                    .map(|(x, y)| all_hits(scene, down(x, y)).first().and_then(|hit| hit.triangle))
            };
            assert_eq!(seen(&scene), [Some(0), Some(1), None, None]);

            scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
            let weights = vec![1.0; model.node(NodeId(0)).unwrap().morph_weight_count()];
            scene.pose(id, |pose| pose.set_local(NodeId(1), shift(0.0, -1.0, 0.0))).unwrap();
            scene.pose(id, |pose| pose.set_morph_weights(NodeId(0), &weights)).unwrap();
            assert_eq!(seen(&scene), [Some(0), None, Some(2), Some(1)]);
        }
    }
}

#[test]
fn each_node_has_its_own_default_morph_weights() {
    let (square, rise) = (square(), [[0.0, 0.0, 1.0]; 4]);
    let node = || NodeData::new("").mesh(0);
    let nodes = [
        node().morph_weights(&[2.0]),
        node(),
        node().morph_weights(&[-3.0]).transform(scale(1.0, 1.0, 2.0)),
    ];
    for layout in LAYOUTS {
        let model = baked(
            Baker::new(&[square.data().morph_targets(&[&rise])]).nodes(&nodes).layout(layout),
        );
        let mut scene = FixedScene::<1>::new();
        let id = scene.insert(model, Affine3::IDENTITY).unwrap();
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        assert_refused(
            scene.pose(id, |pose| pose.set_morph_weights(NodeId(0), &[f32::NAN])),
            "not finite",
        );
        let heights: Vec<_> =
            all_hits(&scene, down(0.5, 0.25)).iter().map(|hit| hit.point.z).collect();
        assert_eq!(heights, [2.0, 0.0, -6.0]);
    }
}

#[test]
fn a_skin_that_is_shrunk_away_is_not_hit() {
    let creature = Creature::new(&mut Random(6), Limb::new(2, 6, 6), 0);
    for model in LAYOUTS.map(|layout| creature.bake(|baker| baker.layout(layout))) {
        let mut scene = FixedScene::<1>::new();
        let id = scene.insert(model, Affine3::IDENTITY).unwrap();
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        let hits_at = |size: Vec3| {
            scene.pose(id, |pose| pose.set_local(NodeId(0), Affine3::from_scale(size))).unwrap();
            all_hits(&scene, down(0.0, 0.7)).len()
        };
        assert_eq!([Vec3::ZERO, Vec3::Y, Vec3::ONE].map(hits_at), [0, 0, 2]);
    }
}

#[test]
fn a_pose_does_not_grow_with_the_vertices() {
    let pose_len = |rings| {
        Creature::new(&mut Random(7), Limb::new(4, rings, 8), 2).bake(|baker| baker).pose_len()
    };
    assert_eq!(pose_len(4), pose_len(60));
}
