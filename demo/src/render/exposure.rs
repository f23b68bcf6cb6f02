//! One picture of the scene, with one sample a pixel.

use std::ops::Range;

use rayon::prelude::*;
use raypick::glam::{Vec2, Vec3, Vec3A};

use super::color::packed;
use super::draw::{DrawList, bands};
use super::floor::Floor;
use super::glass::Glass;
use super::grid::Grid;
use super::material::Point;
use super::shadow::Shadows;
use super::sight::Sight;
use super::surface::Surface;

/// In place of a surface's index, where there is none.
pub(super) const NOTHING: u32 = u32::MAX;

pub(super) struct Exposure<'a> {
    pub(super) sight: &'a Sight,
    pub(super) surfaces: &'a [Surface],
    pub(super) shadows: &'a Shadows,
    pub(super) floor: Floor,
    pub(super) glass: Option<Glass<'a>>,
}

impl Exposure<'_> {
    /// The colour at each pixel, and the index of the surface there.
    pub(super) fn take(&self) -> (Grid<u32>, Grid<u32>) {
        let list = DrawList::new(self.sight, self.surfaces, |_| true);
        let (mut colors, mut ids) =
            (Grid::new(self.sight.size, 0), Grid::new(self.sight.size, NOTHING));
        bands(&mut colors).zip(bands(&mut ids)).for_each(|((rows, colors), (_, ids))| {
            self.band(&list, &rows, colors, ids);
        });
        (colors, ids)
    }

    /// Finds what is in front first, so that each pixel is shaded once.
    fn band(&self, list: &DrawList<'_>, rows: &Range<usize>, colors: &mut [u32], ids: &mut [u32]) {
        let mut depths = vec![f32::INFINITY; ids.len()];
        let mut spots = vec![(0, Vec3::ZERO); ids.len()];
        list.draw(rows, &mut depths, |fragment, surface, triangle| {
            ids[fragment.index] = surface as u32;
            spots[fragment.index] = (triangle as u32, fragment.barycentric);
        });

        let width = self.sight.size[0];
        let (mut light, mut points) = (vec![Vec3A::ZERO; width], Vec::new());
        for (y, first) in rows.clone().zip((0..).step_by(width)) {
            self.floor.draw(self.sight, self.shadows, y, &mut light);
            // Two short loops overlap their square roots and divisions, where one long one waits.
            points.clear();
            points.extend((0..width).filter_map(|x| {
                let surface = self.surfaces.get(ids[first + x] as usize)?;
                let (origin, direction) = self.sight.through(Vec2::new(x as f32, y as f32) + 0.5);
                let (triangle, weights) = spots[first + x];
                let point = Point {
                    position: origin + direction * depths[first + x],
                    normal: surface.normal(triangle as usize, weights, direction),
                    to_eye: -direction.normalize(),
                    color: surface.color,
                };
                Some((x, point))
            }));
            points.iter().for_each(|(x, point)| light[*x] = point.shade(self.shadows));
            if let Some(glass) = &self.glass {
                glass.draw(y, &depths[first..][..width], &mut light);
            }
            colors[first..].iter_mut().zip(&light).for_each(|(color, it)| *color = packed(*it));
        }
    }
}
