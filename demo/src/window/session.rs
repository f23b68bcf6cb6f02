//! The viewer's thread: it draws when something has changed, and otherwise sleeps.

use std::sync::mpsc::{Receiver, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use super::input::Input;
use crate::report::{Result, say};
use crate::ui::{Frame, Painter};
use crate::viewer::Viewer;

/// No more than sixty frames a second.
const FRAME: Duration = Duration::from_micros(16_667);

/// How long input must pause before time goes into a finer picture.
const LULL: Duration = Duration::from_millis(60);

pub(super) fn run(
    mut viewer: Viewer,
    inbox: &Receiver<Input>,
    outbox: &SyncSender<Frame>,
    log: bool,
) -> Result {
    let mut painter = Painter::new(&viewer)?;
    let (mut status, mut is_quiet) = (String::new(), false);
    loop {
        let start = Instant::now();
        if outbox.send(painter.paint(&viewer)?).is_err() {
            return Ok(());
        }
        let is_fitting = viewer.stage().fitting_percent().is_some();
        if log && !is_fitting && status != viewer.status() {
            status = viewer.status();
            say(&status);
        }
        thread::sleep(FRAME.saturating_sub(start.elapsed()));

        let was_animating = viewer.is_animating();
        let first = if was_animating {
            None
        } else if is_fitting {
            inbox.recv_timeout(LULL).ok()
        } else if painter.renderer.is_finished() {
            Some(inbox.recv().unwrap_or(Input::Quit))
        } else {
            inbox.recv_timeout(if is_quiet { Duration::ZERO } else { LULL }).ok()
        };
        is_quiet = !was_animating && !is_fitting && first.is_none();
        if is_quiet {
            painter.renderer.refine(&viewer)?;
            continue;
        }
        for input in first.into_iter().chain(inbox.try_iter()) {
            match input {
                Input::Event(event) => viewer.handle(event)?,
                #[cfg(target_os = "linux")]
                Input::Exposed => {}
                Input::Quit => return Ok(()),
            }
        }
        viewer.update(if was_animating { start.elapsed().as_secs_f32() } else { 0.0 })?;
    }
}
