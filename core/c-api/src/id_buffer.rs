//! Picking by drawing.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::{Camera, IdBuffer, IdPixel, Raster};

use crate::camera::{RaypickCamera, cursor};
use crate::hit::RaypickHit;
use crate::memory::{Arena, room};
use crate::options::{RaypickOptions, Rules};
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// For `RAYPICK_ID_BUFFER_BYTES`.
pub const RAYPICK_ID_BUFFER_BASE_BYTES: usize = 512;
/// For `RAYPICK_ID_BUFFER_BYTES`.
pub const RAYPICK_ID_PIXEL_BYTES: usize = 20;

// What C has set aside can never grow, so these must hold in every release.
const _: () = assert!(size_of::<IdPixel>() <= RAYPICK_ID_PIXEL_BYTES);
const _: () = assert!(
    size_of::<(Camera, RaypickIdBuffer)>() + 2 * align_of::<(Camera, RaypickIdBuffer)>()
        <= RAYPICK_ID_BUFFER_BASE_BYTES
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

/// What is seen at each pixel of a window, so that one drawing serves many cursors.
pub struct RaypickIdBuffer {
    tag: u32,
    scene: *const RaypickScene,
    revision: u64,
    /// It borrows from the scene, so it is a value only until that changes.
    drawn: MaybeUninit<IdBuffer<'static>>,
}

impl RaypickIdBuffer {
    const TAG: u32 = u32::from_le_bytes(*b"rpId");

    fn get(&self) -> Result<&IdBuffer<'_>> {
        ensure(self.tag == Self::TAG, RAYPICK_ERROR_UNINITIALIZED)?;
        // SAFETY: C keeps the scene for as long as it uses the buffer.
        ensure(unsafe { &*self.scene }.revision() == self.revision, RAYPICK_ERROR_STALE)?;
        // SAFETY: it was written with the tag, and the scene has not changed since.
        Ok(unsafe { self.drawn.assume_init_ref() })
    }
}

/// Draws a window into at least `RAYPICK_ID_BUFFER_BYTES(width, height)` bytes, of any alignment.
/// They must not be moved or touched while the buffer is in use, and the scene must outlive it.
/// Once the scene changes, reading the buffer gives `RAYPICK_ERROR_STALE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_draw_ids(
    scene: Option<&'static RaypickScene>,
    camera: Option<&RaypickCamera>,
    window: Option<&RaypickWindow>,
    options: Option<&RaypickOptions>,
    memory: *mut c_void,
    size: usize,
    buffer: Option<&mut MaybeUninit<*const RaypickIdBuffer>>,
) -> RaypickStatus {
    answer(buffer, || {
        let (scene, camera) = (given(scene)?, given(camera)?.get()?);
        let RaypickWindow { x, y, width, height } = *given(window)?;
        let pixels = (width as usize).saturating_mul(height as usize);
        let needed = pixels.saturating_mul(RAYPICK_ID_PIXEL_BYTES);
        // SAFETY: the promise above.
        let mut arena = Arena(unsafe { room(memory.cast(), size) }?);
        ensure(size >= needed.saturating_add(RAYPICK_ID_BUFFER_BASE_BYTES), RAYPICK_ERROR_SIZE)?;

        // Until the drawing is done, an earlier buffer in this memory reads as not set up.
        let (revision, drawn) = (scene.revision(), MaybeUninit::uninit());
        let buffer = arena.one()?.write(RaypickIdBuffer { tag: 0, scene, revision, drawn });
        let raster = Raster::new(arena.one()?.write(camera)).window(x, y, width, height);
        let pixels = arena.filled(pixels, IdPixel::default)?;
        // SAFETY: C vouches for the pointers in its options.
        let rules = unsafe { Rules::new(options) }?;
        let drawn = rules.ask(raster, |it| Ok(scene.get()?.draw_ids(it, pixels)?))?;
        buffer.drawn.write(drawn);
        buffer.tag = RaypickIdBuffer::TAG;
        Ok(buffer)
    })
}

/// The hit at the centre of the pixel that a cursor is in. `RAYPICK_NOTHING` for the background,
/// and outside the window.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_id_buffer_pick(
    buffer: Option<&RaypickIdBuffer>,
    x: f32,
    y: f32,
    hit: Option<&mut MaybeUninit<RaypickHit>>,
) -> RaypickStatus {
    answer(hit, || found(given(buffer)?.get()?.pick(cursor(x, y)?).as_ref()).map(RaypickHit::new))
}

/// Only the instance and the part that are seen in a column and row of the screen, which is cheaper.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_id_buffer_ids(
    buffer: Option<&RaypickIdBuffer>,
    column: u32,
    row: u32,
    instance: Option<&mut MaybeUninit<RaypickInstance>>,
    part: Option<&mut MaybeUninit<u32>>,
) -> RaypickStatus {
    run(|| {
        let (instance, part) = (given(instance)?, given(part)?);
        let (seen_instance, seen_part) = found(given(buffer)?.get()?.ids(column, row))?;
        instance.write(seen_instance.to_bits());
        part.write(seen_part.0);
        Ok(())
    })
}
