//! Bakes the model for flash. Any glTF, OBJ, STL, PLY or 3MF file will do.

use raypick::{Layout, Loader};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=arm.gltf");
    let arm = Loader::new().layout(Layout::Compact).clips().load("arm.gltf")?.model;
    let out = std::env::var("OUT_DIR")?;
    raypick::save(&arm, format!("{out}/arm.rpk"))?;
    Ok(raypick::save_names(&arm, format!("{out}/arm.rs"))?)
}
