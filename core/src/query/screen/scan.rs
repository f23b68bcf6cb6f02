//! The rasteriser: which pixels of each row a triangle covers.
//!
//! [`weights_at`] decides. But where a row crosses two edges, clear of the corners, the pixels
//! between the crossings need no test. Nothing about a pixel depends on the window that is drawn.

use core::ops::Range;

use glam::{Vec2, Vec3};

use super::coverage::{Lines, weights_at};
use super::window::{Window, center};
use crate::camera::ClipPoint;
use crate::geometry::float::ROUNDING;

/// The fractional bits of a crossing.
const FRACTION: u32 = 16;
const ONE: f32 = (1 << FRACTION) as f32;
/// Corners that are no farther than this from the screen's origin leave it room in an `i32`.
const GUARD_BAND: f32 = (1 << 14) as f32;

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

/// Is given runs of pixels, each as a row and some of its columns.
pub(super) trait Spans {
    /// For pixels that are surely covered.
    fn covered(&mut self, y: u32, columns: Range<u32>);
    /// For pixels that must be tested.
    fn doubtful(&mut self, y: u32, columns: Range<u32>);
}

/// Takes both kinds alike.
impl<F: FnMut(u32, Range<u32>)> Spans for F {
    #[inline(always)]
    fn covered(&mut self, y: u32, columns: Range<u32>) {
        self(y, columns);
    }

    #[inline(always)]
    fn doubtful(&mut self, y: u32, columns: Range<u32>) {
        self(y, columns);
    }
}

/// A triangle that may cover some pixels of a window.
pub(super) struct Scan<'a> {
    window: &'a Window,
    corners: &'a [ClipPoint; 3],
    /// Positive for the corners that are before the far plane.
    before_far: Vec3,
    columns: Range<u32>,
    rows: Range<u32>,
    /// Unless the near or the far plane cuts it, or it reaches beyond the guard band.
    pub(super) on_screen: Option<ScreenTriangle>,
}

impl<'a> Scan<'a> {
    #[inline(always)]
    pub(super) fn new(
        window: &'a Window,
        corners: &'a [ClipPoint; 3],
        before_far: Vec3,
    ) -> Option<Self> {
        let ([a, b, c], Vec3 { x, y, z }) = (*corners, before_far);
        if let [Some(a), Some(b), Some(c)] =
            &[Vertex::new(a, x), Vertex::new(b, y), Vertex::new(c, z)]
        {
            let pixels = Rectangle::around(a).and(b).and(c).pixels_in(window)?;
            return Some(Self::of_vertices(window, corners, [a, b, c], pixels));
        }
        let [columns, rows] = pixels_anywhere(window, corners, before_far)?;
        Some(Self { window, corners, before_far, columns, rows, on_screen: None })
    }

    /// For corners that are all vertices, given the pixels of their rectangle.
    #[inline(always)]
    pub(super) fn of_vertices(
        window: &'a Window,
        corners: &'a [ClipPoint; 3],
        vertices: [&Vertex; 3],
        [columns, rows]: [Range<u32>; 2],
    ) -> Self {
        let on_screen = Some(ScreenTriangle::new(vertices));
        Self { window, corners, before_far: Vec3::ZERO, columns, rows, on_screen }
    }

    /// Gives every pixel that may be covered, from the top down and from left to right.
    #[inline(always)]
    pub(super) fn for_each_span(&self, spans: &mut impl Spans) {
        let Some(ScreenTriangle { top, middle, bottom, error_bound, .. }) = self.on_screen else {
            return self.for_each_row(spans);
        };
        let (long, mut y) = (Edge::new(top, bottom, error_bound), self.rows.start);
        for (from, to) in [(top, middle), (middle, bottom)] {
            // The rows that are clear of both ends of this edge.
            let first = ((from.y + (0.5 + error_bound)) as u32).min(self.rows.end);
            let end = ((to.y + (0.5 - error_bound)) as u32).min(self.rows.end);
            if first.max(y) >= end {
                continue;
            }
            (y..first).for_each(|y| self.near_corner(y, spans));
            let short = Edge::new(from, to, error_bound);
            for y in first.max(y)..end {
                let row = y as f32 + 0.5;
                let (a, b) = (long.crossing(row), short.crossing(row));
                if long.is_sure(a) && short.is_sure(b) {
                    let columns = self.columns_between(a.min(b), a.max(b));
                    if !columns.is_empty() {
                        spans.covered(y, columns);
                    }
                } else {
                    self.near_center(y, [(a, long.margin), (b, short.margin)], spans);
                }
            }
            y = end;
        }
        (y..self.rows.end).for_each(|y| self.near_corner(y, spans));
    }

    /// The same, with no pixel taken for sure.
    #[inline(never)]
    fn for_each_row(&self, spans: &mut impl Spans) {
        let Self { corners, columns, rows, .. } = self;
        let lines = (columns.len() > 6).then(|| Lines::new(corners, columns, rows));
        for y in rows.clone() {
            spans.doubtful(y, lines.as_ref().map_or(columns.clone(), |it| it.row(y, columns)));
        }
    }

