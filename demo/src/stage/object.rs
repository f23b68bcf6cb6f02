//! A model with its animations.

use std::sync::Arc;

use raypick::{Model, Pose};

use crate::report::Result;

/// Bakes a model with at most so many spheres to a mesh, and reports the share that is done.
pub(super) type Recipe = Arc<dyn Fn(usize, &(dyn Fn(f32) + Sync)) -> Result<Model> + Send + Sync>;

/// Sets a pose for a time, in seconds.
type Play = Box<dyn Fn(f32, &mut Pose<'_>) -> raypick::Result<()> + Send>;

/// An animation that loops.
pub(super) struct Motion {
    pub(super) name: String,
    pub(super) play: Play,
}

/// A model, and how it behaves.
pub(crate) struct Object {
    /// For its parts that have no name of their own.
    pub(super) name: String,
    pub(super) model: Model,
    pub(super) unit: Option<&'static str>,
    pub(super) recipe: Recipe,
    pub(super) motions: Vec<Motion>,
    /// Whether dragging a part moves that part's node, and leaves the rest of the model.
    pub(super) comes_apart: bool,
}

impl Object {
    pub(crate) fn with_motion(
        mut self,
        name: &str,
        play: fn(f32, &mut Pose<'_>) -> raypick::Result<()>,
    ) -> Self {
        self.motions.push(Motion { name: name.to_owned(), play: Box::new(play) });
        self
    }

    pub(super) fn motion(&self, nth: usize) -> Option<&Motion> {
        self.motions.get(nth.checked_rem(self.motions.len())?)
    }
}
