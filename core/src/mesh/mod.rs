//! Meshes: the kinds of [`Geometry`], and the bytes of each.
//!
//! [`fast`], [`compact`], [`deform`], [`details`], `shape`, `spheres` and `vertex_map` each read, write
//! and validate their own layout.

mod cluster;
pub(crate) mod compact;
pub(crate) mod deform;
mod deformer;
pub(crate) mod details;
mod dynamic;
pub(crate) mod fast;
mod geometry;
mod grid;
mod placed_spheres;
mod record;
mod refit;
mod shape;
mod spheres;
mod stored;
mod surface;
mod topology;
mod validate;
mod vertex_map;

pub(crate) use cluster::{Cluster, Corners, Leaf, TriangleTree};
pub use deformer::{BoxCache, NodeBoxes, NodeKey};
pub(crate) use deformer::{Deformer, MeshPose, OptionalCache};
pub(crate) use dynamic::DynamicMesh;
pub(crate) use geometry::Geometry;
pub(crate) use grid::Grid;
pub(crate) use placed_spheres::PlacedSpheres;
pub(crate) use record::{Mesh, MeshRecord};
pub(crate) use spheres::Spheres;
pub use stored::Layout;
pub(crate) use stored::TreeWriter;
pub(crate) use surface::Surface;
pub use topology::Topology;
pub(crate) use validate::validate;
pub(crate) use vertex_map::{LeafMap, MapRecord};
