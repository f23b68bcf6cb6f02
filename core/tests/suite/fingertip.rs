//! Picking with a radius, and snapping.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::f32::consts::FRAC_PI_2;

use glam::{Affine3, Vec2, Vec3};
use raypick_core::{Baker, Sphere};
use raypick_core::{Camera, Fingertip, Hit, InputTransform, Layout, Plane, Query, Snap, Viewport};
use raypick_testkit::{Mesh, Random};

use crate::support::eye::{Eye, from_above, offset_to, section};
use crate::support::reference::{Line, PartKey, Reference, part_of};
use crate::support::rig::solid_transform;
use crate::support::stage::Stage;
use crate::support::*;

/// In pixels: offsets are compared in steps of 1/64.
const TOLERANCE: f64 = 0.02;

/// Whether something is well in front of a point, unless that is in doubt.
fn is_occluded(
    reference: &Reference,
    eye: &Eye,
    point: glam::DVec3,
    planes: &[Plane],
) -> Option<bool> {
    let sight = eye.sight(eye.project(point));
    let before = Line { end: sight.origin.distance(point) - 0.002, ..sight };
    let crossings = reference.cross(&before, planes)?;
    let is_clear = |it: &reference::Crossing<'_>| {
        (before.end - it.distance) * reference.slack / it.doubt > 0.005
    };
    (crossings.is_empty() || crossings.iter().any(is_clear)).then_some(!crossings.is_empty())
}

