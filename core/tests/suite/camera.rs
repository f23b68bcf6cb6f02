//! From a cursor to a ray, in every convention, and dragging.

mod conventions;
mod oblique;
mod transposed;

use raypick_core::glam::{Affine3, Mat4, Vec2, Vec3, Vec4};
use raypick_core::{Camera, ClipSpace, Error, InputTransform, Plane, Projection, Ray, Rotation};
use raypick_core::{Viewport, look_at};
use raypick_testkit::Random;

use crate::support::eye::Eye;
use crate::support::rig::solid_transform;
use crate::support::*;

const NEAR: f32 = 0.5;
const VIEWPORT: Viewport = Viewport::new(800.0, 600.0).with_origin(250.0, 40.0);

/// A projection as a graphics library would make it. It is off centre: on the near plane it sees x
/// from −0.2 to 0.6, and y from −0.4 to 0.2.
#[derive(Clone, Copy, Debug)]
struct Convention {
    clip_space: ClipSpace,
    depths: [f32; 2],
    y: f32,
    /// The sign of z in front of the camera.
    forward: f32,
    perspective: bool,
    far: f32,
}

impl Convention {
    fn all() -> Vec<Self> {
        let spaces = [
            (ClipSpace::OPENGL, [-1.0, 1.0], 1.0),
            (ClipSpace::DIRECT3D, [0.0, 1.0], 1.0),
            (ClipSpace::VULKAN, [0.0, 1.0], -1.0),
            (ClipSpace::new(-1.0, 0.0), [-1.0, 0.0], 1.0),
        ];
        let reversed = spaces.map(|(space, [near, far], y)| (space.reversed(), [far, near], y));
        let mut all = Vec::new();
        for (clip_space, depths, y) in spaces.into_iter().chain(reversed) {
            for (perspective, far) in [(true, 20.0), (true, f32::INFINITY), (false, 20.0)] {
                all.extend([-1.0, 1.0].map(|forward| Self {
                    clip_space,
                    depths,
                    y,
                    forward,
                    perspective,
                    far,
                }));
            }
        }
        all
    }

    fn matrix(&self) -> Mat4 {
        // The rows, for a camera that looks down +z.
        let [first, last] = self.depths;
        let (zoom, w) = if self.perspective { (NEAR, Vec4::Z) } else { (1.0, Vec4::W) };
        let depth = if self.perspective {
            let slope = first + (last - first) / (1.0 - NEAR / self.far);
            Vec4::new(0.0, 0.0, slope, (first - slope) * NEAR)
        } else {
            let slope = (last - first) / (self.far - NEAR);
            Vec4::new(0.0, 0.0, slope, first - slope * NEAR)
        };
        let (x, y) = ((Vec4::X * zoom - w * 0.2) / 0.4, (Vec4::Y * zoom + w * 0.1) / 0.3);
        Mat4::from_cols(x, y * self.y, depth, w).transpose()
            * Mat4::from_scale(Vec3::ONE.with_z(self.forward))
    }

    fn projection(&self) -> Projection {
        Projection::from_matrix(self.matrix(), self.clip_space).unwrap()
    }

    /// The point of view space that is seen at a pixel, at some depth.
    fn point(&self, pixel: Vec2, depth: f32) -> Vec3 {
        let on_near = Vec2::new(-0.2, 0.2) + (pixel - VIEWPORT.origin()) * Vec2::new(1e-3, -1e-3);
        (on_near * if self.perspective { depth / NEAR } else { 1.0 }).extend(depth * self.forward)
    }
}

fn any_pixel(random: &mut Random) -> Vec2 {
    VIEWPORT.origin() + VIEWPORT.size() * (random.in_cube(0.5).truncate() + 0.5)
}

fn straight_ahead(viewport: Viewport) -> Camera {
    Camera::perspective(viewport, Affine3::IDENTITY, 90_f32.to_radians(), 1.0, 100.0).unwrap()
}

#[test]
fn rays_run_from_the_near_plane_to_the_far_one_in_every_convention() {
    let mut random = Random(1);
    for convention in Convention::all().repeat(4) {
        let (to_world, pixel) = (solid_transform(&mut random, 5.0), any_pixel(&mut random));
        let camera = Camera::new(VIEWPORT, to_world.inverse(), convention.projection()).unwrap();
        let [start, end] =
            [NEAR, 20.0].map(|depth| to_world.transform_point3(convention.point(pixel, depth)));
        let ray = camera.ray(pixel);
        assert_near(ray.origin(), start, 2e-5);
        assert_near(ray.direction(), (end - start).normalize(), 1e-5);
        assert_eq!(ray.start(), 0.0);
        if convention.far.is_finite() {
            assert_near(ray.at(ray.end()), end, 2e-3);
        } else {
            assert_eq!(ray.end(), f32::INFINITY, "{convention:?}");
        }
        assert!(camera.project(end).unwrap().abs_diff_eq(pixel, 0.02), "{convention:?}");
    }
}

