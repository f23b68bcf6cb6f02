//! Triangles and colours, for the caller's own renderer.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::{InstanceId, PartId};

use crate::model::RaypickModel;
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;

/// In a triangle's `flags`: its part is a mirror image, so the corners run clockwise around its
/// front. A skin counts as a mirror if most of the joints that move the part are.
pub const RAYPICK_TRIANGLE_MIRRORED: u32 = 1;

/// A triangle of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct RaypickTriangle {
    /// In the world, and in the source's order.
    pub corners: [[f32; 3]; 3],
    /// Its index in the source mesh, as in a hit.
    pub index: u32,
    /// `RAYPICK_TRIANGLE_` bits. Later releases may set others.
    pub flags: u32,
    reserved: [u32; 5],
}

/// Takes a triangle, which lasts until it returns, and says whether to go on. It must return, and
/// must not change the scene.
pub type RaypickTriangleVisitor =
    Option<unsafe extern "C" fn(triangle: *const RaypickTriangle, context: *mut c_void) -> bool>;

/// Calls `visit` with each triangle of a part, visible or not, in its instance's pose and place.
/// They come in no particular order, and without the degenerate ones that baking dropped.
/// `context` may be null. `RAYPICK_MORE` if `visit` stopped before the last, and `RAYPICK_NOTHING`
/// if there are none, as when only spheres were baked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_triangles(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    visit: RaypickTriangleVisitor,
    context: *mut c_void,
) -> RaypickStatus {
    run(|| {
        let visit = given(visit)?;
        let instance = given(scene)?.get()?.instance(InstanceId::from_bits(instance))?;
        let part = instance.part(PartId(part)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?;
        let flags = if part.is_mirrored() { RAYPICK_TRIANGLE_MIRRORED } else { 0 };
        let (mut count, mut wants_more) = (0, true);
        for (index, triangle) in part.triangles() {
            ensure(wants_more, RAYPICK_MORE)?;
            let corners = triangle.corners.map(Into::into);
            let triangle = RaypickTriangle { corners, index, flags, reserved: [0; _] };
            // SAFETY: C vouches for its function and the context.
            wants_more = unsafe { visit(&triangle, context) };
            count += 1;
        }
        listed(count, false)
    })
}

/// The base colour that a part was baked with, as sRGB and alpha, or `RAYPICK_NOTHING`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_model_part_color(
    model: Option<&RaypickModel>,
    part: u32,
    rgba: Option<&mut MaybeUninit<[u8; 4]>>,
) -> RaypickStatus {
    answer(rgba, || {
        let model = given(model)?.get()?;
        found(model.part(PartId(part)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))?.color())
    })
}
