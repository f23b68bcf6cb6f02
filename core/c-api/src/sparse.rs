//! Pose buffers that hold only the nodes that move.
#![cfg_attr(not(feature = "sparse"), allow(unused, reason = "the functions only refuse"))]

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::{InstanceId, NodeId};

use crate::memory::array;
use crate::model::{Model, RaypickModel};
use crate::pose::take_over;
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// cbindgen:ignore
type Nodes = heapless::Vec<NodeId, 64>;

/// The nodes, and the length of their buffer.
///
/// # Safety
/// `nodes` points to `count` values.
unsafe fn measure(model: &Model, nodes: *const u32, count: usize) -> Result<(Nodes, usize)> {
    let mut ids = Nodes::new();
    // SAFETY: the caller's promise.
    for node in unsafe { array(nodes, count) }? {
        ids.push(NodeId(*node)).map_err(|_| Stop(RAYPICK_ERROR_ARGUMENT))?;
    }
    #[cfg(feature = "sparse")]
    return Ok(model.sparse_pose_len(&ids).map(|len| (ids, len))?);
    #[cfg(not(feature = "sparse"))]
    Err(Stop(RAYPICK_ERROR_UNSUPPORTED))
}

/// The size of a pose buffer for just `count` nodes and all that are under them: 252 bytes, and 100
/// for each node and 132 for each part. `RAYPICK_ERROR_ARGUMENT` if one is a joint of a skin, or they
/// come to more than 64 nodes or 64 parts. It needs the `sparse` feature.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_model_sparse_pose_bytes(
    model: Option<&RaypickModel>,
    nodes: *const u32,
    count: usize,
    size: Option<&mut MaybeUninit<usize>>,
) -> RaypickStatus {
    // SAFETY: the promise above.
    answer(size, || Ok(unsafe { measure(&given(model)?.get()?, nodes, count) }?.1))
}

/// As `raypick_scene_set_pose_buffer`, with at least `raypick_model_sparse_pose_bytes`. Other nodes
/// stay at rest, and changing one gives `RAYPICK_ERROR_NO_POSE_BUFFER`. It holds no morph weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_set_sparse_pose_buffer(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    nodes: *const u32,
    count: usize,
    buffer: *mut c_void,
    size: usize,
) -> RaypickStatus {
    run(|| {
        let (scene, id) = (given(scene)?.change()?, InstanceId::from_bits(instance));
        // SAFETY: the promise above.
        let (nodes, needed) = unsafe { measure(scene.instance(id)?.model(), nodes, count) }?;
        // SAFETY: the same.
        let buffer = unsafe { take_over(scene, id, buffer, size, needed) }?;
        #[cfg(feature = "sparse")]
        scene.set_sparse_pose_buffer(id, &nodes, buffer)?;
        Ok(())
    })
}
