use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::{Baker, Joint, MeshData, NodeData, NodeId};

use crate::{Mesh, Random};

/// A closed tube from y = 0 to y = `bones`, skinned to a chain of bones that are one unit long.
/// Bone `i` is node `i`, and the node after them places the mesh.
#[derive(Clone, Debug)]
pub struct Limb {
    /// At rest.
    pub mesh: Mesh,
    /// Four for each vertex.
    pub joints: Vec<u16>,
    /// Four for each vertex, adding up to one.
    pub weights: Vec<f32>,
    /// The length of the chain.
    pub bones: u32,
}

impl Limb {
    /// A limb of `2 · rings · segments` triangles.
    pub fn new(bones: u32, rings: u32, segments: u32) -> Self {
        let mesh = Mesh::uv_sphere(rings, segments).map(|p| {
            let along = 0.5 + libm::asinf(p.y) / std::f32::consts::PI;
            (Vec3::new(p.x, 0.0, p.z).normalize_or_zero() * 0.4).with_y(along * bones as f32)
        });
        let (mut joints, mut weights) = (Vec::new(), Vec::new());
        for y in mesh.positions.iter().map(|p| p.y) {
            let near =
                [-2, -1, 0, 1].map(|step| ((y + 0.5) as i32 + step).clamp(0, bones as i32 - 1));
            let pulls = near.map(|bone| (1.2 - (y - bone as f32 - 0.5).abs()).max(0.0));
            joints.extend(near.map(|bone| bone as u16));
            weights.extend(pulls.map(|pull| pull / pulls.iter().sum::<f32>()));
        }
        Self { mesh, joints, weights, bones }
    }

    /// The same tube with every kind of leaf: its first third follows one bone, and each vertex of
    /// its last third follows any four.
    pub fn tangled(mut self, random: &mut Random) -> Self {
        let fours = self.joints.chunks_mut(4).zip(self.weights.chunks_mut(4));
        for ((joints, weights), position) in fours.zip(&self.mesh.positions) {
            match (3.0 * position.y) as u32 / self.bones {
                0 => joints.fill(0),
                1 => {}
                _ => {
                    joints.fill_with(|| random.below(self.bones as usize) as u16);
                    weights.copy_from_slice(&[0.1, 0.2, 0.3, 0.4]);
                }
            }
        }
        self
    }

    /// The mesh with its skin, for baking.
    pub fn data(&self) -> MeshData<'_> {
        self.mesh.data().skin(&self.joints, &self.weights)
    }

    /// A bone's local transform at rest.
    pub fn rest(bone: u32) -> Affine3 {
        Affine3::from_translation(if bone == 0 { Vec3::ZERO } else { Vec3::Y })
    }

    /// Calls `bake` with a baker of the limb.
    pub fn with_baker<T>(&self, bake: impl FnOnce(Baker<'_>) -> T) -> T {
        self.with_baker_of(self.data(), bake)
    }

    /// The same, for [`Limb::data`] with more added to it.
    pub fn with_baker_of<T>(&self, data: MeshData<'_>, bake: impl FnOnce(Baker<'_>) -> T) -> T {
        let bone = |bone: u32| {
            let node = NodeData::new("bone").transform(Self::rest(bone));
            if bone == 0 { node } else { node.parent(NodeId(bone - 1)) }
        };
        let nodes: Vec<_> =
            (0..self.bones).map(bone).chain([NodeData::new("limb").mesh(0).skin(0)]).collect();
        let joint =
            |bone| Joint::new(NodeId(bone), Affine3::from_translation(Vec3::NEG_Y * bone as f32));
        let skin: Vec<_> = (0..self.bones).map(joint).collect();
        bake(Baker::new(&[data]).nodes(&nodes).skins(&[&skin]))
    }

    /// A local transform for each bone, bent by up to `angle` radians.
    pub fn bent(&self, random: &mut Random, angle: f32) -> Vec<Affine3> {
        let bend = |bone| {
            let (frame, (sin, cos)) =
                (random.rotation(), libm::sincosf(random.between(-angle, angle)));
            let turn =
                Mat3::from_cols(Vec3::new(cos, sin, 0.0), Vec3::new(-sin, cos, 0.0), Vec3::Z);
            Self::rest(bone) * Affine3::from_mat3(frame * turn * frame.transpose())
        };
        (0..self.bones).map(bend).collect()
    }
}
