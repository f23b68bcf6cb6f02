//! Loads a model file, frames it, and says what is in the middle of the picture.
//!
//! `cargo run --example pick_file [MODEL]`

use std::error::Error;

use raypick::glam::Vec3;
use raypick::{Camera, Viewport, look_at};

const ARM: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../demo/firmware/arm.gltf");

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1);
    println!("{}", describe_middle(path.as_deref().unwrap_or(ARM))?);
    Ok(())
}

fn describe_middle(path: &str) -> Result<String, Box<dyn Error>> {
    let model = raypick::load(path)?;
    let (center, size) = (model.bounds().center(), model.bounds().size().length());
    let view = look_at(center + Vec3::Z * 1.5 * size, center, Vec3::Y)?;
    let camera = Camera::perspective(Viewport::new(800.0, 600.0), view, 0.8, 0.01, f32::INFINITY)?;

    // One model at rest needs no scene.
    let Some(hit) = model.pick(camera.ray([400.0, 300.0])) else { return Ok("nothing".into()) };
    let name = model.part(hit.part).map_or("", |part| part.name());
    Ok(format!("{name:?} at {:.2}", hit.point))
}

#[test]
fn the_middle_of_the_arm_is_its_forearm() {
    assert!(describe_middle(ARM).unwrap().starts_with("\"forearm\" at"));
}
