//! Measures parry3d on the same meshes and rays, and checks that it agrees with raypick.
#![no_std]
#![no_main]

use core::alloc::{GlobalAlloc, Layout};
use core::hint::black_box;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use parry3d::bounding_volume::BoundingSphere;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::query::{DefaultQueryDispatcher, Ray, RayCast, ShapeCastOptions};
use parry3d::shape::{Ball, CompositeShapeRef, TriMesh};
use raypick_boards::Meter;
use raypick_boards::workload::*;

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

    let (sphere, ball) = (CompositeShapeRef(&sphere), Ball::new(BALL_RADIUS));
    let points = rays().map(|ray| ray.point_at(POINT_DISTANCE));
    meter.measure("nearest", points, |point| sphere.project_local_point(*point, f32::MAX, false));
    meter.measure("thick", rays(), |ray| {
        let (start, options) = (Pose::from_translation(ray.origin), ShapeCastOptions::default());
        sphere.cast_shape(&DefaultQueryDispatcher, &start, ray.dir, &ball, options)
    });
}

/// Parry's cheapest call that gives the triangle and the distance.
#[inline(always)]
fn cast(mesh: &TriMesh, ray: &Ray) -> Option<(u32, f32)> {
    CompositeShapeRef(mesh).cast_local_ray(ray, f32::MAX, true)
}

/// Parry's mesh, once it has given raypick's answers.
fn checked_mesh(arrays: &Arrays, target: &Target) -> TriMesh {
    let vertices = arrays.vertices.iter().copied().map(Vector::from).collect();
    let mesh = TriMesh::new(vertices, arrays.indices.to_vec()).expect("it has triangles");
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

fn rays() -> impl Iterator<Item = Ray> {
    RAYS.iter().map(|&[from, along]| Ray::new(from.into(), Vector::from(along).normalize()))
}

const ARENA_LEN: usize = 1 << 21;
static mut ARENA: [u8; ARENA_LEN] = [0; ARENA_LEN];
static USED: AtomicUsize = AtomicUsize::new(0);
static LIVE: AtomicUsize = AtomicUsize::new(0);

/// The cheapest allocator there is: it never uses memory twice.
struct Bump;

#[global_allocator]
static HEAP: Bump = Bump;

// SAFETY: each block is aligned, inside the arena, and given out once. There is one thread.
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (arena, used) = ((&raw mut ARENA).cast::<u8>(), USED.load(Relaxed));
        let start = used + arena.wrapping_add(used).align_offset(layout.align());
        if start + layout.size() > ARENA_LEN {
            return core::ptr::null_mut();
        }
        USED.store(start + layout.size(), Relaxed);
        LIVE.fetch_add(layout.size(), Relaxed);
        arena.wrapping_add(start)
    }

    unsafe fn dealloc(&self, _: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
    }
}
