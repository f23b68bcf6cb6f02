//! The commands that have a key and a place on the panel.

use raypick::glam::Vec2;

use super::{Command, Method, Switch};

/// The panel's corners, in pixels.
pub(crate) const PANEL: [Vec2; 2] = [Vec2::new(12.0, 12.0), Vec2::new(240.0, 588.0)];

const ROW: f32 = 23.0;

const METHODS: [(&str, Method); 5] = [
    ("1", Method::Sphere),
    ("2", Method::SphereSet),
    ("3", Method::Exact),
    ("4", Method::IdBuffer),
    ("5", Method::Fingertip),
];

const OTHERS: [(&str, &str, Command); 8] = [
    ("S", "Spheres", Command::Toggle(Switch::Spheres)),
    ("O", "Ortho", Command::Toggle(Switch::Orthographic)),
    ("L", "Lasso", Command::Toggle(Switch::Lasso)),
    ("C", "Crossing", Command::Toggle(Switch::Crossing)),
    ("P", "Play", Command::Toggle(Switch::Play)),
    ("N", "Next clip", Command::NextClip),
    ("F", "Frame", Command::Frame),
    ("H", "Hide", Command::Toggle(Switch::Panel)),
];

pub(crate) struct Entry {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) command: Command,
    pub(crate) corners: [Vec2; 2],
}

/// The methods in one column, and the rest in two below them.
pub(crate) fn entries() -> impl Iterator<Item = Entry> {
    let cell = |top: f32, columns: u8, nth: u8| {
        let size = Vec2::new((PANEL[1].x - PANEL[0].x - 20.0) / f32::from(columns), ROW);
        let place = Vec2::new(f32::from(nth % columns), f32::from(nth / columns));
        let corner = Vec2::new(PANEL[0].x + 10.0, top) + place * size;
        [corner, corner + size]
    };
    let methods = (0..).zip(METHODS).map(move |(nth, (key, method))| Entry {
        key,
        label: method.name(),
        command: Command::Use(method),
        corners: cell(200.0, 1, nth),
    });
    let others = (0..).zip(OTHERS).map(move |(nth, (key, label, command))| Entry {
        key,
        label,
        command,
        corners: cell(332.0, 2, nth),
    });
    methods.chain(others)
}

pub(crate) fn command_for(key: &str) -> Option<Command> {
    entries().find(|entry| entry.key == key).map(|entry| entry.command)
}

pub(crate) fn command_at(cursor: Vec2) -> Option<Command> {
    entries().find(|entry| contains(entry.corners, cursor)).map(|entry| entry.command)
}

pub(super) fn contains([min, max]: [Vec2; 2], point: Vec2) -> bool {
    point.cmpge(min).all() && point.cmplt(max).all()
}
