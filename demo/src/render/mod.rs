//! From the viewer's state to a picture of its scene.
//!
//! A scene that is moving gets one sample a pixel. Once it is still, more are added, each shifted a
//! little. Highlights go on a copy, so hovering does not draw the scene again.

mod caps;
mod color;
mod draw;
mod exposure;
mod floor;
mod glass;
mod grid;
mod highlight;
mod material;
mod normals;
mod shadow;
mod shot;
mod sight;
mod soften;
mod surface;
#[cfg(test)]
mod tests;
mod wire;

use raypick::glam::Vec2;
use raypick::{Aabb, Plane, Sphere};

pub(crate) use color::blend;
pub(crate) use grid::Grid;

use self::exposure::{Exposure, Picture};
use self::floor::Floor;
use self::glass::Glass;
use self::highlight::Style;
use self::shadow::Shadows;
use self::shot::{Shot, Subject};
use self::sight::Sight;
use self::surface::{Scenery, Surface};
use self::wire::Pen;
use crate::report::Result;
use crate::stage::{Stage, parts};
use crate::viewer::{Method, Selection, Switch, Viewer, Wireframe};

pub(crate) const HOVER: u32 = 0x8f_e3_ff;
pub(crate) const SELECTED: u32 = 0xff_e0_66;
pub(crate) const SECTION: u32 = 0xff_9e_b5;

/// The samples in a pixel of a finished picture.
const SAMPLES: u16 = 13;

pub(crate) struct Renderer {
    /// In the order of their keys.
    surfaces: Vec<Surface>,
    floor: Floor,
    /// Around all that the scene has reached. It only grows, so that shadows hold still.
    reach: Sphere,
    shadows: Shadows,
    /// That of the stage which the surfaces, the shadows and the wireframe are of.
    revision: u64,
    section: Option<Plane>,
    selection: Selection,
    /// The selection's edges and vertices.
    wireframe: Wireframe,
    shot: Option<Shot>,
}

impl Renderer {
    pub(crate) fn new(stage: &Stage) -> Result<Self> {
        let surfaces: Vec<_> =
            parts(stage.scene()).map(|(key, part)| Surface::new(key, &part)).collect();
        let bounds = Aabb::from_points(stage.points());
        let floor = Floor::under(&bounds);
        let reach = Sphere::new(bounds.center(), bounds.size().length() / 2.0);
        let scenery = Scenery { surfaces: &surfaces, section: None };
        Ok(Self {
            shadows: Shadows::new(scenery, &reach, floor.center.y)?,
            surfaces,
            floor,
            reach,
            revision: stage.revision(),
            section: None,
            selection: Selection::new(),
            wireframe: Wireframe::default(),
            shot: None,
        })
    }

    /// The scene as it is now, with its highlights.
    pub(crate) fn render(&mut self, viewer: &Viewer) -> Result<Grid<u32>> {
        self.follow(viewer)?;
        let has_sets = viewer.method() == Some(Method::SphereSet);
        let subject = Subject {
            camera: viewer.camera()?,
            size: viewer.size(),
            revision: self.revision,
            section: self.section,
            sphere_sets: viewer.is_on(Switch::Spheres).then_some(has_sets),
        };
        let mut shot = match self.shot.take().filter(|shot| shot.subject == subject) {
            Some(shot) => shot,
            None => Shot::new(subject, self.expose(viewer, Vec2::ZERO)?),
        };
        if shot.outline.is_none() {
            shot.outline = Some(shot.outline_of(&self.selection, self.scenery()));
        }
        let picture = self.highlighted(&shot, viewer);
        self.shot = Some(shot);
        Ok(picture)
    }

    /// Whether [`Self::refine`] has no more to add to what was last rendered.
    pub(crate) fn is_finished(&self) -> bool {
        self.shot.as_ref().is_some_and(|shot| shot.samples == SAMPLES)
    }

