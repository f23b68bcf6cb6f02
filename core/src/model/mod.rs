//! A model: baked bytes, read in place, and the nodes, parts and poses in them.

pub(crate) mod deformation;
mod deformer;
pub(crate) mod format;
#[cfg(lanes)]
mod lone;
mod mesh;
mod node;
mod part;
mod pose;
mod posed;
pub(crate) mod refit;
mod surface;
mod validate;

use core::fmt;

#[cfg(lanes)]
pub(crate) use lone::LoneMesh;
pub use node::{Node, NodeId};
pub use part::{Part, PartId};
pub use pose::Pose;
pub(crate) use posed::Posed;
pub(crate) use surface::Surface;

use self::format::{File, Section};
use self::mesh::Mesh;
use crate::error::Result;
use crate::geometry::{Aabb, Transform};

/// A baked model, read in place from any kind of bytes: a slice of flash, or a shared buffer.
///
/// It is as cheap to copy or clone as its bytes are, and one model can be in a scene many times.
#[derive(Clone, Copy)]
pub struct Model<B> {
    bytes: B,
    #[cfg(lanes)]
    pub(crate) lone: Option<LoneMesh>,
}

impl<B: AsRef<[u8]>> Model<B> {
    /// Checks the bytes of an `.rpk` file, in time linear in their size. They need no alignment,
    /// though the fast layout is fastest on a 64-byte boundary. Bytes past the end are ignored.
    ///
    /// # Errors
    /// If they are not a baked model, are damaged, or need a feature that this build lacks.
    pub fn from_bytes(bytes: B) -> Result<Self> {
        validate::validate(bytes.as_ref())?;
        Ok(Self {
            #[cfg(lanes)]
            lone: LoneMesh::find(File(bytes.as_ref())),
            bytes,
        })
    }

    /// The contents of its `.rpk` file.
    pub fn as_bytes(&self) -> &[u8] {
        validate::trim(self.bytes.as_ref()).unwrap_or_default()
    }

    /// The same model, borrowed: the form that a [`FixedScene`](crate::FixedScene) holds.
    pub fn borrowed(&self) -> Model<&[u8]> {
        Model {
            bytes: self.bytes.as_ref(),
            #[cfg(lanes)]
            lone: self.lone,
        }
    }

    /// Its nodes, in the order of their ids.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        Node::all(self.file())
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        Node::new(self.file(), id)
    }

    /// The first node with this name.
    pub fn find_node(&self, name: &str) -> Option<Node<'_>> {
        self.nodes().find(|node| node.name_bytes() == Some(name.as_bytes()))
    }

    /// Its parts at rest, in the order of their ids.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.at_rest().parts()
    }

    /// The part with this id, at rest.
    pub fn part(&self, id: PartId) -> Option<Part<'_>> {
        self.at_rest().part(id.0)
    }

    /// A box around the model at rest, not always the smallest.
    pub fn bounds(&self) -> Aabb {
        self.at_rest().world_bounds()
    }

    /// The number of bounding spheres over all its meshes.
    pub fn sphere_count(&self) -> usize {
        Mesh::all(self.file()).map(|mesh| mesh.spheres().len()).sum()
    }

    /// The number of bytes that a posed instance of it needs. That depends on its nodes, parts,
    /// joints and morph weights, and is the same for a given file in every release.
    pub fn pose_len(&self) -> usize {
        self.file().section(Section::Pose).len()
    }

    #[inline(always)]
    pub(crate) fn file(&self) -> File<'_> {
        File(self.bytes.as_ref())
    }

    #[inline(always)]
    pub(crate) fn at_rest(&self) -> Posed<'_> {
        Posed::at_rest(self.file(), Transform::IDENTITY)
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for Model<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut model = f.debug_struct("Model");
        model.field("nodes", &self.nodes().len()).field("parts", &self.at_rest().part_count());
        model.field("bytes", &self.as_bytes().len()).finish()
    }
}
