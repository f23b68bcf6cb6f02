//! The visibility and the layers of an instance's parts.

use super::sparse::{self, SparsePose};
use super::state::{part, summary};
use crate::error::{Error, Result, ensure};
use crate::format::File;
use crate::model::PartId;
use crate::model::records::{NodeId, NodeRecord, PartRecord};

#[derive(Clone, Copy)]
pub(crate) enum Parts {
    One(PartId),
    /// Those of a node, and of all the nodes under it.
    Under(NodeId),
}

impl Parts {
    pub(crate) fn check(self, file: File<'_>) -> Result<()> {
        match self {
            Self::One(PartId(part)) => {
                ensure(part < PartRecord::count(file), Error::NoSuchPart(part))
            }
            Self::Under(NodeId(node)) => {
                ensure(NodeRecord::get(file, node).is_some(), Error::NoSuchNode(node))
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Visible(bool),
    Layers(u32),
}

impl Setting {
    /// Returns whether the part's box in the tree must change.
    pub(super) fn apply(self, state: &mut [u8; part::LEN], instance_layers: u32) -> bool {
        let was_visible = part::VISIBLE.get(state);
        match self {
            Self::Visible(visible) => part::VISIBLE.set(state, visible.into()),
            Self::Layers(layers) => part::OWN_LAYERS.set(state, layers),
        }
        resolve(state, instance_layers);
        part::VISIBLE.get(state) != was_visible
    }
}

/// Makes a part visible, and puts it on its instance's layers.
pub(super) fn start(state: &mut [u8; part::LEN], instance_layers: u32) {
    part::VISIBLE.set(state, 1);
    part::OWN_LAYERS.set(state, 0);
    part::FOUND_ON.set(state, instance_layers);
}

/// Tells the parts in a pose buffer of their instance's new layers, and returns all their own.
pub(crate) fn set_instance_layers(buffer: &mut [u8], layers: u32) -> u32 {
    if SparsePose::new(buffer).is_some() {
        sparse::LAYERS.set(buffer, layers);
    }
    let states = summary::LEN..summary::NODES_AT.get(buffer) as usize;
    let parts = buffer.get_mut(states).unwrap_or_default().as_chunks_mut().0;
    parts.iter_mut().fold(0, |all, state| {
        resolve(state, layers);
        all | part::OWN_LAYERS.get(state)
    })
}

fn resolve(state: &mut [u8; part::LEN], instance_layers: u32) {
    let layers = Some(part::OWN_LAYERS.get(state)).filter(|own| *own != 0);
    let is_visible = part::VISIBLE.get(state) != 0;
    part::FOUND_ON.set(state, if is_visible { layers.unwrap_or(instance_layers) } else { 0 });
}
