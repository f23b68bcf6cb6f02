//! Finding a model's clips, and playing them. Their bytes are checked as they are read, so a program
//! that plays none has no code for them.

use core::fmt;

use glam::Quat;

use super::records::{MorphRecord, MotionRecord, TAG, Tables, TrackRecord};
use super::trs::Trs;
use crate::error::{Error, Result, ensure, require};
use crate::model::{Model, NodeId, Pose};

const DAMAGED: Error = Error::Damaged("an animation clip is wrong");

/// The index of a clip in its model. In glTF, that of the animation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClipId(pub u32);

/// One animation of a model, such as a walk cycle, read in place from the model's bytes.
///
/// ```
/// use raypick_core::{FixedScene, InstanceId, Model, Result};
///
/// fn walk(scene: &mut FixedScene<1>, id: InstanceId, fox: Model<&[u8]>, now: f32) -> Result<()> {
///     let Some(clip) = fox.find_clip("Walk") else { return Ok(()) };
///     scene.pose(id, |pose| clip.apply(now % clip.duration(), pose))
/// }
/// ```
#[derive(Clone, Copy)]
pub struct BakedClip<'a> {
    id: ClipId,
    bytes: &'a [u8],
}

impl<B: AsRef<[u8]>> Model<B> {
    /// Its animation clips, in the order of their ids. It has none unless it was baked with them,
    /// by `raypick bake --clips` or `Loader::clips`.
    pub fn clips(&self) -> impl Iterator<Item = BakedClip<'_>> {
        let file = self.file();
        let (mut rest, mut id) = (file.find(TAG).unwrap_or_default().of(file.0), 0_u32);
        core::iter::from_fn(move || {
            let clip = BakedClip { id: ClipId(id), bytes: take_clip(&mut rest)? };
            id = id.wrapping_add(1);
            Some(clip)
        })
    }

    /// The clip with this id.
    pub fn clip(&self, id: ClipId) -> Option<BakedClip<'_>> {
        self.clips().find(|clip| clip.id == id)
    }

    /// The first clip with this name.
    pub fn find_clip(&self, name: &str) -> Option<BakedClip<'_>> {
        self.clips().find(|clip| clip.tables().is_some_and(|it| it.name == name.as_bytes()))
    }
}

/// A damaged clip takes all that is left, and says so when it is played.
fn take_clip<'a>(rest: &mut &'a [u8]) -> Option<&'a [u8]> {
    let all = *rest;
    if Tables::take(rest).is_none() {
        *rest = &[];
    }
    all.get(..all.len().saturating_sub(rest.len())).filter(|clip| !clip.is_empty())
}

impl<'a> BakedClip<'a> {
    /// A clip outside any model. This serves raypick's loaders, and is not a stable API.
    #[doc(hidden)]
    pub fn from_bytes(bytes: &'a [u8]) -> Self {
        Self { id: ClipId(0), bytes }
    }

    /// This serves raypick's loaders, and is not a stable API.
    #[doc(hidden)]
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Its index in the model.
    pub fn id(&self) -> ClipId {
        self.id
    }

    /// Its name, which may be empty and need not be unique.
    pub fn name(&self) -> &'a str {
        self.tables().and_then(|tables| str::from_utf8(tables.name).ok()).unwrap_or_default()
    }

    /// The time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        self.tables().map_or(0.0, |tables| tables.duration)
    }

    /// Sets the nodes and morph weights that the clip animates to their values at `time`, in
    /// seconds. Before its start and after its end it holds still; to loop it, pass
    /// `time % clip.duration()`. Other nodes keep their values, so [reset](Pose::reset) the pose
    /// when changing clips. The values have the same bits on every target.
    ///
    /// # Errors
    /// If `time` is NaN, the pose is of another model and does not fit, or the clip is damaged.
    /// What was set before the error stays set.
    pub fn apply(&self, time: f32, pose: &mut Pose<'_>) -> Result<()> {
        require(!time.is_nan(), "the time is NaN")?;
        let tables = self.tables().ok_or(DAMAGED)?;
        for MotionRecord { node, tracks } in tables.motions() {
            let transform = sample(&tables, tracks, time).ok_or(DAMAGED)?;
            pose.set_local(NodeId(node), transform.to_affine())?;
        }
        let mut next_node = 0;
        for MorphRecord { start, end, weights, track } in tables.morphs() {
            // No node comes twice, which keeps the work linear.
            ensure(next_node <= start && start <= end, DAMAGED)?;
            next_node = end;
            let weights = tables.track(track, weights as usize).ok_or(DAMAGED)?.sample(time);
            for node in (start..end).map(NodeId) {
                pose.set_morph_weights_from(node, weights.clone())?;
            }
        }
        Ok(())
    }

    fn tables(&self) -> Option<Tables<'a>> {
        Tables::take(&mut { self.bytes })
    }
}

fn sample(tables: &Tables<'_>, tracks: [TrackRecord; 3], time: f32) -> Option<Trs> {
    let [translation, rotation, scale] = tracks;
    let vector = |record: TrackRecord| match record.keys {
        0 => tables.fixed::<3>(record).map(Into::into),
        _ => tables.track(record, 3).map(|track| track.vector(time)),
    };
    let rotation = match rotation.keys {
        0 => Quat::from_array(tables.fixed(rotation)?),
        _ => tables.track(rotation, 4)?.rotation(time),
    };
    Some(Trs { translation: vector(translation)?, rotation, scale: vector(scale)? })
}

impl fmt::Debug for BakedClip<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut clip = f.debug_struct("BakedClip");
        clip.field("id", &self.id.0).field("name", &self.name()).finish_non_exhaustive()
    }
}