#[test]
fn project_gives_the_depth_buffers_value_and_unproject_undoes_it() {
    let (mut random, viewport) = (Random(2), VIEWPORT.with_depth_range(0.25, 0.75));
    for convention in Convention::all() {
        let (view, world) = (solid_transform(&mut random, 2.0), solid_transform(&mut random, 2.0));
        let pixel = any_pixel(&mut random);
        let in_view = convention.point(pixel, random.between(1.0, 5.0));
        let point = (view * world).inverse().transform_point3(in_view);
        let (clip, [first, last]) = (convention.matrix() * in_view.extend(1.0), convention.depths);
        let depth = 0.25 + 0.5 * (clip.z / clip.w - first.min(last)) / (last - first).abs();

        let projection = convention.projection();
        let screen = viewport.project(point, &projection, view, world).unwrap();
        assert_near(screen, pixel.extend(depth), 0.02);
        assert_close(screen.z, depth, 1e-5);
        assert_near(viewport.unproject(screen, &projection, view, world).unwrap(), point, 1e-3);
    }
}

#[test]
fn the_plain_constructors_agree_with_the_textbook() {
    let mut random = Random(3);
    for _ in 0..200 {
        let (eye, cursor) = (Eye::random(&mut random), Eye::cursor(&mut random, 0.0));
        let (ray, line) = (eye.camera.ray(cursor), eye.sight(cursor.as_dvec2()));
        assert_near(ray.origin(), line.origin.as_vec3(), 1e-5);
        assert_near(ray.direction(), line.direction.as_vec3(), 2e-6);
        assert_close(ray.end(), line.end, 1e-4);
    }
}

#[test]
fn the_field_of_view_is_kept_from_narrow_to_wide() {
    for degrees in [0.01_f32, 1.0, 45.0, 89.9, 90.1, 150.0, 179.0] {
        let fov = degrees.to_radians();
        let camera = Camera::perspective(Viewport::new(2.0, 2.0), Affine3::IDENTITY, fov, 1.0, 9.0);
        let top = camera.unwrap().ray([1.0, 0.0]).origin();
        assert_close(f64::from(top.y) / libm::tan(0.5 * f64::from(fov)), 1.0, 1e-6);
    }
}

#[test]
fn a_reversed_infinite_projection_keeps_the_direction() {
    let matrix = [[1., 0., 0., 0.], [0., 1., 0., 0.], [0., 0., 0., -1.], [0., 0., 0.1, 0.]];
    let projection = Projection::from_matrix(matrix, ClipSpace::DIRECT3D.reversed()).unwrap();
    for view in [Affine3::IDENTITY, shift(1e6, -1e6, 1e6)] {
        let ray =
            Camera::new(Viewport::new(100.0, 100.0), view, projection).unwrap().ray([100.0, 50.0]);
        assert_near(ray.direction(), Vec3::new(1.0, 0.0, -1.0).normalize(), 2e-7);
        assert_eq!(ray.end(), f32::INFINITY);
    }
}

#[test]
fn a_distant_camera_or_a_huge_far_plane_keeps_the_direction() {
    let view = look_at([3e5, 0.0, 0.0], [3e5, 0.0, -1.0], Vec3::Y).unwrap();
    for far in [1e3, 1e9, 1e30, f32::INFINITY] {
        let camera =
            Camera::perspective(Viewport::new(200.0, 200.0), view, 90_f32.to_radians(), 0.01, far);
        let ray = camera.unwrap().ray([101.0, 70.0]);
        assert_near(ray.direction(), Vec3::new(0.01, 0.3, -1.0).normalize(), 2e-7);
        assert!(ray.end() >= far.min(1e5), "{ray:?}");
    }
}

#[test]
fn an_orthographic_camera_with_a_negative_near_plane_sees_behind_itself() {
    let camera = Camera::orthographic(Viewport::new(40.0, 20.0), Affine3::IDENTITY, 2.0, -7.0, 3.0);
    let ray = camera.unwrap().ray([25.0, 5.0]);
    assert_near(ray.origin(), [0.5, 0.5, 7.0], 1e-6);
    assert_close(ray.end(), 10.0, 1e-6);
}

#[test]
fn the_dpi_scale_and_the_viewports_offset_are_each_applied_once() {
    let camera = straight_ahead(Viewport::new(800.0, 600.0).with_origin(250.0, 0.0));
    let ray = camera.with_input(InputTransform::dpi_scale(2.0)).unwrap().ray([325.0, 150.0]);
    assert_near(ray.direction(), Vec3::NEG_Z, 1e-7);
}

