//! Drawing on an `embedded-graphics` display.

use core::fmt;

use embedded_graphics_core::draw_target::DrawTarget;
use embedded_graphics_core::geometry::{Point, Size};
use embedded_graphics_core::pixelcolor::Rgb888;
use embedded_graphics_core::primitives::Rectangle;

use super::picture;
use super::raster::Raster;
use super::shading::Shading;
use crate::error::Error;
use crate::query::options::Query;
use crate::scene::World;

/// Why [`Scene::draw_to`](crate::Scene::draw_to) stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DrawError<E> {
    /// Nothing was drawn.
    Scene(Error),
    /// The display failed.
    Display(E),
}

impl<E: fmt::Debug> fmt::Display for DrawError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Scene(error) => error.fmt(f),
            Self::Display(error) => write!(f, "the display failed: {error:?}"),
        }
    }
}

impl<E: fmt::Debug> core::error::Error for DrawError<E> {}

pub(in crate::query) fn draw_to<D: DrawTarget<Color: From<Rgb888>>>(
    world: &World<'_>,
    display: &mut D,
    (&Query { shape: raster, rules }, shading): (&Query<'_, Raster<'_>>, &Shading<'_>),
    pixels: &mut [D::Color],
    depths: &mut [u32],
) -> Result<(), DrawError<D::Error>> {
    let encode = |[red, green, blue]: [u8; 3]| Rgb888::new(red, green, blue).into();
    for strip in raster.strips(pixels.len().min(depths.len())).map_err(DrawError::Scene)? {
        picture::draw(world, &Query { shape: strip, rules }, (shading, encode), pixels, depths)
            .map_err(DrawError::Scene)?;
        let ([x, y], [width, height]) = (strip.origin(), strip.size());
        let corner = Point::new(x.cast_signed(), y.cast_signed());
        let drawn = pixels.iter().copied().take(strip.pixel_count());
        (display.fill_contiguous(&Rectangle::new(corner, Size::new(width, height)), drawn))
            .map_err(DrawError::Display)?;
    }
    Ok(())
}
