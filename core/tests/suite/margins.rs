//! Boxes have the margins that they need, whatever else is in the mesh or on its grid.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Layout, NodeData, PartId, Ray};
use raypick_testkit::{Mesh, Random};

use crate::support::*;

fn floor(size: f32) -> [Vec3; 3] {
    [[-1.0, -1.1, -0.9], [1.0, -1.1, -0.9], [0.0, -1.1, 1.0]].map(|at| Vec3::from(at) * size)
}

#[test]
fn a_huge_triangle_does_not_fatten_the_other_boxes_of_its_mesh() {
    let ball = Mesh::icosphere(2);
    let mesh = soup(ball.triangles().map(|triangle| triangle.corners).chain([floor(1e6)]));
    let words: Vec<_> = model_of(&mesh, Layout::Fast)
        .as_bytes()
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(u32::from_le_bytes)
        .collect();
    // From docs/file-format.md.
    let record = &words[words[6 + 2 * 4 + 2] as usize..];
    assert_eq!(record[14], 0);
    let (tree, mut leaves) = (&words[record[6] as usize..], 0);
    for node in tree.chunks(56).take(record[2] as usize) {
        for slot in (0..8).filter(|slot| node[48 + slot] & 1 == 1 && node[48 + slot] != !0) {
            let leaf = &tree[4 * (node[48 + slot] as usize >> 1)..][..24];
            let number = |word: &u32| f64::from(f32::from_bits(*word));
            let margin =
                leaf.iter().map(number).fold(0.0, |most, x| x.abs().max(most)) / 1_048_576.0;
            for (axis, row) in leaf.chunks(8).enumerate() {
                let [low, high] = [0, 8].map(|side| number(&node[16 * axis + side + slot]));
                let least = |gap: &dyn Fn(f64) -> f64| {
                    row.iter().map(number).map(gap).fold(f64::MAX, f64::min)
                };
                for gap in [least(&|x| x - low), least(&|x| high - x)] {
                    assert!((margin..1.25 * margin).contains(&gap), "{gap} for {margin}");
                }
            }
            leaves += 1;
        }
    }
    assert!(leaves > 40, "{leaves}");
}

#[test]
fn rays_from_the_origin_do_not_slip_through_the_vertices_of_a_distant_mesh() {
    // From there, a ray's own margin is zero.
    let mut random = Random(1);
    for _ in 0..effort(20) {
        let center = random.direction() * 300.0;
        let ball = Mesh::icosphere(2).map(|at| at + center);
        let scene = scene_of(model_of(&ball, Layout::Fast), &[Affine3::IDENTITY]);
        for vertex in ball.positions.iter().filter(|at| (**at - center).dot(center) < -100.0) {
            let hits = all_hits(&scene, Ray::new(Vec3::ZERO, *vertex).unwrap());
            assert_close(hits[0].distance, vertex.length(), 1e-3);
        }
    }
}

#[test]
fn the_box_of_a_small_part_leaves_room_for_the_rounding_of_a_large_grid() {
    let (mut random, mut hitting) = (Random(2), 0);
    for _ in 0..effort(20) {
        let (small, large) =
            (Mesh::cube().map(|at| at * 0.1), soup([floor(random.between(500.0, 900.0))]));
        let meshes = [small.data(), large.data()];
        let baker = Baker::new(&meshes).layout(Layout::Compact);
        // The only part of a model is reached with no test of its box.
        let (both, alone) = (baked(baker), baked(baker.nodes(&[NodeData::new("").mesh(0)])));
        let scenes = [
            scene_of(both, &[Affine3::IDENTITY]),
            scene_of(alone, &[Affine3::IDENTITY, shift(0.0, 9.0, 0.0)]),
        ];
        let corners: Vec<_> = alone
            .parts()
            .flat_map(|part| part.triangles())
            .flat_map(|(_, it)| it.corners)
            .collect();
        for _ in 0..200 {
            let (target, direction) =
                (corners[random.below(corners.len())] + random.in_cube(5e-5), random.direction());
            let ray = Ray::new(target - direction * 0.01, direction).unwrap().within(0.0, 1.0);
            let expected = alone.pick(ray).map(|hit| (PartId(0), hit.distance));
            for scene in &scenes {
                assert_eq!(
                    all_hits(scene, ray).first().map(|hit| (hit.part, hit.distance)),
                    expected
                );
            }
            hitting += usize::from(expected.is_some());
        }
    }
    assert!(hitting > 40 * effort(20), "{hitting}");
}
