//! Any, closest and all hits, with every rule, on both layouts and every kernel.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Baker, Hit, InstanceId, Kernel, Layout, NodeData, NodeId, Plane, Query, Ray, Side,
};
use raypick_testkit::{Mesh, Random};

use crate::support::reference::{Crossing, Line};
use crate::support::rig::{Rig, any_transform};
use crate::support::stage::Stage;
use crate::support::*;

#[test]
fn a_large_mesh_agrees_with_brute_force() {
    let (mut random, rays) = (Random(1), effort(1500));
    let rig = Rig::of(Mesh::blob(effort(6000)));
    for layout in LAYOUTS {
        let mut stage = Stage::empty(layout);
        stage.add(rig.bake(|baker| baker.layout(layout)), Affine3::IDENTITY, |id| rig.faces(id));
        let mut grazing = CloseCalls::default();
        assert!(stage.check_rays(&mut random, rays, &mut grazing) > rays / 2);
        grazing.assert_at_most_percent(25);
    }
}

#[test]
fn overlapping_triangles_of_every_size_agree_with_brute_force() {
    let (mut random, rays) = (Random(2), effort(1000));
    let shard = |nth: i32| {
        let center = random.in_cube(3.0);
        [(); 3].map(|()| center + random.in_cube(3.0 / (1 << (nth % 7)) as f32))
    };
    let rig = Rig::of(soup((0..700).map(shard)));
    for layout in LAYOUTS {
        let mut stage = Stage::empty(layout);
        stage.add(rig.bake(|baker| baker.layout(layout)), Affine3::IDENTITY, |id| rig.faces(id));
        let mut grazing = CloseCalls::default();
        assert!(stage.check_rays(&mut random, rays, &mut grazing) > rays / 2);
        grazing.assert_at_most_percent(12);
    }
}

#[test]
fn scenes_agree_with_brute_force() {
    let (mut random, mut grazing) = (Random(3), CloseCalls::default());
    for layout in LAYOUTS.repeat(effort(16)) {
        let stage = Stage::random(&mut random, layout);
        assert!(stage.check_rays(&mut random, 200, &mut grazing) > 100);
    }
    grazing.assert_at_most_percent(7);
}

#[test]
fn rules_agree_with_brute_force_alone_and_together() {
    let (mut random, mut grazing) = (Random(4), CloseCalls::default());
    let layer = |id: InstanceId| 1 << (id.index() % 3 * 15);
    let odd = |hit: &Hit| hit.triangle.is_some_and(|triangle| triangle % 2 == 1);
    for layout in LAYOUTS.repeat(effort(8)) {
        let (mut stage, mut kept) = (Stage::random(&mut random, layout), 0);
        for id in stage.scene.instances().map(|instance| instance.id()).collect::<Vec<_>>() {
            stage.scene.set_layers(id, layer(id)).unwrap();
        }
        for rules in (0..32).cycle().take(320) {
            let [range, layers, cull, clip, filter] = [1, 2, 4, 8, 16].map(|bit| rules & bit != 0);
            let ray = stage.aim(&mut random);
            let (mut query, mut line) = (Query::new(ray), Line::from(ray));
            if range {
                let (start, end) = (random.between(0.0, 4.0), random.between(4.0, 12.0));
                (query, line.start, line.end) =
                    (query.within(start, end), start.into(), end.into());
            }
            let planes =
                [(); 2].map(|()| Plane::new(random.in_cube(4.0), random.direction()).unwrap());
            let planes = if clip { &planes[..] } else { &[] };
            let mask = if layers { 1 << 30 | 1 } else { u32::MAX };
            query = query.clip_planes(planes).layers(mask);
            query = if cull { query.cull_back() } else { query };
            query = if filter { query.filter(&odd) } else { query };

            let hits = all_hits(&stage.scene, query);
            let Some(mut crossings) = grazing.judged(stage.reference.cross(&line, planes)) else {
                continue;
            };
            crossings.retain(|Crossing { face, side, .. }| {
                layer(face.part.0) & mask != 0
                    && (!cull || *side == Side::Front)
                    && (!filter || face.triangle % 2 == 1)
            });
            stage.reference.assert_same(&hits, &crossings);
            kept += hits.len();
        }
        assert!(kept > 150, "{kept}");
    }
    grazing.assert_at_most_percent(4);
}

#[test]
fn a_short_buffer_keeps_the_nearest_and_says_so() {
    let (mut random, mut overflows) = (Random(5), 0);
    for layout in LAYOUTS {
        let stage = Stage::random(&mut random, layout);
        for _ in 0..effort(400) {
            let ray = stage.aim(&mut random);
            let all = all_hits(&stage.scene, ray);
            for kernel in Kernel::available() {
                let mut buffer = vec![Hit::EMPTY; random.below(all.len() + 2)];
                let room = buffer.len();
                let hits = stage.scene.pick_all(Query::new(ray).kernel(kernel), &mut buffer);
                assert_eq!(*hits, all[..room.min(all.len())]);
                assert_eq!(hits.overflowed(), all.len() > room);
                overflows += usize::from(hits.overflowed());
            }
        }
    }
    assert!(overflows > effort(400));
}

