//! The code to open a model, unproject a cursor and pick, and nothing else: no start-up, no printing
//! and no model. It is linked to be sized, and never runs.
#![no_std]
#![no_main]

use raypick_core::glam::Affine3;
use raypick_core::{Camera, FixedScene, Hit, Model, PartId, Result, Viewport};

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
fn _start(input: &Input<'_>) -> Result<Option<(PartId, f32)>> {
    let model = Model::from_bytes(input.bytes)?;
    let [fov, near, far] = input.fov_near_far;
    let ray = Camera::perspective(input.viewport, input.view, fov, near, far)?.ray(input.cursor);
    if !cfg!(feature = "scene") {
        return Ok(model.pick(ray).map(read));
    }
    let mut scene = FixedScene::<4>::new();
    scene.insert(model, input.place)?;
    Ok(core::hint::black_box(&scene).pick(ray).map(read))
}

/// Uses a hit where it lies, as a caller does. The whole of it has been computed by then.
fn read(hit: Hit) -> (PartId, f32) {
    (hit.part, hit.distance)
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo<'_>) -> ! {
    loop {}
}
