//! Measures one model that fills a 320×240 panel: taps all over it, and a frame.
#![no_std]
#![no_main]

use core::hint::black_box;

use raypick_boards::Meter;
use raypick_core::glam::{Affine3, BVec3, Vec2, Vec3};
use raypick_core::{Aabb, Camera, Fingertip, FixedScene, Model, Query, Raster, Result};
use raypick_core::{Shading, Snap, Viewport, look_at};

/// From `build.rs`.
static MODEL: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/model.rpk"));

const PANEL: Viewport = Viewport::new(320.0, 240.0);
/// In pixels.
const FINGER_RADIUS: f32 = 12.0;
const TAP_SPACING: usize = 10;
/// With two bytes of colour and four of depth for each pixel, 19,200 bytes.
const STRIP: usize = 320 * 10;

board::entry!(main);

fn main() {
    measure(&Meter::calibrated()).expect("the model is valid");
}

fn measure(meter: &Meter) -> Result<()> {
    let mut scene = FixedScene::<1>::new();
    scene.insert(Model::from_bytes(black_box(MODEL))?, Affine3::IDENTITY)?;
    let (scene, camera) = (&scene, &black_box(camera_around(&scene.bounds())?));
    board::println!("flash {}", MODEL.len());

    let rows = (TAP_SPACING / 2..240).step_by(TAP_SPACING);
    let columns = (TAP_SPACING / 2..320).step_by(TAP_SPACING);
    let taps = rows.flat_map(|y| columns.clone().map(move |x| Vec2::new(x as f32, y as f32) + 0.5));
    let pick = |tap: &Vec2| scene.pick(camera.ray(*tap));
    let finger = |tap: &Vec2| Fingertip::new(camera, *tap, FINGER_RADIUS).ok();
    let touch = |tap: &Vec2| scene.touch(finger(tap)?);
    let snap = |tap: &Vec2| scene.touch(finger(tap)?.snap(Snap::VertexOrEdge));
    let hits = || taps.clone().filter(|tap| pick(tap).is_some());
    let misses = || taps.clone().filter(|tap| pick(tap).is_none());
    meter.measure("pick-hit", hits(), pick);
    meter.measure("pick-miss", misses(), pick);
    meter.measure("fingertip-hit", hits(), touch);
    meter.measure("fingertip-near", misses().filter(|tap| touch(tap).is_some()), touch);
    meter.measure("fingertip-miss", misses().filter(|tap| touch(tap).is_none()), touch);
    meter.measure("snap-hit", taps.clone().filter(|tap| touch(tap).is_some()), snap);
    meter.measure("snap-miss", misses().filter(|tap| touch(tap).is_none()), snap);

    let (mut pixels, mut depths) = ([0_u16; STRIP], [0; STRIP]);
    for (name, culls) in [("draw", false), ("draw-culled", true)] {
        let frame = |(): &()| {
            Raster::new(camera).strips(STRIP)?.try_for_each(|strip| {
                let query = if culls { Query::new(strip).cull_back() } else { Query::new(strip) };
                scene.draw(query, &Shading::new(), black_box(&mut pixels), &mut depths)
            })
        };
        meter.measure(name, [()], frame);
    }
    Ok(())
}

/// A view from the front, the right and above, as close as has all of a box on the panel.
fn camera_around(bounds: &Aabb) -> Result<Camera> {
    let size = bounds.size().length();
    let corner = |it: u8| {
        Vec3::select(BVec3::new(it & 1 != 0, it & 2 != 0, it & 4 != 0), bounds.min, bounds.max)
    };
    let mut distance = 0.5 * size;
    loop {
        let eye = bounds.center() + Vec3::new(0.64, 0.48, 0.6) * distance;
        let view = look_at(eye, bounds.center(), Vec3::Y)?;
        let camera = Camera::perspective(PANEL, view, 0.8, 0.01 * size, 10.0 * size)?;
        let is_on_panel = |at: Vec2| at == at.clamp(Vec2::ZERO, PANEL.size());
        if (0..8).all(|it| camera.project(corner(it)).is_some_and(is_on_panel)) {
            return Ok(camera);
        }
        distance *= 1.01;
    }
}
