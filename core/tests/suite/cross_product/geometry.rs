//! The kinds of geometry: a few instances of each, close together.

use glam::{Affine3, Mat3, Vec3};
use raypick_core::{Baker, Layout, NodeId};
use raypick_testkit::{Limb, Mesh, Random};

use crate::support::rig::{Bone, Rig, any_transform, solid_transform};
use crate::support::skin::Creature;
use crate::support::stage::Stage;
use crate::support::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Rigid,
    Skinned,
    Morphed,
    SpheresOnly,
    Mirrored,
    Sheared,
    Singular,
    FarInstances,
    FarVertices,
    Thin,
    /// Instance 1 is a twin of instance 0.
    Coplanar,
    Tiny,
    Huge,
    /// Long walls that reach behind the eye, in a very deep view.
    Room,
    /// Rigid parts that a pose has moved.
    Posed,
    SkinnedSpheres,
}

use Kind::*;

pub(super) const KINDS: [Kind; 16] = [
    Rigid,
    Skinned,
    Morphed,
    SpheresOnly,
    Mirrored,
    Sheared,
    Singular,
    FarInstances,
    FarVertices,
    Thin,
    Coplanar,
    Tiny,
    Huge,
    Room,
    Posed,
    SkinnedSpheres,
];

const INSTANCES: usize = 4;
const FAR: Vec3 = Vec3::new(700.0, -300.0, 500.0);

impl Kind {
    pub(super) fn center(self) -> Vec3 {
        if matches!(self, FarInstances | FarVertices) { FAR } else { Vec3::ZERO }
    }

    /// What is worth looking at is within a few times this of the centre.
    pub(super) fn size(self) -> f32 {
        match self {
            Thin => 0.03,
            Tiny => 1e-9,
            Huge => 1e9,
            _ => 1.0,
        }
    }

    /// How far rounding may move a point.
    pub(super) fn slack(self) -> f64 {
        match self {
            Sheared | FarInstances | FarVertices => 1e-3,
            Thin | Room => 1.5e-4,
            _ => 5e-5 * f64::from(self.size()),
        }
    }

    /// `detail` multiplies the number of triangles.
    pub(super) fn stage(self, random: &mut Random, layout: Layout, detail: usize) -> Stage {
        let mut stage = Stage::empty(layout);
        match self {
            Skinned | Morphed | SkinnedSpheres => {
                self.add_creatures(&mut stage, random, layout, detail);
            }
            Room => add_walls(&mut stage, random, layout),
            Thin => add_pipes(&mut stage, random, layout, detail),
            Coplanar => add_sheets(&mut stage, random, layout, detail),
            _ => {
                self.add_rigs(&mut stage, random, layout, detail);
                if matches!(self, Mirrored | Sheared | Singular | FarInstances | Tiny | Huge) {
                    self.add_creatures(&mut stage, random, layout, 1);
                }
            }
        }
        stage
    }

    pub(super) fn has_only_spheres(self) -> bool {
        matches!(self, SpheresOnly | SkinnedSpheres)
    }

