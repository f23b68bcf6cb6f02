//! The ID buffer and its rasteriser.

use glam::{Affine3, DVec2, Vec3};
use raypick_core::{Camera, Error, IdPixel, InputTransform, Plane, Query, Raster, Side, Triangle};
use raypick_core::{Hit, Viewport, id_color};
use raypick_testkit::{Mesh, Random};

use crate::support::eye::{Eye, HEIGHT, WIDTH};
use crate::support::stage::Stage;
use crate::support::*;

/// One unit of x and y is one pixel, with y down.
fn flat_camera(width: f32, height: f32) -> Camera {
    let view = shift(-width / 2.0, height / 2.0, -5.0) * scale(1.0, -1.0, 1.0);
    Camera::orthographic(Viewport::new(width, height), view, height, 1.0, 9.0).unwrap()
}

#[test]
fn each_pixel_shows_what_a_ray_through_its_centre_hits() {
    let (mut random, mut shown, mut cut) = (Random(1), 0, 0);
    let mut grazing = CloseCalls::default();
    let odd = |hit: &Hit| hit.triangle.is_some_and(|triangle| triangle % 2 == 1);
    for (round, layout) in LAYOUTS.repeat(effort(16)).into_iter().enumerate() {
        let (stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let (reference, ruled) = (stage.as_stored(), round % 3 == 2);
        let planes = [Plane::new(random.in_cube(1.0), random.direction()).unwrap()];
        let planes = if ruled { &planes[..] } else { &[] };
        let query = Query::new(Raster::new(&eye.camera)).clip_planes(planes);
        let mut pixels = vec![IdPixel::EMPTY; (WIDTH * HEIGHT) as usize];
        let ids = stage
            .scene
            .draw_ids(if ruled { query.cull_back().filter(&odd) } else { query }, &mut pixels)
            .unwrap();
        cut += reference
            .faces
            .iter()
            .filter(|face| {
                face.corners.map(|p| eye.room(p)[0] > 0.0).windows(2).any(|w| w[0] != w[1])
            })
            .count();

        for cursor in (0..300).map(|_| Eye::cursor(&mut random, 0.001)) {
            let center = cursor.floor().as_dvec2() + DVec2::splat(0.5);
            let crossings = reference.cross(&eye.sight(center), planes);
            let Some(mut crossings) = grazing.judged(crossings) else { continue };
            crossings.retain(|it| !ruled || (it.side == Side::Front && it.face.triangle % 2 == 1));
            let hit = ids.pick(cursor);
            assert_eq!(
                ids.ids(cursor.x as u32, cursor.y as u32),
                hit.map(|hit| (hit.instance, hit.part))
            );
            assert_eq!(hit.is_some(), !crossings.is_empty(), "{hit:?} {crossings:?}");
            if let Some(hit) = hit {
                let crossing = crossings.iter().find(|it| it.face.is(&hit)).expect("it is crossed");
                crossing.assert_matches(&hit, reference.slack);
                assert_close(
                    crossing.distance,
                    crossings[0].distance,
                    crossing.doubt + crossings[0].doubt,
                );
                shown += 1;
            }
        }
    }
    assert!(shown > 80 * effort(16) && cut > 20 * effort(16), "{shown} shown, {cut} cut");
    grazing.assert_at_most_percent(1);
}

#[test]
fn a_pixel_of_a_long_thin_pipe_is_as_accurate_as_its_corners() {
    let (mut random, mut shown) = (Random(4), 0);
    for _ in 0..effort(40) {
        let turn = random.rotation();
        let pipe = Mesh::cube().map(|p| turn * (p * Vec3::new(0.005, 25.0, 0.005)));
        let scene = scene_of(model_of(&pipe, LAYOUTS[0]), &[Affine3::IDENTITY]);
        let (eye, mut pixels) = (
            Eye::around(&mut random, Vec3::ZERO, 0.02),
            [IdPixel::EMPTY; (WIDTH * HEIGHT) as usize],
        );
        let ids = scene.draw_ids(Raster::new(&eye.camera), &mut pixels).unwrap();
        for center in (0..400).map(|_| Eye::cursor(&mut random, 0.001).floor() + 0.5) {
            let Some(hit) = ids.pick(center) else { continue };
            assert_near(hit.point, eye.camera.ray(center).at(hit.distance), 4e-5);
            shown += 1;
        }
    }
    assert!(shown > 4 * effort(40), "{shown}");
}

#[test]
fn a_window_of_any_size_is_a_piece_of_the_whole_picture() {
    let (mut random, mut shown) = (Random(2), 0);
    for layout in LAYOUTS.repeat(effort(8)) {
        let (stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let (raster, mut whole) =
            (Raster::new(&eye.camera), vec![IdPixel::EMPTY; (WIDTH * HEIGHT) as usize]);
        stage.scene.draw_ids(raster, &mut whole).unwrap();
        // It starts dirty, and is never cleared here.
        let mut pixels = whole.clone();
        for (width, height) in [(1, 1), (1, 1), (1, 9), (23, 1), (9, 7)].repeat(8) {
            let [left, top] =
                [WIDTH - width, HEIGHT - height].map(|room| random.below(room as usize + 1) as u32);
            let pixels = &mut pixels[..(width * height) as usize];
            let ids =
                stage.scene.draw_ids(raster.window(left, top, width, height), pixels).unwrap();
            assert_eq!(
                [
                    ids.ids(left + width, top),
                    ids.ids(left.wrapping_sub(1), top),
                    ids.ids(left, top + height)
                ],
                [None; 3]
            );
            for (pixel, index) in pixels.iter().zip(0..) {
                assert_eq!(
                    *pixel,
                    whole[((top + index / width) * WIDTH + left + index % width) as usize]
                );
                shown += usize::from(*pixel != IdPixel::EMPTY);
            }
        }
    }
    assert!(shown > 100 * effort(8), "{shown}");
}

#[test]
fn pixel_centres_on_an_edge_follow_the_top_left_rule() {
    let camera = flat_camera(8.0, 8.0);
    let [a, b, c, d] = [[1.5, 0.5], [5.5, 0.5], [5.5, 4.5], [1.5, 4.5]].map(|[x, y]| [x, y, 0.0]);
    let either_way = [[[a, b, c], [a, c, d]], [[c, b, a], [d, c, a]]];
    for halves in either_way {
        let mut picture = [*b"........"; 5];
        for (corners, mark) in halves.into_iter().zip(*b"#o") {
            let triangle = Triangle { corners: corners.map(Vec3::from) };
            Raster::new(&camera).draw(&triangle, |at| {
                assert_eq!(
                    std::mem::replace(&mut picture[at.y as usize][at.x as usize], mark),
                    b'.'
                );
                assert_eq!((at.index as u32, at.depth), (8 * at.y + at.x, 4.0));
            });
        }
        #[rustfmt::skip]
        assert_eq!(picture.each_ref().map(|row| str::from_utf8(row).unwrap()), [
            ".####...",
            ".o###...",
            ".oo##...",
            ".ooo#...",
            "........",
        ]);
    }
}

#[test]
fn a_closed_surface_around_the_eye_covers_each_pixel_once() {
    let mut random = Random(3);
    let camera =
        Camera::perspective(Viewport::new(33.0, 33.0), Affine3::IDENTITY, 2.5, 0.01, 9.0).unwrap();
    // Unturned, their edges run through pixel centres. The near plane and the eye's cut many faces.
    for mesh in [Mesh::cube(), Mesh::cube().divided(), Mesh::icosphere(2)] {
        for turn in [glam::Mat3::IDENTITY, random.rotation(), random.rotation()] {
            let mut counts = [0; 33 * 33];
            for triangle in mesh.clone().map(|p| turn * p).triangles() {
                Raster::new(&camera).draw(&triangle, |at| counts[at.index] += 1);
            }
            assert_eq!(counts, [1; 33 * 33]);
        }
    }
}

#[test]
fn a_cursor_is_taken_through_the_input_transform_to_an_offset_viewport() {
    let viewport = Viewport::new(4.0, 2.0).with_origin(10.0, 20.0);
    let camera = Camera::orthographic(viewport, shift(0.0, 0.0, -5.0), 2.0, 1.0, 9.0).unwrap();
    let camera = camera.with_input(InputTransform::dpi_scale(2.0)).unwrap();
    let (scene, mut pixels) =
        (scene_of(model_of(&square(), LAYOUTS[0]), &[Affine3::IDENTITY]), [IdPixel::EMPTY; 8]);
    let ids = scene.draw_ids(Raster::new(&camera), &mut pixels).unwrap();
    assert_near(ids.pick([5.6, 10.1]).unwrap().point, [-0.5, 0.5, 0.0], 1e-6);
    assert_eq!(
        [[5.1, 10.1], [11.2, 20.2], [-1.0, 10.1], [f32::NAN; 2]].map(|at| ids.pick(at)),
        [None; 4]
    );
}

#[test]
fn a_buffer_of_the_wrong_size_is_refused() {
    let (camera, scene) = (flat_camera(4.0, 3.0), scene_of(model_of(&square(), LAYOUTS[0]), &[]));
    for given in [0, 11, 13] {
        let refusal = scene.draw_ids(Raster::new(&camera), &mut vec![IdPixel::EMPTY; given]).err();
        assert_eq!(refusal, Some(Error::BufferSize { needed: 12, given }));
    }
    assert_refused(
        scene.draw_ids(Raster::new(&camera).window(9, 9, u32::MAX, u32::MAX), &mut []),
        "are needed",
    );
}

#[test]
fn ids_survive_as_colours() {
    for id in (0..0xff_ffff).step_by(4099).chain([0xff_fffe]) {
        assert_eq!(id_color::to_rgb888(id).map(id_color::from_rgb888), Ok(Some(id)));
    }
    for id in 0..0xffff {
        // As a GPU would round what the shader writes.
        let channels = id_color::rgb565_channels(id_color::to_rgb565(id).unwrap());
        let [red, green, blue] = (Vec3::from(channels) * Vec3::new(31.0, 63.0, 31.0) + 0.5)
            .to_array()
            .map(|it| it as u16);
        assert_eq!(id_color::from_rgb565(red << 11 | green << 5 | blue), Some(id));
    }
    assert_eq!([id_color::from_rgb888([0; 3]), id_color::from_rgb565(0)], [None; 2]);
    for (wide, narrow) in [(0xff_ffff, 0xffff), (u32::MAX, u32::MAX)] {
        assert_refused(id_color::to_rgb888(wide), "16,777,214");
        assert_refused(id_color::to_rgb565(narrow), "65,534");
    }
}
