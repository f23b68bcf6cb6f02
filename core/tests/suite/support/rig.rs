//! Rigid models of many nodes.

use std::ops::Range;

use glam::{Affine3, DAffine3, Mat3, Vec3};
use raypick_core::{Baker, InstanceId, MeshData, NodeData, NodeId};
use raypick_testkit::{Mesh, Random};

use super::reference::Face;
use super::{Baked, baked, soup};

pub(crate) fn precise(transform: &Affine3) -> DAffine3 {
    DAffine3::from_cols_array(&transform.to_cols_array().map(f64::from))
}

/// A move of up to `reach` on each axis, which may also turn, stretch, shear, mirror or flatten.
pub(crate) fn any_transform(random: &mut Random, reach: f32) -> Affine3 {
    let mut stretch = Vec3::ONE + random.in_cube(0.4);
    let (before, after) = (random.rotation(), random.rotation());
    let linear = match random.below(10) {
        0 => Mat3::IDENTITY,
        1 | 2 => after,
        3 | 4 => after * Mat3::from_diagonal(stretch) * before,
        kind => {
            stretch[random.below(3)] *= [0.0, -1.0, -1.0, 1.0, 1.0][kind - 5];
            after * Mat3::from_diagonal(stretch)
        }
    };
    Affine3::from_mat3_translation(linear, random.in_cube(reach))
}

/// The same, but never flat.
pub(crate) fn solid_transform(random: &mut Random, reach: f32) -> Affine3 {
    let mut transforms = std::iter::repeat_with(|| any_transform(random, reach));
    transforms.find(|transform| transform.matrix3.determinant().abs() > 0.01).unwrap()
}

#[derive(Clone)]
pub(crate) struct Bone {
    pub(crate) parent: Option<u32>,
    pub(crate) local: Affine3,
    pub(crate) meshes: Range<u32>,
}

#[derive(Clone)]
pub(crate) struct Rig {
    pub(crate) meshes: Vec<Mesh>,
    pub(crate) bones: Vec<Bone>,
}

impl Rig {
    pub(crate) fn of(mesh: Mesh) -> Self {
        let bone = Bone { parent: None, local: Affine3::IDENTITY, meshes: 0..1 };
        Self { meshes: vec![mesh], bones: vec![bone] }
    }

    /// The last three bones are the parents, so that they come after their children.
    pub(crate) fn random(random: &mut Random, bones: u32) -> Self {
        let shard = |_| {
            let center = random.in_cube(1.0);
            [(); 3].map(|()| center + random.in_cube(0.6))
        };
        let meshes = vec![Mesh::cube().map(|p| p * 0.5), soup((0..20).map(shard)), Mesh::blob(80)];
        let bone = |index| {
            let (first, is_parent) = (random.below(3) as u32, index + 3 >= bones);
            let meshes = first..(first + [0, 1, 1, 1, 2][random.below(5)]).min(3);
            let parent = (!is_parent).then(|| bones - 1 - random.below(3) as u32);
            let local =
                if is_parent { solid_transform(random, 1.5) } else { any_transform(random, 1.5) };
            Bone { parent, local, meshes }
        };
        Self { bones: (0..bones).map(bone).collect(), meshes }
    }

    pub(crate) fn bake(&self, style: impl Fn(Baker<'_>) -> Baker<'_>) -> Baked {
        self.bake_with(|data| data, style)
    }

    pub(crate) fn bake_with(
        &self,
        each: impl Fn(MeshData<'_>) -> MeshData<'_>,
        style: impl Fn(Baker<'_>) -> Baker<'_>,
    ) -> Baked {
        let meshes: Vec<_> = self.meshes.iter().map(Mesh::data).map(each).collect();
        let node = |bone: &Bone| {
            let node = NodeData::new("bone").transform(bone.local).meshes(bone.meshes.clone());
            bone.parent.into_iter().map(NodeId).fold(node, NodeData::parent)
        };
        let nodes: Vec<_> = self.bones.iter().map(node).collect();
        baked(style(Baker::new(&meshes).nodes(&nodes)))
    }

    pub(crate) fn in_model(&self, bone: u32) -> DAffine3 {
        let Bone { parent, local, .. } = &self.bones[bone as usize];
        parent.map_or(DAffine3::IDENTITY, |parent| self.in_model(parent)) * precise(local)
    }

    /// In model space.
    pub(crate) fn faces(&self, instance: InstanceId) -> Vec<Face> {
        let mut faces = Vec::new();
        for (node, bone) in (0..).zip(&self.bones) {
            let transform = self.in_model(node);
            for (primitive, mesh) in (0..).zip(bone.meshes.clone()) {
                for (triangle, source) in (0..).zip(self.meshes[mesh as usize].triangles()) {
                    let (part, corners) =
                        ((instance, node, primitive), source.corners.map(|p| p.as_dvec3()));
                    faces.push(Face { part, triangle, corners, mirrored: false }.moved(&transform));
                }
            }
        }
        faces
    }
}
