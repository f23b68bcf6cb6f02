//! Prints `raypick.h`. `.ci/c-interface --update-header` puts it in its place.

use std::error::Error;
use std::path::Path;

use cbindgen::{Builder, Config};

fn main() -> Result<(), Box<dyn Error>> {
    let api = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../core/c-api");
    let config = Config::from_file(api.join("cbindgen.toml"))?;
    let bindings =
        Builder::new().with_config(config).with_src(api.join("src/lib.rs")).generate()?;
    let mut header = Vec::new();
    bindings.write(&mut header);
    for line in String::from_utf8(header)?.lines() {
        println!("{}", plain_arrays(line));
    }
    Ok(())
}

/// Turns each `(*name)[3]` into `name[3]`. The same address is passed, and C needs no `&` or cast.
fn plain_arrays(line: &str) -> String {
    let Some((before, after)) = line.split_once(")[") else { return line.to_owned() };
    let Some((start, name)) = before.rsplit_once("(*") else { return line.to_owned() };
    format!("{start}{name}[{}", plain_arrays(after))
}
