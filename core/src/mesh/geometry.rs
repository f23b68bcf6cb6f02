//! The kinds of thing that a part can be made of.

use super::record::Mesh;
use super::{compact, fast};

/// Match on this with no wildcard, so that a new kind does not compile until it is handled.
pub(crate) enum Geometry<'a> {
    /// Rigid triangles in the fast layout.
    Fast(fast::Tree<'a>),
    /// Rigid triangles in the compact layout.
    Compact(compact::Tree<'a>),
    /// Triangles in either layout, which a skin or morph targets move.
    Deformed,
    /// Bounding spheres, baked without their triangles.
    Spheres,
}

impl<'a> Mesh<'a> {
    #[inline(always)]
    pub(crate) fn geometry(self) -> Geometry<'a> {
        if self.deforms() && !self.has_only_spheres() {
            Geometry::Deformed
        } else if let Some(tree) = self.fast_tree() {
            Geometry::Fast(tree)
        } else {
            self.compact_tree().map_or(Geometry::Spheres, Geometry::Compact)
        }
    }
}
