extern crate std;

use std::{vec, vec::Vec};

use glam::Vec3;

use super::{MAX_SPHERES, fit, mesh::Triangle, random::Random, scratch_words};
use crate::geometry::{Sphere, enclose::distance_squared};

/// The surface `at` over the unit square, in `2 * cells * cells` triangles.
fn surface(cells: u16, at: impl Fn(f32, f32) -> Vec3) -> Vec<Triangle> {
    let at = |i, j| at(f32::from(i) / f32::from(cells), f32::from(j) / f32::from(cells));
    let cell = |i, j| {
        [[at(i, j), at(i + 1, j), at(i, j + 1)], [at(i + 1, j), at(i + 1, j + 1), at(i, j + 1)]]
    };
    (0..cells).flat_map(|i| (0..cells).flat_map(move |j| cell(i, j))).collect()
}

fn torus(cells: u16, ring: f32) -> Vec<Triangle> {
    surface(cells, |u, v| {
        let [(sin_u, cos_u), (sin_v, cos_v)] =
            [u, v].map(|x| libm::sincosf(x * core::f32::consts::TAU));
        Vec3::new(cos_u, sin_u, 0.0) * (ring + 0.3 * cos_v) + Vec3::Z * (0.3 * sin_v)
    })
}

fn square(cells: u16) -> Vec<Triangle> {
    surface(cells, |u, v| Vec3::new(u, v, 0.0))
}

fn moved(mesh: &[Triangle], to: impl Fn(Vec3) -> Vec3) -> Vec<Triangle> {
    mesh.iter().map(|triangle| triangle.map(&to)).collect()
}

/// Fits with the given scratch, and checks all that `fit` promises.
fn fit_with(mesh: &[Triangle], count: usize, scratch: &mut [u32]) -> Vec<Sphere> {
    let (mut spheres, mut owners) =
        (Vec::new(), vec![scratch.first().copied().unwrap_or(9); mesh.len()]);
    fit(&|index| mesh[index as usize], &mut owners, count, scratch, &mut |sphere| {
        spheres.push(sphere);
    });

    assert!(spheres.len() <= count.min(MAX_SPHERES));
    assert!(
        (0..spheres.len() as u32).all(|position| owners.contains(&position)),
        "a sphere is unused"
    );
    for (triangle, &owner) in mesh.iter().zip(&owners) {
        let Sphere { center, radius } = spheres[owner as usize];
        assert!(radius.is_finite());
        assert!(
            triangle
                .iter()
                .all(|&corner| distance_squared(center, corner) <= f64::from(radius).powi(2))
        );
    }
    spheres
}

fn fitted(mesh: &[Triangle], count: usize) -> Vec<Sphere> {
    fit_with(mesh, count, &mut vec![u32::MAX; scratch_words(mesh.len(), count)])
}

/// Of random lines through the ball of radius 2 that hit the spheres, the share that miss the mesh.
fn false_hits(mesh: &[Triangle], spheres: &[Sphere]) -> f32 {
    let mut random = Random::default();
    let (mut hits, mut misses) = (0.0, 0.0);
    while hits < 1000.0 {
        let origin = random.direction() * 2.0;
        let direction = (random.direction() * 2.0 - origin).normalize();
        let pierces = |&[a, b, c]: &Triangle| {
            let sides = [(a, b), (b, c), (c, a)]
                .map(|(p, q)| (p - origin).cross(q - origin).dot(direction));
            sides.iter().all(|&side| side > 0.0) || sides.iter().all(|&side| side < 0.0)
        };
        if spheres
            .iter()
            .any(|sphere| (sphere.center - origin).cross(direction).length() <= sphere.radius)
        {
            hits += 1.0;
            misses += f32::from(!mesh.iter().any(pierces));
        }
    }
    misses / hits
}

