//! A binary heap in a slice, the greatest on top. The library's own need an allocator, or can panic.

/// Adds an item to a heap whose last place is still empty.
pub(super) fn push<T: Copy, K: Ord>(heap: &mut [T], item: T, key: &impl Fn(&T) -> K) {
    sift_up(heap, heap.len().saturating_sub(1), item, key);
}

/// Moves the top to the last place, and leaves a heap before it.
pub(super) fn pop<T: Copy, K: Ord>(heap: &mut [T], key: &impl Fn(&T) -> K) {
    let Some((last, heap)) = heap.split_last_mut() else { return };
    let Some(top) = heap.first() else { return };
    let item = core::mem::replace(last, *top);
    // The item came from the bottom, so it is quickest to take the hole there and climb back.
    let mut hole = 0;
    while let Some(left) = heap.get(2 * hole + 1) {
        let is_right = heap.get(2 * hole + 2).is_some_and(|right| key(right) > key(left));
        let child = 2 * hole + 1 + usize::from(is_right);
        copy(heap, child, hole);
        hole = child;
    }
    sift_up(heap, hole, item, key);
}

/// Turns a heap into a rising order.
pub(super) fn sort<T: Copy, K: Ord>(mut heap: &mut [T], key: &impl Fn(&T) -> K) {
    loop {
        pop(heap, key);
        let [rest @ .., _] = heap else { return };
        heap = rest;
    }
}

fn sift_up<T: Copy, K: Ord>(heap: &mut [T], mut hole: usize, item: T, key: &impl Fn(&T) -> K) {
    while hole > 0 && heap.get((hole - 1) / 2).is_some_and(|parent| key(parent) < key(&item)) {
        copy(heap, (hole - 1) / 2, hole);
        hole = (hole - 1) / 2;
    }
    if let Some(place) = heap.get_mut(hole) {
        *place = item;
    }
}

fn copy<T: Copy>(heap: &mut [T], from: usize, to: usize) {
    if let Ok([from, to]) = heap.get_disjoint_mut([from, to]) {
        *to = *from;
    }
}
