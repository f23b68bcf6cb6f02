//! Which instances and parts a query can find.

use raypick_core::{InstanceId, NodeId, PartId};

use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// Makes an instance invisible to every query, or visible again.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_visible(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    visible: bool,
) -> RaypickStatus {
    run(|| Ok(given(scene)?.change()?.set_visible(InstanceId::from_bits(instance), visible)?))
}

/// Puts an instance on some of 32 layers, a bit for each. Parts with layers of their own keep those.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_layers(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    layers: u32,
) -> RaypickStatus {
    run(|| Ok(given(scene)?.change()?.set_layers(InstanceId::from_bits(instance), layers)?))
}

/// Makes one part of an instance invisible to every query, or visible again. This is kept in the
/// instance's pose buffer, so it needs one, and lasts until that is set again or released.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_part_visible(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    visible: bool,
) -> RaypickStatus {
    let id = InstanceId::from_bits(instance);
    run(|| Ok(given(scene)?.change()?.set_part_visible(id, PartId(part), visible)?))
}

/// Gives one part of an instance layers of its own. With none (zero), it is on its instance's. This
/// too is kept in the pose buffer.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_part_layers(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    layers: u32,
) -> RaypickStatus {
    let id = InstanceId::from_bits(instance);
    run(|| Ok(given(scene)?.change()?.set_part_layers(id, PartId(part), layers)?))
}

/// As `raypick_scene_set_part_visible`, for each part of a node and of all the nodes under it.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_node_visible(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    node: u32,
    visible: bool,
) -> RaypickStatus {
    let id = InstanceId::from_bits(instance);
    run(|| Ok(given(scene)?.change()?.set_node_visible(id, NodeId(node), visible)?))
}

/// As `raypick_scene_set_part_layers`, for each part of a node and of all the nodes under it.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_set_node_layers(
    scene: Option<&mut RaypickScene>,
    instance: RaypickInstance,
    node: u32,
    layers: u32,
) -> RaypickStatus {
    let id = InstanceId::from_bits(instance);
    run(|| Ok(given(scene)?.change()?.set_node_layers(id, NodeId(node), layers)?))
}