#[test]
fn more_spheres_give_fewer_false_hits() {
    let mesh = torus(32, 1.0);
    let shares = [1, 16, 32].map(|count| false_hits(&mesh, &fitted(&mesh, count)));
    assert!(shares[0] > 0.4 && shares[1] < 0.25 && shares[2] < 0.1, "{shares:?}");
}

#[test]
fn an_open_flat_mesh_is_fitted_closely() {
    let mesh = square(24);
    let share = false_hits(&mesh, &fitted(&mesh, 36));
    assert!(share < 0.3, "{share}");
}

#[test]
fn a_stray_triangle_beyond_the_sample_gets_its_own_sphere() {
    let mut mesh = square(80);
    mesh.push([Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner * 0.01 + 5.0));
    let spheres = fitted(&mesh, 5);
    assert!(spheres.iter().all(|sphere| sphere.radius < 0.6), "{spheres:?}");
}

#[test]
fn fewer_triangles_than_spheres_get_one_each() {
    let mesh =
        [Vec3::ZERO, Vec3::X * 20.0, Vec3::Y * 30.0].map(|at| [at, at + Vec3::X, at + Vec3::Y]);
    let spheres = fitted(&mesh, 16);
    assert_eq!(spheres.len(), 3);
    assert!(spheres.iter().all(|sphere| sphere.radius < 0.72), "{spheres:?}");
}

#[test]
fn one_sphere_stays_where_a_set_does_no_better() {
    let ball = torus(16, 0.0);
    for mesh in [ball, square(1)] {
        assert_eq!(fitted(&mesh, 16), fitted(&mesh, 1));
    }
}

#[test]
fn covers_at_any_scale_and_place() {
    for (scale, offset) in [(1e-18, 0.0), (1e18, 0.0), (1.0, 1e5), (1.0, 1e7), (1e-40, 0.0)] {
        let spheres = fitted(&moved(&torus(10, 1.0), |point| point * scale + offset), 8);
        assert!(spheres.len() > 1, "scale {scale}, offset {offset}");
    }
}

#[test]
fn covers_degenerate_meshes() {
    assert_eq!(fitted(&[], 4), []);
    fitted(&[[Vec3::ONE; 3]; 5], 4);
    fitted(&[[Vec3::ZERO; 3], [Vec3::X; 3], [Vec3::Y; 3]], 4);
    fitted(&moved(&square(6), |point| point * Vec3::X), 4);
    fitted(&moved(&square(3), |point| point * 1e38), 4);
}

#[test]
fn the_number_of_spheres_is_capped() {
    assert!(fitted(&square(12), usize::MAX).len() > 64);
    assert!(scratch_words(usize::MAX, usize::MAX) <= 50_000);
}

#[test]
fn short_scratch_gives_the_bounding_sphere() {
    let mesh = square(4);
    assert_eq!(
        fit_with(&mesh, 4, &mut vec![0; scratch_words(mesh.len(), 4) - 1]),
        fitted(&mesh, 1)
    );
}

#[test]
fn a_corner_that_is_not_finite_gives_one_infinite_sphere() {
    let mut radii = Vec::new();
    fit(&|_| [Vec3::NAN; 3], &mut [7; 3], 2, &mut [0; 99], &mut |sphere| radii.push(sphere.radius));
    assert_eq!(radii, [f32::INFINITY]);
}

#[test]
fn bits_are_the_same_on_every_target_and_with_any_scratch() {
    let mesh = surface(48, |u, v| Vec3::new(u, v, 3.0 * (u - 0.5) * (v - 0.5)));
    for litter in [0, 0xdead_beef] {
        let spheres = fit_with(&mesh, 6, &mut vec![litter; scratch_words(mesh.len(), 6) + 3]);
        let words = spheres
            .iter()
            .flat_map(|sphere| sphere.center.to_array().into_iter().chain([sphere.radius]));
        let hash =
            words.fold(0_u32, |hash, word| hash.wrapping_mul(31).wrapping_add(word.to_bits()));
        assert_eq!(hash, 0xffc5_7535);
    }
}
