//! How nodes point to their children.

use crate::geometry::Aabb;

/// The most nodes from a root down to a leaf. Builders keep to it and the validator checks it.
pub(crate) const MAX_DEPTH: usize = 10;

/// The address of every tree's root.
pub(crate) const ROOT: u32 = 0;

/// What a slot of a node holds: an address times two, plus one for a leaf.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Link(pub(crate) u32);

impl Link {
    /// An unused slot. It reads as a leaf that is out of range, so following it is harmless.
    pub(crate) const EMPTY: Self = Self(u32::MAX);

    #[inline(always)]
    pub(crate) const fn node(address: u32) -> Self {
        Self(address << 1)
    }

    #[inline(always)]
    pub(crate) const fn leaf(address: u32) -> Self {
        Self(address << 1 | 1)
    }

    #[inline(always)]
    pub(crate) const fn is_leaf(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline(always)]
    pub(crate) const fn address(self) -> u32 {
        self.0 >> 1
    }
}

/// One of the eight slots of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ChildSlot {
    pub(crate) node: u32,
    slot: u8,
}

impl ChildSlot {
    #[inline(always)]
    pub(crate) const fn new(node: u32, slot: usize) -> Self {
        Self { node, slot: slot as u8 }
    }

    /// All the slots of a node.
    #[inline]
    pub(crate) fn all(node: u32) -> impl Iterator<Item = Self> + Clone {
        (0..8).map(move |slot| Self::new(node, slot))
    }

    /// From 0 to 7, as the compiler can see.
    #[inline(always)]
    pub(crate) const fn slot(self) -> usize {
        self.slot as usize & 7
    }

    /// As one word, for a node whose address is below 2²⁸.
    #[inline(always)]
    pub(crate) const fn pack(self) -> u32 {
        self.node << 3 | self.slot() as u32
    }

    #[inline(always)]
    pub(crate) const fn unpack(word: u32) -> Self {
        Self::new(word >> 3, word as usize & 7)
    }
}

/// What a slot holds.
#[derive(Clone, Copy)]
pub(crate) struct Child {
    pub(crate) link: Link,
    pub(crate) bounds: Aabb,
}

impl Child {
    pub(crate) const EMPTY: Self = Self { link: Link::EMPTY, bounds: Aabb::EMPTY };

    pub(crate) fn bounds_of(children: &[Self]) -> Aabb {
        children.iter().fold(Aabb::EMPTY, |all, child| all.merge(&child.bounds))
    }
}
