//! A quick tree: the members are sorted along a Morton curve, and divided where it leaves a cell.

use core::ops::Range;

use glam::{Vec3A, Vec4};

use super::Members;
use super::rebuild::Store;
use crate::bvh::build::Bounds;
use crate::bvh::build::morton::{self, Curve, Key};
use crate::bvh::{Child, ChildSlot, Link};
use crate::geometry::Aabb;

/// The bits of a member's box, and then its index. Its slot replaces that once it has one.
type Record = [u32; 7];

/// Stores a tree of at most `depth` levels over `count` members, and returns its box. It works on
/// copies, since the members are too far apart in memory to visit out of order.
pub(super) fn build(
    store: &mut Store<'_>,
    (members, count): (&mut impl Members, u32),
    depth: usize,
    scratch: &mut [u32],
) -> Aabb {
    let len = count as usize;
    let (records, rest) = scratch.split_at_mut_checked(7 * len).unwrap_or_default();
    let (keys, spare) = rest.split_at_mut_checked(2 * len).unwrap_or_default();
    let (records, keys) = (records.as_chunks_mut().0, keys.as_chunks_mut().0);
    for (position, (record, key)) in (0..count).zip(records.iter_mut().zip(&mut *keys)) {
        let Some((index, member)) = members.nth(position) else { continue };
        let Aabb { min, max } = member.bounds;
        let bits = f32::to_bits;
        *record =
            [bits(min.x), bits(min.y), bits(min.z), bits(max.x), bits(max.y), bits(max.z), index];
        *key = [0, position];
    }
    let mut builder = Builder { store, records, keys, spare: spare.as_chunks_mut().0 };
    let bounds = builder.node(0..len, depth as u32).bounds;
    for (position, record) in (0..count).zip(&*records) {
        members.nth(position).into_iter().for_each(|(_, member)| member.slot = record[6]);
    }
    bounds
}

#[inline(always)]
fn bounds_of(record: &Record) -> Aabb {
    Aabb { min: corner(record, 0).into(), max: corner(record, 3).into() }
}

/// Four numbers are quicker to load than three. The last is never looked at.
#[inline(always)]
fn corner(record: &Record, first: usize) -> Vec3A {
    let number = |nth: usize| f32::from_bits(record[first + nth]);
    Vec3A::from_vec4(Vec4::new(number(0), number(1), number(2), number(3)))
}

struct Builder<'a, 's> {
    store: &'a mut Store<'s>,
    records: &'a mut [Record],
    keys: &'a mut [Key],
    spare: &'a mut [Key],
}

impl Builder<'_, '_> {
    /// Stores a node over some keys, which are at most 8^`levels`.
    fn node(&mut self, all: Range<usize>, levels: u32) -> Child {
        let address = self.store.reserve();
        let mut runs = [const { 0..0 }; 8];
        let count = self.divide(all, levels, &mut runs);
        let (mut slot, mut free_slots) = (0, 8 - count);
        for run in runs.into_iter().take(count) {
            // A few members need no node of their own, if there is room for them here.
            if let Some(left) = (free_slots + 1).checked_sub(run.len()) {
                free_slots = left;
                for &[_, position] in self.keys.get(run).unwrap_or_default() {
                    let Some(record) = self.records.get_mut(position as usize) else { continue };
                    let at = ChildSlot::new(address, slot);
                    let link = Link::leaf(core::mem::replace(&mut record[6], at.pack()));
                    self.store.set_child(at, &Child { link, bounds: bounds_of(record) });
                    slot += 1;
                }
            } else {
                let child = self.node(run, levels.saturating_sub(1));
                self.store.set_child(ChildSlot::new(address, slot), &child);
                slot += 1;
            }
        }
        self.store.finish(address)
    }

    /// Cuts the longest run again and again, until there are eight or each fits in a node. Returns
    /// how many there are.
    #[inline(always)]
    fn divide(&mut self, all: Range<usize>, levels: u32, runs: &mut [Range<usize>; 8]) -> usize {
        runs[0] = all.clone();
        if all.len() <= 8 {
            return 1;
        }
        let mut count = 1;
        while count < 8
            && let Some(longest) = runs.iter_mut().max_by_key(|run| run.len())
            && longest.len() > 8
        {
            let cut = self.cut(longest.clone());
            runs[count] = cut..core::mem::replace(&mut longest.end, cut);
            count += 1;
        }
        // Equal shares always keep within the depth.
        let most = 8_usize.saturating_pow(levels.saturating_sub(1));
        if runs.iter().any(|run| run.len() > most) {
            let border = |nth: usize| all.start + all.len() * nth / 8;
            (*runs, count) = (core::array::from_fn(|nth| border(nth)..border(nth + 1)), 8);
        }
        count
    }

    #[inline(always)]
    fn cut(&mut self, run: Range<usize>) -> usize {
        let keys = self.keys.get_mut(run.clone()).unwrap_or_default();
        // A run within one cell gets a finer curve of its own. At the start, that is all of them.
        let cut = morton::cut(keys).or_else(|| {
            sort(keys, self.records, self.spare);
            morton::cut(keys)
        });
        run.start + cut.unwrap_or(run.len() / 2)
    }
}

#[inline(never)]
fn sort(keys: &mut [Key], records: &[Record], spare: &mut [Key]) {
    let middle = |&[_, position]: &Key| {
        let record = records.get(position as usize).unwrap_or(&[0; 7]);
        corner(record, 0) + corner(record, 3)
    };
    let Some(curve) = Curve::over(&Bounds::of_points(keys.iter().map(middle))) else { return };
    let spare = spare.get_mut(..keys.len()).unwrap_or_default();
    spare.iter_mut().zip(&*keys).for_each(|(new, key)| *new = [curve.code(middle(key)), key[1]]);
    morton::sort(spare, keys);
}
