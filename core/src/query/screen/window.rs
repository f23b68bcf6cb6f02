//! A rectangle of whole pixels.

use core::ops::Range;

use glam::Vec2;

use super::bounds::{Extent, ScreenBounds};
use super::view::ScreenTest;
use crate::geometry::float::ROUNDING;

#[derive(Clone, Copy, Debug)]
pub(super) struct Window {
    pub(super) x: u32,
    pub(super) y: u32,
    pub(super) width: u32,
    pub(super) height: u32,
}

/// The columns and the rows whose centres are in a rectangle, and perhaps one more before it.
#[inline(always)]
pub(super) fn centers_within(min: Vec2, max: Vec2) -> [Range<u32>; 2] {
    let (first, end) = (min + 0.499, max + 0.5);
    [first.x as u32..end.x as u32, first.y as u32..end.y as u32]
}

impl Window {
    /// The pixels of the window whose centres may be in a rectangle.
    #[inline(always)]
    pub(super) fn pixels_within(&self, min: Vec2, max: Vec2) -> Option<[Range<u32>; 2]> {
        let slack = (min.abs().max(max.abs()) * ROUNDING).min(Vec2::ONE) + 1e-3;
        let [columns, rows] = centers_within(min - slack, max + slack);
        self.clip(columns, rows)
    }

    /// Those of some columns and rows that are in it, if there are any.
    #[inline(always)]
    pub(super) fn clip(&self, columns: Range<u32>, rows: Range<u32>) -> Option<[Range<u32>; 2]> {
        let columns = columns.start.max(self.x)..columns.end.min(self.x.saturating_add(self.width));
        let rows = rows.start.max(self.y)..rows.end.min(self.y.saturating_add(self.height));
        (!columns.is_empty() && !rows.is_empty()).then_some([columns, rows])
    }

    /// Whether it has every pixel of another.
    pub(super) fn covers(&self, &Self { x, y, width, height }: &Self) -> bool {
        let [columns, rows] = [x..x.saturating_add(width), y..y.saturating_add(height)];
        columns.is_empty()
            || rows.is_empty()
            || self.clip(columns.clone(), rows.clone()) == Some([columns, rows])
    }

    /// Where a row of the window starts in a buffer, less the window's first column.
    #[inline(always)]
    pub(super) fn row_offset(&self, y: u32) -> usize {
        let row = y.wrapping_sub(self.y) as usize;
        row.wrapping_mul(self.width as usize).wrapping_sub(self.x as usize)
    }

    /// The places in a buffer of some columns of a row, which are in the window.
    #[inline(always)]
    pub(super) fn indices(&self, y: u32, columns: &Range<u32>) -> Range<usize> {
        let place = |x: u32| self.row_offset(y).wrapping_add(x as usize);
        place(columns.start)..place(columns.end)
    }

    /// The column and the row of a place in a buffer.
    #[cfg(feature = "draw")]
    pub(super) fn pixel(&self, index: usize) -> Option<[u32; 2]> {
        let width = self.width as usize;
        let (column, row) = (index.checked_rem(width)? as u32, index.checked_div(width)? as u32);
        Some([self.x.wrapping_add(column), self.y.wrapping_add(row)])
    }

    /// The place of a pixel in a buffer, if it is in the window.
    #[inline(always)]
    pub(super) fn index(&self, x: u32, y: u32) -> Option<usize> {
        (x.checked_sub(self.x)? < self.width && y.checked_sub(self.y)? < self.height)
            .then(|| self.row_offset(y).wrapping_add(x as usize))
    }
}

#[inline(always)]
pub(super) fn center(x: u32, y: u32) -> Vec2 {
    Vec2::new(x as f32 + 0.5, y as f32 + 0.5)
}

impl ScreenTest for Window {
    #[inline(always)]
    fn extent(&self, _: f32) -> Extent {
        let first = Vec2::new(self.x as f32, self.y as f32);
        let last = first + Vec2::new(self.width as f32, self.height as f32);
        [first - first * ROUNDING, last + last * ROUNDING]
    }

    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        self.pixels_within(bounds.min, bounds.max).map(|_| bounds.depth)
    }
}
