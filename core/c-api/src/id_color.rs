//! Ids as colours, for drawing an ID buffer on a GPU.

use core::mem::MaybeUninit;

use raypick_core::id_color;

use crate::status::*;

/// The red, green and blue to draw an id with on a GPU, for ids up to 16,777,214. Clear to black,
/// and turn off blending, dithering, multisampling and sRGB conversion.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_id_to_rgb888(
    id: u32,
    rgb: Option<&mut MaybeUninit<[u8; 3]>>,
) -> RaypickStatus {
    answer(rgb, || Ok(id_color::to_rgb888(id)?))
}

/// The id of a pixel, or `RAYPICK_NOTHING` for the background.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_id_from_rgb888(
    rgb: Option<&[u8; 3]>,
    id: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    answer(id, || found(id_color::from_rgb888(*given(rgb)?)))
}

/// The pixel of an id up to 65,534, with red in the top five bits.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_id_to_rgb565(
    id: u32,
    pixel: Option<&mut MaybeUninit<u16>>,
) -> RaypickStatus {
    answer(pixel, || Ok(id_color::to_rgb565(id)?))
}

/// The id of a pixel, or `RAYPICK_NOTHING` for the background.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_id_from_rgb565(
    pixel: u16,
    id: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    answer(id, || found(id_color::from_rgb565(pixel)))
}

/// The red, green and blue from 0 to 1 that a shader must write to make an RGB565 pixel.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_rgb565_channels(
    pixel: u16,
    rgb: Option<&mut MaybeUninit<[f32; 3]>>,
) -> RaypickStatus {
    answer(rgb, || Ok(id_color::rgb565_channels(pixel)))
}
