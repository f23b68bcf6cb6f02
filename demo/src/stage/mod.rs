//! What there is to pick: models in their places and their poses.

mod arm;
mod files;
mod kit;
mod object;
mod palette;
pub(crate) mod shapes;
mod showcase;

use std::collections::BTreeSet;

use raypick::glam::{Affine3, Vec3};
use raypick::{Hit, InstanceId, NodeId, Part, PartId, Scene};

pub(crate) use files::{Arrangement, open};
#[cfg(test)]
pub(crate) use kit::Kit;
pub(crate) use showcase::showcase;

use self::object::Object;
use crate::report::{Result, printable};

/// The most spheres that a mesh's sphere set has.
const SPHERES_IN_A_SET: usize = 16;

/// Names a part of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartKey(pub(crate) InstanceId, pub(crate) PartId);

impl From<&Hit> for PartKey {
    fn from(hit: &Hit) -> Self {
        Self(hit.instance, hit.part)
    }
}

pub(crate) type Selection = BTreeSet<PartKey>;

/// A thing that can be dragged, and where it was when the drag began.
#[derive(Clone, Copy)]
pub(crate) struct Handle {
    instance: InstanceId,
    /// `None` for the whole instance.
    node: Option<NodeId>,
    start: Affine3,
}

pub(crate) struct Stage {
    /// In the order of their instances.
    objects: Vec<Object>,
    /// Each mesh has one sphere here.
    scene: Scene,
    /// The same instances under the same ids, with a set of spheres for each mesh. Fitting them
    /// takes a while, so it waits until they are wanted.
    fitted: Option<Scene>,
    /// The nodes that have been dragged away from their models.
    pulled: BTreeSet<(InstanceId, NodeId)>,
    motion: usize,
    time: f32,
    revision: u64,
}

impl Stage {
    pub(crate) fn new(placed: Vec<(Object, Affine3)>) -> Result<Self> {
        let (mut scene, mut objects) = (Scene::new(), Vec::new());
        for (object, transform) in placed {
            scene.insert(object.model.clone(), transform)?;
            objects.push(object);
        }
        let pulled = BTreeSet::new();
        let mut stage =
            Self { objects, scene, fitted: None, pulled, motion: 0, time: 0.0, revision: 0 };
        stage.advance(0.0)?;
        Ok(stage)
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene with sphere sets, once they are [fitted](Self::fit_spheres).
    pub(crate) fn fitted(&self) -> Option<&Scene> {
        self.fitted.as_ref()
    }

    /// A number that changes whenever anything moves.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn name(&self, PartKey(instance, part): PartKey) -> String {
        let object = &self.objects[instance.index()];
        let Some(part) = object.model.part(part) else { return String::new() };
        let name = match part.name() {
            "" if object.model.nodes().len() == 1 => object.name.clone(),
            "" if self.objects.len() == 1 => format!("Node {}", part.node().0),
            "" => format!("{} node {}", object.name, part.node().0),
            name => name.to_owned(),
        };
        match part.primitive() {
            0 => printable(&name),
            primitive => format!("{} #{primitive}", printable(&name)),
        }
    }

    pub(crate) fn triangle_count(&self) -> u64 {
        parts(&self.scene).map(|(_, part)| u64::from(part.triangle_count())).sum()
    }

    /// False if every model was baked as spheres only.
    pub(crate) fn has_triangles(&self) -> bool {
        parts(&self.scene).any(|(_, part)| part.layout().is_some())
    }

    /// Points that mark how far the scene reaches.
    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        parts(&self.scene).flat_map(|(_, part)| points_of(part))
    }

    pub(crate) fn fit_spheres(&mut self) -> Result {
        if self.fitted.is_some() {
            return Ok(());
        }
        let mut fitted = Scene::new();
        for (object, instance) in self.objects.iter().zip(self.scene.instances()) {
            fitted.insert((object.recipe)(SPHERES_IN_A_SET)?, instance.transform())?;
        }
        for &(id, node) in &self.pulled {
            let instance = self.scene.instance(id)?;
            let in_model = instance.transform().inverse() * instance.node_transform(node)?;
            fitted.pose(id, |pose| pose.set_in_model(node, in_model))?;
        }
        self.fitted = Some(fitted);
        self.advance(0.0)
    }

    /// The name of what the first animated model is playing, if there is one.
    pub(crate) fn motion_name(&self) -> Option<&str> {
        let motion = self.objects.iter().find_map(|object| object.motion(self.motion));
        motion.map(|motion| motion.name.as_str())
    }

    pub(crate) fn next_motion(&mut self) -> Result {
        (self.motion, self.time) = (self.motion + 1, 0.0);
        self.advance(0.0)
    }

    /// Plays the animations on by some seconds.
    pub(crate) fn advance(&mut self, seconds: f32) -> Result {
        self.time += seconds;
        let (motion, time) = (self.motion, self.time);
        self.change(|scene, objects| {
            let ids: Vec<_> = scene.instances().map(|instance| instance.id()).collect();
            for (id, object) in ids.into_iter().zip(objects) {
                let Some(motion) = object.motion(motion) else { continue };
                scene.pose(id, |pose| {
                    pose.reset();
                    (motion.play)(time, pose)
                })?;
            }
            Ok(())
        })
    }

    /// What moves when these parts are dragged.
    pub(crate) fn handles(&self, selection: &Selection) -> Result<Vec<Handle>> {
        let mut handles = Vec::new();
        for &PartKey(id, part) in selection {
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

    /// Makes one change to both scenes.
    fn change(&mut self, change: impl Fn(&mut Scene, &[Object]) -> raypick::Result<()>) -> Result {
        self.revision += 1;
        for scene in [&mut self.scene].into_iter().chain(&mut self.fitted) {
            change(scene, &self.objects)?;
        }
        Ok(())
    }
}

/// Every part of a scene, in the order of their keys.
pub(crate) fn parts(scene: &Scene) -> impl Iterator<Item = (PartKey, Part<'_>)> {
    scene.instances().flat_map(|instance| {
        let id = instance.id();
        instance.parts().map(move |part| (PartKey(id, part.id()), part))
    })
}

/// The corners of a part's triangles or, if it has only spheres, those of its box.
fn points_of(part: Part<'_>) -> impl Iterator<Item = Vec3> {
    let bounds = Some(part.bounds()).filter(|it| part.layout().is_none() && !it.is_empty());
    let boxed = bounds.into_iter().flat_map(|it| it.corners());
    part.triangles().flat_map(|(_, triangle)| triangle.corners).chain(boxed)
}
