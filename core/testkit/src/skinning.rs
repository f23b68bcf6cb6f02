use raypick_core::NodeId;
use raypick_core::glam::{Affine3, Affine3A, Vec3, Vec3A};

use crate::{Limb, Mesh};

/// Skins every vertex on the processor, as an engine would: what the benchmarks measure against.
#[derive(Clone, Debug)]
pub struct Skinning {
    /// In the bind pose.
    pub mesh: Mesh,
    influences: Vec<([u16; 4], [f32; 4])>,
    /// Each node and its parent, parents first.
    order: Vec<(usize, Option<usize>)>,
    joints: Vec<(usize, Affine3A)>,
    in_model: Vec<Affine3A>,
    palette: Vec<Affine3A>,
}

impl Skinning {
    /// From each vertex's joints and weights, each node's parent, and each joint's node and
    /// inverse bind matrix.
    pub fn new(
        mesh: Mesh,
        influences: Vec<([u16; 4], [f32; 4])>,
        parents: Vec<Option<NodeId>>,
        joints: Vec<(NodeId, Affine3)>,
    ) -> Self {
        let parent = |node: usize| parents[node].map(|parent| parent.0 as usize);
        let mut order: Vec<_> = (0..parents.len()).map(|node| (node, parent(node))).collect();
        order.sort_by_key(|(node, _)| {
            std::iter::successors(Some(*node), |node| parent(*node)).count()
        });
        Self {
            mesh,
            influences,
            order,
            in_model: vec![Affine3A::IDENTITY; parents.len()],
            palette: vec![Affine3A::IDENTITY; joints.len()],
            joints: joints.into_iter().map(|(node, bind)| (node.0 as usize, bind.into())).collect(),
        }
    }

    /// The vertices, given each node's local transform.
    pub fn apply(&mut self, locals: &[Affine3]) -> impl Iterator<Item = Vec3> {
        for &(node, parent) in &self.order {
            let local = Affine3A::from(locals[node]);
            self.in_model[node] = parent.map_or(local, |parent| self.in_model[parent] * local);
        }
        for (matrix, (node, inverse_bind)) in self.palette.iter_mut().zip(&self.joints) {
            *matrix = self.in_model[*node] * *inverse_bind;
        }
        self.mesh.positions.iter().zip(&self.influences).map(|(position, (joints, weights))| {
            let pull = |nth: usize| {
                let joint = &self.palette[usize::from(joints[nth])];
                joint.transform_point3a(Vec3A::from(*position)) * weights[nth]
            };
            Vec3::from(pull(0) + pull(1) + pull(2) + pull(3))
        })
    }
}

impl Limb {
    /// Its skinning, whose nodes are the bones.
    pub fn skinning(&self) -> Skinning {
        let (joints, weights) = (self.joints.as_chunks().0, self.weights.as_chunks().0);
        let bind = |bone| (NodeId(bone), Affine3::from_translation(Vec3::NEG_Y * bone as f32));
        Skinning::new(
            self.mesh.clone(),
            joints.iter().copied().zip(weights.iter().copied()).collect(),
            (0..self.bones).map(|bone| bone.checked_sub(1).map(NodeId)).collect(),
            (0..self.bones).map(bind).collect(),
        )
    }
}
