//! Edits, and adding, removing and replacing instances.

use core::fmt;

use super::instance::Occupant;
use super::moving::Moved;
use super::storage::{Slot, Storage};
use super::tree::{MAX_MEMBERS, ONE_NODE};
use super::{Instance, InstanceId, Scene, generation};
use crate::error::{Error, Result, ensure};
use crate::geometry::{Aabb, Matrix, Transform};
use crate::model::{Model, OwnCopy};

impl<S: Storage> Scene<S> {
    /// Makes many changes, and brings the tree up to date once, when `changes` returns.
    pub fn edit<T>(&mut self, changes: impl FnOnce(&mut Edit<'_, S>) -> T) -> T {
        changes(&mut Edit { scene: self, moved: Moved::new() })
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

    /// Gives an instance another model, and returns the old one. It keeps its id, transform, layers
    /// and visibility. The new model is at rest, with every part visible and on those layers.
    ///
    /// # Errors
    /// If the id is stale, or a [`FixedScene`](crate::FixedScene)'s instance has a pose buffer that
    /// is too short for the new model: [take](Scene::take_pose_buffer) that first.
    pub fn replace_model(
        &mut self,
        id: InstanceId,
        model: Model<S::Bytes>,
    ) -> Result<Model<S::Bytes>> {
        self.edit(|edit| edit.replace_model(id, model))
    }
}

/// A scene in the middle of [`Scene::edit`]. Each method is that of [`Scene`], without the cost of
/// bringing the tree up to date. Only queries must wait for the end.
pub struct Edit<'a, S: Storage> {
    pub(super) scene: &'a mut Scene<S>,
    pub(super) moved: Moved,
}

impl<S: Storage> Edit<'_, S> {
    /// Whether the tree can need more than its root. Known at compile time.
    pub(super) const DEEP: bool = S::CAPACITY > ONE_NODE as usize;

    /// As [`Scene::insert`].
    ///
    /// # Errors
    /// If the scene is full, or the transform is not finite and affine.
    pub fn insert(&mut self, model: Model<S::Bytes>, transform: impl Matrix) -> Result<InstanceId> {
        let transform = Transform::check(transform)?;
        let Scene { storage, tree, thin } = &mut *self.scene;
        let (position, deep) = (tree.members, storage.deep_tree());
        let vacant = storage.contents().0.get(position as usize).map(|slot| slot.listed);
        ensure(vacant.is_some() || (position < MAX_MEMBERS && storage.grow()), Error::SceneFull)?;

        let (slots, nodes) = storage.contents_mut();
        let index = vacant.unwrap_or(position);
        let slot = slots.get_mut(index as usize).ok_or(Error::SceneFull)?;
        slot.position = position;
        if vacant.is_some() {
            slot.generation = generation::next(slot.generation);
        } else {
            slot.generation = generation::first(slot.generation, model.file());
            slot.listed = index;
        }
        let id = InstanceId { index, generation: slot.generation };
        thin.add(model.file());
        let occupant = slot.occupant.insert(Occupant::new(model));
        occupant.location.member.bounds = occupant.place(&transform, &mut tree.overhang);
        tree.members += 1;
        if let Some(deep) = deep {
            (deep.insert)(tree, nodes, slots, index);
        }
        Ok(id)
    }

    /// As [`Scene::remove`].
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove(&mut self, id: InstanceId) -> Result<Model<S::Bytes>> {
        let Scene { storage, tree, thin } = &mut *self.scene;
        let (slots, nodes) = storage.contents_mut();
        let occupant = Slot::vacate(slots, id, tree.members).ok_or(Error::StaleId)?;
        thin.remove(occupant.model.file());
        tree.members -= 1;
        if Self::DEEP {
            tree.release(nodes, &occupant.location.member);
        }
        Ok(occupant.model)
    }

    /// As [`Scene::replace_model`].
    ///
    /// # Errors
    /// If the id is stale, or the pose buffer is too short.
    pub fn replace_model(
        &mut self,
        id: InstanceId,
        model: Model<S::Bytes>,
    ) -> Result<Model<S::Bytes>> {
        let Scene { storage, thin, .. } = &mut *self.scene;
        let occupant = Slot::occupant_mut(storage.contents_mut().0, id)?;
        if S::new_pose_buffer(0).is_some() {
            // An instance is quicker to pick without one, and another is made when it is needed.
            occupant.pose = None;
        }
        if let Some(buffer) = &mut occupant.pose {
            occupant.quality = model.start_pose(buffer.as_mut(), occupant.layers)?;
        }
        (occupant.layers_of_parts, occupant.own_copy) = (0, OwnCopy::NONE);
        let old = core::mem::replace(&mut occupant.model, model);
        thin.remove(old.file());
        thin.add(occupant.model.file());
        self.follow(id.index);
        Ok(old)
    }

    /// As [`Scene::instance`].
    ///
    /// # Errors
    /// If the id is stale.
    pub fn instance(&self, id: InstanceId) -> Result<Instance<'_, S::Bytes>> {
        self.scene.instance(id)
    }

    /// As [`Scene::instances`].
    pub fn instances(&self) -> impl Iterator<Item = Instance<'_, S::Bytes>> {
        self.scene.instances()
    }

    /// As [`Scene::len`].
    pub fn len(&self) -> usize {
        self.scene.len()
    }

    /// As [`Scene::is_empty`].
    pub fn is_empty(&self) -> bool {
        self.scene.is_empty()
    }

    /// As [`Scene::bounds`]. To know them, it brings the tree up to date.
    pub fn bounds(&mut self) -> Aabb {
        self.update_tree();
        self.scene.bounds()
    }

    fn update_tree(&mut self) {
        while Self::BATCHES
            && let Some(index) = self.moved.pop()
        {
            self.follow(index);
        }
        let Scene { storage, tree, .. } = &mut *self.scene;
        match storage.deep_tree() {
            Some(deep) if tree.members > ONE_NODE => (deep.update)(tree, storage),
            _ => {
                let (mut slots, nodes) = storage.contents_mut();
                tree.refill_root(nodes, &mut slots);
            }
        }
    }
}

/// Being a destructor, this runs even if the caller's closure panics.
impl<S: Storage> Drop for Edit<'_, S> {
    fn drop(&mut self) {
        self.update_tree();
    }
}

impl<S: Storage> fmt::Debug for Edit<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edit").finish_non_exhaustive()
    }
}