#[test]
fn each_panel_orientation_finds_the_same_point_of_the_picture() {
    // A point 10 from the picture's left and 20 from its top, on a panel of 240 by 320.
    let touches = [
        (Rotation::Deg0, [10.0, 20.0]),
        (Rotation::Deg90, [220.0, 10.0]),
        (Rotation::Deg180, [230.0, 300.0]),
        (Rotation::Deg270, [20.0, 310.0]),
    ];
    let camera = straight_ahead(Viewport::new(320.0, 320.0));
    for (rotation, [x, y]) in touches {
        let plain = InputTransform::panel(240.0, 320.0, rotation);
        let mirrored = InputTransform::mirrored_panel(240.0, 320.0, rotation);
        let raw = InputTransform::from_rows([0.25, 0.0, -5.0], [0.0, 0.5, 0.0]).then(plain);
        for (input, touch) in
            [(plain, [x, y]), (mirrored, [240.0 - x, y]), (raw, [4.0 * x + 20.0, 2.0 * y])]
        {
            assert_eq!(
                camera.with_input(input).unwrap().ray(touch),
                camera.ray([10.0, 20.0]),
                "{input:?}"
            );
        }
    }
}

#[test]
fn the_ray_of_the_cursor_at_a_point_passes_through_it() {
    let mut random = Random(5);
    let calibration = InputTransform::from_rows([0.06, 0.002, -9.0], [-0.001, -0.08, 330.0]);
    let mut inputs = vec![InputTransform::IDENTITY, InputTransform::dpi_scale(1.5), calibration];
    for rotation in [Rotation::Deg0, Rotation::Deg90, Rotation::Deg180, Rotation::Deg270] {
        inputs.push(InputTransform::mirrored_panel(640.0, 1050.0, rotation));
        inputs.push(calibration.then(InputTransform::panel(640.0, 1050.0, rotation)));
    }
    for (convention, input) in Convention::all().repeat(4).into_iter().zip(inputs.iter().cycle()) {
        let (to_world, pixel) = (solid_transform(&mut random, 5.0), any_pixel(&mut random));
        let camera = Camera::new(VIEWPORT, to_world.inverse(), convention.projection()).unwrap();
        let camera = camera.with_input(*input).unwrap();
        let [point, behind] =
            [7.0, -1.0].map(|depth| to_world.transform_point3(convention.point(pixel, depth)));
        let ray = camera.ray(camera.cursor_at(point).unwrap());
        assert_near(ray.at(point.distance(ray.origin())), point, 1e-4);
        assert!(camera.project(point).unwrap().abs_diff_eq(pixel, 0.02));
        assert_eq!(camera.cursor_at(behind).is_none(), convention.perspective);
    }
}

#[test]
fn looking_along_the_up_axis_works() {
    for (eye, up, top) in [
        (Vec3::Y, Vec3::Y, Vec3::NEG_Z),
        (Vec3::NEG_Y, Vec3::Y, Vec3::Z),
        (Vec3::Z, Vec3::Z, Vec3::Y),
    ] {
        let view = look_at(eye * 5.0, Vec3::ZERO, up).unwrap();
        assert_near(view.transform_point3(top), [0.0, 1.0, -5.0], 1e-6);
        assert_close(view.matrix3.determinant(), 1.0, 1e-6);
    }
}

#[test]
fn a_cursor_that_is_not_finite_is_an_error_or_hits_nothing() {
    let camera = straight_ahead(Viewport::new(2.0, 2.0));
    let scene = scene_of(model_of(&square(), LAYOUTS[0]), &[shift(0.0, 0.0, -5.0)]);
    assert_eq!(all_hits(&scene, camera.ray([1.0, 1.0])).len(), 1);
    for cursor in [[f32::NAN, 1.0], [1.0, f32::INFINITY]] {
        assert_refused(camera.try_ray(cursor), "cursor is not finite");
        assert_eq!(all_hits(&scene, camera.ray(cursor)), []);
    }
    assert_eq!(all_hits(&scene, camera.ray([1.0, 1.0]).within(f32::NAN, 9.0)), []);
}

