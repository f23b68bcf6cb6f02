//! What a query looks at, and where it has got to.

use glam::{Affine3, Vec3};

use crate::model::{Part, Posed};
use crate::scene::{InstanceId, World};

pub(super) enum Scope<'w> {
    World(World<'w>),
    Model(InstanceId, Posed<'w>),
    /// One part of a model, by its index.
    Part(InstanceId, Posed<'w>, u32),
}

/// The part that a visitor has come to.
#[derive(Clone, Copy)]
pub(super) struct Target<'m, 'w> {
    pub(super) instance: InstanceId,
    pub(super) model: &'m Posed<'w>,
    pub(super) index: u32,
    pub(super) space: Space,
}

/// Where a query's shape meets a part's triangles.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Space {
    Mesh,
    Model,
    World,
}

impl<'m, 'w> Target<'m, 'w> {
    #[inline(always)]
    pub(super) fn new(instance: InstanceId, model: &'m Posed<'w>, index: u32) -> Self {
        Self { instance, model, index, space: Space::Mesh }
    }

    #[inline(always)]
    pub(super) fn part(&self) -> Option<Part<'w>> {
        self.model.known_part(self.index)
    }
}

impl Space {
    /// What takes a part's triangles to it, if they are not there already.
    #[inline]
    pub(super) fn transform_of(self, part: &Part<'_>) -> Option<Affine3> {
        match self {
            Self::Mesh => None,
            Self::Model => Some(part.transform_in_model().forward()),
            Self::World => Some(part.transform()),
        }
    }

    /// Whether a part's triangles come to it through a mirror, which swaps their sides.
    #[inline(always)]
    pub(super) fn mirrors(self, part: &Part<'_>) -> bool {
        match self {
            Self::Mesh => false,
            Self::Model => part.transform_in_model().mirrors(),
            Self::World => part.transform_in_model().mirrors() != part.model.to_world.mirrors(),
        }
    }

    /// A normal of this space in the world, at any length.
    #[inline(always)]
    pub(super) fn normal_in_world(self, model: &Posed<'_>, part: u32, mut normal: Vec3) -> Vec3 {
        if self == Self::Mesh {
            normal = model.part_transform(part).transform_normal(normal);
        }
        if self == Self::World { normal } else { model.to_world.transform_normal(normal) }
    }
}
