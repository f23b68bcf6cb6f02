//! Models on which the usual formulas fail.

use std::f32::consts::{FRAC_PI_4, PI};

use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::{Baker, Camera, FixedScene, Hit, NodeData, NodeId, Query, Ray, Side, Viewport};
use raypick_testkit::{Mesh, Random};

use crate::support::rig::precise;
use crate::support::*;

/// The mesh under two transforms, in both layouts, and in each way to share them between nodes and
/// the instance.
fn placed(
    mesh: &Mesh,
    outer: Affine3,
    inner: Affine3,
) -> impl Iterator<Item = FixedScene<'static, 8>> {
    let none = Affine3::IDENTITY;
    let ways = [[none, outer, inner], [outer, none, inner], [outer * inner, none, none]];
    ways.into_iter().flat_map(move |[instance, parent, child]| {
        let nodes = [
            NodeData::new("").transform(parent),
            NodeData::new("").transform(child).parent(NodeId(0)).mesh(0),
        ];
        LAYOUTS.map(|layout| {
            scene_of(baked(Baker::new(&[mesh.data()]).nodes(&nodes).layout(layout)), &[instance])
        })
    })
}

#[track_caller]
fn only_hit<'q>(scene: &FixedScene<'_, 8>, query: impl Into<Query<'q>>) -> Hit {
    let query = query.into();
    assert_eq!(all_hits(scene, query.spheres()).len(), 1);
    let hits = all_hits(scene, query);
    assert_eq!(hits.len(), 1, "{hits:#?}");
    hits[0]
}

#[test]
fn a_half_turn_does_not_shrink_the_bounds() {
    let half_turn = Affine3::from_axis_angle(Vec3::new(1.0, -1.0, 0.0).normalize(), PI);
    for scene in placed(&square(), half_turn, Affine3::IDENTITY) {
        assert_eq!(only_hit(&scene, down(0.99, -0.98)).side, Side::Back);
    }
}

#[test]
fn a_turned_child_of_a_stretched_parent_is_hit_to_its_tip() {
    for scene in placed(&square(), scale(2.0, 1.0, 1.0), Affine3::from_rotation_z(FRAC_PI_4)) {
        assert_near(only_hit(&scene, down(2.8, 0.001)).point, [2.8, 0.001, 0.0], 1e-5);
        assert_eq!(all_hits(&scene, down(2.85, 0.001)), []);
    }
}

#[test]
fn distances_are_the_worlds_whatever_the_scale() {
    for layout in LAYOUTS {
        let places = [(100.0, -2.0), (0.01, 3.0), (1.0, 1.0)];
        let transforms = places.map(|(size, z)| shift(0.0, 0.0, z) * scale(size, size, size));
        let hits =
            all_hits(&scene_of(model_of(&square(), layout), &transforms), down(0.002, 0.001));
        assert_eq!(hits.iter().map(|hit| hit.instance.index()).collect::<Vec<_>>(), [1, 2, 0]);
        assert_near([0, 1, 2].map(|nth| hits[nth].distance), [7.0, 9.0, 12.0], 1e-5);
    }
}

#[test]
fn the_front_stays_the_front_in_any_number_of_mirrors() {
    for inner in [Affine3::IDENTITY, scale(1.0, -1.0, 1.0)] {
        for scene in placed(&square(), scale(-1.0, 1.0, 1.0), inner) {
            assert_eq!(only_hit(&scene, Query::new(down(0.5, 0.25)).cull_back()).normal, Vec3::Z);
            let from_below = Ray::new([0.5, 0.25, -1.0], Vec3::Z).unwrap();
            assert_eq!(all_hits(&scene, Query::new(from_below).cull_back()), []);
        }
    }
}

#[test]
fn a_normal_is_stretched_by_the_inverse_transpose() {
    for scene in placed(&square(), scale(3.0, 1.0, 1.0), Affine3::from_rotation_y(FRAC_PI_4)) {
        assert_near(
            only_hit(&scene, down(0.5, 0.25)).normal,
            Vec3::new(1.0, 0.0, 3.0).normalize(),
            1e-5,
        );
    }
}

