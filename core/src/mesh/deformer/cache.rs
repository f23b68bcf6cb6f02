//! Keeping a skin's boxes from one query to the next, where there is memory to spare.

use core::panic::RefUnwindSafe;

use super::Deformer;

/// The low x, y and z of a node's eight boxes, then the high ones, and a bit for each that there is.
pub type NodeBoxes = ([[f32; 8]; 6], u32);

/// Names a node of a skin in a pose, for as long as its scene does not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeKey {
    /// The addresses of the mesh's regions, and of the pose's palette and morph weights.
    addresses: [usize; 3],
    node: usize,
}

impl NodeKey {
    /// A hash, in which the nodes of one skin follow each other.
    #[inline]
    pub fn hash(&self) -> usize {
        let mix = |sum: u32, at: &usize| (sum ^ *at as u32).wrapping_mul(0x9e37_79b9);
        (self.addresses.iter().fold(0, mix) as usize >> 16).wrapping_add(self.node)
    }
}

/// It must forget everything whenever its scene changes.
pub trait BoxCache: Sync + RefUnwindSafe {
    /// A node's boxes, which are computed if they are new. `None` if there is no room for them.
    fn get_or_insert(&self, key: &NodeKey, compute: &dyn Fn() -> NodeBoxes) -> Option<&NodeBoxes>;
}

/// A cache, if there is one. It takes no bytes on a target that cannot use it.
#[derive(Clone, Copy)]
pub(crate) struct OptionalCache<'a>([Option<&'a dyn BoxCache>; cfg!(simd) as usize]);

impl<'a> OptionalCache<'a> {
    pub(crate) const NONE: Self = Self([None; _]);

    #[inline(always)]
    pub(crate) fn new(cache: Option<&'a dyn BoxCache>) -> Self {
        Self([cache; _])
    }
}

impl<'a> Deformer<'a> {
    #[inline(always)]
    pub(crate) fn with_cache(self, cache: OptionalCache<'a>) -> Self {
        Self { cache, ..self }
    }

    /// The boxes of the eight regions from `first` on, if the cache has them or can take them.
    #[inline(always)]
    pub(super) fn cached(
        &self,
        first: usize,
        compute: &dyn Fn() -> NodeBoxes,
    ) -> Option<&'a NodeBoxes> {
        let address = |bytes: &[u8]| bytes.as_ptr().addr();
        let addresses = [address(self.table.bytes), address(self.palette), address(self.weights)];
        (*self.cache.0.first()?)?.get_or_insert(&NodeKey { addresses, node: first / 8 }, compute)
    }
}
