//! From a hit back to its source.

use raypick_core::glam::{Affine3, Mat3, Vec2, Vec3};
use raypick_core::{Baker, FixedScene, Hit, Layout, MeshData, NodeId, PartId, Query, Ray};
use raypick_testkit::{Limb, Mesh, Random, bake};

use crate::support::*;

fn blend(values: [Vec3; 3], hit: &Hit) -> Vec3 {
    Mat3::from_cols(values[0], values[1], values[2]) * hit.barycentric
}

#[test]
fn a_hit_leads_to_its_corners_vertices_polygon_uv_and_normal() {
    let (mut random, ball) = (Random(1), Mesh::icosphere(3));
    let normals: Vec<_> = ball.positions.iter().map(Vec3::to_array).collect();
    let uvs: Vec<_> = ball.positions.iter().map(|p| [p.x, p.y + p.z]).collect();
    let sources: Vec<_> = (0..normals.len() as u32).map(|vertex| 3 * vertex + 1).collect();
    let polygons: Vec<_> = (0..ball.indices.len() as u32).map(|triangle| triangle / 2).collect();
    let data = ball.data().name("ball").material("brass").normals(&normals).uvs(&uvs);
    let data = [data.source_vertices(&sources).polygons(&polygons)];
    let baker = Baker::new(&data).details();
    for baker in [baker, baker.quick(), baker.layout(Layout::Compact)] {
        let sheared = Mat3::from_cols(Vec3::new(-2.0, 0.5, 0.0), Vec3::Y, Vec3::new(0.3, 0.0, 0.7));
        let transform = shift(1.0, 2.0, 3.0) * Affine3::from_mat3(random.rotation() * sheared);
        let scene = scene_of(baked(baker), &[transform]);
        for _ in 0..effort(200) {
            let ray = Ray::new(transform.translation, random.direction()).unwrap();
            let hit = scene.pick(ray).unwrap();
            let (details, id) = (scene.details(&hit).unwrap(), hit.triangle.unwrap());
            let vertices = ball.indices[id as usize];
            let local = vertices.map(|vertex| ball.positions[vertex as usize]);
            for (corner, local) in details.corners().unwrap().into_iter().zip(local) {
                assert_near(corner, transform.transform_point3(local), 1e-4);
            }
            assert_eq!(details.vertices(), vertices.map(|vertex| 3 * vertex + 1));
            assert_eq!(details.part().triangle_vertices(id), Some(details.vertices()));
            assert_eq!((details.polygon(), details.joint()), (id / 2, None));
            let point = blend(local, &hit);
            assert!(details.uv().unwrap().abs_diff_eq(Vec2::new(point.x, point.y + point.z), 1e-5));
            let normal = (transform.matrix3.inverse().transpose() * point).normalize();
            assert_near(details.smooth_normal().unwrap(), normal, 1e-5);
            assert!(normal.dot(hit.normal) > 0.9);
            let part = details.part();
            assert_eq!((part.mesh_name(), part.material_name()), (Some("ball"), Some("brass")));
        }
    }
}

#[test]
fn what_was_not_baked_or_given_is_none_and_costs_nothing() {
    let (square, uvs) = (square(), [[0.0; 2]; 4]);
    let named = [square.data().name("square").uvs(&uvs)];
    let plain = baked(Baker::new(&named));
    assert!(plain.as_bytes() == model_of(&square, Layout::Fast).as_bytes());
    let (hit, part) = (plain.pick(down(0.5, 0.0)).unwrap(), plain.part(PartId(0)).unwrap());
    assert!(part.details(&hit).is_none() && part.mesh_name().is_none());
    assert!(part.faces().is_none() && part.creases().is_none());
    assert_eq!(part.triangle_vertices(0), None);

    let bare = baked(Baker::new(&[square.data()]).details());
    assert_eq!(bare.pose_len(), plain.pose_len());
    let part = bare.part(PartId(0)).unwrap();
    let details = part.details(&hit).unwrap();
    assert_eq!((details.uv(), details.smooth_normal(), part.mesh_name()), (None, None, None));
    assert_eq!((details.vertices(), details.polygon()), ([0, 1, 2], 0));
    assert_eq!(part.triangle_vertices(2), None);
    assert!(part.details(&bare.pick(Query::new(down(0.5, 0.0)).spheres()).unwrap()).is_none());

    let spheres = baked(Baker::new(&named).details().spheres_only());
    let part = spheres.part(PartId(0)).unwrap();
    assert_eq!((part.mesh_name(), part.faces().unwrap().len()), (Some("square"), 0));
}

#[test]
fn attributes_of_the_wrong_length_are_refused_by_name() {
    let square = square();
    let refused =
        |data: MeshData<'_>, name| assert_refused(bake(Baker::new(&[data]).details()), name);
    refused(square.data().uvs(&[[0.0; 2]; 3]), "`uvs`");
    refused(square.data().normals(&[[0.0; 3]; 5]), "`normals`");
    refused(square.data().polygons(&[0]), "`polygons`");
    refused(square.data().source_vertices(&[0]), "`source_vertices`");
    for angle in [-0.1, 4.0, f32::NAN] {
        assert_refused(
            bake(Baker::new(&[square.data()]).details().crease_angle(angle)),
            "crease angle",
        );
    }
}

