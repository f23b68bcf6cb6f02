//! Nodes: the bones of a model.

use core::fmt;

use glam::Affine3;

use super::Posed;
use super::format::{File, NONE, Section, node, node_state};
use crate::geometry::Transform;

/// The index of a node in its model. In glTF, the file's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

/// A node of a model's hierarchy, at rest.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    file: File<'a>,
    id: NodeId,
    record: &'a [u8; node::LEN],
}

impl<'a> Node<'a> {
    pub(super) fn new(file: File<'a>, id: NodeId) -> Option<Self> {
        file.node(id.0).map(|record| Self { file, id, record })
    }

    pub(super) fn all(file: File<'a>) -> impl ExactSizeIterator<Item = Self> {
        let records = file.records(Section::Nodes).iter().enumerate();
        records.map(move |(index, record)| Self { file, id: NodeId(index as u32), record })
    }

    /// Its index in the model.
    pub fn id(&self) -> NodeId {
        self.id
    }

    /// Its name, which may be empty and need not be unique.
    pub fn name(&self) -> &'a str {
        self.name_bytes().and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default()
    }

    pub(super) fn name_bytes(&self) -> Option<&'a [u8]> {
        let (start, len) = (node::NAME_START.get(self.record), node::NAME_LEN.get(self.record));
        self.file.section(Section::Names).get(start as usize..)?.get(..len as usize)
    }

    /// The node that it moves with.
    pub fn parent(&self) -> Option<NodeId> {
        Some(NodeId(node::PARENT.get(self.record))).filter(|parent| parent.0 != NONE)
    }

    /// Its transform relative to its parent.
    pub fn local_transform(&self) -> Affine3 {
        let model = Posed::at_rest(self.file, Transform::IDENTITY);
        model.node_transform(self.id, node_state::LOCAL).unwrap_or_default()
    }

    /// Its transform into model space.
    pub fn model_transform(&self) -> Affine3 {
        let model = Posed::at_rest(self.file, Transform::IDENTITY);
        model.node_transform(self.id, node_state::IN_MODEL).unwrap_or_default()
    }

    /// How many morph weights it has.
    pub fn morph_weight_count(&self) -> usize {
        node::WEIGHTS.get(self.record) as usize
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut node = f.debug_struct("Node");
        node.field("id", &self.id.0).field("name", &self.name()).finish_non_exhaustive()
    }
}
