//! The panel, which says what was picked and what the keys do.

use std::time::Duration;

use raypick::glam::Vec2;
use raypick::{Details, Face, FaceId, Topology};

use super::canvas::{Canvas, NIGHT, WHITE};
use super::text::{BRIGHT, DIM, Type, Typesetter};
use crate::render::{HOVER, SELECTED};
use crate::report::{grouped, printable};
use crate::stage::{PartKey, Stage};
use crate::viewer::menu::{self, Entry, GROUPS, PANEL};
use crate::viewer::{Command, Switch, Viewer};

const LEFT: f32 = PANEL[0].x + 16.0;
const RIGHT: f32 = PANEL[1].x - 16.0;

pub(super) struct Panel<'a, 'c> {
    pub(super) canvas: &'a mut Canvas<'c>,
    pub(super) text: &'a mut Typesetter,
    pub(super) viewer: &'a Viewer,
    pub(super) last_area: &'a mut LastArea,
}

/// The area of the face that was last hovered. It is a sum over the face's triangles, which on a
/// scan are nearly all, so it is kept until the face or the stage's revision changes.
#[derive(Default)]
pub(super) struct LastArea(Option<((u64, PartKey, FaceId), f32)>);

impl LastArea {
    fn of(&mut self, stage: &Stage, part: PartKey, face: &Face<'_>) -> f32 {
        let key = (stage.revision(), part, face.id());
        self.0.take_if(|(last, _)| *last != key);
        self.0.get_or_insert_with(|| (key, face.area())).1
    }
}

impl Panel<'_, '_> {
    pub(super) fn draw(&mut self) {
        self.canvas.rectangle(PANEL, 12.0, (NIGHT, 0.86));
        self.write(LEFT, 44.0, "raypick", Type(24, WHITE));
        self.write_from_right(44.0, &size_of(self.viewer.stage()), Type(13, DIM.1));
        for y in GROUPS.map(|(top, _)| top - 7.0).into_iter().chain([59.0]) {
            let rule = [Vec2::new(LEFT, y), Vec2::new(RIGHT, y + 1.0)];
            self.canvas.rectangle(rule, 0.0, (WHITE, 0.09));
        }
        self.readings();
        menu::entries().for_each(|entry| self.entry(&entry));
    }

    fn readings(&mut self) {
        let (viewer, stage) = (self.viewer, self.viewer.stage());
        let hit = viewer.pick().and_then(|pick| pick.hit);
        let (name, style) = match &hit {
            Some(hit) => (stage.name(hit.into()), Type(20, HOVER)),
            None => ("Point at a part".to_owned(), Type(20, 0x66_70_85)),
        };
        self.write(LEFT, 86.0, &self.text.fit(&name, style, RIGHT - LEFT), style);

        let details = hit.and_then(|hit| stage.scene().details(&hit));
        let unit = stage.unit(hit.map(|hit| hit.instance));
        let joint = hit.zip(details.and_then(|it| it.joint())).and_then(|(hit, joint)| {
            Some(printable(stage.scene().instance(hit.instance).ok()?.model().node(joint)?.name()))
        });
        let face = hit.zip(details.and_then(|it| it.face())).map(|(hit, face)| {
            let area = self.last_area.of(stage, (&hit).into(), &face);
            format!("{}, area {}", face.id().0, unit.area(area))
        });
        let primitive = match hit.and_then(|hit| stage.part((&hit).into())).map(|it| it.topology())
        {
            Some(Topology::Lines) => "Line",
            Some(Topology::Points) => "Point",
            _ => "Triangle",
        };
        let readings = [
            (primitive, hit.and_then(|hit| hit.triangle).map(|it| grouped(it.into()))),
            ("Vertices", details.as_ref().map(vertices)),
            ("Face", face),
            ("UV", details.and_then(|it| it.uv()).map(|uv| format!("{:.3}, {:.3}", uv.x, uv.y))),
            match joint {
                Some(_) => ("Joint", joint),
                None => {
                    ("Material", details.and_then(|it| it.part().material_name()).map(printable))
                }
            },
            ("Distance", hit.map(|hit| unit.length(hit.distance))),
            ("Pick time", viewer.pick().map(|pick| microseconds(pick.time))),
            ("Selected", viewer.selected()),
        ];
        for (row, (label, value)) in (0_u8..).zip(readings) {
            let y = 110.0 + 18.0 * f32::from(row);
            let style = if label == "Selected" { Type(14, SELECTED) } else { BRIGHT };
            self.write(LEFT, y, label, DIM);
            match value {
                Some(value) => {
                    self.write_from_right(y, &self.text.fit(&value, style, 136.0), style);
                }
                None => self.write_from_right(y, "–", DIM),
            }
        }
    }

    fn entry(&mut self, Entry { key, label, command, corners }: &Entry) {
        let is_on = match *command {
            Command::Use(method) => Some(method) == self.viewer.method(),
            Command::Take(tool) => tool == self.viewer.tool(),
            Command::Toggle(Switch::Panel) => false,
            Command::Toggle(Switch::Play) if self.viewer.stage().motion_name().is_none() => false,
            Command::Toggle(switch) => self.viewer.is_on(switch),
            _ => false,
        };
        if self.viewer.cursor().and_then(menu::command_at) == Some(*command) {
            self.canvas.rectangle(*corners, 6.0, (WHITE, 0.08));
        }
        let cap = corners[0] + Vec2::new(6.0, 2.0);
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

    fn write(&mut self, x: f32, y: f32, text: &str, style: Type) {
        self.text.write(self.canvas, Vec2::new(x, y), text, style);
    }

    fn write_from_right(&mut self, y: f32, text: &str, style: Type) {
        self.write(RIGHT - self.text.width(text, style), y, text, style);
    }
}

/// In the first kind of primitive that it has.
fn size_of(stage: &Stage) -> String {
    let counts = [
        (stage.count(|part| part.triangle_count()), "triangles"),
        (stage.count(|part| part.line_count()), "lines"),
        (stage.count(|part| part.point_count()), "points"),
    ];
    let (count, kind) = counts.into_iter().find(|(count, _)| *count > 0).unwrap_or(counts[0]);
    format!("{} {kind}", grouped(count))
}

/// A line repeats its second end, and a point itself.
fn vertices(details: &Details<'_>) -> String {
    let mut vertices = details.vertices().map(|vertex| vertex.to_string()).to_vec();
    vertices.dedup();
    vertices.join(", ")
}

fn microseconds(time: Duration) -> String {
    format!("{:.1} µs", time.as_secs_f64() * 1e6)
}