#[test]
fn a_touch_is_the_nearest_visible_point_and_each_part_is_listed_once() {
    let (mut random, mut direct, mut nearby, mut missed) = (Random(1), 0, 0, 0);
    let [mut at_the_rim, mut barely_occluded] = <[CloseCalls; 2]>::default();
    for (round, layout) in LAYOUTS.repeat(effort(24)).into_iter().enumerate() {
        let (stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let planes = &section(&mut random, round);
        let reference = stage.as_stored();
        let outlines: Vec<_> =
            reference.faces.iter().map(|face| (face.part, eye.outline(face, planes))).collect();
        for _ in 0..40 {
            let radius = random.between(0.0, 7.0);
            let cursor = Eye::cursor(&mut random, radius);
            let mut offsets = BTreeMap::<PartKey, f64>::new();
            for (part, outline) in &outlines {
                let least = offsets.entry(*part).or_insert(f64::INFINITY);
                *least = least.min(offset_to(outline, cursor.as_dvec2()));
            }
            let is_at_the_rim = |offset: &f64| (offset - f64::from(radius)).abs() < TOLERANCE;
            if at_the_rim.count(offsets.values().any(is_at_the_rim)) {
                continue;
            }
            offsets.retain(|_, offset| *offset < radius.into());

            let query = Query::new(Fingertip::new(&eye.camera, cursor, radius).unwrap())
                .clip_planes(planes);
            let (touch, all) = (
                stage.scene.touch(query),
                stage.scene.touch_all(query, &mut [Hit::EMPTY; 64]).to_vec(),
            );
            assert_eq!((all.len(), touch.as_ref()), (offsets.len(), all.first()));
            assert!(all.is_sorted_by(|a, b| f64::from(a.offset - b.offset) < TOLERANCE));
            for hit in &all {
                assert_close(
                    hit.offset,
                    offsets.remove(&part_of(hit)).expect("listed once"),
                    TOLERANCE,
                );
                assert_close(
                    hit.offset,
                    eye.project(hit.point.as_dvec3()).distance(cursor.as_dvec2()),
                    TOLERANCE,
                );
                reference.face_of(hit).assert_holds(hit, reference.slack);
            }
            match touch {
                None => missed += 1,
                Some(hit) if hit.offset > 0.0 => {
                    let occluded = is_occluded(&reference, &eye, hit.point.as_dvec3(), planes);
                    assert_ne!(barely_occluded.judged(occluded), Some(true), "{hit:?}");
                    nearby += 1;
                }
                Some(_) => {
                    assert_eq!(
                        touch,
                        stage.scene.pick(Query::new(eye.camera.ray(cursor)).clip_planes(planes))
                    );
                    direct += 1;
                }
            }
        }
    }
    assert!(direct.min(nearby).min(missed) > 4 * effort(16), "{direct}, {nearby}, {missed}");
    at_the_rim.assert_at_most_percent(3);
    barely_occluded.assert_at_most_percent(25);
}

#[test]
fn a_snap_finds_the_nearest_visible_vertex() {
    let (mut random, mut snapped) = (Random(2), 0);
    let [mut rivals, mut winners] = <[CloseCalls; 2]>::default();
    for layout in LAYOUTS.repeat(effort(8)) {
        let (stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let reference = stage.as_stored();
        let corners =
            reference.faces.iter().filter(|face| face.width() > 1e-4).flat_map(|face| face.corners);
        let seen: Vec<_> = corners
            .filter(|p| eye.room(*p).iter().all(|room| *room > 1e-3))
            .map(|p| (p, eye.project(p)))
            .collect();
        for _ in 0..20 {
            let cursor = Eye::cursor(&mut random, 3.0);
            let finger = Fingertip::new(&eye.camera, cursor, 3.0).unwrap();
            let hit = stage.scene.touch(finger.snap(Snap::Vertex));
            let vertex = hit.filter(|hit| hit.barycentric.max_element() == 1.0);
            let beaten = vertex.map_or(3.0, |hit| hit.offset.into()) - TOLERANCE;
            for (point, _) in seen.iter().filter(|(_, at)| at.distance(cursor.as_dvec2()) < beaten)
            {
                let occluded = is_occluded(&reference, &eye, *point, &[]);
                assert_ne!(rivals.judged(occluded), Some(false), "{point} beats {hit:?}");
            }
            if hit != stage.scene.touch(finger) {
                let occluded = is_occluded(&reference, &eye, vertex.unwrap().point.as_dvec3(), &[]);
                assert_ne!(winners.judged(occluded), Some(true), "{hit:?}");
                snapped += 1;
            }
        }
    }
    assert!(snapped > 4 * effort(8), "{snapped}");
    rivals.assert_at_most_percent(28);
    winners.assert_at_most_percent(22);
}

#[test]
fn snapping_prefers_a_vertex_then_an_edge_then_the_surface() {
    // The small square is hidden under the large one, and its corners are nearer to each cursor.
    let squares = [scale(4.0, 4.0, 1.0), shift(2.7, -2.7, -1.0)];
    for layout in LAYOUTS {
        let (camera, scene) = (from_above(), scene_of(model_of(&square(), layout), &squares));
        let touch = |cursor: [f32; 2], snap| {
            scene.touch(Fingertip::new(&camera, cursor, 6.0).unwrap().snap(snap)).unwrap()
        };
        let (corner, side, middle) = ([87.0, 86.0], [87.0, 68.0], [68.0, 68.0]);
        for (cursor, snap, point, zeros) in [
            (corner, Snap::Vertex, [4.0, -4.0, 0.0], 2),
            (corner, Snap::VertexOrEdge, [4.0, -4.0, 0.0], 2),
            (corner, Snap::Edge, [4.0, -3.6, 0.0], 1),
            (side, Snap::VertexOrEdge, [4.0, -1.8, 0.0], 1),
            (side, Snap::Vertex, [3.7, -1.8, 0.0], 0),
            (middle, Snap::VertexOrEdge, [1.8, -1.8, 0.0], 0),
        ] {
            let hit = touch(cursor, snap);
            assert_near(hit.point, point, 1e-4);
            assert_eq!(hit.barycentric.cmpeq(Vec3::ZERO).bitmask().count_ones(), zeros);
            assert_close(hit.offset, camera.project(point).unwrap().distance(cursor.into()), 1e-3);
        }
    }
}

#[test]
fn a_snap_does_not_see_through_a_panel_however_deep_the_view() {
    for (layout, depth) in LAYOUTS.into_iter().flat_map(|it| [(it, 10.0), (it, 1e3), (it, 1e4)]) {
        let view = shift(0.0, 0.0, -5.0);
        let camera = Camera::orthographic(Viewport::new(100.0, 100.0), view, 10.0, -depth, depth);
        let finger = Fingertip::new(camera.as_ref().unwrap(), [62.0, 43.0], 6.0).unwrap();
        for (z, point) in [(-0.002, [1.2, 0.7, 0.0]), (0.0, [1.0, 1.0, 0.0])] {
            let places = [scale(4.0, 3.0, 1.0), shift(0.0, 0.0, z)];
            let hit =
                scene_of(model_of(&square(), layout), &places).touch(finger.snap(Snap::Vertex));
            assert_near(hit.unwrap().point, point, 1e-3);
        }
    }
}

#[test]
fn a_vast_floor_does_not_make_the_rest_of_its_mesh_see_through() {
    let floor = [[-1e6, -1e6, -3.0], [1e6, -1e6, -3.0], [0.0, 1e6, -3.0]];
    let pin = [[1.0, 1.0, -0.02], [0.0, 1.0, -0.02], [1.0, 0.0, -0.02]];
    let panel = [[-4.0, -4.0, 0.0], [9.0, -4.0, 0.0], [-4.0, 12.0, 0.0]];
    let model = model_of(&soup([floor, pin, panel].map(|it| it.map(Vec3::from))), Layout::Fast);
    let camera = from_above();
    let finger = Fingertip::new(&camera, [62.0, 43.0], 6.0).unwrap().snap(Snap::VertexOrEdge);
    let hit = scene_of(model, &[Affine3::IDENTITY]).touch(finger);
    assert_near(hit.unwrap().point, [1.2, 0.7, 0.0], 1e-3);
}

/// With a filter, the first two dozen occluded candidates each get their ray.
#[test]
fn known_occluders_never_change_a_snap() {
    let (mut random, mut on_dense, mut elsewhere) = (Random(3), 0, 0);
    let dense = Mesh::blob(effort(4000));
    for (round, layout) in LAYOUTS.repeat(effort(9)).into_iter().enumerate() {
        let (mut stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let id = stage.scene.insert(model_of(&dense, layout), scale(1.5, 1.5, 1.5)).unwrap();
        for _ in 0..3 {
            let place = solid_transform(&mut random, 2.0) * scale(2.5, 2.5, 1.0);
            stage.scene.insert(model_of(&square(), layout), place).unwrap();
        }
        let planes = &section(&mut random, round);
        for snap in [Snap::Vertex, Snap::Edge, Snap::VertexOrEdge].repeat(8) {
            let finger = Fingertip::new(&eye.camera, Eye::cursor(&mut random, 14.0), 6.0).unwrap();
            let query = Query::new(finger.snap(snap)).clip_planes(planes);
            let query = if round % 4 == 3 { query.cull_back() } else { query };
            let hit = stage.scene.touch(query);
            assert_eq!(hit, stage.scene.touch(query.filter(&|_| true)));
            on_dense += usize::from(hit.is_some_and(|hit| hit.instance == id));
            elsewhere += usize::from(hit.is_some_and(|hit| hit.instance != id));
        }
    }
    assert!(on_dense.min(elsewhere) > effort(9), "{on_dense}, {elsewhere}");
}

#[test]
fn a_snap_follows_an_edge_to_where_it_comes_into_view() {
    // The ramp's right edge runs down the screen at x = 70, and rises through z = 0 at y = 50.
    let ramp = soup([[[2.0, -3.0, -3.0], [2.0, 3.0, 3.0], [-9.0, 0.0, 0.0]].map(Vec3::from)]);
    let (camera, cut) = (from_above(), [Plane::new([0.0, 0.0, 4.0], [0.0, -1.0, -1e3]).unwrap()]);
    for (layout, height, planes) in
        LAYOUTS.into_iter().flat_map(|it| [(it, 0.0, &[][..]), (it, 4.0, &cut)])
    {
        let floor = shift(-3.0, 0.0, height) * scale(9.0, 9.0, 1.0);
        let mut scene = scene_of(model_of(&square(), layout), &[floor]);
        scene.insert(model_of(&ramp, layout), Affine3::IDENTITY).unwrap();
        let finger = Fingertip::new(&camera, [73.0, 54.0], 6.0).unwrap().snap(Snap::Edge);
        let hit = scene.touch(Query::new(finger).clip_planes(planes)).unwrap();
        assert_near(hit.point, [2.0, 0.0, 0.0], 0.005);
        assert_close(hit.offset, 5.0, 0.05);
    }
}

#[test]
fn a_filter_is_not_asked_about_each_vertex_behind_a_panel_but_its_holes_are_seen_through() {
    let dense = (0..7).fold(square(), |mesh, _| mesh.divided());
    let mut scene = scene_of(
        model_of(&square(), Layout::Fast),
        &[shift(-2.0, 2.0, 1.0) * scale(4.0, 4.0, 1.0)],
    );
    scene.insert(model_of(&dense, Layout::Fast), Affine3::IDENTITY).unwrap();
    let (camera, calls) = (from_above(), Cell::new(0));
    // The panel's diagonal is far away. Some 13,000 vertices are under the finger.
    let finger = Fingertip::new(&camera, [50.0, 50.0], 10.0).unwrap().snap(Snap::Vertex);
    let touch_with_hole = |radius: f32| {
        let filter = |hit: &Hit| {
            calls.set(calls.get() + 1);
            hit.point.distance(Vec3::new(0.5, 0.0, 1.0)) >= radius
        };
        scene.touch(Query::new(finger).filter(&filter)).unwrap()
    };
    assert_near(touch_with_hole(0.0).point, [0.0, 0.0, 1.0], 1e-5);
    assert!(calls.get() < 3000, "{calls:?}");
    assert_near(touch_with_hole(0.07).point, [0.4375, 0.0, 0.0], 1e-5);
    // A pinhole lies between the samples.
    assert_near(touch_with_hole(0.001).point, [0.0, 0.0, 1.0], 1e-5);
}

#[test]
fn a_snap_follows_an_edge_to_what_a_filter_leaves() {
    let (camera, model) = (from_above(), model_of(&square(), Layout::Fast));
    let finger = Fingertip::new(&camera, [88.0, 50.0], 8.0).unwrap().snap(Snap::Edge);
    let upper = |hit: &Hit| hit.point.y > 0.4;
    let hit = scene_of(model, &[scale(4.0, 4.0, 1.0)]).touch(Query::new(finger).filter(&upper));
    assert_near(hit.unwrap().point, [4.0, 0.45, 0.0], 0.05);
}

#[test]
fn a_spheres_silhouette_is_found_to_a_fraction_of_a_pixel() {
    let model = baked(Baker::new(&[Mesh::icosphere(1).data()]).spheres_only());
    let size = Viewport::new(800.0, 800.0);
    let camera = Camera::perspective(size, Affine3::IDENTITY, FRAC_PI_2, 0.01, 1e4).unwrap();
    for (aside, depth) in [(0.0, 1.7), (1.0, 4.0), (-500.0, 900.0)] {
        let scene = scene_of(model, &[shift(aside, 0.0, -depth)]);
        let sphere = scene.instances().flat_map(|it| it.parts()).flat_map(|it| it.spheres()).next();
        let Sphere { center, radius } = sphere.unwrap();
        let angle = center.x.atan2(-center.z) + (radius / center.length()).asin();
        let cursor = [400.0 + 400.0 * angle.tan() + 3.0, camera.project(center).unwrap().y];
        let touch = |radius| scene.touch(Fingertip::new(&camera, cursor, radius).unwrap());
        let hit = touch(12.0).unwrap();
        assert_close(hit.offset, 3.0, TOLERANCE);
        assert_near(hit.point, center + hit.normal * radius, 1e-3);
        assert_eq!((hit.triangle, touch(2.9)), (None, None));
    }
}

#[test]
fn a_hair_thin_wire_is_found_at_any_depth() {
    let camera = Camera::perspective(
        Viewport::new(200.0, 200.0),
        Affine3::IDENTITY,
        90_f32.to_radians(),
        0.01,
        f32::INFINITY,
    )
    .unwrap();
    for depth in [0.02, 1.0, 300.0, 1e5] {
        // Down the screen at x = 107.
        let wire = [shift(0.07 * depth, 0.0, -depth) * scale(1e-6, depth, 1e-6)];
        let scene = scene_of(model_of(&Mesh::cube(), Layout::Fast), &wire);
        let touch = |radius| scene.touch(Fingertip::new(&camera, [100.0, 83.3], radius).unwrap());
        assert_close(touch(7.1).unwrap().offset, 7.0, TOLERANCE);
        assert_near(touch(25.0).unwrap().point / depth, [0.07, 0.167, -1.0], 1e-3);
        assert_eq!([touch(6.9), touch(0.0)], [None; 2]);
    }
}

#[test]
fn of_two_edges_in_line_the_one_in_front_wins() {
    let (camera, model) = (from_above(), model_of(&square(), Layout::Fast));
    let scene = scene_of(model, &[-2.0, 3.0, 1.0].map(|z| shift(0.0, 0.0, z)));
    let finger = Fingertip::new(&camera, [64.0, 52.0], 9.0).unwrap();
    assert_near(scene.touch(finger).unwrap().point, [1.0, -0.2, 3.0], 1e-5);
    let mut buffer = [Hit::EMPTY; 2];
    let hits = scene.touch_all(finger, &mut buffer);
    assert!(hits.overflowed() && hits.iter().map(|hit| hit.instance.index()).eq([1, 2]));
    let not_the_top = |hit: &Hit| hit.point.z < 2.0;
    assert_eq!(scene.touch(Query::new(finger).filter(&not_the_top)).unwrap().instance.index(), 2);
    assert_eq!(scene.touch(Query::new(finger).layers(2)), None);
}

#[test]
fn a_finger_reaches_nothing_outside_the_viewport_and_its_radius_is_in_screen_pixels() {
    let camera = from_above().with_input(InputTransform::dpi_scale(2.0)).unwrap();
    // The first is just off the right edge, and the second ends 6 pixels to the left of it.
    let scene =
        scene_of(model_of(&square(), Layout::Fast), &[shift(6.05, 0.0, 0.0), shift(3.4, 0.0, 0.0)]);
    for (x, offset) in [(49.5, 5.0), (51.0, 8.0)] {
        let hit = scene.touch(Fingertip::new(&camera, [x, 25.0], 9.0).unwrap()).unwrap();
        assert_eq!(hit.instance.index(), 1);
        assert_close(hit.offset, offset, 1e-4);
    }
}

#[test]
fn a_bad_radius_or_cursor_is_refused() {
    for radius in [-0.1, f32::NAN, f32::INFINITY] {
        assert_refused(Fingertip::new(&from_above(), Vec2::ZERO, radius), "radius");
    }
    assert_refused(Fingertip::new(&from_above(), Vec2::NAN, 1.0), "cursor");
}

#[test]
fn an_edge_that_passes_the_eye_is_touched_where_it_is_seen() {
    let camera =
        Camera::perspective(Viewport::new(2000.0, 2000.0), Affine3::IDENTITY, 1.5, 1e-3, 1e4)
            .unwrap();
    let [behind, ahead] = [Vec3::new(3.0, -2.0, 40.0), Vec3::new(3.0, -2.0, -90.0)];
    let (aside, mut random) = (Vec3::new(60.0, -2.0, 0.0), Random(9));
    for corners in [[behind, ahead, aside], [ahead, behind, aside]] {
        let scene = scene_of(model_of(&soup([corners]), LAYOUTS[0]), &[Affine3::IDENTITY]);
        for _ in 0..20 {
            let on_edge = camera.project(behind.with_z(random.between(-60.0, -5.0))).unwrap();
            let cursor = on_edge + Vec2::new(-2.0, 3.0).normalize() * 5.0;
            let finger = Fingertip::new(&camera, cursor, 8.0).unwrap();
            for hit in [finger, finger.snap(Snap::Edge)].map(|it| scene.touch(it).unwrap()) {
                assert_close(hit.offset, 5.0, 0.01);
                assert_close(camera.project(hit.point).unwrap().distance(on_edge), 0.0, 0.01);
            }
        }
    }
}

/// Its nearest point rounds to the rim. Every build must give it the same chance.
#[test]
fn a_long_triangle_is_not_ruled_out_by_its_box() {
    let view = shift(0.0, 0.0, -10.0);
    let camera = Camera::orthographic(Viewport::new(64.0, 64.0), view, 64.0, 0.0, 20.0).unwrap();
    let corners = [[10.00001, 0.0, 0.0], [1000.0, 300.0, 0.0], [1000.0, -300.0, 0.0]];
    let scene =
        scene_of(model_of(&soup([corners.map(Vec3::from)]), Layout::Fast), &[Affine3::IDENTITY]);
    let hit = scene.touch(Fingertip::new(&camera, [32.0; 2], 10.0).unwrap());
    assert_eq!(hit.map(|hit| hit.offset), Some(10.0));
}
