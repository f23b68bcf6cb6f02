//! From keys to commands.

use std::sync::mpsc::Sender;

use minifb::{InputCallback, Key};
use raypick::glam::Vec2;

use super::input::Input;
use crate::viewer::{Command, Event, Switch, menu};

/// An arrow key orbits as a drag of so many pixels does.
const ARROW: f32 = 16.0;

pub(super) struct Keyboard(pub(super) Sender<Input>);

impl Keyboard {
    fn send(&self, command: Command) {
        let _ = self.0.send(Input::Event(Event::Command(command)));
    }
}

impl InputCallback for Keyboard {
    fn add_char(&mut self, code: u32) {
        let Some(letter) = char::from_u32(code) else { return };
        let key = letter.to_ascii_uppercase().to_string();
        if key == "Q" {
            let _ = self.0.send(Input::Quit);
        } else if let Some(command) = menu::command_for(&key) {
            self.send(command);
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        let command = match key {
            Key::Space => Command::Toggle(Switch::Play),
            Key::Escape => Command::Deselect,
            Key::Left => Command::Orbit(Vec2::NEG_X * ARROW),
            Key::Right => Command::Orbit(Vec2::X * ARROW),
            Key::Up => Command::Orbit(Vec2::NEG_Y * ARROW),
            Key::Down => Command::Orbit(Vec2::Y * ARROW),
            _ => return,
        };
        if is_down {
            self.send(command);
        }
    }
}
