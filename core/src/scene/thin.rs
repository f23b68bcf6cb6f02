//! Whether a scene has lines or points, so that a fingertip in one that has none need not look.

use crate::format::File;
use crate::mesh::Topology;

/// The number of instances whose models have any. Without the feature it takes no memory.
#[derive(Clone, Copy)]
pub(super) struct ThinCount([u32; cfg!(feature = "lines") as usize]);

impl ThinCount {
    pub(super) const ZERO: Self = Self([0; _]);

    #[inline(always)]
    pub(super) fn add(&mut self, model: File<'_>) {
        self.0 = self.0.map(|count| count.wrapping_add(Topology::has_thin_meshes(model).into()));
    }

    #[inline(always)]
    pub(super) fn remove(&mut self, model: File<'_>) {
        self.0 = self.0.map(|count| count.wrapping_sub(Topology::has_thin_meshes(model).into()));
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> bool {
        self.0.iter().all(|count| *count == 0)
    }
}
