//! What a mesh's indices make.
//!
//! Lines and points use the trees and the leaves of triangles. A line from *a* to *b* is stored as
//! the triangle *a*, *b*, *b*, and a point as *a*, *a*, *a*.

use glam::Vec3;

use crate::format::File;

/// What a mesh is made of.
///
/// Lines and points have no area, so no ray hits them and they occlude nothing. Fingertips and
/// regions find them, and [`Hit::triangle`](crate::Hit::triangle) is then the index of the line or
/// the point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topology {
    /// Three indices each.
    #[default]
    Triangles,
    /// Two indices each.
    Lines,
    /// One index each.
    Points,
}

impl Topology {
    /// Of an empty section, which a file has if any of its meshes is of lines or points.
    pub(crate) const TAG: u32 = u32::from_le_bytes(*b"THIN");

    pub(crate) fn has_thin_meshes(file: File<'_>) -> bool {
        cfg!(feature = "lines") && file.find(Self::TAG).is_some()
    }

    /// Whether it has no area.
    #[inline(always)]
    pub(crate) fn is_thin(self) -> bool {
        cfg!(feature = "lines") && self != Self::Triangles
    }

    /// The number of indices that each element takes.
    #[inline(always)]
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }

    /// Moves the weights of the corners that are only repeats to those that they repeat.
    #[inline(always)]
    pub(crate) fn fold_weights(self, weights: Vec3) -> Vec3 {
        match self {
            Self::Triangles => weights,
            Self::Lines => Vec3::new(weights.x, weights.y + weights.z, 0.0),
            Self::Points => Vec3::X,
        }
    }
}
