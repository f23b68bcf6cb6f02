//! The commands that have a key and a place on the panel.

use raypick::glam::Vec2;

use super::Command::{self, Take, Toggle, Use};
use super::{Method, Switch, Tool};

/// The panel's corners, in pixels.
pub(crate) const PANEL: [Vec2; 2] = [Vec2::new(12.0, 12.0), Vec2::new(240.0, 588.0)];

const ROW: f32 = 22.0;

/// Each has the height of its top, and the key, the label and the command of each entry.
type Group = (f32, &'static [(&'static str, &'static str, Command)]);

pub(crate) const GROUPS: [Group; 4] = [
    (
        255.0,
        &[
            ("1", Method::Sphere.name(), Use(Method::Sphere)),
            ("2", Method::SphereSet.name(), Use(Method::SphereSet)),
            ("3", Method::Exact.name(), Use(Method::Exact)),
            ("4", Method::IdBuffer.name(), Use(Method::IdBuffer)),
            ("5", Method::Fingertip.name(), Use(Method::Fingertip)),
        ],
    ),
    (
        334.0,
        &[
            ("6", "Part", Take(Tool::Part)),
            ("7", "Face", Take(Tool::Face)),
            ("8", "Edge", Take(Tool::Edge)),
            ("9", "Vertex", Take(Tool::Vertex)),
            ("M", "Measure", Take(Tool::Measure)),
        ],
    ),
    (
        413.0,
        &[
            ("L", "Lasso", Toggle(Switch::Lasso)),
            ("B", "Brush", Toggle(Switch::Brush)),
            ("C", "Crossing", Toggle(Switch::Crossing)),
            ("V", "Visible only", Toggle(Switch::Visible)),
        ],
    ),
    (
        470.0,
        &[
            ("H", "Hide part", Command::Hide),
            ("I", "Isolate", Command::Isolate),
            ("A", "Show all", Command::ShowAll),
            ("X", "Section", Toggle(Switch::Section)),
            ("S", "Spheres", Toggle(Switch::Spheres)),
            ("O", "Ortho", Toggle(Switch::Orthographic)),
            ("P", "Play", Toggle(Switch::Play)),
            ("N", "Next clip", Command::NextClip),
            ("F", "Frame", Command::Frame),
            ("T", "This panel", Toggle(Switch::Panel)),
        ],
    ),
];

pub(crate) struct Entry {
    pub(crate) key: &'static str,
    pub(crate) label: &'static str,
    pub(crate) command: Command,
    pub(crate) corners: [Vec2; 2],
}

/// In two columns.
pub(crate) fn entries() -> impl Iterator<Item = Entry> {
    let size = Vec2::new((PANEL[1].x - PANEL[0].x - 20.0) / 2.0, ROW);
    GROUPS.into_iter().flat_map(move |(top, group)| {
        (0_u8..).zip(group).map(move |(nth, &(key, label, command))| {
            let place = Vec2::new(f32::from(nth % 2), f32::from(nth / 2));
            let corner = Vec2::new(PANEL[0].x + 10.0, top) + place * size;
            Entry { key, label, command, corners: [corner, corner + size] }
        })
    })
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
