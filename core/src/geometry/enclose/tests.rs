extern crate std;

use core::cell::Cell;
use std::vec::Vec;

use glam::Vec3;

use super::{distance_squared, enclose};
use crate::geometry::Sphere;

/// Seeded points in the cube from −1 to 1.
fn cloud(seed: u64, count: usize) -> Vec<Vec3> {
    let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 40) as f32 / (1 << 23) as f32 - 1.0
    };
    (0..count).map(|_| Vec3::new(next(), next(), next())).collect()
}

/// Ways to put a cloud in general position or far from it.
const SHAPES: [fn(Vec3) -> Vec3; 7] = [
    |point| point,
    |point| Vec3::new(1.0, 2.0, -3.0) * point.x,
    |point| Vec3::new(point.x, point.y, point.x + point.y),
    |point| point.normalize(),
    |point| (point * Vec3::new(1.0, 1.0, 0.0)).normalize(),
    |point| point.abs().normalize(),
    |point| point.round(),
];

/// Encloses the points, and checks that each is inside.
fn enclosed(points: &[Vec3]) -> Sphere {
    let sphere = Sphere::from_points(points.iter().copied()).unwrap();
    let radius = f64::from(sphere.radius);
    assert!(points.iter().all(|&point| distance_squared(sphere.center, point) <= radius * radius));
    sphere
}

/// Tries the centre of every sphere through two, three or four of the points.
fn minimal_radius(points: &[Vec3]) -> f32 {
    let mut best = f32::INFINITY;
    let mut try_center = |center: Vec3| {
        if center.is_finite() {
            best = best.min(points.iter().map(|point| point.distance(center)).fold(0.0, f32::max));
        }
    };
    for &origin in points {
        let edges = || points.iter().map(|&point| point - origin);
        for a in edges() {
            try_center(origin + a / 2.0);
            for b in edges() {
                let (aa, bb, normal) = (a.dot(a), b.dot(b), a.cross(b));
                try_center(origin + (aa * b - bb * a).cross(normal) / (2.0 * normal.dot(normal)));
                for c in edges() {
                    let sum = aa * b.cross(c) + bb * c.cross(a) + c.dot(c) * normal;
                    try_center(origin + sum / (2.0 * normal.dot(c)));
                }
            }
        }
    }
    best
}

#[test]
fn a_late_point_leaves_no_early_one_out() {
    let sphere = enclosed(&[Vec3::X, Vec3::NEG_X, Vec3::new(0.0, 0.9, 0.9)]);
    assert!((1.029..1.04).contains(&sphere.radius), "{sphere:?}");
}

#[test]
fn within_one_percent_of_brute_force() {
    for shape in SHAPES {
        for seed in 0..60 {
            let points: Vec<_> =
                cloud(seed, 1 + seed as usize % 12).into_iter().map(shape).collect();
            assert!(enclosed(&points).radius <= 1.01 * minimal_radius(&points), "{points:?}");
        }
    }
}

#[test]
fn tight_at_any_scale_and_place() {
    let points = cloud(1, 10);
    let minimal = minimal_radius(&points);
    for (scale, offset) in
        [(1e-18, 0.0), (1e18, 0.0), (1e-38, 0.0), (1e38, 0.0), (1.0, 1e4), (1e14, -1e18)]
    {
        let moved: Vec<_> = points.iter().map(|&point| point * scale + offset).collect();
        assert!(
            enclosed(&moved).radius <= 1.01 * minimal * scale,
            "scale {scale}, offset {offset}"
        );
    }
}

#[test]
fn encloses_points_that_are_one_rounding_step_apart() {
    for seed in 0..50 {
        enclosed(&cloud(seed, 8).iter().map(|&point| point + 1e7).collect::<Vec<_>>());
    }
}

#[test]
fn takes_few_passes_in_any_order() {
    let orders: [fn(&Vec3) -> f32; 3] = [|_| 0.0, |point| point.x, |point| point.length()];
    for (shape, key) in SHAPES.into_iter().flat_map(|shape| orders.map(|key| (shape, key))) {
        let mut points: Vec<_> = cloud(2, 5000).into_iter().map(shape).collect();
        points.sort_by(|a, b| key(a).total_cmp(&key(b)));
        let visits = Cell::new(0);
        enclose(points.iter().copied().inspect(|_| visits.set(visits.get() + 1)));
        assert!(visits.get() / points.len() <= 5, "{} visits", visits.get());
    }
}

#[test]
fn a_repeated_point_has_no_radius() {
    assert_eq!(enclosed(&[Vec3::ONE; 9]), Sphere { center: Vec3::ONE, radius: 0.0 });
}

#[test]
fn no_points_or_a_non_finite_one_give_none() {
    assert_eq!(enclose(core::iter::empty()), None);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for index in 0..4 {
            let mut points = cloud(3, 4);
            points[index].y = bad;
            assert_eq!(enclose(points.into_iter()), None);
        }
    }
}
