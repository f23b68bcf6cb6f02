//! A skinned model of 19 joints and 4,672 triangles.

use criterion::Criterion;
use raypick::glam::{Affine3, Vec3};
use raypick::{Aabb, NodeId, Ray, Scene};
use raypick_testkit::{Limb, Random};

use crate::inputs::cycle;

pub(crate) fn run(criterion: &mut Criterion) {
    let (limb, mut random) = (Limb::new(19, 73, 32), Random(4));
    let (mut skinning, mut scene) = (limb.skinning(), Scene::new());
    let id = scene.insert(limb.with_baker(raypick::bake).unwrap(), Affine3::IDENTITY).unwrap();

    // Each pose has a ray at its surface, since a miss costs next to nothing.
    let frame = |_| {
        let locals = limb.bent(&mut random, 0.4);
        let vertices: Vec<_> = skinning.apply(&locals).collect();
        let origin = random.ray_at(&Aabb::from_points(vertices.iter().copied())).origin();
        let corners = limb.mesh.indices[random.below(limb.mesh.indices.len())];
        let target = corners.iter().map(|index| vertices[*index as usize]).sum::<Vec3>() / 3.0;
        (locals, Ray::new(origin, target - origin).unwrap())
    };
    let frames: Vec<_> = (0..4096).map(frame).collect();
    let set_pose = |scene: &mut Scene, locals: &[Affine3]| {
        let mut bones = (0..).map(NodeId).zip(locals);
        scene
            .pose(id, |pose| bones.try_for_each(|(bone, local)| pose.set_local(bone, *local)))
            .unwrap();
    };

    let mut group = criterion.benchmark_group("skin");
    group.bench_function("pose", |b| cycle(b, &frames, |(locals, _)| set_pose(&mut scene, locals)));
    group.bench_function("pose and pick", |b| {
        cycle(b, &frames, |(locals, ray)| {
            set_pose(&mut scene, locals);
            scene.pick(*ray)
        });
    });
    let mut vertices = Vec::new();
    group.bench_function("baseline: skin every vertex", |b| {
        cycle(b, &frames, |(locals, _)| {
            vertices.clear();
            vertices.extend(skinning.apply(locals));
            std::hint::black_box(&vertices);
        });
    });
}
