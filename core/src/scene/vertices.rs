//! Giving an instance's dynamic meshes new vertices.

use glam::Vec3;

use super::instance::Occupant;
use super::storage::Storage;
use super::{Edit, InstanceId, Scene};
use crate::bake::{Position, Positions};
use crate::error::{Error, Result, require};
use crate::model::{OwnCopy, PartId, Vertices};

impl<S: Storage> Scene<S> {
    /// Gives new positions to all the vertices of a part's [dynamic](crate::MeshData::dynamic) mesh,
    /// in the mesh's own space and in the order that they were baked in. Its triangles keep their
    /// indices. Other parts of this instance that have the same mesh follow; other instances do not.
    ///
    /// The first call copies the model into the instance's [pose buffer](Scene::set_pose_buffer),
    /// which needs [`Model::dynamic_len`](crate::Model::dynamic_len) bytes. A growable scene makes
    /// its own. Replacing or taking that buffer brings back the vertices that were baked.
    ///
    /// ```
    /// # use raypick_core::{Baker, FixedScene, MeshData, Model, PartId, Ray, glam::Affine3};
    /// let mut corners = [[-1.0, -1.0, 0.0], [1.0, -1.0, 0.0], [0.0, 1.0, 0.0]];
    /// let (mut scratch, mut bytes, mut buffer) = ([0; 256], [0; 2048], [0; 4096]);
    /// Baker::new(&[MeshData::new(&corners).dynamic()]).plan(&mut scratch)?.write(&mut bytes)?;
    ///
    /// let mut scene = FixedScene::<1>::new();
    /// let sail = scene.insert(Model::from_bytes(&bytes[..])?, Affine3::IDENTITY)?;
    /// scene.set_pose_buffer(sail, &mut buffer)?;
    ///
    /// corners.iter_mut().for_each(|corner| corner[2] = 2.0);
    /// scene.set_vertices(sail, PartId(0), &corners)?;
    /// let hit = scene.pick(Ray::new([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])?);
    /// assert_eq!(hit.map(|hit| hit.distance), Some(3.0));
    /// # Ok::<(), raypick_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the id is stale, there is no such part, its mesh is not dynamic or has another number of
    /// vertices, a coordinate is NaN or beyond 10¹⁸, or the pose buffer is missing or too short.
    pub fn set_vertices<P: Position>(
        &mut self,
        id: InstanceId,
        part: PartId,
        positions: &[P],
    ) -> Result<()> {
        self.edit(|edit| edit.set_vertices(id, part, positions))
    }

    /// As [`Scene::set_vertices`], for the vertices with these indices alone, and in time that
    /// follows their number. If an index comes twice, its last position counts.
    ///
    /// # Errors
    /// The same, and if an index is out of range or there is not one position for each.
    pub fn move_vertices<P: Position>(
        &mut self,
        id: InstanceId,
        part: PartId,
        indices: &[u32],
        positions: &[P],
    ) -> Result<()> {
        self.edit(|edit| edit.move_vertices(id, part, indices, positions))
    }
}

impl<S: Storage> Edit<'_, S> {
    /// As [`Scene::set_vertices`].
    ///
    /// # Errors
    /// The same.
    pub fn set_vertices<P: Position>(
        &mut self,
        id: InstanceId,
        part: PartId,
        positions: &[P],
    ) -> Result<()> {
        self.change_vertices(id, part, None, P::positions(positions))
    }

    /// As [`Scene::move_vertices`].
    ///
    /// # Errors
    /// The same.
    pub fn move_vertices<P: Position>(
        &mut self,
        id: InstanceId,
        part: PartId,
        indices: &[u32],
        positions: &[P],
    ) -> Result<()> {
        self.change_vertices(id, part, Some(indices), P::positions(positions))
    }

    fn change_vertices(
        &mut self,
        id: InstanceId,
        part: PartId,
        indices: Option<&[u32]>,
        positions: Positions<'_>,
    ) -> Result<()> {
        match positions {
            Positions::Vectors(vectors) => self.refit(id, part, indices, vectors),
            Positions::Floats(floats) => {
                let (points, rest) = floats.as_chunks::<3>();
                require(rest.is_empty(), "the positions are not floats in threes")?;
                self.refit(id, part, indices, points)
            }
            Positions::Interleaved { .. } | Positions::Function(..) => {
                Err(Error::InvalidArgument("the positions are not a slice"))
            }
        }
    }

    fn refit(
        &mut self,
        id: InstanceId,
        part: PartId,
        indices: Option<&[u32]>,
        positions: &[impl Copy + Into<Vec3>],
    ) -> Result<()> {
        let occupant = self.scene.occupant_mut(id)?;
        let vertices = Vertices::new(occupant.model.file(), part, indices, positions)?;
        require(occupant.posed().sparse().is_none(), "new vertices need a whole pose buffer")?;
        if !occupant.own_copy.exists() {
            self.copy_model(id)?;
        }
        let (Occupant { model, pose, own_copy, .. }, mesh) =
            (self.scene.occupant_mut(id)?, vertices.mesh);
        let buffer = pose.as_mut().ok_or(Error::NoPoseBuffer)?.as_mut();
        own_copy.set_vertices(model.file(), buffer, vertices);
        self.change_pose(id, |pose| {
            pose.follow_mesh(mesh);
            Ok(())
        })
    }

    /// Gives an instance its own copy of its model, and a longer pose buffer if need be.
    fn copy_model(&mut self, id: InstanceId) -> Result<()> {
        let occupant = self.scene.occupant_mut(id)?;
        let needed = OwnCopy::check(occupant.model.file())?;
        match &mut occupant.pose {
            None => {
                self.set_pose_buffer(id, S::new_pose_buffer(needed).ok_or(Error::NoPoseBuffer)?)?;
            }
            Some(buffer) if buffer.as_ref().len() < needed => {
                let given = buffer.as_ref().len();
                let mut longer =
                    S::new_pose_buffer(needed).ok_or(Error::BufferSize { needed, given })?;
                longer.as_mut().iter_mut().zip(buffer.as_ref()).for_each(|(new, old)| *new = *old);
                *buffer = longer;
            }
            Some(_) => {}
        }
        let Occupant { model, pose, own_copy, .. } = self.scene.occupant_mut(id)?;
        *own_copy = OwnCopy::new(model.file(), pose.as_mut().ok_or(Error::NoPoseBuffer)?.as_mut());
        Ok(())
    }
}
