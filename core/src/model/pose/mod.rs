//! Poses. The same bytes serve in a file, for the rest pose, as in an instance's pose buffer.

mod edit;
mod refit;
mod rest;
mod state;

pub(crate) use super::records::Counts;
pub use edit::Pose;
pub(crate) use rest::write_rest_pose;
pub(crate) use state::PoseLayout;
pub(super) use state::{PartState, PoseState};
