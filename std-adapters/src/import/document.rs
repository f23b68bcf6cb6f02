//! What every file format is read into, ready for baking.

use std::ops::Range;

use glam::DVec3;
pub(crate) use raypick_core::Topology;
use raypick_core::glam::Affine3;

/// The contents of a model file. Every index in it is in range and every number is finite.
#[derive(Debug, Default)]
pub(crate) struct Document {
    /// For glTF, the file's nodes in the file's order, then one child for each GPU instance.
    pub(crate) nodes: Vec<Node>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) skins: Vec<Vec<Joint>>,
    /// What has been subtracted from the file's coordinates.
    pub(crate) origin: [f64; 3],
    pub(crate) unit: Option<&'static str>,
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// May come before or after this node.
    pub(crate) parent: Option<u32>,
    /// Relative to the parent.
    pub(crate) transform: Affine3,
    /// The meshes that this node places. Empty for one that is unselectable or outside the scene.
    pub(crate) meshes: Range<u32>,
    pub(crate) skin: Option<u32>,
    /// One for each morph target of the node's meshes.
    pub(crate) morph_weights: Vec<f32>,
    /// By its own mark or an ancestor's.
    pub(crate) is_invisible: bool,
}

/// One list of triangles, lines or points. A glTF primitive that is skipped is an empty mesh, so that
/// the primitives after it keep their numbers.
#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub(crate) positions: Vec<[f32; 3]>,
    /// What has been subtracted from them. It is the same throughout a space.
    pub(crate) offset: DVec3,
    pub(crate) topology: Topology,
    /// The corners of each element, degenerate ones included. `None` takes the positions in order.
    pub(crate) indices: Option<Vec<u32>>,
    /// The same number for each vertex, at most eight. Empty without a skin.
    pub(crate) joints: Vec<u16>,
    /// One for each entry of `joints`.
    pub(crate) weights: Vec<f32>,
    /// For each target, one offset for each vertex.
    pub(crate) morph_targets: Vec<Vec<[f32; 3]>>,
    /// Meshes whose positions are in one space, and so may share vertices, have the same number and
    /// follow each other.
    pub(crate) space: u32,
    /// Base colour as sRGB and alpha.
    pub(crate) color: Option<[u8; 4]>,
    pub(crate) is_double_sided: bool,

    // The rest are empty unless details were asked for, and the file has them.
    pub(crate) name: String,
    pub(crate) material: String,
    pub(crate) uvs: Vec<[f32; 2]>,
    pub(crate) normals: Vec<[f32; 3]>,
    /// For each vertex, the index of its position in the file.
    pub(crate) source_vertices: Vec<u32>,
    /// For each triangle, the index of the face that it was cut from.
    pub(crate) polygons: Vec<u32>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub(crate) node: u32,
    pub(crate) inverse_bind: Affine3,
}

impl Document {
    /// Adds meshes, placed at the origin by a node of their own.
    pub(super) fn push_part(&mut self, name: String, meshes: Vec<Mesh>) {
        let start = self.meshes.len() as u32;
        self.meshes.extend(meshes);
        self.nodes.push(Node { name, meshes: start..self.meshes.len() as u32, ..Node::default() });
    }

    /// The memory that it holds.
    pub(super) fn heap_size(&self) -> usize {
        let nodes = self.nodes.iter().map(|node| node.name.len() + bytes(&node.morph_weights));
        let items = nodes.chain(self.meshes.iter().map(Mesh::heap_size));
        let items = items.chain(self.skins.iter().map(bytes));
        bytes(&self.nodes) + bytes(&self.meshes) + bytes(&self.skins) + items.sum::<usize>()
    }
}

/// With what an allocator adds.
fn bytes<T>(list: &Vec<T>) -> usize {
    if list.capacity() == 0 { 0 } else { list.capacity() * size_of::<T>() + 32 }
}

pub(super) fn corner_count(topology: Topology) -> usize {
    match topology {
        Topology::Points => 1,
        Topology::Lines => 2,
        _ => 3,
    }
}

impl Mesh {
    /// Its triangles, lines or points.
    pub(crate) fn element_count(&self) -> usize {
        self.indices.as_ref().map_or(self.positions.len(), Vec::len) / corner_count(self.topology)
    }

    pub(crate) fn triangle_count(&self) -> usize {
        if self.topology == Topology::Triangles { self.element_count() } else { 0 }
    }

    fn heap_size(&self) -> usize {
        let shape = bytes(&self.positions) + self.indices.as_ref().map_or(0, bytes);
        let targets =
            bytes(&self.morph_targets) + self.morph_targets.iter().map(bytes).sum::<usize>();
        let details =
            bytes(&self.uvs) + bytes(&self.normals) + self.name.len() + self.material.len();
        let sources = bytes(&self.source_vertices) + bytes(&self.polygons);
        shape + bytes(&self.joints) + bytes(&self.weights) + targets + details + sources
    }

    pub(crate) fn joints_per_vertex(&self) -> usize {
        self.joints.len().checked_div(self.positions.len()).unwrap_or(0)
    }

    /// The joints that have weight on a vertex, and how much.
    pub(crate) fn influences(&self, vertex: usize) -> impl Iterator<Item = (u16, f32)> {
        let row = vertex * self.joints_per_vertex()..(vertex + 1) * self.joints_per_vertex();
        row.map(|at| (self.joints[at], self.weights[at])).filter(|(_, weight)| *weight > 0.0)
    }
}
