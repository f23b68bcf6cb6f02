//! In place of a stack, a trail of four bytes a level: for each node from the root down, the order
//! of its children that still wait.

use heapless::Vec;

use super::link::{ChildSlot, Link, MAX_DEPTH, ROOT};

/// Says where a [`Trail`] leads.
pub(crate) trait TrailVisitor {
    /// Whether skipping a child also skips those that come after it in its node.
    const SKIPS_THE_REST: bool = false;

    /// The children of a node to visit.
    fn open(&mut self, node: u32) -> Order;

    fn link(&self, at: ChildSlot) -> Link;

    /// Where a child leads, when its turn has come, or `None` to skip it after all. `stale` says
    /// that the query has narrowed since the node was opened.
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link>;
}

/// Up to eight slots in the order to visit them: four bits each, the first one lowest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Order(u32);

impl Order {
    pub(crate) const NONE: Self = Self(0);
    /// Every slot, from first to last.
    pub(crate) const ALL: Self = Self(0xfedc_ba98);
    const PRESENT: u32 = 8;

    /// With one more slot, before those that have a higher `rank`.
    #[inline(always)]
    pub(crate) fn with<R: Ord>(self, slot: usize, rank: impl Fn(usize) -> R) -> Self {
        let (own, mut later, mut place) = (rank(slot), self, 1_u32);
        while later != Self::NONE && rank(later.0 as usize & 7) <= own {
            (later, place) = (later.rest(), place << 4);
        }
        let earlier = self.0 & place.wrapping_sub(1);
        Self((later.0 << 4 | Self::PRESENT | slot as u32).wrapping_mul(place) | earlier)
    }

    #[inline(always)]
    fn first(self, node: u32) -> ChildSlot {
        ChildSlot::new(node, self.0 as usize & 7)
    }

    #[inline(always)]
    fn only_first(self) -> Self {
        Self(self.0 & 15)
    }

    #[inline(always)]
    fn rest(self) -> Self {
        Self(self.0 >> 4)
    }
}

/// A traversal in progress. It returns at each leaf, so while the caller is in there, perhaps in
/// another tree, this is all the stack that it holds.
pub(crate) struct Trail {
    node: u32,
    /// Starts with the slot that is being visited. `NONE` until the node is opened.
    order: Order,
    /// The same for each level above, which is also the way from the root down to `node`.
    above: Vec<Order, { MAX_DEPTH - 1 }, u8>,
    /// The nodes in this many levels were opened before the query last narrowed.
    stale: u8,
    too_deep: bool,
}

impl Trail {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { node: ROOT, order: Order::NONE, above: Vec::new(), stale: 0, too_deep: false }
    }

    /// The slot and the address of the next leaf. The traversal is over at the first `None`.
    #[inline(always)]
    pub(crate) fn next_leaf<V: TrailVisitor>(
        &mut self,
        visitor: &mut V,
    ) -> Option<(ChildSlot, u32)> {
        loop {
            let opened = self.order != Order::NONE;
            self.order = if opened { self.order.rest() } else { visitor.open(self.node) };
            if self.order == Order::NONE {
                self.climb(visitor)?;
            }
            let at = self.order.first(self.node);
            let Some(link) = visitor.follow(at, self.above.len() < self.stale.into()) else {
                if V::SKIPS_THE_REST {
                    self.order = self.order.only_first();
                }
                continue;
            };
            if link.is_leaf() {
                return Some((at, link.address()));
            }
            if self.above.push(self.order).is_err() {
                self.too_deep = true;
                return None;
            }
            self.stale = self.stale.min(self.above.len() as u8);
            (self.node, self.order) = (link.address(), Order::NONE);
        }
    }

    /// Notes that the query now wants less, so that children that wait must be tested again.
    #[inline(always)]
    pub(crate) fn narrow(&mut self) {
        self.stale = self.above.len() as u8 + 1;
    }

    /// Whether it ended at a node below `MAX_DEPTH`.
    pub(crate) fn went_too_deep(&self) -> bool {
        self.too_deep
    }

    /// Goes up to the nearest node that has a child waiting.
    #[inline(always)]
    fn climb(&mut self, visitor: &impl TrailVisitor) -> Option<()> {
        while self.order == Order::NONE {
            self.order = self.above.pop()?.rest();
        }
        let down = |node, order: &Order| visitor.link(order.first(node)).address();
        self.node = self.above.iter().fold(ROOT, down);
        Some(())
    }
}
