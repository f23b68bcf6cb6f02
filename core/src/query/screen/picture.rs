//! Drawing a scene in colour.
//!
//! A depth here is the bits of a float that is linear on the screen: one over w in perspective, and
//! otherwise the depth itself. They are arranged so that the nearer is the lower number. Where two
//! colours are too close in depth to tell, the pixel is left for a ray.

use core::ops::Range;

use glam::Vec3;

use super::drawing::{Canvas, DepthTolerance};
use super::raster::Raster;
use super::scan::{Fragment, Gradient, ScreenTriangle};
use super::shading::Shading;
use super::spheres;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::View;
use super::window::{Window, center};
use crate::camera::{ClipPoint, InputTransform};
use crate::error::{Error, Result, ensure};
use crate::geometry::float::{min, normalize};
use crate::query::options::Query;
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::World;

/// The bit of a depth that says that its pixel needs no ray.
const DECIDED: u32 = 1;
const FARTHEST: u32 = i32::MAX as u32;
/// The most that a tolerance can be, in steps of a depth.
const MAX_TOLERANCE: f32 = (1 << 22) as f32;

/// The share of its colour that a surface has when it is edge-on to the light.
const AMBIENT: f32 = 0.35;

/// `encode` makes a pixel of a red, green and blue.
pub(in crate::query) fn draw<P: Copy + PartialEq>(
    world: &World<'_>,
    Query { shape: raster, rules }: &Query<'_, Raster<'_>>,
    (shading, encode): (&Shading<'_>, impl Fn([u8; 3]) -> P),
    pixels: &mut [P],
    depths: &mut [u32],
) -> Result<()> {
    let (needed, given) = (raster.pixel_count(), pixels.len().min(depths.len()));
    ensure(given >= needed, Error::BufferSize { needed, given })?;
    let pixels = pixels.get_mut(..needed).unwrap_or_default();
    let depths = depths.get_mut(..needed).unwrap_or_default();
    pixels.fill(encode(shading.background));
    depths.fill(FARTHEST);

    let view = &View::new(raster.camera, rules, &InputTransform::IDENTITY);
    let perspective = view.perspective_row();
    let mut picture = Picture {
        palette: Palette { shading, encode, light: light(view), color: [0; 3] },
        buffers: Buffers { pixels, depths, undecided: needed..0 },
        window: raster.window,
        flip: if perspective.is_some() { FARTHEST } else { 0 },
        tolerance: DepthTolerance::new(perspective.unwrap_or(view.projector.row(2))),
    };
    view.draw(world, raster.window, &mut picture);
    picture.cast_rays(world, view);
    Ok(())
}

/// The way to the light, in the world.
fn light(view: &View<'_>) -> Vec3 {
    let ahead = view.perspective_row().unwrap_or(view.projector.row(2)).truncate();
    let ahead = normalize(ahead).unwrap_or_default();
    let across = |row: usize| {
        let row = view.projector.row(row).truncate();
        normalize(row - ahead * row.dot(ahead)).unwrap_or_default()
    };
    across(0) * -0.36 + across(1) * -0.48 + ahead * -0.8
}

struct Palette<'a, E> {
    shading: &'a Shading<'a>,
    encode: E,
    light: Vec3,
    /// That of the part in hand.
    color: [u8; 3],
}

impl<P, E: Fn([u8; 3]) -> P> Palette<'_, E> {
    /// Both sides of a surface are lit alike.
    #[inline(always)]
    fn shade(&self, normal: impl FnOnce() -> Option<Vec3>) -> P {
        if !self.shading.is_lit {
            return (self.encode)(self.color);
        }
        let cosine = normal().map_or(1.0, |normal| normal.dot(self.light).abs());
        let share = ((256.0 * AMBIENT + 256.0 * (1.0 - AMBIENT) * cosine) as u32).min(256);
        let ([red, green, blue], lit) = (self.color, |it: u8| ((u32::from(it) * share) >> 8) as u8);
        (self.encode)([lit(red), lit(green), lit(blue)])
    }

    #[inline(never)]
    fn shade_triangle(&self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) -> P {
        self.shade(|| part.normal(triangle))
    }
}

