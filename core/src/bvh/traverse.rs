//! The traversal: depth first and nearest child first, for every tree and every query.

use core::ops::Range;

use super::link::{ChildSlot, Link, ROOT};
use super::stack::{Children, Entry, Memory, Stack};
use super::trail::{Order, Trail, TrailVisitor};
use super::tree::{Node, Tree};
use crate::geometry::Aabb;
use crate::simd::bits;

/// A limit below every rank, which ends a traversal.
pub(crate) const STOP: f32 = -1.0;

/// A query's judgement of boxes. The *rank* of a box says how soon to visit it, lowest first, and
/// is never negative or NaN: for a ray, the distance at which it enters.
pub(crate) trait BoxTest {
    /// Ranks the children of a node, those in `slots` at least. Returns a bit for each that is
    /// wanted, and so has a rank of at most `limit`.
    fn rank(&self, node: impl Node, slots: Range<usize>, limit: f32, ranks: &mut Ranks) -> u32;

    /// Whether to visit the lowest rank first. If not, the limit must not fall, except to [`STOP`].
    #[inline(always)]
    fn is_ordered(&self) -> bool {
        true
    }

    /// Says that a child is wanted, and so may soon be visited.
    #[inline(always)]
    fn prefetch(&self, _tree: &impl Tree, _link: Link) {}
}

/// A test that takes one box at a time.
impl<F: Fn(&Aabb, f32) -> Option<f32>> BoxTest for F {
    #[inline(always)]
    fn rank(&self, node: impl Node, slots: Range<usize>, limit: f32, ranks: &mut Ranks) -> u32 {
        ranks.one_by_one(node, slots, |bounds| self(bounds, limit))
    }
}

/// A row that is stored whole and read in pieces must not straddle two cache lines.
#[cfg_attr(not(small_stack), repr(align(32)))]
#[derive(Default)]
pub(crate) struct Ranks(pub(crate) [f32; 8]);

impl Ranks {
    /// As [`BoxTest::rank`].
    #[inline(always)]
    pub(crate) fn one_by_one(
        &mut self,
        node: impl Node,
        slots: Range<usize>,
        rank: impl Fn(&Aabb) -> Option<f32>,
    ) -> u32 {
        let mut wanted = 0;
        for slot in slots {
            if node.link(slot) != Link::EMPTY
                && let Some(rank) = rank(&node.bounds(slot))
            {
                self.0[slot & 7] = rank.abs();
                wanted |= 1 << (slot & 7);
            }
        }
        wanted
    }
}

/// Visits the leaves that a test wants. `visit` is given the address of each, and returns the limit
/// from then on, which may only fall.
#[inline(always)]
pub(crate) fn traverse(
    tree: &impl Tree,
    test: &impl BoxTest,
    mut limit: f32,
    mut visit: impl FnMut(u32) -> f32,
) {
    if cfg!(small_stack) {
        let mut trail = Trail::new();
        while let Some(leaf) = next_leaf(&mut trail, tree, test, limit) {
            let old_limit = core::mem::replace(&mut limit, visit(leaf));
            if limit.to_bits() != old_limit.to_bits() {
                trail.narrow();
            }
        }
        return;
    }

    let mut memory = Memory::new();
    let mut stack = Stack::new(&mut memory);
    // Outside the loop, the root is tested while the query is still in registers.
    let Some(mut link) = open(tree, test, Link::node(ROOT), limit, &mut stack) else { return };
    loop {
        while !link.is_leaf() {
            match open(tree, test, link, limit, &mut stack).or_else(|| stack.pop_within(limit)) {
                Some(next) => link = next,
                None => return,
            }
        }
        limit = visit(link.address());
        if !test.is_ordered() && limit.is_sign_negative() {
            return;
        }
        match stack.pop_within(limit) {
            Some(next) => link = next,
            None => return,
        }
    }
}

/// Returns the nearest child of a node that is wanted, and pushes the others.
#[inline(always)]
fn open(
    tree: &impl Tree,
    test: &impl BoxTest,
    link: Link,
    limit: f32,
    stack: &mut Stack<'_>,
) -> Option<Link> {
    let (node, ranks) = (tree.node(link)?, &mut Ranks::default());
    let slots = test.rank(node, 0..8, limit, ranks);
    let children = Wanted { tree, test, node, slots, ranks };
    if test.is_ordered() {
        stack.push_all_but_nearest(children)
    } else {
        stack.push_all_but_last(children)
    }
}

struct Wanted<'a, T, B, N> {
    tree: &'a T,
    test: &'a B,
    node: N,
    slots: u32,
    ranks: &'a Ranks,
}

impl<T: Tree, B: BoxTest, N: Node> Children for Wanted<'_, T, B, N> {
    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.slots == 0
    }

    #[inline(always)]
    fn take(&mut self) -> (usize, Link) {
        let slot = self.slots.trailing_zeros() as usize & 7;
        self.slots &= self.slots - 1;
        (slot, self.node.link(slot))
    }

    #[inline(always)]
    fn entry(&self, (slot, link): (usize, Link)) -> Entry {
        self.test.prefetch(self.tree, link);
        Entry::new(self.ranks.0[slot & 7], link)
    }
}

/// One step of a traversal that keeps a trail. It is over at the first `None`.
#[inline(always)]
pub(crate) fn next_leaf(
    trail: &mut Trail,
    tree: &impl Tree,
    test: &impl BoxTest,
    limit: f32,
) -> Option<u32> {
    (!limit.is_sign_negative()).then_some(())?;
    trail.next_leaf(&mut ByRank { tree, test, limit }).map(|(_, address)| address)
}

struct ByRank<'a, T, B> {
    tree: &'a T,
    test: &'a B,
    limit: f32,
}

impl<T: Tree, B: BoxTest> ByRank<'_, T, B> {
    /// Out of line, so that both callers share the code.
    #[inline(never)]
    fn order(&self, node: u32, slots: Range<usize>) -> Order {
        let Some(node) = self.tree.node(Link::node(node)) else { return Order::NONE };
        let ranks = &mut Ranks::default();
        let among = (1 << (slots.end & 15)) - (1 << (slots.start & 7));
        let wanted = self.test.rank(node, slots, self.limit, ranks) & among;
        let rank = |slot: usize| ranks.0[slot & 7].to_bits();
        bits(wanted).fold(Order::NONE, |order, slot| order.with(slot, rank))
    }
}

impl<T: Tree, B: BoxTest> TrailVisitor for ByRank<'_, T, B> {
    const SKIPS_THE_REST: bool = true;

    #[inline(always)]
    fn open(&mut self, node: u32) -> Order {
        self.order(node, 0..8)
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.tree.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link> {
        let is_wanted = !stale || self.order(at.node, at.slot()..at.slot() + 1) != Order::NONE;
        is_wanted.then(|| self.link(at))
    }
}
