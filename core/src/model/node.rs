//! Nodes: the bones of a model.

use core::fmt;

use glam::Affine3;

use super::posed::Posed;
use super::records::{NodeId, NodeRecord};
use crate::format::File;

/// A node of a model's hierarchy, at rest.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) file: File<'a>,
    id: NodeId,
    record: NodeRecord,
}

impl<'a> Node<'a> {
    pub(super) fn new(file: File<'a>, id: NodeId) -> Option<Self> {
        NodeRecord::get(file, id.0).map(|record| Self { file, id, record })
    }

    pub(super) fn all(file: File<'a>) -> impl ExactSizeIterator<Item = Self> {
        let records = NodeRecord::all(file).enumerate();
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

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name_bytes() == Some(name.as_bytes())
    }

    fn name_bytes(&self) -> Option<&'a [u8]> {
        self.record.name(self.file)
    }

    /// The node that it moves with.
    pub fn parent(&self) -> Option<NodeId> {
        Some(NodeId(self.record.parent)).filter(|parent| parent.0 != NodeRecord::NO_PARENT)
    }

    /// Its transform relative to its parent.
    pub fn local_transform(&self) -> Affine3 {
        let model = Posed::at_rest(self.file);
        model.pose().local_transform(self.id).unwrap_or_default()
    }

    /// Its transform into model space.
    pub fn model_transform(&self) -> Affine3 {
        let model = Posed::at_rest(self.file);
        model.pose().model_transform(self.id).unwrap_or_default()
    }

    /// How many morph weights it has.
    pub fn morph_weight_count(&self) -> usize {
        self.record.weights as usize
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut node = f.debug_struct("Node");
        node.field("id", &self.id.0).field("name", &self.name()).finish_non_exhaustive()
    }
}
