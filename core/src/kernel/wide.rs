//! The hot path: a ray against eight boxes or eight triangles at once, written once over [`Lanes`].
//!
//! Everything here is inlined into a back end's entry point, which is what lets it use that back
//! end's instructions. That is also why it has small structs where closures would do.

use heapless::Vec;

use super::lanes::{Job, Lanes};
use super::{Leaves, Range, Triangles, test_triangle};
use crate::geometry::{Line, Shear, Slabs};
use crate::tree::fast::{self, Leaf};
use crate::tree::wide::{Node, ROW, Tree};
use crate::tree::{Link, MAX_DEPTH, ROOT};

/// A walk over instances or parts.
pub(super) struct BoxWalk<'a, V> {
    pub(super) tree: Tree<'a>,
    pub(super) line: &'a Line,
    pub(super) margin: f32,
    pub(super) leaves: &'a mut V,
}

impl<V: Leaves> Job for BoxWalk<'_, V> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let test = NodeTest::new(lanes, self.line, self.margin, self.leaves.start());
        walk(self.tree, &test, self.leaves);
    }
}

/// A walk over the triangles of a mesh.
pub(super) struct MeshWalk<'a, T> {
    pub(super) tree: &'a fast::Tree<'a>,
    pub(super) line: &'a Line,
    pub(super) margin: f32,
    pub(super) triangles: &'a mut T,
}

impl<T: Triangles> Job for MeshWalk<'_, T> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        let Self { tree, line, margin, triangles } = self;
        let test = NodeTest::new(lanes, line, margin, triangles.start());
        walk(tree.nodes, &test, &mut LeafTest { lanes, tree, shear: Shear::new(line), triangles });
    }
}

/// A child that is waiting: the bits of its entry distance above its link. Distances are never
/// negative, so these sort as integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting(u64);

impl Waiting {
    #[inline(always)]
    fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    fn link(self) -> Link {
        Link(self.0 as u32)
    }
}

/// Each level leaves at most seven children waiting, so a push never fails.
type Stack = Vec<Waiting, { 7 * MAX_DEPTH + 1 }>;

#[inline(always)]
fn walk<L: Lanes>(tree: Tree<'_>, test: &NodeTest<L>, leaves: &mut impl Leaves) {
    let mut stack = Stack::new();
    let mut end = leaves.end();
    let mut link = Link::node(ROOT);
    loop {
        if link.is_leaf() {
            leaves.visit(link.address());
            end = leaves.end();
        } else if let Some(node) = tree.node(link.address())
            && let Some(nearest) = test.children(tree, node, end).nearest(&mut stack)
        {
            link = nearest;
            continue;
        }
        link = loop {
            match stack.pop() {
                Some(waiting) if waiting.distance() <= end => break waiting.link(),
                Some(_) => {}
                None => return,
            }
        };
    }
}

/// The ray's constants for one axis of the slab test.
struct Slab<L: Lanes> {
    backwards: bool,
    reciprocal: L::Floats,
    /// The origins times the reciprocal, so that a distance is one multiply-add.
    early: L::Floats,
    late: L::Floats,
}

impl<L: Lanes> Slab<L> {
    #[inline(always)]
    fn new(lanes: L, reciprocal: f32, early: f32, late: f32) -> Self {
        Self {
            backwards: reciprocal.is_sign_negative(),
            reciprocal: lanes.splat(reciprocal),
            early: lanes.splat(early),
            late: lanes.splat(late),
        }
    }

    /// The distances at which the ray enters and leaves each child's slab.
    #[inline(always)]
    fn cross(&self, lanes: L, node: Node<'_>, axis: usize) -> (L::Floats, L::Floats) {
        let first = lanes.load(node.faces(axis, self.backwards));
        let last = lanes.load(node.faces(axis, !self.backwards));
        (
            lanes.mul_sub(first, self.reciprocal, self.early),
            lanes.mul_sub(last, self.reciprocal, self.late),
        )
    }
}

struct NodeTest<L: Lanes> {
    lanes: L,
    slabs: [Slab<L>; 3],
    start: L::Floats,
}

impl<L: Lanes> NodeTest<L> {
    #[inline(always)]
    fn new(lanes: L, line: &Line, margin: f32, start: f32) -> Self {
        let Slabs { reciprocal, early_origin, late_origin } = Slabs::new(line, margin);
        let (early, late) = (early_origin * reciprocal, late_origin * reciprocal);
        let slabs = [
            Slab::new(lanes, reciprocal.x, early.x, late.x),
            Slab::new(lanes, reciprocal.y, early.y, late.y),
            Slab::new(lanes, reciprocal.z, early.z, late.z),
        ];
        Self { lanes, slabs, start: lanes.splat(start) }
    }

