//! A part's triangles, lines and points, kept ready to draw.

use raypick::glam::{Affine3, Vec3, Vec3A};
use raypick::{Aabb, Part, Plane, Triangle};

use super::color::linear;
use super::normals::Smoothing;
use crate::stage::PartKey;
use crate::viewer::Wireframe;

/// For a part whose file gives it no colour.
const CLAY: u32 = 0xc9_c2_b8;

/// The triangles in a patch. They come in the order of the mesh's tree, so they are neighbours.
const PATCH: usize = 32;

/// All that there is to draw.
#[derive(Clone, Copy)]
pub(super) struct Scenery<'a> {
    /// In the order of their keys.
    pub(super) surfaces: &'a [Surface],
    /// Only what is on the side of its normal is drawn.
    pub(super) section: Option<Plane>,
}

pub(super) struct Surface {
    pub(super) key: PartKey,
    pub(super) color: Vec3A,
    pub(super) is_visible: bool,
    pub(super) is_mirrored: bool,
    /// In the world, as are the lines and points.
    pub(super) triangles: Vec<Triangle>,
    pub(super) wireframe: Wireframe,
    /// The face of each triangle, if the part has details.
    pub(super) faces: Vec<u32>,
    /// A box around each patch.
    pub(super) patches: Vec<Aabb>,
    pub(super) bounds: Aabb,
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
            is_visible: part.is_visible(),
            is_mirrored: part.is_mirrored(),
            smoothing: Smoothing::new(&triangles),
            triangles,
            wireframe: Wireframe::default(),
            faces: faces_of(part),
            patches: vec![],
            bounds: Aabb::EMPTY,
            transform: part.transform(),
        };
        surface.measure(part);
        surface
    }

    /// Catches up with the part, if that may have changed.
    pub(super) fn follow(&mut self, part: &Part<'_>) {
        (self.is_visible, self.is_mirrored) = (part.is_visible(), part.is_mirrored());
        if part.deforms() || part.transform() != self.transform {
            self.transform = part.transform();
            self.triangles.clear();
            self.triangles.extend(part.triangles().map(|(_, triangle)| triangle));
            self.measure(part);
        }
    }

    fn measure(&mut self, part: &Part<'_>) {
        self.smoothing.update(&self.triangles);
        let bounds = |patch: &[Triangle]| Aabb::from_points(patch.iter().flat_map(|it| it.corners));
        self.patches = self.triangles.chunks(PATCH).map(bounds).collect();
        self.bounds = part.bounds();
        self.wireframe.lines = part.lines().map(|(_, ends)| ends).collect();
        self.wireframe.points = part.points().map(|(_, point)| point).collect();
    }

    /// The triangles of a patch, with their indices.
    pub(super) fn patch(&self, nth: usize) -> impl Iterator<Item = (usize, &Triangle)> {
        self.triangles.iter().enumerate().skip(nth * PATCH).take(PATCH)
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

/// The least and the greatest distance of a box from a plane.
pub(super) fn distances(bounds: &Aabb, plane: &Plane) -> [f32; 2] {
    let middle = plane.distance_to(bounds.center());
    let reach = bounds.size().dot(plane.normal().abs()) / 2.0;
    [middle - reach, middle + reach]
}

/// In the order of [`Part::triangles`].
fn faces_of(part: &Part<'_>) -> Vec<u32> {
    let mut by_id = Vec::new();
    for face in part.faces().into_iter().flatten() {
        for (id, _) in face.triangles() {
            by_id.resize(by_id.len().max(id as usize + 1), 0);
            by_id[id as usize] = face.id().0;
        }
    }
    part.triangles().map_while(|(id, _)| by_id.get(id as usize).copied()).collect()
}
