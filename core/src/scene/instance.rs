//! Instances: models in their places.

use core::fmt;

use glam::Affine3;

use super::location::Location;
use crate::error::Result;
use crate::geometry::{Aabb, Transform};
use crate::model::pose::{TreeQuality, set_instance_layers};
use crate::model::{Model, NodeId, OwnCopy, Part, PartId, Posed};

/// Names an instance of one scene. It goes stale when the instance is removed.
///
/// Scenes that are filled alike give the same ids, so a scene and its clone or twin can share them.
/// Another scene refuses an id as stale unless its own instance has the same [index](Self::index),
/// that index has been used as many times, and the first model to have it was alike: in its numbers
/// of nodes and parts, the length of its names and the triangle count of its first mesh. Transforms,
/// layouts and spheres do not tell scenes apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct InstanceId {
    pub(crate) index: u32,
    pub(super) generation: u32,
}

impl InstanceId {
    /// No instance: what a model that is picked without a scene reports.
    pub const NONE: Self = Self { index: u32::MAX, generation: 0 };

    /// A small number that no other instance in the scene has now, to index your own tables with.
    /// It is used again after the instance is removed.
    #[inline]
    pub const fn index(self) -> usize {
        self.index as usize
    }

    /// The id as a number, to store or to pass to another language.
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.index as u64
    }

    /// The id that [`InstanceId::to_bits`] gave. Any other number is a stale id.
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// What a scene keeps of an instance.
#[derive(Clone)]
pub(super) struct Occupant<B, P> {
    pub(super) model: Model<B>,
    pub(super) pose: Option<P>,
    /// Of the model, in the pose buffer, once it has been given new vertices.
    pub(super) own_copy: OwnCopy,
    pub(super) location: Location,
    pub(super) layers: u32,
    /// At least every layer that one of its parts has of its own.
    pub(super) layers_of_parts: u32,
    pub(super) visible: bool,
    /// That of the tree in its pose buffer.
    pub(super) quality: TreeQuality,
}

impl<B: AsRef<[u8]>, P: AsRef<[u8]> + AsMut<[u8]>> Occupant<B, P> {
    #[inline(always)]
    pub(super) fn new(model: Model<B>) -> Self {
        Self {
            model,
            pose: None,
            own_copy: OwnCopy::NONE,
            location: Location::NEW,
            layers: 1,
            layers_of_parts: 0,
            visible: true,
            quality: TreeQuality::NONE,
        }
    }

    /// Whether a query on these layers may find some part of it.
    #[inline(always)]
    pub(super) fn is_found_on(&self, layers: u32) -> bool {
        self.visible && (self.layers | self.layers_of_parts) & layers != 0
    }

    pub(super) fn replace_pose_buffer(&mut self, buffer: Option<P>) -> Option<P> {
        (self.layers_of_parts, self.own_copy) = (0, OwnCopy::NONE);
        core::mem::replace(&mut self.pose, buffer)
    }

    pub(super) fn set_layers(&mut self, layers: u32) {
        if let Some(buffer) = self.pose.as_mut().filter(|_| layers != self.layers) {
            self.layers_of_parts = set_instance_layers(buffer.as_mut(), layers);
        }
        self.layers = layers;
    }

    #[inline(always)]
    pub(super) fn posed(&self) -> Posed<'_> {
        let buffer = self.pose.as_ref().map(P::as_ref);
        self.own_copy.apply(self.model.posed(buffer, Transform(&self.location.to_world)))
    }

    /// As [`Location::place`].
    #[inline(always)]
    pub(super) fn place(&mut self, transform: &Affine3, overhang: &mut f32) -> Aabb {
        let model = self.model.posed(self.pose.as_ref().map(P::as_ref), Transform::IDENTITY);
        self.location.place(&model, transform, overhang)
    }

    pub(super) fn view(&self, id: InstanceId) -> Instance<'_, B> {
        Instance {
            id,
            model: &self.model,
            posed: self.posed(),
            layers: self.layers,
            visible: self.visible,
        }
    }
}

/// A look at one instance of a scene, in its pose and its place.
pub struct Instance<'a, B> {
    id: InstanceId,
    model: &'a Model<B>,
    posed: Posed<'a>,
    layers: u32,
    visible: bool,
}

impl<'a, B> Instance<'a, B> {
    /// Its id.
    pub fn id(&self) -> InstanceId {
        self.id
    }

    /// The model that it shows, as that was baked. Its own [parts](Self::parts) have any new vertices.
    pub fn model(&self) -> &'a Model<B> {
        self.model
    }

    /// From model space to the world.
    pub fn transform(&self) -> Affine3 {
        self.posed.to_world.forward()
    }

    /// The layers that it is on.
    pub fn layers(&self) -> u32 {
        self.layers
    }

    /// Whether queries can find it.
    pub fn is_visible(&self) -> bool {
        self.visible
    }

    /// A box around its visible parts in the world, not always the smallest.
    pub fn bounds(&self) -> Aabb {
        self.posed.world_bounds()
    }

    /// From a node's space to the world.
    ///
    /// # Errors
    /// If the model has no such node.
    pub fn node_transform(&self, node: NodeId) -> Result<Affine3> {
        Ok(self.transform() * self.posed.node_transform(node)?)
    }

    /// Its parts, in the order of their ids.
    pub fn parts(&self) -> impl Iterator<Item = Part<'a>> + use<'a, B> {
        self.posed.parts()
    }

    /// The part with this id.
    pub fn part(&self, id: PartId) -> Option<Part<'a>> {
        self.posed.part(id.0)
    }
}

impl<B> fmt::Debug for Instance<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Instance").field("id", &self.id).finish_non_exhaustive()
    }
}
