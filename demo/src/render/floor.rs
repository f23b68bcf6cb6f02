//! The backdrop: a ruled floor in a pool of light, in a dark room.

use raypick::Aabb;
use raypick::glam::{Vec2, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::color::linear;
use super::shadow::Shadows;
use super::sight::Sight;

const ROOM: Vec3A = linear(0x15_19_23);
const PAINT: Vec3A = linear(0x4e_59_72);

/// The floor under a scene. It occludes nothing, and cannot be picked.
#[derive(Clone, Copy)]
pub(super) struct Floor {
    pub(super) center: Vec3A,
    /// The inverses of the radius of its pool of light, and of the distance between its lines.
    per_radius: f32,
    per_tile: f32,
}

impl Floor {
    pub(super) fn under(bounds: &Aabb) -> Self {
        let size = bounds.size().length();
        let center = Vec3::new(bounds.center().x, bounds.min.y, bounds.center().z).into();
        Self { center, per_radius: 1.0 / (1.05 * size), per_tile: 12.0 / size }
    }

    /// Fills one row of the screen. The camera never rolls, so the row is a line across the floor
    /// at one depth. Light changes slowly along it, and is worked out for four pixels at a time.
    pub(super) fn draw(&self, sight: &Sight, shadows: &Shadows, y: usize, row: &mut [Vec3A]) {
        row.fill(ROOM);
        let (origin, direction) = sight.through(Vec2::new(0.0, y as f32) + 0.5);
        let depth = (self.center.y - origin.y) / direction.y;
        if direction.y >= 0.0 || depth <= 0.0 {
            return;
        }
        let (start, step) = (origin + direction * depth, sight.step_across(depth));
        let (pixel, per_drop) = (step.length() * self.per_tile, -1.0 / direction.y);
        let lanes = Vec4::new(0.0, 1.0, 2.0, 3.0);

        let mut next_light = shadows.floor_light(start);
        for (nth, four) in (0..).zip(row.chunks_mut(4)) {
            let x = 4.0 * nth as f32;
            let aside = (start - self.center + step * x).xz();
            let pool = 1.0 - (aside * self.per_radius).length_squared();
            if pool <= 0.0 {
                continue;
            }
            let light = next_light;
            next_light = shadows.floor_light(start + step * (x + 4.0));
            let light = light + (next_light - light) * lanes / 4.0;

            // A pixel's footprint is drawn out along the line of sight, and a line is spread over it.
            let (_, direction) = sight.through(Vec2::new(x, y as f32));
            let spread = (1.0 + direction.xz().abs() * per_drop) * pixel;
            let lines = |axis: usize| {
                let tiles = (aside[axis] + lanes * step.xz()[axis]) * self.per_tile;
                let nearness = spread[axis] - (tiles - rounded(tiles)).abs();
                nearness.max(Vec4::ZERO) * (pixel / spread[axis].powi(2))
            };
            let (pool, light) = (pool.powi(4), light * (1.0 + 0.8 * lines(0).max(lines(1))));
            for (cell, light) in four.iter_mut().zip(light.to_array()) {
                *cell = ROOM * (1.0 - pool) + PAINT * (pool * light);
            }
        }
    }
}

/// To whole numbers, by way of a sum too large to have a fraction.
#[inline]
fn rounded(small: Vec4) -> Vec4 {
    const LARGE: f32 = 12_582_912.0;
    small + LARGE - LARGE
}
