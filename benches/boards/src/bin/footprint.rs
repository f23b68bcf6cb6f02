//! The code to open a model, unproject a cursor and pick, and nothing else: no start-up, no printing
//! and no model. It is linked to be sized, and never runs.
#![no_std]
#![no_main]

use raypick_core::glam::Affine3;
use raypick_core::{Camera, Fingertip, FixedScene, Hit, Model, Result, Viewport};

/// Everything comes from outside, so that the optimiser can assume nothing.
struct Input<'a> {
    bytes: &'a [u8],
    place: Affine3,
    viewport: Viewport,
    view: Affine3,
    fov_near_far: [f32; 3],
    cursor: [f32; 2],
}

// SAFETY: nothing else defines the linker's entry point.
#[unsafe(no_mangle)]
fn _start(input: &Input<'_>) -> Result<Option<Hit>> {
    let model = Model::from_bytes(input.bytes)?;
    let [fov, near, far] = input.fov_near_far;
    let camera = Camera::perspective(input.viewport, input.view, fov, near, far)?;
    if !cfg!(feature = "scene") {
        return Ok(model.pick(camera.ray(input.cursor)));
    }
    let mut scene = FixedScene::<4>::new();
    scene.insert(model, input.place)?;
    let scene = core::hint::black_box(&scene);
    if cfg!(feature = "touch") {
        return Ok(scene.touch(Fingertip::new(&camera, input.cursor, 12.0)?));
    }
    Ok(scene.pick(camera.ray(input.cursor)))
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
