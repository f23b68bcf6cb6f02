//! What the viewer holds.

use std::collections::BTreeSet;

use raypick::glam::Vec2;
use raypick::{Camera, Scene, Viewport};

use super::event::{Button, Switch};
use super::grip::Grip;
use super::menu;
use super::method::{Method, Pick};
use super::orbit::Orbit;
use super::picker::Picker;
use super::ruler::{Mark, Ruler};
use super::section::Section;
use super::selection::{Item, Selection};
use super::tool::Tool;
use crate::report::Result;
use crate::stage::{Handle, PartKey, Stage};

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
    /// The selection grows under the brush.
    Paint,
    /// `start` is the section as it was, and `slack` how far from its point the handle was caught.
    Slide {
        start: Section,
        slack: Vec2,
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
    pub(super) tool: Tool,
    pub(super) switches: BTreeSet<Switch>,
    pub(super) cursor: Option<Vec2>,
    /// With the button that is held for it.
    pub(super) gesture: Option<(Button, Gesture)>,
    pub(super) pick: Option<Pick>,
    pub(super) selection: Selection,
    pub(super) ruler: Ruler,
    pub(super) section: Option<Section>,
    /// Where it was, and what it chose.
    pub(super) last_click: Option<(Vec2, PartKey)>,
    pub(super) seconds_alone: f32,
}

impl Viewer {
    pub(crate) fn new(stage: Stage, size: [usize; 2], switches: &[Switch]) -> Self {
        let mut switches = BTreeSet::from_iter(switches.iter().copied());
        let mut method = Method::Exact;
        if !stage.has_meshes() {
            method = Method::Sphere;
            switches.insert(Switch::Spheres);
        } else if stage.count(|part| part.triangle_count()) == 0 {
            method = Method::Fingertip;
        }
        Self {
            orbit: Orbit::framing(&stage, free_aspect(size, &switches)),
            stage,
            size,
            method,
            tool: Tool::Part,
            switches,
            cursor: None,
            gesture: None,
            pick: None,
            selection: Selection::new(),
            ruler: Ruler::default(),
            section: None,
            last_click: None,
            seconds_alone: 0.0,
        }
    }

    pub(crate) fn stage(&self) -> &Stage {
        &self.stage
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        self.size
    }

    /// `None` unless it is parts that are picked.
    pub(crate) fn method(&self) -> Option<Method> {
        (self.tool == Tool::Part).then_some(self.method)
    }

    pub(crate) fn tool(&self) -> Tool {
        self.tool
    }

    /// The scene that is picked in.
    pub(crate) fn scene(&self) -> &Scene {
        self.method().unwrap_or(Method::Exact).scene(&self.stage)
    }

    pub(crate) fn section(&self) -> Option<&Section> {
        self.section.as_ref()
    }

    pub(crate) fn cursor(&self) -> Option<Vec2> {
        self.cursor
    }

    /// `None` while the cursor is away or busy.
    pub(crate) fn pick(&self) -> Option<&Pick> {
        self.pick.as_ref()
    }

    pub(crate) fn hovered(&self) -> Option<Item> {
        self.tool.item(self.scene(), self.pick()?)
    }

    /// The marks that have been set, and then the one that a click would set.
    pub(crate) fn marks(&self) -> Vec<Mark> {
        let next = self.pick().filter(|_| self.tool == Tool::Measure);
        let next = next.and_then(|pick| Mark::new(&self.stage, pick));
        self.ruler.0.iter().copied().chain(next).collect()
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

    pub(super) fn picker(&self) -> raypick::Result<Picker<'_>> {
        let section = self.section.map(|section| section.plane);
        Ok(Picker { scene: self.scene(), camera: self.camera()?, section })
    }

    /// `None` while the cursor is away or busy.
    pub(super) fn pick_under_cursor(&self) -> Result<Option<Pick>> {
        let is_free = matches!(self.gesture, None | Some((_, Gesture::Undecided { .. })));
        let cursor = self.cursor.filter(|cursor| is_free && self.is_on_scene(*cursor));
        cursor.map(|cursor| self.tool.pick(self.method, &self.picker()?, cursor)).transpose()
    }

    /// It overhangs the window's right, which centres the scene in the room beside the panel.
    pub(super) fn viewport(&self) -> Viewport {
        Viewport::new(self.size[0] as f32 + self.panel_width(), self.size[1] as f32)
    }

    pub(super) fn is_on_panel(&self, cursor: Vec2) -> bool {
        self.panel_width() > 0.0 && menu::contains(menu::PANEL, cursor)
    }

    pub(crate) fn is_on_scene(&self, cursor: Vec2) -> bool {
        let window = [Vec2::ZERO, self.size.map(|side| side as f32).into()];
        menu::contains(window, cursor) && !self.is_on_panel(cursor)
    }
}

fn panel_width([width, _]: [usize; 2], switches: &BTreeSet<Switch>) -> f32 {
    let needed = menu::PANEL[1].x;
    if switches.contains(&Switch::Panel) && width as f32 >= 2.0 * needed { needed } else { 0.0 }
}

/// The shape of the room beside the panel.
pub(super) fn free_aspect(size: [usize; 2], switches: &BTreeSet<Switch>) -> f32 {
    (size[0] as f32 - panel_width(size, switches)) / size[1] as f32
}
