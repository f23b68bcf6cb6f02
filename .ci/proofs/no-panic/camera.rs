//! Cameras.

use raypick_core::glam::{Mat4, Vec2, Vec3};
use raypick_core::{Camera, ClipSpace, InputTransform, Projection, Viewport, look_at};

pub fn prove() {
    prove! {
        look_at(Vec3, Vec3, Vec3);

        Viewport::new(_, _);
        Viewport::with_origin(_, _, _);
        Viewport::with_depth_range(_, _, _);
        Viewport::origin(_);
        Viewport::size(_);
        Viewport::aspect(_);
        Viewport::project(_, Vec3, _, Mat4, Mat4);
        Viewport::unproject(_, Vec3, _, Mat4, Mat4);

        ClipSpace::new(_, _);
        ClipSpace::reversed(_);
        Projection::from_matrix(Mat4, _);
        Projection::perspective(_, _, _, _);
        Projection::orthographic(_, _, _, _);
        Projection::to_matrix(_, _);

        InputTransform::from_rows(_, _);
        InputTransform::dpi_scale(_);
        InputTransform::panel(_, _, _);
        InputTransform::mirrored_panel(_, _, _);
        InputTransform::calibrate(_, _);
        InputTransform::then(_, _);
        InputTransform::to_rows(_);
        InputTransform::apply(_, Vec2);

        Camera::new(_, Mat4, _);
        Camera::perspective(_, Mat4, _, _, _);
        Camera::orthographic(_, Mat4, _, _, _);
        Camera::with_input(_, _);
        Camera::viewport(_);
        Camera::ray(_, Vec2);
        Camera::try_ray(_, Vec2);
        Camera::project(_, Vec3);
        Camera::cursor_at(_, Vec3);
        Camera::point_on_plane(_, Vec2, _);
        Camera::point_on_axis(_, Vec2, _);
        Camera::angle_around_axis(_, Vec2, Vec2, _);
        Camera::position(_);
        Camera::axes(_);
        Camera::view(_);
        Camera::projection(_);
        Camera::pixel_size(_, Vec3);
        Camera::framing(_, [Vec3; 8], _);
    }
}
