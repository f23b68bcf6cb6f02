//! Measuring how fast frames are made.

use std::time::Instant;

use minifb::Window;
use raypick::glam::Vec2;

use crate::report::{Result, say};
use crate::ui::Painter;
use crate::viewer::{Command, Event, Viewer};
use crate::window;

const FRAMES: usize = 240;

/// In pixels of drag: about one turn over all the frames.
const STEP: Vec2 = Vec2::new(4.4, 0.0);

/// Orbits once as fast as it can, while animating and picking. Each frame is shown before the next
/// is begun, so the window's own loop, which overlaps the two, is no slower.
pub(crate) fn measure(mut viewer: Viewer, mut window: Option<Window>) -> Result {
    viewer.settle()?;
    let mut painter = Painter::new(&viewer)?;
    let cursor = viewer.cursor().unwrap_or(viewer.camera()?.viewport().size() / 2.0);
    viewer.handle(Event::Move(cursor))?;

    let mut seconds = Vec::new();
    for _ in 0..FRAMES {
        let start = Instant::now();
        viewer.handle(Event::Command(Command::Orbit(STEP)))?;
        viewer.update(1.0 / 60.0)?;
        let frame = painter.paint(&viewer)?;
        if let Some(window) = &mut window {
            window::show(window, &frame)?;
        }
        seconds.push(start.elapsed().as_secs_f64());
    }

    seconds.sort_by(f64::total_cmp);
    let ([width, height], threads) = (viewer.size(), rayon::current_num_threads());
    say(&format!(
        "{:.1} frames a second at {width}x{height} {}, on {threads} threads \
         (median {:.1} ms, slowest {:.1} ms, {FRAMES} frames)",
        FRAMES as f64 / seconds.iter().sum::<f64>(),
        if window.is_some() { "in a window" } else { "with no window" },
        seconds[FRAMES / 2] * 1e3,
        seconds[FRAMES - 1] * 1e3,
    ));
    Ok(())
}
