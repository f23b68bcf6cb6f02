//! Animation clips: keyframed node transforms and morph weights, played by the rules of glTF.

mod clip;
mod records;
mod track;
mod trs;

pub use clip::{BakedClip, ClipId};
pub(crate) use records::TAG;

/// What clips are made of. This serves raypick's loaders and proofs, and is not a stable API.
pub mod keyframes {
    pub use super::records::{ClipData, MorphRecord, MotionRecord, TrackRecord};
    pub use super::track::{Interpolation, Track};
    pub use super::trs::{Trs, unit_rotation};
}
