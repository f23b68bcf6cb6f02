//! The panel, which says what was picked and what the keys do, and the caption under the scene.

use std::time::Duration;

use raypick::glam::Vec2;

use super::canvas::{Canvas, NIGHT, WHITE};
use super::text::{Type, Typesetter};
use crate::render::{HOVER, SELECTED};
use crate::viewer::menu::{self, Entry, PANEL};
use crate::viewer::{Command, Method, Switch, Viewer};

const BRIGHT: Type = Type(14, 0xe8_ec_f4);
const DIM: Type = Type(14, 0x8e_98_ad);

const LEFT: f32 = PANEL[0].x + 16.0;
const RIGHT: f32 = PANEL[1].x - 16.0;

const MOUSE: [(&str, &str); 7] = [
    ("Click", "select; Shift adds"),
    ("Click again", "the part behind"),
    ("Drag", "select a region"),
    ("Drag selection", "move; Shift lifts"),
    ("Right drag", "orbit"),
    ("Middle drag", "pan"),
    ("Wheel", "zoom"),
];

pub(super) struct Panel<'a, 'c> {
    pub(super) canvas: &'a mut Canvas<'c>,
    pub(super) text: &'a mut Typesetter,
    pub(super) viewer: &'a Viewer,
}

impl Panel<'_, '_> {
    pub(super) fn draw(&mut self) {
        self.canvas.rectangle(PANEL, 12.0, (NIGHT, 0.86));
        self.write(LEFT, 44.0, "raypick", Type(24, WHITE));
        let triangles = format!("{} triangles", grouped(self.viewer.stage().triangle_count()));
        self.write_from_right(44.0, &triangles, Type(13, DIM.1));
        for y in [59.0, 191.0, 323.0, 433.0] {
            let rule = [Vec2::new(LEFT, y), Vec2::new(RIGHT, y + 1.0)];
            self.canvas.rectangle(rule, 0.0, (WHITE, 0.09));
        }
        self.readings();
        menu::entries().for_each(|entry| self.entry(&entry));
        for (row, (gesture, effect)) in (0_u8..).zip(MOUSE) {
            let y = 457.0 + 19.0 * f32::from(row);
            self.write(LEFT, y, gesture, Type(13, BRIGHT.1));
            self.write_from_right(y, effect, Type(13, DIM.1));
        }
        self.caption();
    }

    fn readings(&mut self) {
        let (viewer, stage) = (self.viewer, self.viewer.stage());
        let (name, style) = match viewer.hovered() {
            Some(part) => (stage.name(part), Type(20, HOVER)),
            None => ("Point at a part".to_owned(), Type(20, 0x66_70_85)),
        };
        self.write(LEFT, 88.0, &self.text.fit(&name, style, RIGHT - LEFT), style);

        let hit = viewer.pick().and_then(|pick| pick.hit);
        let selected = match viewer.selection().len() {
            0 | 1 => viewer.selection().first().map(|part| stage.name(*part)),
            count => Some(format!("{count} parts")),
        };
        let readings = [
            ("Triangle", hit.and_then(|hit| hit.triangle).map(|it| grouped(it.into())), BRIGHT),
            ("Distance", hit.map(|hit| four_digits(hit.distance)), BRIGHT),
            ("Pick time", viewer.pick().map(|pick| microseconds(pick.time)), BRIGHT),
            ("Selected", selected, Type(14, SELECTED)),
        ];
        for (row, (label, value, style)) in (0_u8..).zip(readings) {
            let y = 115.0 + 20.0 * f32::from(row);
            self.write(LEFT, y, label, DIM);
            match value {
                Some(value) => {
                    self.write_from_right(y, &self.text.fit(&value, style, 130.0), style);
                }
                None => self.write_from_right(y, "–", DIM),
            }
        }
    }

    fn entry(&mut self, Entry { key, label, command, corners }: &Entry) {
        let is_on = match *command {
            Command::Use(method) => method == self.viewer.method(),
            Command::Toggle(Switch::Panel) => false,
            Command::Toggle(Switch::Play) if self.viewer.stage().motion_name().is_none() => false,
            Command::Toggle(switch) => self.viewer.is_on(switch),
            _ => false,
        };
        if self.viewer.cursor().and_then(menu::command_at) == Some(*command) {
            self.canvas.rectangle(*corners, 6.0, (WHITE, 0.08));
        }
        let cap = corners[0] + Vec2::new(6.0, 3.0);
        let (ink, letter) = if is_on { ((HOVER, 1.0), NIGHT) } else { ((WHITE, 0.12), BRIGHT.1) };
        self.canvas.rectangle([cap, cap + 17.0], 4.0, ink);
        let (letter, y) = (Type(13, letter), cap.y + 13.0);
        self.write(cap.x + (17.0 - self.text.width(key, letter)) / 2.0, y, key, letter);
        self.write(
            cap.x + 25.0,
            y,
            label,
            if is_on { Type(14, HOVER) } else { Type(14, 0xbf_c7_d6) },
        );
    }

    fn caption(&mut self) {
        let [width, height] = self.viewer.size().map(|side| side as f32);
        let caption = match self.viewer.method() {
            _ if self.viewer.needs_fitting() => "Fitting spheres…",
            Method::Sphere => {
                "One sphere a part: the cheapest test, which also hits holes and gaps."
            }
            Method::SphereSet => {
                "A few spheres a part: close to its shape, with no triangles to store."
            }
            Method::Exact => "A ray against the triangles: just what is under the cursor.",
            Method::IdBuffer => {
                "The pixels around the cursor are drawn as ids, and one is read back."
            }
            Method::Fingertip => "The nearest visible point under a finger, however thin the part.",
        };
        let room = width - PANEL[1].x;
        let caption = self.text.fit(caption, DIM, room - 24.0);
        let x = PANEL[1].x + (room - self.text.width(&caption, DIM)) / 2.0;
        self.write(x, height - 18.0, &caption, Type(14, 0xb0_b9_cb));

        if let Some(clip) = self.viewer.stage().motion_name() {
            let state = match (self.viewer.is_animating(), self.viewer.is_on(Switch::Play)) {
                (true, _) => "playing",
                (false, true) => "resting until you move",
                (false, false) => "paused",
            };
            let line = format!("{} · {state}", self.text.fit(clip, DIM, room / 3.0));
            self.write(width - 20.0 - self.text.width(&line, DIM), 32.0, &line, DIM);
        }
    }

    fn write(&mut self, x: f32, y: f32, text: &str, style: Type) {
        self.text.write(self.canvas, Vec2::new(x, y), text, style);
    }

    fn write_from_right(&mut self, y: f32, text: &str, style: Type) {
        self.write(RIGHT - self.text.width(text, style), y, text, style);
    }
}

/// Such as `121,496`.
fn grouped(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

fn four_digits(value: f32) -> String {
    let decimals = (3.0 - value.log10().floor()).clamp(0.0, 9.0) as usize;
    format!("{value:.decimals$}")
}

fn microseconds(time: Duration) -> String {
    format!("{:.1} µs", time.as_secs_f64() * 1e6)
}
