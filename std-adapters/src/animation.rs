//! Animation clips that own their bytes. The core plays them.

use std::fmt;

use raypick_core::keyframes::ClipData;
use raypick_core::{BakedClip, Pose, Result};

/// One animation of a model, such as a walk cycle.
#[derive(Clone)]
pub struct Clip {
    bytes: Vec<u8>,
}

impl Clip {
    pub(crate) fn new(data: &ClipData<'_>) -> Self {
        let mut bytes = vec![0; data.write(&mut [])];
        data.write(&mut bytes);
        Self { bytes }
    }

    pub(crate) fn copy_of(clip: BakedClip<'_>) -> Self {
        Self { bytes: clip.as_bytes().to_vec() }
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The name in the file, which may be empty or shared with another clip.
    pub fn name(&self) -> &str {
        BakedClip::from_bytes(&self.bytes).name()
    }

    /// The time of the last keyframe, in seconds.
    pub fn duration(&self) -> f32 {
        BakedClip::from_bytes(&self.bytes).duration()
    }

    /// Sets the nodes and morph weights that the clip animates to their values at `time`, in
    /// seconds. Before its start and after its end it holds still; to loop it, pass
    /// `time % clip.duration()`. Other nodes keep their values, so [reset](Pose::reset) the pose
    /// when changing clips. The values have the same bits on every target.
    ///
    /// # Errors
    /// If `time` is NaN, the pose is of another model and does not fit, or the clip is from a
    /// damaged `.rpk` file.
    pub fn apply(&self, time: f32, pose: &mut Pose<'_>) -> Result<()> {
        BakedClip::from_bytes(&self.bytes).apply(time, pose)
    }
}

impl fmt::Debug for Clip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut clip = f.debug_struct("Clip");
        clip.field("name", &self.name()).field("duration", &self.duration()).finish_non_exhaustive()
    }
}
