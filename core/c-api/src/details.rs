//! From a hit back to its source, and a part's faces and creases.

use core::ffi::{c_char, c_void};
use core::mem::MaybeUninit;

use raypick_core::{Face, FaceId, Hit, Part};

use crate::hit::RaypickHit;
use crate::model::RAYPICK_NONE;
use crate::scene::{RaypickInstance, RaypickScene};
use crate::status::*;
use crate::triangles::*;

/// In the `flags` of details: `uv` has a meaning.
pub const RAYPICK_HAS_UV: u32 = 1;
/// The same for `smooth_normal`.
pub const RAYPICK_HAS_SMOOTH_NORMAL: u32 = 2;

/// More about a hit.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickDetails {
    /// UTF-8 in the model's bytes, with no zero at its end: print it with `%.*s`.
    pub mesh_name: *const c_char,
    /// In bytes. Zero if the mesh has no name.
    pub mesh_name_length: usize,
    /// The name of its material, likewise.
    pub material: *const c_char,
    /// In bytes.
    pub material_length: usize,
    /// In the world, and in the source's order.
    pub corners: [[f32; 3]; 3],
    /// The source's indices of the vertices at those corners.
    pub vertices: [u32; 3],
    /// The index of the polygon that the triangle was cut from.
    pub polygon: u32,
    /// The face that it is in, or `RAYPICK_NONE` for a line or a point.
    pub face: u32,
    /// The node of the joint that has most weight at the point, or `RAYPICK_NONE`.
    pub joint: u32,
    /// The texture coordinates at the point.
    pub uv: [f32; 2],
    /// The vertices' normals interpolated at the point: of unit length, in the world, and posed.
    pub smooth_normal: [f32; 3],
    /// `RAYPICK_HAS_` bits. Later releases may set others.
    pub flags: u32,
    reserved: [u32; 11],
}

/// More about a hit, in its instance's present pose and place. A filter may call it.
/// `RAYPICK_NOTHING` unless the model was baked with its details, and for a sphere.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_details(
    scene: Option<&RaypickScene>,
    hit: Option<&RaypickHit>,
    details: Option<&mut MaybeUninit<RaypickDetails>>,
) -> RaypickStatus {
    answer(details, || {
        let (&RaypickHit { instance, part, triangle, barycentric, .. }, mut hit) =
            (given(hit)?, Hit::EMPTY);
        let part = part_of(scene, instance, part)?;
        (hit.part, hit.triangle, hit.barycentric) = (part.id(), Some(triangle), barycentric.into());
        let details = found(part.details(&hit))?;
        let [name, material] =
            [part.mesh_name(), part.material_name()].map(Option::unwrap_or_default);
        let (uv, normal) = (details.uv(), details.smooth_normal());
        Ok(RaypickDetails {
            mesh_name: name.as_ptr().cast(),
            mesh_name_length: name.len(),
            material: material.as_ptr().cast(),
            material_length: material.len(),
            corners: found(details.corners())?.map(Into::into),
            vertices: details.vertices(),
            polygon: details.polygon(),
            face: details.face().map_or(RAYPICK_NONE, |face| face.id().0),
            joint: details.joint().map_or(RAYPICK_NONE, |node| node.0),
            uv: uv.unwrap_or_default().into(),
            smooth_normal: normal.unwrap_or_default().into(),
            flags: uv.map_or(0, |_| RAYPICK_HAS_UV)
                | normal.map_or(0, |_| RAYPICK_HAS_SMOOTH_NORMAL),
            reserved: [0; _],
        })
    })
}

fn face_of<'a>(part: &Part<'a>, face: u32) -> Result<Face<'a>> {
    part.face(FaceId(face)).ok_or(Stop(RAYPICK_ERROR_NOT_FOUND))
}

/// The area in the world of a face of a part, or `RAYPICK_ERROR_NOT_FOUND`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_scene_face_area(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    face: u32,
    area: Option<&mut MaybeUninit<f32>>,
) -> RaypickStatus {
    answer(area, || Ok(face_of(&part_of(scene, instance, part)?, face)?.area()))
}

/// As `raypick_scene_triangles`, for those of a face.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_face_triangles(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    face: u32,
    visit: RaypickTriangleVisitor,
    context: *mut c_void,
) -> RaypickStatus {
    run(|| {
        let part = &part_of(scene, instance, part)?;
        // SAFETY: C vouches for its function and the context.
        unsafe { visit_triangles(part, face_of(part, face)?.triangles(), visit, context) }
    })
}

/// The same for the edges around a face and its holes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_face_outline(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    face: u32,
    visit: RaypickLineVisitor,
    context: *mut c_void,
) -> RaypickStatus {
    run(|| {
        let edges = face_of(&part_of(scene, instance, part)?, face)?.outline();
        // SAFETY: C vouches for its function and the context.
        unsafe { visit_lines(edges.map(|ends| (RAYPICK_NONE, ends)), visit, context) }
    })
}

/// The same for the creases of a part. It has none unless it was baked with its details.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_scene_creases(
    scene: Option<&RaypickScene>,
    instance: RaypickInstance,
    part: u32,
    visit: RaypickLineVisitor,
    context: *mut c_void,
) -> RaypickStatus {
    run(|| {
        let edges = part_of(scene, instance, part)?.creases().into_iter().flatten();
        // SAFETY: C vouches for its function and the context.
        unsafe { visit_lines(edges.map(|ends| (RAYPICK_NONE, ends)), visit, context) }
    })
}
