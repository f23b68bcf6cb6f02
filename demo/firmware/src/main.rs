//! A touch panel that shows a moving robot arm, and highlights the part that is touched. The model
//! stays in flash, and there is no heap.
#![no_std]
#![no_main]

use board::{Screen, println};
use raypick_core::glam::Affine3;
use raypick_core::{Camera, Error, Fingertip, FixedScene, Hit, InputTransform, Model, Raster};
use raypick_core::{Result, Rotation, Shading, Viewport, look_at};

/// From `build.rs`: the baked model, and constants for what is in it.
mod arm {
    pub static BYTES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/arm.rpk"));
    include!(concat!(env!("OUT_DIR"), "/arm.rs"));
}

const BACKGROUND: [u8; 3] = [0x18, 0x1c, 0x24];
const HIGHLIGHT: [u8; 3] = [0xff, 0xa0, 0x20];
/// In pixels.
const FINGER_RADIUS: f32 = 12.0;
/// Four rows. A taller strip takes more RAM, and draws a frame sooner.
const STRIP: usize = 320 * 4;

/// Seconds, and what a touch controller would report then: x from 0 to 240, y from 0 to 320.
const TOUCHES: [(f32, [u16; 2]); 4] =
    [(0.0, [25, 160]), (0.0, [200, 130]), (0.5, [180, 160]), (0.7, [128, 120])];

board::entry!(main);

fn main() {
    if let Err(error) = run() {
        panic!("{error}");
    }
}

fn run() -> Result<()> {
    // The panel is mounted on its side, so the picture is 320 wide and 240 high.
    let view = look_at([1.5, 3.2, 5.6], [0.0, 1.7, 0.0], [0.0, 1.0, 0.0])?;
    let camera = Camera::perspective(Viewport::new(320.0, 240.0), view, 0.7, 0.1, 20.0)?
        .with_input(InputTransform::panel(240.0, 320.0, Rotation::Deg90))?;

    let model = Model::from_bytes(arm::BYTES)?;
    let reach = model.clip(arm::clip::REACH).ok_or(Error::InvalidArgument("there is no clip"))?;
    let mut pose = [0; arm::POSE_LEN];
    let mut scene = FixedScene::<1>::new();
    let id = scene.insert(model, Affine3::IDENTITY)?;
    // Only an instance whose parts move needs this.
    scene.set_pose_buffer(id, &mut pose)?;

    for (seconds, [x, y]) in TOUCHES {
        scene.pose(id, |pose| reach.apply(seconds, pose))?;
        let center = [f32::from(x) + 0.5, f32::from(y) + 0.5];
        let hit = scene.touch(Fingertip::new(&camera, center, FINGER_RADIUS)?);
        let part = hit.and_then(|hit| model.part(hit.part));
        println!("touch ({x}, {y}): {}", part.map_or("nothing", |part| part.name()));
        draw(&scene, &camera, hit)?;
    }
    Ok(())
}

/// Sends a frame to the screen, a strip at a time.
#[inline(never)]
fn draw(scene: &FixedScene<'_, 1>, camera: &Camera, touched: Option<Hit>) -> Result<()> {
    let mut shading = Shading::new().background(BACKGROUND);
    if let Some(hit) = touched {
        shading = shading.highlight(hit.instance, hit.part, HIGHLIGHT);
    }
    let (mut screen, mut pixels, mut depths) = (Screen::begin_frame(), [0; STRIP], [0; STRIP]);
    for strip in Raster::new(camera).strips(STRIP)? {
        scene.draw(strip, &shading, &mut pixels, &mut depths)?;
        screen.write(&pixels[..strip.pixel_count()]);
    }
    Ok(())
}
