//! What a model keeps of its source, which no query reads.

use core::mem::MaybeUninit;

use raypick_core::{NodeId, PartId};

use crate::model::RaypickModel;
use crate::status::*;

/// Where a model's origin is in its source's coordinates.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickOrigin {
    /// Add it to a point of model space. It is zero unless the model was baked with `--recenter`.
    pub point: [f64; 3],
}

/// Finds where a model's origin is in its source's coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_origin(
    model: Option<&RaypickModel>,
    origin: Option<&mut MaybeUninit<RaypickOrigin>>,
) -> RaypickStatus {
    answer(origin, || Ok(RaypickOrigin { point: given(model)?.get()?.origin() }))
}

/// Says whether a part is meant to be seen from both sides. To cull as a renderer does, use a filter
/// that accepts such parts and any front side, in place of `RAYPICK_CULL_BACK`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_part_is_double_sided(
    model: Option<&RaypickModel>,
    part: u32,
    double_sided: Option<&mut MaybeUninit<bool>>,
) -> RaypickStatus {
    answer(double_sided, || {
        let model = given(model)?.get()?;
        Ok(model.part(PartId(part)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?.is_double_sided())
    })
}

/// Gives false for a node that its source marks as invisible. Queries find it all the same.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_node_is_visible_in_source(
    model: Option<&RaypickModel>,
    node: u32,
    visible: Option<&mut MaybeUninit<bool>>,
) -> RaypickStatus {
    answer(visible, || {
        let model = given(model)?.get()?;
        Ok(model.node(NodeId(node)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?.is_visible_in_source())
    })
}
