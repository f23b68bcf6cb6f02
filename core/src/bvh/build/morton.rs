//! Putting items in the order of a Z-order curve through their middles.

use glam::Vec3A;

use super::Bounds;
use crate::geometry::float::largest;

/// An item's Morton code, and its id.
pub(crate) type Key = [u32; 2];

/// Of a code for each axis, and of each digit of the sort.
const BITS: usize = 10;
const CELLS: usize = 1 << BITS;

/// Each number with two zeros after each of its bits.
static SPREAD: [u32; CELLS] = {
    let (mut table, mut number) = ([0; CELLS], 1);
    while number < CELLS {
        table[number] = table[number / 2] << 3 | number as u32 & 1;
        number += 1;
    }
    table
};

/// A grid of cells over some middles.
pub(crate) struct Curve {
    low: Vec3A,
    cells_per_unit: Vec3A,
}

impl Curve {
    /// A cell is up to this many times as long as it is thick, so that the two faces of a plate part
    /// sooner than they would among cubes.
    const MAX_STRETCH: f32 = 4.0;

    /// `None` if they are all in one place.
    pub(crate) fn over(middles: &Bounds) -> Option<Self> {
        let sides = middles.max - middles.min;
        let least = largest(sides) / Self::MAX_STRETCH;
        let cells_per_unit = (CELLS - 1) as f32 / sides.max(least);
        (least.x > 1e-35).then_some(Self { low: middles.min, cells_per_unit })
    }

    #[inline(always)]
    pub(crate) fn code(&self, middle: Vec3A) -> u32 {
        // Adding 2²³ leaves the nearest whole number in the low bits.
        let cell = (middle - self.low) * self.cells_per_unit + 8_388_608.0;
        let spread = |along: f32| SPREAD[along.to_bits() as usize % CELLS];
        spread(cell.x) << 2 | spread(cell.y) << 1 | spread(cell.z)
    }
}

/// A stable radix sort, out of `unsorted`, which it spoils, into as many other keys.
#[inline(never)]
pub(crate) fn sort(unsorted: &mut [Key], sorted: &mut [Key]) {
    sort_by_digit::<0>(unsorted, sorted);
    sort_by_digit::<1>(sorted, unsorted);
    sort_by_digit::<2>(unsorted, sorted);
}

#[inline(never)]
fn sort_by_digit<const DIGIT: usize>(from: &[Key], to: &mut [Key]) {
    let digit = |key: &Key| (key[0] >> (BITS * DIGIT)) as usize % CELLS;
    let mut places = [0_u32; CELLS];
    from.iter().for_each(|key| places[digit(key)] += 1);
    places.iter_mut().fold(0, |before, place| before + core::mem::replace(place, before));
    for key in from {
        let place = &mut places[digit(key)];
        to.get_mut(*place as usize).into_iter().for_each(|slot| *slot = *key);
        *place += 1;
    }
}

/// Where sorted keys change in the highest bit in which they differ, if they do.
#[inline]
pub(crate) fn cut(keys: &[Key]) -> Option<usize> {
    let bit = (keys.first()?[0] ^ keys.last()?[0]).checked_ilog2()?;
    Some(keys.partition_point(|key| key[0] >> bit & 1 == 0))
}
