//! The ray on the general walk: for small cores, for the compact layout, and for meshes that move.

use super::grid_ray::GridRay;
use super::{Leaves, Range, Triangles, bits, margin, test_triangle};
use crate::geometry::float::ROUNDING;
use crate::geometry::{Aabb, Line, Shear, Slabs, Sphere};
use crate::tree::{self, Boxes, ByBox, Cluster, Flow, Guide, Link, Order, Probe, Seat, Walk};
use crate::tree::{compact, fast, wide};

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

/// Walks a tree of instances or of parts.
#[cfg_attr(lanes, inline(never))]
#[cfg_attr(not(lanes), inline(always))]
pub(super) fn walk_boxes(tree: wide::Tree<'_>, line: &Line, margin: f32, leaves: &mut impl Leaves) {
    let mut walk = BoxWalk { walk: Walk::new(), tree, line, margin };
    while let Some(address) = walk.next_leaf(leaves.start(), leaves.end()) {
        let old_end = leaves.end();
        leaves.visit(address);
        if !walk.walk.heed(flow(leaves, old_end)) {
            break;
        }
    }
}

struct BoxWalk<'a> {
    walk: Walk,
    tree: wide::Tree<'a>,
    line: &'a Line,
    margin: f32,
}

impl BoxWalk<'_> {
    /// Out of line, so that both levels share the code, and its slabs are off the stack during a
    /// visit.
    #[inline(never)]
    fn next_leaf(&mut self, start: f32, end: f32) -> Option<u32> {
        let slabs = Slabs::new(self.line, self.margin);
        let rank = |bounds: &Aabb| slabs.entry(bounds, start, end);
        self.walk.next_leaf(&mut ByBox(&self.tree, rank)).map(|(_, address)| address)
    }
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
        let turned = cluster.vertices.map(|vertex| shear.axis.turn(&vertex));
        let sides = turned.map(|vertex| shear.sides_of(vertex));
        for (lane, corners) in cluster.lanes() {
            let [a, b, c] = corners.vertices();
            if sides[a] & sides[b] & sides[c] != 0 {
                continue;
            }
            let corners = [turned[a], turned[b], turned[c]];
            if shear.cross(&corners).is_some() && !cluster.triangle(lane).is_degenerate() {
                test_triangle(&shear, corners, cluster.id(lane), triangles);
            }
        }
    };
    let slabs = &Slabs::new(line, margin(line, 0.0));
    tree::walk_boxes(boxes, &mut SlabProbe { slabs, range: triangles, visit });
}

/// Walks a compact mesh: in integers, but for the few triangles that survive them.
#[cfg_attr(lanes, inline(never))]
#[cfg_attr(not(lanes), inline(always))]
pub(super) fn walk_compact(
    tree: &compact::Tree<'_>,
    size: f32,
    line: &Line,
    triangles: &mut impl Triangles,
) {
    let shear = Shear::new(&tree.grid().localize(line));
    let Some(ray) = GridRay::new(&shear, triangles.start(), triangles.end()) else { return };
    let (grid, hull) = (tree.grid(), tree.hull());
    if !ray.may_meet(&grid.measure_sphere(Sphere { radius: hull.radius + ROUNDING * size, ..hull }))
    {
        return;
    }
    let (mut walk, mut guide) = (Walk::new(), GridGuide { tree, ray });
    while let Some((_, address)) = walk.next_leaf(&mut guide) {
        let Some(leaf) = tree.leaf(address) else { return };
        let old_end = triangles.end();
        for corners in bits(guide.ray.triangles_met(leaf)).filter_map(|lane| leaf.triangle(lane)) {
            let Some(turned) = &guide.ray.corners(leaf, corners) else { continue };
            if let Some(crossing) = shear.cross(turned)
                && (triangles.start()..=triangles.end()).contains(&crossing.distance)
            {
                // On the grid, the normal can neither overflow nor underflow.
                let normal = (turned[1] - turned[0]).cross(turned[2] - turned[0]);
                triangles.offer(corners.id(0), crossing, shear.axis.turn_back(normal));
            }
        }
        let flow = flow(triangles, old_end);
        if flow == Flow::Narrowed {
            guide.ray.end_at(&shear, triangles.end());
        }
        if !walk.heed(flow) {
            break;
        }
    }
}

struct GridGuide<'a> {
    tree: &'a compact::Tree<'a>,
    ray: GridRay,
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
