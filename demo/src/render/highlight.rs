//! Tints and outlines for the parts that are hovered or selected.

use super::color::blend;
use super::grid::Grid;

/// Room for the blur around the shape.
const MARGIN: usize = 3;

/// A shape on the screen, blurred: its outline is where the blur fades.
pub(super) struct Highlight {
    /// Of the shape's box. The grid starts a margin before it.
    corner: [usize; 2],
    haze: Grid<f32>,
}

pub(super) struct Style {
    pub(super) color: u32,
    /// The opacity inside the shape.
    pub(super) tint: f32,
    /// From 3 for a hairline to 9 for an outline of two pixels.
    pub(super) weight: f32,
}

impl Highlight {
    /// Of the pixels that `is_inside` accepts, if there are any.
    pub(super) fn new<T: Copy>(pixels: &Grid<T>, is_inside: impl Fn(T) -> bool) -> Option<Self> {
        let rows = || pixels.cells.chunks(pixels.width).enumerate();
        let boxes = rows().filter_map(|(y, row)| {
            let left = row.iter().position(|pixel| is_inside(*pixel))?;
            Some([left, y, row.iter().rposition(|pixel| is_inside(*pixel))?, y])
        });
        let [left, top, right, bottom] =
            boxes.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?;

        let mut mask =
            Grid::new([right - left, bottom - top].map(|side| side + 1 + 2 * MARGIN), 0.0);
        for (y, row) in rows().take(bottom + 1).skip(top) {
            let cells = &mut mask.cells[(y - top + MARGIN) * mask.width + MARGIN..];
            for (cell, pixel) in cells.iter_mut().zip(&row[left..=right]) {
                *cell = f32::from(is_inside(*pixel));
            }
        }
        Some(Self { corner: [left, top], haze: mask.blurred(2) })
    }

    pub(super) fn paint(&self, picture: &mut Grid<u32>, style: &Style) {
        let [left, top] = self.corner.map(|start| start.saturating_sub(MARGIN));
        let [cut_left, cut_top] = self.corner.map(|start| MARGIN.saturating_sub(start));
        let rows = picture.cells.chunks_mut(picture.width).skip(top);
        for (row, haze) in rows.zip(self.haze.cells.chunks(self.haze.width).skip(cut_top)) {
            for (pixel, haze) in row[left..].iter_mut().zip(&haze[cut_left..]) {
                if *haze > 0.0 {
                    let inwards = ((0.8 - haze) * 3.0).clamp(style.tint, 1.0);
                    *pixel = blend(*pixel, style.color, inwards.min(haze * style.weight));
                }
            }
        }
    }
}
