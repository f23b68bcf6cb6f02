//! Telling scenes apart, even those that are made in the same memory and filled alike.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Multiples of about 2³² over the golden ratio, which lie far from each other.
pub(crate) fn next() -> u32 {
    const SPACING: u32 = 0x9e37_79b9;
    static NEXT: AtomicU32 = AtomicU32::new(0);
    #[cfg(target_has_atomic = "32")]
    return NEXT.fetch_add(SPACING, Relaxed);
    // An interrupt between the two can give two scenes the same number, and do no other harm.
    #[cfg(not(target_has_atomic = "32"))]
    {
        let next = NEXT.load(Relaxed);
        NEXT.store(next.wrapping_add(SPACING), Relaxed);
        next
    }
}
