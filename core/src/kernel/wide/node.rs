//! A ray against the eight boxes of a node.

use glam::Vec3A;

use super::Beam;
use super::stack::{Stack, Waiting};
use crate::bvh::Link;
use crate::bvh::wide::{Faces, Node, Tree};
use crate::simd::Lanes;

pub(super) struct NodeTest<L: Lanes> {
    lanes: L,
    slabs: [Slab<L>; 3],
    start: L::Floats,
}

impl<L: Lanes> NodeTest<L> {
    /// Tests boxes as if each were grown by `margin`.
    #[inline(always)]
    pub(super) fn new(lanes: L, beam: &Beam, reciprocal: Vec3A, margin: Vec3A, start: f32) -> Self {
        let forward = margin.copysign(beam.direction);
        let (early, late) =
            ((-forward - beam.origin) * reciprocal, (forward - beam.origin) * reciprocal);
        let backwards = beam.direction.is_negative_bitmask();
        let slabs = [
            Slab::new(lanes, Faces::new(0, backwards), [reciprocal.x, early.x, late.x]),
            Slab::new(lanes, Faces::new(1, backwards), [reciprocal.y, early.y, late.y]),
            Slab::new(lanes, Faces::new(2, backwards), [reciprocal.z, early.z, late.z]),
        ];
        Self { lanes, slabs, start: lanes.splat(start) }
    }

    /// Returns the nearest child that the ray meets by `end`, and stacks the others, farthest first.
    #[inline(always)]
    pub(super) fn open(
        &self,
        tree: Tree<'_>,
        link: Link,
        end: f32,
        stack: &mut Stack<'_>,
    ) -> Option<Link> {
        let (lanes, node, [x, y, z]) = (self.lanes, tree.node_at(link)?, &self.slabs);
        let (x, y, z) = (x.cross(lanes, node, 0), y.cross(lanes, node, 1), z.cross(lanes, node, 2));
        let entry = lanes.later(lanes.later(x.0, y.0), lanes.later(z.0, self.start));
        let exit = lanes.sooner(lanes.sooner(x.1, y.1), lanes.sooner(z.1, lanes.splat(end)));
        let (mask, entries) = (lanes.in_order(entry, exit), &Aligned(lanes.store(entry)).0);
        ChildrenMet { lanes, tree, node, mask, entries }.nearest(stack)
    }
}

/// The ray's constants for one axis of the slab test.
struct Slab<L: Lanes> {
    faces: Faces,
    reciprocal: L::Floats,
    /// The distance to the plane through zero, less the margin and with it. The distance to a face
    /// is then one multiply-add.
    early: L::Floats,
    late: L::Floats,
}

impl<L: Lanes> Slab<L> {
    #[inline(always)]
    fn new(lanes: L, faces: Faces, [reciprocal, early, late]: [f32; 3]) -> Self {
        Self {
            faces,
            reciprocal: lanes.splat(reciprocal),
            early: lanes.splat(early),
            late: lanes.splat(late),
        }
    }

    /// The distances at which the ray enters and leaves each child's slab.
    #[inline(always)]
    fn cross(&self, lanes: L, node: Node<'_>, axis: usize) -> (L::Floats, L::Floats) {
        let first = lanes.load(node.first_faces(axis, self.faces));
        let last = lanes.load(node.last_faces(axis, self.faces));
        (
            lanes.mul_add(first, self.reciprocal, self.early),
            lanes.mul_add(last, self.reciprocal, self.late),
        )
    }
}

/// A row that is stored whole and read in pieces must not straddle two cache lines.
#[repr(align(32))]
struct Aligned([f32; 8]);

/// The children of one node that the ray meets.
struct ChildrenMet<'a, L> {
    lanes: L,
    tree: Tree<'a>,
    node: Node<'a>,
    mask: u32,
    entries: &'a [f32; 8],
}

impl<L: Lanes> ChildrenMet<'_, L> {
    /// The next of them: its slot, and its link. There must be one.
    #[inline(always)]
    fn take(&mut self) -> (usize, Link) {
        let slot = self.mask.trailing_zeros() as usize & 7;
        self.mask &= self.mask - 1;
        let link = self.node.link(slot);
        self.lanes.prefetch(self.tree.0, Tree::offset_near(link));
        (slot, link)
    }

    #[inline(always)]
    fn waiting(&self, (slot, link): (usize, Link)) -> Waiting {
        Waiting::new(self.entries[slot], link)
    }

    /// Returns the nearest and stacks the rest. Up to four are nearly all the cases, and are sorted
    /// without a loop, whose end would be mispredicted.
    #[inline(always)]
    fn nearest(mut self, stack: &mut Stack<'_>) -> Option<Link> {
        if self.mask == 0 {
            return None;
        }
        let first = self.take();
        if self.mask == 0 {
            return Some(first.1);
        }
        let second = self.take();
        let (first, second) = (self.waiting(first), self.waiting(second));
        if self.mask == 0 {
            // A branch lets the processor run ahead into the child, where a select would not.
            return Some(if first < second {
                stack.push(second);
                first.link()
            } else {
                stack.push(first);
                second.link()
            });
        }
        let third = self.take();
        let (first, second) = in_order(first, second);
        let (second, third) = in_order(second, self.waiting(third));
        let (first, second) = in_order(first, second);
        if self.mask == 0 {
            stack.push(third);
            stack.push(second);
            return Some(first.link());
        }
        let fourth = self.take();
        let (third, fourth) = in_order(third, self.waiting(fourth));
        let (second, third) = in_order(second, third);
        let (mut nearest, second) = in_order(first, second);
        let base = stack.len();
        [fourth, third, second].into_iter().for_each(|child| stack.push(child));
        while self.mask != 0 {
            let next = self.take();
            let next = self.waiting(next);
            stack.insert(base, nearest.max(next));
            nearest = nearest.min(next);
        }
        Some(nearest.link())
    }
}

#[inline(always)]
fn in_order(a: Waiting, b: Waiting) -> (Waiting, Waiting) {
    (a.min(b), a.max(b))
}
