//! Dragging parts to new places.

use raypick::glam::{Affine3, Vec3};
use raypick::{InstanceId, NodeId};

use super::{PartKey, Parts, Stage};
use crate::report::Result;

/// A thing that can be dragged, and where it was when the drag began.
#[derive(Clone, Copy)]
pub(crate) struct Handle {
    instance: InstanceId,
    /// `None` for the whole instance.
    node: Option<NodeId>,
    start: Affine3,
}

impl Stage {
    /// What moves when these parts are dragged.
    pub(crate) fn handles(&self, parts: &Parts) -> Result<Vec<Handle>> {
        let mut handles = Vec::new();
        for &PartKey(id, part) in parts {
            let instance = self.scene.instance(id)?;
            let part = instance.part(part).filter(|_| self.objects[id.index()].comes_apart);
            let node = part.map(|part| part.node());
            let start = node.map_or(Ok(instance.transform()), |at| instance.node_transform(at))?;
            handles.push(Handle { instance: id, node, start });
        }
        handles.dedup_by_key(|handle| (handle.instance, handle.node));
        Ok(handles)
    }

    /// Puts things at `offset` from where their drag began.
    pub(crate) fn displace(&mut self, handles: &[Handle], offset: Vec3) -> Result {
        self.pulled.extend(handles.iter().filter_map(|it| Some((it.instance, it.node?))));
        let shift = Affine3::from_translation(offset);
        self.change(|scene, _| {
            for together in handles.chunk_by(|a, b| a.instance == b.instance) {
                let Handle { instance, node, start } = together[0];
                if node.is_none() {
                    scene.set_transform(instance, shift * start)?;
                    continue;
                }
                let to_model = scene.instance(instance)?.transform().inverse() * shift;
                let mut nodes = together.iter().filter_map(|it| Some((it.node?, it.start)));
                scene.pose(instance, |pose| {
                    nodes.try_for_each(|(node, start)| pose.set_in_model(node, to_model * start))
                })?;
            }
            Ok(())
        })
    }
}
