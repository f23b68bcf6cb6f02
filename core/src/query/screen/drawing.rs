//! Drawing a scene's triangles under a query's rules, as ids or as colours.

use core::ops::Range;

use glam::{Mat3, Vec3, Vec4};

use super::rounding::rounding;
use super::scan::{Fragment, Rectangle, Scan, ScreenTriangle, Spans, Vertex};
use super::triangles::{PartView, ProjectedLeaf, ProjectedTriangle};
use super::view::View;
use super::visitor::ScreenQuery;
use super::window::{Window, center};
use crate::camera::ClipPoint;
use crate::geometry::float::{ROUNDING, max};
use crate::mesh::Corners;
use crate::query::hit::Hit;
use crate::query::scope::Space;
use crate::scene::World;

/// A leaf of at most this many columns is first tested for being occluded. A wider one may fill too
/// little of its rectangle for that to pay.
const MAX_TESTED_WIDTH: usize = 48;

/// What is drawn on.
pub(super) trait Canvas {
    /// What it works out for a triangle, to fill spans with.
    type Fill;

    fn begin_part(&mut self, part: &PartView<'_, '_>);

    /// For a part that has only spheres.
    fn draw_spheres(&mut self, part: &PartView<'_, '_>);

    /// A number for a point that is lower, the nearer it is along a line of sight.
    fn depth_of(&self, point: ClipPoint) -> u32;

    /// Whether all of some pixels clearly show something nearer than such a depth.
    fn occludes(&self, pixels: &[Range<u32>; 2], depth: u32) -> bool;

    /// `None` if the triangle's depths would be too inaccurate that way.
    fn prepare(
        &self,
        triangle: &ProjectedTriangle,
        on_screen: &ScreenTriangle,
    ) -> Option<Self::Fill>;

    /// Draws some columns of a row, which it covers.
    fn fill(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        fill: &mut Self::Fill,
        span: (u32, Range<u32>),
    );

    /// Draws one pixel, if it is in front and `counts`.
    fn plot(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        fragment: &Fragment,
        counts: impl FnOnce() -> bool,
    );
}

impl View<'_> {
    pub(super) fn draw(&self, world: &World<'_>, window: Window, canvas: &mut impl Canvas) {
        self.show(world, &mut Drawing { window, canvas, culls_clockwise: None });
    }

    /// The row of its projector that grows along every line of sight: w, unless that is constant.
    #[inline]
    pub(super) fn perspective_row(&self) -> Option<Vec4> {
        Some(self.projector.row(3)).filter(|w| w.truncate() != Vec3::ZERO)
    }

    /// Whether fronts are seen clockwise, as with a left-handed camera.
    fn is_mirrored(&self) -> bool {
        let along = self.perspective_row().unwrap_or(self.projector.row(2));
        let [x, y] = [0, 1].map(|row| self.projector.row(row).truncate());
        Mat3::from_cols(x, y, along.truncate()).determinant() < 0.0
    }
}

struct Drawing<'a, C> {
    window: Window,
    canvas: &'a mut C,
    /// For the part in hand: whether the triangles that are culled are the clockwise ones, if any are.
    culls_clockwise: Option<bool>,
}

impl<'w, C: Canvas> ScreenQuery<'w> for Drawing<'_, C> {
    type Test = Window;

    fn test(&self) -> Window {
        self.window
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        self.canvas.begin_part(part);
        if part.has_only_spheres() {
            return self.canvas.draw_spheres(part);
        }
        self.culls_clockwise = (part.view.rules.cull_back)
            .then(|| part.view.is_mirrored() == Space::World.mirrors(part.part));
        part.for_each_leaf(self.window, f32::INFINITY, |leaf| {
            self.draw_leaf(part, leaf);
            f32::INFINITY
        });
    }
}