    /// Adds a sample to each pixel. The viewer must be as it was last rendered.
    pub(crate) fn refine(&mut self, viewer: &Viewer) -> Result {
        let Some(mut shot) = self.shot.take() else { return Ok(()) };
        // A Fibonacci lattice: no two samples share a row or a column of the pixel.
        let step = |stride: u16| f32::from((shot.samples * stride + SAMPLES / 2) % SAMPLES) + 0.5;
        let shift = Vec2::new(step(1), step(5)) / f32::from(SAMPLES) - 0.5;
        shot.add(&self.expose(viewer, shift)?.colors);
        self.shot = Some(shot);
        Ok(())
    }

    fn scenery(&self) -> Scenery<'_> {
        Scenery { surfaces: &self.surfaces, section: self.section }
    }

    fn follow(&mut self, viewer: &Viewer) -> Result {
        let (stage, section) = (viewer.stage(), viewer.section().map(|section| section.plane));
        let has_moved = self.revision != stage.revision();
        if has_moved {
            self.follow_stage(stage);
        }
        if has_moved || self.section != section {
            self.section = section;
            self.shadows = Shadows::new(self.scenery(), &self.reach, self.floor.center.y)?;
        }
        if has_moved || self.selection != *viewer.selection() {
            self.selection.clone_from(viewer.selection());
            self.wireframe = Wireframe::of(&self.selection, stage);
            self.shot.iter_mut().for_each(|shot| shot.outline = None);
        }
        Ok(())
    }

    fn follow_stage(&mut self, stage: &Stage) {
        self.revision = stage.revision();
        for (surface, (_, part)) in self.surfaces.iter_mut().zip(parts(stage.scene())) {
            surface.follow(&part);
            let distance = |patch: &Aabb| patch.center().distance(self.reach.center);
            let farthest = surface.patches.iter().map(distance).fold(0.0, f32::max);
            if farthest > self.reach.radius {
                self.reach.radius = 1.2 * farthest;
            }
        }
    }

    fn expose(&self, viewer: &Viewer, shift: Vec2) -> Result<Picture> {
        let Self { surfaces, shadows, floor, .. } = self;
        let sight = &Sight::new(viewer.shifted_camera(shift)?, viewer.size());
        let glass =
            viewer.is_on(Switch::Spheres).then(|| Glass::new(sight, viewer.scene(), surfaces));
        Ok(Exposure { sight, scenery: self.scenery(), shadows, floor: *floor, glass }.take())
    }

    fn highlighted(&self, shot: &Shot, viewer: &Viewer) -> Grid<u32> {
        let mut colors = shot.picture.colors.clone();
        if let Some(item) = viewer.hovered()
            && let Some(hover) = shot.hover(item, &self.surfaces)
        {
            // An outline around each of a cloud's points would drown them.
            let is_cloud = viewer.stage().part(item.0).is_some_and(|it| it.point_count() > 0);
            let weight = if is_cloud { 0.5 } else { 3.5 };
            hover.paint(&mut colors, &Style { color: HOVER, tint: 0.2, weight });
        }
        if let Some(Some(outline)) = &shot.outline {
            let tint = if viewer.method().is_some() { 0.12 } else { 0.4 };
            outline.paint(&mut colors, &Style { color: SELECTED, tint, weight: 8.0 });
        }

        // What is occluded of a wireframe is faint.
        let sight = shot.sight();
        let mut trace = |wireframe: &Wireframe, section, width, color| {
            Pen::new(&sight, section, width).draw(wireframe, |speck| {
                let is_seen = speck.depth <= shot.picture.depths.cells[speck.index];
                let pixel = &mut colors.cells[speck.index];
                *pixel = blend(*pixel, color, speck.coverage * if is_seen { 1.0 } else { 0.2 });
            });
        };
        if let Some(section) = viewer.section() {
            trace(&Wireframe { lines: section.frame().into(), points: vec![] }, None, 1.0, SECTION);
        }
        let width =
            if self.wireframe.lines.len() + self.wireframe.points.len() > 200 { 1.2 } else { 2.4 };
        trace(&self.wireframe, self.section, width, SELECTED);
        colors
    }
}
