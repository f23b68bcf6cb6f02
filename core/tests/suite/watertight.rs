//! No ray slips between two triangles, or past the box of one that it hits.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Baker, Camera, FixedScene, IdPixel, Kernel, Layout, MeshData, NodeData, Query, Raster, Ray,
    Side, Viewport, look_at,
};
use raypick_testkit::{Limb, Mesh, Random};

use crate::support::rig::solid_transform;
use crate::support::skin::Creature;
use crate::support::*;

const FAR: Vec3 = Vec3::splat(1000.0);

fn ball() -> Mesh {
    Mesh::icosphere(if effort(8) == 8 { 3 } else { 1 })
}

/// Every vertex, and two points of every edge, as the scene has them.
fn seams<const N: usize>(scene: &FixedScene<'_, N>) -> Vec<Vec3> {
    let triangles = scene.instances().flat_map(|it| it.parts()).flat_map(|part| part.triangles());
    let sides = triangles.flat_map(|(_, triangle)| {
        let [a, b, c] = triangle.corners;
        [(a, b), (b, c), (c, a)]
    });
    let once = sides.filter(|(from, to)| from.to_array() < to.to_array());
    once.flat_map(|(from, to)| [from, to, from.midpoint(to), from.lerp(to, 0.3)]).collect()
}

/// A convex surface around `inside` must be crossed exactly once.
#[track_caller]
fn assert_sealed(scene: &FixedScene<'_, 8>, inside: Vec3) {
    let targets = seams(scene);
    assert!(targets.len() >= 480);
    for target in targets {
        let hits = all_hits(scene, Ray::new(inside, target - inside).unwrap());
        assert_eq!(hits.len(), 1, "from {inside} to {target}: {hits:#?}");
        assert_eq!(hits[0].side, Side::Back);
        assert_near(hits[0].point, target, 2e-6 * (4.0 + target.length()));
    }
}

#[test]
fn at_the_origin_and_far_from_it() {
    for (layout, center) in
        LAYOUTS.into_iter().flat_map(|layout| [(layout, Vec3::ZERO), (layout, FAR)])
    {
        let scene = scene_of(model_of(&ball().map(|p| p + center), layout), &[Affine3::IDENTITY]);
        assert_sealed(&scene, center);
        assert_sealed(&scene, center + Vec3::new(0.3, -0.1, 0.2));
    }
}

#[test]
fn through_turned_and_scaled_nodes_and_instances() {
    let (mut random, ball) = (Random(1), ball());
    for layout in LAYOUTS {
        for reach in [0.0, 1.0, 1000.0, 1000.0] {
            let (node, instance) =
                (solid_transform(&mut random, 1.0), solid_transform(&mut random, reach));
            let nodes = [NodeData::new("").mesh(0).transform(node)];
            let model = baked(Baker::new(&[ball.data()]).nodes(&nodes).layout(layout));
            assert_sealed(
                &scene_of(model, &[instance]),
                (instance * node).transform_point3(random.in_cube(0.3)),
            );
        }
    }
}

#[test]
fn from_far_outside() {
    let mut random = Random(2);
    for layout in LAYOUTS {
        let scene = scene_of(model_of(&ball(), layout), &[solid_transform(&mut random, 0.0)]);
        for (target, distance) in seams(&scene).into_iter().zip([3.0, 100.0, 1e4, 1e5].repeat(9999))
        {
            let hits = all_hits(&scene, Ray::new(target * distance, -target).unwrap());
            let sides: Vec<_> = hits.iter().map(|hit| hit.side).collect();
            assert_eq!(sides, [Side::Front, Side::Back], "{target} from {distance}");
        }
    }
}

#[test]
fn across_the_parts_of_one_surface() {
    let ball = ball();
    let pieces = ball.indices.chunks(ball.indices.len() / 20);
    let meshes: Vec<_> = pieces.map(|piece| ball.data().indices(piece)).collect();
    for layout in LAYOUTS {
        let scene = scene_of(baked(Baker::new(&meshes).layout(layout)), &[shift(0.1, 0.2, 0.3)]);
        for target in seams(&scene) {
            assert!(
                !all_hits(&scene, Ray::new(Vec3::ZERO, target).unwrap()).is_empty(),
                "{target}"
            );
        }
    }
}

#[test]
fn in_a_bent_skin() {
    let mut random = Random(3);
    let mut creature = Creature::new(&mut random, Limb::new(3, effort(40) as u32, 12), 0);
    for layout in LAYOUTS {
        let model = creature.bake(|baker| baker.layout(layout));
        let mut scene = FixedScene::<1>::new();
        let id = scene.insert(model, Affine3::IDENTITY).unwrap();
        scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        creature.locals[1..].copy_from_slice(&creature.limb.bent(&mut random, 0.8)[1..]);
        scene.pose(id, |pose| creature.apply(pose)).unwrap();
        let inside = Vec3::new(0.01, 0.7, 0.02);
        for target in seams(&scene) {
            assert!(
                !all_hits(&scene, Ray::new(inside, target - inside).unwrap()).is_empty(),
                "{target}"
            );
        }
    }
}

