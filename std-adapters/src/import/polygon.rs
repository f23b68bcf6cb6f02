//! Cutting polygons into triangles.

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

use super::report::Report;

/// Faces with any number of corners, in the order of the file.
#[derive(Default)]
pub(super) struct Polygons {
    corners: Vec<u32>,
    /// Where in `corners` each face of more than three corners starts and ends.
    larger: Vec<(usize, usize)>,
}

impl Polygons {
    /// Adds a face. One with fewer than three corners is reported and left out.
    #[inline]
    pub(super) fn push(&mut self, face: &[u32], report: &mut Report<'_>) {
        let start = self.corners.len();
        match *face {
            [a, b, c] => self.corners.extend([a, b, c]),
            [] | [_] | [_, _] => report.skip("faces with fewer than three corners", 1),
            _ => {
                self.corners.extend_from_slice(face);
                self.larger.push((start, self.corners.len()));
            }
        }
    }

    /// At most this many triangles come of the faces.
    pub(super) fn triangle_count(&self) -> usize {
        let in_larger: usize = self.larger.iter().map(|(start, end)| end - start).sum();
        (self.corners.len() - in_larger) / 3 + in_larger - 2 * self.larger.len()
    }

    /// Three indices for each triangle, wound as its face is. Every corner must index `positions`.
    pub(super) fn triangulate(self, positions: &[[f32; 3]]) -> Vec<u32> {
        if self.larger.is_empty() {
            return self.corners;
        }
        let mut triangles = Vec::with_capacity(3 * self.triangle_count());
        let mut outline = Vec::new();
        let mut done = 0;
        for &(start, end) in &self.larger {
            triangles.extend_from_slice(&self.corners[done..start]);
            let face = &self.corners[start..end];
            flatten(face, positions, &mut outline);
            cut(&outline, |triangle| triangles.extend(triangle.map(|corner| face[corner])));
            done = end;
        }
        triangles.extend_from_slice(&self.corners[done..]);
        triangles
    }
}

/// Projects a face onto the coordinate plane that shows most of it, to run anticlockwise.
fn flatten(face: &[u32], positions: &[[f32; 3]], outline: &mut Vec<DVec2>) {
    let position = |corner: u32| Vec3::from(positions[corner as usize]).as_dvec3();
    let origin = position(face[0]);
    let offset = |corner: u32| position(corner) - origin;
    let normal: DVec3 = face.windows(2).map(|edge| offset(edge[0]).cross(offset(edge[1]))).sum();

    let axis = normal.abs().max_position();
    let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
    let (x, y) = if normal[axis] < 0.0 { (last, next) } else { (next, last) };
    outline.clear();
    outline.extend(face.iter().map(|&corner| offset(corner)).map(|p| DVec2::new(p[x], p[y])));
}

/// Cuts an anticlockwise outline: as a fan, which is what most programs show, where that is right.
fn cut(outline: &[DVec2], mut emit: impl FnMut([usize; 3])) {
    let is_clockwise =
        |[a, b, c]: [usize; 3]| (outline[b] - outline[a]).perp_dot(outline[c] - outline[a]) < 0.0;

    let fan = (2..outline.len()).map(|corner| [0, corner - 1, corner]);
    if !fan.clone().any(is_clockwise) {
        return fan.for_each(emit);
    }

    let mut ears = Vec::new();
    Earcut::new().earcut(outline.iter().map(DVec2::to_array), &[], &mut ears);
    for &[a, b, c] in ears.as_chunks().0 {
        emit(if is_clockwise([a, b, c]) { [a, c, b] } else { [a, b, c] });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The area of each triangle, positive where it faces +z.
    fn signed_areas(outline: &[[f32; 2]]) -> Vec<f64> {
        let positions: Vec<_> = outline.iter().map(|&[x, y]| [x, y, 7.0]).collect();
        let mut polygons = Polygons::default();
        polygons.push(&Vec::from_iter(0..outline.len() as u32), &mut Report::new(&|_| {}));
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| Vec3::from(positions[index as usize]).as_dvec3());
            (b - a).cross(c - a).z / 2.0
        };
        polygons.triangulate(&positions).as_chunks().0.iter().map(area).collect()
    }

    #[test]
    fn a_concave_face_keeps_its_area_and_winding_from_any_corner() {
        let mut outline = [[0., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]];
        for sign in [1.0, -1.0] {
            for _ in 0..outline.len() {
                let areas = signed_areas(&outline);
                assert!(areas.iter().all(|area| area * sign >= 0.0));
                assert_eq!(areas.iter().sum::<f64>(), 3.0 * sign);
                outline.rotate_left(1);
            }
            outline.reverse();
        }
    }

    #[test]
    fn a_hundred_thousand_sides_are_no_trouble() {
        const SIDES: usize = 100_000;
        for inner_radius in [1.0, 0.5] {
            let corner = |index: usize| {
                let radius = if index.is_multiple_of(2) { 1.0 } else { inner_radius };
                let angle = std::f64::consts::TAU * index as f64 / SIDES as f64;
                (radius * DVec2::from_angle(angle)).as_vec2().to_array()
            };
            let areas = signed_areas(&Vec::from_iter((0..SIDES).map(corner)));
            let area: f64 = areas.iter().map(|area| area.abs()).sum();
            assert!((area - std::f64::consts::PI * inner_radius).abs() < 1e-4, "{area}");
        }
    }
}
