//! What every file format is read into, ready for baking.

use std::ops::Range;

use raypick_core::glam::Affine3;

/// The contents of a model file. Every index in it is in range and every number is finite.
#[derive(Debug, Default)]
pub(crate) struct Document {
    /// For glTF, the file's nodes in the file's order, then one child for each GPU instance.
    pub(crate) nodes: Vec<Node>,
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) skins: Vec<Vec<Joint>>,
}

#[derive(Debug, Default)]
pub(crate) struct Node {
    pub(crate) name: String,
    /// May come before or after this node.
    pub(crate) parent: Option<u32>,
    /// Relative to the parent.
    pub(crate) transform: Affine3,
    /// The meshes that this node places. Empty for a node outside the chosen scene.
    pub(crate) meshes: Range<u32>,
    pub(crate) skin: Option<u32>,
    /// One for each morph target of the node's meshes.
    pub(crate) morph_weights: Vec<f32>,
}

/// One list of triangles. A glTF primitive of points or lines is an empty mesh, so that the
/// primitives after it keep their numbers.
#[derive(Debug, Default)]
pub(crate) struct Mesh {
    pub(crate) positions: Vec<[f32; 3]>,
    /// Three for each triangle, degenerate ones included. `None` takes the positions in threes.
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
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Joint {
    pub(crate) node: u32,
    pub(crate) inverse_bind: Affine3,
}

impl Document {
    /// Adds a mesh, placed at the origin by a node of its own.
    pub(super) fn push_part(&mut self, name: String, mesh: Mesh) {
        let index = self.meshes.len() as u32;
        self.nodes.push(Node { name, meshes: index..index + 1, ..Node::default() });
        self.meshes.push(mesh);
    }
}

impl Mesh {
    pub(crate) fn triangle_count(&self) -> usize {
        self.indices.as_ref().map_or(self.positions.len(), Vec::len) / 3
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