    /// Without triangles there is no layout, so that chooses the number of spheres.
    fn style(self, baker: Baker<'_>, layout: Layout) -> Baker<'_> {
        match layout {
            _ if !self.has_only_spheres() => baker.layout(layout),
            Layout::Fast => baker.spheres_only(),
            _ => baker.spheres(2).spheres_only(),
        }
    }

    fn transform(self, random: &mut Random, reach: f32) -> Affine3 {
        let (solid, turn) = (solid_transform(random, reach), Affine3::from_mat3(random.rotation()));
        match self {
            Mirrored => solid * scale(-1.0, 1.0, 1.0),
            Sheared => solid * scale(1.5, 1.0, [0.3, 0.05, 0.02, 0.002][random.below(4)]) * turn,
            Singular if random.below(3) > 0 => solid * scale(1.0, 0.0, 1.0),
            _ => solid,
        }
    }

    fn place(self, random: &mut Random) -> Affine3 {
        let frame = Affine3::from_translation(self.center());
        frame * Affine3::from_scale(Vec3::splat(self.size())) * self.transform(random, 2.0)
    }

    fn add_rigs(self, stage: &mut Stage, random: &mut Random, layout: Layout, detail: usize) {
        let meshes = vec![Mesh::cube().map(|p| p * 0.7), Mesh::blob(40 * detail), square()];
        let bone = |mesh| Bone {
            parent: None,
            local: self.transform(random, 1.5),
            meshes: mesh..mesh + 1,
        };
        let many = Rig { bones: (0..3).map(bone).collect(), meshes };
        for rig in [many, Rig::of(Mesh::blob(60 * detail))] {
            for _ in 0..INSTANCES / 2 {
                let place = self.place(random);
                if self == FarVertices {
                    // Each part is baked where it stands.
                    let placed = |bone: &Bone| {
                        let mesh = rig.meshes[bone.meshes.start as usize].clone();
                        mesh.map(|p| (place * bone.local).transform_point3(p))
                    };
                    let meshes: Vec<_> = rig.bones.iter().map(placed).collect();
                    let data: Vec<_> = meshes.iter().map(Mesh::data).collect();
                    let model = baked(Baker::new(&data).layout(layout));
                    stage.scene.insert(model, Affine3::IDENTITY).unwrap();
                    continue;
                }
                let model = rig.bake(|baker| self.style(baker, layout));
                let id = stage.scene.insert(model, place).unwrap();
                if self == Posed {
                    stage.scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
                    let local = any_transform(random, 2.0);
                    stage.scene.pose(id, |pose| pose.set_local(NodeId(0), local)).unwrap();
                }
            }
        }
    }

    fn add_creatures(self, stage: &mut Stage, random: &mut Random, layout: Layout, detail: usize) {
        let mut limb = Limb::new(3, 5 * detail as u32, 5);
        if self == Morphed {
            (limb.joints, limb.weights) = (Vec::new(), Vec::new());
        }
        let mut creature = Creature::new(random, limb, if self == Skinned { 0 } else { 2 });
        let model = creature.bake(|baker| self.style(baker, layout));
        for _ in 0..if matches!(self, Skinned | Morphed | SkinnedSpheres) { INSTANCES } else { 1 } {
            creature.contort(random);
            if self == Mirrored && random.below(2) == 0 {
                creature.locals[0] *= scale(-1.0, 1.0, 1.0);
            }
            stage.add_creature(model, self.place(random), &creature);
        }
    }
}

/// They are 50 long and about 0.01 wide, and askew in their own space.
fn add_pipes(stage: &mut Stage, random: &mut Random, layout: Layout, detail: usize) {
    for nth in 0..INSTANCES {
        let (turn, middle) = (random.rotation(), random.in_cube(0.05));
        let size = Vec3::new(random.between(0.002, 0.03), 75.0, 0.005);
        let mesh = Mesh::uv_sphere(2, 6 * detail as u32).map(|p| {
            turn * (p.clamp(-Vec3::ONE.with_y(0.3), Vec3::ONE.with_y(0.3)) * size) + middle
        });
        let turn = if nth % 2 == 0 { Mat3::IDENTITY } else { random.rotation() };
        stage.scene.insert(model_of(&mesh, layout), Affine3::from_mat3(turn)).unwrap();
    }
}

/// Boxes 200 long, none nearer to the origin than the eye can be.
fn add_walls(stage: &mut Stage, random: &mut Random, layout: Layout) {
    let model = model_of(&Mesh::cube().divided(), layout);
    for _ in 0..INSTANCES {
        let size = scale(100.0, random.between(1.0, 30.0), 0.5);
        let place = Affine3::from_mat3(random.rotation()) * shift(40.0, 0.0, 11.0) * size;
        stage.scene.insert(model, place).unwrap();
    }
}

/// They overlap in one plane, and so do the triangles of the last.
fn add_sheets(stage: &mut Stage, random: &mut Random, layout: Layout, detail: usize) {
    let turn = if random.below(2) == 0 { Mat3::IDENTITY } else { random.rotation() };
    let shard = |_| [(); 3].map(|()| random.in_cube(3.0).with_z(0.0));
    let (shards, grid) = (soup((0..4 + detail).map(shard)), square().divided().divided());
    let twin = shift(0.3, 0.2, 0.0) * scale(2.0, 2.0, 1.0);
    let places = [twin, twin, shift(-1.0, 0.5, 0.0) * scale(3.0, 1.0, -1.0), Affine3::IDENTITY];
    for (mesh, place) in [&grid, &grid, &square(), &shards].into_iter().zip(places) {
        stage.scene.insert(model_of(mesh, layout), Affine3::from_mat3(turn) * place).unwrap();
    }
}
