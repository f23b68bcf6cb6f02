//! Cheap anti-aliasing for a picture that will be gone in a moment.

use rayon::prelude::*;

use super::color::blend;
use super::draw::bands;
use super::grid::Grid;

/// The least difference in green, out of 255, that counts as an edge.
const CONTRAST: i32 = 14;

/// Blurs each edge along its own direction, which takes the steps out and leaves it sharp.
pub(super) fn softened(picture: &Grid<u32>) -> Grid<u32> {
    let (mut soft, width) = (picture.clone(), picture.width);
    bands(&mut soft).for_each(|(rows, cells)| {
        for (y, row) in rows.zip(cells.chunks_mut(width)) {
            if y == 0 || y + 1 == picture.height || width < 3 {
                continue;
            }
            let threes = |y: usize| picture.cells[y * width..][..width].windows(3);
            let squares = threes(y - 1).zip(threes(y)).zip(threes(y + 1));
            for (cell, ((above, level), below)) in row[1..].iter_mut().zip(squares) {
                let step = |a: u32, b: u32| ((a >> 8 & 0xff) as i32 - (b >> 8 & 0xff) as i32).abs();
                if step(level[0], level[2]).max(step(above[1], below[1])) < CONTRAST {
                    continue;
                }
                let sides = blend(level[0], level[2], 0.5);
                let ends = blend(above[1], below[1], 0.5);
                let rising = blend(below[0], above[2], 0.5);
                let falling = blend(above[0], below[2], 0.5);
                let diagonal = if step(below[0], above[2]) < step(above[0], below[2]) {
                    rising
                } else {
                    falling
                };
                *cell = blend(*cell, blend(blend(sides, ends, 0.5), diagonal, 0.3), 0.55);
            }
        }
    });
    soft
}
