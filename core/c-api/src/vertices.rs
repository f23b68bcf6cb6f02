//! Giving an instance's dynamic meshes new vertices.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::{InstanceId, PartId};

use crate::memory::array;
use crate::model::{Model, RaypickModel};
use crate::pose::lend_buffer;
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// The size of the buffer that an instance of a model needs before its vertices can be set.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_dynamic_bytes(
    model: Option<&RaypickModel>,
    size: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    answer(size, || Ok(given(model)?.get()?.dynamic_len()))
}

/// As `raypick_scene_set_pose_buffer`, with at least `raypick_model_dynamic_bytes`: a pose buffer
/// that also has room for the instance's own vertices. They start as they were baked, and go back to
/// that when the buffer is released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_set_dynamic_buffer(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    buffer: *mut c_void,
    size: usize,
) -> RaypickStatus {
    // SAFETY: the promise above.
    run(|| unsafe { lend_buffer(given(scene)?, instance, buffer, size, Model::dynamic_len) })
}

/// Gives new positions, of three floats each, to all `count` vertices of a part's dynamic mesh. Other
/// parts of this instance that have the same mesh follow; other instances do not. After an error,
/// no vertex has moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_set_vertices(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    positions: *const f32,
    count: usize,
) -> RaypickStatus {
    run(|| {
        // SAFETY: the promise above.
        let positions = unsafe { array(positions.cast::<[f32; 3]>(), count) }?;
        let id = InstanceId::from_bits(instance);
        Ok(given(scene)?.change()?.set_vertices(id, PartId(part), positions)?)
    })
}

/// The same for the `count` vertices with these indices alone, in time that follows their number.
/// If an index comes twice, its last position counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_move_vertices(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    indices: *const u32,
    positions: *const f32,
    count: usize,
) -> RaypickStatus {
    run(|| {
        // SAFETY: the promise above.
        let (indices, positions) =
            unsafe { (array(indices, count)?, array(positions.cast::<[f32; 3]>(), count)?) };
        let id = InstanceId::from_bits(instance);
        Ok(given(scene)?.change()?.move_vertices(id, PartId(part), indices, positions)?)
    })
}
