//! The hot path: a ray against eight boxes or eight triangles at once, written once over [`Lanes`].

mod boxes;
mod packet;
mod triangles;

pub use self::packet::PACKET;
pub(crate) use self::packet::{Packet, PacketIntersections};

use self::boxes::{ConeTest, SlabTest, reciprocal};
use self::triangles::TriangleTest;
use super::ray_kernel::{Intersections, RayKernel};
use crate::bvh::traverse;
use crate::geometry::AlignedRay;
use crate::mesh::{TriangleTree, compact};
use crate::simd::Lanes;

impl<L: Lanes> RayKernel for L {
    type ConeTest = ConeTest<L>;

    #[inline(always)]
    fn cone_test(self, ray: &AlignedRay, start: f32) -> ConeTest<L> {
        ConeTest::new(self, ray, start)
    }

    #[inline(always)]
    fn intersect(self, tree: &impl TriangleTree, ray: &AlignedRay, mut found: impl Intersections) {
        let reciprocal = reciprocal(ray.direction);
        let mut boxes = SlabTest::new(self, ray, reciprocal, tree.unpadded_size(), found.start());
        boxes.is_ordered = found.is_ordered();
        let triangles = TriangleTest::new(self, ray, reciprocal);
        traverse(
            tree,
            &boxes,
            found.end(),
            #[inline(always)]
            |address| {
                if let Some(leaf) = tree.leaf(address) {
                    triangles.intersect(&leaf, &mut found);
                }
                found.end()
            },
        );
    }

    #[inline(always)]
    fn intersect_compact(
        self,
        tree: &compact::Tree<'_>,
        ray: &AlignedRay,
        found: impl Intersections,
    ) {
        self.intersect(tree, &tree.grid().localize_aligned(ray), found);
    }

    #[inline(always)]
    fn out_of_line(self, work: impl FnOnce()) {
        Lanes::out_of_line(self, work);
    }
}