#[test]
fn what_is_flattened_is_hit_and_what_is_shrunk_away_is_not() {
    let tilt = Affine3::from_rotation_x(0.5);
    for thickness in [0.0, 1e-30, 1e-12, 1e-4] {
        for scene in placed(&square(), scale(1.0, 1.0, thickness), tilt) {
            let hit = only_hit(&scene, down(0.5, 0.25));
            assert_near(hit.point, [0.5, 0.25, 0.0], 1e-4);
            assert_near(hit.normal, Vec3::Z, 1e-4);
        }
    }
    for shrink in [scale(0.0, 0.0, 0.0), scale(1.0, 0.0, 0.0)] {
        assert!(
            placed(&square(), shrink, tilt)
                .all(|scene| all_hits(&scene, down(0.0, 0.0)).is_empty())
        );
    }
}

#[test]
fn a_ray_along_the_rim_hits_with_either_sign_of_zero() {
    for scene in placed(&square(), Affine3::IDENTITY, shift(1.0, 1.0, 0.0)) {
        for ([x, y], zero) in [[0.0, 0.5], [0.5, 0.0], [0.0, 0.0], [-0.0, -0.0]]
            .into_iter()
            .flat_map(|at| [(at, 0.0), (at, -0.0)])
        {
            let ray = Ray::new([x, y, 2.0], [zero, zero, -1.0]).unwrap();
            assert_near(only_hit(&scene, ray).point, [x, y, 0.0], 1e-6);
        }
        assert_eq!(all_hits(&scene, Ray::new([-1.0, 0.5, 0.0], Vec3::X).unwrap()), []);
    }
}

#[test]
fn a_ray_that_starts_on_a_surface_hits_it_at_zero() {
    for scene in placed(&square(), Affine3::IDENTITY, Affine3::IDENTITY) {
        for direction in [Vec3::Z, Vec3::NEG_Z, Vec3::ONE] {
            assert_eq!(
                only_hit(&scene, Ray::new([0.5, 0.25, 0.0], direction).unwrap()).distance.to_bits(),
                0
            );
        }
    }
}

#[test]
fn no_size_is_too_small_or_too_large() {
    for size in [1e-17, 1e-12, 1e-6, 1e6, 1e12, 1e17] {
        let (unit, sized) = (square(), square().map(|p| p * size));
        let by_transform = placed(&unit, scale(size, size, size), Affine3::IDENTITY);
        for scene in placed(&sized, Affine3::IDENTITY, Affine3::IDENTITY).chain(by_transform) {
            let from = |x: f32| Ray::new(Vec3::new(x, 0.25, 2.0) * size, [0.1, 0.0, -1.0]).unwrap();
            let hit = only_hit(&scene, from(0.79));
            assert_near(hit.point / size, [0.99, 0.25, 0.0], 1e-5);
            assert_near(hit.normal, Vec3::Z, 1e-6);
            assert_eq!(all_hits(&scene, from(0.81)), []);
        }
    }
}

#[test]
fn degenerate_triangles_are_counted_and_never_hit() {
    let (mut random, step) = (Random(1), Vec3::new(0.5, 0.25, 0.75));
    let real = [Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner + 8.0);
    let mesh = soup([[step; 3], [Vec3::ZERO, step, step], [-step, step, step * 2.0], real]);
    for model in LAYOUTS.map(|layout| model_of(&mesh, layout)) {
        let part = model.parts().next().unwrap();
        assert_eq!(
            (part.triangle_count(), part.triangles().map(|(id, _)| id).collect()),
            (4, vec![3])
        );
        let scene = scene_of(model, &[Affine3::IDENTITY]);
        for origin in (0..200).map(|_| random.in_cube(4.0)) {
            assert_eq!(
                all_hits(&scene, Ray::new(origin, step - origin).unwrap().within(0.0, 10.0)),
                []
            );
        }
    }
    for scene in placed(&soup([[step; 3]]), Affine3::IDENTITY, shift(0.0, 0.0, 1.0)) {
        assert_eq!(all_hits(&scene, down(0.5, 0.25)), []);
    }
}

