//! The ray on the general walk: for small cores, and for meshes that move.

use super::{Among, Leaves, Range, Triangles, margin, margin_through_transforms, test_triangle};
use crate::geometry::{Aabb, Line, Shear, Slabs};
use crate::tree::{self, Boxes, ByBox, Cluster, Flow, Probe, Seat, Walk};
use crate::tree::{fast, wide};

/// What a change in the ray's range means for a walk.
#[inline(always)]
pub(super) fn flow(range: &impl Range, old_end: f32) -> Flow {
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

/// Walks a tree of instances or of parts, or with no tree visits them all.
#[cfg_attr(lanes, inline(never))]
#[cfg_attr(not(lanes), inline(always))]
pub(super) fn walk_boxes(among: Among<'_>, line: &Line, leaves: &mut impl Leaves) {
    let mut walk = BoxWalk { walk: Walk::new(), line, way: Way::Row(0..0) };
    walk.way = match among {
        Among::Tree(tree, bounds) => Way::Tree(tree, margin_through_transforms(line, &bounds)),
        Among::Row(count) => Way::Row(0..count),
    };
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
    line: &'a Line,
    way: Way<'a>,
}

enum Way<'a> {
    /// With the margin of its boxes.
    Tree(wide::Tree<'a>, f32),
    Row(core::ops::Range<u32>),
}

impl BoxWalk<'_> {
    #[inline(always)]
    fn next_leaf(&mut self, start: f32, end: f32) -> Option<u32> {
        match &mut self.way {
            Way::Row(indices) => indices.next(),
            Way::Tree(tree, margin) => next_box(&mut self.walk, tree, self.line, [*margin, start, end]),
        }
    }
}

/// Out of line, so that both levels share the code, and its slabs are off the stack during a visit.
#[inline(never)]
fn next_box(walk: &mut Walk, tree: &wide::Tree<'_>, line: &Line, [margin, start, end]: [f32; 3]) -> Option<u32> {
    let slabs = Slabs::new(line, margin);
    let rank = |bounds: &Aabb| slabs.entry(bounds, start, end);
    walk.next_leaf(&mut ByBox(tree, rank)).map(|(_, address)| address)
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
