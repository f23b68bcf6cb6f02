//! A hash table of indices, with open addressing. Their keys are kept elsewhere.

use super::Words;
use crate::mesh::details::NONE;

/// It must have more places than are ever filled.
pub(super) struct IndexTable<'a> {
    places: Words<'a>,
    most_probes: usize,
}

impl<'a> IndexTable<'a> {
    pub(super) fn new(scratch: &mut &'a mut [u32], places: usize) -> Self {
        Self { places: Words::take(scratch, places, NONE), most_probes: usize::MAX }
    }

    /// For keys that many indices may share. It forgets those for which it would have to search long.
    pub(super) fn lossy(self) -> Self {
        Self { most_probes: 128, ..self }
    }

    /// The first index under a key that is wanted, or else the empty place to put one in.
    #[inline]
    pub(super) fn find(&self, key: [u32; 3], is_wanted: impl Fn(u32) -> bool) -> Result<u32, u32> {
        let mix = |hash: u64, word: u32| {
            (hash.rotate_left(32) ^ u64::from(word)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let places = self.places.0.len() as u32;
        let first =
            (((mix(key.into_iter().fold(0, mix), 0) >> 32) * u64::from(places)) >> 32) as u32;
        for place in (first..places).chain(0..first).take(self.most_probes) {
            match self.places.get(place) {
                NONE => return Err(place),
                index if is_wanted(index) => return Ok(index),
                _ => {}
            }
        }
        Err(NONE)
    }

    pub(super) fn fill(&mut self, place: u32, index: u32) {
        self.places.set(place, index);
    }
}
