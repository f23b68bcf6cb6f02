//! From the press of a button to its release: clicks, regions, moves and camera drags.

use raypick::Region;
use raypick::glam::Vec2;

use super::grip::Grip;
use super::state::{Gesture, Viewer};
use super::{Button, Switch, menu};
use crate::report::Result;
use crate::stage::{PartKey, Selection};

/// How far, in pixels, a hand may slip and still be in the same place.
const SLIP: f32 = 4.0;

/// How far one drag may take a thing, in scene radii. Near the horizon a pixel is miles.
const LONGEST_MOVE: f32 = 4.0;

impl Viewer {
    /// The rectangle or lasso that is being drawn, as a polygon.
    pub(crate) fn region(&self) -> Option<Vec<Vec2>> {
        let Some((_, Gesture::Enclose { path, .. })) = &self.gesture else { return None };
        if self.is_on(Switch::Lasso) {
            return Some(path.iter().map(|point| Vec2::from(*point)).collect());
        }
        let (from, to) = (Vec2::from(*path.first()?), Vec2::from(*path.last()?));
        Some(vec![from, from.with_x(to.x), to, from.with_y(to.y)])
    }

    pub(super) fn press(&mut self, button: Button, shift: bool) -> Result {
        let (Some(from), None) = (self.cursor, &self.gesture) else { return Ok(()) };
        if self.is_on_panel(from) {
            let command = menu::command_at(from).filter(|_| button == Button::Left);
            return command.map_or(Ok(()), |command| self.obey(command));
        }
        let gesture = match button {
            Button::Left => Gesture::Undecided { from, shift },
            Button::Right if !shift => Gesture::Orbit,
            Button::Right | Button::Middle => Gesture::Pan,
        };
        self.gesture = Some((button, gesture));
        Ok(())
    }

    pub(super) fn move_to(&mut self, cursor: Vec2) -> Result {
        let step = cursor - self.cursor.replace(cursor).unwrap_or(cursor);
        if let Some((button, Gesture::Undecided { from, shift })) = self.gesture
            && from.distance(cursor) > SLIP
        {
            self.gesture = Some((button, self.begin_drag(from, shift)?));
        }
        let (camera, viewport) = (self.camera()?, self.viewport());
        match self.gesture.as_mut().map(|(_, gesture)| gesture) {
            None | Some(Gesture::Undecided { .. }) => {}
            Some(Gesture::Orbit) => self.orbit.turn(step),
            Some(Gesture::Pan) => self.orbit.pan(step, viewport),
            Some(Gesture::Enclose { path, .. }) => path.push(cursor.into()),
            Some(Gesture::Move { grip, handles }) => {
                if let Some(offset) = grip.offset(&camera, cursor) {
                    let offset = offset.clamp_length_max(LONGEST_MOVE * self.orbit.radius());
                    self.stage.displace(handles, offset)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn release(&mut self, button: Button) -> Result {
        self.select_enclosed()?;
        match self.gesture.take_if(|(held, _)| *held == button) {
            Some((_, Gesture::Undecided { from, shift })) => self.click(from, shift),
            _ => Ok(()),
        }
    }

    /// Brings the selection up to date with the region, if one is being drawn.
    pub(super) fn select_enclosed(&mut self) -> Result {
        let Some((_, Gesture::Enclose { path, kept })) = &self.gesture else { return Ok(()) };
        let camera = self.camera()?;
        let region = match path[..] {
            [from, .., to] if !self.is_on(Switch::Lasso) => Region::rectangle(&camera, from, to)?,
            [_, _, _, ..] => Region::lasso(&camera, path)?,
            _ => return Ok(()),
        };
        let region = if self.is_on(Switch::Crossing) { region.crossing() } else { region };
        self.selection.clone_from(kept);
        self.stage.scene().select(region, |instance, part| {
            self.selection.insert(PartKey(instance, part.id()));
        });
        Ok(())
    }

    /// A drag that starts on the selection moves it. Any other draws a region.
    fn begin_drag(&mut self, from: Vec2, shift: bool) -> Result<Gesture> {
        self.last_click = None;
        let camera = self.camera()?;
        let layers = self.method.layers(&self.stage, &camera, from)?;
        let Some(hit) = layers.iter().find(|hit| self.selection.contains(&PartKey::from(*hit)))
        else {
            let kept = if shift { self.selection.clone() } else { Selection::new() };
            return Ok(Gesture::Enclose { path: vec![from.into()], kept });
        };
        // A fingertip's hit is beside the cursor. Gripping it there would make the part jump.
        let sight = camera.ray(from);
        let point = sight.at(hit.distance);
        let grip = if shift { Grip::upright(point)? } else { Grip::level(point, &sight)? };
        Ok(Gesture::Move { grip, handles: self.stage.handles(&self.selection)? })
    }

    /// Selects the front part or, in the same place as the last click, the next one behind.
    fn click(&mut self, cursor: Vec2, shift: bool) -> Result {
        let layers = self.method.layers(&self.stage, &self.camera()?, cursor)?;
        let layers: Vec<_> = layers.iter().map(PartKey::from).collect();
        let previous = self.last_click.filter(|(place, _)| place.distance(cursor) <= SLIP);
        let depth = previous.and_then(|(_, last)| layers.iter().position(|part| *part == last));
        let chosen = depth.and_then(|depth| layers.get(depth + 1)).or(layers.first()).copied();

        self.last_click = chosen.map(|part| (cursor, part));
        if !shift {
            self.selection.clear();
        }
        if let Some(part) = chosen
            && !self.selection.insert(part)
        {
            self.selection.remove(&part);
        }
        Ok(())
    }
}
