//! The viewer's state, and how events change it. Nothing here knows of windows or pixels' colours.

mod event;
mod gesture;
mod grip;
pub(crate) mod menu;
mod method;
mod orbit;
mod state;
#[cfg(test)]
mod tests;

pub(crate) use event::{Button, Command, Event, Switch};
pub(crate) use method::{FINGER_RADIUS, ID_WINDOW, Method};
pub(crate) use state::Viewer;

use self::state::Gesture;
use crate::report::Result;

impl Viewer {
    pub(crate) fn handle(&mut self, event: Event) -> Result {
        self.seconds_alone = 0.0;
        match event {
            Event::Move(cursor) => self.move_to(cursor)?,
            Event::Leave => self.cursor = self.cursor.filter(|_| self.gesture.is_some()),
            Event::Press { button, shift } => self.press(button, shift)?,
            Event::Release(button) => self.release(button)?,
            Event::Scroll(notches) => {
                let viewport = self.viewport();
                self.orbit.zoom(notches, self.cursor.unwrap_or(viewport.size() / 2.0), viewport);
            }
            Event::Resize(size) => self.size = size.map(|side| side.max(1)),
            Event::Command(command) => self.obey(command)?,
        }
        Ok(())
    }

    /// Lets some seconds pass, and picks again. Call it after a batch of events.
    pub(crate) fn update(&mut self, seconds: f32) -> Result {
        if self.is_animating() && seconds > 0.0 {
            self.stage.advance(seconds)?;
        }
        self.seconds_alone += seconds;
        self.select_enclosed()?;
        let is_free = matches!(self.gesture, None | Some((_, Gesture::Undecided { .. })));
        let cursor = self.cursor.filter(|cursor| is_free && self.is_on_scene(*cursor));
        let camera = self.camera()?;
        self.pick =
            cursor.map(|at| self.method.timed_pick(&self.stage, &camera, at)).transpose()?;
        Ok(())
    }

    /// Whether sphere sets are wanted, and wait for [`Self::fit_spheres`], which is slow.
    pub(crate) fn needs_fitting(&self) -> bool {
        self.method == Method::SphereSet && self.stage.fitted().is_none()
    }

    pub(crate) fn fit_spheres(&mut self) -> Result {
        self.stage.fit_spheres()?;
        self.update(0.0)
    }
}
