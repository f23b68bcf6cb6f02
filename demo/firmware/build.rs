//! Bakes the model for flash. Any glTF, OBJ, STL or PLY file will do.

use raypick::{Layout, Loader};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=arm.gltf");
    let arm = Loader::new().layout(Layout::Compact).load("arm.gltf")?.model;
    raypick::save(&arm, std::env::var("OUT_DIR")? + "/arm.rpk")?;
    // The RAM that a pose needs is known now, so the firmware can reserve exactly that.
    println!("cargo::rustc-env=ARM_POSE_LEN={}", arm.pose_len());
    Ok(())
}