#[test]
fn halving_gaps_and_many_copies_do_not_overflow_the_tree() {
    let sheet = |z: f32| [[-z, -z, z], [z, -z, z], [0.0, z, z]].map(Vec3::from);
    let heights: Vec<_> = std::iter::successors(Some(1e17), |z| Some(z * 0.5)).take(110).collect();
    let mesh = soup(heights.iter().map(|z| sheet(*z)).chain(vec![sheet(-1.0); effort(3000)]));
    let scene = scene_of(model_of(&mesh, LAYOUTS[0]), &[Affine3::IDENTITY]);
    let hits = all_hits(&scene, Ray::new(Vec3::ZERO, Vec3::Z).unwrap());
    assert!(hits.iter().map(|hit| hit.triangle).eq((0..110).rev().map(Some)));
    assert_eq!(scene.pick(Ray::new(Vec3::ZERO, Vec3::NEG_Z).unwrap()).unwrap().triangle, Some(110));
}

#[test]
fn a_long_chain_of_nodes_needs_no_stack() {
    let (links, square) = (effort(1 << 15) as u32, square());
    let link = |index| NodeData::new("").transform(shift(0.0, 0.0, -1.0)).parent(NodeId(index + 1));
    let mut nodes: Vec<_> = (0..links).map(link).chain([NodeData::new("root")]).collect();
    nodes[0] = link(0).mesh(0);
    let model = baked(Baker::new(&[square.data()]).nodes(&nodes));
    let mut scene = FixedScene::new();
    let id = scene.insert(model, Affine3::IDENTITY).unwrap();
    assert_eq!(only_hit(&scene, down(0.5, 0.25)).distance, 10.0 + links as f32);
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    scene.pose(id, |pose| pose.set_local(NodeId(links), shift(0.0, 0.0, 4.0))).unwrap();
    assert_eq!(only_hit(&scene, down(0.5, 0.25)).distance, 6.0 + links as f32);
}

#[test]
fn nothing_is_hit_before_the_near_plane_or_past_the_far_one() {
    let camera =
        Camera::perspective(Viewport::new(10.0, 10.0), Affine3::IDENTITY, 1.5, 2.0, 8.0).unwrap();
    let walls =
        [1.99, 2.01, 7.99, 8.01].map(|depth| shift(0.0, 0.0, -depth) * scale(9.0, 9.0, 1.0));
    let hits = all_hits(&scene_of(model_of(&square(), LAYOUTS[0]), &walls), camera.ray([9.5, 1.0]));
    assert_eq!(hits.iter().map(|hit| hit.instance.index()).collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn an_instance_whose_bounds_overflow_hides_no_other() {
    for far in [scale(3e38, 3e38, 3e38), shift(3e38, 0.0, 0.0), shift(1e30, 0.0, 0.0)] {
        for layout in LAYOUTS {
            let scene = scene_of(model_of(&square(), layout), &[far, shift(0.0, 0.0, 5.0)]);
            assert_eq!(all_hits(&scene, down(0.5, 0.25))[0].instance.index(), 1);
        }
    }
}

#[test]
fn the_skews_of_an_instance_and_a_node_do_not_multiply_the_error() {
    let (mut random, square, mut hits) = (Random(6), square(), 0);
    for _ in 0..effort(4000) {
        let [instance, node] = [(); 2].map(|()| {
            let [first, last] = [(); 2].map(|()| Affine3::from_mat3(random.rotation()));
            last * scale(1.0, 1.0, random.between(0.005, 0.03)) * first
        });
        let nodes = [NodeData::new("").mesh(0).transform(node)];
        let scene = scene_of(baked(Baker::new(&[square.data()]).nodes(&nodes)), &[instance]);
        let to_world = precise(&instance) * precise(&node);
        let target = to_world.transform_point3(random.in_cube(0.5).with_z(0.0).as_dvec3());
        let direction = random.direction();
        let ray = Ray::new(target.as_vec3() - direction * 10.0, direction).unwrap();
        for hit in all_hits(&scene, ray) {
            let corners = square.triangles().nth(hit.triangle.unwrap() as usize).unwrap().corners;
            let weighted = Mat3::from_cols(corners[0], corners[1], corners[2]) * hit.barycentric;
            let error = to_world.transform_point3(weighted.as_dvec3()).distance(hit.point.into());
            assert!(error < 11.0 / 16384.0, "{hit:?} is off by {error}");
            hits += 1;
        }
    }
    assert!(hits > effort(4000) * 3 / 4);
}
