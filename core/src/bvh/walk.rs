//! The walk: depth first, nearest child first, in four bytes of stack a level.
//!
//! Every query at every level uses it. The SIMD ray kernel alone has a twin, in `kernel::wide`.

use heapless::Vec;

use super::{Boxes, ChildSlot, Link, MAX_DEPTH, ROOT, wide};
use crate::geometry::Aabb;

/// What a visit to a leaf means for the rest of the walk.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flow {
    Continue,
    /// The query now wants less, so children that are waiting must be ranked again.
    Narrowed,
    Stop,
}

/// Steers a walk.
pub(crate) trait Guide {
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

/// A walk in progress. It returns at each leaf, so while the caller is in there, perhaps on another
/// walk, this is all the stack that it holds.
pub(crate) struct Walk {
    node: u32,
    /// Starts with the seat that is being visited. `NONE` until the node is opened.
    order: Order,
    /// The same for each level above, which is also the way from the root down to `node`.
    above: Vec<Order, { MAX_DEPTH - 1 }, u8>,
    /// The nodes in this many levels were opened before the query last narrowed.
    stale: u8,
    too_deep: bool,
}

impl Walk {
    #[inline(always)]
    pub(crate) fn new() -> Self {
        Self { node: ROOT, order: Order::NONE, above: Vec::new(), stale: 0, too_deep: false }
    }

    /// The seat and the address of the next leaf. The walk is over at the first `None`.
    #[inline(always)]
    pub(crate) fn next_leaf<G: Guide>(&mut self, guide: &mut G) -> Option<(ChildSlot, u32)> {
        loop {
            let opened = self.order != Order::NONE;
            self.order = if opened { self.order.rest() } else { guide.open(self.node) };
            if self.order == Order::NONE {
                self.climb(guide)?;
            }
            let at = self.order.first(self.node);
            let Some(link) = guide.follow(at, self.above.len() < self.stale.into()) else {
                if G::SKIPS_THE_REST {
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

    /// Takes note of what came of a leaf. Returns whether to go on.
    #[inline(always)]
    pub(crate) fn heed(&mut self, flow: Flow) -> bool {
        if flow == Flow::Narrowed {
            self.stale = self.above.len() as u8 + 1;
        }
        flow != Flow::Stop
    }

    /// Whether it ended at a node below `MAX_DEPTH`.
    pub(crate) fn went_too_deep(&self) -> bool {
        self.too_deep
    }

    /// Goes up to the nearest node that has a child waiting.
    #[inline(always)]
    fn climb(&mut self, guide: &impl Guide) -> Option<()> {
        while self.order == Order::NONE {
            self.order = self.above.pop()?.rest();
        }
        let down = |node, order: &Order| guide.link(order.first(node)).address();
        self.node = self.above.iter().fold(ROOT, down);
        Some(())
    }
}

/// A query that judges children by their boxes, whatever tree they are in.
pub(crate) trait Probe {
    /// How soon to visit a box, lowest first and never negative, or `None` to skip it.
    /// Narrowing may only lower the highest rank that is wanted.
    fn rank(&self, bounds: &Aabb) -> Option<f32>;
    fn leaf(&mut self, at: ChildSlot, address: u32) -> Flow;

    /// The order that `rank` gives a node's children, if there is a quicker way to find it.
    #[inline(always)]
    fn order(&self, _node: wide::Node<'_>) -> Option<Order> {
        None
    }
}

/// Visits the leaves of a tree. Returns `Stop` if the probe did, and otherwise whether it narrowed.
#[inline]
pub(crate) fn walk_boxes(tree: &impl Boxes, probe: &mut impl Probe) -> Flow {
    let (mut walk, mut outcome) = (Walk::new(), Flow::Continue);
    while let Some((at, address)) = walk.next_leaf(&mut Probing(tree, probe)) {
        let flow = probe.leaf(at, address);
        outcome = outcome.max(flow);
        if !walk.heed(flow) {
            break;
        }
    }
    outcome
}

struct Probing<'a, T, P>(&'a T, &'a P);

impl<T: Boxes, P: Probe> Guide for Probing<'_, T, P> {
    const SKIPS_THE_REST: bool = true;

    #[inline(always)]
    fn open(&mut self, node: u32) -> Order {
        let Self(tree, probe) = *self;
        match tree.rows(node).and_then(|rows| probe.order(rows)) {
            Some(order) => order,
            None => ByBox(tree, |it: &_| probe.rank(it)).open(node),
        }
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.0.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link> {
        ByBox(self.0, |it: &_| self.1.rank(it)).follow(at, stale)
    }
}

/// Steers through a tree by a function like [`Probe::rank`].
pub(crate) struct ByBox<'a, T, F>(pub(crate) &'a T, pub(crate) F);

impl<T: Boxes, F: Fn(&Aabb) -> Option<f32>> ByBox<'_, T, F> {
    #[inline]
    fn rank(&self, at: ChildSlot) -> Option<u32> {
        let Self(tree, rank) = self;
        (tree.link(at) != Link::EMPTY).then_some(())?;
        rank(&tree.bounds(at)).map(|rank| rank.abs().to_bits())
    }
}

impl<T: Boxes, F: Fn(&Aabb) -> Option<f32>> Guide for ByBox<'_, T, F> {
    #[inline(always)]
    fn open(&mut self, node: u32) -> Order {
        let (mut order, mut ranks) = (Order::NONE, [0; 8]);
        for at in ChildSlot::all(node) {
            if let Some(rank) = self.rank(at) {
                ranks[at.slot()] = rank;
                order = order.with(at.slot(), |slot| ranks[slot & 7]);
            }
        }
        order
    }

    #[inline(always)]
    fn link(&self, at: ChildSlot) -> Link {
        self.0.link(at)
    }

    #[inline(always)]
    fn follow(&self, at: ChildSlot, stale: bool) -> Option<Link> {
        (!stale || self.rank(at).is_some()).then(|| self.link(at))
    }
}
