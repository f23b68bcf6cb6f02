//! Rays, spheres, boxes, planes and triangles on their own.

use std::f32::consts::{FRAC_PI_4, PI};

use glam::{Affine3, Affine3A, DMat3, Mat3, Mat4, Vec3};
use raypick_core::{Aabb, Matrix, Plane, Ray, Sphere, Triangle};
use raypick_testkit::{Mesh, Random};

use crate::support::rig::{any_transform, precise};
use crate::support::*;

#[test]
fn a_ray_is_normalised_at_any_scale_and_refused_without_a_direction() {
    for size in [1e-40, 1e-20, 1.0, 1e20, 6e37] {
        let ray = Ray::new(Vec3::ZERO, [3.0 * size, 0.0, -4.0 * size]).unwrap();
        assert_near(ray.direction(), [0.6, 0.0, -0.8], 1e-5);
    }
    for direction in [Vec3::ZERO, Vec3::NAN, Vec3::INFINITY] {
        assert_refused(Ray::new(Vec3::ZERO, direction), "direction");
        assert_refused(Plane::new(Vec3::ZERO, direction), "normal");
    }
    assert_refused(Ray::new(Vec3::NAN, Vec3::X), "origin");
    assert_refused(Plane::new(Vec3::NAN, Vec3::X), "point");
}

#[test]
fn a_range_can_only_narrow() {
    let ray = down(0.0, 0.0).within(-3.0, 8.0).within(-1.0, 20.0);
    assert_eq!((ray.start(), ray.end()), (0.0, 8.0));
    assert!(ray.within(9.0, 20.0).is_empty() && ray.within(2.0, 1.0).is_empty());
    assert!(ray.within(0.0, f32::NAN).is_empty() && !ray.within(8.0, 8.0).is_empty());
}

#[test]
fn every_form_of_matrix_means_the_same() {
    let affine = any_transform(&mut Random(1), 3.0);
    let full = Mat4::from(affine);
    let forms = [
        full.into_affine(),
        full.to_cols_array().into_affine(),
        full.to_cols_array_2d().into_affine(),
        affine.to_cols_array().into_affine(),
        affine.to_cols_array_2d().into_affine(),
        Affine3A::from_mat4(full).into_affine(),
    ];
    assert_eq!(forms, [Ok(affine); 6]);
}

#[test]
fn a_sphere_is_met_where_the_ray_enters_or_starts() {
    let sphere = Sphere::new([0.0, 0.0, 1.0], 5.0);
    assert_eq!(sphere.intersect(&down(3.0, 0.0)), Some(5.0));
    assert_eq!(sphere.intersect(&down(3.0, 0.0).within(7.0, 8.0)), Some(7.0));
    for miss in
        [down(5.01, 0.0), down(3.0, 0.0).within(0.0, 4.9), down(3.0, 0.0).within(13.1, 99.0)]
    {
        assert_eq!(sphere.intersect(&miss), None);
    }
    assert_eq!(Sphere::new(Vec3::NAN, 1.0).intersect(&down(0.0, 0.0)), None);
}

#[test]
fn a_small_distant_sphere_does_not_cancel() {
    let meets =
        |y| Sphere::new(Vec3::ZERO, 0.1).intersect(&Ray::new([-1e4, y, 0.0], Vec3::X).unwrap());
    assert_eq!([1.5, 0.105].map(meets), [None; 2]);
    assert_close(meets(0.095).unwrap(), 9999.969, 2e-3);
}

#[test]
fn a_turned_sphere_keeps_its_radius() {
    let half_turn = Affine3::from_axis_angle(Vec3::new(1.0, -1.0, 0.0).normalize(), PI);
    let turned = Sphere::new(Vec3::X, 3.0).transform(half_turn).unwrap();
    assert!((3.0..3.003).contains(&turned.radius), "{turned:?}");
    assert_near(turned.center, Vec3::NEG_Y, 1e-6);
}

#[test]
fn a_sheared_sphere_reaches_past_the_longest_column() {
    let shear = scale(2.0, 1.0, 1.0) * Affine3::from_rotation_z(FRAC_PI_4);
    let radius = Sphere::new(Vec3::ZERO, 1.0).transform(shear).unwrap().radius;
    assert!((2.0..2.002).contains(&radius), "{radius}");
}

#[test]
fn a_transformed_sphere_is_conservative_and_tight() {
    let mut random = Random(2);
    for _ in 0..effort(4000) {
        // The singular values are known, and often equal, zero or negative.
        let size = [1e-20, 1.0, 1e20][random.below(3)];
        let values = Vec3::from(
            [(); 3].map(|()| [0.0, 1.0, -1.0, 1.002, random.between(0.0, 3.0)][random.below(5)]),
        );
        let linear = random.rotation() * Mat3::from_diagonal(values * size) * random.rotation();
        let least = values.abs().max_element() * size;
        let radius =
            Sphere::new(Vec3::ZERO, 1.0).transform(Affine3::from_mat3(linear)).unwrap().radius;
        assert!(
            least <= radius && radius <= 1.001 * least + 1e-37,
            "{radius} for {values} × {size}"
        );
    }
    assert_refused(Sphere::new(Vec3::ZERO, 1.0).transform(Affine3::NAN), "NaN");
}

#[test]
fn a_sphere_from_points_leaves_none_out() {
    let points = [Vec3::X, Vec3::NEG_X, Vec3::new(0.0, 0.9, 0.9)];
    let sphere = Sphere::from_points(points).unwrap();
    assert!(points.iter().all(|point| point.distance(sphere.center) <= sphere.radius));
    // The circle through all three.
    assert!(sphere.radius <= 1.01 * 2.62 / (2.0 * 1.62_f32.sqrt()), "{sphere:?}");
    assert_refused(Sphere::from_points([Vec3::X; 0]), "at least one point");
    assert_refused(Sphere::from_points([Vec3::X, Vec3::NAN]), "finite");
}

