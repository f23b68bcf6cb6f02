//! Dividing items in two. Each function reorders them and returns where the second group starts.

use glam::Vec3A;

use super::{Bounds, Item};

/// Up to this many items, every cut is tried.
const SWEEP_LIMIT: usize = 16;
const BINS: usize = 32;
/// A larger group is judged by an even sample of about this many items.
const SAMPLE: usize = 2048;

/// The cut with the least expected cost: each side's area times the leaves that it will need.
#[inline(never)]
pub(super) fn by_area(items: &mut [Item], items_per_leaf: u32, scale: f32) -> usize {
    let price = Price { leaves_per_item: u32::MAX.checked_div(items_per_leaf).unwrap_or(0), scale };
    let cut = if items.len() <= SWEEP_LIMIT { sweep(items, &price) } else { bin(items, &price) };
    cut.filter(|cut| (1..items.len()).contains(cut)).unwrap_or_else(|| in_half(items))
}

/// The cut at the median of the longest axis, which halves the items whatever they are.
pub(super) fn in_half(items: &mut [Item]) -> usize {
    let half = items.len() / 2;
    divide_at(items, half, |item| Bounds::of_item(item).middle());
    half
}

/// The cut near the median that leaves whole leaves and nodes on one side, for over eight items of
/// which any eight fit in a leaf.
pub(super) fn in_eights(items: &mut [Item]) -> usize {
    let unit = if items.len() > 64 { 64 } else { 8 };
    let cut = items.len().div_ceil(unit) / 2 * unit;
    divide_at(items, cut, |item| Bounds::of_item(item).middle());
    cut
}

/// Moves the `count` items that are lowest along their longest axis to the front.
pub(crate) fn divide_at<T: Copy>(items: &mut [T], count: usize, middle: impl Fn(&T) -> Vec3A) {
    let (mut undecided, mut wanted) = (items, count);
    let mut spread = Bounds::of_points(undecided.iter().map(&middle));
    let axis = (spread.max - spread.min).max_position();
    for _ in 0..32 {
        let border = 0.5 * (along(spread.min, axis) + along(spread.max, axis));
        let cut = partition(undecided, |item| along(middle(item), axis) < border);
        let Some((below, above)) = undecided.split_at_mut_checked(cut) else { break };
        if below.is_empty() || above.is_empty() {
            break;
        }
        (undecided, wanted) = if wanted < cut { (below, wanted) } else { (above, wanted - cut) };
        spread = Bounds::of_points(undecided.iter().map(&middle));
    }
}

struct Price {
    /// In units of 2⁻³², rounded down.
    leaves_per_item: u32,
    scale: f32,
}

impl Price {
    #[inline(always)]
    fn of(&self, bounds: &Bounds, items: u32) -> f32 {
        let leaves =
            (u64::from(items) * u64::from(self.leaves_per_item) + u64::from(u32::MAX)) >> 32;
        bounds.area(self.scale) * leaves as i64 as f32
    }

    /// The cheapest place to cut a row of groups, and its cost. Among equals, the most central.
    #[inline(always)]
    fn best_cut<const N: usize>(
        &self,
        groups: impl DoubleEndedIterator<Item = Group> + ExactSizeIterator + Clone,
    ) -> (f32, usize) {
        let len = groups.len();
        let mut from_here = [0.0; N];
        let mut after = Group::default();
        for (cost, group) in from_here.iter_mut().zip(groups.clone()).rev() {
            after.add(&group);
            *cost = self.of(&after.bounds, after.count);
        }
        // One integer holds the cost above the cut, so that the least is found without a branch.
        // An empty side has a NaN cost, whose bits come after all others.
        let (mut before, mut best) = (Group::default(), u64::from(f32::INFINITY.to_bits()) << 32);
        for (cut, (group, rest)) in (1..len).zip(groups.zip(from_here.iter().skip(1))) {
            before.add(&group);
            let cost = self.of(&before.bounds, before.count) + rest;
            let place = (2 * cut).abs_diff(len) << 8 | cut;
            best = best.min(u64::from(cost.to_bits()) << 32 | place as u64);
        }
        (f32::from_bits((best >> 32) as u32), best as usize & 0xff)
    }
}

#[derive(Clone, Copy, Default)]
struct Group {
    bounds: Bounds,
    count: u32,
}

impl Group {
    #[inline(always)]
    fn add(&mut self, other: &Self) {
        *self = Self { bounds: self.bounds.merge(&other.bounds), count: self.count + other.count };
    }
}

