//! Putting a model together from shapes.

use std::sync::Arc;

use raypick::glam::{Affine3, Vec3};
use raypick::{Baker, MeshData, Model, NodeData, NodeId};

use super::object::{Object, Recipe};
use super::shapes::Shape;
use crate::report::Result;

/// A model in the making. Each piece is a node with one mesh.
#[derive(Default)]
pub(crate) struct Kit {
    pieces: Vec<Piece>,
}

struct Piece {
    name: &'static str,
    /// As `0xRRGGBB`.
    color: u32,
    shape: Shape,
    /// The piece before it that it is joined to, and where.
    joint: Option<(NodeId, Vec3)>,
}

impl Kit {
    /// Adds a piece that stands by itself.
    pub(crate) fn piece(mut self, name: &'static str, color: u32, shape: Shape) -> Self {
        self.pieces.push(Piece { name, color, shape, joint: None });
        self
    }

    /// Joins the last piece to another, at a point of that one.
    pub(super) fn joined(mut self, parent: NodeId, at: Vec3) -> Self {
        if let Some(piece) = self.pieces.last_mut() {
            piece.joint = Some((parent, at));
        }
        self
    }

    pub(crate) fn finish(self) -> Result<Object> {
        let model = self.bake(1)?;
        let recipe: Recipe = Arc::new(move |spheres, _| self.bake(spheres));
        let (name, motions) = (String::new(), vec![]);
        Ok(Object { name, model, unit: None, recipe, motions, comes_apart: false })
    }

    fn bake(&self, spheres: usize) -> Result<Model> {
        let (mut meshes, mut nodes) = (Vec::new(), Vec::new());
        for (index, Piece { name, color, shape, joint }) in (0..).zip(&self.pieces) {
            let color = (color << 8 | 0xff).to_be_bytes();
            meshes.push(MeshData::new(&shape.positions).indices(&shape.indices).color(color));
            let node = NodeData::new(name).mesh(index);
            nodes.push(match *joint {
                Some((parent, at)) => node.parent(parent).transform(Affine3::from_translation(at)),
                None => node,
            });
        }
        Ok(raypick::bake(Baker::new(&meshes).nodes(&nodes).details().spheres(spheres))?)
    }
}
