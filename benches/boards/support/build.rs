//! Gives the linker `board.x`: the memory map of the target's board, or the file that
//! `BOARD_MEMORY` names, followed by the runtime's own script.

use std::{env, error::Error, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let out = env::var("OUT_DIR")?;
    let memory = env::var("BOARD_MEMORY").unwrap_or(format!("memory/{}.x", env::var("TARGET")?));
    fs::copy(&memory, format!("{out}/memory.x")).map_err(|error| format!("{memory}: {error}"))?;
    // cortex-m-rt's script includes the memory map itself.
    let script = match env::var("CARGO_CFG_TARGET_ARCH")?.as_str() {
        "arm" => "INCLUDE link.x\n",
        _ => "INCLUDE memory.x\nINCLUDE link.x\n",
    };
    fs::write(format!("{out}/board.x"), script)?;
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rerun-if-changed={memory}");
    println!("cargo::rerun-if-env-changed=BOARD_MEMORY");
    Ok(())
}
