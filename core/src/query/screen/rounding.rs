//! The error bound of a part's points in the world.

use glam::Vec3;

use crate::geometry::Aabb;
use crate::geometry::float::{ROUNDING, magnitude, max};
use crate::model::Part;

/// How far rounding may move any point of a part in the world, on its way through the transforms.
#[inline(never)]
pub(super) fn rounding(part: &Part<'_>) -> f32 {
    rounding_within(part, &part.bounds())
}

/// The same for those of its triangles that are in a box of the world.
#[inline(never)]
pub(super) fn rounding_within(part: &Part<'_>, bounds: &Aabb) -> f32 {
    let reach = |from: Vec3| max(magnitude(bounds.min - from), magnitude(bounds.max - from));
    let [own, instance] =
        [part.transform(), part.model.to_world.forward()].map(|it| it.translation);
    ROUNDING * (0.25 * reach(Vec3::ZERO) + max(reach(own), reach(instance)))
}
