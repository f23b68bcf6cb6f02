//! A query's clip planes, narrowed down to those that cut what is in hand.

use crate::geometry::Plane;

/// A set of the indices of planes. Indices that are 64 apart share a bit, so there may be any
/// number of planes, and the set may hold more of them than were put in.
#[derive(Clone, Copy)]
pub(super) struct PlaneSet(u64);

impl PlaneSet {
    pub(super) const EMPTY: Self = Self(0);

    #[inline(always)]
    pub(super) fn insert(&mut self, index: usize) {
        self.0 |= 1 << (index % 64);
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Those that are below `end`, in order.
    #[inline(always)]
    pub(super) fn below(self, end: usize) -> impl Iterator<Item = usize> {
        let mut from = if self.is_empty() { end } else { 0 };
        core::iter::from_fn(move || {
            let gap = self.0.rotate_right(from as u32).trailing_zeros();
            let index = from.saturating_add(gap as usize);
            from = index.saturating_add(1);
            (index < end).then_some(index)
        })
    }
}

/// The planes that may cut something. The others keep all of it.
#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    planes: &'a [Plane],
    cutting: PlaneSet,
}

impl<'a> Section<'a> {
    #[inline(always)]
    pub(super) fn new(planes: &'a [Plane]) -> Self {
        Self { planes, cutting: PlaneSet(if planes.is_empty() { 0 } else { u64::MAX }) }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.cutting.is_empty()
    }

    /// Each plane, with its index in the query.
    #[inline(always)]
    pub(super) fn planes(&self) -> impl Iterator<Item = (usize, &'a Plane)> + use<'a> {
        let planes = self.planes;
        self.cutting.below(planes.len()).filter_map(|index| Some((index, planes.get(index)?)))
    }

    /// Those that cut a smaller thing, unless one removes all of it. `heights` bounds how far that
    /// is in front of a plane, from below and from above.
    #[inline]
    pub(super) fn narrowed(&self, heights: impl Fn(&Plane) -> [f32; 2]) -> Option<Self> {
        let mut cutting = PlaneSet::EMPTY;
        for (index, plane) in self.planes() {
            let [low, high] = heights(plane);
            let (is_kept, is_removed) = (low >= 0.0, high < 0.0);
            (!is_removed).then_some(())?;
            if !is_kept {
                cutting.insert(index);
            }
        }
        Some(Self { cutting, ..*self })
    }
}