struct Buffers<'a, P> {
    pixels: &'a mut [P],
    depths: &'a mut [u32],
    /// Every pixel that needs a ray is among these.
    undecided: Range<usize>,
}

/// Draws over a pixel unless it is clearly in front. Returns whether that left it for a ray.
#[inline(always)]
fn blend<P: PartialEq>(pixel: &mut P, depth: &mut u32, new: P, at: u32, tolerance: i32) -> bool {
    let lead = depth.wrapping_sub(at).cast_signed();
    if lead > tolerance {
        (*pixel, *depth) = (new, at);
    } else if lead >= -tolerance {
        let decided = if *pixel == new { *depth & DECIDED } else { 0 };
        *depth = at.min(*depth) & !DECIDED | decided;
        return decided == 0;
    }
    false
}

#[inline(always)]
fn is_occluded(depth: u32, at: u32, tolerance: i32) -> bool {
    depth.wrapping_sub(at).cast_signed() < -tolerance
}

fn widen(range: &mut Range<usize>, Range { start, end }: Range<usize>) {
    *range = range.start.min(start)..range.end.max(end);
}

struct Picture<'a, P, E> {
    palette: Palette<'a, E>,
    buffers: Buffers<'a, P>,
    window: Window,
    /// The bits to flip in a float, to make a depth of it.
    flip: u32,
    tolerance: DepthTolerance,
}

/// How to fill a triangle.
pub(super) struct Fill<P> {
    depths: Gradient,
    /// In steps of a depth.
    tolerance: i32,
    /// It is worked out when the first pixel is seen.
    pixel: Option<P>,
}

impl<P: Copy + PartialEq, E: Fn([u8; 3]) -> P> Picture<'_, P, E> {
    /// The float whose bits make a point's depth. It is positive, even on the near plane.
    #[inline(always)]
    fn measure(&self, point: ClipPoint) -> f32 {
        if self.flip == 0 { point.depth() + self.tolerance.bias() } else { 1.0 / point.w() }
    }

    /// The tolerance as a share of that float, for a point that has this depth or is farther.
    #[inline(always)]
    fn tolerance_at(&self, depth: u32) -> f32 {
        let (measure, shared) = (f32::from_bits(depth ^ self.flip), self.tolerance.shared);
        DepthTolerance::SHARE + if self.flip == 0 { shared / measure } else { shared * measure }
    }

    #[inline(never)]
    fn cast_rays(&mut self, world: &World<'_>, view: &View<'_>) {
        let Self { palette, buffers: Buffers { pixels, depths, undecided }, window, .. } = self;
        let depths = depths.get(undecided.clone()).unwrap_or_default();
        for (index, _) in undecided.clone().zip(depths).filter(|(_, depth)| *depth & DECIDED == 0) {
            let (Some(pixel), Some([x, y])) = (pixels.get_mut(index), window.pixel(index)) else {
                continue;
            };
            let shade = |hit: &crate::Hit| {
                let (instance, model) = world.instances.get(hit.instance.index, u32::MAX)?;
                palette.color = palette.shading.color_of(instance, &model.part(hit.part.0)?);
                Some(palette.shade(|| Some(hit.normal)))
            };
            let hit = ray::closest(&Scope::World(*world), &view.ray(center(x, y)));
            let shown = hit.as_ref().and_then(shade);
            *pixel = shown.unwrap_or_else(|| (palette.encode)(palette.shading.background));
        }
    }
}

/// A share of a float, as the most steps of its bits that it can be.
#[inline(always)]
fn in_steps(share: f32) -> i32 {
    min(share * (1 << 24) as f32, MAX_TOLERANCE) as i32
}

