//! A ray through a compact mesh: in integers, but for the few triangles that survive them.
//!
//! The steps are functions of their own that are called one after another, not one from another.
//! So the stack holds only one of them at a time.

use glam::Vec3;

use super::grid_ray::GridRay;
use super::small::flow;
use super::{Triangles, bits};
use crate::geometry::float::ROUNDING;
use crate::geometry::{Line, Shear, Sphere};
use crate::tree::{Flow, Guide, Link, Order, Seat, Walk, compact};

/// `size` is the mesh's largest absolute coordinate.
#[cfg_attr(lanes, inline(never))]
#[cfg_attr(not(lanes), inline(always))]
pub(super) fn walk(tree: &compact::Tree<'_>, size: f32, line: &Line, triangles: &mut impl Triangles) {
    let (mut shear, mut ray, mut walk) = (Shear::UNSET, GridRay::UNSET, Walk::new());
    if !aim(&mut shear, &mut ray, tree, size, line, [triangles.start(), triangles.end()]) {
        return;
    }
    while let Some((_, address)) = walk.next_leaf(&mut GridGuide { tree, ray: &ray }) {
        let Some(leaf) = tree.leaf(address) else { return };
        let old_end = triangles.end();
        for corners in bits(ray.triangles_met(&leaf)).filter_map(|lane| leaf.triangle(lane)) {
            let turned = &ray.corners(&leaf, corners);
            if let Some(crossing) = shear.cross(turned)
                && (triangles.start()..=triangles.end()).contains(&crossing.distance)
            {
                triangles.offer(corners.id(0), crossing, normal(&shear, turned));
            }
        }
        let flow = flow(triangles, old_end);
        if flow == Flow::Narrowed {
            ray.end_at(&shear, triangles.end());
        }
        if !walk.heed(flow) {
            break;
        }
    }
}

/// Prepares a line for the grid, in place. Returns whether it comes near the mesh.
#[inline(never)]
fn aim(shear: &mut Shear, ray: &mut GridRay, tree: &compact::Tree<'_>, size: f32, line: &Line, [start, end]: [f32; 2]) -> bool {
    let (grid, hull) = (tree.grid(), tree.hull());
    *shear = Shear::new(&grid.localize(line));
    let Some(aimed) = GridRay::new(shear, start, end) else { return false };
    *ray = aimed;
    ray.may_meet(&grid.measure_sphere(Sphere { radius: hull.radius + ROUNDING * size, ..hull }))
}

/// On the grid, it can neither overflow nor underflow.
#[inline(never)]
fn normal(shear: &Shear, [a, b, c]: &[Vec3; 3]) -> Vec3 {
    shear.axis.turn_back((*b - *a).cross(*c - *a))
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
    fn link(&self, at: Seat) -> Link {
        self.tree.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: Seat, stale: bool) -> Option<Link> {
        let node = self.tree.node(at.node)?;
        (!stale || self.ray.reaches(node, at.slot())).then(|| node.link(at.slot()))
    }
}
