//! The viewer's state, and how events change it. Nothing here knows of windows or pixels' colours.

mod command;
mod event;
mod gesture;
mod grip;
pub(crate) mod menu;
mod method;
mod orbit;
mod picker;
mod ruler;
mod section;
mod selection;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod tool;

pub(crate) use event::{Button, Command, Event, Switch};
pub(crate) use gesture::{BRUSH_RADIUS, HANDLE_RADIUS};
pub(crate) use method::{ID_WINDOW, Method};
pub(crate) use picker::FINGER_RADIUS;
pub(crate) use ruler::Mark;
pub(crate) use selection::{Element, Item, Selection, Wireframe};
pub(crate) use state::Viewer;
pub(crate) use tool::Tool;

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
        self.stage.poll_fitting()?;
        self.select_enclosed()?;
        // Drawing a frame empties the caches, so the query is run once before the run that is timed.
        std::hint::black_box(self.pick_under_cursor()?);
        self.pick = self.pick_under_cursor()?;
        Ok(())
    }

    /// Waits for the work that other threads are doing, and picks again.
    pub(crate) fn settle(&mut self) -> Result {
        self.stage.finish_fitting()?;
        self.update(0.0)
    }
}
