//! A touch panel that says which part of a robot arm was touched. The model stays in flash, and
//! there is no heap.
#![no_std]
#![no_main]

use board::println;
use raypick_core::glam::Affine3;
use raypick_core::{Camera, Error, FixedScene, InputTransform, Model, Rotation, Viewport, look_at};

/// Baked by `build.rs`.
static ARM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/arm.rpk"));
const POSE_LEN: usize = match usize::from_str_radix(env!("ARM_POSE_LEN"), 10) {
    Ok(len) => len,
    Err(_) => panic!("build.rs sets it to a number"),
};

/// What a touch controller would report: x from 0 to 240, y from 0 to 320.
const TOUCHES: [[u16; 2]; 6] =
    [[25, 160], [75, 160], [140, 160], [200, 143], [111, 120], [128, 87]];

board::entry!(main);

fn main() {
    if let Err(error) = run() {
        panic!("{error}");
    }
}

fn run() -> Result<(), Error> {
    // The panel is mounted on its side, so the picture is 320 wide and 240 high.
    let view = look_at([0.0, 1.9, 6.0], [0.0, 1.9, 0.0], [0.0, 1.0, 0.0])?;
    let camera = Camera::perspective(Viewport::new(320.0, 240.0), view, 0.7, 0.1, 20.0)?
        .with_input(InputTransform::panel(240.0, 320.0, Rotation::Deg90))?;

    let model = Model::from_bytes(ARM)?;
    let mut pose = [0; POSE_LEN];
    let mut scene = FixedScene::<1>::new();
    let arm = scene.insert(model, Affine3::IDENTITY)?;
    // Only an instance whose parts move needs this.
    scene.set_pose_buffer(arm, &mut pose)?;

    println!("at rest");
    TOUCHES.into_iter().try_for_each(|touch| report(&scene, &camera, touch))?;

    let forearm = model.find_node("forearm").ok_or(Error::InvalidArgument("no forearm"))?;
    let bent = forearm.local_transform() * Affine3::from_rotation_z(90_f32.to_radians());
    scene.pose(arm, |pose| pose.set_local(forearm.id(), bent))?;

    println!("with the elbow bent");
    TOUCHES.into_iter().try_for_each(|touch| report(&scene, &camera, touch))
}

/// Prints the part under a touch.
fn report(scene: &FixedScene<'_, 1>, camera: &Camera, [x, y]: [u16; 2]) -> Result<(), Error> {
    let name = match scene.pick(camera.ray([f32::from(x), f32::from(y)])) {
        Some(hit) => scene.instance(hit.instance)?.part(hit.part).map_or("", |part| part.name()),
        None => "nothing",
    };
    println!("  touch ({x}, {y}): {name}");
    Ok(())
}
