//! The rasteriser: which pixels a triangle covers.
//!
//! Each pixel is tested as a ray would be, in homogeneous coordinates (Olano and Greer, "Triangle
//! Scan Conversion using 2D Homogeneous Coordinates", 1997). So there are no cracks, the weights
//! are perspective-correct, no triangle is cut up at the near plane, and a pixel comes out the same
//! whatever window is drawn.

use core::ops::Range;

use glam::{Vec2, Vec3, Vec4Swizzles};

use super::bounds::ScreenBounds;
use crate::camera::{Camera, ClipPoint, InputTransform, Projector};
use crate::geometry::float::{ROUNDING, is_moderate, max};
use crate::geometry::{Triangle, edge_exactly};

/// A window of a camera's pixels: the shape for [`Scene::draw_ids`](crate::Scene::draw_ids), and a
/// rasteriser for drawing with.
///
/// A triangle covers a pixel if it covers its centre. On an edge, the top-left rule decides.
#[derive(Clone, Copy)]
pub struct Raster<'a> {
    pub(super) camera: &'a Camera,
    projector: Projector,
    pub(super) window: Window,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

/// A pixel that a triangle covers.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fragment {
    /// The pixel's column on the screen.
    pub x: u32,
    /// Its row.
    pub y: u32,
    /// Its place in a buffer that holds the window row by row.
    pub index: usize,
    /// How far the triangle is behind the near plane there, in the units of view space.
    pub depth: f32,
    /// The perspective-correct weights of the triangle's corners.
    pub barycentric: Vec3,
}

impl<'a> Raster<'a> {
    /// The pixels of the camera's viewport.
    pub fn new(camera: &'a Camera) -> Self {
        let (origin, size) = (camera.viewport().origin(), camera.viewport().size());
        let [columns, rows] = centers_within(origin, origin + size - 1e-3);
        let window = Window {
            x: columns.start,
            y: rows.start,
            width: columns.len() as u32,
            height: rows.len() as u32,
        };
        Self { camera, projector: camera.projector(&InputTransform::IDENTITY), window }
    }

    /// Only `width` by `height` pixels, from column `x` and row `y` of the screen.
    #[must_use]
    pub fn window(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { window: Window { x, y, width, height }, ..self }
    }

    /// The number of pixels in the window.
    pub fn pixel_count(&self) -> usize {
        (self.window.width as usize).saturating_mul(self.window.height as usize)
    }

    /// Calls `plot` for each pixel of the window where a triangle of the world is seen between the
    /// near and far planes, from either side.
    #[inline]
    pub fn draw(&self, triangle: &Triangle, plot: impl FnMut(Fragment)) {
        let [a, b, c] = triangle.corners;
        let before_far = Vec3::new(
            self.projector.before_far(a),
            self.projector.before_far(b),
            self.projector.before_far(c),
        );
        self.window.scan(
            &[self.projector.project(a), self.projector.project(b), self.projector.project(c)],
            before_far,
            plot,
        );
    }
}

impl core::fmt::Debug for Raster<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Raster").field("window", &self.window).finish_non_exhaustive()
    }
}

/// The columns and the rows whose centres are in a rectangle, and perhaps one more before it.
#[inline(always)]
fn centers_within(min: Vec2, max: Vec2) -> [Range<u32>; 2] {
    let (first, end) = (min + 0.499, max + 0.5);
    [first.x as u32..end.x as u32, first.y as u32..end.y as u32]
}

impl Window {
    /// The pixels of the window whose centres may be in a rectangle.
    #[inline(always)]
    pub(super) fn pixels_within(&self, min: Vec2, max: Vec2) -> Option<[Range<u32>; 2]> {
        let slack = (min.abs().max(max.abs()) * ROUNDING).min(Vec2::ONE) + 1e-3;
        let [columns, rows] = centers_within(min - slack, max + slack);
        let columns = columns.start.max(self.x)..columns.end.min(self.x.saturating_add(self.width));
        let rows = rows.start.max(self.y)..rows.end.min(self.y.saturating_add(self.height));
        (!columns.is_empty() && !rows.is_empty()).then_some([columns, rows])
    }

    #[inline(always)]
    pub(super) fn sees(&self, bounds: &ScreenBounds) -> bool {
        self.pixels_within(bounds.min, bounds.max).is_some()
    }

    /// The place of a pixel in a buffer, if it is in the window.
    #[inline(always)]
    pub(super) fn index(&self, x: u32, y: u32) -> Option<usize> {
        let (column, row) = (x.checked_sub(self.x)?, y.checked_sub(self.y)?);
        (column < self.width && row < self.height)
            .then(|| (row as usize).wrapping_mul(self.width as usize).wrapping_add(column as usize))
    }

    /// `before_far` is positive for the corners that are before the far plane.
    #[inline]
    pub(super) fn scan(
        &self,
        corners: &[ClipPoint; 3],
        before_far: Vec3,
        mut plot: impl FnMut(Fragment),
    ) {
        let [a, b, c] = *corners;
        let depths = Vec3::new(a.depth(), b.depth(), c.depth());
        let (min, max) = if Vec3::new(a.w(), b.w(), c.w()).cmpgt(Vec3::ZERO).all() {
            let [a, b, c] = [a.position(), b.position(), c.position()];
            (a.min(b).min(c), a.max(b).max(c))
        } else {
            (Vec2::NEG_INFINITY, Vec2::INFINITY)
        };
        let Some([columns, rows]) = self.pixels_within(min, max) else { return };
        if !(depths.cmpge(Vec3::ZERO).any() && before_far.cmpge(Vec3::ZERO).any()) {
            return;
        }
        let spans = (columns.len() > 6).then(|| Spans::new(corners, &columns, &rows));
        for y in rows {
            for x in spans.as_ref().map_or(columns.clone(), |spans| spans.row(y, &columns)) {
                let Some(barycentric) = weights_at(corners, center(x, y)) else { continue };
                let depth = depths.dot(barycentric);
                if let Some(index) =
                    self.index(x, y).filter(|_| depth >= 0.0 && before_far.dot(barycentric) >= 0.0)
                {
                    plot(Fragment { x, y, index, depth, barycentric });
                }
            }
        }
    }
}

#[inline(always)]
pub(super) fn center(x: u32, y: u32) -> Vec2 {
    Vec2::new(x as f32 + 0.5, y as f32 + 0.5)
}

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

/// The columns of each row that a wide triangle may cover. Each edge is a line that has the
/// triangle on its positive side, moved outwards by more than a pixel's test can be off.
struct Spans([[f64; 3]; 3]);

impl Spans {
    fn new([a, b, c]: &[ClipPoint; 3], columns: &Range<u32>, rows: &Range<u32>) -> Self {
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
    fn row(&self, y: u32, columns: &Range<u32>) -> Range<u32> {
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
