//! The caps that a section leaves on the solids that it cuts.
//!
//! A pixel shows one if its line of sight enters a part more often than it leaves before the plane,
//! and leaves more often than it enters after it. `Scene::pick_cap` is too slow to ask for each.

use std::ops::Range;

use rayon::prelude::*;
use raypick::glam::{Vec2, Vec3A};
use raypick::{Aabb, Plane, Raster};

use super::draw::heights;
use super::sight::{Extent, Sight};
use super::surface::{Surface, distances};

pub(super) struct Caps<'a> {
    sight: &'a Sight,
    plane: Plane,
    solids: Vec<Solid<'a>>,
}

/// A surface that is cut.
struct Solid<'a> {
    index: usize,
    surface: &'a Surface,
    /// That of its cut.
    extent: Extent,
    /// Those that cover some of that, with their indices.
    patches: Vec<(usize, Extent)>,
}

/// The crossings of one line of sight with one surface.
#[derive(Clone, Copy)]
struct Crossings {
    entered_before: i16,
    left_after: i16,
    /// The depth at which it first leaves, after the plane.
    exit: f32,
}

impl<'a> Caps<'a> {
    pub(super) fn new(sight: &'a Sight, surfaces: &'a [Surface], plane: Plane) -> Self {
        let is_cut = |bounds: &&Aabb| {
            let [least, most] = distances(bounds, &plane);
            least < 0.0 && 0.0 <= most
        };
        let solid = |(index, surface): (usize, &'a Surface)| {
            let cut = surface.patches.iter().filter(is_cut).copied().reduce(|a, b| a.merge(&b))?;
            let aside = plane.normal().abs() * cut.size() / 2.0;
            let shift = plane.normal() * plane.distance_to(cut.center());
            let extent =
                sight.extent(&Aabb::new(cut.min + aside - shift, cut.max - aside - shift))?;
            let patches = surface.patches.iter().enumerate().filter_map(|(nth, bounds)| {
                Some((nth, sight.extent(bounds).filter(|it| it.overlaps(&extent))?))
            });
            Some(Solid { index, surface, patches: patches.collect(), extent })
        };
        let visible = surfaces.par_iter().enumerate().filter(|(_, surface)| surface.is_visible);
        Self { sight, plane, solids: visible.filter_map(solid).collect() }
    }

    /// Calls `won` with a pixel of some rows, its depth and the index of the surface whose cap is
    /// there. Of solids within each other, the last call is for the one that is left first.
    pub(super) fn draw(&self, band: &Range<usize>, mut won: impl FnMut(usize, f32, usize)) {
        let width = self.sight.size[0];
        let mut exits = vec![f32::INFINITY; width * band.len()];
        for solid in self.solids.iter().filter(|it| !it.extent.rows_in(band).is_empty()) {
            let (rows, columns) = (solid.extent.rows_in(band), &solid.extent.columns);
            let pixels = rows.clone().flat_map(|y| columns.clone().map(move |x| (x, y)));
            for ((x, y), crossings) in pixels.zip(self.cross(solid, &rows)) {
                let index = (y - band.start) * width + x;
                let is_inside = crossings.entered_before > 0 && crossings.left_after > 0;
                if is_inside
                    && crossings.exit < exits[index]
                    && let Some(depth) = self.depth_at(x, y)
                {
                    exits[index] = crossings.exit;
                    won(index, depth, solid.index);
                }
            }
        }
    }

    /// For each pixel of a solid's cut in some rows.
    fn cross(&self, solid: &Solid<'_>, rows: &Range<usize>) -> Vec<Crossings> {
        let columns = &solid.extent.columns;
        let [left, top, width, height] =
            [columns.start, rows.start, columns.len(), rows.len()].map(|it| it as u32);
        let raster = Raster::new(&self.sight.camera).window(left, top, width, height);
        let none = Crossings { entered_before: 0, left_after: 0, exit: f32::INFINITY };
        let mut pixels = vec![none; raster.pixel_count()];
        let patches = solid.patches.iter().filter(|(_, extent)| !extent.rows_in(rows).is_empty());
        for (_, triangle) in patches.flat_map(|(nth, _)| solid.surface.patch(*nth)) {
            let [a, b, c] = triangle.corners.map(Vec3A::from);
            let (normal, heights) = ((b - a).cross(c - a), heights(triangle, &self.plane));
            raster.draw(triangle, |fragment| {
                let pixel = Vec2::new(fragment.x as f32, fragment.y as f32) + 0.5;
                let leaves =
                    (normal.dot(self.sight.through(pixel).1) > 0.0) != solid.surface.is_mirrored;
                let (crossings, step) = (&mut pixels[fragment.index], if leaves { 1 } else { -1 });
                if heights.dot(fragment.barycentric) < 0.0 {
                    crossings.entered_before = crossings.entered_before.wrapping_sub(step);
                } else {
                    crossings.left_after = crossings.left_after.wrapping_add(step);
                    if leaves {
                        crossings.exit = crossings.exit.min(fragment.depth);
                    }
                }
            });
        }
        pixels
    }

    /// Where a line of sight comes through the plane, if it does so towards what is kept.
    fn depth_at(&self, x: usize, y: usize) -> Option<f32> {
        let (origin, direction) = self.sight.through(Vec2::new(x as f32, y as f32) + 0.5);
        let slope = direction.dot(self.plane.normal().into());
        (slope > 0.0).then(|| -self.plane.distance_to(origin) / slope)
    }
}
