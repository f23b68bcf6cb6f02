//! Poses. An instance's pose buffer starts as a copy of the rest pose in its file.

mod balanced;
mod branch;
mod edit;
mod refit;
mod rest;
mod sparse;
mod state;
mod tree;
mod update;
mod visibility;

pub(crate) use super::records::Counts;
pub use edit::Pose;
pub(crate) use rest::write_rest_pose;
pub(crate) use sparse::SparsePose;
#[cfg(feature = "sparse")]
pub(crate) use sparse::start::start_sparse_pose;
pub(crate) use state::PoseLayout;
pub(super) use state::{PartState, PoseState};
pub(crate) use tree::TreeQuality;
pub(crate) use visibility::{Parts, Setting, set_instance_layers};
