//! The mouse as minifb gives it: a state, whose changes make the events.

use minifb::{MouseButton, MouseMode, Window};
use raypick::glam::Vec2;

use crate::viewer::{Button, Event};

const BUTTONS: [(MouseButton, Button); 3] = [
    (MouseButton::Left, Button::Left),
    (MouseButton::Middle, Button::Middle),
    (MouseButton::Right, Button::Right),
];

#[derive(Default)]
pub(super) struct PolledMouse {
    position: Option<(f32, f32)>,
    held: [bool; 3],
}

impl PolledMouse {
    pub(super) fn poll(&mut self, window: &Window, shift: bool, send: impl Fn(Event)) {
        let mode = if self.held.contains(&true) { MouseMode::Pass } else { MouseMode::Discard };
        let position = window.get_mouse_pos(mode);
        if std::mem::replace(&mut self.position, position) != position {
            send(position.map_or(Event::Leave, |at| Event::Move(Vec2::from(at).floor() + 0.5)));
        }
        for (held, (theirs, button)) in self.held.iter_mut().zip(BUTTONS) {
            match (std::mem::replace(held, window.get_mouse_down(theirs)), *held) {
                (false, true) => send(Event::Press { button, shift }),
                (true, false) => send(Event::Release(button)),
                _ => {}
            }
        }
        if let Some((_, notches)) = window.get_scroll_wheel() {
            // Systems disagree on the size of a notch.
            send(Event::Scroll(notches.clamp(-1.0, 1.0)));
        }
    }
}
