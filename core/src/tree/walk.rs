//! The walk: depth first, nearest child first, in eight bytes of stack a level.
//!
//! Every query at every level uses it. The SIMD ray kernel alone has a twin, in `kernel::wide`.

use heapless::Vec;

use super::{Boxes, Link, MAX_DEPTH, ROOT, Seat};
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
pub(crate) trait Visitor {
    fn link(&self, at: Seat) -> Link;

    /// How soon to visit a child, lowest first, or `None` to skip it. The low three bits are lost.
    fn rank(&self, at: Seat) -> Option<u32>;

    /// The children of a node to visit.
    #[inline(always)]
    fn open(&mut self, node: u32) -> Order {
        Order::of(Seat::all(node).filter_map(|at| Some((at, self.rank(at)?))))
    }

    fn leaf(&mut self, at: Seat, address: u32) -> Flow;
}

/// Up to eight slots in the order to visit them: four bits each, the next one lowest.
#[derive(Clone, Copy)]
pub(crate) struct Order(u32);

impl Order {
    pub(crate) const NONE: Self = Self(0);
    /// Every slot, from first to last.
    pub(crate) const ALL: Self = Self(0xfedc_ba98);
    const PRESENT: u32 = 8;

    #[inline(always)]
    pub(crate) fn of(ranked: impl Iterator<Item = (Seat, u32)>) -> Self {
        let mut last_first = Vec::<u32, 8>::new();
        for (at, rank) in ranked {
            let mut key = rank & !7 | at.slot() as u32;
            for other in &mut last_first {
                (*other, key) = (key.max(*other), key.min(*other));
            }
            let _ = last_first.push(key);
        }
        Self(last_first.iter().fold(0, |order, key| order << 4 | Self::PRESENT | key & 7))
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<usize> {
        let next = self.0;
        self.0 >>= 4;
        (next != 0).then_some(next as usize & 7)
    }
}

/// Visits the leaves of a tree. Returns `Stop` if the visitor did or the tree is too deep, and
/// otherwise whether it narrowed.
#[inline]
pub(crate) fn walk(visitor: &mut impl Visitor) -> Flow {
    let mut above = Vec::<(u32, Order), { MAX_DEPTH - 1 }>::new();
    let mut outcome = Flow::Continue;
    // The nodes in the first `stale` levels were opened before the query last narrowed.
    let mut stale = 0;
    let mut node = ROOT;
    loop {
        let mut order = visitor.open(node);
        let (at, link) = loop {
            let Some(slot) = order.pop() else {
                let Some(parent) = above.pop() else { return outcome };
                (node, order) = parent;
                continue;
            };
            let at = Seat::new(node, slot);
            if above.len() < stale && visitor.rank(at).is_none() {
                continue;
            }
            let link = visitor.link(at);
            if !link.is_leaf() {
                break (at, link);
            }
            match visitor.leaf(at, link.address()) {
                Flow::Continue => {}
                Flow::Narrowed => (outcome, stale) = (Flow::Narrowed, above.len() + 1),
                Flow::Stop => return Flow::Stop,
            }
        };
        if above.push((at.node, order)).is_err() {
            return Flow::Stop;
        }
        stale = stale.min(above.len());
        node = link.address();
    }
}

/// A query that judges children by their boxes, whatever tree they are in.
pub(crate) trait Probe {
    /// How soon to visit a box, lowest first and never negative, or `None` to skip it.
    fn rank(&self, bounds: &Aabb) -> Option<f32>;
    fn leaf(&mut self, at: Seat, address: u32) -> Flow;
}

#[inline]
pub(crate) fn walk_boxes(tree: &impl Boxes, probe: &mut impl Probe) -> Flow {
    walk(&mut Probing { tree, probe })
}

struct Probing<'a, T, P> {
    tree: &'a T,
    probe: &'a mut P,
}

impl<T: Boxes, P: Probe> Visitor for Probing<'_, T, P> {
    #[inline(always)]
    fn link(&self, at: Seat) -> Link {
        self.tree.link(at)
    }

    #[inline]
    fn rank(&self, at: Seat) -> Option<u32> {
        (self.tree.link(at) != Link::EMPTY).then_some(())?;
        self.probe.rank(&self.tree.bounds(at)).map(f32::to_bits)
    }

    #[inline(always)]
    fn leaf(&mut self, at: Seat, address: u32) -> Flow {
        self.probe.leaf(at, address)
    }
}
