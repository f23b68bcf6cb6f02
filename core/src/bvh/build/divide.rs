//! Dividing items in two. Each function reorders them and returns where the second group starts.

use core::cell::Cell;

use glam::Vec3A;

use super::sah::{Group, ROUNDER, Sah};
use super::{Bounds, Item, Labels};

/// Up to this many items, every cut is tried.
const SWEEP_LIMIT: usize = Labels::GROUP;
const BINS: usize = 32;
/// A larger group is judged by an even sample of about this many items.
const SAMPLE: usize = 2048;

/// The cut with the least expected cost.
#[inline(never)]
pub(super) fn by_area(items: &mut [Item], sah: &Sah) -> usize {
    let cut = if items.len() <= SWEEP_LIMIT { sweep(items, sah) } else { bin(items, sah) };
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

/// Sorts a few items along each axis, and tries every cut.
#[inline(never)]
fn sweep(items: &mut [Item], sah: &Sah) -> Option<usize> {
    let mut unsorted = [Item::default(); SWEEP_LIMIT];
    unsorted.iter_mut().zip(items.iter()).for_each(|(copy, item)| *copy = *item);
    let orders = [0, 1, 2].map(|axis| sorted_along(items, axis));
    let sorted = |axis: usize, place: usize| {
        &unsorted[usize::from(orders[axis % 3][place % SWEEP_LIMIT]) % SWEEP_LIMIT]
    };
    let along = |axis| (0..items.len()).map(move |place| sorted(axis, place));
    let fitting = [
        [0, 1, 2].map(|axis| Labels::fitting(along(axis))),
        [0, 1, 2].map(|axis| Labels::fitting(along(axis).rev())),
    ];
    let group = |axis, place| Group::of(sorted(axis, place));
    let (axis, cut) = sah.best_cut::<SWEEP_LIMIT>(items.len(), group, Some(fitting))?;
    items.iter_mut().enumerate().for_each(|(place, item)| *item = *sorted(axis, place));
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
fn bin(items: &mut [Item], sah: &Sah) -> Option<usize> {
    let sample = items.iter().step_by((items.len() / SAMPLE) | 1);
    let used = (4 + items.len() / 4).min(BINS);
    let spread = Bounds::of_points(sample.clone().map(|item| Bounds::of_item(item).middle()));
    let width = (spread.max - spread.min) / used as f32;
    let per_width = Vec3A::select(width.cmpgt(Vec3A::splat(1e-30)), 0.9999 / width, Vec3A::ZERO);

    let mut bins = [[Group::default(); BINS]; 3];
    for item in sample {
        let place = (Bounds::of_item(item).middle() - spread.min) * per_width - 0.4999 + ROUNDER;
        for (bins, place) in bins.iter_mut().zip(place.to_array()) {
            bins[place.to_bits() as usize % BINS].add(&Group::of(item));
        }
    }

    let group = |axis: usize, place: usize| bins[axis % 3][place % BINS];
    let (axis, cut) = sah.best_cut::<BINS>(used, group, None)?;
    let border = along(spread.min + width * cut as f32, axis);
    Some(partition(items, |item| middle_along(item, axis) < border))
}

/// Moves the items that are below a border to the front, with no branch to mispredict. The first
/// is taken out, and the gap that it leaves moves along, which spares a copy for each of the others.
fn partition<T: Copy>(items: &mut [T], is_below: impl Fn(&T) -> bool) -> usize {
    let items = Cell::from_mut(items).as_slice_of_cells();
    let Some((first, rest)) = items.split_first() else { return 0 };
    let (taken, mut gap, mut cut) = (Cell::new(first.get()), first, 0);
    let mut place = |next: &Cell<T>, gap: &Cell<T>| {
        if let Some(first_above) = items.get(cut) {
            cut += usize::from(is_below(&next.get()));
            gap.set(first_above.get());
            first_above.set(next.get());
        }
    };
    for next in rest {
        place(next, core::mem::replace(&mut gap, next));
    }
    place(&taken, gap);
    cut
}

#[inline(always)]
fn middle_along(item: &Item, axis: usize) -> f32 {
    f32::from_bits(item[axis & 3]) + f32::from_bits(item[4 + (axis & 3)])
}

fn along(v: Vec3A, axis: usize) -> f32 {
    v.to_array().get(axis).copied().unwrap_or_default()
}
