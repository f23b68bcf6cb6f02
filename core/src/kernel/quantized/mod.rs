//! A ray through a compact mesh: in integers, but for the few triangles that survive them.
//!
//! The steps are functions of their own that are called one after another, not one from another.
//! So the stack holds only one of them at a time.

mod grid_ray;

use glam::Vec3;

use self::grid_ray::GridRay;
use super::ray_kernel::Intersections;
use crate::bvh::{ChildSlot, Link, Node, Order, Trail, TrailVisitor, Tree};
use crate::geometry::{LocalRay, Shear};
use crate::mesh::{Leaf, compact};

/// A ray on its way through a mesh.
pub(crate) struct Cast<'a> {
    tree: compact::Tree<'a>,
    shear: Shear,
    ray: GridRay,
    trail: Trail,
    /// The address of the last leaf, and a bit for each of its triangles that is still to be tried.
    leaf: u32,
    lanes: u32,
}

impl<'a> Cast<'a> {
    /// Starts in `place`, unless the ray passes clear of the grid. A result would be copied there
    /// from another place on the stack.
    #[inline(always)]
    pub(crate) fn start(
        place: &mut Option<Self>,
        tree: &compact::Tree<'a>,
        ray: &LocalRay,
        [start, end]: [f32; 2],
    ) {
        let shear = Shear::new(&tree.grid().localize(ray));
        match GridRay::new(&shear, start, end) {
            Some(ray) => {
                *place =
                    Some(Self { tree: *tree, shear, ray, trail: Trail::new(), leaf: 0, lanes: 0 });
            }
            None => *place = None,
        }
    }

    /// Finds every triangle that the ray meets within range.
    #[inline(always)]
    pub(crate) fn finish(&mut self, found: &mut impl Intersections) {
        while let Some((id, corners)) = &mut self.next_triangle() {
            let intersection = &mut None;
            self.shear.intersect_into(corners, intersection);
            if let Some(intersection) = intersection
                && found.admits(intersection.distance)
            {
                found.add(*id, intersection, (*self.normal_in_place_of(corners)).into());
                if !self.end_at(found.end()) {
                    break;
                }
            }
        }
    }

    /// On the grid, it can neither overflow nor underflow.
    #[inline(never)]
    fn normal_in_place_of<'c>(&self, [a, b, c]: &'c mut [Vec3; 3]) -> &'c Vec3 {
        *a = self.shear.axis.unpermute((*b - *a).cross(*c - *a));
        a
    }

    /// The index of the next triangle that integers cannot rule out, and its permuted corners.
    #[inline(never)]
    fn next_triangle(&mut self) -> Option<(u32, [Vec3; 3])> {
        let Self { tree, ray, trail, .. } = self;
        let leaf = loop {
            if self.lanes == 0 {
                self.leaf = trail.next_leaf(&mut GridVisitor { tree, ray })?.1;
            }
            let leaf = tree.compact_leaf(self.leaf)?;
            if self.lanes == 0 {
                self.lanes = ray.triangles_met(leaf);
            }
            if self.lanes != 0 {
                break leaf;
            }
        };
        let triangle = leaf.corners(self.lanes.trailing_zeros() as usize);
        self.lanes &= self.lanes - 1;
        Some((triangle.id(0), ray.corners(leaf, triangle)))
    }

    /// Returns whether anything is left of the ray.
    #[inline(never)]
    fn end_at(&mut self, end: f32) -> bool {
        self.ray.end_at(&self.shear, end);
        self.trail.narrow();
        !end.is_sign_negative()
    }
}

struct GridVisitor<'a> {
    tree: &'a compact::Tree<'a>,
    ray: &'a GridRay,
}

impl TrailVisitor for GridVisitor<'_> {
    #[inline(always)]
    fn open(&mut self, address: u32) -> Order {
        self.tree.compact_node(address).map_or(Order::NONE, |node| self.ray.children_met(node))
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link> {
        let node = self.tree.compact_node(at.node)?;
        (!stale || self.ray.reaches(node, at.slot())).then(|| node.link(at.slot()))
    }
}
