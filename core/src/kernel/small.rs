//! The ray on the general walk: for small cores, and for meshes that move.

use super::{Range, Triangles, margin, margin_through_transforms, test_triangle};
use crate::bvh::{self, Boxes, ByBox, ChildSlot, Cluster, Flow, Probe, Walk};
use crate::bvh::{fast, wide};
use crate::geometry::{Aabb, LocalRay, Shear, Slabs};

/// What a change in the ray's range means for a walk.
#[inline(always)]
fn flow(end: f32, old_end: f32) -> Flow {
    if end.to_bits() == old_end.to_bits() {
        Flow::Continue
    } else if end.is_sign_negative() {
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

impl<R: Range, F: FnMut(&mut R, ChildSlot, u32)> Probe for SlabProbe<'_, R, F> {
    #[inline(always)]
    fn rank(&self, bounds: &Aabb) -> Option<f32> {
        self.slabs.entry(bounds, self.range.start(), self.range.end())
    }

    #[inline(always)]
    fn leaf(&mut self, at: ChildSlot, address: u32) -> Flow {
        let old_end = self.range.end();
        (self.visit)(self.range, at, address);
        flow(self.range.end(), old_end)
    }
}

/// A walk over instances or parts that returns at each one.
pub(crate) struct BoxSteps<'a> {
    walk: Walk,
    way: Way<'a>,
}

enum Way<'a> {
    /// With the margin of its boxes, and the ray's end at the last step.
    Tree { tree: wide::Tree<'a>, margin: f32, last_end: f32 },
    /// With no tree, they are taken in turn.
    Row(core::ops::Range<u32>),
}

impl<'a> BoxSteps<'a> {
    #[inline(always)]
    pub(crate) fn in_row(count: u32) -> Self {
        Self { walk: Walk::new(), way: Way::Row(0..count) }
    }

    /// For a tree whose boxes are all within `bounds`.
    #[inline(always)]
    pub(crate) fn in_tree(tree: wide::Tree<'a>, bounds: &Aabb, line: &LocalRay) -> Self {
        let margin = margin_through_transforms(line, bounds);
        Self { walk: Walk::new(), way: Way::Tree { tree, margin, last_end: f32::MAX } }
    }

    /// The next whose box the line meets within range. The walk is over at the first `None`.
    #[inline(always)]
    pub(crate) fn next(&mut self, line: &LocalRay, start: f32, end: f32) -> Option<u32> {
        match &mut self.way {
            _ if end.is_sign_negative() => None,
            Way::Row(indices) => indices.next(),
            Way::Tree { .. } => self.next_in_tree(line, start, end),
        }
    }

    /// Out of line, so that both levels share the code.
    #[inline(never)]
    fn next_in_tree(&mut self, line: &LocalRay, start: f32, end: f32) -> Option<u32> {
        let Way::Tree { tree, margin, last_end } = &mut self.way else { return None };
        self.walk.heed(flow(end, core::mem::replace(last_end, end)));
        let slabs = Slabs::new(line, *margin);
        let rank = |bounds: &Aabb| slabs.entry(bounds, start, end);
        self.walk.next_leaf(&mut ByBox(tree, rank)).map(|(_, address)| address)
    }
}

#[inline(never)]
pub(super) fn walk_fast<T: Triangles>(
    tree: &fast::Tree<'_>,
    line: &LocalRay,
    margin: f32,
    triangles: &mut T,
) {
    let shear = Shear::new(line);
    let visit = |triangles: &mut T, _, address| {
        let cluster = tree.cluster(address);
        for (lane, _) in cluster.lanes() {
            let corners = shear.axis.permute_all(&cluster.triangle(lane).corners);
            test_triangle(&shear, corners, cluster.id(lane), triangles);
        }
    };
    let slabs = &Slabs::new(line, margin);
    bvh::walk_boxes(&tree.nodes, &mut SlabProbe { slabs, range: triangles, visit });
}

/// Walks a mesh whose boxes and leaves are computed as they are reached. The boxes carry their own
/// share of the margin, and a triangle may have become degenerate.
#[inline(never)]
pub(crate) fn walk_moved<T: Triangles>(
    boxes: &impl Boxes,
    cluster: impl Fn(ChildSlot, u32) -> Cluster,
    line: &LocalRay,
    triangles: &mut T,
) {
    let shear = Shear::new(line);
    let visit = |triangles: &mut T, at, address| {
        let cluster = cluster(at, address);
        let turned = cluster.vertices.map(|vertex| shear.axis.permute(&vertex));
        let sides = turned.map(|vertex| shear.sides_of(vertex));
        for (lane, corners) in cluster.lanes() {
            let [a, b, c] = corners.vertices();
            if sides[a] & sides[b] & sides[c] != 0 {
                continue;
            }
            let corners = [turned[a], turned[b], turned[c]];
            if shear.intersect(&corners).is_some() && !cluster.triangle(lane).is_degenerate() {
                test_triangle(&shear, corners, cluster.id(lane), triangles);
            }
        }
    };
    let slabs = &Slabs::new(line, margin(line, 0.0));
    bvh::walk_boxes(boxes, &mut SlabProbe { slabs, range: triangles, visit });
}
