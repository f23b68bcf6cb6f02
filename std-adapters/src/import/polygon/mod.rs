//! Cutting polygons into triangles.

mod complete;
mod sweep;

use earcut::Earcut;
use glam::{DVec2, DVec3, Vec3};

use self::sweep::turn;
use super::report::Report;
use super::unsound::is_sound;
use crate::error::{Result, refuse};

/// Up to this many corners, ear clipping is faster than a sweep.
const SMALL: usize = 64;
/// Ear clipping makes the best of edges that cross, but in cubic time.
const MAX_TANGLED: usize = 2000;

/// Faces with any number of corners, in the order of the file.
#[derive(Default)]
pub(super) struct Polygons {
    corners: Vec<u32>,
    /// Where in `corners` each face of more than three corners starts and ends.
    larger: Vec<(usize, usize)>,
    /// Where in `corners` each face of fewer than three would have been.
    skipped: Vec<usize>,
}

impl Polygons {
    /// Makes room for this many more triangles.
    pub(super) fn reserve(&mut self, count: usize) {
        // Merely a hint: the count may come from a header that overstates it.
        let _ = self.corners.try_reserve(3 * count);
    }

    /// Adds a face. One with fewer than three corners is reported and left out.
    #[inline]
    pub(super) fn push(&mut self, face: &[u32], report: &mut Report<'_>) {
        let start = self.corners.len();
        match *face {
            [a, b, c] => self.corners.extend([a, b, c]),
            [] | [_] | [_, _] => {
                report.skip("faces with fewer than three corners", 1);
                self.skipped.push(start);
            }
            _ => {
                self.corners.extend_from_slice(face);
                self.larger.push((start, self.corners.len()));
            }
        }
    }

    pub(super) fn corners(&self) -> &[u32] {
        &self.corners
    }

    /// The index of each triangle's face, counting those that were left out.
    pub(super) fn face_of_each_triangle(&self) -> Vec<u32> {
        let (mut larger, mut skipped) =
            (self.larger.iter().peekable(), self.skipped.iter().peekable());
        let mut faces = Vec::with_capacity(self.triangle_count());
        let (mut face, mut start) = (0, 0);
        while start < self.corners.len() {
            if skipped.next_if(|&&at| at == start).is_none() {
                let end = larger.next_if(|it| it.0 == start).map_or(start + 3, |it| it.1);
                faces.extend(std::iter::repeat_n(face, end - start - 2));
                start = end;
            }
            face += 1;
        }
        faces
    }

    /// A face of n corners gives n − 2.
    pub(super) fn triangle_count(&self) -> usize {
        let in_larger: usize = self.larger.iter().map(|(start, end)| end - start).sum();
        (self.corners.len() - in_larger) / 3 + in_larger - 2 * self.larger.len()
    }

    /// Three indices for each triangle, wound as its face is. Every corner must index `positions`.
    pub(super) fn triangulate(self, positions: &[[f32; 3]]) -> Result<Vec<u32>> {
        if self.larger.is_empty() {
            return Ok(self.corners);
        }
        let mut triangles = Vec::with_capacity(3 * self.triangle_count());
        let mut outline = Vec::new();
        let mut done = 0;
        for &(start, end) in &self.larger {
            triangles.extend_from_slice(&self.corners[done..start]);
            let face = &self.corners[start..end];
            if let Some(&unsound) = face.iter().find(|&&it| !is_sound(&positions[it as usize])) {
                // The whole face goes, when the triangles with this vertex do.
                triangles.extend(std::iter::repeat_n(unsound, 3 * (face.len() - 2)));
            } else {
                flatten(face, positions, &mut outline);
                cut(&outline, |triangle| triangles.extend(triangle.map(|corner| face[corner])))?;
            }
            done = end;
        }
        triangles.extend_from_slice(&self.corners[done..]);
        Ok(triangles)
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

/// Cuts an anticlockwise outline by the cheapest method that suits it.
fn cut(outline: &[DVec2], mut emit: impl FnMut([usize; 3])) -> Result<()> {
    let is_clockwise = |triangle: [usize; 3]| turn(triangle.map(|corner| outline[corner])) < 0.0;
    let count = outline.len();

    // A fan is what most programs show, which matters for a face that is not flat.
    let fan = (2..count).map(|corner| [0, corner - 1, corner]);
    if !fan.clone().any(is_clockwise) {
        fan.for_each(emit);
        return Ok(());
    }
    let triangles = match (count > SMALL).then(|| sweep::triangulate(outline)).flatten() {
        Some(triangles) => triangles,
        None if count <= MAX_TANGLED => clip_ears(outline),
        None => {
            refuse!(Malformed, "a face of {count} corners crosses itself; export it as triangles")
        }
    };
    if triangles.len() + 2 == count {
        // Corners that keep the outline's order keep its winding, even where it folds over.
        let is_in_order = |[a, b, c]: [usize; 3]| (a < b) ^ (b < c) ^ (c > a);
        for [a, b, c] in triangles {
            emit(if is_in_order([a, b, c]) { [a, b, c] } else { [a, c, b] });
        }
    } else {
        complete::complete(count, &triangles, emit);
    }
    Ok(())
}

fn clip_ears(outline: &[DVec2]) -> Vec<[usize; 3]> {
    let mut ears = Vec::new();
    Earcut::new().earcut(outline.iter().map(DVec2::to_array), &[], &mut ears);
    ears.as_chunks().0.to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The area of each triangle, positive where it faces +z.
    fn signed_areas(outline: &[[f32; 2]]) -> Result<Vec<f64>> {
        let positions: Vec<_> = outline.iter().map(|&[x, y]| [x, y, 7.0]).collect();
        let mut polygons = Polygons::default();
        polygons.push(&Vec::from_iter(0..outline.len() as u32), &mut Report::new(&|_| {}));
        let area = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| Vec3::from(positions[index as usize]).as_dvec3());
            (b - a).cross(c - a).z / 2.0
        };
        Ok(polygons.triangulate(&positions)?.as_chunks().0.iter().map(area).collect())
    }

