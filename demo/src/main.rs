//! A small 3D viewer that shows each of raypick's ways to pick.
//!
//! The calls to learn from are in `viewer/method.rs` (the part under the cursor), `viewer/tool.rs`
//! (faces, edges, vertices, snaps and regions) and `viewer/grip.rs` (dragging).

// Each module uses only those above it.
mod report;

mod stage;

mod viewer;

mod render;

mod ui;

mod window;

mod steps;

mod args;
mod frame_rate;
mod screenshot;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::args::Args;
use crate::report::{Result, say, tell};
use crate::viewer::{Command, Event, Viewer};

fn main() -> ExitCode {
    let Err(error) = run(&Args::read()) else { return ExitCode::SUCCESS };
    tell("error", &error.to_string());
    ExitCode::FAILURE
}

fn run(args: &Args) -> Result {
    let viewer = prepare(args)?;
    if let Some(path) = &args.screenshot {
        return photograph(viewer, path);
    }
    match window::open(args.size) {
        window if args.frame_rate => frame_rate::measure(viewer, window.ok()),
        Ok(window) => window::run(window, viewer, args.log),
        Err(cause) => {
            tell("note", &format!("there is no display ({cause:?}), so here is a picture instead"));
            photograph(viewer, &unused_name())
        }
    }
}

fn prepare(args: &Args) -> Result<Viewer> {
    let stage = match &args.models[..] {
        [] => stage::showcase()?,
        paths => stage::open(paths, args.arrangement)?,
    };
    let mut viewer = Viewer::new(stage, args.size, &args.switches());
    if let Some(method) = args.method {
        viewer.handle(Event::Command(Command::Use(method)))?;
    }
    let steps = args.steps.iter().flat_map(|steps| steps.0.iter().copied());
    for event in steps.chain(args.cursor.map(steps::center_of).map(Event::Move)) {
        // A click must meet the spheres that the step before it asked for.
        if matches!(event, Event::Press { .. }) {
            viewer.settle()?;
        }
        viewer.handle(event)?;
    }
    viewer.update(0.0)?;
    Ok(viewer)
}

fn photograph(mut viewer: Viewer, path: &Path) -> Result {
    viewer.settle()?;
    screenshot::save(&viewer, path)?;
    say(&format!("wrote {}: {}", path.display(), viewer.status()));
    Ok(())
}

/// A picture that nobody asked for by name replaces no file.
fn unused_name() -> PathBuf {
    let (mut path, mut number) = (PathBuf::from("raypick-demo.png"), 1);
    while path.exists() {
        number += 1;
        path = format!("raypick-demo-{number}.png").into();
    }
    path
}
