//! Rays that are cast together get the hits that each gets alone.

use glam::{Affine3, Mat3, Vec3};
use raypick_core::{Baker, FixedScene, Model, PACKET, Ray};
use raypick_testkit::{Mesh, Random, bake};

/// Compares the two ways on a scene of one mesh, and returns the number of hits.
fn compare(mesh: &Mesh, place: Affine3, packets: impl Iterator<Item = [Ray; PACKET]>) -> usize {
    let (model, mut scene) = (bake(Baker::new(&[mesh.data()])).unwrap(), FixedScene::<1>::new());
    scene.insert(Model::from_bytes(model.as_bytes()).unwrap(), place).unwrap();
    let hits_of = |rays: [Ray; PACKET]| {
        let mut hits = [None; PACKET];
        scene.pick_packet(&rays, &mut hits);
        assert_eq!(hits, rays.map(|ray| scene.pick(ray)), "{rays:?}");
        hits.iter().flatten().count()
    };
    packets.map(hits_of).sum()
}

/// From about one eye to about one point, with now and then a ray of a shorter range, or of none.
fn bundle(random: &mut Random, eye: Vec3, target: Vec3, spread: f32) -> [Ray; PACKET] {
    let (distance, apart) = (eye.distance(target), spread * random.below(2) as f32);
    [(); PACKET].map(|()| {
        let origin = eye + random.in_cube(apart);
        let ray = Ray::new(origin, target + random.in_cube(spread) - origin).unwrap();
        match random.below(8) {
            0 => {
                ray.within(random.between(0.0, 2.0) * distance, random.between(0.5, 2.0) * distance)
            }
            _ => ray,
        }
    })
}

#[test]
fn from_any_distance_and_through_any_transform() {
    let mut random = Random(1);
    let scaled = |scale: [f32; 3], random: &mut Random| {
        let matrix = random.rotation() * Mat3::from_diagonal(scale.into());
        Affine3::from_mat3_translation(matrix, random.in_cube(3.0))
    };
    for mesh in [Mesh::blob(3000), Mesh::washer(64)] {
        let scales = [[1.0; 3], [-2.0, 0.5, 1.0], [1.0, 0.0, 1.0]];
        let places = scales.map(|scale| scaled(scale, &mut random));
        for place in places.into_iter().chain([Affine3::IDENTITY]) {
            let packets = (0..300).map(|nth| {
                let target = place.transform_point3(random.in_box(&mesh.bounds()));
                let eye = target + random.direction() * [0.2, 3.0, 1e4][nth % 3];
                let spread = [1e-6, 1e-3, 0.02, 0.1, 1.0][nth % 5];
                bundle(&mut random, eye, target, spread)
            });
            assert!(compare(&mesh, place, packets) > 500);
        }
    }
}

#[test]
fn along_the_axes_onto_edges_and_vertices() {
    let mesh = Mesh::cube().divided().divided().divided();
    let (low, step) = (mesh.bounds().min, mesh.bounds().size() / 64.0);
    let squares = (0..6).flat_map(|way| (0..17 * 17).map(move |square| (way, square)));
    let packets = squares.map(|(way, square): (usize, usize)| {
        std::array::from_fn(|nth| {
            let (axis, sign) = (way % 3, if way < 3 { 1.0 } else { -1.0 });
            // Zeros of both signs are one direction.
            let (mut cell, mut direction) = (Vec3::ZERO, Vec3::splat([0.0, -0.0][nth % 2]));
            cell[(axis + 1) % 3] = (square % 17 * 4 + nth % 4) as f32 - 1.0;
            cell[(axis + 2) % 3] = (square / 17 * 4 + nth / 4) as f32 - 1.0;
            (cell[axis], direction[axis]) = (32.0 - 64.0 * sign, sign);
            Ray::new(low + cell * step, direction).unwrap()
        })
    });
    assert_eq!(compare(&mesh, Affine3::IDENTITY, packets), 6 * 65 * 65);
}

#[test]
fn a_ray_that_overflows_spoils_no_other() {
    let turn = Mat3::from_cols_array(&[2.0, 2.0, -1.0, -1.0, 2.0, 2.0, 2.0, -1.0, 2.0]);
    let rays = std::array::from_fn(|nth| {
        let origin = match nth {
            ..8 => [0.001 * nth as f32, 0.0, 5.0],
            8 => [3e38; 3],
            _ => [1.0, 0.0, 5.0],
        };
        Ray::new(origin, Vec3::NEG_Z).unwrap()
    });
    let place = Affine3::from_mat3(turn * (0.1 / 3.0));
    assert_eq!(compare(&Mesh::blob(300), place, [rays].into_iter()), 8);
}
