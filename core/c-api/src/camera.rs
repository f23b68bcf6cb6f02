//! Cameras, and dragging with them.

use core::mem::MaybeUninit;

use raypick_core::glam::{Mat4, Vec2, Vec3};
use raypick_core::{Camera, ClipSpace, InputTransform, Matrix, Projection, Ray};
use raypick_core::{Rotation, Viewport, look_at};

use crate::memory::{Opaque, array};
use crate::shapes::{RaypickPlane, RaypickRay};
use crate::status::*;

/// Turns cursor positions into rays. It may be copied.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickCamera {
    opaque: [MaybeUninit<u32>; 80],
}

/// The rectangle of the screen that a camera draws, in pixels.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickViewport {
    /// Its left edge.
    pub x: f32,
    /// Its top edge.
    pub y: f32,
    /// Above zero.
    pub width: f32,
    /// Above zero.
    pub height: f32,
}

/// What a projection matrix maps to. OpenGL is `{-1, 1, false}`; Direct3D, Metal and WebGPU are
/// `{0, 1, false}`; Vulkan is `{0, 1, true}`. For reversed z, swap the depths.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct RaypickClipSpace {
    /// The depth of the near plane.
    pub near_depth: f32,
    /// The depth of the far plane.
    pub far_depth: f32,
    /// Whether y runs down the screen.
    pub y_down: bool,
}

impl Opaque for Camera {
    const TAG: u32 = u32::from_le_bytes(*b"rpCa");
}

impl RaypickCamera {
    pub(crate) fn new(camera: Camera) -> Self {
        Self { opaque: camera.store() }
    }

    pub(crate) fn get(&self) -> Result<Camera> {
        // SAFETY: only `new` and C make these words, and C copies them or sets them to zero.
        unsafe { Camera::load(&self.opaque) }
    }

    fn set_input(&mut self, input: InputTransform) -> Result {
        *self = Self::new(self.get()?.with_input(input)?);
        Ok(())
    }
}

impl RaypickViewport {
    fn get(&self) -> Viewport {
        Viewport::new(self.width, self.height).with_origin(self.x, self.y)
    }
}

/// Refuses what the core would treat as a miss.
pub(crate) fn cursor(x: f32, y: f32) -> Result<Vec2> {
    ensure(x.is_finite() && y.is_finite(), RAYPICK_ERROR_ARGUMENT).map(|()| Vec2::new(x, y))
}

pub(crate) fn finite_point(point: Option<&[f32; 3]>) -> Result<Vec3> {
    let point = Vec3::from(*given(point)?);
    ensure(point.is_finite(), RAYPICK_ERROR_ARGUMENT).map(|()| point)
}

/// The right-handed view matrix of a camera at `eye`. Looking along `up` works.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_look_at(
    eye: Option<&[f32; 3]>,
    target: Option<&[f32; 3]>,
    up: Option<&[f32; 3]>,
    view: Option<&mut MaybeUninit<[f32; 16]>>,
) -> RaypickStatus {
    answer(view, || {
        Ok(look_at(*given(eye)?, *given(target)?, *given(up)?)?.into_mat4().to_cols_array())
    })
}

/// A right-handed perspective camera that looks down -z. `fov_y` is the vertical field of view;
/// `z_far` may be infinite.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_perspective(
    viewport: Option<&RaypickViewport>,
    view: Option<&[f32; 16]>,
    fov_y: f32,
    z_near: f32,
    z_far: f32,
    camera: Option<&mut MaybeUninit<RaypickCamera>>,
) -> RaypickStatus {
    answer(camera, || {
        let (viewport, view) = (given(viewport)?.get(), *given(view)?);
        Ok(RaypickCamera::new(Camera::perspective(viewport, view, fov_y, z_near, z_far)?))
    })
}

/// A right-handed orthographic camera that looks down -z, and sees `height` world units from top to
/// bottom. `z_near` may be negative.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_orthographic(
    viewport: Option<&RaypickViewport>,
    view: Option<&[f32; 16]>,
    height: f32,
    z_near: f32,
    z_far: f32,
    camera: Option<&mut MaybeUninit<RaypickCamera>>,
) -> RaypickStatus {
    answer(camera, || {
        let (viewport, view) = (given(viewport)?.get(), *given(view)?);
        Ok(RaypickCamera::new(Camera::orthographic(viewport, view, height, z_near, z_far)?))
    })
}

/// The camera that a renderer's own matrices describe, of either handedness. A transposed matrix
/// gives `RAYPICK_ERROR_ARGUMENT`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_from_matrices(
    viewport: Option<&RaypickViewport>,
    view: Option<&[f32; 16]>,
    projection: Option<&[f32; 16]>,
    clip_space: Option<&RaypickClipSpace>,
    camera: Option<&mut MaybeUninit<RaypickCamera>>,
) -> RaypickStatus {
    answer(camera, || {
        let RaypickClipSpace { near_depth, far_depth, y_down } = *given(clip_space)?;
        let mut matrix = Mat4::from_cols_array(given(projection)?);
        if y_down {
            matrix = Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0)) * matrix;
        }
        let projection = Projection::from_matrix(matrix, ClipSpace::new(near_depth, far_depth))?;
        Ok(RaypickCamera::new(Camera::new(given(viewport)?.get(), *given(view)?, projection)?))
    })
}

