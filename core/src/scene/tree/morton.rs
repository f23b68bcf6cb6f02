//! A quick tree: the members are sorted along a Morton curve, and divided where it leaves a cell.

use core::ops::Range;

use glam::Vec3A;
use heapless::Vec;

use super::rebuild::Store;
use crate::bvh::build::Emitter;
use crate::bvh::{Child, Link};
use crate::geometry::Aabb;
use crate::geometry::float::largest;

/// A member's code, and then its place in the list of centres.
type Entry = [u32; 2];
/// The bits of a member's centre, and then its index.
type Center = [u32; 4];

/// Stores a tree of at most `depth` levels over the first `count` members, and returns its box.
pub(super) fn build(store: &mut Store<'_>, count: u32, depth: usize, scratch: &mut [u32]) -> Aabb {
    let len = count as usize;
    let (centers, rest) = scratch.split_at_mut_checked(4 * len).unwrap_or_default();
    let (entries, spare) = rest.split_at_mut_checked(2 * len).unwrap_or_default();
    let (centers, entries) = (centers.as_chunks_mut().0, entries.as_chunks_mut().0);
    for (position, (center, entry)) in (0..count).zip(centers.iter_mut().zip(&mut *entries)) {
        let (index, bounds) = store.members.nth(position).unwrap_or((0, Aabb::EMPTY));
        let [x, y, z] = bounds.center().to_array().map(f32::to_bits);
        (*center, *entry) = ([x, y, z, index], [0, position]);
    }
    let spare = spare.as_chunks_mut().0;
    Curve { store, centers, entries, spare }.node(0..len, depth as u32).bounds
}

struct Curve<'a, 's> {
    store: &'a mut Store<'s>,
    centers: &'a [Center],
    entries: &'a mut [Entry],
    spare: &'a mut [Entry],
}

impl Curve<'_, '_> {
    /// Stores a node over some entries, which are at most 8^`levels`.
    fn node(&mut self, all: Range<usize>, levels: u32) -> Child {
        let address = self.store.reserve();
        let mut children = Vec::<Child, 8>::new();
        let runs = self.children(all, levels);
        let mut free_slots = 8 - runs.len();
        for run in runs {
            // A few members need no node of their own, if there is room for them here.
            if let Some(left) = (free_slots + 1).checked_sub(run.len()) {
                free_slots = left;
                for &[_, position] in self.entries.get(run).unwrap_or_default() {
                    let index = self.centers.get(position as usize).map_or(0, |center| center[3]);
                    let _ = children.push(self.store.member(index));
                }
            } else {
                let _ = children.push(self.node(run, levels.saturating_sub(1)));
            }
        }
        self.store.node(address, &children);
        Child { link: Link::node(address), bounds: Child::bounds_of(&children) }
    }

    /// Divides the longest run again and again, until there are eight or each fits in a node.
    fn children(&mut self, all: Range<usize>, levels: u32) -> Vec<Range<usize>, 8> {
        let mut runs = Vec::new();
        let _ = runs.push(all.clone());
        while !runs.is_full()
            && let Some(longest) = runs.iter_mut().max_by_key(|run| run.len())
            && longest.len() > 8
        {
            let cut = self.cut(longest.clone());
            let rest = cut..core::mem::replace(&mut longest.end, cut);
            let _ = runs.push(rest);
        }
        // Equal shares always keep within the depth.
        let most = 8_usize.saturating_pow(levels.saturating_sub(1));
        if all.len() > 8 && runs.iter().any(|run| run.len() > most) {
            let border = |nth: usize| all.start + all.len() * nth / 8;
            return Vec::from_array(core::array::from_fn::<_, 8, _>(|n| border(n)..border(n + 1)));
        }
        runs
    }

    /// Where the highest bit changes in which a run's codes differ.
    fn cut(&mut self, run: Range<usize>) -> usize {
        let entries = self.entries.get_mut(run.clone()).unwrap_or_default();
        let differing = |entries: &[Entry]| match entries {
            [first, .., last] => first[0] ^ last[0],
            _ => 0,
        };
        // A run within one cell gets a finer grid of its own. At the start that is all of them.
        if differing(entries) == 0 {
            encode(entries, self.centers);
            sort(entries, self.spare);
        }
        run.start
            + match differing(entries).checked_ilog2() {
                Some(bit) => entries.partition_point(|[code, _]| code >> bit & 1 == 0),
                None => entries.len() / 2,
            }
    }
}

/// Gives each entry the code of its cell, in a cubic grid of 256³ around them all.
fn encode(entries: &mut [Entry], centers: &[Center]) {
    let center = |entry: &Entry| {
        let [x, y, z, _] = centers.get(entry[1] as usize).copied().unwrap_or_default();
        Vec3A::from_array([x, y, z].map(f32::from_bits))
    };
    let (low, high) = entries
        .iter()
        .map(center)
        .fold((Vec3A::MAX, Vec3A::MIN), |(low, high), it| (low.min(it), high.max(it)));
    let cells_per_unit = 255.9 / largest(high - low).max(Vec3A::splat(1e-30));
    for entry in entries {
        // Adding 1.5 × 2²³ leaves the nearest whole number in the low bits.
        let cell = (center(entry) - low) * cells_per_unit - 0.499 + 12_582_912.0;
        let [x, y, z] = cell.to_array().map(|it| SPREAD[usize::from(it.to_bits() as u8)]);
        entry[0] = x << 2 | y << 1 | z;
    }
}

/// Each byte, with two zeros between one bit and the next.
static SPREAD: [u32; 256] = {
    let (mut table, mut byte) = ([0; 256], 1);
    while byte < 256 {
        table[byte] = table[byte >> 1] << 3 | byte as u32 & 1;
        byte += 1;
    }
    table
};

/// A radix sort on the three bytes of the codes.
fn sort(entries: &mut [Entry], spare: &mut [Entry]) {
    let spare = spare.get_mut(..entries.len()).unwrap_or_default();
    sort_by_byte(entries, spare, 0);
    sort_by_byte(spare, entries, 8);
    sort_by_byte(entries, spare, 16);
    entries.iter_mut().zip(spare).for_each(|(entry, sorted)| *entry = *sorted);
}

fn sort_by_byte(from: &[Entry], to: &mut [Entry], shift: u32) {
    let byte = |entry: &Entry| usize::from((entry[0] >> shift) as u8);
    let mut starts = [0_u32; 256];
    from.iter().for_each(|entry| starts[byte(entry)] += 1);
    starts.iter_mut().fold(0, |before, start| before + core::mem::replace(start, before));
    for entry in from {
        let next = &mut starts[byte(entry)];
        if let Some(place) = to.get_mut(*next as usize) {
            *place = *entry;
        }
        *next += 1;
    }
}
