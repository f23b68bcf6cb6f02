//! A model, and the one check of its bytes.

use core::fmt;

use super::node::Node;
use super::part::{Part, PartId};
use super::pose::PoseState;
use super::posed::Posed;
use super::records::{self, NodeId};
use crate::error::{Error, Result, ensure};
use crate::format::{self, File, Section};
use crate::geometry::{Aabb, Transform};
use crate::mesh::fast::Bookmark;
use crate::mesh::{self, Geometry, Mesh};

/// Linear in their size, with no scratch memory. The checksum catches accidents. The rest makes
/// sure that bytes with a good checksum, whoever wrote them, are safe to query.
fn validate(bytes: &[u8]) -> Result<()> {
    let file = format::check(bytes)?;
    mesh::validate(file)?;
    let counts = records::validate(file)?;
    let pose = PoseState(file.section(Section::Pose));
    ensure(pose.is_valid(&counts), Error::Damaged("the rest pose is wrong"))?;
    pose.require_support()
}

#[inline]
fn bookmark_only_mesh(file: File<'_>) -> Bookmark {
    let model = Posed::at_rest(file);
    let part = (cfg!(simd) && model.has_one_part()).then(|| model.known_part(0)).flatten();
    match part
        .filter(|part| part.transform_in_model().is_identity())
        .map(|part| part.mesh().geometry())
    {
        Some(Geometry::Fast(tree)) => tree.bookmark(),
        _ => Bookmark::NONE,
    }
}

/// A baked model, read in place from any kind of bytes: a slice of flash, or a shared buffer.
///
/// It is as cheap to copy or clone as its bytes are, and one model can be in a scene many times.
#[derive(Clone, Copy)]
pub struct Model<B> {
    bytes: B,
    only_mesh: Bookmark,
}

impl<B: AsRef<[u8]>> Model<B> {
    /// Checks the bytes of an `.rpk` file, in time linear in their size. They need no alignment,
    /// though the fast layout is fastest on a 64-byte boundary. Bytes past the end are ignored.
    ///
    /// # Errors
    /// If they are not a baked model, are damaged, or need a feature that this build lacks.
    pub fn from_bytes(bytes: B) -> Result<Self> {
        validate(bytes.as_ref())?;
        Ok(Self { only_mesh: bookmark_only_mesh(File(bytes.as_ref())), bytes })
    }

    /// The contents of its `.rpk` file.
    pub fn as_bytes(&self) -> &[u8] {
        format::trim(self.bytes.as_ref()).unwrap_or_default()
    }

    /// The same model, borrowed: the form that a [`FixedScene`](crate::FixedScene) holds.
    pub fn borrowed(&self) -> Model<&[u8]> {
        Model { bytes: self.bytes.as_ref(), only_mesh: self.only_mesh }
    }

    /// Its nodes, in the order of their ids.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = Node<'_>> {
        Node::all(self.file())
    }

    /// The node with this id.
    pub fn node(&self, id: NodeId) -> Option<Node<'_>> {
        Node::new(self.file(), id)
    }

    /// The first node with this name. A bone and a mesh often share one, and this may be either:
    /// for what is picked, use [`Model::find_part`].
    pub fn find_node(&self, name: &str) -> Option<Node<'_>> {
        self.nodes().find(|node| node.is_named(name))
    }

    /// Its parts at rest, in the order of their ids.
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.at_rest().parts()
    }

    /// The part with this id, at rest.
    pub fn part(&self, id: PartId) -> Option<Part<'_>> {
        self.at_rest().part(id.0)
    }

    /// The first part with this name, at rest. Nodes that place no mesh are passed over. A node with
    /// several primitives has a part for each, and their ids follow this one's.
    pub fn find_part(&self, name: &str) -> Option<Part<'_>> {
        self.parts().find(|part| self.node(part.node()).is_some_and(|node| node.is_named(name)))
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
        self.posed(None, Transform::IDENTITY)
    }

    /// In the pose that a buffer holds, or else at rest.
    #[inline(always)]
    pub(crate) fn posed<'a>(
        &'a self,
        buffer: Option<&'a [u8]>,
        to_world: Transform<'a>,
    ) -> Posed<'a> {
        Posed { buffer, to_world, only_mesh: self.only_mesh, ..Posed::at_rest(self.file()) }
    }
}

impl<B: AsRef<[u8]>> fmt::Debug for Model<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut model = f.debug_struct("Model");
        model.field("nodes", &self.nodes().len()).field("parts", &self.at_rest().part_count());
        model.field("bytes", &self.as_bytes().len()).finish()
    }
}
