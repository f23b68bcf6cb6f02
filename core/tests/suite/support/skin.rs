//! Deforming models, and skinning all their vertices.

use glam::{Affine3, DAffine3, DVec3};
use raypick_core::{Baker, InstanceId, NodeId, Pose, Result};
use raypick_testkit::{Limb, Random};

use super::reference::Face;
use super::rig::precise;
use super::{Baked, baked};

/// A limb with any influences and morph targets, in some pose.
#[derive(Clone)]
pub(crate) struct Creature {
    pub(crate) limb: Limb,
    pub(crate) targets: Vec<Vec<[f32; 3]>>,
    pub(crate) locals: Vec<Affine3>,
    pub(crate) morph_weights: Vec<f32>,
}

impl Creature {
    /// Each morph target moves about a third of the vertices.
    pub(crate) fn new(random: &mut Random, limb: Limb, targets: usize) -> Self {
        let mut offset = |_| (random.in_cube(0.3) * [0.0, 0.0, 1.0][random.below(3)]).to_array();
        Self {
            targets: (0..targets)
                .map(|_| limb.mesh.positions.iter().map(&mut offset).collect())
                .collect(),
            locals: (0..limb.bones).map(Limb::rest).collect(),
            morph_weights: vec![0.0; targets],
            limb,
        }
    }

    pub(crate) fn bake(&self, style: impl Fn(Baker<'_>) -> Baker<'_>) -> Baked {
        let targets: Vec<_> = self.targets.iter().map(Vec::as_slice).collect();
        self.limb
            .with_baker_of(self.limb.data().morph_targets(&targets), |baker| baked(style(baker)))
    }

    /// Twists of up to a half turn, and morph weights of either sign.
    pub(crate) fn contort(&mut self, random: &mut Random) {
        self.locals = self.limb.bent(random, std::f32::consts::PI);
        self.morph_weights.fill_with(|| random.between(-1.5, 1.5));
    }

    pub(crate) fn apply(&self, pose: &mut Pose<'_>) -> Result<()> {
        (0..)
            .zip(&self.locals)
            .try_for_each(|(bone, local)| pose.set_local(NodeId(bone), *local))?;
        pose.set_morph_weights(NodeId(self.limb.bones), &self.morph_weights)
    }

    /// In model space.
    pub(crate) fn faces(&self, instance: InstanceId) -> Vec<Face> {
        let Limb { mesh, joints, weights, bones } = &self.limb;
        let (mut in_model, mut palette) = (DAffine3::IDENTITY, Vec::new());
        for (bone, local) in self.locals.iter().enumerate() {
            in_model *= precise(local);
            palette.push(in_model * DAffine3::from_translation(DVec3::NEG_Y * bone as f64));
        }
        let influences = joints.len() / mesh.positions.len();
        let vertex = |index: u32| {
            let index = index as usize;
            let offsets = self.targets.iter().zip(&self.morph_weights);
            let offsets = offsets.map(|(target, weight)| {
                DVec3::from(target[index].map(f64::from)) * f64::from(*weight)
            });
            let morphed = mesh.positions[index].as_dvec3() + offsets.sum::<DVec3>();
            let pulls = (index * influences..).take(influences);
            let pulls = pulls.map(|at| (palette[usize::from(joints[at])], f64::from(weights[at])));
            let total: f64 = pulls.clone().map(|(_, weight)| weight).sum();
            let blend =
                pulls.map(|(joint, weight)| joint.transform_point3(morphed) * weight / total);
            if influences == 0 { morphed } else { blend.sum() }
        };
        let on_mirrors = |index: u32| {
            let pulls = (index as usize * influences..).take(influences);
            let mirrors = |at: &usize| {
                let matrix = palette[usize::from(joints[*at])].matrix3;
                let sizes = [0, 1, 2].map(|axis| matrix.col(axis).abs().max_element());
                matrix.determinant() < -1e-6 * sizes.iter().product::<f64>()
            };
            let weight = |at: usize| f64::from(weights[at]);
            pulls.clone().filter(mirrors).map(weight).sum::<f64>() / pulls.map(weight).sum::<f64>()
        };
        let face = |(triangle, three): (u32, &[u32; 3])| Face {
            part: (instance, *bones, 0),
            triangle,
            corners: three.map(vertex),
            mirrored: three.map(on_mirrors).iter().sum::<f64>() > 1.5 + 1e-6,
        };
        (0..).zip(&mesh.indices).map(face).collect()
    }
}
