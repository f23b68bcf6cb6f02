//! Posing an instance.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::{InstanceId, Matrix, NodeId, Pose, Scene};

use crate::memory::{array, fill, room};
use crate::model::Model;
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;
use crate::storage::Lent;

/// Sets transforms relative to the parent: 16 floats for `node`, and 16 for each node after it.
pub const RAYPICK_POSE_LOCAL: u32 = 1;
/// The same with transforms into model space, as many animation systems give them. Such a node
/// stops following its parent until it is next given a local transform.
pub const RAYPICK_POSE_IN_MODEL: u32 = 2;
/// Sets all the morph weights of `node`. They may be negative, or above one.
pub const RAYPICK_POSE_MORPH_WEIGHTS: u32 = 3;
/// Puts every node back at rest. It takes no values.
pub const RAYPICK_POSE_RESET: u32 = 4;

/// One change to a pose.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickPoseChange {
    /// A `RAYPICK_POSE_` constant.
    pub kind: u32,
    /// The node to change.
    pub node: u32,
    /// Matrices or weights.
    pub values: *const f32,
    /// The number of floats.
    pub value_count: usize,
}

impl RaypickPoseChange {
    /// # Safety
    /// `values` points to `value_count` floats.
    unsafe fn apply(&self, pose: &mut Pose<'_>) -> Result {
        // SAFETY: the caller's promise.
        let values = unsafe { array(self.values, self.value_count) }?;
        let set = match self.kind {
            RAYPICK_POSE_LOCAL => Pose::set_local,
            RAYPICK_POSE_IN_MODEL => Pose::set_in_model,
            RAYPICK_POSE_MORPH_WEIGHTS => {
                return Ok(pose.set_morph_weights(NodeId(self.node), values)?);
            }
            RAYPICK_POSE_RESET => {
                return ensure(values.is_empty(), RAYPICK_ERROR_SIZE).map(|()| pose.reset());
            }
            _ => return Err(Stop(RAYPICK_ERROR_ARGUMENT)),
        };
        let (matrices, rest) = values.as_chunks::<16>();
        ensure(!matrices.is_empty() && rest.is_empty(), RAYPICK_ERROR_SIZE)?;
        let mut nodes = (self.node..=u32::MAX).map(NodeId).zip(matrices);
        Ok(nodes.try_for_each(|(node, matrix)| set(pose, node, *matrix))?)
    }
}

/// Gives an instance at least `pose_bytes` to keep its pose in, and puts it at rest. They need no
/// alignment, and are that instance's alone until it is removed or its buffer is released.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_set_pose_buffer(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    buffer: *mut c_void,
    size: usize,
) -> RaypickStatus {
    // SAFETY: the promise above.
    run(|| unsafe { lend_buffer(given(scene)?, instance, buffer, size, Model::pose_len) })
}

/// Takes as much of a buffer as the instance's model needs.
///
/// # Safety
/// `buffer` points to `size` bytes, which are the instance's alone from now on.
#[inline(always)]
pub(crate) unsafe fn lend_buffer(
    scene: &mut RaypickScene,
    instance: RaypickInstance,
    buffer: *mut c_void,
    size: usize,
    needed: impl FnOnce(&Model) -> usize,
) -> Result {
    let (scene, id) = (scene.change()?, InstanceId::from_bits(instance));
    let needed = needed(scene.instance(id)?.model());
    // SAFETY: the caller's promise.
    let buffer = unsafe { take_over(scene, id, buffer, size, needed) }?;
    Ok(scene.set_pose_buffer(id, buffer)?)
}

/// The first `needed` bytes of a buffer, once the instance has let go of its old one, which may be the
/// same memory.
///
/// # Safety
/// As [`lend_buffer`].
#[inline(always)]
pub(crate) unsafe fn take_over(
    scene: &mut Scene<Lent>,
    id: InstanceId,
    buffer: *mut c_void,
    size: usize,
    needed: usize,
) -> Result<&'static mut [u8]> {
    ensure(!buffer.is_null(), RAYPICK_ERROR_NULL)?;
    ensure(size >= needed, RAYPICK_ERROR_SIZE)?;
    scene.take_pose_buffer(id)?;
    // SAFETY: the caller's promise.
    Ok(fill(unsafe { room(buffer.cast(), needed) }?, || 0))
}

/// Puts an instance at rest. Its pose buffer, if it has one, is the caller's again.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_release_pose_buffer(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
) -> RaypickStatus {
    let id = InstanceId::from_bits(instance);
    run(|| Ok(given(scene)?.change()?.take_pose_buffer(id).map(drop)?))
}

/// Makes `count` changes to a pose, in order. What is not set keeps its last value. Children, skins
/// and bounds follow once, at the end. After an error, what was set before it stays set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_pose(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    changes: *const RaypickPoseChange,
    count: usize,
) -> RaypickStatus {
    run(|| {
        // SAFETY: the promise above.
        let changes = unsafe { array(changes, count) }?;
        given(scene)?.change()?.pose(InstanceId::from_bits(instance), |pose| {
            // SAFETY: each change says how many values it has.
            Ok(changes.iter().try_for_each(|change| unsafe { change.apply(pose) }))
        })?
    })
}

/// The transform from a node's space to the world, in an instance's pose and place.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_node_transform(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    node: u32,
    transform: Option<&mut MaybeUninit<[f32; 16]>>,
) -> RaypickStatus {
    answer(transform, || {
        let instance = given(scene)?.get()?.instance(InstanceId::from_bits(instance))?;
        Ok(instance.node_transform(NodeId(node))?.into_mat4().to_cols_array())
    })
}
