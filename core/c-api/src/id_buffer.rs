//! Picking by drawing.

use core::ffi::c_void;
use core::mem::MaybeUninit;
use core::ptr::from_ref;

use raypick_core::{Camera, IdBuffer, IdPixel, Raster};

use crate::camera::{RaypickCamera, cursor};
use crate::hit::RaypickHit;
use crate::memory::{Arena, array, room};
use crate::options::{RaypickOptions, Rules};
use crate::scene::{RaypickInstance, RaypickScene, Revision};
use crate::status::*;

/// For `RAYPICK_ID_BUFFER_BYTES`.
pub const RAYPICK_ID_BUFFER_BASE_BYTES: usize = 512;
/// For `RAYPICK_ID_BUFFER_BYTES`.
pub const RAYPICK_ID_PIXEL_BYTES: usize = 20;

// What C has set aside can never grow, so these must hold in every release.
const _: () = assert!(size_of::<IdPixel>() <= RAYPICK_ID_PIXEL_BYTES);
const _: () = assert!(
    size_of::<RaypickIdBuffer>() + align_of::<RaypickIdBuffer>() <= RAYPICK_ID_BUFFER_BASE_BYTES
);

/// A rectangle of whole pixels of the screen.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickWindow {
    /// Its first column.
    pub x: u32,
    /// Its first row.
    pub y: u32,
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

impl RaypickWindow {
    pub(crate) fn raster<'a>(&self, camera: &'a Camera) -> Raster<'a> {
        Raster::new(camera).window(self.x, self.y, self.width, self.height)
    }
}

/// What is seen at each pixel of a window, so that one drawing serves many cursors.
// It holds no references: C goes on to change the scene, and then a reference would be invalid.
pub struct RaypickIdBuffer {
    tag: u32,
    scene: *const RaypickScene,
    revision: Revision,
    camera: Camera,
    window: RaypickWindow,
    pixels: *const IdPixel,
}

impl RaypickIdBuffer {
    const TAG: u32 = u32::from_le_bytes(*b"rpId");

    /// # Safety
    /// The memory of the buffer and of its scene is still there, and does not change meanwhile.
    pub(crate) unsafe fn get(&self) -> Result<IdBuffer<'_>> {
        ensure(self.tag == Self::TAG, RAYPICK_ERROR_UNINITIALIZED)?;
        let raster = self.window.raster(&self.camera);
        // SAFETY: the caller's promise.
        let (scene, pixels) = unsafe { (&*self.scene, array(self.pixels, raster.pixel_count())?) };
        ensure(scene.revision() == self.revision, RAYPICK_ERROR_STALE)?;
        Ok(IdBuffer::from_pixels(scene.get()?, &raster, pixels))
    }
}

/// Draws a window into at least `RAYPICK_ID_BUFFER_BYTES(width, height)` bytes, of any alignment.
/// They must not be moved or touched while the buffer is in use, and the scene's memory must outlive
/// it. Once the scene changes or is initialised again, reading the buffer gives
/// `RAYPICK_ERROR_STALE`. After an error, an earlier buffer in the same memory is as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_draw_ids(
    scene: *const RaypickScene,
    camera: Option<&RaypickCamera>,
    window: Option<&RaypickWindow>,
    options: Option<&RaypickOptions>,
    memory: *mut c_void,
    size: usize,
    buffer: Option<&mut MaybeUninit<*const RaypickIdBuffer>>,
) -> RaypickStatus {
    answer(buffer, || {
        // SAFETY: the promise above. The buffer keeps C's own pointer, which outlasts this borrow.
        let borrowed = given(unsafe { scene.as_ref() })?;
        let (instances, revision) = (borrowed.get()?, borrowed.revision());
        let (camera, window) = (given(camera)?.get()?, *given(window)?);
        let raster = window.raster(&camera);
        let needed = raster.pixel_count().saturating_mul(RAYPICK_ID_PIXEL_BYTES);
        // SAFETY: the promise above, and C vouches for the pointers in its options.
        let (memory, rules) = unsafe { (room(memory.cast(), size)?, Rules::new(options)?) };
        ensure(size >= needed.saturating_add(RAYPICK_ID_BUFFER_BASE_BYTES), RAYPICK_ERROR_SIZE)?;

        rules.ask(raster, |query| {
            let mut arena = Arena(memory);
            let place = arena.one()?;
            let pixels = arena.filled(raster.pixel_count(), IdPixel::default)?;
            instances.draw_ids(query, pixels)?;
            let (tag, pixels) = (RaypickIdBuffer::TAG, pixels.as_ptr());
            let buffer = RaypickIdBuffer { tag, scene, revision, camera, window, pixels };
            Ok(from_ref(place.write(buffer)))
        })
    })
}

/// The hit at the centre of the pixel that a cursor is in. `RAYPICK_NOTHING` for the background,
/// and outside the window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_id_buffer_pick(
    buffer: Option<&RaypickIdBuffer>,
    x: f32,
    y: f32,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || {
        // SAFETY: the promise made to `raypick_draw_ids`.
        let buffer = unsafe { given(buffer)?.get() }?;
        found(buffer.pick(cursor(x, y)?).as_ref()).map(RaypickHit::new)
    })
}

/// Only the instance and the part that are seen in a column and row of the screen, which is cheaper.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_id_buffer_ids(
    buffer: Option<&RaypickIdBuffer>,
    column: u32,
    row: u32,
    instance: Option<&mut MaybeUninit<RaypickInstance>>,
    part: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    run(|| {
        let (instance, part) = (given(instance)?, given(part)?);
        // SAFETY: the promise made to `raypick_draw_ids`.
        let buffer = unsafe { given(buffer)?.get() }?;
        let (seen_instance, seen_part) = found(buffer.ids(column, row))?;
        instance.write(seen_instance.to_bits());
        part.write(seen_part.0);
        Ok(())
    })
}
