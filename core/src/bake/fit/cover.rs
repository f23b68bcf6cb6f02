//! Which sphere a triangle belongs to, and the passes that leave no triangle out.

use glam::Vec3;

use super::{
    mesh::{Mesh, Triangle},
    table::Spheres,
};
use crate::geometry::{
    Sphere,
    enclose::{distance_squared, radius_reaching},
};

/// The sphere that must grow least to contain a triangle.
#[derive(Clone, Copy)]
pub(super) struct Claim {
    pub(super) owner: usize,
    /// By how much it must grow: not positive if it contains the triangle already.
    pub(super) gap: f32,
}

/// Finds a triangle's sphere. That takes a single test if the sphere at `guess` contains it.
#[inline]
pub(super) fn claim(spheres: &Spheres, triangle: &Triangle, guess: usize) -> Claim {
    let gap = spheres.get(guess).map_or(f32::INFINITY, |sphere| gap(sphere, triangle));
    let claim = Claim { owner: guess, gap };
    if gap > 0.0 { best_claim(spheres, triangle, claim) } else { claim }
}

fn best_claim(spheres: &Spheres, triangle: &Triangle, mut best: Claim) -> Claim {
    for (owner, sphere) in spheres.iter().enumerate() {
        // One corner is enough to rule out most spheres.
        let reach = sphere.radius + best.gap;
        if triangle[0].distance_squared(sphere.center) < reach * reach {
            let gap = gap(sphere, triangle);
            if gap < best.gap {
                best = Claim { owner, gap };
            }
            if gap <= 0.0 {
                break;
            }
        }
    }
    best
}

#[inline]
fn gap(sphere: Sphere, triangle: &Triangle) -> f32 {
    let [a, b, c] = triangle;
    let to = |corner: &Vec3| corner.distance_squared(sphere.center);
    let farthest = larger(larger(to(a), to(b)), to(c));
    if farthest <= sphere.radius * sphere.radius {
        0.0
    } else {
        libm::sqrtf(farthest) - sphere.radius
    }
}

#[inline]
pub(super) fn larger(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// Gives every triangle an owner, and grows the spheres to contain their triangles, up to rounding.
pub(super) fn assign(mesh: &Mesh, spheres: &mut Spheres, owners: &mut [u32]) {
    let mut previous = 0;
    for (index, slot) in (0..mesh.count()).zip(owners) {
        let Claim { owner, gap } = claim(spheres, &mesh.unit_triangle(index), previous);
        if gap > 0.0 {
            spheres.update(owner, |sphere| sphere.radius += gap);
        }
        *slot = owner as u32;
        previous = owner;
    }
}

/// Emits the spheres that own triangles, in the mesh's own space, and renumbers the owners to match.
///
/// Each radius is measured afresh from the rounded centre, so no error of the search reaches it.
/// `spare` holds a word for each sphere.
pub(super) fn emit_exact(
    mesh: &Mesh,
    spheres: &Spheres,
    owners: &mut [u32],
    spare: &mut [u32],
    emit: &mut dyn FnMut(Sphere),
) {
    const UNUSED: u32 = (-1.0_f32).to_bits();

    let radii = spare;
    radii.fill(UNUSED);
    for (index, &owner) in (0..mesh.count()).zip(&*owners) {
        if let (Some(sphere), Some(radius)) =
            (spheres.get(owner as usize), radii.get_mut(owner as usize))
        {
            let needed =
                exact_radius(mesh.source_point(sphere.center), mesh.source_triangle(index));
            *radius = larger(needed, f32::from_bits(*radius)).to_bits();
        }
    }

    // Once a sphere is emitted, its word holds its position instead of its radius.
    let used = spheres.iter().zip(radii.iter_mut()).filter(|(_, radius)| **radius != UNUSED);
    for ((sphere, word), position) in used.zip(0..) {
        emit(Sphere { center: mesh.source_point(sphere.center), radius: f32::from_bits(*word) });
        *word = position;
    }
    let positions = radii;
    for owner in owners {
        *owner = positions.get(*owner as usize).copied().unwrap_or_default();
    }
}

fn exact_radius(center: Vec3, triangle: Triangle) -> f32 {
    let distances = triangle.into_iter().map(|corner| distance_squared(center, corner));
    radius_reaching(distances.fold(0.0, |a, b| if a > b { a } else { b }))
}
