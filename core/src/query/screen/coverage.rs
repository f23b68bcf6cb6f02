//! Whether a triangle covers a point of the screen.
//!
//! The point is tested as a ray would be, in homogeneous coordinates (Olano and Greer, "Triangle
//! Scan Conversion using 2D Homogeneous Coordinates", 1997). So there are no cracks, the weights
//! are perspective-correct, and no triangle is cut up at the near plane.

use core::ops::Range;

use glam::{Vec2, Vec3, Vec4Swizzles};

use crate::camera::ClipPoint;
use crate::geometry::edge_exactly;
use crate::geometry::float::{ROUNDING, is_moderate, max};

/// Weights are worked out exactly if they could err by more than about this many *u*.
const MAX_CANCELLATION: f32 = 8.0;

/// The weights of the corners where a triangle covers a point of the screen, in front of the eye
/// or behind it.
#[inline(always)]
pub(super) fn weights_at([a, b, c]: &[ClipPoint; 3], point: Vec2) -> Option<Vec3> {
    let aside = |corner: &ClipPoint| corner.0.xy() - point * corner.w();
    let corners @ [p, q, r] = [aside(a), aside(b), aside(c)];
    let edges = Vec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
    let (least, most, area) = (edges.min_element(), edges.max_element(), edges.element_sum());
    // Each weight errs by about u reach.x reach.y / area, which is much in a long thin triangle.
    let is_accurate = || {
        let reach = p.abs().max(q.abs()).max(r.abs());
        is_moderate(area) && reach.element_product() <= MAX_CANCELLATION * area.abs()
    };
    if (least > 0.0 || most < 0.0) && is_accurate() {
        Some(edges * (1.0 / area))
    } else if least < 0.0 && most > 0.0 {
        None
    } else {
        weights_exactly(corners, [a.w(), b.w(), c.w()])
    }
}

/// For edges, vertices, slivers and extreme scales.
#[cold]
fn weights_exactly([p, q, r]: [Vec2; 3], [wp, wq, wr]: [f32; 3]) -> Option<Vec3> {
    let edges = [edge_exactly(q, r), edge_exactly(r, p), edge_exactly(p, q)];
    let area: f64 = edges.iter().sum();
    // An edge that passes through the point counts as it would for a point a little to the right,
    // or failing that a little below.
    let is_inside = |edge: f64, (from, w_from): (Vec2, f32), (to, w_to): (Vec2, f32)| {
        if edge != 0.0 {
            return (edge > 0.0) == (area > 0.0);
        }
        let rightwards = edge_exactly(Vec2::new(from.y, w_from), Vec2::new(to.y, w_to));
        let downwards = edge_exactly(Vec2::new(w_from, from.x), Vec2::new(w_to, to.x));
        [rightwards, downwards]
            .into_iter()
            .find(|side| *side != 0.0)
            .is_some_and(|side| (side > 0.0) == (area > 0.0))
    };
    let (p, q, r) = ((p, wp), (q, wq), (r, wr));
    let covered = area != 0.0
        && is_inside(edges[0], q, r)
        && is_inside(edges[1], r, p)
        && is_inside(edges[2], p, q);
    covered.then(|| edges.map(|edge| ((edge / area) as f32).abs()).into())
}

/// The columns of each row that a triangle may cover, wherever its corners are. Each edge is a line that has the
/// triangle on its positive side, moved outwards by more than a pixel's test can be off.
pub(super) struct Lines([[f64; 3]; 3]);

impl Lines {
    #[inline(never)]
    pub(super) fn new([a, b, c]: &[ClipPoint; 3], columns: &Range<u32>, rows: &Range<u32>) -> Self {
        let reach = Vec2::new(columns.end as f32, rows.end as f32);
        let line = |from: &ClipPoint, to: &ClipPoint| {
            let (p, q) = (from.0, to.0);
            [
                edge_exactly(p.yw(), q.yw()),
                edge_exactly(p.wx(), q.wx()),
                edge_exactly(p.xy(), q.xy()),
            ]
        };
        // A corner's rounding, times the farthest that the other can be from a pixel.
        let first = Vec2::new(columns.start as f32, rows.start as f32);
        let rounding = |corner: &ClipPoint| {
            ROUNDING * (corner.0.xy().abs() + reach * corner.w().abs()).max_element()
        };
        let distance = |corner: &ClipPoint| {
            let to = |point: Vec2| (corner.0.xy() - point * corner.w()).abs().max_element();
            max(to(first), to(reach)) + rounding(corner)
        };
        let [along_x, along_y, constant] = line(b, c);
        let facing =
            along_x * f64::from(a.0.x) + along_y * f64::from(a.0.y) + constant * f64::from(a.w());
        let sign = if facing < 0.0 { -1.0 } else { 1.0 };
        Self([(b, c), (c, a), (a, b)].map(|(from, to)| {
            let [along_x, along_y, constant] = line(from, to).map(|term| term * sign);
            let error = rounding(from) * distance(to) + rounding(to) * distance(from);
            // Rounding can turn a sliver over, which takes three times the error to cover.
            [along_x, along_y, constant + 3.0 * f64::from(error)]
        }))
    }

    #[inline]
    pub(super) fn row(&self, y: u32, columns: &Range<u32>) -> Range<u32> {
        self.0.iter().fold(columns.clone(), |span, [along_x, along_y, constant]| {
            let at_left = along_y * (f64::from(y) + 0.5) + constant;
            let crossing = -at_left / along_x + 0.5;
            if *along_x > 0.0 {
                span.start.max(crossing as u32)..span.end
            } else if *along_x < 0.0 {
                span.start..span.end.min(crossing as u32)
            } else if at_left < 0.0 {
                0..0
            } else {
                span
            }
        })
    }
}
