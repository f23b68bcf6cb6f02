//! The edges of nearest points, overlaps and thick rays. `cross_product` holds them to brute force.

use glam::{Affine3, Vec3};
use raypick_core::{Aabb, Flow, InstanceId, Part, Primitive, Query, Ray, SceneVisitor, Side};
use raypick_core::{Baker, MeshData, ThickRay, Topology, Volume};
use raypick_testkit::{Mesh, Random};

use crate::cross_product::distances::{clearance, clipped, distance_to};
use crate::support::*;

#[test]
fn sizes_that_are_negative_or_not_finite_are_refused() {
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        assert_refused(Volume::sphere(Vec3::ZERO, bad), "radius");
        assert_refused(ThickRay::new(down(0.0, 0.0), bad), "radius");
        assert_refused(Volume::cuboid(Aabb::new(Vec3::ZERO, [1.0, bad, 1.0])), "box");
    }
    assert_refused(Volume::around([0.0, f32::NAN, 0.0]), "point");
}

#[test]
fn a_model_answers_without_a_scene_and_ties_go_to_the_lowest_triangle() {
    let model = model_of(&square(), LAYOUTS[0]);
    let hit = model.nearest(Volume::around([0.25, 0.25, -2.0]).unwrap()).unwrap();
    assert_eq!((hit.instance, hit.triangle, hit.side), (InstanceId::NONE, Some(0), Side::Back));
    assert_eq!((hit.distance, hit.point), (2.0, Vec3::new(0.25, 0.25, 0.0)));
    let within = |radius| model.nearest(Volume::sphere([0.25, 0.25, -2.0], radius).unwrap());
    assert_eq!((within(2.0), within(2_f32.next_down())), (Some(hit), None));
}

#[test]
fn a_box_with_no_thickness_touches_what_crosses_it_or_lies_in_it() {
    let scene = scene_of(model_of(&square(), LAYOUTS[0]), &[Affine3::IDENTITY]);
    let touches = |min: [f32; 3], max: [f32; 3]| {
        scene.nearest(Volume::cuboid(Aabb::new(min, max)).unwrap()).is_some()
    };
    assert!(touches([0.3, -0.1, -1.0], [0.3, 0.1, 3.0]));
    assert!(touches([0.3, 0.7, -1.0], [0.3, 0.7, 3.0]));
    assert!(touches([0.5, 0.5, 0.0], [3.0, 3.0, 0.0]));
    assert!(!touches([0.5, 0.5, 1e-3], [3.0, 3.0, 1.0]));
}

#[test]
fn a_ball_that_starts_in_contact_hits_at_the_start_unless_it_leaves_a_culled_side() {
    let scene = scene_of(model_of(&square(), LAYOUTS[0]), &[Affine3::IDENTITY]);
    let leaving = Ray::new([0.5, 0.0, -1.0], Vec3::Z).unwrap();
    let from = |start| ThickRay::new(leaving.within(start, 9.0), 0.5).unwrap();
    let hit = scene.sweep(from(1.25)).unwrap();
    assert_eq!((hit.distance, hit.point), (1.25, Vec3::new(0.5, 0.0, 0.0)));
    assert!(!scene.sweep_any(Query::new(from(1.25)).cull_back()));
    assert!(!scene.sweep_any(from(1.51)) && !scene.sweep_any(from(10.0)));
}

#[test]
fn no_ball_is_small_enough_to_get_out_of_a_closed_mesh() {
    let (mut random, mesh) = (Random(3), Mesh::icosphere(2));
    for layout in LAYOUTS {
        let place = Affine3::from_mat3(random.rotation()) * scale(3.0, 1.0, 0.2);
        let scene = scene_of(model_of(&mesh, layout), &[place]);
        let triangles = scene.instances().flat_map(|it| it.parts()).flat_map(|it| it.triangles());
        for (_, triangle) in triangles {
            let [a, b, _] = triangle.corners;
            for radius in [0.0, 1e-12, 1e-8, 1e-7, 1e-6, 1e-4] {
                for target in [a, a.lerp(b, random.between(0.0, 1.0))] {
                    let origin = random.in_cube(0.05);
                    let ball = ThickRay::new(Ray::new(origin, target - origin).unwrap(), radius);
                    let hit = scene.sweep(ball.unwrap()).expect("it is stopped");
                    assert_close(hit.distance, origin.distance(target), 3e-3);
                }
            }
        }
    }
}

