//! Rectangles of values.

use raypick::glam::Vec2;

#[derive(Clone, Default)]
pub(crate) struct Grid<T> {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Row by row.
    pub(crate) cells: Vec<T>,
}

impl<T: Copy> Grid<T> {
    pub(crate) fn new([width, height]: [usize; 2], value: T) -> Self {
        Self { width, height, cells: vec![value; width * height] }
    }

    pub(crate) fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    pub(super) fn map<U>(&self, convert: impl Fn(T) -> U) -> Grid<U> {
        let cells = self.cells.iter().map(|cell| convert(*cell)).collect();
        Grid { width: self.width, height: self.height, cells }
    }
}

impl Grid<f32> {
    /// Blends the values of the four cells whose centres are around a point, if there are four.
    #[inline]
    pub(super) fn sample(&self, point: Vec2) -> Option<f32> {
        let point = point - 0.5;
        let (x, y) = (point.x as i32, point.y as i32);
        let is_inside = point.x >= 0.0 && x < self.width as i32 - 1;
        (is_inside && point.y >= 0.0 && y < self.height as i32 - 1).then(|| {
            let (right, down) = (point.x - x as f32, point.y - y as f32);
            let first = y as usize * self.width + x as usize;
            let row = |at: usize| mix(self.cells[at], self.cells[at + 1], right);
            mix(row(first), row(first + self.width), down)
        })
    }

    /// Each pass spreads a value by one cell. The grid needs a margin of zeros that wide.
    pub(super) fn blurred(mut self, passes: usize) -> Self {
        let mut spare = vec![0.0; self.cells.len()];
        for _ in 0..passes {
            average_of_three(&self.cells, 1, &mut spare);
            average_of_three(&spare, self.width, &mut self.cells);
        }
        self
    }
}

fn average_of_three(from: &[f32], step: usize, to: &mut [f32]) {
    let threes = from.iter().zip(&from[step..]).zip(&from[2 * step..]);
    for (cell, ((before, here), after)) in to[step..].iter_mut().zip(threes) {
        *cell = (before + here + after) * (1.0 / 3.0);
    }
}

#[inline]
fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}
