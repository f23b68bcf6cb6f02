//! A ray through a compact mesh: in integers, but for the few triangles that survive them.
//!
//! The steps are functions of their own that are called one after another, not one from another.
//! So the stack holds only one of them at a time.

use glam::Vec3;

use super::Triangles;
use super::grid_ray::GridRay;
use crate::bvh::{ChildSlot, Flow, Guide, Link, Order, Walk, compact};
use crate::geometry::{LocalRay, Shear};

#[inline(never)]
pub(super) fn walk_apart(
    tree: &compact::Tree<'_>,
    line: &LocalRay,
    triangles: &mut impl Triangles,
) {
    let cast = &mut None;
    Cast::aim(cast, tree, line, [triangles.start(), triangles.end()]);
    if let Some(cast) = cast {
        cast.finish(triangles);
    }
}

/// A walk in progress.
pub(crate) struct Cast<'a> {
    tree: compact::Tree<'a>,
    shear: Shear,
    ray: GridRay,
    walk: Walk,
    /// The address of the last leaf, and a bit for each of its triangles that is still to be tried.
    leaf: u32,
    lanes: u32,
}

impl<'a> Cast<'a> {
    /// Starts a walk in `place`, unless the line passes clear of the grid. A result would be copied
    /// there from another place on the stack.
    #[inline(always)]
    pub(crate) fn aim(
        place: &mut Option<Self>,
        tree: &compact::Tree<'a>,
        line: &LocalRay,
        [start, end]: [f32; 2],
    ) {
        let shear = Shear::new(&tree.grid().localize(line));
        match GridRay::new(&shear, start, end) {
            Some(ray) => {
                *place =
                    Some(Self { tree: *tree, shear, ray, walk: Walk::new(), leaf: 0, lanes: 0 });
            }
            None => *place = None,
        }
    }

    /// Offers every triangle that the line meets within range.
    #[inline(always)]
    pub(crate) fn finish(&mut self, triangles: &mut impl Triangles) {
        while let Some((id, corners)) = &mut self.next_triangle() {
            let crossing = &mut None;
            self.shear.intersect_into(corners, crossing);
            if let Some(crossing) = crossing
                && (triangles.start()..=triangles.end()).contains(&crossing.distance)
            {
                triangles.offer(*id, crossing, self.normal_in_place_of(corners));
                if !self.end_at(triangles.end()) {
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

    /// The index of the next triangle that integers cannot rule out, and its turned corners.
    #[inline(never)]
    fn next_triangle(&mut self) -> Option<(u32, [Vec3; 3])> {
        let Self { tree, ray, walk, .. } = self;
        let leaf = loop {
            if self.lanes == 0 {
                self.leaf = walk.next_leaf(&mut GridGuide { tree, ray })?.1;
            }
            let leaf = tree.leaf(self.leaf)?;
            if self.lanes == 0 {
                self.lanes = ray.triangles_met(leaf);
            }
            if self.lanes != 0 {
                break leaf;
            }
        };
        let triangle = leaf.triangle(self.lanes.trailing_zeros() as usize)?;
        self.lanes &= self.lanes - 1;
        Some((triangle.id(0), ray.corners(leaf, triangle)))
    }

    /// Returns whether anything is left of the ray.
    #[inline(never)]
    fn end_at(&mut self, end: f32) -> bool {
        self.ray.end_at(&self.shear, end);
        self.walk.heed(if end.is_sign_negative() { Flow::Stop } else { Flow::Narrowed })
    }
}

struct GridGuide<'a> {
    tree: &'a compact::Tree<'a>,
    ray: &'a GridRay,
}

impl Guide for GridGuide<'_> {
    #[inline(always)]
    fn open(&mut self, address: u32) -> Order {
        self.tree.node(address).map_or(Order::NONE, |node| self.ray.children_met(node))
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link> {
        let node = self.tree.node(at.node)?;
        (!stale || self.ray.reaches(node, at.slot())).then(|| node.link(at.slot()))
    }
}
