//! Measures raypick through its public API. It has no allocator, so it would not link if the core
//! used the heap.
#![no_std]
#![no_main]

use core::hint::black_box;

use raypick_boards::Meter;
use raypick_boards::workload::*;
use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::{Camera, Fingertip, FixedScene, Model, NodeId, Ray, Result};
use raypick_core::{Sphere, Viewport, look_at};

/// In pixels.
const FINGER_RADIUS: f32 = 12.0;

board::entry!(main);

fn main() {
    let meter = Meter::calibrated();
    // With every feature, all the groups together would overflow the Cortex-M0's flash.
    let groups: &[fn(&Meter) -> Result<()>] = if cfg!(feature = "everything") {
        &[mesh, scene, skin]
    } else {
        &[shapes, mesh, mesh_in_scene, scene, fingertip]
    };
    for group in groups {
        group(&meter).expect("the workload is valid");
    }
}

fn rays() -> impl Iterator<Item = Ray> {
    RAYS.iter().map(|&[origin, direction]| Ray::new(origin, direction).expect("it is a ray"))
}

/// A camera that looks along −z at `target`.
fn camera(target: Vec3, distance: f32) -> Result<Camera> {
    let view = look_at(target + Vec3::Z * distance, target, Vec3::Y)?;
    Camera::perspective(Viewport::new(320.0, 240.0), view, 0.8, 0.1, 100.0).map(black_box)
}

/// A turn about a slanted axis, and a step.
fn place(step: Vec3) -> Affine3 {
    let turn = Mat3::from_cols_array(&[0.8, 0.48, -0.36, -0.6, 0.64, -0.48, 0.0, 0.6, 0.8]);
    Affine3::from_mat3_translation(turn, step)
}

#[inline(never)]
fn shapes(meter: &Meter) -> Result<()> {
    let (camera, ball) = (camera(Vec3::ZERO, 3.0)?, black_box(Sphere::new([0.0; 3], 1.0)));
    meter.measure("unproject", CURSORS, |cursor| camera.ray(**cursor));
    let places = rays().map(|ray| place(ray.origin()));
    meter.measure("sphere-transform", places, |place| ball.transform(*place));
    meter.measure("ray-sphere", rays(), |ray| ball.intersect(ray));
    Ok(())
}

#[inline(never)]
fn mesh(meter: &Meter) -> Result<()> {
    meter.measure("validate", [SPHERE.baked], |bytes| Model::from_bytes(*bytes));
    board::println!("flash {}", SPHERE.baked.len());
    for (name, target) in [("mesh-pick", &SPHERE), ("lumpy-pick", &LUMPY)] {
        let model = Model::from_bytes(black_box(target.baked))?;
        for (ray, expected) in rays().zip(target.distances) {
            let distance = model.pick(ray).map(|hit| hit.distance);
            assert_eq!(distance, *expected, "the board and the build machine disagree");
        }
        meter.measure(name, rays(), |ray| model.pick(*ray));
    }
    Ok(())
}

/// The sphere and the rays of `mesh-pick`, through the call that the manual teaches.
#[inline(never)]
fn mesh_in_scene(meter: &Meter) -> Result<()> {
    let mut scene = FixedScene::<1>::new();
    scene.insert(Model::from_bytes(black_box(SPHERE.baked))?, Affine3::IDENTITY)?;
    meter.measure("mesh-in-scene", rays(), |ray| scene.pick(*ray));
    Ok(())
}

/// All three levels of tree: four instances, of three parts, of up to 1,024 triangles.
#[inline(never)]
fn scene(meter: &Meter) -> Result<()> {
    let (model, camera) = (Model::from_bytes(black_box(PLANET))?, camera(Vec3::ZERO, 6.0)?);
    let mut scene = FixedScene::<4>::new();
    for [x, y] in [[-1.8, -1.3], [1.8, -1.3], [-1.8, 1.3]] {
        scene.insert(model, place(Vec3::new(x, y, 0.0)))?;
    }
    // A hit on an edge takes the longest way through the triangle test, so one cursor is on the
    // diagonal of the square moon.
    scene.insert(model, Affine3::from_translation(Vec3::Z * 0.5))?;
    let on_edge = [160.0, 120.0];
    let hit = scene.pick(camera.ray(on_edge));
    assert!(hit.is_some_and(|hit| hit.barycentric.min_element() == 0.0), "{hit:?} is on no edge");

    let cursors = CURSORS.iter().copied().chain([on_edge]);
    meter.measure("scene-pick", cursors, |cursor| scene.pick(camera.ray(*cursor)));
    Ok(())
}

/// Fingers on the sphere, and the dear case: those that touch it only with their rim.
#[inline(never)]
fn fingertip(meter: &Meter) -> Result<()> {
    let (mut scene, camera) = (FixedScene::<1>::new(), camera(Vec3::ZERO, 3.0)?);
    scene.insert(Model::from_bytes(black_box(SPHERE.baked))?, Affine3::IDENTITY)?;
    let touch =
        |cursor: &[f32; 2]| scene.touch(Fingertip::new(&camera, *cursor, FINGER_RADIUS).ok()?);
    let direct = CURSORS.iter().filter(|at| touch(at).is_some_and(|hit| hit.offset == 0.0));
    meter.measure("fingertip-direct", direct.copied(), touch);
    let near_misses = CURSORS.iter().filter(|at| touch(at).is_some_and(|hit| hit.offset > 0.0));
    meter.measure("fingertip", near_misses.copied(), touch);
    Ok(())
}

#[inline(never)]
fn skin(meter: &Meter) -> Result<()> {
    let mut pose = [0; LIMB_POSE_LEN];
    let mut scene = FixedScene::<1>::new();
    let limb = scene.insert(Model::from_bytes(black_box(LIMB))?, Affine3::IDENTITY)?;
    scene.set_pose_buffer(limb, &mut pose)?;
    meter.measure("pose", [BENT_BONES], |bones| {
        let mut bones = (0..).map(NodeId).zip(*bones);
        let posed = scene.pose(limb, |pose| bones.try_for_each(|(id, to)| pose.set_local(id, *to)));
        posed.expect("the limb has these bones");
    });
    // The same rays, stretched from the sphere's box to the limb's.
    let bounds = scene.bounds();
    let stretch = |vector: Vec3| vector * bounds.size() * 0.5;
    let rays = rays().flat_map(|ray| {
        Ray::new(bounds.center() + stretch(ray.origin()), stretch(ray.direction()))
    });
    let hitting = rays.filter(|ray| scene.pick_any(*ray));
    meter.measure("skinned-pick", hitting, |ray| scene.pick(*ray));
    Ok(())
}
