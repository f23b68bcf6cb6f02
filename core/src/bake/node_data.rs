//! The nodes and skins of a model to bake.

use core::ops::Range;

use glam::Affine3;

use crate::geometry::Matrix;
use crate::model::NodeId;

/// A node to bake. Its id is its index in the list, where a parent may come before or after it.
#[derive(Clone, Debug)]
#[must_use]
pub struct NodeData<'a> {
    pub(super) name: &'a str,
    pub(super) parent: Option<NodeId>,
    /// NaN if what was given is not a transform; baking reports it.
    pub(super) transform: Affine3,
    pub(super) meshes: Range<u32>,
    pub(super) skin: Option<u32>,
    pub(super) morph_weights: &'a [f32],
    pub(super) is_invisible: bool,
}

impl<'a> NodeData<'a> {
    /// A node with no parent and no meshes, at the origin.
    pub const fn new(name: &'a str) -> Self {
        let transform = Affine3::IDENTITY;
        Self {
            name,
            parent: None,
            transform,
            meshes: 0..0,
            skin: None,
            morph_weights: &[],
            is_invisible: false,
        }
    }

    /// The node that it moves with.
    pub fn parent(self, parent: NodeId) -> Self {
        Self { parent: Some(parent), ..self }
    }

    /// Its transform at rest, relative to its parent.
    pub fn transform(self, transform: impl Matrix) -> Self {
        Self { transform: transform.into_affine().unwrap_or(Affine3::NAN), ..self }
    }

    /// The index of the one mesh that it places. Many nodes may place the same mesh.
    pub fn mesh(self, mesh: u32) -> Self {
        self.meshes(mesh..mesh.saturating_add(1))
    }

    /// The indices of the meshes that it places: its primitives, numbered from zero.
    pub fn meshes(self, meshes: Range<u32>) -> Self {
        Self { meshes, ..self }
    }

    /// The index of the skin that moves its meshes, in place of its own transform.
    pub fn skin(self, skin: u32) -> Self {
        Self { skin: Some(skin), ..self }
    }

    /// Notes that its source does not show it, for
    /// [`Node::is_visible_in_source`](crate::Node::is_visible_in_source). No query reads this.
    pub fn invisible_in_source(self) -> Self {
        Self { is_invisible: true, ..self }
    }

    /// Its morph weights at rest, one for each target of its meshes. They are zero if not given.
    pub fn morph_weights(self, morph_weights: &'a [f32]) -> Self {
        Self { morph_weights, ..self }
    }
}

/// A joint of a skin.
#[derive(Clone, Copy, Debug)]
pub struct Joint {
    pub(super) node: NodeId,
    pub(super) inverse_bind: Affine3,
}

impl Joint {
    /// The node that the joint follows, and the matrix from the mesh's space to that node's.
    pub fn new(node: NodeId, inverse_bind: impl Matrix) -> Self {
        Self { node, inverse_bind: inverse_bind.into_affine().unwrap_or(Affine3::NAN) }
    }
}
