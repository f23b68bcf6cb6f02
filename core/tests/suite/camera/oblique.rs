//! Near planes that are not square to the view, as reflections and portals have.

use raypick_core::{Fingertip, Hit, IdPixel, Query, Raster, Region, Snap};

use super::*;
use crate::support::stage::Stage;

/// A convention's matrix with another near plane. The planes are in view space, and positive on the
/// side that is seen.
pub(super) struct Oblique {
    pub(super) matrix: Mat4,
    near: Vec4,
    far: Vec4,
}

impl Oblique {
    /// As in Lengyel's "Oblique View Frustum Depth Projection and Clipping", the far plane moves
    /// too. The scale of `near` says how far off it is.
    pub(super) fn new(convention: &Convention, near: Vec4) -> Self {
        let ([first, last], mut rows) = (convention.depths, convention.matrix().transpose());
        rows.z_axis = rows.w_axis * first + near * (last - first);
        Self { matrix: rows.transpose(), near, far: rows.w_axis - near }
    }

    /// In perspective the plane may face any way, so many lines of sight miss it.
    pub(super) fn random(convention: &Convention, random: &mut Random) -> Self {
        let (ahead, slant) = (Vec3::Z * convention.forward, random.direction());
        let near = if convention.perspective {
            (slant + ahead * 0.2).extend(-random.between(0.3, 1.5)) * random.between(0.5, 2.0)
        } else {
            (ahead + slant * 0.95).extend(-random.between(-1.0, 3.0)) / 9.0
        };
        Self::new(convention, near)
    }

    fn camera(&self, convention: &Convention, view: Affine3) -> Camera {
        let projection = Projection::from_matrix(self.matrix, convention.clip_space).unwrap();
        Camera::new(VIEWPORT, view, projection).unwrap()
    }
}

fn height(plane: Vec4, point: Vec3) -> f32 {
    plane.truncate().dot(point) + plane.w
}

#[test]
fn a_ray_covers_what_is_seen_of_its_line_of_sight() {
    let (mut random, mut crossing, mut missing) = (Random(1), 0, 0);
    for convention in Convention::all().repeat(40) {
        let (oblique, pixel) = (Oblique::random(&convention, &mut random), any_pixel(&mut random));
        let camera = oblique.camera(&convention, Affine3::IDENTITY);
        let (ray, [eye, ahead]) =
            (camera.ray(pixel), [0.0, 1.0].map(|at| convention.point(pixel, at)));
        let rise = |plane| height(plane, ahead) - height(plane, eye);
        let crossing_of = |plane| eye + (ahead - eye) * (-height(plane, eye) / rise(plane));
        if rise(oblique.near) < -1e-5 {
            assert!(ray.is_empty());
            assert_refused(camera.try_ray(pixel), "misses the near plane");
            missing += 1;
        } else if rise(oblique.near) > 1e-2 {
            let start = crossing_of(oblique.near);
            assert_near(ray.origin(), start, 1e-3 * (1.0 + start.length()));
            assert_near(ray.direction(), (ahead - eye).normalize(), 1e-5);
            if rise(oblique.far) < -1e-2 {
                let end = crossing_of(oblique.far);
                assert_near(ray.at(ray.end()), end, 1e-3 * (1.0 + end.length()));
            } else if rise(oblique.far) > 1e-5 {
                assert_eq!(ray.end(), f32::INFINITY);
            }
            crossing += 1;
        }
    }
    assert!(crossing > 1000 && missing > 300, "{crossing} cross, {missing} miss");
}

#[test]
fn a_level_camera_sees_only_below_the_water() {
    for convention in Convention::all().into_iter().filter(|it| it.perspective) {
        // The horizon is 200 pixels down. Taking the shift out puts it through the middle.
        let mut oblique = Oblique::new(&convention, Vec4::new(0.0, -1.0, 0.0, -1.0));
        oblique.matrix.z_axis.y = 0.0;
        let camera = oblique.camera(&convention, Affine3::IDENTITY);
        let bank = shift(0.0, 0.0, 8.0 * convention.forward) * scale(50.0, 50.0, 1.0);
        let scene = scene_of(model_of(&square(), LAYOUTS[0]), &[bank]);
        let pick = |y| scene.pick(camera.ray(VIEWPORT.origin() + Vec2::new(200.0, y)));
        assert_near(pick(550.0).unwrap().point, [0.0, -4.0, 8.0 * convention.forward], 1e-4);
        assert_eq!([0.0, 300.0, 300.001, 362.0].map(pick), [None; 4]);
    }
}

