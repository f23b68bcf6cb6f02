//! Depth-buffered drawing with raypick's rasteriser, in bands of rows that threads can share.

use std::ops::Range;

use rayon::prelude::*;
use raypick::glam::Vec3;
use raypick::{Fragment, Plane, Raster, Triangle};

use super::grid::Grid;
use super::sight::{Extent, Sight};
use super::surface::{Scenery, Surface, distances};

/// The rows in a band.
pub(super) const BAND: usize = 40;

/// The patches that are in view, nearest first.
pub(super) struct DrawList<'a> {
    sight: &'a Sight,
    surfaces: &'a [Surface],
    patches: Vec<Patch>,
}

struct Patch {
    surface: usize,
    nth: usize,
    extent: Extent,
    /// The section, if that passes through it.
    cut: Option<Plane>,
}

impl<'a> DrawList<'a> {
    pub(super) fn new(
        sight: &'a Sight,
        Scenery { surfaces, section }: Scenery<'a>,
        is_wanted: impl Fn(&Surface) -> bool + Sync,
    ) -> Self {
        let wanted = surfaces.par_iter().enumerate();
        let wanted = wanted.filter(|(_, surface)| surface.is_visible && is_wanted(surface));
        let patches = wanted.flat_map_iter(|(surface, Surface { patches, .. })| {
            patches.iter().enumerate().filter_map(move |(nth, bounds)| {
                let [least, most] = section.map_or([0.0; 2], |plane| distances(bounds, &plane));
                let extent = (most >= 0.0).then(|| sight.extent(bounds))??;
                Some(Patch { surface, nth, extent, cut: section.filter(|_| least < 0.0) })
            })
        });
        let mut patches: Vec<_> = patches.collect();
        patches.sort_by(|a, b| a.extent.depth.total_cmp(&b.extent.depth));
        Self { sight, surfaces, patches }
    }

    /// Draws into the depths of some rows. Whenever a fragment is the nearest so far, `won` gets
    /// it, with the indices of its surface and its triangle.
    pub(super) fn draw(
        &self,
        rows: &Range<usize>,
        depths: &mut [f32],
        mut won: impl FnMut(&Fragment, usize, usize),
    ) {
        let width = self.sight.size[0];
        let raster = Raster::new(&self.sight.camera);
        let raster = raster.window(0, rows.start as u32, width as u32, rows.len() as u32);
        for Patch { surface, nth, extent, cut } in &self.patches {
            let is_occluded = extent.rows_in(rows).all(|y| {
                let row = &depths[(y - rows.start) * width..][extent.columns.clone()];
                row.iter().fold(true, |occluded, depth| occluded & (*depth < extent.depth))
            });
            if is_occluded {
                continue;
            }
            for (index, triangle) in self.surfaces[*surface].patch(*nth) {
                let heights = cut.map(|plane| heights(triangle, &plane));
                raster.draw(triangle, |fragment| {
                    if fragment.depth < depths[fragment.index]
                        && heights.is_none_or(|it| it.dot(fragment.barycentric) >= 0.0)
                    {
                        depths[fragment.index] = fragment.depth;
                        won(&fragment, *surface, index);
                    }
                });
            }
        }
    }

    /// The depth at each pixel: infinite where there is nothing.
    pub(super) fn depths(&self) -> Grid<f32> {
        let mut depths = Grid::new(self.sight.size, f32::INFINITY);
        bands(&mut depths).for_each(|(rows, depths)| self.draw(&rows, depths, |_, _, _| ()));
        depths
    }
}

/// The distance of each corner from a plane.
pub(super) fn heights(triangle: &Triangle, plane: &Plane) -> Vec3 {
    triangle.corners.map(|corner| plane.distance_to(corner)).into()
}

/// Each band's rows, and its cells.
pub(super) fn bands<T: Send>(
    grid: &mut Grid<T>,
) -> impl IndexedParallelIterator<Item = (Range<usize>, &mut [T])> {
    let width = grid.width;
    let bands = grid.cells.par_chunks_mut(BAND * width).enumerate().with_max_len(1);
    bands.map(move |(nth, cells)| (nth * BAND..nth * BAND + cells.len() / width, cells))
}