    /// For a row that passes close to a corner, or just misses the triangle.
    #[cold]
    #[inline(never)]
    fn near_corner(&self, y: u32, spans: &mut impl Spans) {
        let row = y as f32 + 0.5;
        let misses = |it: &ScreenTriangle| {
            row < it.top.y - it.error_bound || row > it.bottom.y + it.error_bound
        };
        if !self.on_screen.as_ref().is_some_and(misses) {
            spans.doubtful(y, self.columns.clone());
        }
    }

    /// For a row that crosses an edge close to a pixel's centre, given the crossings and their margins.
    #[cold]
    #[inline(never)]
    fn near_center(&self, y: u32, crossings: [(i32, i32); 2], spans: &mut impl Spans) {
        let [(a_low, a_high), (b_low, b_high)] =
            crossings.map(|(at, margin)| (at.saturating_sub(margin), at.saturating_add(margin)));
        let possible = self.columns_between(a_low.min(b_low), a_high.max(b_high));
        let sure = self.columns_between(a_high.min(b_high), a_low.max(b_low));
        if sure.is_empty() {
            return spans.doubtful(y, possible);
        }
        spans.doubtful(y, possible.start..sure.start);
        spans.covered(y, sure.clone());
        spans.doubtful(y, sure.end..possible.end);
    }

    #[inline(always)]
    fn columns_between(&self, left: i32, right: i32) -> Range<u32> {
        let Range { start, end } = self.columns;
        (left >> FRACTION).max(start as i32) as u32
            ..(right >> FRACTION).min(end as i32).max(0) as u32
    }

    /// Tests some pixels of a row, and visits those that are covered.
    #[inline]
    pub(super) fn for_each_fragment(
        &self,
        y: u32,
        columns: Range<u32>,
        mut plot: impl FnMut(Fragment),
    ) {
        let [a, b, c] = self.corners;
        let depths = Vec3::new(a.depth(), b.depth(), c.depth());
        for x in columns {
            let Some(barycentric) = weights_at(self.corners, center(x, y)) else { continue };
            let depth = depths.dot(barycentric);
            if depth >= 0.0 && self.before_far.dot(barycentric) >= 0.0 {
                let index = self.window.row_offset(y).wrapping_add(x as usize);
                plot(Fragment { x, y, index, depth, barycentric });
            }
        }
    }
}

/// The pixels that a triangle with no [`ScreenTriangle`] may cover.
#[inline(never)]
fn pixels_anywhere(
    window: &Window,
    &[a, b, c]: &[ClipPoint; 3],
    before_far: Vec3,
) -> Option<[Range<u32>; 2]> {
    let depths = Vec3::new(a.depth(), b.depth(), c.depth());
    (depths.cmpge(Vec3::ZERO).any() && before_far.cmpge(Vec3::ZERO).any()).then_some(())?;
    if Vec3::new(a.w(), b.w(), c.w()).cmpgt(Vec3::ZERO).all() {
        let [a, b, c] = [a.position(), b.position(), c.position()];
        window.pixels_within(a.min(b).min(c), a.max(b).max(c))
    } else {
        window.pixels_within(Vec2::NEG_INFINITY, Vec2::INFINITY)
    }
}

/// A corner that is between the near and far planes, and within the guard band.
#[derive(Clone, Copy, Default)]
pub(super) struct Vertex {
    position: Vec2,
    /// The same, in units of which a pixel has 2^`SUBPIXELS`.
    rough: [i32; 2],
    /// The bits of its largest absolute coordinate.
    size: u32,
}

/// Within the guard band, the error bound of a [`ScreenTriangle`] is less than one such unit.
const SUBPIXELS: u32 = 5;

impl Vertex {
    #[inline(always)]
    pub(super) fn new(corner: ClipPoint, before_far: f32) -> Option<Self> {
        let position = Vec2::new(corner.0.x, corner.0.y) / corner.w();
        let size = position.x.abs().to_bits().max(position.y.abs().to_bits());
        // By its sign, a zero may count as either. That only chooses the way that it is drawn.
        let signs = corner.depth().to_bits() | corner.w().to_bits() | before_far.to_bits();
        let rough = position * (1 << SUBPIXELS) as f32;
        let rough = [rough.x as i32, rough.y as i32];
        (size < GUARD_BAND.to_bits() && signs >> 31 == 0).then_some(Self { position, rough, size })
    }
}

/// The rectangle around some vertices.
#[derive(Clone, Copy)]
pub(super) struct Rectangle {
    low: [i32; 2],
    high: [i32; 2],
}

impl Rectangle {
    #[inline(always)]
    pub(super) fn around(vertex: &Vertex) -> Self {
        Self { low: vertex.rough, high: vertex.rough }
    }

    #[inline(always)]
    pub(super) fn and(self, &Vertex { rough: [x, y], .. }: &Vertex) -> Self {
        let Self { low, high } = self;
        Self { low: [low[0].min(x), low[1].min(y)], high: [high[0].max(x), high[1].max(y)] }
    }

