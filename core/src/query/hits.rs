//! Several hits, in a caller's buffer.

use core::ops::Deref;

use super::heap;
use super::hit::Hit;

/// The nearest hits, in order: the filled part of the caller's buffer, and usable as that slice.
// While a query runs, the buffer holds two things, and `finish` puts them in order:
//
//     | a heap, the farthest on top | unused | rim hits, the farthest first |
//
// Only hits on the rim of a triangle can be repeats, and only within a part. So those of the latest
// part wait in order, where they can be looked up. They come roughly in order too.
#[derive(Debug)]
pub struct Hits<'a> {
    buffer: &'a mut [Hit],
    len: usize,
    /// Where the rim hits start.
    rims: usize,
    overflowed: bool,
}

impl<'a> Hits<'a> {
    pub(super) fn new(buffer: &'a mut [Hit]) -> Self {
        Self { rims: buffer.len(), buffer, len: 0, overflowed: false }
    }

    /// Whether there were more hits, farther away, than the buffer could hold.
    pub fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Adds a hit, dropping the last in the order of `key` if there is no room.
    pub(super) fn insert<K: Ord>(&mut self, hit: Hit, key: impl Fn(&Hit) -> K) {
        if self.make_room(&hit, &key) {
            self.push(hit, &key);
        }
    }

    /// As [`Self::insert`] for a ray, which gives the hits of one part after another. An
    /// intersection that is there already keeps its lowest triangle.
    pub(super) fn insert_intersection(&mut self, hit: &Hit) {
        let is_elsewhere = |rim: &Hit| (rim.instance, rim.part) != (hit.instance, hit.part);
        if self.rims().first().is_some_and(is_elsewhere) {
            self.settle_rims(&Hit::order);
        }
        if !hit.is_on_rim() {
            return self.insert(*hit, Hit::order);
        }
        let rims = self.buffer.get_mut(self.rims..).unwrap_or_default();
        match rims.iter_mut().find(|rim| rim.distance <= hit.distance) {
            Some(same) if same.distance == hit.distance => {
                if hit.triangle < same.triangle {
                    *same = *hit;
                }
            }
            _ => self.insert_rim(hit),
        }
    }

    /// The last of the hits so far.
    pub(super) fn farthest<K: Ord>(&self, key: impl Fn(&Hit) -> K) -> Option<&Hit> {
        self.first().into_iter().chain(self.rims().first()).max_by_key(|hit| key(hit))
    }

    /// Puts the hits in order, after the last has been added.
    pub(super) fn finish<K: Ord>(&mut self, key: impl Fn(&Hit) -> K) {
        self.settle_rims(&key);
        heap::sort(self.heap(), &key);
    }

    fn heap(&mut self) -> &mut [Hit] {
        self.buffer.get_mut(..self.len).unwrap_or_default()
    }

    fn rims(&self) -> &[Hit] {
        self.buffer.get(self.rims..).unwrap_or_default()
    }

    /// Returns whether there is room for a hit now, or else it is the one to drop.
    fn make_room<K: Ord>(&mut self, hit: &Hit, key: &impl Fn(&Hit) -> K) -> bool {
        if self.len < self.rims {
            return true;
        }
        self.overflowed = true;
        let Some(last) = self.farthest(key).map(key).filter(|last| key(hit) < *last) else {
            return false;
        };
        if self.rims().first().is_some_and(|rim| key(rim) == last) {
            self.rims += 1;
        } else {
            heap::pop(self.heap(), key);
            self.len -= 1;
        }
        true
    }

    fn push<K: Ord>(&mut self, hit: Hit, key: &impl Fn(&Hit) -> K) {
        self.len += 1;
        heap::push(self.heap(), hit, key);
    }

    fn insert_rim(&mut self, hit: &Hit) {
        if !self.make_room(hit, &Hit::order) {
            return;
        }
        self.rims -= 1;
        let mut rims = self.buffer.iter_mut().skip(self.rims);
        let Some(mut place) = rims.next() else { return };
        for farther in rims.take_while(|rim| rim.distance > hit.distance) {
            *place = *farther;
            place = farther;
        }
        *place = *hit;
    }

    fn settle_rims<K: Ord>(&mut self, key: &impl Fn(&Hit) -> K) {
        while let Some(rim) = self.buffer.get_mut(self.rims).map(core::mem::take) {
            self.rims += 1;
            self.push(rim, key);
        }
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
