//! From the press of a button to its release: clicks, regions, strokes, moves and camera drags.

use raypick::Region;
use raypick::glam::Vec2;

use super::grip::Grip;
use super::ruler::Mark;
use super::selection::{Element, Item, Selection, parts_of};
use super::state::{Gesture, Viewer};
use super::tool::{Taking, Tool};
use super::{Button, Switch, menu};
use crate::report::Result;
use crate::stage::PartKey;

/// In pixels.
pub(crate) const BRUSH_RADIUS: f32 = 24.0;

/// That of the section's handle, in pixels.
pub(crate) const HANDLE_RADIUS: f32 = 11.0;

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

    pub(crate) fn has_brush(&self) -> bool {
        self.is_on(Switch::Brush) && self.tool != Tool::Measure
    }

    pub(super) fn press(&mut self, button: Button, shift: bool) -> Result {
        let (Some(from), None) = (self.cursor, &self.gesture) else { return Ok(()) };
        if self.is_on_panel(from) {
            let command = menu::command_at(from).filter(|_| button == Button::Left);
            return command.map_or(Ok(()), |command| self.obey(command));
        }
        let gesture = match button {
            Button::Left => self.begin(from, shift)?,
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
            Some(Gesture::Paint) => self.paint(cursor - step, cursor)?,
            Some(Gesture::Slide { start, slack }) => {
                let offset = start.grip()?.offset(&camera, cursor - *slack);
                if let (Some(section), Some(offset)) = (&mut self.section, offset) {
                    *section = start.moved(offset)?;
                }
            }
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
        let picker = self.picker()?;
        let region = match path[..] {
            [from, .., to] if !self.is_on(Switch::Lasso) => {
                Region::rectangle(&picker.camera, from, to)?
            }
            [_, _, _, ..] => Region::lasso(&picker.camera, path)?,
            _ => return Ok(()),
        };
        let mut enclosed = self.tool.select(&picker, region, self.taking())?;
        enclosed.extend(kept);
        self.selection = enclosed;
        Ok(())
    }

    fn taking(&self) -> Taking {
        let crossing = self.is_on(Switch::Crossing) || self.is_on(Switch::Brush);
        Taking { crossing, only_visible: self.is_on(Switch::Visible) }
    }

    /// Dabs along a line, closely enough to leave no gap.
    fn paint(&mut self, from: Vec2, to: Vec2) -> Result {
        let dabs = ((2.0 * from.distance(to) / BRUSH_RADIUS).ceil() as u8).max(1);
        for dab in 1..=dabs {
            let center = from.lerp(to, f32::from(dab) / f32::from(dabs));
            let picker = self.picker()?;
            let brush = Region::circle(&picker.camera, center, BRUSH_RADIUS)?;
            let painted = self.tool.select(&picker, brush, self.taking())?;
            self.selection.extend(painted);
        }
        Ok(())
    }

    /// What a press of the left button is, as far as can be told.
    fn begin(&mut self, from: Vec2, shift: bool) -> Result<Gesture> {
        if let Some(start) = self.section
            && let Some(handle) = self.camera()?.cursor_at(start.plane.point())
            && handle.distance(from) <= HANDLE_RADIUS
        {
            return Ok(Gesture::Slide { start, slack: from - handle });
        }
        if !self.has_brush() {
            return Ok(Gesture::Undecided { from, shift });
        }
        self.selection.retain(|_| shift);
        self.paint(from, from)?;
        Ok(Gesture::Paint)
    }

    /// A drag that starts on a selected part moves the selection. Any other draws a region.
    fn begin_drag(&mut self, from: Vec2, shift: bool) -> Result<Gesture> {
        if self.tool == Tool::Measure {
            return Ok(Gesture::Orbit);
        }
        self.last_click = None;
        let picker = self.picker()?;
        let layers = self.method.layers(&picker, from)?;
        let is_selected = |part| self.selection.contains(&Item(part, Element::Whole));
        let Some(hit) = layers.iter().find(|hit| is_selected(PartKey::from(*hit))) else {
            let kept = if shift { self.selection.clone() } else { Selection::new() };
            return Ok(Gesture::Enclose { path: vec![from.into()], kept });
        };
        // A fingertip's hit is beside the cursor. Gripping it there would make the part jump.
        let sight = picker.camera.ray(from);
        let point = sight.at(hit.distance);
        let grip = if shift { Grip::upright(point)? } else { Grip::level(point, &sight)? };
        Ok(Gesture::Move { grip, handles: self.stage.handles(&parts_of(&self.selection))? })
    }

    fn click(&mut self, cursor: Vec2, shift: bool) -> Result {
        let pick = || self.tool.pick(self.method, &self.picker()?, cursor);
        let chosen = match self.tool {
            Tool::Part => self.next_part(cursor)?.map(|part| Item(part, Element::Whole)),
            Tool::Measure => {
                let mark = Mark::new(&self.stage, &pick()?);
                self.ruler.click(mark);
                None
            }
            tool => tool.item(self.scene(), &pick()?),
        };
        self.selection.retain(|_| shift);
        if let Some(item) = chosen
            && !self.selection.insert(item)
        {
            self.selection.remove(&item);
        }
        Ok(())
    }

    /// The front part or, in the same place as the last click, the next one behind.
    fn next_part(&mut self, cursor: Vec2) -> Result<Option<PartKey>> {
        let layers = self.method.layers(&self.picker()?, cursor)?;
        let layers: Vec<_> = layers.iter().map(PartKey::from).collect();
        let previous = self.last_click.filter(|(place, _)| place.distance(cursor) <= SLIP);
        let depth = previous.and_then(|(_, last)| layers.iter().position(|part| *part == last));
        let chosen = depth.and_then(|depth| layers.get(depth + 1)).or(layers.first()).copied();
        self.last_click = chosen.map(|part| (cursor, part));
        Ok(chosen)
    }
}
