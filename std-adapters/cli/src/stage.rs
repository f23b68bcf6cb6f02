//! Loading a model and putting it in its pose.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use raypick::glam::{Affine3, Vec3};
use raypick::{Asset, Bytes, Clip, Instance, InstanceId, Loader, Node, NodeId, Part, Plane, Scene};

use crate::args::{ClipPlane, Reading, Subject};
use crate::failure::{Failure, Result, tell};
use crate::text::decimal;

/// A scene of one posed model.
pub(crate) struct Stage {
    pub(crate) asset: Asset,
    pub(crate) scene: Scene,
    instance: InstanceId,
}

impl Stage {
    pub(crate) fn new(subject: &Subject) -> Result<Self> {
        Self::with_details(subject, false)
    }

    /// A source file is baked with its details only if `details` is set.
    pub(crate) fn with_details(subject: &Subject, details: bool) -> Result<Self> {
        if subject.reading.crease.is_some() && is_baked(&subject.model) == Some(true) {
            return Err(subject.failure("it is baked already; --crease needs its source".into()));
        }
        let loader = subject.reading.loader().recenter();
        let asset = load(if details { loader.details() } else { loader }, &subject.model)?;
        let in_model = |cause| subject.failure(cause);
        let mut scene = Scene::new();
        let id = scene
            .insert(asset.model.clone(), Affine3::IDENTITY)
            .map_err(|error| in_model(error.to_string()))?;
        if subject.animation.is_some() || subject.time.is_some() {
            let clip = find_clip(&asset.clips, subject.animation.as_deref().unwrap_or("0"))
                .map_err(in_model)?;
            let posed = scene.pose(id, |pose| clip.apply(subject.time.unwrap_or(0.0), pose));
            posed.map_err(|error| in_model(error.to_string()))?;
        }
        Ok(Self { asset, scene, instance: id })
    }

    /// Makes every node that has one of these names invisible, with all that is under it. A number
    /// that is no node's name is an index.
    pub(crate) fn hide(&mut self, names: &[String], subject: &Subject) -> Result {
        let (model, in_model) = (&self.asset.model, |cause| subject.failure(cause));
        for name in names {
            let mut nodes: Vec<Node<'_>> = model.nodes().filter(|it| it.name() == name).collect();
            if nodes.is_empty() {
                let by_index = name.parse().ok().and_then(|index| model.node(NodeId(index)));
                nodes.push(by_index.ok_or_else(|| {
                    in_model(format!("no node is named {name:?}; `info --tree` lists them"))
                })?);
            }
            for node in nodes {
                let hidden = self.scene.set_node_visible(self.instance, node.id(), false);
                hidden.map_err(|error| in_model(error.to_string()))?;
            }
        }
        Ok(())
    }

    /// A point in the file's coordinates, in the scene's.
    pub(crate) fn to_scene(&self, point: [f64; 3]) -> Vec3 {
        self.asset.model.point_from_source(point)
    }

    /// A point of the scene in the file's coordinates, with no more digits than it has.
    pub(crate) fn to_file(&self, point: Vec3) -> [f64; 3] {
        let origin = self.asset.model.origin();
        std::array::from_fn(|axis| origin[axis] + decimal(point[axis]))
    }

    pub(crate) fn planes(&self, planes: &[ClipPlane]) -> Result<Vec<Plane>> {
        let plane = |plane: &ClipPlane| Plane::new(self.to_scene(plane.point), plane.normal);
        planes.iter().map(|it| plane(it).map_err(Failure::usage)).collect()
    }

    pub(crate) fn instance(&self) -> Result<Instance<'_, Bytes>> {
        self.scene.instance(self.instance).map_err(|error| Failure::Input(error.to_string()))
    }

    pub(crate) fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        self.scene.instances().flat_map(|instance| instance.parts())
    }

    /// Refuses a model that was baked without its triangles.
    pub(crate) fn need_triangles(&self, subject: &Subject) -> Result {
        if self.parts().any(|part| part.layout().is_none() && part.shape().is_none()) {
            return Err(subject.failure("it holds only spheres, and this needs triangles".into()));
        }
        Ok(())
    }
}

impl Reading {
    pub(crate) fn loader(&self) -> Loader<'static> {
        let loader = if self.lines { Loader::new().lines() } else { Loader::new() };
        let loader = self.crease.map_or(loader, |it| loader.crease_angle(it.to_radians()));
        if self.strict { loader.strict() } else { loader }
    }
}

impl Subject {
    fn failure(&self, cause: String) -> Failure {
        Failure::Input(format!("{}: {cause}", self.model.display()))
    }
}

/// Loads a file and passes on its warnings. If that takes a while, a terminal shows a bar.
pub(crate) fn load(loader: Loader<'_>, path: &Path) -> Result<Asset> {
    let style = ProgressStyle::with_template("{msg:11} {wide_bar} {percent:>3}%");
    let bar =
        ProgressBar::new(1000).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let start = Instant::now();
    let show = |stage: raypick::Stage, done: f32| {
        if start.elapsed() > Duration::from_millis(250) {
            bar.set_message(format!("{stage:?}"));
            bar.set_position((1000.0 * done) as u64);
        }
    };
    let asset = loader.progress(&show).load(path);
    bar.finish_and_clear();
    let asset = asset?;
    asset
        .warnings
        .iter()
        .for_each(|warning| tell("warning", &format!("{}: {warning}", path.display())));
    Ok(asset)
}

/// `None` if there is no such file, or nothing in it.
pub(crate) fn is_baked(path: &Path) -> Option<bool> {
    let mut start = Vec::new();
    path.is_file().then(|| File::open(path).ok()?.take(4).read_to_end(&mut start).ok())??;
    (!start.is_empty())
        .then(|| raypick::Model::from_bytes(&start[..]).err() != Some(raypick::Error::NotBaked))
}

/// A name wins over an index.
fn find_clip<'a>(clips: &'a [Clip], wanted: &str) -> std::result::Result<&'a Clip, String> {
    let by_index = || clips.get(wanted.parse::<usize>().ok()?);
    clips.iter().find(|clip| clip.name() == wanted).or_else(by_index).ok_or_else(|| {
        let known: Vec<_> = clips
            .iter()
            .enumerate()
            .map(|(index, clip)| format!("{index} {:?}", clip.name()))
            .collect();
        if known.is_empty() {
            "it has no animations".into()
        } else {
            format!("it has no animation {wanted:?}, only {}", known.join(", "))
        }
    })
}
