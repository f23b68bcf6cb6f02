//! What there is to pick: models in their places and their poses.

mod arm;
mod files;
mod fitting;
mod kit;
mod moving;
mod object;
mod palette;
pub(crate) mod shapes;
mod showcase;
mod unit;

use std::collections::BTreeSet;

use raypick::glam::{Affine3, Vec3};
use raypick::{Hit, InstanceId, NodeId, Part, PartId, Scene};

pub(crate) use files::{Arrangement, open};
#[cfg(test)]
pub(crate) use kit::Kit;
pub(crate) use moving::Handle;
pub(crate) use showcase::showcase;
pub(crate) use unit::Unit;

use self::fitting::Fitting;
use self::object::Object;
use crate::report::{Result, printable};

/// Names a part of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PartKey(pub(crate) InstanceId, pub(crate) PartId);

impl From<&Hit> for PartKey {
    fn from(hit: &Hit) -> Self {
        Self(hit.instance, hit.part)
    }
}

pub(crate) type Parts = BTreeSet<PartKey>;

pub(crate) struct Stage {
    /// In the order of their instances.
    objects: Vec<Object>,
    /// Each mesh has one sphere here.
    scene: Scene,
    /// The same instances under the same ids, with a set of spheres for each mesh. Fitting them
    /// takes a while, so it waits until they are wanted.
    fitted: Option<Scene>,
    fitting: Option<Fitting>,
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
        let (fitted, fitting, pulled) = (None, None, BTreeSet::new());
        let mut stage =
            Self { objects, scene, fitted, fitting, pulled, motion: 0, time: 0.0, revision: 0 };
        stage.advance(0.0)?;
        Ok(stage)
    }

    pub(crate) fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The scene with sphere sets, once they are [fitted](Self::start_fitting).
    pub(crate) fn fitted(&self) -> Option<&Scene> {
        self.fitted.as_ref()
    }

    /// A number that changes whenever anything moves, comes or goes.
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

    pub(crate) fn part(&self, PartKey(instance, part): PartKey) -> Option<Part<'_>> {
        self.scene.instance(instance).ok()?.part(part)
    }

    /// The sum of something over all the parts.
    pub(crate) fn count(&self, of: impl Fn(&Part<'_>) -> u32) -> u64 {
        parts(&self.scene).map(|(_, part)| u64::from(of(&part))).sum()
    }

    /// That of an instance's file. With none, that of the first, which keeps its size.
    pub(crate) fn unit(&self, instance: Option<InstanceId>) -> Unit {
        let index = instance.map_or(0, InstanceId::index);
        let transform = self.scene.instances().nth(index).map(|it| it.transform());
        Unit::new(self.objects[index].unit, transform.unwrap_or_default())
    }

    /// False if every model was baked as spheres only.
    pub(crate) fn has_meshes(&self) -> bool {
        parts(&self.scene).any(|(_, part)| part.layout().is_some())
    }

    /// Points that mark how far the scene reaches.
    pub(crate) fn points(&self) -> impl Iterator<Item = Vec3> {
        parts(&self.scene).flat_map(|(_, part)| points_of(part))
    }

    /// The same for its visible parts, unless it has none.
    pub(crate) fn visible_points(&self) -> impl Iterator<Item = Vec3> {
        let has_some = parts(&self.scene).any(|(_, part)| part.is_visible());
        let visible = parts(&self.scene).filter(move |(_, part)| part.is_visible() || !has_some);
        visible.flat_map(|(_, part)| points_of(part))
    }

    /// Begins to fit the sphere sets, unless that has been done.
    pub(crate) fn start_fitting(&mut self) {
        if self.fitted.is_none() && self.fitting.is_none() {
            let recipes = self.objects.iter().map(|object| object.recipe.clone());
            self.fitting = Some(Fitting::start(recipes.collect()));
        }
    }

    /// `None` unless they are being fitted.
    pub(crate) fn fitting_percent(&self) -> Option<u32> {
        self.fitting.as_ref().map(Fitting::percent)
    }

    /// Takes them into use, if they are ready.
    pub(crate) fn poll_fitting(&mut self) -> Result {
        let is_ready = self.fitting.as_ref().is_some_and(Fitting::is_finished);
        if is_ready { self.finish_fitting() } else { Ok(()) }
    }

    /// Waits for them, if they are being fitted.
    pub(crate) fn finish_fitting(&mut self) -> Result {
        let Some(fitting) = self.fitting.take() else { return Ok(()) };
        let mut fitted = Scene::new();
        for (model, instance) in fitting.finish()?.into_iter().zip(self.scene.instances()) {
            fitted.insert(model, instance.transform())?;
        }
        for &(id, node) in &self.pulled {
            let instance = self.scene.instance(id)?;
            let in_model = instance.transform().inverse() * instance.node_transform(node)?;
            fitted.pose(id, |pose| pose.set_in_model(node, in_model))?;
        }
        self.fitted = Some(fitted);
        self.show(|_, part| part.is_visible())?;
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

    /// Makes each part visible or invisible, to picks and pictures alike.
    pub(crate) fn show(&mut self, is_visible: impl Fn(PartKey, &Part<'_>) -> bool) -> Result {
        let wanted = parts(&self.scene).map(|(key, part)| (key, is_visible(key, &part)));
        let wanted: Vec<_> = wanted.collect();
        self.change(|scene, _| {
            scene.edit(|edit| {
                wanted.iter().try_for_each(|&(key, it)| edit.set_part_visible(key.0, key.1, it))
            })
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

/// A part's vertices or, if it has only spheres, the corners of its box.
fn points_of(part: Part<'_>) -> impl Iterator<Item = Vec3> {
    let bounds = Some(part.bounds()).filter(|it| part.layout().is_none() && !it.is_empty());
    let boxed = bounds.into_iter().flat_map(|it| it.corners());
    let thin = part.lines().flat_map(|(_, ends)| ends).chain(part.points().map(|(_, it)| it));
    part.triangles().flat_map(|(_, triangle)| triangle.corners).chain(thin).chain(boxed)
}
