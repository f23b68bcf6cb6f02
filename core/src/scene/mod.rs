//! Scenes: instances of models, under a tree that keeps itself up to date.

mod batch;
mod deep;
mod edit;
mod fixed;
mod generation;
mod instance;
mod location;
mod moving;
mod posing;
mod slots;
pub mod storage;
mod thin;
mod tree;
mod vertices;
mod visibility;
mod world;

use core::fmt;

pub use edit::Edit;
pub use fixed::{Fixed, FixedScene};
pub use instance::{Instance, InstanceId};
pub(crate) use world::{Instances, World};

use self::instance::Occupant;
use self::storage::{Slot, Storage};
use self::thin::ThinCount;
use self::tree::SceneTree;
use crate::error::{Error, Result};
use crate::geometry::Aabb;

/// Instances of models, to pick among. Use it as [`FixedScene`], or as `raypick::Scene`, which
/// grows.
///
/// There is no step to commit changes: after any call, the next query is right. Many changes at
/// once are cheaper inside [`Scene::edit`].
#[derive(Clone)]
pub struct Scene<S> {
    storage: S,
    tree: SceneTree,
    thin: ThinCount,
}

impl<S: Storage> Scene<S> {
    /// An empty scene. A [`FixedScene`] is then all zeros, so a static one takes no flash.
    pub const fn new() -> Self {
        Self::with_storage(S::EMPTY)
    }

    /// An empty scene, in a storage that has no slots yet.
    #[doc(hidden)]
    pub const fn with_storage(storage: S) -> Self {
        Self { storage, tree: SceneTree::EMPTY, thin: ThinCount::ZERO }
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

    /// Every instance, invisible ones too, in the order of their indices.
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

    /// A box around every instance, invisible ones too. It is not always the smallest, nor the same
    /// on every target.
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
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
