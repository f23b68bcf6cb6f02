//! Smooth normals for triangles that come with none.

use rayon::prelude::*;
use raypick::Triangle;
use raypick::glam::Vec3;

/// The cosine of the sharpest bend that is smoothed over: 40°.
const CREASE: f32 = 0.766;

/// The most corners at one point that are compared with each other.
const LARGEST_FAN: usize = 128;

/// Which corners of a mesh share a normal: those that meet at a point with no crease between
/// them. It is found once, and serves every pose.
pub(super) struct Smoothing {
    /// For each triangle, the group of each corner.
    groups: Vec<[u32; 3]>,
    /// For each group.
    normals: Vec<Vec3>,
}

impl Smoothing {
    pub(super) fn new(triangles: &[Triangle]) -> Self {
        let faces: Vec<_> = triangles.iter().map(|it| it.normal().unwrap_or_default()).collect();
        // Adding zero makes −0 the same place as +0.
        let place = |point: Vec3| (point + 0.0).to_array().map(f32::to_bits);
        let points = triangles.iter().flat_map(|triangle| triangle.corners);
        let mut corners: Vec<_> = points.map(place).zip(0_u32..).collect();
        corners.par_sort_unstable();

        let (mut groups, mut count) = (vec![[0; 3]; triangles.len()], 0);
        let fans = corners.chunk_by_mut(|a, b| a.0 == b.0);
        for fan in fans.flat_map(|fan| fan.chunks_mut(LARGEST_FAN)) {
            // The corners before `grouped` have a group. Each in turn draws its like into its own.
            let mut grouped = 0;
            for next in 0..fan.len() {
                if next == grouped {
                    (grouped, count) = (grouped + 1, count + 1);
                }
                let corner = fan[next].1 as usize;
                groups[corner / 3][corner % 3] = count - 1;
                let ungrouped = grouped..fan.len();
                for other in ungrouped {
                    if faces[corner / 3].dot(faces[fan[other].1 as usize / 3]) > CREASE {
                        fan.swap(grouped, other);
                        grouped += 1;
                    }
                }
            }
        }
        Self { groups, normals: vec![Vec3::ZERO; count as usize] }
    }

    /// Takes the triangles as they are now. Larger ones count for more, which keeps flat faces flat.
    pub(super) fn update(&mut self, triangles: &[Triangle]) {
        self.normals.fill(Vec3::ZERO);
        for (triangle, groups) in triangles.iter().zip(&self.groups) {
            let [a, b, c] = triangle.corners;
            let face = (b - a).cross(c - a);
            groups.iter().for_each(|group| self.normals[*group as usize] += face);
        }
        for normal in &mut self.normals {
            *normal = (*normal / normal.abs().max_element()).normalize_or(Vec3::Y);
        }
    }

    /// The normals at a triangle's corners.
    #[inline]
    pub(super) fn of(&self, triangle: usize) -> [Vec3; 3] {
        self.groups[triangle].map(|group| self.normals[group as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The normals on each side of the ridge of a roof whose sides each drop by `drop`.
    fn at_the_ridge(drop: f32) -> [Vec3; 2] {
        let side = |x: f32| Vec3::new(x, -drop, 0.0);
        let roof = [
            Triangle::new(Vec3::ZERO, Vec3::Z, side(1.0)),
            Triangle::new(Vec3::ZERO, side(-1.0), Vec3::Z),
        ];
        let mut smoothing = Smoothing::new(&roof);
        smoothing.update(&roof);
        [smoothing.of(0)[0], smoothing.of(1)[0]]
    }

    #[test]
    fn a_gentle_bend_is_smoothed() {
        assert!(at_the_ridge(0.2).iter().all(|normal| normal.abs_diff_eq(Vec3::Y, 1e-6)));
    }

    #[test]
    fn a_crease_stays_sharp() {
        let [right, left] = at_the_ridge(1.0);
        assert!(right.abs_diff_eq(Vec3::new(1.0, 1.0, 0.0).normalize(), 1e-6));
        assert!(left.abs_diff_eq(Vec3::new(-1.0, 1.0, 0.0).normalize(), 1e-6));
    }
}