impl<P: Copy + PartialEq, E: Fn([u8; 3]) -> P> Canvas for Picture<'_, P, E> {
    type Fill = Fill<P>;

    fn begin_part(&mut self, part: &PartView<'_, '_>) {
        self.tolerance.begin_part(part);
        self.palette.color = self.palette.shading.color_of(part.instance, part.part);
    }

    /// They are left to rays.
    #[inline(never)]
    fn draw_spheres(&mut self, part: &PartView<'_, '_>) {
        let Self { buffers, window, .. } = self;
        let boxes = spheres::in_view(part.view, part.part);
        for [columns, rows] in boxes.filter_map(|(.., it)| window.pixels_within(it.min, it.max)) {
            for indices in rows.map(|y| window.indices(y, &columns)) {
                buffers.depths.get_mut(indices.clone()).unwrap_or_default().fill(0);
                widen(&mut buffers.undecided, indices);
            }
        }
    }

    #[inline(always)]
    fn depth_of(&self, point: ClipPoint) -> u32 {
        self.measure(point).abs().to_bits() ^ self.flip
    }

    #[inline(always)]
    fn occludes(&self, [columns, rows]: &[Range<u32>; 2], depth: u32) -> bool {
        let limit = depth.saturating_sub(2 * in_steps(self.tolerance_at(depth)).unsigned_abs() + 2);
        let (mut indices, width) =
            (self.window.indices(rows.start, columns), self.window.width as usize);
        rows.clone().all(|_| {
            let depths = self.buffers.depths.get(indices.clone()).unwrap_or_default();
            indices = indices.start.wrapping_add(width)..indices.end.wrapping_add(width);
            depths.iter().all(|depth| *depth < limit)
        })
    }

    #[inline(always)]
    fn prepare(&self, triangle: &ProjectedTriangle, on_screen: &ScreenTriangle) -> Option<Fill<P>> {
        let [a, b, c] = triangle.corners;
        let values = [self.measure(a), self.measure(b), self.measure(c)];
        // They are positive, so their bits are in order.
        let [a, b, c] = [values[0].to_bits(), values[1].to_bits(), values[2].to_bits()];
        let least = f32::from_bits(a.min(b).min(c));
        let share = self.tolerance_at((a ^ self.flip).min(b ^ self.flip).min(c ^ self.flip));
        let depths = on_screen.gradient(values);
        let fill = Fill { depths, tolerance: in_steps(share), pixel: None };
        (depths.error_bound <= min(share, 0.25) * least).then_some(fill)
    }

    #[inline(always)]
    fn fill(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        Fill { depths, tolerance, pixel }: &mut Fill<P>,
        (y, columns): (u32, Range<u32>),
    ) {
        let (Self { palette, buffers, window, flip, .. }, along) = (self, depths.on_row(y));
        let (flip, tolerance, indices) = (*flip, *tolerance, window.indices(y, &columns));
        let depth_at = |x: f32| along(x).to_bits() ^ flip | DECIDED;
        let (Some(pixels), Some(depths)) =
            (buffers.pixels.get_mut(indices.clone()), buffers.depths.get_mut(indices.clone()))
        else {
            return;
        };
        let mut x = columns.start as f32;
        let new = match *pixel {
            Some(pixel) => pixel,
            None => {
                let mut x = x - 1.0;
                let is_behind = |depth: &u32| {
                    x += 1.0;
                    is_occluded(*depth, depth_at(x), tolerance)
                };
                if depths.iter().all(is_behind) {
                    return;
                }
                *pixel.insert(palette.shade_triangle(part, triangle))
            }
        };
        for (pixel, depth) in pixels.iter_mut().zip(depths) {
            if blend(pixel, depth, new, depth_at(x), tolerance) {
                widen(&mut buffers.undecided, indices.clone());
            }
            x += 1.0;
        }
    }

    #[inline(always)]
    fn plot(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        &Fragment { index, barycentric, .. }: &Fragment,
        counts: impl FnOnce() -> bool,
    ) {
        let at = self.depth_of(triangle.at(barycentric)) | DECIDED;
        let tolerance = in_steps(self.tolerance_at(at));
        let Buffers { pixels, depths, undecided } = &mut self.buffers;
        if let (Some(pixel), Some(depth)) = (pixels.get_mut(index), depths.get_mut(index))
            && !is_occluded(*depth, at, tolerance)
            && counts()
            && blend(pixel, depth, self.palette.shade_triangle(part, triangle), at, tolerance)
        {
            widen(undecided, index..index + 1);
        }
    }
}
