//! One picture of the scene, with one sample a pixel.

use std::ops::Range;

use rayon::prelude::*;
use raypick::glam::{Vec2, Vec3, Vec3A};

use super::caps::Caps;
use super::color::{blend, packed};
use super::draw::{DrawList, bands};
use super::floor::Floor;
use super::glass::Glass;
use super::grid::Grid;
use super::material::Point;
use super::shadow::Shadows;
use super::sight::Sight;
use super::surface::Scenery;
use super::wire::Pen;

/// In place of an index, where there is none.
const NOTHING: u32 = u32::MAX;

/// The pixels from one line of a cap's hatching to the next.
const HATCH: usize = 7;

/// What is at a pixel, by its indices. Caps, lines and points have no triangle.
#[derive(Clone, Copy)]
pub(super) struct Id {
    pub(super) surface: u32,
    pub(super) triangle: u32,
}

pub(super) struct Picture {
    pub(super) colors: Grid<u32>,
    pub(super) ids: Grid<Id>,
    pub(super) depths: Grid<f32>,
}

pub(super) struct Exposure<'a> {
    pub(super) sight: &'a Sight,
    pub(super) scenery: Scenery<'a>,
    pub(super) shadows: &'a Shadows,
    pub(super) floor: Floor,
    pub(super) glass: Option<Glass<'a>>,
}

impl Exposure<'_> {
    pub(super) fn take(&self) -> Picture {
        let Self { sight, scenery, .. } = *self;
        let list = DrawList::new(sight, scenery, |_| true);
        let caps = scenery.section.map(|plane| Caps::new(sight, scenery.surfaces, plane));
        let mut picture = Picture {
            colors: Grid::new(sight.size, 0),
            ids: Grid::new(sight.size, Id { surface: NOTHING, triangle: NOTHING }),
            depths: Grid::new(sight.size, f32::INFINITY),
        };
        let Picture { colors, ids, depths } = &mut picture;
        let all = bands(colors).zip(bands(ids)).zip(bands(depths));
        // What is in front is found first, so that each pixel is shaded once.
        all.for_each(|(((rows, colors), (_, ids)), (_, depths))| {
            let mut weights = vec![Vec3::ZERO; ids.len()];
            list.draw(&rows, depths, |fragment, surface, triangle| {
                ids[fragment.index] = Id { surface: surface as u32, triangle: triangle as u32 };
                weights[fragment.index] = fragment.barycentric;
            });
            if let Some(caps) = &caps {
                caps.draw(&rows, |index, depth, surface| {
                    ids[index] = Id { surface: surface as u32, triangle: NOTHING };
                    depths[index] = depth;
                });
            }
            self.shade(&rows, ids, depths, &weights, colors);
        });
        self.draw_wires(&mut picture);
        picture
    }

    fn shade(
        &self,
        rows: &Range<usize>,
        ids: &[Id],
        depths: &[f32],
        weights: &[Vec3],
        colors: &mut [u32],
    ) {
        let width = self.sight.size[0];
        let (mut light, mut points) = (vec![Vec3A::ZERO; width], Vec::new());
        for (y, first) in rows.clone().zip((0..).step_by(width)) {
            self.floor.draw(self.sight, self.shadows, y, &mut light);
            // Two short loops overlap their square roots and divisions, where one long one waits.
            points.clear();
            points.extend((0..width).filter_map(|x| {
                let at = first + x;
                Some((x, self.point([x, y], ids[at], depths[at], weights[at])?))
            }));
            points.iter().for_each(|(x, point)| light[*x] = point.shade(self.shadows));
            if let Some(glass) = &self.glass {
                glass.draw(y, &depths[first..][..width], &mut light);
            }
            colors[first..].iter_mut().zip(&light).for_each(|(color, it)| *color = packed(*it));
        }
    }

    #[inline]
    fn point(&self, [x, y]: [usize; 2], id: Id, depth: f32, weights: Vec3) -> Option<Point> {
        let surface = self.scenery.surfaces.get(id.surface as usize)?;
        let (origin, direction) = self.sight.through(Vec2::new(x as f32, y as f32) + 0.5);
        let (normal, color) = match self.scenery.section {
            Some(plane) if id.triangle == NOTHING => {
                // Neighbours are often hatched in different directions.
                let slope = if id.surface.is_multiple_of(2) { 1 } else { HATCH - 1 };
                let shade = if (x + slope * y).is_multiple_of(HATCH) { 0.5 } else { 1.0 };
                (Vec3A::from(-plane.normal()), surface.color * shade)
            }
            _ => (surface.normal(id.triangle as usize, weights, direction), surface.color),
        };
        Some(Point {
            position: origin + direction * depth,
            normal,
            to_eye: -direction.normalize(),
            color,
        })
    }

    /// Lines and points have no normal to be lit by, so they fade with depth instead.
    fn draw_wires(&self, Picture { colors, ids, depths }: &mut Picture) {
        let pen = Pen::new(self.sight, self.scenery.section, 1.2);
        let surfaces = (0..).zip(self.scenery.surfaces);
        for (index, surface) in surfaces.filter(|(_, surface)| surface.is_visible) {
            let middle = self.sight.depth_of(surface.bounds.center());
            let per_size = 1.0 / surface.bounds.size().length().max(f32::MIN_POSITIVE);
            pen.draw(&surface.wireframe, |speck| {
                if speck.depth < depths.cells[speck.index] {
                    let light = (0.75 - 1.4 * (speck.depth - middle) * per_size).clamp(0.55, 1.0);
                    let color = packed((0.1 + surface.color) * light * light);
                    let pixel = &mut colors.cells[speck.index];
                    *pixel = blend(*pixel, color, speck.coverage);
                    if speck.coverage > 0.5 {
                        ids.cells[speck.index] = Id { surface: index, triangle: NOTHING };
                        depths.cells[speck.index] = speck.depth;
                    }
                }
            });
        }
    }
}
