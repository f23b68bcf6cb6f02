//! Sets the two switches that fit the core to a processor. Neither changes an answer.
//!
//! | Switch | What it does | On by default | To choose |
//! |---|---|---|---|
//! | `simd` | Tests eight boxes or triangles at once | Except on microcontrollers | `RAYPICK_SIMD=0` or `1` |
//! | `small_stack` | Spends time to save stack | On microcontrollers | `RAYPICK_SMALL_STACK=0` or `1` |
//!
//! It also sets `fpu` for a bare target that has one.

use std::env;

fn main() -> Result<(), String> {
    let cfg = |key: &str| env::var(format!("CARGO_CFG_TARGET_{}", key.to_uppercase()));
    let name = env::var("TARGET").unwrap_or_default();
    let target = Target { name: &name, cfg: &|key| cfg(key).unwrap_or_default() };
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(fpu)");
    if target.is_bare_with_fpu() {
        println!("cargo::rustc-cfg=fpu");
    }
    switch("simd", !target.is_microcontroller())?;
    switch("small_stack", target.is_microcontroller())
}

/// What is being built for. The tests include this file.
pub(crate) struct Target<'a> {
    pub(crate) name: &'a str,
    /// The values of `cfg(target_KEY)`, with commas between them.
    pub(crate) cfg: &'a dyn Fn(&str) -> String,
}

impl Target<'_> {
    /// A bare target with 64 bits and an FPU is a large processor, and so is what runs WebAssembly.
    /// One without an FPU needs the integer kernel, whatever its size.
    pub(crate) fn is_microcontroller(&self) -> bool {
        let is_large = self.has("pointer_width", "64") || self.has("family", "wasm");
        self.is_bare() && !(is_large && self.is_bare_with_fpu())
    }

    /// Stable Rust lists few of a target's features, so some must be read from its name.
    pub(crate) fn is_bare_with_fpu(&self) -> bool {
        let mut words = self.name.split(['-', '_']);
        let has_fpu = match (self.cfg)("arch").as_str() {
            "arm" => self.has("abi", "eabihf"),
            "riscv32" | "riscv64" => {
                let extensions = words.next().and_then(|first| first.strip_prefix("riscv"));
                self.has("feature", "f") || extensions.is_some_and(|it| it.contains(['f', 'g']))
            }
            "xtensa" => words.any(|word| word == "esp32" || word == "esp32s3"),
            "x86" | "x86_64" => self.has("feature", "sse"),
            "aarch64" | "loongarch32" | "loongarch64" => !self.has("abi", "softfloat"),
            "hexagon" | "sparc" | "wasm32" | "wasm64" => true,
            _ => false,
        };
        self.is_bare() && has_fpu
    }

    fn is_bare(&self) -> bool {
        ["none", "espidf", "nuttx"].iter().any(|os| self.has("os", os))
    }

    fn has(&self, key: &str, value: &str) -> bool {
        (self.cfg)(key).split(',').any(|it| it == value)
    }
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
