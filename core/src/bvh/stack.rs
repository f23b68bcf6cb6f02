//! The children that wait to be visited, nearest on top.
#![allow(unsafe_code, reason = "clearing the stack for each ray would take as long as a miss does")]

use core::mem::MaybeUninit;

use super::link::{Link, MAX_DEPTH};

/// A child: the bits of its rank above its link. Ranks are never negative, so these sort as
/// integers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry(u64);

impl Entry {
    #[inline(always)]
    pub(super) fn new(rank: f32, link: Link) -> Self {
        Self(u64::from(rank.to_bits()) << 32 | u64::from(link.0))
    }

    #[inline(always)]
    fn link(self) -> Link {
        Link(self.0 as u32)
    }

    /// A `limit` below zero is before everything.
    #[inline(always)]
    fn is_within(self, limit: f32) -> bool {
        (self.0 >> 32) as i32 <= limit.to_bits() as i32
    }
}

/// The children of one node that are wanted.
pub(super) trait Children {
    fn is_empty(&self) -> bool;
    /// The next of them. There must be one.
    fn take(&mut self) -> (usize, Link);
    fn entry(&self, child: (usize, Link)) -> Entry;
}

/// Each level leaves at most seven children waiting. This many need no bounds checks.
const CAPACITY: usize = 256;
const _: () = assert!(7 * MAX_DEPTH <= CAPACITY);

/// Aligning it aligns the whole frame, so that no vector spilled there straddles two lines.
#[repr(align(32))]
pub(super) struct Memory([MaybeUninit<Entry>; CAPACITY]);

impl Memory {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self([MaybeUninit::uninit(); CAPACITY])
    }
}

/// Separate from its memory, so that its length can stay in a register.
pub(super) struct Stack<'a> {
    memory: &'a mut Memory,
    /// Every place below this has been written.
    len: usize,
}

impl<'a> Stack<'a> {
    #[inline(always)]
    pub(super) fn new(memory: &'a mut Memory) -> Self {
        Self { memory, len: 0 }
    }

    /// The last child whose rank is within `limit`. Those above it are dropped.
    #[inline(always)]
    pub(super) fn pop_within(&mut self, limit: f32) -> Option<Link> {
        loop {
            self.len = self.len.checked_sub(1)?;
            // SAFETY: it was below `len`.
            let child = unsafe { self.memory.0[self.len % CAPACITY].assume_init() };
            if child.is_within(limit) {
                return Some(child.link());
            }
        }
    }

    /// Returns the nearest child and pushes the rest, farthest first. Up to four are nearly all the
    /// cases, and are sorted without a loop, whose end would be mispredicted.
    #[inline(always)]
    pub(super) fn push_all_but_nearest(&mut self, mut children: impl Children) -> Option<Link> {
        if children.is_empty() {
            return None;
        }
        let first = children.take();
        if children.is_empty() {
            return Some(first.1);
        }
        let second = children.take();
        let (first, second) = (children.entry(first), children.entry(second));
        if children.is_empty() {
            // A branch lets the processor run ahead into the child, where a select would not.
            return Some(if first < second {
                self.push(second);
                first.link()
            } else {
                self.push(first);
                second.link()
            });
        }
        let third = children.take();
        let (first, second) = in_order(first, second);
        let (second, third) = in_order(second, children.entry(third));
        let (first, second) = in_order(first, second);
        if children.is_empty() {
            self.push(third);
            self.push(second);
            return Some(first.link());
        }
        let fourth = children.take();
        let (third, fourth) = in_order(third, children.entry(fourth));
        let (second, third) = in_order(second, third);
        let (mut nearest, second) = in_order(first, second);
        let base = self.len;
        [fourth, third, second].into_iter().for_each(|child| self.push(child));
        while !children.is_empty() {
            let next = children.take();
            let next = children.entry(next);
            self.insert(base, nearest.max(next));
            nearest = nearest.min(next);
        }
        Some(nearest.link())
    }

    /// The same in no order.
    #[inline(always)]
    pub(super) fn push_all_but_last(&mut self, mut children: impl Children) -> Option<Link> {
        while !children.is_empty() {
            let child = children.take();
            if children.is_empty() {
                return Some(child.1);
            }
            self.push(Entry::new(0.0, children.entry(child).link()));
        }
        None
    }

    #[inline(always)]
    fn push(&mut self, child: Entry) {
        self.memory.0[self.len % CAPACITY].write(child);
        self.len += 1;
    }

    /// Adds a child among those from `first` on, keeping the farthest of them lowest.
    #[inline(always)]
    fn insert(&mut self, first: usize, child: Entry) {
        let mut place = self.len;
        self.push(child);
        while place > first {
            // SAFETY: it is below `len`.
            let below = unsafe { self.memory.0[(place - 1) % CAPACITY].assume_init() };
            if below > child {
                break;
            }
            self.memory.0[place % CAPACITY].write(below);
            place -= 1;
        }
        self.memory.0[place % CAPACITY].write(child);
    }
}

#[inline(always)]
fn in_order(a: Entry, b: Entry) -> (Entry, Entry) {
    (a.min(b), a.max(b))
}
