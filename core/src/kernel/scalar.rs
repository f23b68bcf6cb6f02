//! One box or triangle at a time, in floats: for cores without SIMD.

use super::cone::{ConeTest, cone_test};
use super::quantized::Cast;
use super::ray_kernel::{Intersections, RayKernel, add_triangle};
use crate::bvh::traverse;
use crate::geometry::float::{ROUNDING, magnitude};
use crate::geometry::{Aabb, AlignedRay, Shear, Slabs};
use crate::mesh::{Corners, Leaf, TriangleTree, compact};

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl RayKernel for Scalar {
    type ConeTest = ConeTest;

    #[inline(always)]
    fn cone_test(self, ray: &AlignedRay, start: f32) -> ConeTest {
        cone_test(&ray.packed(), start)
    }

    #[inline(never)]
    fn intersect(self, tree: &impl TriangleTree, ray: &AlignedRay, mut found: impl Intersections) {
        let (ray, start) = (ray.packed(), found.start());
        let slabs = Slabs::new(&ray, ROUNDING * (magnitude(ray.origin) + tree.unpadded_size()));
        let test = |bounds: &Aabb, end| slabs.entry(bounds.min, bounds.max, start, end);
        let shear = Shear::new(&ray);
        traverse(tree, &test, found.end(), |address| {
            if let Some(leaf) = &tree.leaf(address) {
                intersect_leaf(&shear, leaf, &mut found);
            }
            found.end()
        });
    }

    #[inline(never)]
    fn intersect_compact(
        self,
        tree: &compact::Tree<'_>,
        ray: &AlignedRay,
        mut found: impl Intersections,
    ) {
        let cast = &mut None;
        Cast::start(cast, tree, &ray.packed(), [found.start(), found.end()]);
        if let Some(cast) = cast {
            cast.finish(&mut found);
        }
    }

    #[inline(never)]
    fn out_of_line(self, work: impl FnOnce()) {
        work();
    }
}

#[inline(always)]
fn intersect_leaf(shear: &Shear, leaf: &impl Leaf, found: &mut impl Intersections) {
    let sides: [u8; 8] = core::array::from_fn(|index| shear.sides_of(&leaf.vertex(index)));
    for lane in 0..8 {
        let [a, b, c] = leaf.corners(lane).vertices();
        if leaf.corners(lane) != Corners::NONE
            && sides[a] & sides[b] & sides[c] == 0
            && let triangle = leaf.triangle(lane)
            && let Some(intersection) = &shear.intersect(&shear.axis.permute_all(&triangle.corners))
        {
            add_triangle(leaf, (lane, triangle.aligned()), intersection, found);
        }
    }
}
