//! Sets `cfg(lanes)` where the eight-lane kernel is worth its code and stack: everywhere but on
//! microcontrollers.

use std::env;

fn main() {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let small_system = ["none", "espidf", "nuttx"].contains(&target("OS").as_str());
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(lanes)");
    if !(small_system && target("POINTER_WIDTH") != "64") {
        println!("cargo::rustc-cfg=lanes");
    }
}