    #[inline(always)]
    fn children<'a>(&self, tree: Tree<'a>, node: Node<'a>, end: f32) -> ChildrenMet<'a, L> {
        let (lanes, [x, y, z]) = (self.lanes, &self.slabs);
        let (x, y, z) = (x.cross(lanes, node, 0), y.cross(lanes, node, 1), z.cross(lanes, node, 2));
        let entry = lanes.later(lanes.later(x.0, y.0), lanes.later(z.0, self.start));
        let exit = lanes.sooner(lanes.sooner(x.1, y.1), lanes.sooner(z.1, lanes.splat(end)));
        ChildrenMet {
            lanes,
            tree,
            node,
            mask: lanes.in_order(entry, exit),
            entries: lanes.store(entry),
        }
    }
}

/// The children of one node that the ray meets.
struct ChildrenMet<'a, L> {
    lanes: L,
    tree: Tree<'a>,
    node: Node<'a>,
    mask: u32,
    entries: [f32; 8],
}

impl<L: Lanes> ChildrenMet<'_, L> {
    #[inline(always)]
    fn take(&mut self) -> Option<Waiting> {
        if self.mask == 0 {
            return None;
        }
        let slot = self.mask.trailing_zeros() as usize & 7;
        self.mask &= self.mask - 1;
        let link = self.node.link(slot);
        self.lanes.prefetch(self.tree.0, crate::tree::wide::offset(link.address()));
        Some(Waiting(u64::from(self.entries[slot].to_bits()) << 32 | u64::from(link.0)))
    }

    /// Returns the nearest child and stacks the others, farthest first. One, two or three
    /// children are nearly all the cases, and need no loop.
    #[inline(always)]
    fn nearest(mut self, stack: &mut Stack) -> Option<Link> {
        let first = self.take()?;
        let Some(second) = self.take() else { return Some(first.link()) };
        let (near, far) = (first.min(second), first.max(second));
        let Some(third) = self.take() else {
            let _ = stack.push(far);
            return Some(near.link());
        };
        let base = stack.len();
        let _ = stack.push(far.max(third));
        let _ = stack.push(near.max(far.min(third)));
        let mut nearest = near.min(third);
        while let Some(next) = self.take() {
            let mut other = nearest.max(next);
            nearest = nearest.min(next);
            for waiting in stack.iter_mut().skip(base) {
                (*waiting, other) = (other.max(*waiting), other.min(*waiting));
            }
            let _ = stack.push(other);
        }
        Some(nearest.link())
    }
}

struct LeafTest<'a, L, T> {
    lanes: L,
    tree: &'a fast::Tree<'a>,
    shear: Shear,
    triangles: &'a mut T,
}

impl<L: Lanes, T> LeafTest<'_, L, T> {
    /// A bit for each triangle whose three edge functions do not disagree in sign. They are the
    /// very sums of the exact test, unfused, so this rules out nothing that it would accept.
    #[inline(always)]
    fn candidates(&self, leaf: Leaf<'_>, [x, y, z]: [&[u8; ROW]; 3]) -> u32 {
        let (lanes, Shear { origin, slope, .. }) = (self.lanes, &self.shear);
        let x = lanes.sub(lanes.load(x), lanes.splat(origin.x));
        let y = lanes.sub(lanes.load(y), lanes.splat(origin.y));
        let z = lanes.sub(lanes.load(z), lanes.splat(origin.z));
        let x = lanes.sub(x, lanes.mul(lanes.splat(slope.x), z));
        let y = lanes.sub(y, lanes.mul(lanes.splat(slope.y), z));

        let [ax, bx, cx] = lanes.corners(x, leaf.triangles());
        let [ay, by, cy] = lanes.corners(y, leaf.triangles());
        let u = lanes.sub(lanes.mul(bx, cy), lanes.mul(by, cx));
        let v = lanes.sub(lanes.mul(cx, ay), lanes.mul(cy, ax));
        let w = lanes.sub(lanes.mul(ax, by), lanes.mul(ay, bx));
        let (least, most) = (lanes.min(lanes.min(u, v), w), lanes.max(lanes.max(u, v), w));
        let zero = lanes.splat(0.0);
        lanes.nonzero(leaf.triangles()) & !(lanes.less(least, zero) & lanes.less(zero, most))
    }
}

impl<L, T: Triangles> Range for LeafTest<'_, L, T> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.triangles.start()
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.triangles.end()
    }
}

impl<L: Lanes, T: Triangles> Leaves for LeafTest<'_, L, T> {
    #[inline(always)]
    fn visit(&mut self, address: u32) {
        let Some(leaf) = self.tree.leaf(address) else { return };
        let [x, y, z] = self.shear.axis.order();
        let rows = [leaf.row(x), leaf.row(y), leaf.row(z)];
        let mut candidates = self.candidates(leaf, rows);
        while candidates != 0 {
            let lane = candidates.trailing_zeros() as usize & 7;
            candidates &= candidates - 1;
            let [a, b, c] = leaf.corners(lane).vertices();
            let corners = [Leaf::vertex(rows, a), Leaf::vertex(rows, b), Leaf::vertex(rows, c)];
            let id = leaf.corners(lane).id(self.tree.high_bits(address)[lane]);
            test_triangle(&self.shear, corners, id, self.triangles);
        }
    }
}
