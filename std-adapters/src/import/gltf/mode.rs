//! How a primitive's corners make triangles, lines or points.

use crate::error::{Result, refuse};
use crate::import::document::Topology;

#[derive(Clone, Copy)]
pub(super) enum Mode {
    Points,
    Lines,
    LineLoop,
    LineStrip,
    Triangles,
    TriangleStrip,
    TriangleFan,
}

impl Mode {
    pub(super) fn from_code(code: Option<u32>) -> Result<Self> {
        Ok(match code.unwrap_or(4) {
            0 => Self::Points,
            1 => Self::Lines,
            2 => Self::LineLoop,
            3 => Self::LineStrip,
            4 => Self::Triangles,
            5 => Self::TriangleStrip,
            6 => Self::TriangleFan,
            code => refuse!(Malformed, "{code} is not a primitive mode"),
        })
    }

    pub(super) fn topology(self) -> Topology {
        match self {
            Self::Points => Topology::Points,
            Self::Lines | Self::LineLoop | Self::LineStrip => Topology::Lines,
            Self::Triangles | Self::TriangleStrip | Self::TriangleFan => Topology::Triangles,
        }
    }

    /// How many elements so many corners make, and how many corners are left over.
    pub(super) fn count(self, corners: usize) -> (usize, usize) {
        match self {
            Self::Points => (corners, 0),
            Self::Lines => (corners / 2, corners % 2),
            Self::LineLoop if corners > 1 => (corners, 0),
            Self::LineLoop | Self::LineStrip => (corners.saturating_sub(1), 0),
            Self::Triangles => (corners / 3, corners % 3),
            Self::TriangleStrip | Self::TriangleFan => (corners.saturating_sub(2), 0),
        }
    }

    /// The corners of element `i`, with the winding that glTF defines, and zeros after the last.
    #[inline]
    pub(super) fn element(self, i: usize, corners: usize) -> [usize; 3] {
        match self {
            Self::Points => [i, 0, 0],
            Self::Lines => [2 * i, 2 * i + 1, 0],
            Self::LineLoop | Self::LineStrip => [i, (i + 1) % corners, 0],
            Self::Triangles => [3 * i, 3 * i + 1, 3 * i + 2],
            Self::TriangleStrip => [i, i + 1 + i % 2, i + 2 - i % 2],
            Self::TriangleFan => [i + 1, i + 2, 0],
        }
    }
}