#[test]
fn a_camera_that_cannot_see_is_refused() {
    let (view, projection) =
        (Affine3::IDENTITY, Projection::perspective(1.0, 1.0, 1.0, 9.0).unwrap());
    assert_eq!(
        Camera::new(VIEWPORT, scale(1.0, 0.0, 1.0), projection),
        Err(Error::SingularCamera("view"))
    );
    assert_refused(Camera::new(VIEWPORT, Affine3::NAN, projection), "NaN");
    assert_refused(
        Camera::new(VIEWPORT, Mat4::from(shift(1.0, 2.0, 3.0)).transpose(), projection),
        "transposed",
    );
    for viewport in
        [Viewport::new(0.0, 5.0), Viewport::new(5.0, -1.0), Viewport::new(f32::NAN, 5.0)]
    {
        assert_refused(Camera::perspective(viewport, view, 1.0, 1.0, 9.0), "viewport");
    }
    for (fov, near, far, cause) in [
        (0.0, 1.0, 9.0, "field of view"),
        (45.0, 1.0, 9.0, "field of view"),
        (1.0, 0.0, 9.0, "near plane"),
        (1.0, 9.0, 9.0, "far plane"),
        (1.0, 1.0, f32::NAN, "far plane"),
    ] {
        assert_refused(Camera::perspective(VIEWPORT, view, fov, near, far), cause);
    }
    for height in [1e-30, 1e30] {
        assert_refused(Camera::orthographic(VIEWPORT, view, height, -1.0, 9.0), "singular");
    }
    assert_refused(Camera::perspective(VIEWPORT, view, 1e-30, 1.0, f32::INFINITY), "singular");
    assert_refused(Camera::orthographic(VIEWPORT, view, 0.0, 1.0, 9.0), "height");
    assert_refused(Camera::orthographic(VIEWPORT, view, 1.0, 1.0, f32::INFINITY), "finite");
    assert_refused(straight_ahead(VIEWPORT).with_input(InputTransform::dpi_scale(0.0)), "singular");
    assert_refused(look_at(Vec3::ONE, Vec3::ONE, Vec3::Y), "target is at its eye");
    assert_refused(look_at(Vec3::ONE, Vec3::ZERO, Vec3::ZERO), "up is zero");
}

#[test]
fn a_projection_matrix_that_is_singular_or_mislabelled_is_refused() {
    assert_refused(Projection::from_matrix(Mat4::ZERO, ClipSpace::OPENGL), "singular");
    assert_refused(Projection::from_matrix(Mat4::NAN, ClipSpace::OPENGL), "NaN");
    assert_refused(Projection::from_matrix(Mat4::IDENTITY, ClipSpace::new(1.0, 1.0)), "equal");
    for convention in Convention::all() {
        let flat = Mat4::from_scale(Vec3::ONE.with_x(0.0)) * convention.matrix();
        assert_refused(Projection::from_matrix(flat, convention.clip_space), "singular");
        if convention.perspective {
            assert_refused(
                Projection::from_matrix(convention.matrix(), convention.clip_space.reversed()),
                "reversed",
            );
        }
    }
}

#[test]
fn what_is_behind_the_camera_or_at_infinity_has_no_place() {
    let (view, projection) =
        (Affine3::IDENTITY, Projection::perspective(1.0, 1.0, 1.0, f32::INFINITY).unwrap());
    assert_eq!(straight_ahead(VIEWPORT).project(Vec3::Z), None);
    assert_refused(VIEWPORT.project(Vec3::Z, &projection, view, view), "not in front");
    assert_refused(VIEWPORT.unproject([9.0, 9.0, 1.0], &projection, view, view), "infinity");
    assert_refused(
        VIEWPORT.unproject([9.0, 9.0, 0.5], &projection, view, Affine3::ZERO),
        "world matrix is singular",
    );
}

#[test]
fn a_dragged_point_stays_under_the_cursor() {
    let mut random = Random(4);
    for _ in 0..200 {
        let (camera, cursor) = (Eye::random(&mut random).camera, Eye::cursor(&mut random, 0.0));
        // Some are beyond the far plane.
        let (ray, slant) = (camera.ray(cursor), random.direction() * 0.9);
        let point = ray.at(random.between(0.1, 30.0));
        let across = ray.direction().cross(slant).normalize();
        let plane = Plane::new(point, ray.direction() + slant).unwrap();
        assert_near(camera.point_on_plane(cursor, &plane).unwrap(), point, 1e-3);

        // An axis that passes the ray at that point, half a unit away.
        let (along, passing) =
            (across.cross(ray.direction()) + ray.direction() * slant.x, point + across * 0.5);
        let axis = Ray::new(passing + along * random.between(-5.0, 5.0), along).unwrap();
        assert_near(camera.point_on_axis(cursor, &axis).unwrap(), passing, 1e-3);
    }
}

#[test]
fn dragging_gives_no_point_when_parallel_or_behind() {
    let camera = straight_ahead(Viewport::new(100.0, 100.0));
    let floor = Plane::new(Vec3::NEG_Y * 2.0, Vec3::Y).unwrap();
    assert_near(camera.point_on_plane([50.0, 75.0], &floor).unwrap(), [0.0, -2.0, -4.0], 1e-5);
    for y in [50.0, 50.01, 25.0, f32::NAN] {
        assert_eq!(camera.point_on_plane([50.0, y], &floor), None);
    }
    assert_eq!(camera.point_on_axis([50.0, 50.0], &Ray::new(Vec3::X, Vec3::Z).unwrap()), None);
    assert_eq!(camera.point_on_axis([50.0, 50.0], &Ray::new(Vec3::Z, Vec3::X).unwrap()), None);
}
