//! Baking: from borrowed arrays to the bytes of a model, in the caller's memory.

mod baker;
mod details;
mod fit;
mod hierarchy;
mod mesh_data;
mod node_data;
mod plan;
mod quick;
mod regions;
mod shape;
mod source;
mod steps;
mod store;
mod survey;
mod workbench;

pub use baker::Baker;
pub(crate) use mesh_data::Positions;
pub use mesh_data::{Index, MeshData, Position};
pub use node_data::{Joint, NodeData};
pub use plan::Plan;

use self::source::Source;
