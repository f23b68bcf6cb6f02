//! The window. This thread only gathers input and shows frames, so a slow frame cannot make it miss
//! a click; the viewer runs on another.

mod input;
mod keyboard;
mod polled;
mod session;
#[cfg(target_os = "linux")]
mod x11;

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use minifb::{Key, ScaleMode, Window, WindowOptions};

use self::input::Input;
use self::keyboard::Keyboard;
use self::polled::PolledMouse;
use crate::report::Result;
use crate::ui::Frame;
use crate::viewer::{Event, Viewer};

pub(crate) fn open([width, height]: [usize; 2]) -> minifb::Result<Window> {
    let scale_mode = ScaleMode::UpperLeft;
    let options = WindowOptions { resize: true, scale_mode, ..WindowOptions::default() };
    let mut window = Window::new("raypick", width, height, options)?;
    window.set_target_fps(0);
    window.update();
    Ok(window)
}

pub(crate) fn show(window: &mut Window, frame: &Frame) -> Result {
    Ok(window.update_with_buffer(&frame.cells, frame.width, frame.height)?)
}

/// Runs until the window is closed. With `log`, prints the viewer's status whenever it changes.
pub(crate) fn run(window: Window, viewer: Viewer, log: bool) -> Result {
    let (inputs, inbox) = mpsc::channel();
    let (outbox, frames) = mpsc::sync_channel(1);
    let session = thread::spawn(move || session::run(viewer, &inbox, &outbox, log));
    attend(window, &inputs, &frames)?;
    // A session that is still busy has nothing to save, and ends with the process.
    match frames.try_recv() {
        Err(mpsc::TryRecvError::Disconnected) => {
            session.join().map_err(|_| "the viewer crashed")?
        }
        _ => Ok(()),
    }
}

fn attend(mut window: Window, inputs: &Sender<Input>, frames: &Receiver<Frame>) -> Result {
    let send = |event| _ = inputs.send(Input::Event(event));
    window.set_input_callback(Box::new(Keyboard(inputs.clone())));
    #[cfg(target_os = "linux")]
    let has_events = x11::listen(&window, inputs.clone()).is_ok();
    #[cfg(not(target_os = "linux"))]
    let has_events = false;
    let mut mouse = (!has_events).then(PolledMouse::default);
    let pause = Duration::from_millis(if has_events { 25 } else { 4 });

    // On some systems minifb repaints from the last frame that it was lent, so that is kept.
    let (mut size, mut shown) = ((0, 0), None);
    while window.is_open() {
        if size != window.get_size() {
            size = window.get_size();
            send(Event::Resize(size.into()));
        }
        match frames.recv_timeout(pause) {
            Ok(frame) => show(&mut window, shown.insert(frame))?,
            Err(RecvTimeoutError::Timeout) => window.update(),
            Err(RecvTimeoutError::Disconnected) => break,
        }
        if let Some(mouse) = &mut mouse {
            let shift = window.is_key_down(Key::LeftShift) || window.is_key_down(Key::RightShift);
            mouse.poll(&window, shift, send);
        }
    }
    Ok(())
}