#[test]
fn a_tree_loses_no_hit_of_the_bare_triangle_test() {
    let (mut random, mut found) = (Random(4), 0);
    for center in [Vec3::ZERO, FAR] {
        let sliver = |_| {
            let (start, along) = (center + random.in_cube(1.0), random.in_cube(1.0));
            [start, start + along, start + along * 0.5 + random.in_cube(1e-3)]
        };
        let mesh = soup(
            (0..200)
                .map(sliver)
                .chain(Mesh::cube().triangles().map(|t| t.corners.map(|p| p + center))),
        );
        let scene = scene_of(model_of(&mesh, Layout::Fast), &[Affine3::IDENTITY]);
        for target in seams(&scene).into_iter().take(effort(1200)) {
            let origin = center + random.in_cube(5.0);
            let ray = Ray::new(origin, target - origin).unwrap();
            let crossings = mesh
                .triangles()
                .zip(0..)
                .filter_map(|(t, id)| Some((t.intersect(&ray)?, Some(id))));
            let expected = crossings.min_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(
                all_hits(&scene, ray).first().map(|hit| (hit.distance, hit.triangle)),
                expected
            );
            found += usize::from(expected.is_some());
        }
    }
    assert!(found > effort(1200));
}

/// The edge functions of such a triangle are tiny differences of huge products.
#[test]
fn a_long_thin_triangle_on_a_diagonal_is_hit_as_accurately_as_its_corners_are_known() {
    let mut random = Random(12);
    for _ in 0..effort(200) {
        let (along, start) = (random.direction(), random.in_cube(5.0));
        let across = along.cross(random.direction()).normalize() * 0.01;
        let corners = [start - along * 25.0, start + along * 25.0, start + along * 25.0 + across];
        let model = baked(Baker::new(&[MeshData::new(&corners)]));
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let normal = (b - a).cross(c - a);

        let target = corners[0].lerp(corners[1].midpoint(corners[2]), random.between(0.3, 0.9));
        let eye = target + normal.normalize().as_vec3() * 2.0 + random.in_cube(1.0);
        let ray = Ray::new(eye, target - eye).unwrap();
        let (origin, direction) = (ray.origin().as_dvec3(), ray.direction().as_dvec3());
        let distance = (a - origin).dot(normal) / direction.dot(normal);
        for kernel in Kernel::available() {
            let hit = model.pick(Query::new(ray).kernel(kernel)).expect("it is aimed at");
            let weights = hit.barycentric.as_dvec3();
            let weighted = a * weights.x + b * weights.y + c * weights.z;
            // Corners that are 30 from the origin are 2e-6 apart.
            assert!((f64::from(hit.distance) - distance).abs() < 3e-5, "{hit:?}, not {distance}");
            assert!(weighted.distance(origin + direction * distance) < 3e-5, "{hit:?}");
        }
    }
}

/// Two sheets meet along a seam, which a sliver fills that the compact grid flattens to a line.
#[test]
fn a_triangle_that_rounding_flattens_still_seals_its_crack() {
    let [start, end] = [Vec3::ZERO, Vec3::new(65535.0, 39321.0, 13107.0)];
    let middle = end / 3.0 + Vec3::Y * 0.25;
    let [left, right] = [Vec3::new(0.0, 39321.0, 9000.0), Vec3::new(65535.0, 0.0, 2000.0)];
    let mesh = Mesh {
        positions: vec![start, end, middle, left, right],
        indices: vec![[0, 4, 1], [0, 1, 2], [0, 2, 3], [2, 1, 3]],
    };
    let still = [[0.0; 3]; 5];
    let targets = [&still[..]];
    let (rigid, morphed) = (mesh.data(), mesh.data().morph_targets(&targets));
    let mut random = Random(5);
    let cases = [
        (rigid, Affine3::IDENTITY, Affine3::IDENTITY),
        (rigid, Affine3::IDENTITY, solid_transform(&mut random, 1.0)),
        (rigid, Affine3::IDENTITY, scale(1.0, 1.0, 0.0)),
        (rigid, scale(1.0, 1.0, 0.0), Affine3::IDENTITY),
        (rigid, scale(2.0, 2.0, 2.0), scale(1.0, 1.0, 1.0 / 1024.0)),
        (morphed, Affine3::IDENTITY, Affine3::IDENTITY),
    ];
    for (nth, (data, node, instance)) in cases.into_iter().enumerate() {
        let nodes = [NodeData::new("").mesh(0).transform(node)];
        let model = baked(Baker::new(&[data]).nodes(&nodes).layout(Layout::Compact));
        let (scene, to_world) = (scene_of(model, &[instance]), instance * node);
        for _ in 0..effort(200) {
            let target = end * random.between(0.1, 0.9);
            let eye = target + (Vec3::Z + random.in_cube(0.3)) * 1e4;
            let target = to_world.transform_point3(target);
            let eye = to_world.transform_point3(eye) + Vec3::Z * 1e3;
            let ray = Ray::new(eye, target - eye).unwrap();
            assert!(!all_hits(&scene, ray).is_empty(), "case {nth}: {ray:?}");

            let view = look_at(eye, target, Vec3::Y).unwrap();
            let camera = Camera::perspective(Viewport::new(1.0, 1.0), view, 1.0, 1.0, 1e6).unwrap();
            let pixels = &mut [IdPixel::EMPTY];
            let ids = scene.draw_ids(Raster::new(&camera), pixels).unwrap();
            assert!(ids.pick([0.5, 0.5]).is_some(), "case {nth}: the pixel along {ray:?}");
        }
    }
}
