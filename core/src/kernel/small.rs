//! The ray on the general walk: for small cores, for the compact layout, and for meshes that move.

use super::grid_ray::GridRay;
use super::{Leaves, Range, Triangles, margin, test_triangle};
use crate::geometry::{Aabb, Line, Shear, Slabs};
use crate::tree::{self, Boxes, Cluster, Flow, Link, Order, Probe, Seat, Visitor, compact, fast};

/// What a change in the ray's range means for a walk.
#[inline(always)]
fn flow(range: &impl Range, old_end: f32) -> Flow {
    if range.end().to_bits() == old_end.to_bits() {
        Flow::Continue
    } else if range.end().is_sign_negative() {
        Flow::Stop
    } else {
        Flow::Narrowed
    }
}

/// A ray against float boxes. `visit` is called for each leaf that it meets.
struct SlabProbe<'a, R, F> {
    slabs: &'a Slabs,
    range: &'a mut R,
    visit: F,
}

impl<R: Range, F: FnMut(&mut R, Seat, u32)> Probe for SlabProbe<'_, R, F> {
    #[inline(always)]
    fn rank(&self, bounds: &Aabb) -> Option<f32> {
        self.slabs.entry(bounds, self.range.start(), self.range.end())
    }

    #[inline(always)]
    fn leaf(&mut self, at: Seat, address: u32) -> Flow {
        let old_end = self.range.end();
        (self.visit)(self.range, at, address);
        flow(self.range, old_end)
    }
}

#[inline(never)]
pub(super) fn walk_boxes<L: Leaves>(tree: &impl Boxes, slabs: &Slabs, leaves: &mut L) {
    let visit = |leaves: &mut L, _, address| leaves.visit(address);
    tree::walk_boxes(tree, &mut SlabProbe { slabs, range: leaves, visit });
}

#[inline(never)]
pub(super) fn walk_fast<T: Triangles>(
    tree: &fast::Tree<'_>,
    line: &Line,
    margin: f32,
    triangles: &mut T,
) {
    let shear = Shear::new(line);
    let visit = |triangles: &mut T, _, address| {
        let cluster = tree.cluster(address);
        for (lane, _) in cluster.lanes() {
            let corners = shear.axis.turn_all(&cluster.triangle(lane).corners);
            test_triangle(&shear, corners, cluster.id(lane), triangles);
        }
    };
    let slabs = &Slabs::new(line, margin);
    tree::walk_boxes(&tree.nodes, &mut SlabProbe { slabs, range: triangles, visit });
}

/// Walks a mesh whose boxes and leaves are computed as they are reached. The boxes carry their own
/// share of the margin, and a triangle may have become degenerate.
#[inline(never)]
pub(crate) fn walk_moved<T: Triangles>(
    boxes: &impl Boxes,
    cluster: impl Fn(Seat, u32) -> Cluster,
    line: &Line,
    triangles: &mut T,
) {
    let shear = Shear::new(line);
    let visit = |triangles: &mut T, at, address| {
        let cluster = cluster(at, address);
        let turned = cluster.vertices.map(|vertex| shear.axis.turn(vertex));
        for (lane, corners) in cluster.lanes() {
            let corners = corners.vertices().map(|vertex| turned[vertex & 7]);
            if shear.cross(&corners).is_some() && !cluster.triangle(lane).is_degenerate() {
                test_triangle(&shear, corners, cluster.id(lane), triangles);
            }
        }
    };
    let slabs = &Slabs::new(line, margin(line, 0.0));
    tree::walk_boxes(boxes, &mut SlabProbe { slabs, range: triangles, visit });
}

#[inline(never)]
pub(super) fn walk_compact(tree: &compact::Tree<'_>, line: &Line, triangles: &mut impl Triangles) {
    let shear = Shear::new(&tree.grid().localize(line));
    if let Some(ray) = GridRay::new(&shear, triangles.start(), triangles.end()) {
        tree::walk(&mut CompactWalk { tree, shear, ray, triangles });
    }
}

/// A ray against a compact mesh: in integers, but for the few triangles that survive them.
struct CompactWalk<'a, T> {
    tree: &'a compact::Tree<'a>,
    shear: Shear,
    ray: GridRay,
    triangles: &'a mut T,
}

impl<T: Triangles> Visitor for CompactWalk<'_, T> {
    #[inline(always)]
    fn link(&self, at: Seat) -> Link {
        self.tree.link(at)
    }

    #[inline(always)]
    fn rank(&self, at: Seat) -> Option<u32> {
        self.ray.rank(self.tree.node(at.node)?, at.slot())
    }

    #[inline(always)]
    fn open(&mut self, address: u32) -> Order {
        let Some(node) = self.tree.node(address) else { return Order::NONE };
        let met = self.ray.children_met(node);
        let met = Seat::all(address).filter(|at| met >> at.slot() & 1 == 1);
        Order::of(met.filter_map(|at| Some((at, self.ray.rank(node, at.slot())?))))
    }

    #[inline(always)]
    fn leaf(&mut self, at: Seat, address: u32) -> Flow {
        let (Some(parent), Some(leaf)) = (self.tree.node(at.node), self.tree.leaf(address)) else {
            return Flow::Continue;
        };
        let old_end = self.triangles.end();
        let survivors = self.ray.triangles_met(&leaf, parent.shift());
        for (_, corners) in
            leaf.corners().enumerate().filter(|(lane, _)| survivors >> lane & 1 == 1)
        {
            let [a, b, c] = corners.vertices();
            let turned =
                self.shear.axis.turn_all(&[leaf.vertex(a), leaf.vertex(b), leaf.vertex(c)]);
            test_triangle(&self.shear, turned, corners.id(0), self.triangles);
        }
        let flow = flow(self.triangles, old_end);
        if flow == Flow::Narrowed {
            self.ray.end_at(&self.shear, self.triangles.end());
        }
        flow
    }
}
