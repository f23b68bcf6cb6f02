//! Triangles, lines and colours, for the caller's own renderer.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use raypick_core::glam::Vec3;
use raypick_core::{InstanceId, Part, PartId, Triangle};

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
        let part = &part_of(scene, instance, part)?;
        // SAFETY: C vouches for its function and the context.
        unsafe { visit_triangles(part, part.triangles(), visit, context) }
    })
}

/// A line, a point or an edge.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct RaypickLine {
    /// In the world. A point has itself at both.
    pub ends: [[f32; 3]; 2],
    /// Its index in the source mesh, as in a hit, or `RAYPICK_NONE` for an edge.
    pub index: u32,
    reserved: [u32; 5],
}

/// As `RaypickTriangleVisitor`.
pub type RaypickLineVisitor =
    Option<unsafe extern "C" fn(line: *const RaypickLine, context: *mut c_void) -> bool>;

/// As `raypick_scene_triangles`, for a part that is made of lines or points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_lines(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    visit: RaypickLineVisitor,
    context: *mut c_void,
) -> RaypickStatus {
    run(|| {
        let part = part_of(scene, instance, part)?;
        let points = part.points().map(|(index, point)| (index, [point; 2]));
        // SAFETY: C vouches for its function and the context.
        unsafe { visit_lines(part.lines().chain(points), visit, context) }
    })
}

pub(crate) fn part_of(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
) -> Result<Part<'_>> {
    let instance = given(scene)?.get()?.instance(InstanceId::from_bits(instance))?;
    instance.part(PartId(part)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))
}

/// # Safety
/// `visit` can be called with `context`, here and in the next two.
pub(crate) unsafe fn visit_triangles(
    part: &Part<'_>,
    triangles: impl Iterator<Item = (u32, Triangle)>,
    visit: RaypickTriangleVisitor,
    context: *mut c_void,
) -> Result {
    let flags = if part.is_mirrored() { RAYPICK_TRIANGLE_MIRRORED } else { 0 };
    let triangles = triangles.map(|(index, triangle)| RaypickTriangle {
        corners: triangle.corners.map(Into::into),
        index,
        flags,
        reserved: [0; _],
    });
    // SAFETY: the caller's promise.
    unsafe { visit_each(triangles, given(visit)?, context) }
}

pub(crate) unsafe fn visit_lines(
    lines: impl Iterator<Item = (u32, [Vec3; 2])>,
    visit: RaypickLineVisitor,
    context: *mut c_void,
) -> Result {
    let lines = lines.map(|(index, ends)| RaypickLine {
        ends: ends.map(Into::into),
        index,
        reserved: [0; _],
    });
    // SAFETY: the caller's promise.
    unsafe { visit_each(lines, given(visit)?, context) }
}

unsafe fn visit_each<T>(
    items: impl Iterator<Item = T>,
    visit: unsafe extern "C" fn(*const T, *mut c_void) -> bool,
    context: *mut c_void,
) -> Result {
    let (mut count, mut wants_more) = (0, true);
    for item in items {
        ensure(wants_more, RAYPICK_MORE)?;
        // SAFETY: the caller's promise.
        wants_more = unsafe { visit(&item, context) };
        count += 1;
    }
    listed(count, false)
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