#[test]
fn a_filter_cuts_out_by_uv() {
    let (square, uvs) = (square(), [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    let model = baked(Baker::new(&[square.data().uvs(&uvs)]).details());
    let scene = scene_of(model, &[Affine3::IDENTITY, shift(1.0, 0.0, -1.0)]);
    let is_opaque = |hit: &Hit| scene.details(hit).unwrap().uv().unwrap().x < 0.5;
    let depth = |x| scene.pick(Query::new(down(x, 0.2)).filter(&is_opaque)).map(|hit| hit.point.z);
    assert_eq!([-0.5, 0.5, 1.5].map(depth), [Some(0.0), Some(-1.0), None]);
}

#[test]
fn a_skin_turns_the_normal_and_names_its_heaviest_joint() {
    let (mut random, limb, mut close) = (Random(2), Limb::new(4, 24, 12), CloseCalls::default());
    let normals: Vec<_> = limb.mesh.positions.iter().map(|p| [p.x, 0.1, p.z]).collect();
    for layout in LAYOUTS {
        let data = limb.data().normals(&normals);
        let model = limb.with_baker_of(data, |baker| baked(baker.layout(layout).details()));
        let (mut scene, locals) = (FixedScene::<1>::new(), limb.bent(&mut random, 0.8));
        let id = scene.insert(model, Affine3::IDENTITY).unwrap();
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        let mut bones = (0..).map(NodeId).zip(&locals);
        scene
            .pose(id, |pose| bones.try_for_each(|(bone, local)| pose.set_local(bone, *local)))
            .unwrap();
        let instance = scene.instance(id).unwrap();
        let turn = |joint: u16| instance.node_transform(NodeId(joint.into())).unwrap().matrix3;
        let skin = |vertex: u32| {
            (4 * vertex as usize..).take(4).map(|at| (limb.joints[at], limb.weights[at]))
        };

        let rays = (0..effort(600)).map(|_| random.ray_at(&instance.bounds()));
        for hit in rays.filter_map(|ray| scene.pick(ray)) {
            let details = scene.details(&hit).unwrap();
            assert_near(blend(details.corners().unwrap(), &hit), hit.point, 1e-4);
            let posed = details.vertices().map(|vertex| {
                let matrix: Mat3 = skin(vertex).map(|(joint, weight)| turn(joint) * weight).sum();
                (matrix.inverse().transpose() * Vec3::from(normals[vertex as usize])).normalize()
            });
            assert_near(details.smooth_normal().unwrap(), blend(posed, &hit).normalize(), 1e-4);

            let mut totals = [0, 1, 2, 3].map(|joint| (0.0, NodeId(joint)));
            for (vertex, share) in details.vertices().into_iter().zip(hit.barycentric.to_array()) {
                skin(vertex)
                    .for_each(|(joint, weight)| totals[usize::from(joint)].0 += share * weight);
            }
            totals.sort_by(|a, b| b.0.total_cmp(&a.0));
            if !close.count(totals[0].0 - totals[1].0 < 1e-4) {
                assert_eq!(details.joint(), Some(totals[0].1));
            }
        }
    }
    close.assert_at_most_percent(2);
}

#[test]
fn a_morph_target_turns_the_normal_with_its_triangle() {
    let (square, normals) = (square(), [[0.0, 0.6, 0.8]; 4]);
    let tilt: Vec<_> = square.positions.iter().map(|p| [0.0, 0.0, p.x]).collect();
    let model =
        baked(Baker::new(&[square.data().normals(&normals).morph_targets(&[&tilt])]).details());
    let mut scene = FixedScene::<1>::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    scene.pose(id, |pose| pose.set_morph_weights(NodeId(0), &[1.0])).unwrap();
    let details = scene.details(&scene.pick(down(0.5, 0.0)).unwrap()).unwrap();
    let side = 0.8 * 0.5_f32.sqrt();
    assert_near(details.smooth_normal().unwrap(), [-side, 0.6, side], 1e-6);
    assert_eq!(details.joint(), None);
}

#[test]
fn a_triangle_that_opens_later_has_its_corners() {
    let flat = square().map(|p| if p.x < p.y { Vec3::ZERO } else { p });
    let model = baked(Baker::new(&[flat.data().dynamic()]).details());
    let mut scene = FixedScene::<1>::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    scene.set_pose_buffer(id, vec![0; model.dynamic_len()].leak()).unwrap();
    scene.set_vertices(id, PartId(0), &square().positions).unwrap();
    let details = scene.details(&scene.pick(down(-0.5, 0.0)).unwrap()).unwrap();
    assert_eq!(details.corners(), square().triangles().nth(1).map(|it| it.corners));
}
