//! A model: baked bytes, read in place, and the nodes, parts and poses in them.

mod baked;
mod details;
mod directory;
mod dynamic;
mod face;
mod node;
mod notes;
mod part;
pub(crate) mod pose;
mod posed;
mod records;

pub use baked::Model;
pub(crate) use details::PartDetails;
pub(crate) use dynamic::{OwnCopy, Vertices};
pub use face::{Face, FaceId};
pub use node::Node;
pub(crate) use notes::Notes;
pub use part::{Part, PartId};
pub use pose::Pose;
pub(crate) use posed::Posed;
pub use records::NodeId;
pub(crate) use records::{JointRecord, NodeRecord, PartRecord};
