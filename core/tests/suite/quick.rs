//! The quick bake gives the answers of the full one, whatever the triangles are.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Error, Layout, MeshData, Query, Ray};
use raypick_testkit::{Limb, Mesh, Random, bake};

use crate::support::rig::any_transform;
use crate::support::stage::Stage;
use crate::support::twins::assert_same_on_screen;
use crate::support::*;

/// Meshes that are hard on a grid of cells, or on the packing of leaves.
fn awkward_meshes(random: &mut Random) -> Vec<Mesh> {
    let mut shard = |size: f32| {
        let center = random.in_cube(2.0);
        [(); 3].map(|()| center + random.in_cube(size))
    };
    let shards: Vec<_> = (0..700).map(|_| shard(0.2)).collect();
    let far = [Vec3::X, Vec3::Y, Vec3::Z].map(|axis| Vec3::splat(1e9) + axis * 1e3);
    let ever_smaller = (0..120).map(|nth| shards[nth].map(|p| p * 0.7_f32.powi(nth as i32)));
    let mut degenerate = Mesh::blob(600);
    degenerate.indices.iter_mut().step_by(3).for_each(|three| three[2] = three[0]);
    degenerate.positions.iter_mut().skip(100).take(90).for_each(|p| *p = Vec3::X * p.x);
    let mut unused = Mesh::blob(300);
    unused.positions.push(Vec3::NAN);
    vec![
        square(),
        Mesh::blob(effort(12_000)),
        Mesh::blob(900).map(|p| p.with_z(0.0)),
        soup(shards.iter().copied()),
        soup(shards.iter().copied().chain([far])),
        soup([shards[0]; 100]),
        soup(ever_smaller),
        degenerate,
        unused,
    ]
}

#[test]
fn awkward_meshes_give_the_bits_of_a_full_bake() {
    let (random, mut found) = (&mut Random(1), 0);
    for mesh in awkward_meshes(random) {
        let models = [baked(Baker::new(&[mesh.data()]).quick()), model_of(&mesh, Layout::Fast)];
        let [quick, full] = models.map(|model| {
            let mut triangles: Vec<_> = model.parts().flat_map(|part| part.triangles()).collect();
            triangles.sort_by_key(|(index, _)| *index);
            triangles
        });
        assert!(quick == full);

        for round in 0..effort(8) {
            let transform = if round == 0 { Affine3::IDENTITY } else { any_transform(random, 1.0) };
            let [quick, whole] = models.map(|model| scene_of(model, &[transform]));
            found += assert_same_on_screen([&quick, &whole], random);
            for _ in 0..40 {
                let [a, b, c] = full[random.below(full.len())].1.corners;
                let target = [a, a.midpoint(b), (a + b + c) / 3.0][random.below(3)];
                let direction = random.direction();
                let origin = transform.transform_point3(target) - 5.0 * direction;
                let ray = Ray::new(origin, direction).unwrap();
                let hit = quick.pick(ray);
                assert_eq!(hit, whole.pick(ray));
                assert!(hit.is_none() || quick.pick_any(Query::new(ray).spheres()));
            }
        }
    }
    assert!(found > effort(60), "{found}");
}

#[test]
fn rays_agree_with_brute_force() {
    let (random, mut hitting, mut grazing) = (&mut Random(2), 0, CloseCalls::default());
    for _ in 0..effort(8) {
        let stage = Stage::random_with(random, Layout::Fast, |baker| baker.quick());
        hitting += stage.check_rays(random, 100, &mut grazing);
    }
    assert!(hitting > 40 * effort(8), "{hitting}");
    grazing.assert_at_most_percent(5);
}

#[test]
fn the_bytes_do_not_depend_on_the_order_of_jobs() {
    let mesh = Mesh::blob(effort(80_000));
    let meshes = [mesh.data().dynamic()];
    let baker = Baker::new(&meshes).quick();
    let backwards = baker.threads(|first, second| (second(), first()).0);
    assert!(bake(baker).unwrap().as_bytes() == bake(backwards).unwrap().as_bytes());
}

#[test]
fn what_it_does_not_apply_to_is_baked_as_ever() {
    let (cube, limb) = (Mesh::cube(), Limb::new(3, 4, 4));
    let assert_same = |baker: Baker<'_>| {
        assert!(bake(baker).unwrap().as_bytes() == bake(baker.quick()).unwrap().as_bytes());
    };
    assert_same(Baker::new(&[cube.data()]).layout(Layout::Compact));
    assert_same(Baker::new(&[cube.data()]).spheres(3));
    assert_same(Baker::new(&[cube.data()]).spheres_only());
    assert_same(Baker::new(&[MeshData::new::<f32>(&[])]));
    limb.with_baker_of(limb.data(), assert_same);
}

#[test]
fn bad_input_is_refused_as_ever() {
    let quickly = |mesh: &Mesh| bake(Baker::new(&[mesh.data()]).quick()).err();
    let mut mesh = square();
    mesh.indices[1][2] = 4;
    assert_eq!(quickly(&mesh), Some(Error::IndexOutOfRange { mesh: 0, triangle: 1, index: 4 }));
    for bad in [f32::NAN, f32::NEG_INFINITY, 2e18] {
        let mut mesh = square();
        mesh.positions[2].y = bad;
        assert_eq!(quickly(&mesh), Some(Error::InvalidVertex { mesh: 0, vertex: 2 }));
    }
}