/// Counts what it is shown in the boxes around a point.
struct Counter(Vec3, Flow, usize);

impl SceneVisitor for Counter {
    fn enter(&mut self, bounds: &Aabb) -> bool {
        (bounds.min.cmple(self.0) & self.0.cmple(bounds.max)).all()
    }

    fn visit(&mut self, _: InstanceId, _: &Part<'_>, _: &Primitive) -> Flow {
        self.2 += 1;
        self.1
    }
}

#[test]
fn a_visitor_is_spared_what_it_does_not_enter_or_has_had_enough_of() {
    let mesh = Mesh::blob(5000);
    let scene = scene_of(model_of(&mesh, LAYOUTS[0]), &[Affine3::IDENTITY; 3]);
    let count = |flow| {
        let mut counter = Counter(mesh.positions[777], flow, 0);
        scene.visit(&mut counter);
        counter.2
    };
    assert!((9..300).contains(&count(Flow::Continue)));
    assert_eq!([count(Flow::SkipPart), count(Flow::Stop)], [3, 1]);
}

#[test]
fn lines_and_points_are_found_as_brute_force_finds_them() {
    let mut random = Random(5);
    for round in 0..effort(48) {
        let positions: Vec<_> = (0..120).map(|_| random.in_cube(2.0)).collect();
        let topology = [Topology::Lines, Topology::Points][round % 2];
        let meshes = [MeshData::new(&positions).topology(topology)];
        let model = baked(Baker::new(&meshes).layout(LAYOUTS[round / 2 % 2]));
        let place =
            rig::solid_transform(&mut random, 1.0) * scale(1.0, [1.0, 0.0, 0.1][round % 3], 1.0);
        let scene = scene_of(model, &[place]);
        let part = scene.instances().flat_map(|it| it.parts()).next().unwrap();
        let all: Vec<_> = part.lines().chain(part.points().map(|(id, it)| (id, [it; 2]))).collect();

        let mut shown = Shown(Vec::new());
        scene.visit(&mut shown);
        let is_shown = |&(id, ends): &(u32, [Vec3; 2])| {
            [Primitive::Line(id, ends), Primitive::Point(id, ends[0])]
                .iter()
                .any(|it| shown.0.contains(it))
        };
        assert!(shown.0.len() == all.len() && all.iter().all(is_shown));

        let planes = eye::section(&mut random, round / 4 % 2);
        let left: Vec<_> = all
            .iter()
            .map(|(_, ends)| clipped(&ends.map(|it| it.as_dvec3()), &planes, 0.0))
            .collect();
        for _ in 0..8 {
            let (ray, radius) = (random.ray_at(&scene.bounds()), random.between(0.0, 0.3));
            let point = ray.at(random.between(0.0, 9.0));
            let around =
                Query::new(Volume::around(point).unwrap()).clip_planes(&planes).cull_back();
            let least = left.iter().map(|it| distance_to(it, point.as_dvec3())).fold(1e9, f64::min);
            let hit = scene.nearest(around);
            assert_close(hit.map_or(1e9, |it| it.distance.into()), least, 1e-4);

            let ball =
                Query::new(ThickRay::new(ray, radius).unwrap()).clip_planes(&planes).cull_back();
            let contact = scene.sweep(ball);
            let (end, radius) = (contact.map_or(50.0, |it| it.distance).into(), f64::from(radius));
            let clear =
                |it: &Vec<_>| clearance(&ray.into(), end, radius + 1.0, |at| distance_to(it, at));
            let least = left.iter().filter(|it| !it.is_empty()).map(clear).fold(1e9, f64::min);
            assert!(
                least > radius - 1e-4 && (contact.is_none() || least < radius + 1e-4),
                "{contact:?}"
            );
            for hit in hit.into_iter().chain(contact) {
                let (_, [from, to]) = all.iter().find(|it| Some(it.0) == hit.triangle).unwrap();
                assert_near(hit.point, from * hit.barycentric.x + to * hit.barycentric.y, 1e-5);
            }
        }
    }
}
