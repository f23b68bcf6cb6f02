//! A model: baked bytes, read in place, and the nodes, parts and poses in them.

mod baked;
mod directory;
mod dynamic;
mod node;
mod notes;
mod part;
pub(crate) mod pose;
mod posed;
mod records;

pub use baked::Model;
pub(crate) use dynamic::{OwnCopy, Vertices};
pub use node::Node;
pub(crate) use notes::Notes;
pub use part::{Part, PartId};
pub use pose::Pose;
pub(crate) use posed::Posed;
pub use records::NodeId;
pub(crate) use records::{JointRecord, NodeRecord, PartRecord};