    /// The pixels of a window whose centres may be in it.
    #[inline(always)]
    pub(super) fn pixels_in(self, window: &Window) -> Option<[Range<u32>; 2]> {
        const HALF: i32 = 1 << (SUBPIXELS - 1);
        let first_after = |at: i32| ((at + HALF) >> SUBPIXELS).max(0) as u32;
        let within =
            |axis: usize| first_after(self.low[axis] - 2)..first_after(self.high[axis] + 1);
        window.clip(within(0), within(1))
    }
}

/// A triangle on the screen, with its corners from the top down.
#[derive(Clone, Copy)]
pub(super) struct ScreenTriangle {
    top: Vec2,
    middle: Vec2,
    bottom: Vec2,
    /// The indices of those corners.
    order: [u8; 3],
    /// How far rounding may move an edge along either axis, here and in [`weights_at`] together.
    error_bound: f32,
}

impl ScreenTriangle {
    #[inline(always)]
    fn new([a, b, c]: [&Vertex; 3]) -> Self {
        let error_bound = ROUNDING * (f32::from_bits(a.size.max(b.size).max(c.size)) + 1.0);
        let (mut a, mut b, mut c) = ((a, 0), (b, 1), (c, 2));
        let is_below = |p: (&Vertex, u8), q: (&Vertex, u8)| p.0.position.y > q.0.position.y;
        if is_below(a, b) {
            (a, b) = (b, a);
        }
        if is_below(b, c) {
            (b, c) = (c, b);
            if is_below(a, b) {
                (a, b) = (b, a);
            }
        }
        let (top, middle, bottom) = (a.0.position, b.0.position, c.0.position);
        Self { top, middle, bottom, order: [a.1, b.1, c.1], error_bound }
    }

    /// Twice its area: positive if the corners run clockwise from the top down.
    #[inline(always)]
    fn area(&self) -> f32 {
        (self.middle - self.top).perp_dot(self.bottom - self.top)
    }

    /// Whether the corners run clockwise on the screen, in their own order. `None` if it is too thin
    /// to tell.
    #[inline(always)]
    pub(super) fn is_clockwise(&self) -> Option<bool> {
        let (sides, area) =
            ((self.middle - self.top).abs() + (self.bottom - self.top).abs(), self.area());
        let is_rotated = (self.order[0] + 1) % 3 == self.order[1];
        (area.abs() > 4.0 * self.error_bound * (sides.x + sides.y))
            .then_some((area > 0.0) == is_rotated)
    }

    /// Something that is linear on the screen, from its values at the corners.
    #[inline(always)]
    pub(super) fn gradient(&self, values: [f32; 3]) -> Gradient {
        let value = |nth: usize| values[usize::from(self.order[nth]).min(2)];
        let (to_middle, to_bottom) = (self.middle - self.top, self.bottom - self.top);
        let (rise, fall) = (value(1) - value(0), value(2) - value(0));
        // Any error in the first is made up for by the second, so it fits a thin triangle too.
        let per_column = (rise * to_bottom.y - fall * to_middle.y) / self.area();
        let per_row = (fall - per_column * to_bottom.x) / to_bottom.y;
        let error_bound = self.error_bound * (per_column.abs() + per_row.abs());
        let at_top = value(0) - per_column * (self.top.x - 0.5);
        Gradient { top: self.top.y - 0.5, at_top, per_row, per_column, error_bound }
    }
}

/// An edge, in the units of a crossing, and shifted so that a crossing rounds down to the first
/// column after it.
struct Edge {
    start: Vec2,
    slope: f32,
    /// The error bound of a crossing.
    margin: i32,
}

impl Edge {
    #[inline(always)]
    fn new(from: Vec2, to: Vec2, error_bound: f32) -> Self {
        let slope = (to.x - from.x) / (to.y - from.y) * ONE;
        let margin = ((error_bound * (ONE + slope.abs())) as i32).saturating_add(2);
        Self { start: from.with_x((from.x + 0.5) * ONE), slope, margin }
    }

    #[inline(always)]
    fn crossing(&self, y: f32) -> i32 {
        (self.start.x + (y - self.start.y) * self.slope) as i32
    }

    /// Whether no pixel's centre is within the margin of a crossing.
    #[inline(always)]
    fn is_sure(&self, crossing: i32) -> bool {
        u32::from(crossing.wrapping_add(self.margin) as u16) > 2 * self.margin as u32
    }
}

/// A linear function of a pixel's column and row.
#[derive(Clone, Copy)]
pub(super) struct Gradient {
    /// A row, and the value in its first column.
    top: f32,
    at_top: f32,
    per_row: f32,
    per_column: f32,
    /// For the pixels that are surely covered. It may be NaN.
    pub(super) error_bound: f32,
}

impl Gradient {
    /// The function along one row.
    #[inline(always)]
    pub(super) fn on_row(&self, y: u32) -> impl Fn(f32) -> f32 + use<> {
        let (first, per_column) =
            (self.at_top + (y as f32 - self.top) * self.per_row, self.per_column);
        move |x| first + x * per_column
    }
}
