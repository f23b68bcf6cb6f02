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
    /// Lines or points in either layout, rigid or not.
    Thin,
    /// A sphere, a box or a capsule.
    Shape,
}

impl<'a> Mesh<'a> {
    #[inline(always)]
    pub(crate) fn geometry(self) -> Geometry<'a> {
        // With the topology left in, only triangles have either layout.
        let layout = self.record().layout;
        if self.deforms() && !self.has_only_spheres() && !self.is_thin() {
            Geometry::Deformed
        } else if let Some(tree) = self.fast_tree(layout) {
            Geometry::Fast(tree)
        } else if let Some(tree) = self.compact_tree(layout) {
            Geometry::Compact(tree)
        } else if self.is_thin() {
            Geometry::Thin
        } else if self.shape().is_some() {
            Geometry::Shape
        } else {
            Geometry::Spheres
        }
    }
}