#[test]
fn an_eye_on_or_past_the_near_plane_is_refused() {
    let mut random = Random(2);
    for convention in Convention::all().into_iter().filter(|it| it.perspective) {
        for height_of_eye in [0.0, 0.01, 3.0] {
            let matrix = Oblique::new(&convention, random.direction().extend(height_of_eye)).matrix;
            assert_refused(Projection::from_matrix(matrix, convention.clip_space), "oblique");
        }
    }
}

#[test]
fn every_query_finds_what_a_plain_camera_does_between_the_same_planes() {
    let (mut random, mut touched, mut unseen_centers, mut selected, mut drawn) =
        (Random(3), 0, 0, 0, 0);
    let conventions = Convention::all().into_iter().cycle().take(effort(48).max(24));
    for (convention, layout) in conventions.zip(LAYOUTS.repeat(24)) {
        let scene = Stage::random(&mut random, layout).scene;
        // From among the models, so that some are behind the eye and past the near plane.
        let view = look_at(random.direction() * 3.0, random.in_cube(1.0), Vec3::Y).unwrap();
        let view = scale(1.0, 1.0, -convention.forward) * view;
        let oblique = Oblique::random(&convention, &mut random);
        let camera = oblique.camera(&convention, view);
        let square_on = if convention.perspective {
            Vec4::new(0.0, 0.0, convention.forward, -0.01)
        } else {
            Vec4::new(0.0, 0.0, convention.forward, 20.0) / 40.0
        };
        let plain = Oblique::new(&convention, square_on).camera(&convention, view);
        let planes = [oblique.near, oblique.far].map(|plane| {
            let (normal, to_world) = (plane.truncate(), view.inverse());
            let point = to_world.transform_point3(normal * (-plane.w / normal.length_squared()));
            Plane::new(point, to_world.transform_vector3(normal)).unwrap()
        });
        let assert_same = |found: Option<Hit>, expected: Option<Hit>| {
            assert_eq!(found.is_some(), expected.is_some(), "{found:?} {expected:?}");
            if let (Some(found), Some(expected)) = (found, expected) {
                assert_close(found.offset, expected.offset, 0.05);
                assert_near(found.point, expected.point, 5e-3);
            }
        };

        for _ in 0..30 {
            let cursor = any_pixel(&mut random).floor() + 0.5;
            let hit = scene.pick(Query::new(plain.ray(cursor)).clip_planes(&planes));
            assert_same(scene.pick(camera.ray(cursor)), hit);

            let window = Raster::new(&camera).window(cursor.x as u32, cursor.y as u32, 1, 1);
            assert_same(scene.draw_ids(window, &mut [IdPixel::EMPTY]).unwrap().pick(cursor), hit);
            drawn += usize::from(hit.is_some());

            let fingers = [&camera, &plain].map(|it| Fingertip::new(it, cursor, 150.0).unwrap());
            for [finger, twin] in [fingers, fingers.map(|it| it.snap(Snap::Vertex))] {
                let hit = scene.touch(finger);
                assert_same(hit, scene.touch(Query::new(twin).clip_planes(&planes)));
                touched += usize::from(hit.is_some_and(|hit| hit.offset > 0.0));
                unseen_centers += usize::from(hit.is_some() && camera.ray(cursor).is_empty());
            }

            let corner = any_pixel(&mut random);
            let regions =
                [&camera, &plain].map(|it| Region::rectangle(it, cursor, corner).unwrap());
            for [region, twin] in [regions, regions.map(Region::crossing)] {
                let [found, expected] = [Query::new(region), Query::new(twin).clip_planes(&planes)]
                    .map(|query| {
                        let mut parts = Vec::new();
                        scene.select(query, |instance, part| parts.push((instance, part.id())));
                        parts.sort();
                        parts
                    });
                assert_eq!(found, expected);
                selected += found.len();
            }
        }
    }
    let counts = [touched, unseen_centers, selected, drawn];
    assert!(
        counts.iter().zip([100, 1, 100, 50]).all(|(count, least)| *count >= least),
        "{counts:?}"
    );
}
