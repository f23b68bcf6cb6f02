//! Several hits, in a caller's buffer.

use core::ops::Deref;

use super::hit::Hit;

/// The nearest hits, in order: the filled part of the caller's buffer, and usable as that slice.
#[derive(Debug)]
pub struct Hits<'a> {
    buffer: &'a mut [Hit],
    len: usize,
    overflowed: bool,
}

impl<'a> Hits<'a> {
    pub(super) fn new(buffer: &'a mut [Hit]) -> Self {
        Self { buffer, len: 0, overflowed: false }
    }

    /// Whether there were more hits, farther away, than the buffer could hold.
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Puts a hit in its place, dropping the last if there is no room.
    pub(super) fn insert<K: Ord>(&mut self, mut hit: Hit, key: impl Fn(&Hit) -> K) {
        // Hits come roughly in order, so the place is looked for from the end.
        let place =
            self.iter().rposition(|other| key(other) < key(&hit)).map_or(0, |before| before + 1);
        self.overflowed |= self.len == self.buffer.len();
        self.len = (self.len + 1).min(self.buffer.len());
        for later in self.buffer.iter_mut().take(self.len).skip(place) {
            core::mem::swap(later, &mut hit);
        }
    }

    /// As [`Self::insert`] for a ray: an intersection that is there already keeps its lowest triangle.
    pub(super) fn insert_intersection(&mut self, hit: &Hit) {
        let nearby =
            self.iter().enumerate().rev().take_while(|(_, other)| other.distance >= hit.distance);
        let same = nearby
            .filter(|(_, other)| other.is_same_intersection(hit))
            .map(|(place, other)| (place, other.triangle))
            .next();
        match same {
            Some((_, triangle)) if triangle <= hit.triangle => return,
            Some((place, _)) => self.remove(place),
            None => {}
        }
        self.insert(*hit, Hit::order);
    }

    fn remove(&mut self, place: usize) {
        let mut carried = Hit::EMPTY;
        for earlier in self.buffer.iter_mut().take(self.len).skip(place).rev() {
            core::mem::swap(earlier, &mut carried);
        }
        self.len -= 1;
    }
}

impl Deref for Hits<'_> {
    type Target = [Hit];

    fn deref(&self) -> &[Hit] {
        self.buffer.get(..self.len).unwrap_or_default()
    }
}

impl<'a> IntoIterator for Hits<'a> {
    type Item = &'a Hit;
    type IntoIter = core::slice::Iter<'a, Hit>;

    fn into_iter(self) -> Self::IntoIter {
        let buffer: &'a [Hit] = self.buffer;
        buffer.get(..self.len).unwrap_or_default().iter()
    }
}

impl<'a> IntoIterator for &'a Hits<'_> {
    type Item = &'a Hit;
    type IntoIter = core::slice::Iter<'a, Hit>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
