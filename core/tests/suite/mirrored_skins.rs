//! A skin's front stays its front under a mirror.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Camera, Fingertip, FixedScene, IdPixel, Joint, Model, NodeData, NodeId};
use raypick_core::{Query, Raster, Ray, Region, Side, Viewport, look_at};

use crate::support::*;

/// That every query sees the front of a square around (x, 0, 0), facing +z.
#[track_caller]
fn assert_faces_up(scene: &FixedScene<'_, 8>, x: f32) {
    let view = look_at([x, 0.0, 5.0], [x, 0.0, 0.0], Vec3::Y).unwrap();
    let camera = Camera::orthographic(Viewport::new(8.0, 8.0), view, 4.0, 0.0, 10.0).unwrap();
    let mut pixels = [IdPixel::EMPTY; 64];
    let ids = scene.draw_ids(Query::new(Raster::new(&camera)).cull_back(), &mut pixels).unwrap();
    let hits = [
        all_hits(scene, Query::new(down(x + 0.3, 0.1)).cull_back()).pop(),
        scene.touch(Query::new(Fingertip::new(&camera, [4.2, 1.0], 2.0).unwrap()).cull_back()),
        ids.pick([4.5, 4.5]),
    ];
    assert_eq!(
        hits.map(|hit| hit.map(|hit| (hit.side, hit.normal))),
        [Some((Side::Front, Vec3::Z)); 3]
    );
    let (region, mut selected) = (Region::rectangle(&camera, [3.0; 2], [5.0; 2]).unwrap(), 0);
    scene.select(Query::new(region.crossing()).cull_back(), |_, _| selected += 1);
    assert_eq!(selected, 1);
    let below = scene.pick(Ray::new([x + 0.3, 0.1, -5.0], Vec3::Z).unwrap()).unwrap();
    assert_eq!((below.side, below.normal), (Side::Back, Vec3::Z));
}

#[test]
fn any_joints_may_be_mirrors_at_rest_or_posed_in_a_mirrored_instance_or_not() {
    // Three squares in one place, each on a joint of its own.
    let mesh = soup(square().triangles().map(|it| it.corners).collect::<Vec<_>>().repeat(3));
    let joints = [[0; 6], [1; 6], [2; 6]].concat();
    let meshes = [mesh.data().skin(&joints, &[1.0; 18])];
    let skin = [0, 1, 2].map(|node| Joint::new(NodeId(node), Affine3::IDENTITY));
    let mirror_if = |mirrors: bool| scale(if mirrors { -1.0 } else { 1.0 }, 1.0, 1.0);
    for (layout, mirrors) in
        LAYOUTS.into_iter().flat_map(|it| (0..16_u32).map(move |bits| (it, bits)))
    {
        let place = |mirrors: u32, node: u32| {
            shift(8.0 * node as f32 - 8.0, 0.0, 0.0) * mirror_if(mirrors >> node & 1 == 1)
        };
        let nodes = [0, 1, 2].map(|node| NodeData::new("").transform(place(mirrors, node)));
        let nodes = [&nodes[..], &[NodeData::new("").mesh(0).skin(0)]].concat();
        let model = baked(Baker::new(&meshes).nodes(&nodes).skins(&[&skin]).layout(layout));
        let mut scene = scene_of(model, &[mirror_if(mirrors >= 8)]);
        let id = scene.instances().next().unwrap().id();
        let check = |scene: &FixedScene<'_, 8>, joints: u32| {
            [-8.0, 0.0, 8.0].into_iter().for_each(|x| assert_faces_up(scene, x));
            let part = scene.instance(id).unwrap().parts().next().unwrap();
            assert_eq!(part.is_mirrored(), ((joints & 7).count_ones() > 1) != (mirrors >= 8));
        };
        check(&scene, mirrors);
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        let posed = scene.pose(id, |pose| {
            (0..3).try_for_each(|node| pose.set_local(NodeId(node), place(!mirrors, node)))
        });
        posed.unwrap();
        check(&scene, !mirrors);
    }
}

#[test]
fn a_mirrored_limb_of_the_first_release_is_entered_by_its_front() {
    let files: [&[u8]; 2] = [
        include_bytes!("../golden/v1/limb-fast.rpk"),
        include_bytes!("../golden/v1/limb-compact.rpk"),
    ];
    for model in files.map(|file| Model::from_bytes(file).unwrap()) {
        let mut scene = scene_of(model, &[Affine3::IDENTITY]);
        let id = scene.instances().next().unwrap().id();
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        scene.pose(id, |pose| pose.set_local(NodeId(0), scale(-1.0, 1.0, 1.0))).unwrap();
        let sides: Vec<_> = all_hits(&scene, down(0.05, 1.3)).iter().map(|hit| hit.side).collect();
        assert_eq!(sides, [Side::Front, Side::Back]);
    }
}
