//! raypick, through the calls that its manual teaches.

use std::hint::black_box;

use raypick::glam::Affine3;
use raypick::{Hit, Model, Query, Ray, Scene};

use super::caster::Caster;

pub(crate) fn scene_of(model: Model) -> raypick::Result<Scene> {
    let mut scene = Scene::new();
    scene.insert(model, Affine3::IDENTITY)?;
    Ok(scene)
}

/// The whole of the hit is computed.
#[inline]
fn distance(hit: &Option<Hit>) -> Option<f32> {
    black_box(hit).as_ref().map(|hit| hit.distance)
}

impl Caster for Model {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        distance(&self.pick(*ray))
    }
}

impl Caster for Scene {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        distance(&self.pick(*ray))
    }
}

/// With a filter that keeps every hit, though the optimiser cannot know that.
pub(crate) struct Filtered(pub(crate) Scene);

impl Caster for Filtered {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        let keep = |hit: &Hit| black_box(hit.primitive) != u32::MAX;
        distance(&self.0.pick(Query::new(*ray).filter(&keep)))
    }
}

pub(crate) struct Any(pub(crate) Scene);

impl Caster for Any {
    #[inline]
    fn cast(&self, ray: &Ray) -> Option<f32> {
        self.0.pick_any(*ray).then_some(0.0)
    }
}
