//! Shadows: the scene's depths, as the lights see them.

use raypick::glam::{Affine3A, Vec3, Vec3A, Vec4};
use raypick::{Camera, Sphere, Viewport, look_at};

use super::draw::DrawList;
use super::grid::Grid;
use super::sight::Sight;
use super::surface::Scenery;
use crate::report::Result;

/// Towards the main light.
pub(super) const SUN: Vec3A = Vec3A::new(-0.36, 0.8, 0.48);

pub(super) struct Shadows {
    /// Depths from the sun.
    sun: Map,
    /// Where the sun is blocked, blurred. That is all that the floor needs, being under everything.
    cast: Map,
    /// How closely things hang over the floor, blurred.
    contact: Map,
}

/// A picture from far away in some direction.
struct Map {
    grid: Grid<f32>,
    /// From the world to a column, a row and a depth.
    to_map: Affine3A,
    /// A cell's width in the world.
    cell: f32,
}

impl Shadows {
    /// `reach` holds all that casts a shadow, and `floor` is the height of the floor.
    pub(super) fn new(scenery: Scenery<'_>, reach: &Sphere, floor: f32) -> Result<Self> {
        let sun = Map::new(scenery, reach, SUN.into(), 768)?;
        let cast = Map { grid: coverage(&sun.grid).blurred(2), ..sun.halved() };

        let mut contact = Map::new(scenery, reach, Vec3::NEG_Y, 128)?;
        let floor = contact.to_map.transform_point3(reach.center.with_y(floor)).z;
        let closeness = |depth: f32| (1.0 - (depth - floor) / (0.2 * reach.radius)).clamp(0.0, 1.0);
        contact.grid = contact.grid.map(|depth| closeness(depth).powi(2)).blurred(5);
        Ok(Self { sun, cast, contact })
    }

    /// The share of the sun that reaches a point of a surface.
    #[inline]
    pub(super) fn sunlight(&self, point: Vec3A, normal: Vec3A) -> f32 {
        // Off the surface by enough that it does not shade itself.
        let Map { grid, to_map, cell } = &self.sun;
        let at = to_map.transform_point3a(point + normal * (2.5 * cell));
        let corner = at.truncate() - 1.5;
        let (x, y) = (corner.x as u16, corner.y as u16);
        if usize::from(x.max(y)) >= grid.width - 3 {
            return 1.0;
        }
        // The share that is lit of a square three cells wide, which overlaps four by four of them.
        let overlap = |past: f32| Vec4::new(1.0 - past, 1.0, 1.0, past) / 3.0;
        let (across, down) = (overlap(corner.x - f32::from(x)), overlap(corner.y - f32::from(y)));
        let cells = &grid.cells[usize::from(y) * grid.width + usize::from(x)..];
        let row = |nth: usize| {
            let depths = Vec4::from_slice(&cells[nth * grid.width..]);
            Vec4::select(depths.cmpgt(Vec4::splat(at.z - cell)), across, Vec4::ZERO) * down[nth]
        };
        (row(0) + row(1) + row(2) + row(3)).element_sum()
    }

    /// The share of all light that reaches a point of the floor.
    #[inline]
    pub(super) fn floor_light(&self, point: Vec3A) -> f32 {
        (1.0 - 0.58 * self.cast.at(point)) * (1.0 - 0.8 * self.contact.at(point))
    }
}

impl Map {
    fn new(scenery: Scenery<'_>, reach: &Sphere, from: Vec3, side: usize) -> Result<Self> {
        let (width, half) = (2.2 * reach.radius, side as f32 / 2.0);
        let view = look_at(reach.center + from * width / 2.0, reach.center, Vec3::Z)?;
        let viewport = Viewport::new(side as f32, side as f32);
        let sight = Sight::new(Camera::orthographic(viewport, view, width, 0.0, width)?, [side; 2]);

        let cell = width / side as f32;
        let to_map = Affine3A::from_translation(Vec3::new(half, half, 0.0))
            * Affine3A::from_scale(Vec3::new(1.0 / cell, -1.0 / cell, -1.0))
            * Affine3A::from_mat3_translation(view.matrix3, view.translation);
        Ok(Self { grid: DrawList::new(&sight, scenery, |_| true).depths(), to_map, cell })
    }

    /// An empty map of the same view, with cells twice as wide.
    fn halved(&self) -> Self {
        let to_map = Affine3A::from_scale(Vec3::new(0.5, 0.5, 1.0)) * self.to_map;
        Self { grid: Grid::default(), to_map, cell: 2.0 * self.cell }
    }

    #[inline]
    fn at(&self, point: Vec3A) -> f32 {
        let at = self.to_map.transform_point3a(point).truncate();
        self.grid.sample(at).unwrap_or(0.0)
    }
}

/// For each square of four depths, the share of them that are of something.
fn coverage(depths: &Grid<f32>) -> Grid<f32> {
    let mut coverage = Grid::new(depths.size().map(|side| side / 2), 0.0);
    for (y, row) in depths.cells.chunks(depths.width).enumerate() {
        let cells = &mut coverage.cells[y / 2 * coverage.width..];
        for (cell, pair) in cells.iter_mut().zip(row.as_chunks::<2>().0) {
            *cell += pair
                .map(|depth| if depth < f32::INFINITY { 0.25 } else { 0.0 })
                .iter()
                .sum::<f32>();
        }
    }
    coverage
}
