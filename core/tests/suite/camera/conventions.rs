//! What docs/conventions.md says of raypick, beside other libraries.

use raypick_core::{Aabb, IdPixel, NodeId, Query, Raster, Side, Sphere, Triangle};

use super::*;

/// With near and far planes at 1 and 10, and a square view of 90°.
fn camera_of(depth_row: [f32; 2], viewport: Viewport, clip_space: ClipSpace) -> Camera {
    let [slope, offset] = depth_row;
    let matrix = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * slope - Vec4::W, Vec4::Z * offset);
    let projection = Projection::from_matrix(matrix, clip_space).unwrap();
    Camera::new(viewport, Affine3::IDENTITY, projection).unwrap()
}

#[test]
fn each_depth_mode_of_three_js_has_its_clip_space() {
    for (depth_row, clip_space) in [
        ([-11.0 / 9.0, -20.0 / 9.0], ClipSpace::OPENGL),
        ([-10.0 / 9.0, -10.0 / 9.0], ClipSpace::DIRECT3D),
        ([1.0 / 9.0, 10.0 / 9.0], ClipSpace::DIRECT3D.reversed()),
    ] {
        let ray = camera_of(depth_row, Viewport::new(2.0, 2.0), clip_space).ray([1.0, 1.0]);
        assert_near(ray.origin(), [0.0, 0.0, -1.0], 1e-6);
        assert_close(ray.end(), 9.0, 1e-4);
    }
}

#[test]
fn a_vulkan_viewport_of_negative_height_is_direct3d() {
    // A point that the matrix takes to y = 0.5, by Vulkan's formula for the framebuffer.
    let (point, row) = ([0.0, 1.0, -2.0], |y: f32, height: f32| y + height / 2.0 * (1.0 + 0.5));
    let viewport = Viewport::new(100.0, 100.0).with_origin(0.0, 20.0);
    for (clip_space, row) in
        [(ClipSpace::VULKAN, row(20.0, 100.0)), (ClipSpace::DIRECT3D, row(120.0, -100.0))]
    {
        let camera = camera_of([-10.0 / 9.0; 2], viewport, clip_space);
        assert_eq!(camera.project(point), Some(Vec2::new(50.0, row)));
    }
}

#[test]
fn a_whole_touch_plus_a_half_is_the_centre_of_the_pixel_that_lvgl_finds() {
    let (width, height) = (240.0, 320.0);
    for [x, y] in [[0.0, 0.0], [17.0, 5.0], [239.0, 319.0]] {
        let (from_right, from_bottom) = (width - 1.0 - x, height - 1.0 - y);
        // For LVGL's 0, 90, 180 and 270 degrees.
        for (rotation, pixel) in [
            (Rotation::Deg0, [x, y]),
            (Rotation::Deg270, [from_bottom, x]),
            (Rotation::Deg180, [from_right, from_bottom]),
            (Rotation::Deg90, [y, from_right]),
        ] {
            let input = InputTransform::panel(width, height, rotation);
            assert_eq!(input.apply([x + 0.5, y + 0.5]), Vec2::from(pixel) + 0.5);
            assert_eq!(input.apply([x, y]) == Vec2::from(pixel), rotation == Rotation::Deg0);
        }
    }
}

#[test]
fn without_the_half_a_turned_panels_first_row_is_off_the_screen() {
    let input = InputTransform::panel(4.0, 4.0, Rotation::Deg180);
    let camera = straight_ahead(Viewport::new(4.0, 4.0)).with_input(input).unwrap();
    let wall = shift(0.0, 0.0, -2.0) * scale(9.0, 9.0, 1.0);
    let (scene, mut pixels) =
        (scene_of(model_of(&square(), LAYOUTS[0]), &[wall]), [IdPixel::EMPTY; 16]);
    let ids = scene.draw_ids(Raster::new(&camera), &mut pixels).unwrap();
    assert_eq!([[1.0, 0.0], [1.5, 0.5]].map(|touch| ids.pick(touch).is_some()), [false, true]);
}

