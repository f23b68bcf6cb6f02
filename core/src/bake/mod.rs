//! Baking: from borrowed arrays to the bytes of a model, in the caller's memory.

mod baker;
mod build;
mod details;
mod fit;
mod hierarchy;
mod mesh_data;
mod node_data;
mod plan;
mod quick;
mod regions;
mod source;
mod steps;
mod store;
mod survey;
mod weld;
mod workbench;

pub use baker::Baker;
pub(crate) use mesh_data::Positions;
pub use mesh_data::{Index, MeshData, Position};
pub use node_data::{Joint, NodeData};
pub use plan::Plan;

use self::source::Source;
