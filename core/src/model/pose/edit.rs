//! Changing a pose.

use core::fmt;

use glam::Affine3;

use super::refit;
use super::state::{node, summary};
use crate::bytes::{Encoded, Field, record_mut};
use crate::error::{Error, Result, ensure, require};
use crate::format::{File, Section};
use crate::geometry::Matrix;
use crate::model::records::{NodeId, NodeRecord};

/// The node transforms and morph weights of one instance, while they are being changed.
///
/// What is not set keeps its last value. Children, skins and bounds follow once, at the end.
pub struct Pose<'a> {
    file: File<'a>,
    bytes: &'a mut [u8],
}

impl<'a> Pose<'a> {
    /// A pose of this model, at the start of `buffer`.
    pub(crate) fn new(file: File<'a>, buffer: &'a mut [u8]) -> Result<Self> {
        let (needed, given) = (file.section(Section::Pose).len(), buffer.len());
        let bytes = buffer.get_mut(..needed).ok_or(Error::BufferSize { needed, given })?;
        Ok(Self { file, bytes })
    }

    /// Sets a node's transform relative to its parent.
    ///
    /// # Errors
    /// If there is no such node, or the transform is not finite and affine. A singular one is fine:
    /// what it flattens is still hit, and what it shrinks to a line or a point is not.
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
        let record = NodeRecord::get(self.file, node.0).ok_or(Error::NoSuchNode(node.0))?;
        let (needed, given) = (record.weights as usize, weights.len());
        ensure(given == needed, Error::BufferSize { needed, given })?;
        require(weights.iter().all(|weight| weight.is_finite()), "a morph weight is not finite")?;
        let first = summary::WEIGHTS_AT.get(self.bytes) as usize + 4 * record.first_weight as usize;
        weights
            .iter()
            .enumerate()
            .for_each(|(nth, weight)| weight.write(self.bytes, first + 4 * nth));
        Ok(())
    }

    /// Goes back to the rest pose.
    pub fn reset(&mut self) {
        let rest = self.file.section(Section::Pose);
        self.bytes.iter_mut().zip(rest).for_each(|(byte, at_rest)| *byte = *at_rest);
    }

    #[inline]
    fn set(
        &mut self,
        node: NodeId,
        which: Field<Affine3>,
        transform: &Affine3,
        flags: u32,
    ) -> Result<()> {
        let states = summary::NODES_AT.get(self.bytes) as usize
            ..summary::PALETTE_AT.get(self.bytes) as usize;
        let states = self.bytes.get_mut(states).unwrap_or_default();
        let state = record_mut::<{ node::LEN }>(states, node.0).ok_or(Error::NoSuchNode(node.0))?;
        which.set(state, *transform);
        node::FLAGS.set(state, flags);
        Ok(())
    }

    /// Brings everything that depends on the nodes up to date.
    pub(crate) fn finish(&mut self) {
        refit::parts(self.file, self.bytes);
        refit::summary(self.file, self.bytes);
    }
}

impl fmt::Debug for Pose<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose").finish_non_exhaustive()
    }
}
