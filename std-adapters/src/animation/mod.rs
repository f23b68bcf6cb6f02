//! Animation clips: keyframed node transforms and morph weights, played by the rules of glTF.
//!
//! The arithmetic is in [`track`] and [`trs`]. Those need no `std`, so that `.ci/same-bits` can run
//! them on every target.

mod track;
mod trs;

use std::ops::Range;

use raypick_core::glam::Affine3;
use raypick_core::{Error, NodeId, Pose, Result};

pub(crate) use track::Interpolation;
pub(crate) use trs::{Trs, unit_rotation};

pub(crate) type Track = track::Track<Vec<f32>>;

/// One animation of a model, such as a walk cycle.
#[derive(Debug, Clone)]
pub struct Clip {
    name: String,
    duration: f32,
    motions: Vec<Motion>,
    morphs: Vec<Morph>,
}

/// What a clip sets on a node.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Sampled<'a> {
    /// Relative to the node's parent.
    Transform(Affine3),
    /// One for each morph target.
    MorphWeights(&'a [f32]),
}

impl Clip {
    pub(crate) fn new(
        name: String,
        duration: f32,
        motions: Vec<Motion>,
        morphs: Vec<Morph>,
    ) -> Self {
        Self { name, duration, motions, morphs }
    }

    /// The name in the file, which may be empty or shared with another clip.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// Sets the nodes and morph weights that the clip animates to their values at `time`, in
    /// seconds. Before its start and after its end it holds still; to loop it, pass
    /// `time % clip.duration()`. Other nodes keep their values, so [reset](Pose::reset) the pose
    /// when changing clips. The values have the same bits on every target.
    ///
    /// # Errors
    /// If `time` is NaN, or the pose is of another model and does not fit.
    pub fn apply(&self, time: f32, pose: &mut Pose<'_>) -> Result<()> {
        if time.is_nan() {
            return Err(Error::InvalidArgument("the time is NaN"));
        }
        let mut result = Ok(());
        self.sample(time, &mut |node, value| {
            result = result.and(match value {
                Sampled::Transform(transform) => pose.set_local(NodeId(node), transform),
                Sampled::MorphWeights(weights) => pose.set_morph_weights(NodeId(node), weights),
            });
        });
        result
    }

    /// Calls `set` once for each node that the clip moves, then once for each that it morphs.
    ///
    /// Each channel holds its first value before it starts and its last after it ends. A `time` of
    /// NaN counts as the start.
    pub(crate) fn sample(&self, time: f32, set: &mut dyn FnMut(u32, Sampled<'_>)) {
        for motion in &self.motions {
            set(motion.node, Sampled::Transform(motion.sample(time).to_affine()));
        }
        let mut weights = Vec::new();
        for Morph { nodes, track } in &self.morphs {
            weights.resize(track.width(), 0.0);
            track.sample(time, &mut weights);
            nodes.clone().for_each(|node| set(node, Sampled::MorphWeights(&weights)));
        }
    }
}

/// The tracks that move one node. A part without a track keeps its value at rest.
#[derive(Debug, Clone)]
pub(crate) struct Motion {
    pub(crate) node: u32,
    pub(crate) rest: Trs,
    pub(crate) translation: Option<Track>,
    pub(crate) rotation: Option<Track>,
    pub(crate) scale: Option<Track>,
}

impl Motion {
    fn sample(&self, time: f32) -> Trs {
        let Self { rest, translation, rotation, scale, .. } = self;
        Trs {
            translation: translation.as_ref().map_or(rest.translation, |track| track.vector(time)),
            rotation: rotation.as_ref().map_or(rest.rotation, |track| track.rotation(time)),
            scale: scale.as_ref().map_or(rest.scale, |track| track.vector(time)),
        }
    }
}

/// The morph weights of one node, or of all its GPU instances.
#[derive(Debug, Clone)]
pub(crate) struct Morph {
    pub(crate) nodes: Range<u32>,
    pub(crate) track: Track,
}
