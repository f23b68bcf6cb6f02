//! Pose buffers that hold only some nodes.

use glam::Affine3;
use raypick_core::{Baker, Error, Fingertip, FixedScene, InstanceId, Layout, NodeData, NodeId};
use raypick_core::{PartId, Query, Ray, Region, Result};
use raypick_testkit::{Limb, Random};

use crate::support::eye::Eye;
use crate::support::rig::{Rig, any_transform};
use crate::support::*;

type Scene = FixedScene<'static, 8>;

fn buffer(model: Baked, nodes: &[NodeId]) -> &'static mut [u8] {
    vec![0xa5; model.sparse_pose_len(nodes).unwrap()].leak()
}

fn first(scene: &Scene) -> InstanceId {
    scene.instances().next().unwrap().id()
}

/// One change, which is the same for a seed.
fn change(scene: &mut Scene, model: Baked, mut random: Random) -> Result<()> {
    let (id, node) = (first(scene), NodeId(random.below(model.nodes().len()) as u32));
    let (part, transform) =
        (PartId(random.below(model.parts().count()) as u32), any_transform(&mut random, 3.0));
    match random.below(12) {
        0 => scene.set_part_visible(id, part, random.below(2) == 0),
        1 => scene.set_node_visible(id, node, random.below(3) != 0),
        2 => scene.set_node_layers(id, node, random.below(4) as u32),
        3 => scene.set_layers(id, 1 + random.below(3) as u32),
        4 => scene.pose(id, |pose| {
            pose.reset();
            Ok(())
        }),
        5 | 6 => scene.pose(id, |pose| pose.set_in_model(node, transform)),
        _ => scene.pose(id, |pose| pose.set_local(node, transform)),
    }
}

#[test]
fn every_query_answers_as_with_a_whole_buffer() {
    let (mut random, mut changes, mut hits) = (Random(1), 0, 0);
    for (round, layout) in LAYOUTS.repeat(effort(8)).into_iter().enumerate() {
        let rig = Rig::random(&mut random, 13);
        let model = rig
            .bake(|baker| if round % 5 == 4 { baker.spheres_only() } else { baker.layout(layout) });
        let places = [any_transform(&mut random, 1.0), any_transform(&mut random, 4.0)];
        let (mut whole, mut sparse) = (scene_of(model, &places), scene_of(model, &places));
        let (id, tops) = (first(&whole), [10, 3, 7].map(|it| NodeId((it + round as u32) % 13)));
        whole.set_pose_buffer(id, pose_buffer(model)).unwrap();
        sparse.set_sparse_pose_buffer(id, &tops, buffer(model, &tops)).unwrap();
        for _ in 0..40 {
            let seed = random.below(1 << 30) as u64;
            match change(&mut sparse, model, Random(seed)) {
                Ok(()) => change(&mut whole, model, Random(seed)).unwrap(),
                Err(Error::NotInPose(node)) => assert!(!tops.contains(&NodeId(node))),
                Err(error) => panic!("{error}"),
            }
            changes += usize::from(change(&mut sparse, model, Random(seed)).is_ok());
            let [ours, theirs] = [&sparse, &whole].map(|scene| scene.instance(id).unwrap());
            for node in model.nodes().map(|node| node.id()) {
                assert_eq!(ours.node_transform(node), theirs.node_transform(node));
            }
            for part in theirs.parts().filter(|part| !part.bounds().is_empty()).step_by(3) {
                let direction = random.direction();
                let ray = Ray::new(part.bounds().center() - direction * 20.0, direction).unwrap();
                for query in [Query::new(ray).layers(1), Query::new(ray).spheres()] {
                    let found = all_hits(&sparse, query);
                    assert_eq!(found, all_hits(&whole, query));
                    hits += found.len();
                }
            }
            let (eye, cursor) = (Eye::random(&mut random), Eye::cursor(&mut random, 0.001));
            let finger = Fingertip::new(&eye.camera, cursor, 9.0).unwrap();
            assert_eq!(sparse.touch(finger), whole.touch(finger));
            let region = Region::rectangle(&eye.camera, cursor - 20.0, cursor + 20.0).unwrap();
            let [ours, theirs] = [&sparse, &whole].map(|scene| {
                let mut parts = Vec::new();
                scene.select(region.crossing(), |id, part| parts.push((id, part.id())));
                parts.sort();
                parts
            });
            assert_eq!(ours, theirs);
        }
    }
    assert!(changes > 20 * effort(8) && hits > 200 * effort(8), "{changes} changes, {hits} hits");
}

/// Each node places a square, and hangs from the one before or from none.
fn squares(count: u32, is_chain: bool) -> Baked {
    let node = |nth: u32| {
        let node = NodeData::new("").mesh(0).transform(shift(3.0 * nth as f32, 0.0, 0.0));
        if is_chain && nth > 0 { node.parent(NodeId(nth - 1)) } else { node }
    };
    let nodes: Vec<_> = (0..count).map(node).collect();
    baked(Baker::new(&[square().data()]).nodes(&nodes).layout(Layout::Compact))
}

#[test]
fn its_length_follows_what_can_move() {
    for count in [1, 5, 500] {
        let (model, last) = (squares(count, false), [NodeId(count - 1)]);
        assert_eq!(model.sparse_pose_len(&last), Ok(252 + 100 + 132));
        let mut scene = scene_of(model, &[Affine3::IDENTITY]);
        let (id, old) = (first(&scene), 3.0 * (count - 1) as f32);
        scene.set_sparse_pose_buffer(id, &last, buffer(model, &last)).unwrap();
        scene.pose(id, |pose| pose.set_local(last[0], shift(-9.0, 50.0, 0.0))).unwrap();
        assert!(all_hits(&scene, down(old, 0.5)).is_empty());
        assert_eq!(
            all_hits(&scene, down(-9.0, 50.5)).iter().map(|it| it.node).collect::<Vec<_>>(),
            last
        );
    }
}

#[test]
fn what_it_cannot_hold_is_refused() {
    let chain = squares(100, true);
    assert_eq!(chain.sparse_pose_len(&[NodeId(36), NodeId(50)]), Ok(252 + 64 * 232));
    assert_refused(chain.sparse_pose_len(&[NodeId(35)]), "at most 64");
    assert_refused(chain.sparse_pose_len(&[NodeId(0)]), "at most 64");
    assert_refused(chain.sparse_pose_len(&[NodeId(100)]), "no node 100");
    assert_refused(Limb::new(3, 4, 4).with_baker(baked).sparse_pose_len(&[NodeId(1)]), "joint");

    let (mut scene, last) = (scene_of(chain, &[Affine3::IDENTITY]), [NodeId(99)]);
    let id = first(&scene);
    let refused = scene.set_sparse_pose_buffer(id, &last, vec![0; 483].leak());
    assert_eq!(refused, Err(Error::BufferSize { needed: 484, given: 483 }));
    scene.set_sparse_pose_buffer(id, &last, buffer(chain, &last)).unwrap();
    assert_refused(
        scene.pose(id, |pose| pose.set_local(NodeId(98), Affine3::IDENTITY)),
        "hold node 98",
    );
    assert_refused(
        scene.pose(id, |pose| pose.set_morph_weights(last[0], &[])),
        "whole pose buffer",
    );

    let (square, only) = (square(), [NodeId(0)]);
    let model = baked(Baker::new(&[square.data().dynamic()]));
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.set_sparse_pose_buffer(id, &only, vec![0; model.dynamic_len()].leak()).unwrap();
    assert_refused(scene.set_vertices(id, PartId(0), &square.positions), "whole pose buffer");
}
