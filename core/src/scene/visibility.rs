//! Which instances and parts a query can find.

use super::storage::Storage;
use super::{Edit, InstanceId, Scene};
use crate::error::Result;
use crate::model::pose::{Parts, Setting};
use crate::model::{NodeId, PartId};

impl<S: Storage> Scene<S> {
    /// Makes an instance invisible to every query, or visible again.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_visible(&mut self, id: InstanceId, visible: bool) -> Result<()> {
        self.occupant_mut(id).map(|occupant| occupant.visible = visible)
    }

    /// Puts an instance on some of 32 layers, a bit for each, for
    /// [`Query::layers`](crate::Query::layers). Parts with layers of their own keep those.
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_layers(&mut self, id: InstanceId, layers: u32) -> Result<()> {
        self.occupant_mut(id).map(|occupant| occupant.set_layers(layers))
    }

    /// Makes one part of an instance invisible to every query, or visible again.
    ///
    /// # Errors
    /// If the id is stale, there is no such part, or a [`FixedScene`](crate::FixedScene)'s instance
    /// has no [pose buffer](Scene::set_pose_buffer) to keep this in.
    pub fn set_part_visible(&mut self, id: InstanceId, part: PartId, visible: bool) -> Result<()> {
        self.edit(|edit| edit.set_part_visible(id, part, visible))
    }

    /// Gives one part of an instance layers of its own. With none (zero), it is on its instance's.
    ///
    /// # Errors
    /// As [`Scene::set_part_visible`].
    pub fn set_part_layers(&mut self, id: InstanceId, part: PartId, layers: u32) -> Result<()> {
        self.edit(|edit| edit.set_part_layers(id, part, layers))
    }

    /// As [`Scene::set_part_visible`], for each part of a node and of all the nodes under it.
    ///
    /// # Errors
    /// If the id is stale, there is no such node, or there is no pose buffer.
    pub fn set_node_visible(&mut self, id: InstanceId, node: NodeId, visible: bool) -> Result<()> {
        self.edit(|edit| edit.set_node_visible(id, node, visible))
    }

    /// As [`Scene::set_part_layers`], for each part of a node and of all the nodes under it.
    ///
    /// # Errors
    /// As [`Scene::set_node_visible`].
    pub fn set_node_layers(&mut self, id: InstanceId, node: NodeId, layers: u32) -> Result<()> {
        self.edit(|edit| edit.set_node_layers(id, node, layers))
    }
}

impl<S: Storage> Edit<'_, S> {
    /// As [`Scene::set_visible`].
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_visible(&mut self, id: InstanceId, visible: bool) -> Result<()> {
        self.scene.set_visible(id, visible)
    }

    /// As [`Scene::set_layers`].
    ///
    /// # Errors
    /// If the id is stale.
    pub fn set_layers(&mut self, id: InstanceId, layers: u32) -> Result<()> {
        self.scene.set_layers(id, layers)
    }

    /// As [`Scene::set_part_visible`].
    ///
    /// # Errors
    /// If the id is stale, there is no such part, or there is no pose buffer.
    pub fn set_part_visible(&mut self, id: InstanceId, part: PartId, visible: bool) -> Result<()> {
        self.set_parts(id, Parts::One(part), Setting::Visible(visible))
    }

    /// As [`Scene::set_part_layers`].
    ///
    /// # Errors
    /// If the id is stale, there is no such part, or there is no pose buffer.
    pub fn set_part_layers(&mut self, id: InstanceId, part: PartId, layers: u32) -> Result<()> {
        self.set_parts(id, Parts::One(part), Setting::Layers(layers))
    }

    /// As [`Scene::set_node_visible`].
    ///
    /// # Errors
    /// If the id is stale, there is no such node, or there is no pose buffer.
    pub fn set_node_visible(&mut self, id: InstanceId, node: NodeId, visible: bool) -> Result<()> {
        self.set_parts(id, Parts::Under(node), Setting::Visible(visible))
    }

    /// As [`Scene::set_node_layers`].
    ///
    /// # Errors
    /// If the id is stale, there is no such node, or there is no pose buffer.
    pub fn set_node_layers(&mut self, id: InstanceId, node: NodeId, layers: u32) -> Result<()> {
        self.set_parts(id, Parts::Under(node), Setting::Layers(layers))
    }

    fn set_parts(&mut self, id: InstanceId, parts: Parts, setting: Setting) -> Result<()> {
        let occupant = self.scene.occupant_mut(id)?;
        let layers = occupant.layers;
        parts.check(occupant.model.file())?;
        self.change_pose(id, |pose| pose.set_parts(parts, setting, layers))?;
        if let Setting::Layers(layers) = setting {
            self.scene.occupant_mut(id)?.layers_of_parts |= layers;
        }
        Ok(())
    }
}
