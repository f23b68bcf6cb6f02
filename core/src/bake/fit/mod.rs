//! Fits a set of spheres to a mesh, so that each triangle lies wholly in one of them.
//!
//! The spheres cover the mesh, so the fewer rays hit them, the fewer hit them falsely. The fit
//! therefore minimises the area of their joint [`outline`], averaged over all directions of view.
//! In the [`descent`], that area presses the spheres in, while the uncovered triangles of a
//! [`sample`] pull them out. A last pass makes the [`cover`] complete and exact.

mod cover;
mod descent;
mod mesh;
mod outline;
mod random;
mod sample;
mod schedule;
mod table;
#[cfg(test)]
mod tests;

use glam::Vec3;

use self::{descent::Descent, mesh::Mesh};
use crate::geometry::Sphere;

/// The most spheres that one mesh gets. The time to fit them grows with the square of their number.
pub(crate) const MAX_SPHERES: usize = 256;

/// A set must cut the outline to this share of the bounding sphere's, or that sphere replaces it.
const WORTHWHILE_AREA: f32 = 0.97;

/// The length of the scratch that [`fit`] needs. It is never above 50,000.
pub(crate) fn scratch_words(triangles: usize, spheres: usize) -> usize {
    Descent::scratch_words(triangles, usable_spheres(triangles, spheres))
}

/// Fits at most `spheres` spheres to the `owners.len()` triangles, and emits each that is used.
///
/// On return, `owners[i]` is the position, in emitted order, of a sphere that contains triangle `i`
/// in exact arithmetic. The result does not depend on what `owners` and `scratch` held.
///
/// The answer is the bounding sphere alone if a set would do no better, or if the scratch is shorter
/// than [`scratch_words`]. If a corner is not finite, neither is that sphere's radius.
pub(crate) fn fit(
    triangle: &dyn Fn(u32) -> [Vec3; 3],
    owners: &mut [u32],
    spheres: usize,
    scratch: &mut [u32],
    emit: &mut dyn FnMut(Sphere),
) {
    if owners.is_empty() {
        return;
    }
    let count = u32::try_from(owners.len()).unwrap_or(u32::MAX);
    let spheres = usable_spheres(owners.len(), spheres);
    let bounds = Sphere::from_points((0..count).flat_map(triangle))
        .ok()
        .unwrap_or(Sphere { center: Vec3::ZERO, radius: f32::INFINITY });

    owners.fill(0);
    if spheres > 1
        && let Some(mesh) = Mesh::new(triangle, count, bounds)
        && let Some(mut descent) = Descent::new(&mesh, spheres, scratch)
    {
        descent.run(&mesh, owners);
        cover::assign(&mesh, &mut descent.spheres, owners);
        if descent.outline.mean_area(&descent.spheres) < WORTHWHILE_AREA {
            return cover::emit_exact(&mesh, &descent.spheres, owners, descent.spare, emit);
        }
        owners.fill(0);
    }
    emit(bounds);
}

/// A sphere is of no use without a triangle of its own.
fn usable_spheres(triangles: usize, spheres: usize) -> usize {
    spheres.min(triangles).min(MAX_SPHERES)
}
