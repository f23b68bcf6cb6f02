//! What the viewer holds, and the commands that set it.

use std::collections::BTreeSet;

use raypick::glam::Vec2;
use raypick::{Camera, Viewport};

use super::event::{Button, Command, Switch};
use super::grip::Grip;
use super::menu;
use super::method::{Method, Pick};
use super::orbit::Orbit;
use crate::report::Result;
use crate::stage::{Handle, PartKey, Selection, Stage};

/// Animations rest after so many seconds with no input, so that an idle window costs nothing.
pub(super) const PATIENCE: f32 = 8.0;

pub(super) enum Gesture {
    /// A click, unless the cursor moves away.
    Undecided {
        from: Vec2,
        shift: bool,
    },
    /// The selection is `kept`, and whatever is in the region.
    Enclose {
        path: Vec<[f32; 2]>,
        kept: Selection,
    },
    Move {
        grip: Grip,
        handles: Vec<Handle>,
    },
    Orbit,
    Pan,
}

pub(crate) struct Viewer {
    pub(super) stage: Stage,
    pub(super) orbit: Orbit,
    pub(super) size: [usize; 2],
    pub(super) method: Method,
    pub(super) switches: BTreeSet<Switch>,
    pub(super) cursor: Option<Vec2>,
    /// With the button that is held for it.
    pub(super) gesture: Option<(Button, Gesture)>,
    pub(super) pick: Option<Pick>,
    pub(super) selection: Selection,
    /// Where it was, and what it chose.
    pub(super) last_click: Option<(Vec2, PartKey)>,
    pub(super) seconds_alone: f32,
}

impl Viewer {
    pub(crate) fn new(stage: Stage, size: [usize; 2], switches: &[Switch]) -> Self {
        let mut switches = BTreeSet::from_iter(switches.iter().copied());
        let mut method = Method::Exact;
        if !stage.has_triangles() {
            method = Method::Sphere;
            switches.insert(Switch::Spheres);
        }
        Self {
            orbit: Orbit::framing(&stage, free_aspect(size, &switches)),
            stage,
            size,
            method,
            switches,
            cursor: None,
            gesture: None,
            pick: None,
            selection: Selection::new(),
            last_click: None,
            seconds_alone: 0.0,
        }
    }

    pub(super) fn obey(&mut self, command: Command) -> Result {
        match command {
            Command::Use(method) => (self.method, self.last_click) = (method, None),
            Command::Toggle(switch) => {
                if !self.switches.insert(switch) {
                    self.switches.remove(&switch);
                }
            }
            Command::Orbit(pixels) => self.orbit.turn(pixels),
            Command::Frame => {
                self.orbit = Orbit::framing(&self.stage, free_aspect(self.size, &self.switches));
            }
            Command::NextClip => self.stage.next_motion()?,
            Command::Deselect => (self.selection, self.last_click) = (Selection::new(), None),
        }
        Ok(())
    }

    pub(crate) fn stage(&self) -> &Stage {
        &self.stage
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.size
    }

    pub(crate) fn method(&self) -> Method {
        self.method
    }

    pub(crate) fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    /// `None` while the cursor is away or busy.
    pub(crate) fn pick(&self) -> Option<&Pick> {
        self.pick.as_ref()
    }

    pub(crate) fn hovered(&self) -> Option<PartKey> {
        self.pick()?.hit.as_ref().map(PartKey::from)
    }

    pub(crate) fn selection(&self) -> &Selection {
        &self.selection
    }

    pub(crate) fn is_on(&self, switch: Switch) -> bool {
        self.switches.contains(&switch)
    }

    pub(crate) fn is_animating(&self) -> bool {
        let is_watched = self.seconds_alone < PATIENCE;
        is_watched && self.is_on(Switch::Play) && self.stage.motion_name().is_some()
    }

    /// How much of the window's left the panel takes: none if it is not shown.
    pub(crate) fn panel_width(&self) -> f32 {
        panel_width(self.size, &self.switches)
    }

    pub(crate) fn camera(&self) -> raypick::Result<Camera> {
        self.shifted_camera(Vec2::ZERO)
    }

    /// The camera, with its picture moved by a fraction of a pixel.
    pub(crate) fn shifted_camera(&self, shift: Vec2) -> raypick::Result<Camera> {
        let viewport = self.viewport().with_origin(shift.x, shift.y);
        if self.is_on(Switch::Orthographic) {
            self.orbit.orthographic(viewport)
        } else {
            self.orbit.perspective(viewport)
        }
    }

    /// One line that says what is picked.
    pub(crate) fn status(&self) -> String {
        let hovered = self.hovered().map(|part| self.stage.name(part)).unwrap_or_default();
        let selected: Vec<_> = self.selection.iter().map(|part| self.stage.name(*part)).collect();
        let ([width, height], selected) = (self.size, selected.join(", "));
        let (method, on) = (self.method.name(), Vec::from_iter(&self.switches));
        format!(
            "{width}x{height} method=[{method}] on={on:?} hover=[{hovered}] selected=[{selected}]"
        )
    }

    /// It overhangs the window's right, which centres the scene in the room beside the panel.
    pub(super) fn viewport(&self) -> Viewport {
        Viewport::new(self.size[0] as f32 + self.panel_width(), self.size[1] as f32)
    }

    pub(super) fn is_on_panel(&self, cursor: Vec2) -> bool {
        self.panel_width() > 0.0 && menu::contains(menu::PANEL, cursor)
    }

    pub(super) fn is_on_scene(&self, cursor: Vec2) -> bool {
        let window = [Vec2::ZERO, self.size.map(|side| side as f32).into()];
        menu::contains(window, cursor) && !self.is_on_panel(cursor)
    }
}

fn panel_width([width, _]: [usize; 2], switches: &BTreeSet<Switch>) -> f32 {
    let needed = menu::PANEL[1].x;
    if switches.contains(&Switch::Panel) && width as f32 >= 2.0 * needed { needed } else { 0.0 }
}

/// The shape of the room beside the panel.
fn free_aspect(size: [usize; 2], switches: &BTreeSet<Switch>) -> f32 {
    (size[0] as f32 - panel_width(size, switches)) / size[1] as f32
}
