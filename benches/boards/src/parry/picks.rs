//! Measures parry3d on the same meshes and rays, and checks that it agrees with raypick.
#![no_std]
#![no_main]

mod heap;
mod workload;

use core::hint::black_box;
use core::sync::atomic::Ordering::Relaxed;

use parry3d::bounding_volume::BoundingSphere;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::{CompositeShapeRef, TriMesh};
use raypick_boards::Meter;
use raypick_boards::workload::*;

use self::heap::LIVE;
use self::workload::{mesh, rays};

/// The compact layout moves a vertex by up to 4e-5, and a grazing ray magnifies that.
const TOLERANCE: f32 = 1e-3;

board::entry!(main);

fn main() {
    let meter = Meter::calibrated();
    let ball = black_box(BoundingSphere::new(Vector::ZERO, 1.0));
    let turn = Rotation::from_xyzw(0.36, 0.48, 0.0, 0.8);
    let places = rays().map(|ray| Pose::from_parts(ray.origin, turn));
    meter.measure("sphere-transform", places, |place| ball.transform_by(place));
    meter.measure("ray-sphere", rays(), |ray| ball.cast_local_ray(ray, f32::MAX, true));

    let sphere = checked_mesh(&SPHERE_ARRAYS, &SPHERE);
    board::println!("heap {}", LIVE.load(Relaxed));
    for (name, mesh) in
        [("mesh-pick", &sphere), ("lumpy-pick", &checked_mesh(&LUMPY_ARRAYS, &LUMPY))]
    {
        meter.measure(name, rays(), |ray| cast(mesh, ray));
    }
    // Raypick's hit has a normal too. `cast_local_ray_and_get_normal` would cost far more than this.
    meter.measure("mesh-pick-normal", rays(), |ray| {
        cast(&sphere, ray).map(|hit| (hit, sphere.triangle(hit.0).normal()))
    });
}

/// Parry's cheapest call that gives the triangle and the distance.
#[inline(always)]
fn cast(mesh: &TriMesh, ray: &Ray) -> Option<(u32, f32)> {
    CompositeShapeRef(mesh).cast_local_ray(ray, f32::MAX, true)
}

/// Parry's mesh, once it has given raypick's answers.
fn checked_mesh(arrays: &Arrays, target: &Target) -> TriMesh {
    let mesh = mesh(arrays);
    for (ray, raypick) in rays().zip(target.distances) {
        let parry = cast(&mesh, &ray).map(|(_, distance)| distance);
        let agree = match (parry, raypick) {
            (Some(parry), Some(raypick)) => (parry - raypick).abs() <= TOLERANCE,
            _ => parry == *raypick,
        };
        assert!(agree, "parry says {parry:?} and raypick {raypick:?}");
    }
    mesh
}
