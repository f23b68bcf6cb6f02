//! Ids as colours, for drawing an ID buffer on a GPU.
//!
//! Black is the background, so clear to black. Draw with blending, dithering, multisampling and
//! sRGB conversion off.
//!
//! ```
//! use raypick_core::id_color;
//!
//! let color = id_color::to_rgb888(41)?;
//! assert_eq!(id_color::from_rgb888(color), Some(41));
//! assert_eq!(id_color::from_rgb888([0, 0, 0]), None);
//! # Ok::<(), raypick_core::Error>(())
//! ```

use crate::error::{Error, Result, require};

/// The red, green and blue of an id.
///
/// # Errors
/// If the id is above 16,777,214.
pub fn to_rgb888(id: u32) -> Result<[u8; 3]> {
    require(id < 0xff_ffff, "RGB888 holds ids up to 16,777,214")?;
    let [_, red, green, blue] = (id + 1).to_be_bytes();
    Ok([red, green, blue])
}

/// The id of a pixel, or `None` for the background.
pub fn from_rgb888([red, green, blue]: [u8; 3]) -> Option<u32> {
    u32::from_be_bytes([0, red, green, blue]).checked_sub(1)
}

/// The pixel of an id, with red in the top five bits.
///
/// # Errors
/// If the id is above 65,534.
pub fn to_rgb565(id: u32) -> Result<u16> {
    let pixel = id.checked_add(1).and_then(|pixel| pixel.try_into().ok());
    pixel.ok_or(Error::InvalidArgument("RGB565 holds ids up to 65,534"))
}

/// The id of a pixel, or `None` for the background.
pub fn from_rgb565(pixel: u16) -> Option<u32> {
    u32::from(pixel).checked_sub(1)
}

/// The red, green and blue from 0 to 1 that a shader must write to make this RGB565 pixel.
pub fn rgb565_channels(pixel: u16) -> [f32; 3] {
    [f32::from(pixel >> 11) / 31.0, f32::from(pixel >> 5 & 63) / 63.0, f32::from(pixel & 31) / 31.0]
}
