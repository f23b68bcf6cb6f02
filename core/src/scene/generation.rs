//! Making the ids of one scene differ from those of every other.

use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// What a scene adds to a slot's generation for each instance that it puts there.
///
/// Each scene has its own, so two scenes' generations meet only by chance. It is odd, so a slot goes
/// through all 2³² before it repeats one. It is zero until it is needed, to let a scene be `const`.
pub(super) struct GenerationStep(u32);

impl GenerationStep {
    pub(super) const UNSET: Self = Self(0);

    #[inline]
    pub(super) fn get(&mut self) -> u32 {
        if self.0 == 0 {
            self.0 = next_even() | 1;
        }
        self.0
    }
}

/// A clone keeps its original's generations, and from then on goes its own way.
impl Clone for GenerationStep {
    fn clone(&self) -> Self {
        Self::UNSET
    }
}

/// Multiples of about 2³² over the golden ratio, which lie far from each other.
#[inline]
fn next_even() -> u32 {
    const SPACING: u32 = 0x9e37_79ba;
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