#[test]
fn a_model_alone_gives_the_hit_that_a_scene_does() {
    let (mut random, mut found) = (Random(6), 0);
    let rig = Rig::random(&mut random, 12);
    for model in LAYOUTS.map(|layout| rig.bake(|baker| baker.layout(layout))) {
        for transform in
            (0..effort(200)).map(|_| any_transform(&mut random, 1.0)).collect::<Vec<_>>()
        {
            let ray = Ray::new(random.in_cube(0.5) + Vec3::Z * 9.0, Vec3::NEG_Z).unwrap();
            let alone = [model.pick(ray), model.pick_at(transform, ray).unwrap()];
            for (alone, transform) in alone.into_iter().zip([Affine3::IDENTITY, transform]) {
                let mut in_scene = scene_of(model, &[transform]).pick(ray);
                in_scene.iter_mut().for_each(|hit| hit.instance = InstanceId::NONE);
                assert_eq!(alone, in_scene);
                found += usize::from(alone.is_some());
            }
        }
    }
    assert!(found > effort(200));
}

#[test]
fn both_ends_of_a_range_count_to_the_bit() {
    let (mut random, mut found) = (Random(7), 0);
    for layout in LAYOUTS.repeat(2) {
        let stage = Stage::random(&mut random, layout);
        for _ in 0..effort(200) {
            let ray = stage.aim(&mut random);
            for hit in all_hits(&stage.scene, ray) {
                let has =
                    |start, end| all_hits(&stage.scene, ray.within(start, end)).contains(&hit);
                assert!(has(hit.distance, hit.distance), "{hit:?}");
                assert!(!has(0.0, hit.distance.next_down()) && !has(hit.distance.next_up(), 99.0));
                found += 1;
            }
        }
    }
    assert!(found > effort(800));
}

#[test]
fn ties_go_to_the_lowest_instance_node_primitive_and_triangle() {
    let triangle = square().triangles().next().unwrap().corners;
    let copies = soup([triangle; 11]);
    let meshes = [copies.data(), copies.data()];
    let nodes = [NodeData::new("").meshes(0..2).parent(NodeId(1)), NodeData::new("").meshes(0..2)];
    for layout in LAYOUTS {
        let model = baked(Baker::new(&meshes).nodes(&nodes).layout(layout));
        let hits = all_hits(&scene_of(model, &[Affine3::IDENTITY; 2]), down(0.5, -0.25));
        let found =
            hits.iter().map(|hit| (hit.instance.index(), hit.node.0, hit.primitive, hit.triangle));
        let expected =
            (0..88).map(|n: u32| (n as usize / 44, n / 22 % 2, n / 11 % 2, Some(n % 11)));
        assert!(found.eq(expected), "{hits:#?}");
    }
}

#[test]
fn a_shared_edge_or_vertex_is_one_crossing_of_the_lowest_triangle() {
    let cube = Mesh::cube().divided();
    let scene = scene_of(model_of(&cube, Layout::Fast), &[Affine3::IDENTITY]);
    for ray in [down(0.0, 0.0), down(0.25, 0.25), down(0.0, 0.5), down(-0.5, 0.0)] {
        let lowest = |distance| cube.triangles().position(|t| t.intersect(&ray) == Some(distance));
        let hits = all_hits(&scene, ray);
        let found: Vec<_> =
            hits.iter().map(|hit| (hit.distance, hit.triangle.map(|t| t as usize))).collect();
        assert_eq!(found, [(9.0, lowest(9.0)), (11.0, lowest(11.0))]);
        assert!(hits.iter().all(|hit| hit.barycentric.min_element() == 0.0));
        // Merged crossings take one place in a buffer.
        assert!(!scene.pick_all(ray, &mut [Hit::EMPTY; 2]).overflowed());
    }
}

#[test]
fn a_ray_parallel_to_a_clip_plane_is_kept_or_lost_whole() {
    let scene = scene_of(model_of(&square(), Layout::Fast), &[Affine3::IDENTITY]);
    let planes = [Plane::new(Vec3::ZERO, Vec3::X).unwrap()];
    let count = |x| all_hits(&scene, Query::new(down(x, 0.5)).clip_planes(&planes)).len();
    assert_eq!([-0.25, 0.0, 0.25].map(count), [0, 1, 1]);
}

#[test]
fn the_best_kernel_is_one_of_several() {
    let names: Vec<_> = Kernel::available().map(Kernel::name).collect();
    assert!(names.contains(&Kernel::best().name()));
    if option_env!("RAYPICK_SIMD") == Some("0") {
        return assert_eq!(names, ["small"]);
    }
    assert!(names.starts_with(&["small"]) && names.contains(&"plain"), "{names:?}");
    assert_eq!(names.contains(&"sse2"), cfg!(target_feature = "sse2"));
    assert_eq!(
        names.contains(&"neon"),
        cfg!(all(target_arch = "aarch64", target_endian = "little"))
    );
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") {
        assert_eq!(Kernel::best().name(), "avx2");
    }
}