    #[test]
    fn a_concave_face_keeps_its_area_and_winding_from_any_corner() {
        let mut outline = [[0., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]];
        for sign in [1.0, -1.0] {
            for _ in 0..outline.len() {
                let areas = signed_areas(&outline).unwrap();
                assert!(areas.iter().all(|area| area * sign >= 0.0));
                assert_eq!(areas.iter().sum::<f64>(), 3.0 * sign);
                outline.rotate_left(1);
            }
            outline.reverse();
        }
    }

    /// The corners of a regular polygon, each at its own distance from the centre.
    fn star(sides: usize, radius: impl Fn(usize) -> f64) -> Vec<[f32; 2]> {
        let direction = |i| DVec2::from_angle(std::f64::consts::TAU * i as f64 / sides as f64);
        (0..sides).map(|i| (radius(i) * direction(i)).as_vec2().to_array()).collect()
    }

    #[track_caller]
    fn assert_covered_once(outline: &[[f32; 2]]) {
        let point = |i: usize| DVec2::from(outline[i % outline.len()].map(f64::from));
        let expected: f64 = (0..outline.len()).map(|i| point(i).perp_dot(point(i + 1)) / 2.0).sum();
        let area: f64 = signed_areas(outline).unwrap().iter().map(|area| area.abs()).sum();
        assert!((area / expected - 1.0).abs() < 1e-9, "{area} is not {expected}");
    }

    #[test]
    fn a_hundred_thousand_sides_are_no_trouble() {
        const SIDES: usize = 100_000;
        assert_covered_once(&star(SIDES, |_| 1.0));
        assert_covered_once(&star(SIDES, |i| 1.0 + (i * i % 997) as f64));

        let teeth = (0..SIDES).map(|i| [(1 + i.div_ceil(2) % 2 * 9) as f32, (i / 2) as f32]);
        let comb = Vec::from_iter(teeth.chain([[0.0, SIDES as f32], [0.0, 0.0]]));
        assert_covered_once(&comb);
        assert_covered_once(&Vec::from_iter(comb.iter().map(|&[x, y]| [-y, x])));
    }

    #[test]
    fn a_bridge_may_lead_to_a_hole() {
        let (outer, inner) = (star(MAX_TANGLED, |_| 2.0), star(MAX_TANGLED, |_| 1.0));
        let there = outer.iter().chain([&outer[0], &inner[0], &inner[0]]);
        assert_covered_once(&Vec::from_iter(there.chain(inner.iter().rev()).copied()));
    }

    #[test]
    fn any_face_gives_two_triangles_fewer_than_its_corners_and_keeps_its_sides() {
        let mut random = raypick_testkit::Random(1);
        for count in (4..12).cycle().take(4000).chain(60..200) {
            // So coarse a grid gives twists, repeated corners and straight angles.
            let positions =
                Vec::from_iter((0..count).map(|_| [(); 3].map(|()| random.below(4) as f32)));
            let mut polygons = Polygons::default();
            polygons.push(&Vec::from_iter(0..count), &mut Report::new(&|_| {}));
            let triangles = polygons.triangulate(&positions).unwrap();
            assert_eq!(triangles.len(), 3 * (count as usize - 2));

            // With the polygon's other side, every edge is used once each way.
            let edges =
                triangles.as_chunks().0.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
            let mut edges = Vec::from_iter(edges.chain((0..count).map(|i| ((i + 1) % count, i))));
            edges.sort_unstable();
            assert!(edges.windows(2).all(|pair| pair[0] != pair[1]), "{positions:?}");
            assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))), "{positions:?}");
        }
    }

    #[test]
    fn a_face_that_crosses_itself_is_refused_only_if_large() {
        let tangle = |n| {
            Vec::from_iter((0..n).map(|i| [i * i % 991, i * i * i % 997].map(|v: u64| v as f32)))
        };
        assert!(signed_areas(&tangle(100)).is_ok());
        assert!(signed_areas(&tangle(100_000)).is_err());
    }
}
