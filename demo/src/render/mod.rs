//! From the viewer's state to a picture of its scene.
//!
//! A scene that is moving gets one sample a pixel. Once it is still, more are added, each shifted a
//! little. Highlights go on a copy, so hovering does not draw the scene again.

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
mod sight;
mod soften;
mod surface;
#[cfg(test)]
mod tests;

use raypick::glam::Vec2;
use raypick::{Aabb, Camera, Sphere};

pub(crate) use color::blend;
pub(crate) use grid::Grid;

use self::draw::DrawList;
use self::exposure::Exposure;
use self::floor::Floor;
use self::glass::Glass;
use self::highlight::{Highlight, Style};
use self::shadow::Shadows;
use self::sight::Sight;
use self::soften::softened;
use self::surface::Surface;
use crate::report::Result;
use crate::stage::{Selection, Stage, parts};
use crate::viewer::{Method, Switch, Viewer};

pub(crate) const HOVER: u32 = 0x8f_e3_ff;
pub(crate) const SELECTED: u32 = 0xff_e0_66;

/// The samples in a pixel of a finished picture.
const SAMPLES: u16 = 13;

pub(crate) struct Renderer {
    /// In the order of their keys.
    surfaces: Vec<Surface>,
    floor: Floor,
    /// Around all that the scene has reached. It only grows, so that shadows hold still.
    reach: Sphere,
    shadows: Shadows,
    /// That of the stage which the surfaces and shadows are of.
    revision: u64,
    shot: Option<Shot>,
}

/// All that the picture of the scene depends on.
#[derive(PartialEq)]
struct Subject {
    camera: Camera,
    size: [usize; 2],
    revision: u64,
    /// If spheres are shown, whether they are the sets.
    sphere_sets: Option<bool>,
}

/// A picture of the scene, which gets finer for as long as its subject stays the same.
struct Shot {
    subject: Subject,
    picture: Grid<u32>,
    /// The index of the surface at each pixel.
    ids: Grid<u32>,
    /// The sum of each channel over the samples. Empty until the second.
    sums: Vec<[u16; 4]>,
    samples: u16,
    selection: Selection,
    outline: Option<Highlight>,
}

impl Renderer {
    pub(crate) fn new(stage: &Stage) -> Result<Self> {
        let surfaces: Vec<_> =
            parts(stage.scene()).map(|(key, part)| Surface::new(key, &part)).collect();
        let bounds = Aabb::from_points(stage.points());
        let floor = Floor::under(&bounds);
        let reach = Sphere::new(bounds.center(), bounds.size().length() / 2.0);
        let shadows = Shadows::new(&surfaces, &reach, floor.center.y)?;
        Ok(Self { surfaces, floor, reach, shadows, revision: stage.revision(), shot: None })
    }

    /// The scene as it is now, with its highlights.
    pub(crate) fn render(&mut self, viewer: &Viewer) -> Result<Grid<u32>> {
        self.follow(viewer.stage())?;
        let subject = Subject {
            camera: viewer.camera()?,
            size: viewer.size(),
            revision: self.revision,
            sphere_sets: viewer
                .is_on(Switch::Spheres)
                .then(|| viewer.method() == Method::SphereSet),
        };
        let shot = match self.shot.take().filter(|shot| shot.subject == subject) {
            Some(shot) => shot,
            None => Shot::new(subject, self.expose(viewer, Vec2::ZERO)?),
        };
        let shot = self.shot.insert(shot);
        shot.select(viewer.selection(), &self.surfaces);

        let mut picture = shot.picture.clone();
        let hovered = self.surfaces.iter().position(|it| Some(it.key) == viewer.hovered());
        if let Some(hover) = hovered.and_then(|it| Highlight::new(&shot.ids, |id| id == it as u32))
        {
            hover.paint(&mut picture, &Style { color: HOVER, tint: 0.2, weight: 3.5 });
        }
        if let Some(outline) = &shot.outline {
            outline.paint(&mut picture, &Style { color: SELECTED, tint: 0.12, weight: 8.0 });
        }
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
        shot.add(&self.expose(viewer, shift)?.0);
        self.shot = Some(shot);
        Ok(())
    }

    fn follow(&mut self, stage: &Stage) -> Result {
        if self.revision == stage.revision() {
            return Ok(());
        }
        self.revision = stage.revision();
        for (surface, (_, part)) in self.surfaces.iter_mut().zip(parts(stage.scene())) {
            surface.follow(&part);
            let distance = |patch: &Aabb| patch.center().distance(self.reach.center);
            let farthest = surface.patches.iter().map(distance).fold(0.0, f32::max);
            if farthest > self.reach.radius {
                self.reach.radius = 1.2 * farthest;
            }
        }
        self.shadows = Shadows::new(&self.surfaces, &self.reach, self.floor.center.y)?;
        Ok(())
    }

    fn expose(&self, viewer: &Viewer, shift: Vec2) -> Result<(Grid<u32>, Grid<u32>)> {
        let Self { surfaces, shadows, floor, .. } = self;
        let sight = &Sight::new(viewer.shifted_camera(shift)?, viewer.size());
        let scene = viewer.method().scene(viewer.stage());
        let glass = viewer.is_on(Switch::Spheres).then(|| Glass::new(sight, scene, surfaces));
        Ok(Exposure { sight, surfaces, shadows, floor: *floor, glass }.take())
    }
}

impl Shot {
    fn new(subject: Subject, (colors, ids): (Grid<u32>, Grid<u32>)) -> Self {
        let (picture, selection) = (softened(&colors), Selection::new());
        Self { subject, picture, ids, sums: vec![], samples: 1, selection, outline: None }
    }

    fn add(&mut self, colors: &Grid<u32>) {
        let channels = |color: &u32| color.to_le_bytes().map(u16::from);
        if self.sums.is_empty() {
            self.sums = self.picture.cells.iter().map(channels).collect();
        }
        self.samples += 1;
        let share = 1.0 / f32::from(self.samples);
        let pixels = self.picture.cells.iter_mut().zip(&mut self.sums);
        for ((pixel, sums), color) in pixels.zip(&colors.cells) {
            sums.iter_mut().zip(channels(color)).for_each(|(sum, level)| *sum += level);
            *pixel = u32::from_le_bytes(sums.map(|sum| (f32::from(sum) * share + 0.5) as u8));
        }
    }

    /// The selection is drawn by itself, so that its outline shows through whatever hides it.
    fn select(&mut self, selection: &Selection, surfaces: &[Surface]) {
        if self.selection != *selection {
            self.selection.clone_from(selection);
            let sight = Sight::new(self.subject.camera, self.subject.size);
            let list = DrawList::new(&sight, surfaces, |surface| selection.contains(&surface.key));
            self.outline = Highlight::new(&list.depths(), f32::is_finite);
        }
    }
}
