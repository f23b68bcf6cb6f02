//! What the keys and the panel do.

use raypick::Aabb;

use super::event::{Command, Switch};
use super::method::Method;
use super::orbit::Orbit;
use super::section::Section;
use super::selection::parts_of;
use super::state::{Viewer, free_aspect};
use super::tool::Tool;
use crate::report::Result;
use crate::stage::PartKey;

impl Viewer {
    pub(super) fn obey(&mut self, command: Command) -> Result {
        match command {
            Command::Use(method) => {
                self.take(Tool::Part);
                (self.method, self.last_click) = (method, None);
                if method == Method::SphereSet {
                    self.stage.start_fitting();
                }
            }
            Command::Take(tool) => self.take(tool),
            Command::Toggle(switch) => self.toggle(switch)?,
            Command::Orbit(pixels) => self.orbit.turn(pixels),
            Command::Frame => {
                self.orbit = Orbit::framing(&self.stage, free_aspect(self.size, &self.switches));
            }
            Command::NextClip => self.stage.next_motion()?,
            Command::Deselect => self.deselect(),
            Command::Hide => self.hide(true)?,
            Command::Isolate => self.hide(false)?,
            Command::ShowAll => self.stage.show(|_, _| true)?,
        }
        Ok(())
    }

    fn take(&mut self, tool: Tool) {
        if tool != self.tool {
            (self.tool, self.gesture, self.pick) = (tool, None, None);
            self.deselect();
        }
    }

    fn deselect(&mut self) {
        self.selection.clear();
        self.ruler.0.clear();
        self.last_click = None;
    }

    fn toggle(&mut self, switch: Switch) -> Result {
        let is_on = !self.switches.contains(&switch);
        match switch {
            Switch::Lasso => _ = self.switches.remove(&Switch::Brush),
            Switch::Brush => _ = self.switches.remove(&Switch::Lasso),
            Switch::Section if is_on => {
                let bounds = Aabb::from_points(self.stage.visible_points());
                self.section = Some(Section::facing(&self.camera()?, &bounds)?);
            }
            Switch::Section => self.section = None,
            _ => {}
        }
        _ = if is_on { self.switches.insert(switch) } else { self.switches.remove(&switch) };
        Ok(())
    }

    /// Makes the chosen parts invisible, or else all the others.
    fn hide(&mut self, hides_chosen: bool) -> Result {
        let mut chosen = parts_of(&self.selection);
        if chosen.is_empty() {
            chosen.extend(
                self.pick_under_cursor()?.and_then(|it| it.hit).as_ref().map(PartKey::from),
            );
        }
        if !chosen.is_empty() {
            self.stage
                .show(|key, part| part.is_visible() && chosen.contains(&key) != hides_chosen)?;
            self.deselect();
        }
        Ok(())
    }
}
