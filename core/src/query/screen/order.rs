//! The order in which a query on the picture visits a node's children.

use crate::bvh::{Link, Order, wide};
use crate::camera::{Projector, ScreenBounds};
use crate::kernel::bits;

/// Ranks a node's children four at a time, where there is SIMD to do it with.
#[inline(always)]
pub(super) fn order_children(
    projector: &Projector,
    node: wide::Node<'_>,
    rank: impl Fn(&ScreenBounds) -> Option<f32>,
) -> Option<Order> {
    cfg!(lanes).then_some(())?;
    let (mut ranks, mut wanted) = ([0; 8], 0);
    for first in [0, 4] {
        let footprints =
            projector.footprints(node.corners(first, false), node.corners(first, true));
        for slot in (first..first + 4).filter(|slot| node.link(*slot) != Link::EMPTY) {
            let rank = match footprints.get(slot) {
                Some(footprint) => rank(&footprint),
                None => awkward_footprint(projector, node, slot).as_ref().and_then(&rank),
            };
            ranks[slot & 7] = rank.unwrap_or(0.0).to_bits();
            wanted |= u32::from(rank.is_some()) << slot;
        }
    }
    Some(bits(wanted).fold(Order::NONE, |order, slot| order.with(slot, |slot| ranks[slot & 7])))
}

#[cold]
fn awkward_footprint(
    projector: &Projector,
    node: wide::Node<'_>,
    slot: usize,
) -> Option<ScreenBounds> {
    Some(node.child_bounds(slot))
        .filter(|it| !it.is_empty())
        .and_then(|it| projector.footprint(&it))
}
