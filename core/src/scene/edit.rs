//! Changes to a scene that move things.

use core::fmt;

use super::instance::Occupant;
use super::storage::{Slot, Storage};
use super::tree::{MAX_MEMBERS, Member, Members, ONE_NODE};
use super::{InstanceId, Scene, generation};
use crate::error::{Error, Result, ensure};
use crate::geometry::{Matrix, Transform};
use crate::model::{Model, Pose};

impl<S: Storage> Scene<S> {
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
    /// If the id is stale, or a [`FixedScene`](crate::FixedScene)'s instance has no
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
}

/// A scene in the middle of [`Scene::edit`]. Each method is that of [`Scene`], without the cost of
/// bringing the tree up to date.
pub struct Edit<'a, S: Storage> {
    scene: &'a mut Scene<S>,
}

impl<S: Storage> Edit<'_, S> {
    /// Whether the tree can need more than its root. Known at compile time.
    const DEEP: bool = S::CAPACITY > ONE_NODE as usize;

    /// As [`Scene::insert`].
    ///
    /// # Errors
    /// If the scene is full, or the transform is not finite and affine.
    pub fn insert(&mut self, model: Model<S::Bytes>, transform: impl Matrix) -> Result<InstanceId> {
        let transform = Transform::check(transform)?;
        let Scene { storage, tree, first_vacant } = &mut *self.scene;
        let index = first_vacant.unwrap_or(storage.contents().0.len() as u32);
        ensure(
            first_vacant.is_some() || (index < MAX_MEMBERS && storage.grow()),
            Error::SceneFull,
        )?;

        let (mut slots, nodes) = storage.contents_mut();
        let slot = slots.get_mut(index as usize).ok_or(Error::SceneFull)?;
        slot.generation = match first_vacant {
            Some(_) => generation::next(slot.generation),
            None => generation::first(slot.generation, model.file()),
        };
        let id = InstanceId { index, generation: slot.generation };
        *first_vacant = slot.next_vacant.take();
        let occupant = Occupant {
            model,
            pose: None,
            to_world: *Transform::IDENTITY.0,
            layers: 1,
            visible: true,
            member: Member::NEW,
        };
        let occupant = slot.occupant.insert(occupant);
        occupant.place(&transform, tree);
        tree.members += 1;
        if Self::DEEP {
            tree.insert(nodes, &mut slots, index);
        }
        Ok(id)
    }

    /// As [`Scene::remove`].
    ///
    /// # Errors
    /// If the id is stale.
    pub fn remove(&mut self, id: InstanceId) -> Result<Model<S::Bytes>> {
        let Scene { storage, tree, first_vacant } = &mut *self.scene;
        let (slots, nodes) = storage.contents_mut();
        let slot = slots.get_mut(id.index()).filter(|slot| slot.generation == id.generation);
        let slot = slot.ok_or(Error::StaleId)?;
        let occupant = slot.occupant.take().ok_or(Error::StaleId)?;
        slot.next_vacant = first_vacant.replace(id.index);
        tree.members -= 1;
        if Self::DEEP {
            tree.release(nodes, &occupant.member);
        }
        Ok(occupant.model)
    }

    /// As [`Scene::set_transform`].
    ///
    /// # Errors
    /// If the id is stale, or the transform is not finite and affine.
    #[inline]
    pub fn set_transform(&mut self, id: InstanceId, transform: impl Matrix) -> Result<()> {
        let Scene { storage, tree, .. } = &mut *self.scene;
        let (slots, nodes) = storage.contents_mut();
        let occupant = Slot::occupant_mut(slots, id)?;
        occupant.place(&Transform::check(transform)?, tree);
        if Self::DEEP {
            tree.follow(nodes, &occupant.member);
        }
        Ok(())
    }

    /// As [`Scene::pose`].
    ///
    /// # Errors
    /// If the id is stale, or there is no pose buffer.
    pub fn pose<T>(
        &mut self,
        id: InstanceId,
        changes: impl FnOnce(&mut Pose<'_>) -> Result<T>,
    ) -> Result<T> {
        let occupant = self.scene.occupant_mut(id)?;
        if occupant.pose.is_none() {
            let buffer =
                S::new_pose_buffer(occupant.model.pose_len()).ok_or(Error::NoPoseBuffer)?;
            self.replace_pose_buffer(id, Some(buffer))?;
        }
        let outcome = changes(&mut Posing { edit: self, id }.pose().ok_or(Error::NoPoseBuffer)?)?;
        self.scene.occupant_mut(id)?.posed().pose().require_support().map(|()| outcome)
    }

    fn replace_pose_buffer(
        &mut self,
        id: InstanceId,
        mut buffer: Option<S::PoseBuffer>,
    ) -> Result<Option<S::PoseBuffer>> {
        let occupant = self.scene.occupant_mut(id)?;
        if let Some(buffer) = &mut buffer {
            Pose::new(occupant.model.file(), buffer.as_mut())?.reset();
        }
        let old = core::mem::replace(&mut occupant.pose, buffer);
        self.follow(id);
        Ok(old)
    }

    /// Tells the tree that an instance's bounds have changed.
    #[inline]
    fn follow(&mut self, id: InstanceId) {
        let Scene { storage, tree, .. } = &mut *self.scene;
        let (slots, nodes) = storage.contents_mut();
        if let Some(occupant) = slots.get_mut(id.index()).and_then(|slot| slot.occupant.as_mut()) {
            occupant.place(&Transform(&occupant.to_world).forward(), tree);
            if Self::DEEP {
                tree.follow(nodes, &occupant.member);
            }
        }
    }
}

/// Being a destructor, this runs even if the caller's closure panics.
impl<S: Storage> Drop for Edit<'_, S> {
    fn drop(&mut self) {
        let Scene { storage, tree, .. } = &mut *self.scene;
        let (mut slots, nodes) = storage.contents_mut();
        if !Self::DEEP || tree.members <= ONE_NODE {
            tree.refill_root(nodes, &mut slots);
        } else if !tree.refit(nodes) {
            storage.with_scratch(&mut |mut slots, nodes, scratch| {
                tree.rebuild(nodes, &mut slots, scratch);
            });
        }
    }
}

/// Finishes a pose however the caller's closure ends.
struct Posing<'a, 'b, S: Storage> {
    edit: &'a mut Edit<'b, S>,
    id: InstanceId,
}

impl<S: Storage> Posing<'_, '_, S> {
    fn pose(&mut self) -> Option<Pose<'_>> {
        let Occupant { model, pose, .. } = self.edit.scene.occupant_mut(self.id).ok()?;
        Pose::new(model.file(), pose.as_mut()?.as_mut()).ok()
    }
}

impl<S: Storage> Drop for Posing<'_, '_, S> {
    fn drop(&mut self) {
        if let Some(mut pose) = self.pose() {
            pose.finish();
        }
        self.edit.follow(self.id);
    }
}

impl<B, P> Members for &mut [Slot<B, P>] {
    fn slots(&self) -> u32 {
        self.len() as u32
    }

    fn member(&mut self, index: u32) -> Option<&mut Member> {
        self.get_mut(index as usize)?.occupant.as_mut().map(|occupant| &mut occupant.member)
    }
}

impl<S: Storage> fmt::Debug for Edit<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edit").finish_non_exhaustive()
    }
}
