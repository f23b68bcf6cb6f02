//! A small 3D viewer that shows each of raypick's ways to pick.
//!
//! The calls to learn from are in `viewer/method.rs` (what is under the cursor),
//! `viewer/gesture.rs` (rectangle and lasso) and `viewer/grip.rs` (dragging).

// Each module uses only those above it.
mod report;

mod stage;

mod viewer;

mod render;

mod ui;

mod window;

mod args;
mod frame_rate;
mod screenshot;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use raypick::glam::Vec2;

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
        return photograph(&viewer, path);
    }
    match window::open(args.size) {
        window if args.frame_rate => frame_rate::measure(viewer, window.ok()),
        Ok(window) => window::run(window, viewer, args.log),
        Err(cause) => {
            tell("note", &format!("there is no display ({cause:?}), so here is a picture instead"));
            photograph(&viewer, &unused_name())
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
    if let Some([x, y]) = args.cursor {
        viewer.handle(Event::Move(Vec2::new(x as f32, y as f32) + 0.5))?;
    }
    if viewer.needs_fitting() {
        viewer.fit_spheres()?;
    }
    viewer.update(0.0)?;
    Ok(viewer)
}

fn photograph(viewer: &Viewer, path: &Path) -> Result {
    screenshot::save(viewer, path)?;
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
