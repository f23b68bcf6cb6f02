//! The five ways to find the part under a cursor.

use std::time::{Duration, Instant};

use raypick::glam::Vec2;
use raypick::{Hit, IdPixel, Raster, Scene, Snapped};

use super::picker::Picker;
use crate::report::Result;
use crate::stage::{PartKey, Stage};

/// The side of the square of pixels around the cursor that the ID buffer covers.
pub(crate) const ID_WINDOW: u32 = 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Method {
    Sphere,
    SphereSet,
    Exact,
    IdBuffer,
    Fingertip,
}

/// What is under the cursor.
#[derive(Default)]
pub(crate) struct Pick {
    pub(crate) hit: Option<Hit>,
    /// Set if the hit is a snap.
    pub(crate) snapped: Option<Snapped>,
    /// How long the query took.
    pub(crate) time: Duration,
    /// What the ID buffer saw, row by row. Empty for the other methods.
    pub(crate) ids: Vec<Option<PartKey>>,
}

impl Method {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Sphere => "One sphere",
            Self::SphereSet => "Sphere set",
            Self::Exact => "Exact",
            Self::IdBuffer => "ID buffer",
            Self::Fingertip => "Fingertip",
        }
    }

    /// The scene that has this method's spheres.
    pub(crate) fn scene(self, stage: &Stage) -> &Scene {
        stage.fitted().filter(|_| self == Self::SphereSet).unwrap_or(stage.scene())
    }

    pub(super) fn pick(self, picker: &Picker<'_>, cursor: Vec2) -> Result<Pick> {
        let (scene, start) = (picker.scene, Instant::now());
        let cap = || picker.section.and_then(|_| scene.pick_cap(picker.ray(cursor)));
        let hit = match self {
            Self::Sphere | Self::SphereSet => scene.pick(picker.ray(cursor).spheres()),
            Self::Exact => cap().or_else(|| scene.pick(picker.ray(cursor))),
            Self::IdBuffer => {
                let drawn = pick_by_drawing(picker, cursor)?;
                return Ok(Pick { hit: cap().or(drawn.hit), ..drawn });
            }
            Self::Fingertip => {
                let finger = picker.finger(cursor)?;
                cap().or_else(|| scene.touch(finger))
            }
        };
        Ok(Pick { hit, time: start.elapsed(), ..Pick::default() })
    }

    /// A hit on each part under the cursor, from the front to the back.
    pub(super) fn layers(self, picker: &Picker<'_>, cursor: Vec2) -> Result<Vec<Hit>> {
        let (scene, ray) = (picker.scene, picker.ray(cursor));
        let behind = match self {
            Self::Sphere | Self::SphereSet => raypick::pick_all(scene, ray.spheres()),
            // An ID buffer holds only the front, so a ray finds the rest.
            Self::Exact | Self::IdBuffer => raypick::pick_all(scene, ray),
            Self::Fingertip => {
                scene.touch_all(picker.finger(cursor)?, &mut [Hit::EMPTY; 64]).to_vec()
            }
        };
        let mut layers = Vec::from_iter(self.pick(picker, cursor)?.hit);
        for hit in behind {
            if !layers.iter().any(|other| PartKey::from(other) == PartKey::from(&hit)) {
                layers.push(hit);
            }
        }
        Ok(layers)
    }
}

fn pick_by_drawing(picker: &Picker<'_>, cursor: Vec2) -> Result<Pick> {
    let [left, top] = cursor.to_array().map(|at| (at as u32).saturating_sub(ID_WINDOW / 2));
    let mut pixels = [IdPixel::EMPTY; (ID_WINDOW * ID_WINDOW) as usize];

    let start = Instant::now();
    let window = Raster::new(&picker.camera).window(left, top, ID_WINDOW, ID_WINDOW);
    let buffer = picker.scene.draw_ids(picker.query(window), &mut pixels)?;
    let (hit, time) = (buffer.pick(cursor), start.elapsed());

    let id = |nth| buffer.ids(left + nth % ID_WINDOW, top + nth / ID_WINDOW);
    let ids = (0..ID_WINDOW * ID_WINDOW).map(|nth| id(nth).map(|ids| PartKey(ids.0, ids.1)));
    Ok(Pick { hit, snapped: None, time, ids: ids.collect() })
}
