//! The children that wait to be visited.
#![allow(unsafe_code, reason = "clearing the stack for each ray would take as long as a miss does")]

use core::mem::MaybeUninit;

use crate::bvh::{Link, MAX_DEPTH};

/// A child: the bits of its entry distance above its link. Distances are never negative, so these
/// sort as integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Waiting(u64);

impl Waiting {
    #[inline(always)]
    pub(super) fn new(distance: f32, link: Link) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(link.0))
    }

    #[inline(always)]
    pub(super) fn link(self) -> Link {
        Link(self.0 as u32)
    }

    /// An `end` below zero is before everything.
    #[inline(always)]
    fn is_within(self, end: f32) -> bool {
        (self.0 >> 32) as i32 <= end.to_bits() as i32
    }
}

/// Each level leaves at most seven children waiting. A power of two needs no bounds checks.
const CAPACITY: usize = (7 * MAX_DEPTH).next_power_of_two();

/// Aligning it aligns the walk's whole frame, so that no vector spilled there straddles two lines.
#[repr(align(32))]
pub(super) struct Room([MaybeUninit<Waiting>; CAPACITY]);

impl Room {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([MaybeUninit::uninit(); CAPACITY])
    }
}

/// Apart from its room, so that its length can stay in a register.
pub(super) struct Stack<'a> {
    room: &'a mut Room,
    /// Every place below this has been written.
    len: usize,
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub(super) fn new(room: &'a mut Room) -> Self {
        Self { room, len: 0 }
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn push(&mut self, child: Waiting) {
        self.room.0[self.len % CAPACITY].write(child);
        self.len += 1;
    }

    /// Adds a child among those from `first` on, keeping the farthest of them lowest.
    #[inline(always)]
    pub(super) fn insert(&mut self, first: usize, child: Waiting) {
        let mut place = self.len;
        self.push(child);
        while place > first {
            // SAFETY: it is below `len`.
            let below = unsafe { self.room.0[(place - 1) % CAPACITY].assume_init() };
            if below > child {
                break;
            }
            self.room.0[place % CAPACITY].write(below);
            place -= 1;
        }
        self.room.0[place % CAPACITY].write(child);
    }

    /// The last child that starts by `end`. Those above it are dropped.
    #[inline(always)]
    pub(super) fn pop_within(&mut self, end: f32) -> Option<Link> {
        loop {
            self.len = self.len.checked_sub(1)?;
            // SAFETY: it was below `len`.
            let child = unsafe { self.room.0[self.len % CAPACITY].assume_init() };
            if child.is_within(end) {
                return Some(child.link());
            }
        }
    }
}