#[test]
fn a_merged_sphere_is_the_least_around_both() {
    let mut random = Random(3);
    for _ in 0..1000 {
        let [a, b] = [(); 2].map(|()| Sphere::new(random.in_cube(2.0), random.between(0.0, 4.0)));
        let merged = a.merge(&b);
        let reach = |of: Sphere| {
            of.center.as_dvec3().distance(merged.center.as_dvec3()) + f64::from(of.radius)
        };
        assert!(reach(a).max(reach(b)) <= merged.radius.into(), "{a:?} {b:?}");
        let least =
            (0.5 * (a.center.distance(b.center) + a.radius + b.radius)).max(a.radius).max(b.radius);
        assert_close(merged.radius, least, 1e-5);
        assert_eq!(a.merge(&a), a);
    }
}

#[test]
fn a_box_is_met_where_its_faces_are() {
    let (mut random, mut hits) = (Random(4), 0);
    let (cube, bounds) = (Mesh::cube(), Aabb::new(Vec3::NEG_ONE, Vec3::ONE));
    for _ in 0..1000 {
        let ray = random.ray_at(&Aabb::new([-2.0; 3], [2.0; 3]));
        let nearest = cube.triangles().filter_map(|face| face.intersect(&ray)).reduce(f32::min);
        assert_close(bounds.intersect(&ray).unwrap_or(-1.0), nearest.unwrap_or(-1.0), 1e-3);
        hits += usize::from(nearest.is_some());
    }
    assert!((200..800).contains(&hits), "{hits}");
    assert_eq!(bounds.intersect(&down(0.0, 0.0).within(9.5, 20.0)), Some(9.5));
    assert_eq!(Aabb::EMPTY.intersect(&down(0.0, 0.0)), None);
    assert_eq!(Aabb::EMPTY.merge(&bounds), Aabb::from_points(cube.positions));
}

#[test]
fn a_ray_along_a_face_of_a_box_meets_it() {
    let flat = Aabb::new([0.0, 0.0, 0.0], [1.0, 1.0, 0.0]);
    for (x, zero) in [(0.0, 0.0), (0.0, -0.0), (1.0, 0.0), (1.0, -0.0)] {
        let ray = Ray::new([x, 0.5, 2.0], [zero, zero, -1.0]).unwrap();
        assert_close(flat.intersect(&ray).unwrap(), 2.0, 1e-5);
    }
}

#[test]
fn a_plane_is_met_from_either_side_unless_parallel_or_behind() {
    let meets = |z, normal| Plane::new([5.0, 5.0, z], normal).unwrap().intersect(&down(0.0, 0.0));
    assert_eq!([meets(4.0, Vec3::Z * 3.0), meets(4.0, Vec3::NEG_Z)], [Some(6.0); 2]);
    assert_eq!(
        [meets(11.0, Vec3::Z), meets(4.0, Vec3::X), meets(4.0, Vec3::new(1.0, -1.0, 0.0))],
        [None; 3]
    );
    assert_eq!(Plane::new(Vec3::ONE, Vec3::Y * 2.0).unwrap().distance_to([7.0, -2.0, 7.0]), -3.0);
}

#[test]
fn a_triangle_agrees_with_solving_for_the_weights() {
    let (mut random, mut hits) = (Random(5), 0);
    let [mut edge_on, mut at_an_edge] = <[CloseCalls; 2]>::default();
    for _ in 0..effort(8000) {
        let placed = any_transform(&mut random, 0.5) * shift(-0.3, -0.3, 0.0);
        let [a, b, c] =
            [Vec3::ZERO, Vec3::X, Vec3::Y].map(|corner| placed.transform_point3(corner));
        let ray = random.ray_at(&Aabb::new([-0.5; 3], [0.5; 3]));
        let placed = precise(&placed);
        let system = DMat3 { z_axis: -ray.direction().as_dvec3(), ..placed.matrix3 };
        if edge_on.count(system.determinant().abs() < 0.05) {
            continue;
        }
        let [u, v, distance] =
            (system.inverse() * (ray.origin().as_dvec3() - placed.translation)).into();
        let (inside, found) = (u.min(v).min(1.0 - u - v), Triangle::new(a, b, c).intersect(&ray));
        if !at_an_edge.count(inside.abs() <= 1e-4) {
            assert_close(found.unwrap_or(-1.0), if inside > 0.0 { distance } else { -1.0 }, 1e-4);
            hits += usize::from(found.is_some());
        }
    }
    assert!(hits > effort(500), "{hits}");
    edge_on.assert_at_most_percent(14);
    at_an_edge.assert_at_most_percent(1);
}

#[test]
fn a_triangle_has_an_area_and_a_normal_unless_degenerate() {
    let triangle = Triangle::new([0.0; 3], [2.0, 0.0, 0.0], [0.0, 3.0, 0.0]);
    assert_eq!((triangle.area(), triangle.normal()), (3.0, Some(Vec3::Z)));
    let (mut random, step) = (Random(6), Vec3::new(0.5, 0.25, 0.75));
    for third in [step, step * 3.0] {
        let line = Triangle::new(Vec3::ZERO, step, third);
        assert_eq!((line.area(), line.normal()), (0.0, None));
        for origin in (0..500).map(|_| random.in_cube(4.0)) {
            assert_eq!(line.intersect(&Ray::new(origin, step * 0.7 - origin).unwrap()), None);
        }
    }
}
