//! What every kernel does.

use glam::Vec3A;

use crate::bvh::BoxTest;
use crate::geometry::float::{ROUNDING, TRANSFORM_ROUNDING};
use crate::geometry::{AlignedRay, Intersection};
use crate::mesh::{Leaf, TriangleTree, compact};

/// The box of an instance or a part is grown by this share of the distance to its far corner, as
/// if the ray were a cone. That covers the way through inverse transforms to what is inside.
pub(super) const CONE_SLOPE: f32 = TRANSFORM_ROUNDING + ROUNDING;

/// Is given the triangles that a ray meets within range.
pub(crate) trait Intersections {
    fn start(&self) -> f32;
    /// Shrinks as hits are found, and is negative when nothing more is wanted.
    fn end(&self) -> f32;

    /// Whether a distance is in range. One that has overflowed is not.
    #[inline(always)]
    fn admits(&self, distance: f32) -> bool {
        // Distances are never −0.0, so their bits are in order.
        let end = (self.end().to_bits() as i32).min(f32::MAX.to_bits() as i32);
        (self.start().to_bits() as i32..=end).contains(&(distance.to_bits() as i32))
    }

    /// Whether nearer triangles should come first, as they may rule out the rest.
    #[inline(always)]
    fn is_ordered(&self) -> bool {
        true
    }

    /// If not, it may be given zero.
    #[inline(always)]
    fn needs_normal(&self) -> bool {
        true
    }

    /// `normal` is that of the front, at any length.
    fn add(&mut self, id: u32, intersection: &Intersection, normal: Vec3A);
}

pub(crate) trait RayKernel: Copy {
    type ConeTest: BoxTest;

    /// The test for the boxes of instances and parts.
    fn cone_test(self, ray: &AlignedRay, start: f32) -> Self::ConeTest;

    /// Finds the triangles that a ray meets, roughly nearest first.
    fn intersect(self, tree: &impl TriangleTree, ray: &AlignedRay, found: impl Intersections);

    /// The same for a ray in the space of a compact mesh, whose triangles are tested on its grid.
    fn intersect_compact(
        self,
        tree: &compact::Tree<'_>,
        ray: &AlignedRay,
        found: impl Intersections,
    );

    /// Does some work in a function of its own, in which this kernel can run.
    fn out_of_line(self, work: impl FnOnce());
}

/// Hands over a triangle that the ray's line meets, if that is in range and it has a front.
#[inline(always)]
pub(super) fn add_triangle(
    leaf: &impl Leaf,
    (lane, corners): (usize, [Vec3A; 3]),
    intersection: &Intersection,
    found: &mut impl Intersections,
) {
    if !found.admits(intersection.distance) {
        return;
    }
    let normal = match leaf.has_area() && !found.needs_normal() {
        true => Some(Vec3A::ZERO),
        false => leaf.perpendicular(corners),
    };
    if let Some(normal) = normal.or_else(|| leaf.seals(lane).then_some(Vec3A::ZERO)) {
        let is_mirrored = leaf.is_mirrored(lane);
        let turned = Intersection { front: intersection.front != is_mirrored, ..*intersection };
        found.add(leaf.id(lane), &turned, if is_mirrored { -normal } else { normal });
    }
}
