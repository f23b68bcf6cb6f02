//! What the build script makes of each kind of target, from the compiler's own facts about it.

#[allow(dead_code, reason = "its `main` is Cargo's to call")]
#[path = "../build.rs"]
mod build;

use std::process::Command;

/// Asserts whether each is a microcontroller, and whether it gets `cfg(fpu)`.
fn assert_kind(names: &[&str], expected: (bool, bool)) {
    for name in names {
        let output = Command::new("rustc").args(["--print", "cfg", "--target", name]).output();
        let facts = String::from_utf8(output.unwrap().stdout).unwrap();
        assert!(facts.contains("target_arch"), "rustc does not know {name}");
        let cfg = |key: &str| {
            let start = format!("target_{key}=\"");
            let values = facts.lines().filter_map(|it| it.strip_prefix(&start)?.strip_suffix('"'));
            values.collect::<Vec<_>>().join(",")
        };
        let target = build::Target { name, cfg: &cfg };
        assert_eq!((target.is_microcontroller(), target.is_bare_with_fpu()), expected, "{name}");
    }
}

#[test]
fn a_microcontroller_with_an_fpu_uses_it() {
    let names = [
        "thumbv7em-none-eabihf",
        "thumbv8m.main-nuttx-eabihf",
        "riscv32imafc-unknown-none-elf",
        "riscv32imafc-esp-espidf",
        "xtensa-esp32-none-elf",
        "xtensa-esp32s3-espidf",
    ];
    assert_kind(&names, (true, true));
}

#[test]
fn a_bare_target_with_soft_floats_takes_the_integer_kernel() {
    let names = [
        "thumbv6m-none-eabi",
        "thumbv7em-none-eabi",
        "riscv32imac-unknown-none-elf",
        "riscv32imc-esp-espidf",
        "xtensa-esp32s2-none-elf",
        "xtensa-esp32s2-espidf",
        "mipsel-unknown-none",
        "riscv64imac-unknown-none-elf",
        "aarch64-unknown-none-softfloat",
        "x86_64-unknown-none",
    ];
    assert_kind(&names, (true, false));
}

#[test]
fn webassembly_and_large_processors_are_not_microcontrollers() {
    let bare = ["wasm32v1-none", "aarch64-unknown-none", "riscv64gc-unknown-none-elf"];
    assert_kind(&bare, (false, true));
    let hosted = ["wasm32-unknown-unknown", "i686-unknown-linux-gnu", "armv7-linux-androideabi"];
    assert_kind(&hosted, (false, false));
}
