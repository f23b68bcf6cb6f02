//! What an editor's handles and views need of a camera.

use core::mem::MaybeUninit;

use raypick_core::glam::Mat4;
use raypick_core::{ClipSpace, Ray};

use crate::camera::{RaypickCamera, RaypickClipSpace, cursor, finite_point};
use crate::memory::array;
use crate::status::*;

/// Where a camera is, and which way it faces.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickCameraInfo {
    /// The origin of its view space: its eye.
    pub position: [f32; 3],
    /// The unit vector of the world that points right on the screen.
    pub right: [f32; 3],
    /// The one that points up.
    pub up: [f32; 3],
    /// The one that points away from the viewer.
    pub forward: [f32; 3],
    /// From the world to view space.
    pub view: [f32; 16],
    reserved: [u32; 4],
}

/// Describes a camera.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_info(
    camera: Option<&RaypickCamera>,
    info: Option<&mut MaybeUninit<RaypickCameraInfo>>,
) -> RaypickStatus {
    answer(info, || {
        let camera = given(camera)?.get()?;
        let ([right, up, forward], position) =
            (camera.axes().map(Into::into), camera.position().into());
        let view = Mat4::from(camera.view()).to_cols_array();
        Ok(RaypickCameraInfo { position, right, up, forward, view, reserved: [0; _] })
    })
}

/// Its projection matrix, for a renderer with this clip space.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_projection(
    camera: Option<&RaypickCamera>,
    clip_space: Option<&RaypickClipSpace>,
    projection: Option<&mut MaybeUninit<[f32; 16]>>,
) -> RaypickStatus {
    answer(projection, || {
        let RaypickClipSpace { near_depth, far_depth, y_down } = *given(clip_space)?;
        ensure((far_depth - near_depth).is_normal(), RAYPICK_ERROR_ARGUMENT)?;
        let projection = given(camera)?.get()?.projection();
        let mut columns =
            projection.to_matrix(ClipSpace::new(near_depth, far_depth)).to_cols_array();
        columns.iter_mut().skip(1).step_by(4).filter(|_| y_down).for_each(|y| *y = -*y);
        Ok(columns)
    })
}

/// The height of a screen pixel at a point, in world units, for handles that keep their size on the
/// screen. `RAYPICK_NOTHING` if the point is behind the camera.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_pixel_size(
    camera: Option<&RaypickCamera>,
    point: Option<&[f32; 3]>,
    size: Option<&mut MaybeUninit<f32>>,
) -> RaypickStatus {
    answer(size, || found(given(camera)?.get()?.pixel_size(finite_point(point)?)))
}

/// For dragging: the angle between two cursor positions around an axis, from -pi to pi, in the plane
/// through `origin`. `RAYPICK_NOTHING` if that is seen edge-on, or a cursor is on the axis.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_angle_around_axis(
    camera: Option<&RaypickCamera>,
    from: Option<&[f32; 2]>,
    to: Option<&[f32; 2]>,
    origin: Option<&[f32; 3]>,
    direction: Option<&[f32; 3]>,
    angle: Option<&mut MaybeUninit<f32>>,
) -> RaypickStatus {
    answer(angle, || {
        let axis = Ray::new(*given(origin)?, *given(direction)?)?;
        let at = |position: Option<&[f32; 2]>| given(position).and_then(|&[x, y]| cursor(x, y));
        found(given(camera)?.get()?.angle_around_axis(at(from)?, at(to)?, &axis))
    })
}

/// Moves a camera without turning it, so that some points just fit in its view, each with `margin`
/// world units to spare. An orthographic one zooms too. `points` has an x, a y and a z for each.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_camera_framing(
    camera: Option<&mut RaypickCamera>,
    points: *const f32,
    point_count: usize,
    margin: f32,
) -> RaypickStatus {
    run(|| {
        // SAFETY: the array comes with its length.
        let (camera, points) =
            (given(camera)?, unsafe { array(points.cast::<[f32; 3]>(), point_count) }?);
        *camera = RaypickCamera::new(camera.get()?.framing(points.iter().copied(), margin)?);
        Ok(())
    })
}
