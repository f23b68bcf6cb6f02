//! The quick way to a mesh's nearest triangle, when all of each counts.
//!
//! Lanes give the very distances that one float at a time does. So they settle the winner, ties
//! included, and only that becomes a hit.

use core::ops::Range;

use glam::{Mat3, Vec3};

use super::frame::FrameTest;
use super::leaf::squared_distances;
use crate::bvh::{BoxTest, Boxes, Link, MAX_DEPTH, Node, ROOT, Ranks, Tree, traverse};
use crate::geometry::Real;
use crate::geometry::float::{min, sqrt};
use crate::mesh::{Leaf, TriangleTree};
use crate::simd::{Lanes, bits};

/// The address of its leaf and its lane there, if it is within reach.
#[inline(always)]
pub(super) fn nearest_triangle<L: Lanes>(
    test: &FrameTest<'_, '_, L>,
    tree: &impl TriangleTree,
    reach: f32,
) -> Option<(u32, usize)> {
    let boxes = &PointTest::new(test, tree.unpadded_size());
    let mut best = Best { reach, id: u32::MAX, place: None };
    // With no limit yet, the traversal would sort all the children of each node on its way down.
    let first = first_leaf(boxes, tree, test.ball.limit(reach))?;
    if let Some(address) = first {
        best.try_leaf(test, tree, address);
    }
    traverse(
        tree,
        boxes,
        test.ball.limit(best.reach),
        #[inline(always)]
        |address| {
            if Some(address) != first {
                best.try_leaf(test, tree, address);
            }
            test.ball.limit(best.reach)
        },
    );
    best.place
}

struct Best {
    reach: f32,
    id: u32,
    place: Option<(u32, usize)>,
}

impl Best {
    #[inline(always)]
    fn try_leaf<L: Lanes>(
        &mut self,
        test: &FrameTest<'_, '_, L>,
        tree: &impl TriangleTree,
        address: u32,
    ) {
        let Some(leaf) = &tree.leaf(address) else { return };
        let (triangles, present) = &leaf.triangles(test.lanes);
        let squares = squared_distances(test, leaf, triangles);
        let wanted = present & squares.le(squares.like(test.ball.limit(self.reach)));
        let squares = squares.to_array();
        // Distances are never negative, so their bits are in order.
        let key = |distance: f32, id: u32| u64::from(distance.to_bits()) << 32 | u64::from(id);
        let (mut least, mut winner) = (key(self.reach, self.id), None);
        for lane in bits(wanted) {
            let own = key(sqrt(squares[lane & 7]), leaf.id(lane));
            (least, winner) = (least.min(own), if own < least { Some(lane) } else { winner });
        }
        if let Some(lane) = winner {
            let (reach, id) = (f32::from_bits((least >> 32) as u32), least as u32);
            *self = Self { reach, id, place: Some((address, lane)) };
        }
    }
}

/// Follows the nearest child of each node. `None` if nothing is wanted even at the root.
#[inline(always)]
fn first_leaf(test: &impl BoxTest, tree: &impl Tree, limit: f32) -> Option<Option<u32>> {
    let mut link = Link::node(ROOT);
    for depth in 0..MAX_DEPTH {
        let (node, ranks) = (tree.node(link)?, &mut Ranks::default());
        let wanted = test.rank(node, 0..8, limit, ranks);
        if wanted == 0 {
            return (depth > 0).then_some(None);
        }
        let key = |slot: usize| {
            let unwanted = (wanted >> slot & 1).wrapping_sub(1);
            (ranks.0[slot & 7].to_bits() | unwanted) & !7 | slot as u32
        };
        link = node.link((0..8).map(key).fold(u32::MAX, u32::min) as usize & 7);
        if link.is_leaf() {
            return Some(Some(link.address()));
        }
    }
    Some(None)
}

/// A [`FrameTest`] that is spared the transform, if that only shifts.
struct PointTest<'t, L> {
    test: &'t FrameTest<'t, 't, L>,
    /// The point among the boxes, less its margin and with it.
    shifted: Option<[Vec3; 2]>,
}

impl<'t, L: Lanes> PointTest<'t, L> {
    #[inline(always)]
    fn new(test: &'t FrameTest<'t, 't, L>, unpadded_size: f32) -> Self {
        let to_world = &test.frame.to_world;
        let (point, margin) =
            (test.ball.origin - to_world.translation, test.frame.margin([unpadded_size; 3]));
        let shifted =
            (to_world.matrix3 == Mat3::IDENTITY).then_some([point - margin, point + margin]);
        Self { test, shifted }
    }
}

impl<L: Lanes> BoxTest for PointTest<'_, L> {
    #[inline(always)]
    fn rank(&self, node: impl Node, slots: Range<usize>, limit: f32, ranks: &mut Ranks) -> u32 {
        let Some([below, above]) = self.shifted else {
            return self.test.rank(node, slots, limit, ranks);
        };
        let Boxes { low, high, valid } = node.boxes(self.test.lanes);
        let x = gap(low[0], high[0], below.x, above.x);
        let (y, z) =
            (gap(low[1], high[1], below.y, above.y), gap(low[2], high[2], below.z, above.z));
        let rank = x.mul_add(x, y.mul_add(y, z * z));
        ranks.0 = rank.to_array();
        // An empty box is infinitely far.
        rank.le(rank.like(min(limit, f32::MAX))) & valid
    }

    #[inline(always)]
    fn prefetch(&self, tree: &impl Tree, link: Link) {
        self.test.prefetch(tree, link);
    }
}

#[inline(always)]
fn gap<R: Real>(low: R, high: R, below: f32, above: f32) -> R {
    (low - above).max(low.like(below) - high).max(low.like(0.0))
}
