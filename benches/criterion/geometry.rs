//! The small steps of a pick.

use criterion::Criterion;
use raypick::glam::{Affine3, Mat3, Vec3};
use raypick::{Aabb, Plane, Projection, Ray, Sphere, Triangle};
use raypick_testkit::Random;

use crate::inputs::{INPUTS, camera_on, cycle, random_rays};

pub(crate) fn run(criterion: &mut Criterion) {
    let (mut random, cube) = (Random(2), Aabb::new([-1.0; 3], [1.0; 3]));
    let (camera, rays) = (camera_on(&cube), random_rays(&cube));
    let cursors: Vec<_> = (0..INPUTS).map(|_| random.in_cube(300.0).truncate() + 300.0).collect();
    let mut group = criterion.benchmark_group("geometry");

    group.bench_function("cursor to ray", |b| cycle(b, &cursors, |cursor| camera.ray(*cursor)));
    let projection = Projection::perspective(0.8, 1.6, 0.1, 100.0).unwrap();
    let view = Affine3::from_translation(Vec3::NEG_Z);
    group.bench_function("unproject", |b| {
        cycle(b, &cursors, |cursor| {
            camera.viewport().unproject(cursor.extend(0.5), &projection, view, view)
        });
    });

    let sphere = Sphere::new([0.1, 0.2, 0.3], 0.8);
    let mut shear = |_| Mat3::from_diagonal(random.in_cube(2.0)) * random.rotation();
    let shears: Vec<_> = (0..1024).map(&mut shear).map(Affine3::from_mat3).collect();
    group.bench_function("sphere transform", |b| {
        cycle(b, &shears, |shear| sphere.transform(*shear));
    });
    group.bench_function("ray against sphere", |b| cycle(b, &rays, |ray| sphere.intersect(ray)));
    group.bench_function("ray against box", |b| cycle(b, &rays, |ray| cube.intersect(ray)));
    let triangle = Triangle::new(Vec3::X, Vec3::Y, Vec3::NEG_ONE);
    group
        .bench_function("ray against triangle", |b| cycle(b, &rays, |ray| triangle.intersect(ray)));

    let (floor, axis) =
        (Plane::new(Vec3::ZERO, Vec3::Y).unwrap(), Ray::new(Vec3::ZERO, Vec3::X).unwrap());
    group.bench_function("drag on a plane", |b| {
        cycle(b, &cursors, |at| camera.point_on_plane(*at, &floor));
    });
    group.bench_function("drag along an axis", |b| {
        cycle(b, &cursors, |at| camera.point_on_axis(*at, &axis));
    });
}
