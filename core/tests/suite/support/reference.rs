//! Brute force in double precision: every ray against every triangle, in the world.
//!
//! Where rounding could change the answer, it says so and does not guess. Such rays are left to
//! the tests of watertightness and ties, and to the comparison between kernels.

use glam::{DAffine3, DVec3};
use raypick_core::{Hit, InstanceId, Plane, Ray, Side};

use super::assert_close;

/// Instance, node and primitive.
pub(crate) type PartKey = (InstanceId, u32, u32);

pub(crate) fn part_of(hit: &Hit) -> PartKey {
    (hit.instance, hit.node.0, hit.primitive)
}

/// A triangle in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    pub(crate) part: PartKey,
    pub(crate) triangle: u32,
    pub(crate) corners: [DVec3; 3],
    /// Its corners run clockwise around its front.
    pub(crate) mirrored: bool,
}

impl Face {
    pub(crate) fn is(&self, hit: &Hit) -> bool {
        (self.part, Some(self.triangle)) == (part_of(hit), hit.triangle)
    }

    pub(crate) fn moved(self, transform: &DAffine3) -> Self {
        let mirrors = transform.matrix3.determinant() < -1e-5;
        let corners = self.corners.map(|corner| transform.transform_point3(corner));
        Self { corners, mirrored: self.mirrored != mirrors, ..self }
    }

    /// Towards the front, and twice as long as the area.
    pub(crate) fn perpendicular(&self) -> DVec3 {
        let [a, b, c] = self.corners;
        (b - a).cross(c - a) * if self.mirrored { -1.0 } else { 1.0 }
    }

    /// Its least height.
    pub(crate) fn width(&self) -> f64 {
        let [a, b, c] = self.corners;
        self.perpendicular().length()
            / a.distance(b).max(b.distance(c)).max(c.distance(a)).max(1e-300)
    }

    /// That a hit's point, weights and normal are all of this triangle.
    #[track_caller]
    pub(crate) fn assert_holds(&self, hit: &Hit, slack: f64) {
        let ([a, b, c], weights) = (self.corners, hit.barycentric.as_dvec3());
        assert!(weights.min_element() >= 0.0, "{hit:?}");
        assert_close(weights.element_sum(), 1.0, 1e-5);
        let weighted = a + (b - a) * weights.y + (c - a) * weights.z;
        assert!(weighted.distance(hit.point.as_dvec3()) <= slack, "{hit:?} is not at {weighted}");
        assert_close(hit.normal.length(), 1.0, 1e-5);
        let tilt = self.perpendicular().normalize_or_zero().distance(hit.normal.as_dvec3());
        assert!(tilt <= 1e-4 + 2.0 * slack / self.width(), "{hit:?} is tilted on {self:?}");
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub(crate) origin: DVec3,
    pub(crate) direction: DVec3,
    pub(crate) start: f64,
    pub(crate) end: f64,
}

impl From<Ray> for Line {
    fn from(ray: Ray) -> Self {
        let (origin, direction) = (ray.origin().as_dvec3(), ray.direction().as_dvec3().normalize());
        Self { origin, direction, start: ray.start().into(), end: ray.end().into() }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing<'a> {
    pub(crate) face: &'a Face,
    pub(crate) distance: f64,
    /// How far rounding may move it along the ray.
    pub(crate) doubt: f64,
    pub(crate) side: Side,
}

impl Crossing<'_> {
    #[track_caller]
    pub(crate) fn assert_matches(&self, hit: &Hit, slack: f64) {
        assert_close(hit.distance, self.distance, self.doubt);
        assert_eq!(hit.side, self.side, "{hit:?}");
        self.face.assert_holds(hit, slack);
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) faces: Vec<Face>,
    /// How far rounding may move a point.
    pub(crate) slack: f64,
}

impl Reference {
    /// Nearest first. `None` if the line grazes an edge, or a face at the end of its range or at a
    /// clip plane.
    pub(crate) fn cross(&self, line: &Line, planes: &[Plane]) -> Option<Vec<Crossing<'_>>> {
        let (right, up) = line.direction.any_orthonormal_pair();
        let (mut crossings, slack) = (Vec::new(), self.slack);
        for face in &self.faces {
            let offsets = face.corners.map(|corner| corner - line.origin);
            let is_aside = |axis: DVec3| {
                let [a, b, c] = offsets.map(|offset| offset.dot(axis));
                (a > slack && b > slack && c > slack) || (a < -slack && b < -slack && c < -slack)
            };
            if is_aside(right) || is_aside(up) {
                continue;
            }
            // Seen along the line, how far it is to the left of each edge.
            let [a, b, c] = offsets.map(|p| glam::DVec2::new(p.dot(right), p.dot(up)));
            let edges =
                [(a, b), (b, c), (c, a)].map(|(p, q)| p.perp_dot(q) / p.distance(q).max(1e-300));
            let (least, most) =
                (DVec3::from(edges).min_element(), DVec3::from(edges).max_element());
            if least < -slack && most > slack {
                continue;
            }

            let normal = face.perpendicular().try_normalize()?;
            let cosine = normal.dot(line.direction);
            let (distance, doubt) = (offsets[0].dot(normal) / cosine, slack / cosine.abs());
            let point = line.origin + line.direction * distance;
            let heights =
                planes.iter().map(|p| (point - p.point().as_dvec3()).dot(p.normal().as_dvec3()));
            let room = heights.fold((distance - line.start).min(line.end - distance), f64::min);
            if room < -2.0 * doubt {
                continue;
            }
            (room > 2.0 * doubt && (least > slack || most < -slack)).then_some(())?;
            let side = if cosine < 0.0 { Side::Front } else { Side::Back };
            crossings.push(Crossing { face, distance, doubt, side });
        }
        crossings.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Some(crossings)
    }

    /// That the hits are these crossings and no others.
    #[track_caller]
    pub(crate) fn assert_same(&self, hits: &[Hit], crossings: &[Crossing<'_>]) {
        for crossing in crossings {
            let hit = hits.iter().find(|hit| crossing.face.is(hit));
            let hit = hit.unwrap_or_else(|| panic!("missed {crossing:?}, found {hits:#?}"));
            crossing.assert_matches(hit, self.slack);
        }
        assert_eq!(hits.len(), crossings.len(), "{hits:#?} are not {crossings:#?}");
    }

    #[track_caller]
    pub(crate) fn face_of(&self, hit: &Hit) -> &Face {
        self.faces.iter().find(|face| face.is(hit)).expect("the hit is on a face")
    }
}
