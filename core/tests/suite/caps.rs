//! The caps of a section view.

use glam::{Affine3, Vec3};
use raypick_core::{Baker, Hit, Plane, Query, Ray};
use raypick_testkit::{Mesh, Random};

use crate::support::rig::solid_transform;
use crate::support::*;

#[test]
fn a_cap_is_hit_just_where_the_ray_comes_through_the_plane_inside_a_part() {
    let (mut random, mut close, mut caps) = (Random(7), CloseCalls::default(), 0);
    for round in 0..effort(80) {
        let place = solid_transform(&mut random, 0.5);
        let scene = scene_of(model_of(&Mesh::cube().divided(), LAYOUTS[round % 2]), &[place]);
        let (planes, side) = ([Plane::new(Vec3::ZERO, random.direction()).unwrap()], side());
        for _ in 0..30 {
            let origin = random.direction() * 9.0;
            let ray = Ray::new(origin, random.in_cube(1.0) - origin).unwrap();
            let entry = planes[0].intersect(&ray).filter(|_| planes[0].distance_to(origin) < 0.0);
            let reach =
                |it| place.inverse().transform_point3(ray.at(it)).abs().max_element() / side;
            if close.count(entry.is_some_and(|it| (reach(it) - 1.0).abs() < 1e-3)) {
                continue;
            }
            let cap = scene.pick_cap(Query::new(ray).clip_planes(&planes).cull_back());
            assert_eq!(cap.map(|it| it.distance), entry.filter(|it| reach(*it) < 1.0));
            assert!(cap.is_none_or(|it| (it.normal, it.triangle) == (-planes[0].normal(), None)));
            caps += usize::from(cap.is_some());
        }
    }
    close.assert_at_most_percent(1);
    assert!(caps > effort(80), "{caps}");
}

fn side() -> f32 {
    Mesh::cube().bounds().max.x
}

#[test]
fn the_innermost_part_that_the_rules_leave_has_the_cap() {
    let model = model_of(&Mesh::cube(), LAYOUTS[0]);
    let scene = scene_of(model, &[scale(3.0, 3.0, 3.0), Affine3::IDENTITY]);
    let planes = [Plane::new(Vec3::ZERO, Vec3::NEG_Z).unwrap()];
    let query = Query::new(down(0.0, 0.0)).clip_planes(&planes);
    let capped = |query: Query<'_>| scene.pick_cap(query).map(|hit| hit.instance.index());
    assert_eq!(capped(query), Some(1));
    assert_eq!(capped(query.filter(&|hit: &Hit| hit.instance.index() == 0)), Some(0));
    assert_eq!(capped(query.layers(0)), None);
    assert_eq!(capped(query.within(0.0, 10.01)), Some(1));
    assert_eq!([capped(query.within(0.0, 9.9)), capped(query.within(10.1, 20.0))], [None; 2]);
}

#[test]
fn open_parts_and_hollows_have_no_cap_and_spheres_have() {
    let planes = [Plane::new(Vec3::ZERO, Vec3::NEG_Z).unwrap()];
    let has_cap = |model, x| {
        let query = Query::new(down(x * side(), 0.0)).clip_planes(&planes);
        scene_of(model, &[Affine3::IDENTITY]).pick_cap(query).is_some()
    };
    let walls = || Mesh::cube().triangles().map(|it| it.corners).collect::<Vec<_>>();
    let open = soup(walls().into_iter().filter(|it| it.iter().any(|corner| corner.x < 0.0)));
    assert!(!has_cap(model_of(&open, LAYOUTS[0]), 0.0));
    let hollow = walls().into_iter().flat_map(|[a, b, c]| [[a, b, c], [c, b, a].map(|p| p * 0.5)]);
    let hollow = model_of(&soup(hollow), LAYOUTS[0]);
    assert_eq!([has_cap(hollow, 0.0), has_cap(hollow, 0.75)], [false, true]);
    let sphere = baked(Baker::new(&[Mesh::cube().data()]).spheres_only());
    assert_eq!([has_cap(sphere, 1.5), has_cap(sphere, 2.0)], [true, false]);
}