/// For cursors that are not in screen pixels, as with a DPI scale or a touch calibration. With
/// `rows` as `{a, b, c, d, e, f}`, the pixel is `(a*x + b*y + c, d*x + e*y + f)`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_set_input(
    camera: Option<&mut RaypickCamera>,
    rows: Option<&[f32; 6]>,
) -> RaypickStatus {
    run(|| {
        let [a, b, c, d, e, f] = *given(rows)?;
        given(camera)?.set_input(InputTransform::from_rows([a, b, c], [d, e, f]))
    })
}

/// The `rows` for `raypick_camera_set_input` that take `count` touches, as a panel reported them,
/// closest to the targets that were shown, in screen pixels. Both arrays have an x and a y for each.
/// Fewer than three give `RAYPICK_ERROR_SIZE`. Points that lie in a line or are not finite, and
/// touches that do not follow their targets, give `RAYPICK_ERROR_ARGUMENT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn raypick_calibrate(
    touches: *const f32,
    targets: *const f32,
    count: usize,
    rows: Option<&mut MaybeUninit<[f32; 6]>>,
) -> RaypickStatus {
    answer(rows, || {
        ensure(count >= 3, RAYPICK_ERROR_SIZE)?;
        // SAFETY: the promise above.
        let (touches, targets) =
            unsafe { (array(touches.cast(), count)?, array(targets.cast(), count)?) };
        let [[a, b, c], [d, e, f]] = InputTransform::calibrate(touches, targets)?.to_rows();
        Ok([a, b, c, d, e, f])
    })
}

/// Sets the input transform for a panel that reports touches up to (`width`, `height`), and shows
/// its picture turned clockwise by 0, 90, 180 or 270 `degrees`. It is `mirrored` if its x runs from
/// right to left.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_set_panel(
    camera: Option<&mut RaypickCamera>,
    width: f32,
    height: f32,
    degrees: u32,
    mirrored: bool,
) -> RaypickStatus {
    run(|| {
        let rotation = match degrees {
            0 => Rotation::Deg0,
            90 => Rotation::Deg90,
            180 => Rotation::Deg180,
            270 => Rotation::Deg270,
            _ => return Err(Stop(RAYPICK_ERROR_ARGUMENT)),
        };
        let panel = if mirrored { InputTransform::mirrored_panel } else { InputTransform::panel };
        given(camera)?.set_input(panel(width, height, rotation))
    })
}

/// The ray under a cursor, from the near plane to the far one. A cursor whose line of sight does
/// not cross an oblique near plane has none, and gives `RAYPICK_ERROR_ARGUMENT`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_ray(
    camera: Option<&RaypickCamera>,
    x: f32,
    y: f32,
    ray: Option<&mut MaybeUninit<RaypickRay>>,
) -> RaypickStatus {
    answer(ray, || Ok(RaypickRay::new(&given(camera)?.get()?.try_ray([x, y])?)))
}

/// Where a point is on the screen, or `RAYPICK_NOTHING` if it is behind the camera. That is the
/// place to draw at; for a cursor to pick with, use `raypick_camera_cursor_at`.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_project(
    camera: Option<&RaypickCamera>,
    point: Option<&[f32; 3]>,
    pixel: Option<&mut MaybeUninit<[f32; 2]>>,
) -> RaypickStatus {
    answer(pixel, || {
        let point = finite_point(point)?;
        found(given(camera)?.get()?.project(point)).map(Into::into)
    })
}

/// The cursor whose ray points at a point, or `RAYPICK_NOTHING` if that is behind the camera. Unlike
/// `raypick_camera_project`, it goes back through the input transform.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_cursor_at(
    camera: Option<&RaypickCamera>,
    point: Option<&[f32; 3]>,
    cursor: Option<&mut MaybeUninit<[f32; 2]>>,
) -> RaypickStatus {
    answer(cursor, || {
        let point = finite_point(point)?;
        found(given(camera)?.get()?.cursor_at(point)).map(Into::into)
    })
}

/// For dragging: the point of a plane that is under the cursor. `RAYPICK_NOTHING` if the plane is
/// seen edge-on, or the cursor is above its horizon.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_point_on_plane(
    camera: Option<&RaypickCamera>,
    x: f32,
    y: f32,
    plane: Option<&RaypickPlane>,
    point: Option<&mut MaybeUninit<[f32; 3]>>,
) -> RaypickStatus {
    answer(point, || {
        let plane = given(plane)?.get()?;
        found(given(camera)?.get()?.point_on_plane(cursor(x, y)?, &plane)).map(Into::into)
    })
}

/// For dragging: the point of a line that is nearest to the cursor's ray. `RAYPICK_NOTHING` if the
/// line is seen end-on, or that point is behind the camera.
#[unsafe(no_mangle)]
pub extern "C" fn raypick_camera_point_on_axis(
    camera: Option<&RaypickCamera>,
    x: f32,
    y: f32,
    origin: Option<&[f32; 3]>,
    direction: Option<&[f32; 3]>,
    point: Option<&mut MaybeUninit<[f32; 3]>>,
) -> RaypickStatus {
    answer(point, || {
        let axis = Ray::new(*given(origin)?, *given(direction)?)?;
        found(given(camera)?.get()?.point_on_axis(cursor(x, y)?, &axis)).map(Into::into)
    })
}
