//! Posing an instance, and the buffer that its pose is kept in.

use super::instance::Occupant;
use super::storage::Storage;
use super::{Edit, InstanceId, Scene};
use crate::error::{Error, Result};
use crate::model::Pose;

impl<S: Storage> Scene<S> {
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

    /// Gives an instance [`Model::pose_len`](crate::Model::pose_len) bytes to keep its pose in,
    /// with the visibility and the layers of its parts, and puts it at rest. A growable scene makes
    /// its own.
    ///
    /// # Errors
    /// If the id is stale, or the buffer is too short.
    pub fn set_pose_buffer(&mut self, id: InstanceId, buffer: S::PoseBuffer) -> Result<()> {
        self.edit(|edit| edit.set_pose_buffer(id, buffer))
    }

    /// As [`Scene::set_pose_buffer`], with room for only these nodes and all that are under them:
    /// [`Model::sparse_pose_len`](crate::Model::sparse_pose_len) bytes. The others stay at rest, with
    /// their parts visible. It holds no morph weights and no vertices.
    ///
    /// Queries give the same answers, but go through the parts of these nodes one by one.
    ///
    /// # Errors
    /// If the id is stale, the buffer is too short, or `sparse_pose_len` refuses the nodes.
    #[cfg(feature = "sparse")]
    pub fn set_sparse_pose_buffer(
        &mut self,
        id: InstanceId,
        nodes: &[crate::NodeId],
        buffer: S::PoseBuffer,
    ) -> Result<()> {
        self.edit(|edit| edit.set_sparse_pose_buffer(id, nodes, buffer))
    }

    /// Takes back an instance's pose buffer, if it has one. That puts it at rest, with every part
    /// visible and on the instance's layers.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn take_pose_buffer(&mut self, id: InstanceId) -> Result<Option<S::PoseBuffer>> {
        self.edit(|edit| edit.take_pose_buffer(id))
    }
}

impl<S: Storage> Edit<'_, S> {
    /// As [`Scene::pose`].
    ///
    /// # Errors
    /// If the id is stale, or there is no pose buffer.
    pub fn pose<T>(
        &mut self,
        id: InstanceId,
        changes: impl FnOnce(&mut Pose<'_>) -> Result<T>,
    ) -> Result<T> {
        let outcome = self.change_pose(id, changes)?;
        self.scene.occupant_mut(id)?.posed().pose().require_support().map(|()| outcome)
    }

    /// As [`Scene::set_pose_buffer`].
    ///
    /// # Errors
    /// If the id is stale, or the buffer is too short.
    pub fn set_pose_buffer(&mut self, id: InstanceId, mut buffer: S::PoseBuffer) -> Result<()> {
        let occupant = self.scene.occupant_mut(id)?;
        occupant.quality = occupant.model.start_pose(buffer.as_mut(), occupant.layers)?;
        occupant.replace_pose_buffer(Some(buffer));
        self.follow(id.index);
        Ok(())
    }

    /// As [`Scene::set_sparse_pose_buffer`].
    ///
    /// # Errors
    /// The same.
    #[cfg(feature = "sparse")]
    pub fn set_sparse_pose_buffer(
        &mut self,
        id: InstanceId,
        nodes: &[crate::NodeId],
        mut buffer: S::PoseBuffer,
    ) -> Result<()> {
        let occupant = self.scene.occupant_mut(id)?;
        let (file, layers) = (occupant.model.file(), occupant.layers);
        crate::model::pose::start_sparse_pose(file, nodes, buffer.as_mut(), layers)?;
        occupant.replace_pose_buffer(Some(buffer));
        self.follow(id.index);
        Ok(())
    }

    /// As [`Scene::take_pose_buffer`].
    ///
    /// # Errors
    /// If the id is stale.
    pub fn take_pose_buffer(&mut self, id: InstanceId) -> Result<Option<S::PoseBuffer>> {
        let buffer = self.scene.occupant_mut(id)?.replace_pose_buffer(None);
        self.follow(id.index);
        Ok(buffer)
    }

    pub(super) fn change_pose<T>(
        &mut self,
        id: InstanceId,
        changes: impl FnOnce(&mut Pose<'_>) -> Result<T>,
    ) -> Result<T> {
        let occupant = self.scene.occupant_mut(id)?;
        if occupant.pose.is_none() {
            let buffer = S::new_pose_buffer(occupant.model.pose_len());
            self.set_pose_buffer(id, buffer.ok_or(Error::NoPoseBuffer)?)?;
        }
        let following = Following { edit: self, id };
        let Occupant { model, pose, own_copy, quality, .. } =
            following.edit.scene.occupant_mut(id)?;
        let buffer = pose.as_mut().ok_or(Error::NoPoseBuffer)?.as_mut();
        let (file, buffer) = own_copy.split(model.file(), buffer);
        Pose::change(file, buffer, quality, changes)
    }
}

/// Tells the tree of a new pose, however the caller's closure ends.
struct Following<'a, 'b, S: Storage> {
    edit: &'a mut Edit<'b, S>,
    id: InstanceId,
}

impl<S: Storage> Drop for Following<'_, '_, S> {
    fn drop(&mut self) {
        self.edit.follow(self.id.index);
    }
}
