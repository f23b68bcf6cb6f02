//! A part's triangles, kept ready to draw.

use raypick::glam::{Affine3, Vec3, Vec3A};
use raypick::{Aabb, Part, Triangle};

use super::color::linear;
use super::normals::Smoothing;
use crate::stage::PartKey;

/// For a part whose file gives it no colour.
const CLAY: u32 = 0xc9_c2_b8;

/// The triangles in a patch. They come in the order of the mesh's tree, so they are neighbours.
pub(super) const PATCH: usize = 32;

pub(super) struct Surface {
    pub(super) key: PartKey,
    pub(super) color: Vec3A,
    /// In the world.
    pub(super) triangles: Vec<Triangle>,
    /// A box around each patch.
    pub(super) patches: Vec<Aabb>,
    smoothing: Smoothing,
    transform: Affine3,
}

impl Surface {
    pub(super) fn new(key: PartKey, part: &Part<'_>) -> Self {
        let triangles: Vec<_> = part.triangles().map(|(_, triangle)| triangle).collect();
        let color = part.color().map_or(CLAY, |rgba| u32::from_be_bytes(rgba) >> 8);
        let mut surface = Self {
            key,
            // No paint is so black that it shows no shape, or so white that it shows no gloss.
            color: 0.015 + 0.9 * linear(color),
            smoothing: Smoothing::new(&triangles),
            triangles,
            patches: vec![],
            transform: part.transform(),
        };
        surface.measure();
        surface
    }

    /// Catches up with the part, if that may have moved.
    pub(super) fn follow(&mut self, part: &Part<'_>) {
        if part.deforms() || part.transform() != self.transform {
            self.transform = part.transform();
            self.triangles.clear();
            self.triangles.extend(part.triangles().map(|(_, triangle)| triangle));
            self.measure();
        }
    }

    fn measure(&mut self) {
        self.smoothing.update(&self.triangles);
        let bounds = |patch: &[Triangle]| Aabb::from_points(patch.iter().flat_map(|it| it.corners));
        self.patches = self.triangles.chunks(PATCH).map(bounds).collect();
    }

    /// The smooth normal at a point of a triangle, on the side that is seen along `sight`.
    #[inline]
    pub(super) fn normal(&self, triangle: usize, weights: Vec3, sight: Vec3A) -> Vec3A {
        let [a, b, c] = self.smoothing.of(triangle).map(Vec3A::from);
        let normal = (a * weights.x + b * weights.y + c * weights.z).normalize_or(Vec3A::Y);
        let [a, b, c] = self.triangles[triangle].corners.map(Vec3A::from);
        if (b - a).cross(c - a).dot(sight) > 0.0 { -normal } else { normal }
    }
}
