//! The five ways to find the part under a cursor.

use std::time::{Duration, Instant};

use raypick::glam::Vec2;
use raypick::{Camera, Fingertip, Hit, IdPixel, Query, Raster, Scene};

use crate::report::Result;
use crate::stage::{PartKey, Stage};

/// In pixels.
pub(crate) const FINGER_RADIUS: f32 = 14.0;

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
    /// How long the query took.
    pub(crate) time: Duration,
    /// What the ID buffer saw, row by row. Empty for the other methods.
    pub(crate) ids: Vec<Option<PartKey>>,
}

impl Method {
    pub(crate) fn name(self) -> &'static str {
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

    /// Drawing a frame empties the caches, so the query is run once before the run that is timed.
    pub(super) fn timed_pick(self, stage: &Stage, camera: &Camera, cursor: Vec2) -> Result<Pick> {
        std::hint::black_box(self.pick(stage, camera, cursor)?);
        self.pick(stage, camera, cursor)
    }

    fn pick(self, stage: &Stage, camera: &Camera, cursor: Vec2) -> Result<Pick> {
        let (scene, start) = (self.scene(stage), Instant::now());
        let hit = match self {
            Self::Sphere | Self::SphereSet => scene.pick(Query::new(camera.ray(cursor)).spheres()),
            Self::Exact => scene.pick(camera.ray(cursor)),
            Self::IdBuffer => return pick_by_drawing(scene, camera, cursor),
            Self::Fingertip => scene.touch(Fingertip::new(camera, cursor, FINGER_RADIUS)?),
        };
        Ok(Pick { hit, time: start.elapsed(), ids: vec![] })
    }

    /// A hit on each part under the cursor, from the front to the back.
    pub(super) fn layers(self, stage: &Stage, camera: &Camera, cursor: Vec2) -> Result<Vec<Hit>> {
        let (scene, ray) = (self.scene(stage), Query::new(camera.ray(cursor)));
        let behind = match self {
            Self::Sphere | Self::SphereSet => raypick::pick_all(scene, ray.spheres()),
            // An ID buffer holds only the front, so a ray finds the rest.
            Self::Exact | Self::IdBuffer => raypick::pick_all(scene, ray),
            Self::Fingertip => {
                let finger = Fingertip::new(camera, cursor, FINGER_RADIUS)?;
                scene.touch_all(finger, &mut [Hit::EMPTY; 64]).to_vec()
            }
        };
        let mut layers = Vec::from_iter(self.pick(stage, camera, cursor)?.hit);
        for hit in behind {
            if !layers.iter().any(|other| PartKey::from(other) == PartKey::from(&hit)) {
                layers.push(hit);
            }
        }
        Ok(layers)
    }
}

fn pick_by_drawing(scene: &Scene, camera: &Camera, cursor: Vec2) -> Result<Pick> {
    let [left, top] = cursor.to_array().map(|at| (at as u32).saturating_sub(ID_WINDOW / 2));
    let mut pixels = [IdPixel::EMPTY; (ID_WINDOW * ID_WINDOW) as usize];

    let start = Instant::now();
    let window = Raster::new(camera).window(left, top, ID_WINDOW, ID_WINDOW);
    let buffer = scene.draw_ids(window, &mut pixels)?;
    let (hit, time) = (buffer.pick(cursor), start.elapsed());

    let id = |nth| buffer.ids(left + nth % ID_WINDOW, top + nth / ID_WINDOW);
    let ids = (0..ID_WINDOW * ID_WINDOW).map(|nth| id(nth).map(|ids| PartKey(ids.0, ids.1)));
    Ok(Pick { hit, time, ids: ids.collect() })
}
