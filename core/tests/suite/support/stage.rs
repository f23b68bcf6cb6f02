//! A scene together with its reference.

use glam::{Affine3, Vec3};
use raypick_core::{Baker, FixedScene, InstanceId, Layout, NodeId, Ray};
use raypick_testkit::{Limb, Mesh, Random};

use super::CloseCalls;
use super::reference::{Face, Line, Reference};
use super::rig::{Rig, any_transform, precise, solid_transform};
use super::skin::Creature;
use super::{Baked, all_hits, pose_buffer};

pub(crate) struct Stage {
    pub(crate) scene: FixedScene<'static, 160>,
    pub(crate) reference: Reference,
}

impl Stage {
    /// For models and distances of some ten units.
    pub(crate) fn empty(layout: Layout) -> Self {
        let slack = if layout == Layout::Fast { 5e-5 } else { 4e-4 };
        Self { scene: FixedScene::new(), reference: Reference { faces: Vec::new(), slack } }
    }

    /// A dozen instances around the origin: simple, of many parts, posed and skinned.
    pub(crate) fn random(random: &mut Random, layout: Layout) -> Self {
        Self::random_with(random, layout, |baker| baker)
    }

    pub(crate) fn random_with(
        random: &mut Random,
        layout: Layout,
        style: impl Fn(Baker<'_>) -> Baker<'_>,
    ) -> Self {
        let mut stage = Self::empty(layout);
        let ball = Rig::of(Mesh::blob(100));
        let model = ball.bake(|baker| style(baker.layout(layout)));
        for _ in 0..8 {
            stage.add(model, any_transform(random, 4.0), |id| ball.faces(id));
        }

        let mut rig = Rig::random(random, 13);
        let model = rig.bake(|baker| style(baker.layout(layout)));
        stage.add(model, any_transform(random, 3.0), |id| rig.faces(id));
        rig.bones.iter_mut().step_by(3).for_each(|bone| bone.local = solid_transform(random, 1.5));
        let id = stage.add(model, solid_transform(random, 3.0), |id| rig.faces(id));
        stage.scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        let mut moved = (0..).zip(&rig.bones).step_by(3);
        stage
            .scene
            .pose(id, |pose| {
                moved.try_for_each(|(node, bone)| pose.set_local(NodeId(node), bone.local))
            })
            .unwrap();

        let mut creature = Creature::new(random, Limb::new(4, 8, 6), 2);
        let model = creature.bake(|baker| style(baker.layout(layout)));
        for _ in 0..2 {
            creature.contort(random);
            stage.add_creature(model, any_transform(random, 3.0), &creature);
        }
        stage
    }

    /// `faces` are in model space.
    pub(crate) fn add(
        &mut self,
        model: Baked,
        transform: Affine3,
        faces: impl FnOnce(InstanceId) -> Vec<Face>,
    ) -> InstanceId {
        let id = self.scene.insert(model, transform).unwrap();
        self.reference
            .faces
            .extend(faces(id).into_iter().map(|face| face.moved(&precise(&transform))));
        id
    }

    pub(crate) fn add_creature(&mut self, model: Baked, transform: Affine3, creature: &Creature) {
        let id = self.add(model, transform, |id| creature.faces(id));
        self.scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
        self.scene.pose(id, |pose| creature.apply(pose)).unwrap();
    }

    /// Takes the reference's corners from the models, so that a compact grid is no longer in doubt.
    pub(crate) fn as_stored(&self) -> Reference {
        let mut faces = Vec::new();
        for instance in self.scene.instances() {
            for part in instance.parts() {
                faces.extend(part.triangles().map(|(triangle, stored)| Face {
                    part: (instance.id(), part.node().0, part.primitive()),
                    triangle,
                    corners: stored.corners.map(|corner| corner.as_dvec3()),
                    mirrored: part.is_mirrored(),
                }));
            }
        }
        Reference { faces, slack: 5e-5 }
    }

    /// A ray towards a point of some face, from outside or from among the models. One in four runs
    /// along an axis, and one in four passes to the side.
    pub(crate) fn aim(&self, random: &mut Random) -> Ray {
        let faces = &self.reference.faces;
        let [a, b, c] = faces[random.below(faces.len())].corners.map(|corner| corner.as_vec3());
        let mut target = a.lerp(b, random.between(0.0, 1.0)).lerp(c, random.between(0.0, 1.0));
        let mut direction = random.direction();
        match random.below(4) {
            0 => direction = Vec3::AXES[random.below(3)] * direction.x.signum(),
            1 => target += random.in_cube(2.0),
            _ => {}
        }
        Ray::new(target - direction * random.between(0.1, 12.0), direction).unwrap()
    }

    /// Holds so many rays against the reference. Returns how many of them clearly hit something.
    #[track_caller]
    pub(crate) fn check_rays(
        &self,
        random: &mut Random,
        rays: usize,
        grazing: &mut CloseCalls,
    ) -> usize {
        let mut hitting = 0;
        for _ in 0..rays {
            let ray = self.aim(random);
            let hits = all_hits(&self.scene, ray);
            if let Some(crossings) = grazing.judged(self.reference.cross(&Line::from(ray), &[])) {
                self.reference.assert_same(&hits, &crossings);
                hitting += usize::from(!hits.is_empty());
            }
        }
        hitting
    }
}
