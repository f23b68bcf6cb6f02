//! Changing a pose.

use core::fmt;

use glam::Affine3;

use super::sparse::{SparsePose, SparseUpdate};
use super::state::node;
use super::tree::TreeQuality;
use super::update::Update;
use super::visibility::{Parts, Setting};
use crate::bytes::{Field, Writer};
use crate::error::{Error, Result, ensure, require};
use crate::format::File;
use crate::geometry::Matrix;
use crate::model::records::{NodeId, NodeRecord};

/// The node transforms and morph weights of one instance, while they are being changed.
///
/// What is not set keeps its last value. Children, skins and bounds follow by the end, at a cost
/// in proportion to what has moved.
pub struct Pose<'a> {
    buffer: Buffer<'a>,
}

enum Buffer<'a> {
    Whole(Update<'a>),
    Sparse(SparseUpdate<'a>),
}

impl<'a> Pose<'a> {
    /// Changes the pose that a buffer holds, and brings all that depends on it up to date.
    pub(crate) fn change<T>(
        file: File<'a>,
        buffer: &'a mut [u8],
        quality: &'a mut TreeQuality,
        changes: impl FnOnce(&mut Pose<'_>) -> Result<T>,
    ) -> Result<T> {
        let buffer = match SparsePose::new(buffer) {
            Some(_) => Buffer::Sparse(SparseUpdate::new(file, buffer).ok_or(Error::NoPoseBuffer)?),
            None => Buffer::Whole(Update::new(file, buffer, quality)?),
        };
        changes(&mut Pose { buffer })
    }

    /// Sets a node's transform relative to its parent.
    ///
    /// # Errors
    /// If there is no such node in the model or in a sparse pose buffer, or the transform is not
    /// finite and affine. A singular one is fine: what it flattens is still hit, and what it shrinks
    /// to a line or a point is not.
    #[inline]
    pub fn set_local(&mut self, node: NodeId, transform: impl Matrix) -> Result<()> {
        self.set(node, node::LOCAL, &transform.into_affine()?, node::MOVED)
    }

    /// Sets a node's transform into model space, as many animation systems give it. The node stops
    /// following its parent until it is next given a local transform.
    ///
    /// # Errors
    /// As [`Pose::set_local`].
    #[inline]
    pub fn set_in_model(&mut self, node: NodeId, transform: impl Matrix) -> Result<()> {
        let flags = node::MOVED | node::PINNED;
        self.set(node, node::IN_MODEL, &transform.into_affine()?, flags)
    }

    /// Sets all the morph weights of a node. They may be negative, or above one.
    ///
    /// # Errors
    /// If there is no such node, it has another number of weights, or one is not finite.
    pub fn set_morph_weights(&mut self, node: NodeId, weights: &[f32]) -> Result<()> {
        self.set_morph_weights_from(node, weights.iter().copied())
    }

    /// The same for weights that are worked out one by one. That is done twice, to check them first.
    pub(crate) fn set_morph_weights_from(
        &mut self,
        node: NodeId,
        weights: impl ExactSizeIterator<Item = f32> + Clone,
    ) -> Result<()> {
        let Buffer::Whole(update) = &mut self.buffer else {
            return Err(Error::InvalidArgument("morph weights need a whole pose buffer"));
        };
        let record = NodeRecord::get(update.file, node.0).ok_or(Error::NoSuchNode(node.0))?;
        let (needed, given) = (record.weights as usize, weights.len());
        ensure(given == needed, Error::BufferSize { needed, given })?;
        require(weights.clone().all(f32::is_finite), "a morph weight is not finite")?;
        let mut out = Writer::new(update.pieces.weights);
        out.skip(4 * record.first_weight as usize);
        weights.for_each(|weight| out.put(weight));
        update.defer();
        Ok(())
    }

    /// Goes back to the rest pose. The visibility and the layers of parts stay as they are.
    pub fn reset(&mut self) {
        match &mut self.buffer {
            Buffer::Whole(update) => update.reset(),
            Buffer::Sparse(update) => update.reset(),
        }
    }

    pub(crate) fn follow_mesh(&mut self, mesh: u32) {
        if let Buffer::Whole(update) = &mut self.buffer {
            update.follow_mesh(mesh);
        }
    }

    pub(crate) fn set_parts(&mut self, parts: Parts, setting: Setting, layers: u32) -> Result<()> {
        match &mut self.buffer {
            Buffer::Whole(update) => update.set_parts(parts, setting, layers),
            Buffer::Sparse(update) => update.set_parts(parts, setting, layers)?,
        }
        Ok(())
    }

    #[inline]
    fn set(
        &mut self,
        node: NodeId,
        which: Field<Affine3>,
        transform: &Affine3,
        flags: u32,
    ) -> Result<()> {
        let set = |state: &mut [u8; node::LEN]| {
            which.set(state, *transform);
            node::change_flags(state, node::PINNED, flags);
        };
        match &mut self.buffer {
            Buffer::Whole(update) => {
                set(update
                    .pieces
                    .nodes
                    .get_mut(node.0 as usize)
                    .ok_or(Error::NoSuchNode(node.0))?);
                update.follow(node.0);
            }
            Buffer::Sparse(update) => set(update.node(node)?),
        }
        Ok(())
    }
}

impl fmt::Debug for Pose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose").finish_non_exhaustive()
    }
}
