//! Where an instance is, and what follows from that: an inverse, a box, and room for its spheres.

use glam::{Affine3, Affine3A, Vec3, Vec4};

use super::tree::Member;
use crate::geometry::float::{ROUNDING, magnitude, max};
use crate::geometry::{Aabb, Sphere, Transform};
use crate::model::Posed;

/// All of an instance that a move changes or needs.
#[derive(Clone)]
pub(super) struct Location {
    pub(super) to_world: [u8; Transform::LEN],
    pub(super) member: Member,
    /// For a [batch](super::batch) of moves: the middle of the model's box; how far its spheres reach
    /// from some point of its cover, or NaN if it is empty or has only spheres; and half the box's size.
    shape: [f32; 7 * cfg!(simd) as usize],
}

impl Location {
    pub(super) const NEW: Self =
        Self { to_world: *Transform::IDENTITY.0, member: Member::NEW, shape: [0.0; _] };

    /// Puts a model somewhere, and returns its box. `overhang` grows to that of its spheres.
    #[inline(never)]
    pub(super) fn place(
        &mut self,
        model: &Posed<'_>,
        transform: &Affine3,
        overhang: &mut f32,
    ) -> Aabb {
        let transform = &Affine3A::from(*transform);
        Transform::write(&mut self.to_world, transform);
        let mut bounds = model.placed(Transform(&self.to_world)).bounds_after(transform);
        let mut reach = if bounds.is_empty() { f32::NAN } else { 0.0 };
        if cfg!(feature = "spheres") && !bounds.is_empty() {
            let sphere = model.pose().bounding_sphere();
            if model.has_only_spheres() {
                // With room for the margins that a ray gives to spheres.
                let Sphere { center, radius } = sphere.roughly_transformed(transform);
                (bounds, reach) = (Aabb::around(center, Vec3::splat(radius)).padded(), f32::NAN);
            } else {
                reach = sphere.radius + model.pose().distance_to_cover(sphere.center);
                reach += ROUNDING * magnitude(sphere.center);
                *overhang = max(overhang_of(reach, transform, &bounds), *overhang);
            }
        }
        if let Some(shape) = self.shape.first_chunk_mut() {
            let local = model.pose().bounds();
            let (center, half) = (local.center(), local.size() * 0.5);
            *shape = [center.x, center.y, center.z, reach, half.x, half.y, half.z];
        }
        bounds.or_empty()
    }

    /// Four numbers of the shape, from the `first` on.
    #[inline(always)]
    pub(super) fn shape(&self, first: usize) -> Vec4 {
        self.shape.get(first..).and_then(<[f32]>::first_chunk).copied().unwrap_or_default().into()
    }
}

/// As a share of the longest side of `bounds`, with some to spare for the next moves.
fn overhang_of(reach: f32, transform: &Affine3A, bounds: &Aabb) -> f32 {
    let linear = Affine3A::from_mat3(transform.matrix3.into());
    let reach = Sphere::new(Vec3::ZERO, reach).roughly_transformed(&linear).radius;
    let share = 1.02 * reach / magnitude(bounds.size());
    if share.is_finite() { share } else { 0.0 }
}

/// Whether a box has moved by more than its own size.
#[inline(always)]
pub(super) fn has_jumped(old: &Aabb, new: &Aabb) -> bool {
    magnitude(new.min - old.min) > magnitude(new.size())
}
