//! Sets the two switches that fit the core to a processor. Neither changes an answer.
//!
//! | Switch | What it does | On by default | To choose |
//! |---|---|---|---|
//! | `simd` | Tests eight boxes or triangles at once | Except on microcontrollers | `RAYPICK_SIMD=0` or `1` |
//! | `small_stack` | Spends time to save stack | On microcontrollers | `RAYPICK_SMALL_STACK=0` or `1` |
//!
//! It also sets `fpu` for a microcontroller that has one.

use std::env;

fn main() -> Result<(), String> {
    let target = |key: &str| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let is_microcontroller = ["none", "espidf", "nuttx"].contains(&target("OS").as_str())
        && target("POINTER_WIDTH") != "64";
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(fpu)");
    if target("ABI") == "eabihf" || is_riscv_with_fpu(&env::var("TARGET").unwrap_or_default()) {
        println!("cargo::rustc-cfg=fpu");
    }
    switch("simd", !is_microcontroller)?;
    switch("small_stack", is_microcontroller)
}

/// Stable Rust does not list `f` among a target's features, but the target's name has it, or `g`.
fn is_riscv_with_fpu(target: &str) -> bool {
    let architecture = target.split(['-', '_']).next().unwrap_or_default();
    architecture.strip_prefix("riscv").is_some_and(|extensions| extensions.contains(['f', 'g']))
}

fn switch(name: &str, by_default: bool) -> Result<(), String> {
    let variable = format!("RAYPICK_{}", name.to_uppercase());
    println!("cargo::rerun-if-env-changed={variable}");
    println!("cargo::rustc-check-cfg=cfg({name})");
    let is_on = match env::var_os(&variable) {
        None => by_default,
        Some(value) if value == "0" || value == "1" => value == "1",
        Some(_) => return Err(format!("{variable} must be 0 or 1")),
    };
    if is_on {
        println!("cargo::rustc-cfg={name}");
    }
    Ok(())
}