impl<C: Canvas> Drawing<'_, C> {
    #[inline(never)]
    fn draw_leaf(&mut self, part: &PartView<'_, '_>, leaf: &ProjectedLeaf<'_>) {
        let (mut vertices, mut depth) = ([Vertex::default(); 8], u32::MAX);
        let corners = leaf.vertices.iter().zip(&leaf.cluster.vertices);
        for (vertex, (corner, local)) in vertices.iter_mut().zip(corners) {
            let Some(seen) = Vertex::new(*corner, part.projector.before_far(*local)) else {
                return self.draw_anywhere(part, leaf);
            };
            (*vertex, depth) = (seen, self.canvas.depth_of(*corner).min(depth));
        }
        let window = &{ self.window };
        let all = vertices.iter().fold(Rectangle::around(&vertices[0]), |all, it| all.and(it));
        let is_occluded = |pixels: [Range<u32>; 2]| {
            pixels[0].len() <= MAX_TESTED_WIDTH && self.canvas.occludes(&pixels, depth)
        };
        if all.pixels_in(window).is_none_or(is_occluded) {
            return;
        }
        for (lane, corners) in leaf.cluster.triangles.iter().enumerate() {
            let [a, b, c] = corners.vertices();
            let own @ [a, b, c] = [&vertices[a], &vertices[b], &vertices[c]];
            if *corners != Corners::NONE
                && let Some(pixels) = Rectangle::around(a).and(b).and(c).pixels_in(window)
            {
                let triangle = &leaf.triangle(lane);
                self.draw(
                    part,
                    triangle,
                    &Scan::of_vertices(window, &triangle.corners, own, pixels),
                );
            }
        }
    }

    /// For a leaf that the near or the far plane cuts, or that reaches far off the screen.
    #[inline(never)]
    fn draw_anywhere(&mut self, part: &PartView<'_, '_>, leaf: &ProjectedLeaf<'_>) {
        for (lane, _) in leaf.cluster.lanes() {
            let (window, triangle) = (&{ self.window }, &leaf.triangle(lane));
            if let Some(scan) = &Scan::new(window, &triangle.corners, part.before_far(triangle)) {
                self.draw(part, triangle, scan);
            }
        }
    }

    #[inline(never)]
    fn draw(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        scan: &Scan<'_>,
    ) -> Option<()> {
        let mut takes_all = part.view.rules.filter.is_none();
        if let Some(culled) = self.culls_clockwise {
            let is_clockwise = scan.on_screen.as_ref().and_then(ScreenTriangle::is_clockwise);
            (is_clockwise != Some(culled != triangle.is_mirrored)).then_some(())?;
            takes_all &= is_clockwise.is_some();
        }
        if !part.section.is_empty() {
            takes_all &= is_uncut(part, triangle)?;
        }
        (part.has_area || !part.is_degenerate(triangle) || part.seals(triangle)).then_some(())?;

        let on_screen = scan.on_screen.as_ref().filter(|_| takes_all);
        let fill = on_screen.and_then(|on_screen| self.canvas.prepare(triangle, on_screen));
        scan.for_each_span(&mut Painter {
            canvas: self.canvas,
            part,
            triangle,
            scan,
            fill,
            takes_all,
        });
        Some(())
    }
}

/// Draws the spans of one triangle.
struct Painter<'a, C: Canvas> {
    canvas: &'a mut C,
    part: &'a PartView<'a, 'a>,
    triangle: &'a ProjectedTriangle,
    scan: &'a Scan<'a>,
    fill: Option<C::Fill>,
    /// Whether the rules admit all of it.
    takes_all: bool,
}

impl<C: Canvas> Spans for Painter<'_, C> {
    #[inline(always)]
    fn covered(&mut self, y: u32, columns: Range<u32>) {
        match &mut self.fill {
            Some(fill) => self.canvas.fill(self.part, self.triangle, fill, (y, columns)),
            None => self.doubtful(y, columns),
        }
    }

    #[inline(never)]
    fn doubtful(&mut self, y: u32, columns: Range<u32>) {
        let Self { ref mut canvas, part, triangle, scan, takes_all, .. } = *self;
        let is_admitted = |hit: Hit| {
            part.section.planes().all(|(_, plane)| plane.distance_to(hit.point) >= 0.0)
                && part.view.rules.admit(&hit)
        };
        scan.for_each_fragment(y, columns, |fragment @ Fragment { x, y, barycentric, .. }| {
            let hit = || part.hit(triangle, barycentric, center(x, y));
            canvas.plot(part, triangle, &fragment, || takes_all || hit().is_some_and(is_admitted));
        });
    }
}

/// Whether the clip planes keep all of a triangle, unless they remove all of it.
#[inline(never)]
fn is_uncut(part: &PartView<'_, '_>, triangle: &ProjectedTriangle) -> Option<bool> {
    let corners = part.in_world(triangle).corners;
    let cutting = part.section.narrowed(|plane| {
        let heights = Vec3::from(corners.map(|corner| plane.distance_to(corner)));
        [heights.min_element(), heights.max_element()]
    });
    cutting.map(|section| section.is_empty())
}

/// How near two depths may be before rounding could decide which is in front, as between coplanar
/// parts. A depth here is the value of one row of the projector.
#[derive(Clone, Copy)]
pub(super) struct DepthTolerance {
    /// For each unit of a part's [`rounding`].
    pub(super) per_unit: f32,
    /// On account of the camera.
    least: f32,
    /// The most [`rounding`] of any part so far.
    most: f32,
    /// For the part in hand, and for it and any other together.
    pub(super) own: f32,
    pub(super) shared: f32,
}

impl DepthTolerance {
    /// Room for a surface that is seen at a slant, whose depth is less certain than its place.
    const SLANT: f32 = 8.0;
    /// The tolerance grows by this share of the depth.
    pub(super) const SHARE: f32 = Self::SLANT * ROUNDING;

    pub(super) fn new(row: Vec4) -> Self {
        let row = row.abs();
        let (per_unit, least) = (Self::SLANT * (row.x + row.y + row.z), Self::SHARE * row.w);
        Self { per_unit, least, most: 0.0, own: least, shared: least }
    }

    /// What to add to a depth, so that the camera's tolerance is at most a small share of it.
    #[cfg(feature = "draw")]
    #[inline(always)]
    pub(super) fn bias(&self) -> f32 {
        self.least / Self::SHARE + f32::MIN_POSITIVE
    }

    pub(super) fn begin_part(&mut self, part: &PartView<'_, '_>) {
        let rounding = rounding(part.part);
        self.most = max(rounding, self.most);
        self.own = rounding * self.per_unit + self.least;
        self.shared = self.own + self.most * self.per_unit;
    }
}
