//! The heap that parry3d needs.

use core::alloc::{GlobalAlloc, Layout};
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const ARENA_LEN: usize = 1 << 21;
static mut ARENA: [u8; ARENA_LEN] = [0; ARENA_LEN];
static USED: AtomicUsize = AtomicUsize::new(0);
/// The bytes in use.
pub(crate) static LIVE: AtomicUsize = AtomicUsize::new(0);

/// The cheapest allocator there is: it never uses memory twice.
struct Bump;

#[global_allocator]
static HEAP: Bump = Bump;

// SAFETY: each block is aligned, inside the arena, and given out once. There is one thread.
unsafe impl GlobalAlloc for Bump {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (arena, used) = ((&raw mut ARENA).cast::<u8>(), USED.load(Relaxed));
        let start = used + arena.wrapping_add(used).align_offset(layout.align());
        if start + layout.size() > ARENA_LEN {
            return core::ptr::null_mut();
        }
        USED.store(start + layout.size(), Relaxed);
        LIVE.fetch_add(layout.size(), Relaxed);
        arena.wrapping_add(start)
    }

    unsafe fn dealloc(&self, _: *mut u8, layout: Layout) {
        LIVE.fetch_sub(layout.size(), Relaxed);
    }
}