/// Sorts a few items along each axis, and tries every cut.
#[inline(never)]
fn sweep(items: &mut [Item], price: &Price) -> Option<usize> {
    let mut best = None;
    let mut least = f32::INFINITY;
    for axis in 0..3 {
        let order = sorted_along(items, axis);
        let sorted = order.get(..items.len())?.iter().map(|index| Group {
            bounds: items.get(usize::from(*index)).map(Bounds::of_item).unwrap_or_default(),
            count: 1,
        });
        let (cost, cut) = price.best_cut::<SWEEP_LIMIT>(sorted);
        if cost < least {
            (least, best) = (cost, Some((order, cut)));
        }
    }
    let (order, cut) = best?;
    let mut unsorted = [Item::default(); SWEEP_LIMIT];
    unsorted.iter_mut().zip(items.iter()).for_each(|(copy, item)| *copy = *item);
    for (item, index) in items.iter_mut().zip(order) {
        *item = unsorted[usize::from(index) % SWEEP_LIMIT];
    }
    Some(cut)
}

/// Sorts by counting the lesser keys, which has no branches and is vectorised.
#[inline(always)]
fn sorted_along(items: &[Item], axis: usize) -> [u8; SWEEP_LIMIT] {
    let mut keys = [i32::MAX; SWEEP_LIMIT];
    for (index, (key, item)) in keys.iter_mut().zip(items).enumerate() {
        let bits = middle_along(item, axis).to_bits() as i32;
        let ordered = bits ^ (bits >> 31 & i32::MAX);
        // The index in the low bits makes the keys distinct.
        *key = ordered & !(SWEEP_LIMIT as i32 - 1) | index as i32;
    }
    let mut places = [0; SWEEP_LIMIT];
    for other in keys.iter().take(items.len()) {
        places.iter_mut().zip(keys).for_each(|(place, key)| *place += u32::from(*other < key));
    }
    let mut order = [0; SWEEP_LIMIT];
    for (index, place) in places.into_iter().enumerate().take(items.len()) {
        order[place as usize % SWEEP_LIMIT] = index as u8;
    }
    order
}

/// Drops the items into bins along each axis, and tries the cuts between bins.
#[inline(never)]
fn bin(items: &mut [Item], price: &Price) -> Option<usize> {
    let sample = items.iter().step_by((items.len() / SAMPLE) | 1);
    let used = (4 + items.len() / 4).min(BINS);
    let spread = Bounds::of_points(sample.clone().map(|item| Bounds::of_item(item).middle()));
    let width = (spread.max - spread.min) / used as f32;
    let per_width = Vec3A::select(width.cmpgt(Vec3A::splat(1e-30)), 0.9999 / width, Vec3A::ZERO);

    let mut bins = [[Group::default(); BINS]; 3];
    for item in sample {
        let bounds = Bounds::of_item(item);
        // Adding 2²³ leaves the nearest whole number in the low bits.
        let place = (bounds.middle() - spread.min) * per_width - 0.4999 + 12_582_912.0;
        for (bins, place) in bins.iter_mut().zip(place.to_array()) {
            bins[place.to_bits() as usize % BINS].add(&Group { bounds, count: 1 });
        }
    }

    let (mut least, mut best) = (f32::INFINITY, None);
    for (axis, bins) in bins.iter().enumerate() {
        let (cost, cut) = price.best_cut::<BINS>(bins.get(..used)?.iter().copied());
        if cost < least {
            (least, best) = (cost, Some((axis, cut)));
        }
    }
    let (axis, cut) = best?;
    let border = along(spread.min + width * cut as f32, axis);
    Some(partition(items, |item| middle_along(item, axis) < border))
}

/// Moves the items that are below a border to the front, with no branch to mispredict.
fn partition<T: Copy>(items: &mut [T], is_below: impl Fn(&T) -> bool) -> usize {
    let items = core::cell::Cell::from_mut(items).as_slice_of_cells();
    let mut cut = 0;
    for place in items {
        let item = place.get();
        if let Some(first_above) = items.get(cut) {
            place.set(first_above.replace(item));
        }
        cut += usize::from(is_below(&item));
    }
    cut
}

#[inline(always)]
fn middle_along(item: &Item, axis: usize) -> f32 {
    f32::from_bits(item[axis & 3]) + f32::from_bits(item[4 + (axis & 3)])
}

fn along(v: Vec3A, axis: usize) -> f32 {
    v.to_array().get(axis).copied().unwrap_or_default()
}
