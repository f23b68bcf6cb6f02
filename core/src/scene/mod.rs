//! Scenes: instances of models, under a tree that keeps itself up to date.

mod edit;
mod fixed;
mod generation;
mod instance;
mod placing;
pub mod storage;
mod tree;
mod world;

use core::fmt;

pub use edit::Edit;
pub use fixed::{Fixed, FixedScene};
pub use instance::{Instance, InstanceId};
pub(crate) use world::{Instances, World};

use self::instance::Occupant;
use self::storage::{Slot, Storage};
use self::tree::SceneTree;
use crate::error::{Error, Result};
use crate::geometry::{Aabb, Matrix};
use crate::model::{Model, Pose};

/// Instances of models, to pick among. Use it as [`FixedScene`], or as `raypick::Scene`, which
/// grows.
///
/// There is no step to commit changes: after any call, the next query is right. Many changes at
/// once are cheaper inside [`Scene::edit`].
#[derive(Clone)]
pub struct Scene<S> {
    storage: S,
    tree: SceneTree,
    first_vacant: Option<u32>,
}

impl<S: Storage> Scene<S> {
    /// An empty scene.
    pub const fn new() -> Self {
        Self::with_storage(S::EMPTY)
    }

    /// An empty scene, in a storage that has no slots yet.
    #[doc(hidden)]
    pub const fn with_storage(storage: S) -> Self {
        Self { storage, tree: SceneTree::EMPTY, first_vacant: None }
    }

    /// Makes many changes, and brings the tree up to date once, when `changes` returns.
    pub fn edit<T>(&mut self, changes: impl FnOnce(&mut Edit<'_, S>) -> T) -> T {
        changes(&mut Edit { scene: self })
    }

    /// Adds an instance of a model: visible, at rest, and on the first layer alone (`0b1`).
    ///
    /// # Errors
    /// If the scene is full, or the transform is not finite and affine.
    pub fn insert(&mut self, model: Model<S::Bytes>, transform: impl Matrix) -> Result<InstanceId> {
        self.edit(|edit| edit.insert(model, transform))
    }

    /// Removes an instance, and returns its model. To keep its pose buffer,
    /// [take](Scene::take_pose_buffer) that first.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove(&mut self, id: InstanceId) -> Result<Model<S::Bytes>> {
        self.edit(|edit| edit.remove(id))
    }

    /// Moves an instance.
    ///
    /// # Errors
    /// If the id is stale, or the transform is not finite and affine.
    pub fn set_transform(&mut self, id: InstanceId, transform: impl Matrix) -> Result<()> {
        self.edit(|edit| edit.set_transform(id, transform))
    }

    /// Changes an instance's node transforms and morph weights, and returns what `changes` does.
    /// If that is an error, what it set before failing stays set.
    ///
    /// # Errors
    /// If the id is stale, or a [`FixedScene`]'s instance has no
    /// [pose buffer](Scene::set_pose_buffer).
    pub fn pose<T>(
        &mut self,
        id: InstanceId,
        changes: impl FnOnce(&mut Pose<'_>) -> Result<T>,
    ) -> Result<T> {
        self.edit(|edit| edit.pose(id, changes))
    }

    /// Gives an instance [`Model::pose_len`] bytes to keep its pose in, and puts it at rest.
    /// A growable scene makes its own.
    ///
    /// # Errors
    /// If the id is stale, or the buffer is too short.
    pub fn set_pose_buffer(&mut self, id: InstanceId, buffer: S::PoseBuffer) -> Result<()> {
        self.edit(|edit| edit.replace_pose_buffer(id, Some(buffer))).map(drop)
    }

    /// Takes back an instance's pose buffer, if it has one, which puts it at rest.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn take_pose_buffer(&mut self, id: InstanceId) -> Result<Option<S::PoseBuffer>> {
        self.edit(|edit| edit.replace_pose_buffer(id, None))
    }

    /// Hides an instance from every query, or shows it again.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_visible(&mut self, id: InstanceId, visible: bool) -> Result<()> {
        self.occupant_mut(id).map(|occupant| occupant.visible = visible)
    }

    /// Puts an instance on some of 32 layers, a bit for each, for
    /// [`Query::layers`](crate::Query::layers).
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_layers(&mut self, id: InstanceId, layers: u32) -> Result<()> {
        self.occupant_mut(id).map(|occupant| occupant.layers = layers)
    }

    /// A look at an instance.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn instance(&self, id: InstanceId) -> Result<Instance<'_, S::Bytes>> {
        let slot = self
            .storage
            .contents()
            .0
            .get(id.index())
            .filter(|slot| slot.generation == id.generation);
        slot.and_then(|slot| slot.occupant.as_ref())
            .map(|occupant| occupant.view(id))
            .ok_or(Error::StaleId)
    }

    /// Every instance, hidden ones too, in the order of their indices.
    pub fn instances(&self) -> impl Iterator<Item = Instance<'_, S::Bytes>> {
        self.storage.contents().0.iter().enumerate().filter_map(|(index, slot)| {
            let id = InstanceId { index: index as u32, generation: slot.generation };
            slot.occupant.as_ref().map(|occupant| occupant.view(id))
        })
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.tree.members as usize
    }

    /// Whether there are no instances.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// A box around every instance, hidden ones too; not always the smallest.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds
    }

    #[inline]
    fn occupant_mut(&mut self, id: InstanceId) -> Result<&mut Occupant<S::Bytes, S::PoseBuffer>> {
        Slot::occupant_mut(self.storage.contents_mut().0, id)
    }
}

impl<S: Storage> Default for Scene<S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Storage> fmt::Debug for Scene<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("instances", &self.len()).finish_non_exhaustive()
    }
}
