//! Drawing in colour.

use core::ffi::c_void;

use raypick_core::{InstanceId, Part, PartId, Pixel, Shading};

use crate::camera::RaypickCamera;
use crate::id_buffer::RaypickWindow;
use crate::memory::{fill, room};
use crate::options::{RaypickOptions, Rules};
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// In a shading's `flags`: leaves the light out, so that all of a part has just its colour.
pub const RAYPICK_SHADING_FLAT: u32 = 1;

/// Gives the colour of a part, or `RAYPICK_NONE` to leave it its own. It must return, and must not
/// change the scene or touch the drawing's other arguments.
pub type RaypickColors =
    Option<unsafe extern "C" fn(instance: RaypickInstance, part: u32, context: *mut c_void) -> u32>;

/// What colour things are drawn in. Each colour is sRGB, as 0xRRGGBB. Start from `{0}`: each part in
/// its own colour or else in grey, on black, and lit from over the camera's left shoulder.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickShading {
    /// The instance that has a highlighted part, or zero.
    pub highlight_instance: RaypickInstance,
    /// That part.
    pub highlight_part: u32,
    /// Its colour.
    pub highlight_color: u32,
    /// The colour where nothing is seen.
    pub background: u32,
    /// `RAYPICK_SHADING_FLAT`, or zero.
    pub flags: u32,
    /// For the parts that are not highlighted. May be null.
    pub colors: RaypickColors,
    /// Passed to it.
    pub context: *mut c_void,
    /// Must be zero.
    pub reserved: [usize; 6],
}

fn rgb(color: u32) -> Option<[u8; 3]> {
    let [high, red, green, blue] = color.to_be_bytes();
    (high == 0).then_some([red, green, blue])
}

/// # Safety
/// As [`raypick_draw_rgb565`].
#[inline(always)]
unsafe fn draw<P: Pixel>(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    window: Option<&RaypickWindow>,
    options: Option<&RaypickOptions>,
    shading: Option<&RaypickShading>,
    (pixels, depths, count): (*mut P, *mut u32, usize),
) -> Result {
    let (scene, camera, &style) = (given(scene)?.get()?, given(camera)?.get()?, given(shading)?);
    let raster = given(window)?.raster(&camera);
    let is_known =
        style.flags & !RAYPICK_SHADING_FLAT == 0 && style.reserved.iter().all(|it| *it == 0);
    let colors = rgb(style.background).zip(rgb(style.highlight_color)).filter(|_| is_known);
    let (background, highlight) = colors.ok_or(Stop(RAYPICK_ERROR_ARGUMENT))?;
    let needed = raster.pixel_count();
    ensure(count >= needed, RAYPICK_ERROR_SIZE)?;
    // SAFETY: the caller's promise, and C vouches for the pointers in its options.
    let (pixels, depths, rules) =
        unsafe { (room(pixels, needed)?, room(depths, needed)?, Rules::new(options)?) };

    let colors = |instance: InstanceId, part: &Part<'_>| {
        // SAFETY: C vouches for its function and the context.
        rgb(unsafe { style.colors?(instance.to_bits(), part.id().0, style.context) })
    };
    let (instance, part) =
        (InstanceId::from_bits(style.highlight_instance), PartId(style.highlight_part));
    let shading =
        Shading::new().background(background).highlight(instance, part, highlight).colors(&colors);
    let shading = if style.flags & RAYPICK_SHADING_FLAT == 0 { shading } else { shading.flat() };
    rules.ask(raster, |query| {
        let (pixels, depths) = (fill(pixels, || P::from_rgb(background)), fill(depths, || 0));
        Ok(scene.draw(query, &shading, pixels, depths)?)
    })
}

/// Draws a window row by row, with red in the top five bits of each pixel. Each shows the part that a
/// ray through its centre hits. `pixels` and `depths` have room for `count` each, which is at least the
/// window's width times its height; `depths` is scratch memory. To save RAM, draw a few rows at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_draw_rgb565(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    window: Option<&RaypickWindow>,
    options: Option<&RaypickOptions>,
    shading: Option<&RaypickShading>,
    pixels: *mut u16,
    depths: *mut u32,
    count: usize,
) -> RaypickStatus {
    // SAFETY: the promise above.
    run(|| unsafe { draw(scene, camera, window, options, shading, (pixels, depths, count)) })
}

/// The same with three bytes for each pixel, red first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_draw_rgb888(
    scene: Option<&RaypickScene>,
    camera: Option<&RaypickCamera>,
    window: Option<&RaypickWindow>,
    options: Option<&RaypickOptions>,
    shading: Option<&RaypickShading>,
    pixels: *mut u8,
    depths: *mut u32,
    count: usize,
) -> RaypickStatus {
    let buffers = (pixels.cast::<[u8; 3]>(), depths, count);
    // SAFETY: the promise above.
    run(|| unsafe { draw(scene, camera, window, options, shading, buffers) })
}
