//! A display that takes its pixels out of the optimiser's sight.

use core::hint::black_box;

use embedded_graphics_core::pixelcolor::Rgb565;
use embedded_graphics_core::prelude::*;
use embedded_graphics_core::primitives::Rectangle;

use crate::opaque::any;

pub struct Display;

impl OriginDimensions for Display {
    fn size(&self) -> Size {
        any()
    }
}

impl DrawTarget for Display {
    type Color = Rgb565;
    type Error = u8;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(&mut self, _: I) -> Result<(), u8> {
        any()
    }

    fn fill_contiguous<I>(&mut self, area: &Rectangle, colors: I) -> Result<(), u8>
    where
        I: IntoIterator<Item = Rgb565>,
    {
        colors.into_iter().for_each(|color| _ = black_box((area, color)));
        any()
    }
}