#[test]
fn a_front_is_anticlockwise_to_a_right_handed_camera_and_clockwise_to_a_left_handed_one() {
    for convention in Convention::all() {
        let camera = Camera::new(VIEWPORT, Affine3::IDENTITY, convention.projection()).unwrap();
        let clockwise = [[400.0, 100.0], [700.0, 100.0], [400.0, 400.0]];
        let [a, b, c] = clockwise.map(|pixel| convention.point(pixel.into(), 3.0));
        let left_handed = convention.forward > 0.0;
        for (corners, is_front) in [([a, b, c], left_handed), ([a, c, b], !left_handed)] {
            let scene = scene_of(model_of(&soup([corners]), LAYOUTS[0]), &[Affine3::IDENTITY]);
            let ray = camera.ray([450.0, 150.0]);
            let hit = scene.pick(ray).unwrap();
            assert_eq!(hit.side == Side::Front, is_front);
            assert_eq!(hit.normal.dot(ray.direction()) < 0.0, is_front);
            assert_eq!(scene.pick_any(Query::new(ray).cull_back()), is_front);
            assert!(Triangle { corners }.intersect(&ray).is_some());
        }
    }
}

#[test]
fn a_bone_is_set_in_model_space_and_read_in_the_world_as_a_parts_sphere_is() {
    let model = model_of(&square(), LAYOUTS[0]);
    let mut scene = scene_of(model, &[shift(10.0, 0.0, 0.0)]);
    let id = scene.instances().next().unwrap().id();
    scene.set_pose_buffer(id, pose_buffer(model)).unwrap();
    scene.pose(id, |pose| pose.set_in_model(NodeId(0), shift(0.0, 2.0, 0.0))).unwrap();
    let instance = scene.instance(id).unwrap();
    assert_eq!(instance.node_transform(NodeId(0)), Ok(shift(10.0, 2.0, 0.0)));
    let sphere = instance.parts().flat_map(|part| part.spheres()).next().unwrap();
    assert_near(sphere.center, [10.0, 2.0, 0.0], 1e-3);
}

#[test]
fn a_sheared_sphere_grows_by_more_than_the_longest_axis() {
    let shear = Affine3::from_cols(Vec3::X, Vec3::new(1.0, 1.0, 0.0), Vec3::Z, Vec3::ZERO);
    let golden_ratio = 1.618_034;
    let radius = Sphere::new(Vec3::ZERO, 1.0).transform(shear).unwrap().radius;
    assert!((golden_ratio..1.62).contains(&radius), "{radius}");
}

#[test]
fn a_ray_meets_a_solid_that_it_starts_in_at_once_and_misses_what_is_behind_or_along_it() {
    let ray = Ray::new([0.0, 0.0, 0.5], Vec3::Z).unwrap();
    assert_eq!(Sphere::new(Vec3::ZERO, 1.0).intersect(&ray), Some(0.0));
    assert_eq!(Aabb::new([-1.0; 3], [1.0; 3]).intersect(&ray), Some(0.0));
    assert_eq!(Sphere::new(Vec3::NEG_Z, 1.0).intersect(&ray), None);
    assert_eq!(Plane::new(Vec3::ZERO, Vec3::X).unwrap().intersect(&ray), None);
}

#[test]
fn a_pick_is_the_closest_visible_hit_on_any_layer() {
    let model = model_of(&square(), LAYOUTS[0]);
    let mut scene = scene_of(model, &[3.0, 2.0, 1.0].map(|z| shift(0.0, 0.0, z)));
    let ids: Vec<_> = scene.instances().map(|instance| instance.id()).collect();
    scene.set_visible(ids[0], false).and(scene.set_layers(ids[1], 1 << 31)).unwrap();
    assert_eq!(scene.pick(down(0.5, 0.25)).map(|hit| hit.instance), Some(ids[1]));

    let cube = model_of(&raypick_testkit::Mesh::cube(), LAYOUTS[0]);
    let hit = cube.pick_at(shift(0.0, 0.0, 2.0), down(0.5, 0.25)).unwrap();
    assert_eq!(hit.map(|hit| hit.distance), Some(7.0));
}
