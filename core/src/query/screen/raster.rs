//! The pixels that a camera draws.

use glam::Vec3;

use super::scan::{Fragment, Scan};
use super::window::{Window, centers_within};
use crate::camera::{Camera, InputTransform, Projector};
use crate::error::{Error, Result, ensure};
use crate::geometry::Triangle;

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

    /// The window's first column and row.
    pub fn origin(&self) -> [u32; 2] {
        [self.window.x, self.window.y]
    }

    /// Its width and its height.
    pub fn size(&self) -> [u32; 2] {
        [self.window.width, self.window.height]
    }

    /// The window in strips of whole rows from the top down, each of at most `pixels` pixels.
    ///
    /// # Errors
    /// If that is less than one row.
    pub fn strips(self, pixels: usize) -> Result<impl Iterator<Item = Self>> {
        let Window { x, y, width, height } = self.window;
        let (needed, end) = (width as usize, y.saturating_add(height));
        ensure(pixels >= needed, Error::BufferSize { needed, given: pixels })?;
        let rows = pixels.checked_div(needed).and_then(|rows| rows.try_into().ok());
        let rows: u32 = rows.unwrap_or(u32::MAX);
        let tops = core::iter::successors(Some(y), move |top| top.checked_add(rows));
        let strip = move |top| self.window(x, top, width, rows.min(end - top));
        Ok(tops.take_while(move |top| *top < end).map(strip))
    }

    /// Calls `plot` for each pixel of the window where a triangle of the world is seen between the
    /// near and far planes, from either side.
    #[inline]
    pub fn draw(&self, triangle: &Triangle, mut plot: impl FnMut(Fragment)) {
        let ([a, b, c], Self { projector, window, .. }) = (triangle.corners, self);
        let corners = [projector.project(a), projector.project(b), projector.project(c)];
        let before_far =
            Vec3::new(projector.before_far(a), projector.before_far(b), projector.before_far(c));
        if let Some(scan) = &Scan::new(window, &corners, before_far) {
            scan.for_each_span(&mut |y, columns| scan.for_each_fragment(y, columns, &mut plot));
        }
    }
}

impl core::fmt::Debug for Raster<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Raster").field("window", &self.window).finish_non_exhaustive()
    }
}
