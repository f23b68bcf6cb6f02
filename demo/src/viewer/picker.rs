//! What every query of one moment shares.

use raypick::glam::Vec2;
use raypick::{Camera, Fingertip, Plane, Query, Scene};

/// In pixels.
pub(crate) const FINGER_RADIUS: f32 = 14.0;

pub(super) struct Picker<'a> {
    pub(super) scene: &'a Scene,
    pub(super) camera: Camera,
    pub(super) section: Option<Plane>,
}

impl Picker<'_> {
    /// Any shape of query, kept to the section.
    pub(super) fn query<S>(&self, shape: S) -> Query<'_, S> {
        Query::new(shape).clip_planes(self.section.as_slice())
    }

    pub(super) fn ray(&self, cursor: Vec2) -> Query<'_> {
        self.query(self.camera.ray(cursor))
    }

    pub(super) fn finger(&self, cursor: Vec2) -> raypick::Result<Query<'_, Fingertip<'_>>> {
        Ok(self.query(Fingertip::new(&self.camera, cursor, FINGER_RADIUS)?))
    }
}
