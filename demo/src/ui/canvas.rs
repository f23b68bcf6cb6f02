//! Flat, anti-aliased shapes on top of a picture.

use raypick::glam::Vec2;

use crate::render::{Grid, blend};

pub(super) const WHITE: u32 = 0xff_ff_ff;
pub(super) const NIGHT: u32 = 0x0b_0e_15;

/// A colour as `0xRRGGBB`, and its opacity.
pub(super) type Ink = (u32, f32);

pub(super) struct Canvas<'a>(pub(super) &'a mut Grid<u32>);

impl Canvas<'_> {
    #[inline]
    pub(super) fn dot(&mut self, x: i32, y: i32, (color, opacity): Ink) {
        if (0..self.0.width as i32).contains(&x) && (0..self.0.height as i32).contains(&y) {
            let pixel = &mut self.0.cells[y as usize * self.0.width + x as usize];
            *pixel = blend(*pixel, color, opacity);
        }
    }

    pub(super) fn rectangle(&mut self, [min, max]: [Vec2; 2], rounding: f32, ink: Ink) {
        let (center, core) = (min.midpoint(max), (max - min) / 2.0 - rounding);
        self.fill([min, max], ink, |point| {
            let outside = (point - center).abs() - core;
            let is_corner = outside.x > 0.0 && outside.y > 0.0;
            (if is_corner { outside.length() } else { outside.max_element() }) - rounding
        });
    }

    pub(super) fn disc(&mut self, center: Vec2, radius: f32, ink: Ink) {
        self.rectangle([center - radius, center + radius], radius, ink);
    }

    pub(super) fn circle(&mut self, center: Vec2, radius: f32, ink: Ink) {
        let to_rim = |point: Vec2| (point.distance(center) - radius).abs() - 0.7;
        self.fill([center - radius, center + radius], ink, to_rim);
    }

    pub(super) fn line(&mut self, from: Vec2, to: Vec2, ink: Ink) {
        let along = to - from;
        let per_length = 1.0 / along.length_squared().max(1e-6);
        self.fill([from.min(to), from.max(to)], ink, |point| {
            let share = ((point - from).dot(along) * per_length).clamp(0.0, 1.0);
            point.distance(from + along * share) - 0.7
        });
    }

    /// Fills by the even-odd rule, as a lasso selects, and draws the edges.
    pub(super) fn polygon(&mut self, corners: &[Vec2], inside: Ink, edge: Ink) {
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        for y in 0..self.0.height as i32 {
            let level = y as f32 + 0.5;
            let crossed = edges().filter(|(a, b)| (a.y < level) != (b.y < level));
            let column = |(a, b): (&Vec2, &Vec2)| a.lerp(*b, (level - a.y) / (b.y - a.y)).x;
            let mut columns: Vec<_> = crossed.map(|edge| column(edge).round() as i32).collect();
            columns.sort_unstable();
            for [start, end] in columns.as_chunks().0 {
                (*start.max(&0)..*end.min(&(self.0.width as i32)))
                    .for_each(|x| self.dot(x, y, inside));
            }
        }
        edges().for_each(|(from, to)| self.line(*from, *to, edge));
    }

    /// Paints a shape that lies near a box, given each point's signed distance from its edge.
    fn fill(&mut self, [min, max]: [Vec2; 2], ink: Ink, distance: impl Fn(Vec2) -> f32) {
        let right = ((max.x + 3.0) as usize).min(self.0.width);
        let rows = self.0.cells.chunks_mut(self.0.width).zip(0_i32..);
        for (row, y) in rows.take((max.y + 3.0) as usize).skip((min.y - 2.0) as usize) {
            let left = ((min.x - 2.0) as usize).min(right);
            for (pixel, x) in row[left..right].iter_mut().zip(left as i32..) {
                let coverage = 0.5 - distance(Vec2::new(x as f32, y as f32) + 0.5);
                *pixel = blend(*pixel, ink.0, ink.1 * coverage.clamp(0.0, 1.0));
            }
        }
    }
}
