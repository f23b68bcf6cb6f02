//! A ray through a compact mesh: in integers, but for the few triangles that survive them.
//!
//! The steps are functions of their own that are called one after another, not one from another.
//! So the stack holds only one of them at a time.

mod grid_ray;

use glam::Vec3;

use self::grid_ray::GridRay;
use super::ray_kernel::Intersections;
use crate::bvh::{ChildSlot, Link, Node, Order, Trail, TrailVisitor, Tree};
use crate::geometry::fixed::difference;
use crate::geometry::{Axis, LocalRay, Shear};
use crate::mesh::{Corners, Leaf, compact};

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
        while let Some(corners) = self.next_triangle() {
            let (offsets, intersection) = (&mut self.offsets_of(corners), &mut None);
            self.shear.intersect_into(offsets, intersection);
            if let Some(intersection) = intersection
                && found.admits(intersection.distance)
            {
                self.normal_into(corners, &mut offsets[0]);
                found.add(corners.id(0), intersection, offsets[0].into());
                if !self.end_at(found.end()) {
                    break;
                }
            }
        }
    }

    /// That of a triangle of the last leaf. On the grid, it can neither overflow nor underflow.
    #[inline(never)]
    fn normal_into(&self, corners: Corners, normal: &mut Vec3) {
        let Some(leaf) = self.tree.compact_leaf(self.leaf) else { return };
        let [a, b, c] = corners.vertices();
        let side = |to: usize| {
            let along = |axis| difference(leaf.coordinate(to, axis), leaf.coordinate(a, axis));
            Vec3::new(along(Axis::X), along(Axis::Y), along(Axis::Z))
        };
        *normal = side(b).cross(side(c));
    }

    /// As [`Shear::offsets_of`], for the same.
    #[inline(never)]
    fn offsets_of(&self, corners: Corners) -> [Vec3; 3] {
        let leaf = self.tree.compact_leaf(self.leaf);
        leaf.map_or([Vec3::ZERO; 3], |leaf| self.shear.offsets_of(&self.ray.corners(leaf, corners)))
    }

    /// The next triangle that integers cannot rule out.
    #[inline(never)]
    fn next_triangle(&mut self) -> Option<Corners> {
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
        Some(triangle)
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
