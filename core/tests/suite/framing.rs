//! What a tool needs of a camera: its axes, matrices and pixels, turning drags, and framing.

use glam::{Affine3, Mat4, Quat, Vec2, Vec3};
use raypick_core::{Aabb, Camera, ClipSpace, Projection, Ray, Viewport, look_at};
use raypick_testkit::Random;

use crate::support::*;

const SCREEN: Vec2 = Vec2::new(640.0, 400.0);

/// Perspective and orthographic, of either handedness, centred or not. Each sees the origin.
fn cameras(random: &mut Random) -> Vec<(Camera, Vec3)> {
    let (viewport, mut cameras) = (Viewport::new(SCREEN.x, SCREEN.y), Vec::new());
    for nth in 0..64 {
        let eye = random.direction() * random.between(5.0, 9.0);
        let mut view = look_at(eye, random.in_cube(0.5), random.direction()).unwrap();
        let projection = match nth % 2 {
            0 => Projection::perspective(random.between(0.5, 2.0), 1.6, 0.5, 12.0),
            _ => Projection::orthographic(random.between(4.0, 9.0), 1.6, 0.5, 12.0),
        };
        let mut matrix = projection.unwrap().to_matrix(ClipSpace::OPENGL);
        if nth & 2 != 0 {
            (view, matrix) = (scale(1.0, 1.0, -1.0) * view, matrix * scale(1.0, 1.0, -1.0));
        }
        if nth & 4 != 0 {
            matrix = Mat4::from_translation(Vec3::new(0.3, -0.2, 0.0)) * matrix;
        }
        let projection = Projection::from_matrix(matrix, ClipSpace::OPENGL).unwrap();
        cameras.push((Camera::new(viewport, view, projection).unwrap(), eye));
    }
    cameras
}

#[test]
fn a_step_of_one_pixel_along_an_axis_moves_one_pixel_that_way() {
    let mut random = Random(1);
    for (camera, eye) in cameras(&mut random) {
        let ([right, up, forward], point) = (camera.axes(), random.in_cube(1.0));
        let size = camera.pixel_size(point).unwrap();
        let moved = |step| camera.project(point + step).unwrap() - camera.project(point).unwrap();
        assert!(moved(right * size * 10.0).abs_diff_eq(Vec2::new(10.0, 0.0), 1e-2));
        assert!(moved(up * size * 10.0).abs_diff_eq(Vec2::new(0.0, -10.0), 1e-2));
        assert_near(forward, up.cross(right), 1e-5);
        assert_near(camera.position(), eye, 1e-5);
        let behind = eye - forward;
        assert_eq!(camera.pixel_size(behind).is_some(), camera.project(behind).is_some());
    }
}

#[test]
fn a_cameras_matrices_take_its_rays_to_the_clip_space_that_is_asked_for() {
    let spaces = [
        (ClipSpace::OPENGL, [-1.0, 1.0], 1.0),
        (ClipSpace::VULKAN, [0.0, 1.0], -1.0),
        (ClipSpace::DIRECT3D.reversed(), [1.0, 0.0], 1.0),
    ];
    let viewport = Viewport::new(SCREEN.x, SCREEN.y);
    let plain =
        [Camera::perspective, Camera::orthographic].map(|new: fn(_, Affine3, _, _, _) -> _| {
            new(viewport, Affine3::IDENTITY, 1.0, 2.0, 7.0).unwrap()
        });
    for camera in cameras(&mut Random(2)).into_iter().map(|it| it.0).chain(plain) {
        for (space, [near, far], up) in spaces {
            let (matrix, ray) =
                (camera.projection().to_matrix(space) * camera.view(), camera.ray(SCREEN * 0.25));
            assert_near(matrix.project_point3(ray.origin()), [-0.5, 0.5 * up, near], 1e-4);
            assert_near(matrix.project_point3(ray.at(ray.end())), [-0.5, 0.5 * up, far], 1e-4);
        }
    }
}

#[test]
fn a_drag_around_an_axis_gives_the_angle_that_takes_the_handle_along() {
    let mut random = Random(3);
    for (camera, _) in cameras(&mut random) {
        let [right, _, forward] = camera.axes();
        let towards = forward * random.between(-1.0, 1.0).signum() + random.in_cube(0.4);
        let axis = Ray::new(random.in_cube(0.5), towards).unwrap();
        let (spoke, angle) = (axis.direction().any_orthonormal_vector(), random.between(-3.1, 3.1));
        let turned = Quat::from_axis_angle(axis.direction(), angle) * spoke;
        let [hub, from, to] =
            [Vec3::ZERO, spoke, turned].map(|it| camera.cursor_at(axis.origin() + it).unwrap());
        assert_close(camera.angle_around_axis(from, to, &axis).unwrap(), angle, 1e-3);
        assert_eq!(camera.angle_around_axis(hub, to, &axis), None);
        let edge_on = Ray::new(axis.origin(), camera.ray(from).direction().cross(right)).unwrap();
        assert_eq!(camera.angle_around_axis(from, to, &edge_on), None);
    }
}

#[test]
fn what_is_framed_is_all_in_view_and_touches_two_opposite_sides() {
    let mut random = Random(4);
    for (camera, _) in cameras(&mut random) {
        let (corner, size) = (random.in_cube(50.0), random.in_cube(30.0).abs() + 5.0);
        let corners = Aabb::new(corner, corner + size).corners();
        let framed = camera.framing(corners, 0.0).unwrap();
        let seen = corners.map(|corner| framed.project(corner).unwrap());
        let low = seen.into_iter().fold(Vec2::MAX, Vec2::min);
        let high = SCREEN - seen.into_iter().fold(Vec2::MIN, Vec2::max);
        assert!(low.min(high).min_element() > -0.1, "{low} {high}");
        for (corner, cursor) in corners.into_iter().zip(seen) {
            let ray = framed.ray(cursor);
            assert!((0.0..ray.end()).contains(&(corner - ray.origin()).dot(ray.direction())));
        }
        let [.., forward] = framed.axes();
        let depth = |corner: Vec3| (corner - framed.position()).dot(forward);
        let is_held_back = corners.into_iter().any(|corner| depth(corner) < 1.0);
        assert!(low.max(high).min_element() < 0.1 || is_held_back, "{low} {high}");
        assert_near(forward, camera.axes()[2], 1e-6);
    }
}

#[test]
fn a_margin_frames_a_ball_and_bad_input_is_refused() {
    let viewport = Viewport::new(SCREEN.x, SCREEN.y);
    let camera = Camera::perspective(viewport, Affine3::IDENTITY, 1.0, 0.1, 100.0).unwrap();
    let eye = camera.framing([[1.0, 2.0, 3.0]], 2.0).unwrap().position();
    assert_near(eye, [1.0, 2.0, 3.0 + 2.0 / 0.5_f32.sin()], 1e-5);
    let flat = Camera::orthographic(viewport, Affine3::IDENTITY, 1.0, 0.1, 100.0).unwrap();
    let size = flat.framing([Vec3::ONE], 2.0).unwrap().pixel_size(Vec3::ONE).unwrap();
    assert_close(size, 4.0 / SCREEN.y, 1e-7);
    assert_refused(flat.framing([Vec3::ONE], 0.0), "no extent");
    assert_refused(camera.framing([Vec3::ONE], -1.0), "margin");
    assert_refused(camera.framing([Vec3::NAN], 1.0), "finite");
    assert_refused(camera.framing([Vec3::ONE; 0], 1.0), "at least one");
}
