//! Lists a crate's public items, from rustdoc's JSON.

use std::error::Error;

/// Auto traits that programs do not come to rely on. `Send` and `Sync` stay in the list.
const NOISE: [&str; 4] = ["Freeze for", "Unpin for", "UnwindSafe for", "StructuralPartialEq for"];

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: raypick-api CRATE.json")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let lines = api.items().map(ToString::to_string);
    for line in lines.filter(|line| !NOISE.iter().any(|noise| line.contains(noise))) {
        // glam keeps some types in a module that is named for the processor.
        println!("{}", line.replace("::sse2::", "::").replace("::neon::", "::"));
    }
    Ok(())
}
