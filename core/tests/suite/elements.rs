//! Selecting triangles, vertices and faces, and only what is visible.

use std::collections::BTreeSet;

use glam::{Affine3, DVec2, Vec2, Vec3};
use raypick_core::{
    Baker, Camera, Element, FixedScene, Hit, IdPixel, InputTransform, Layout, PartId,
};
use raypick_core::{Plane, Query, Raster, Region, Triangle};
use raypick_testkit::{Mesh, Random};

use crate::support::eye::{Eye, HEIGHT, WIDTH, cut, from_above, offset_to};
use crate::support::*;

type Scene = FixedScene<'static, 8>;
/// Instances and elements, by their indices.
type Set = BTreeSet<(usize, u32)>;

#[track_caller]
fn selected<'q>(scene: &Scene, query: impl Into<Query<'q, Region<'q>>>, element: Element) -> Set {
    let mut set = Set::new();
    let add = |id: raypick_core::InstanceId, _: &_, it: raypick_core::Selected| {
        assert_eq!(it.position.is_some(), element == Element::Vertex);
        assert!(set.insert((id.index(), it.index)));
    };
    scene.select_elements(query, element, add).unwrap();
    set
}

fn triangles(scene: &Scene) -> Vec<((usize, u32), Triangle)> {
    let parts = scene.instances().map(|it| (it.id().index(), it.part(PartId(0)).unwrap()));
    parts
        .flat_map(|(index, part)| part.triangles().map(move |(id, it)| ((index, id), it)))
        .collect()
}

fn pair_of(mesh: &Mesh, layout: Layout) -> Scene {
    let model = baked(Baker::new(&[mesh.data()]).layout(layout).details());
    scene_of(model, &[Affine3::IDENTITY, shift(0.8, 0.3, 0.4) * scale(-1.2, 0.8, 1.0)])
}

#[test]
fn a_brush_selects_as_brute_force_does() {
    let (mut random, mut close, mut found) = (Random(1), CloseCalls::default(), [0; 3]);
    let washer = Mesh::washer(12);
    for layout in LAYOUTS {
        let scene = pair_of(&washer, layout);
        let all = triangles(&scene);
        let mut face_of = vec![0; washer.indices.len()];
        for face in scene.instances().next().unwrap().part(PartId(0)).unwrap().faces().unwrap() {
            face.triangles().for_each(|(id, _)| face_of[id as usize] = face.id().0);
        }
        for _ in 0..effort(150) {
            let (eye, center, radius) = (
                Eye::random(&mut random),
                Eye::cursor(&mut random, 12.0),
                random.between(1.0, 20.0),
            );
            let plane = [Plane::new(random.in_cube(3.0), random.direction()).unwrap()];
            let height = |it: glam::DVec3| {
                let [near, far] = eye.room(it);
                [near, far, (it - plane[0].point().as_dvec3()).dot(plane[0].normal().as_dvec3())]
            };
            let beyond = |it: DVec2| it.distance(center.as_dvec2()) - f64::from(radius);
            let [mut touching, mut sticking_out, mut vertices] = [const { Set::new() }; 3];
            let mut margin = f64::INFINITY;
            for (key, triangle) in &all {
                let corners = triangle.corners.map(|it| it.as_dvec3());
                let left =
                    (0..3).fold(corners.to_vec(), |left, nth| cut(&left, |it| height(it)[nth]));
                let seen: Vec<_> = left.into_iter().map(|it| eye.project(it)).collect();
                let least = offset_to(&seen, center.as_dvec2()) - f64::from(radius);
                touching.extend((least <= 0.0).then_some(*key));
                sticking_out.extend(seen.iter().any(|it| beyond(*it) > 0.0).then_some(*key));
                margin = seen
                    .iter()
                    .fold(margin.min(least.abs()), |margin, it| margin.min(beyond(*it).abs()));
                for (corner, vertex) in corners.into_iter().zip(washer.indices[key.1 as usize]) {
                    let is_in = height(corner).iter().all(|it| *it >= 0.0)
                        && beyond(eye.project(corner)) <= 0.0;
                    vertices.extend(is_in.then_some((key.0, vertex)));
                }
            }
            if close.count(margin < 1e-3) {
                continue;
            }
            let faces = |set: &Set| -> Set {
                set.iter().map(|(index, id)| (*index, face_of[*id as usize])).collect()
            };
            let brush = Region::circle(&eye.camera, center, radius).unwrap();
            let [window, crossing] =
                [brush, brush.crossing()].map(|it| Query::new(it).clip_planes(&plane));
            assert_eq!(selected(&scene, crossing, Element::Triangle), touching);
            assert_eq!(selected(&scene, window, Element::Triangle), &touching - &sticking_out);
            assert_eq!(selected(&scene, window, Element::Vertex), vertices);
            assert_eq!(selected(&scene, crossing, Element::Face), faces(&touching));
            let whole_faces = &faces(&touching) - &faces(&sticking_out);
            assert_eq!(selected(&scene, window, Element::Face), whole_faces);
            found = [
                found[0] + touching.len(),
                found[1] + vertices.len(),
                found[2] + whole_faces.len(),
            ];
        }
    }
    close.assert_at_most_percent(10);
    assert!(found.iter().all(|count| *count > effort(40)), "{found:?}");
}

#[test]
fn what_is_visible_is_what_rays_find_at_pixels_and_centroids() {
    let (mut random, mut close, mut between_pixels) = (Random(2), CloseCalls::default(), 0);
    for layout in LAYOUTS {
        let scene = pair_of(&Mesh::blob(3000), layout);
        let all = triangles(&scene);
        for round in 0..effort(24) {
            let (eye, holes) = (Eye::random(&mut random), |hit: &Hit| hit.point.x.sin() < 0.3);
            let camera = &eye.camera;
            let (center, radius) =
                (camera.cursor_at(random.in_cube(0.5)).unwrap(), random.between(3.0, 9.0));
            let plane = [Plane::new(random.in_cube(0.5), random.direction()).unwrap()];
            macro_rules! ruled {
                ($shape:expr) => {
                    match (Query::new($shape), round % 4) {
                        (query, 0) => query,
                        (query, 1) => query.cull_back(),
                        (query, 2) => query.filter(&holes),
                        (query, _) => query.clip_planes(&plane),
                    }
                };
            }
            let key_at = |at: Vec2| {
                let is_in = at.distance(center) <= radius
                    && at.cmpge(Vec2::ZERO).all()
                    && at.x <= WIDTH as f32
                    && at.y <= HEIGHT as f32;
                let hit = is_in.then(|| scene.pick(ruled!(camera.ray(at)))).flatten()?;
                Some((hit.instance.index(), hit.triangle.unwrap()))
            };
            let centers = (0..WIDTH * HEIGHT)
                .map(|nth| Vec2::new((nth % WIDTH) as f32, (nth / WIDTH) as f32) + 0.5);
            let at_pixels: Set = centers.filter_map(key_at).collect();
            let centroid = |it: &Triangle| camera.cursor_at(it.corners.iter().sum::<Vec3>() / 3.0);
            let at_centroids =
                all.iter().filter(|(key, it)| centroid(it).and_then(key_at) == Some(*key));
            let expected = &at_pixels | &at_centroids.map(|(key, _)| *key).collect();
            between_pixels += expected.len() - at_pixels.len();

            let brush = Region::circle(camera, center, radius).unwrap().crossing();
            let mut pixels = vec![IdPixel::EMPTY; brush.raster().pixel_count()];
            let ids = scene.draw_ids(ruled!(brush.raster()), &mut pixels).unwrap();
            let query = ruled!(brush.visible(&ids).unwrap());
            let found = selected(&scene, query, Element::Triangle);
            // A triangle that a plane cuts has its centroid elsewhere.
            let is_cut = |it: &Triangle| {
                let sides = it.corners.map(|it| {
                    (
                        round % 4 == 3 && plane[0].distance_to(it) < 0.0,
                        eye.room(it.as_dvec3())[0] < 0.0,
                    )
                });
                sides.iter().any(|side| *side != sides[0])
            };
            for (key, _) in all
                .iter()
                .filter(|(key, it)| !is_cut(it) && (expected.contains(key) || found.contains(key)))
            {
                close.count(expected.contains(key) != found.contains(key));
            }
            let mut parts = BTreeSet::new();
            scene.select(query, |id, _| _ = parts.insert(id.index()));
            assert_eq!(parts, found.iter().map(|(index, _)| *index).collect());
        }
    }
    close.assert_at_most_percent(1);
    assert!(between_pixels > effort(1000), "{between_pixels}");
}

fn visible(scene: &Scene, camera: &Camera, region: Region<'_>, element: Element) -> Vec<u32> {
    let mut pixels = vec![IdPixel::EMPTY; Raster::new(camera).pixel_count()];
    let ids = scene.draw_ids(Raster::new(camera), &mut pixels).unwrap();
    selected(scene, region.visible(&ids).unwrap(), element).into_iter().map(|it| it.1).collect()
}

#[test]
fn a_box_shows_three_faces_and_seven_vertices_on_any_panel() {
    let turned = Affine3::from_rotation_x(0.5) * Affine3::from_rotation_y(-0.6);
    let panel = InputTransform::from_rows([0.0, 2.0, 10.0], [-2.0, 0.0, 120.0]);
    for (camera, layout) in
        [from_above(), from_above().with_input(panel).unwrap()].iter().zip(LAYOUTS)
    {
        let scene =
            scene_of(baked(Baker::new(&[Mesh::cube().data()]).layout(layout).details()), &[turned]);
        let all = Region::circle(camera, camera.cursor_at(Vec3::ZERO).unwrap(), 40.0).unwrap();
        assert_eq!(visible(&scene, camera, all, Element::Face), [1, 3, 5]);
        assert_eq!(visible(&scene, camera, all, Element::Vertex), [1, 2, 3, 4, 5, 6, 7]);
        assert_eq!(selected(&scene, all, Element::Vertex).len(), 8);
        assert_eq!(selected(&scene, Query::new(all).cull_back(), Element::Vertex).len(), 7);

        let on_top = camera.cursor_at(turned.transform_point3(Vec3::new(0.5, 1.0, 0.0))).unwrap();
        let dab = Region::circle(camera, on_top, 1.0).unwrap().crossing();
        assert_eq!(visible(&scene, camera, dab, Element::Face), [3]);
    }
}

#[test]
fn vertices_come_once_however_far_apart_their_numbers_are() {
    let (camera, ball) = (from_above(), Mesh::icosphere(1));
    let sources: Vec<_> =
        (0..ball.positions.len() as u32).map(|it| u32::MAX - it * 50_001).collect();
    let model = baked(Baker::new(&[ball.data().source_vertices(&sources)]).details());
    let all = Region::rectangle(&camera, [0.0; 2], [100.0; 2]).unwrap();
    let found = selected(&scene_of(model, &[Affine3::IDENTITY]), all, Element::Vertex);
    assert!(found.iter().map(|it| it.1).eq(sources.into_iter().rev()));
}

#[test]
fn bad_brushes_and_missing_details_are_refused() {
    let (camera, other) = (from_above(), Eye::random(&mut Random(1)).camera);
    assert_refused(Region::circle(&camera, [f32::NAN, 0.0], 1.0), "centre");
    assert_refused(Region::circle(&camera, [0.0; 2], -1.0), "radius");

    let scene = scene_of(model_of(&square(), Layout::Fast), &[Affine3::IDENTITY]);
    let brush = Region::circle(&camera, [50.0; 2], 20.0).unwrap();
    assert_eq!(selected(&scene, brush, Element::Triangle).len(), 2);
    for element in [Element::Vertex, Element::Face] {
        assert_refused(scene.select_elements(brush, element, |_, _, _| ()), "--details");
    }
    let mut pixels = [IdPixel::EMPTY; 100];
    let ids = scene.draw_ids(Raster::new(&camera).window(45, 45, 10, 10), &mut pixels).unwrap();
    assert_refused(brush.visible(&ids), "does not cover");
    assert_refused(Region::circle(&other, [50.0; 2], 1.0).unwrap().visible(&ids), "another camera");
}

#[test]
fn a_brush_is_round_on_the_screen_and_says_where_its_vertices_are() {
    let (ball, place) = (Mesh::icosphere(3), shift(0.5, 0.2, 0.0) * scale(3.0, 3.0, 3.0));
    let scene = scene_of(baked(Baker::new(&[ball.data()]).details()), &[place]);
    let raw = raypick_core::InputTransform::from_rows([0.0, 0.125, 0.0], [0.5, 0.0, 0.0]);
    let (camera, panel) = (from_above(), from_above().with_input(raw).unwrap());
    let brush = Region::circle(&panel, [100.0, 480.0], 12.0).unwrap();
    let on_screen = Region::circle(&camera, [60.0, 50.0], 12.0).unwrap();
    for element in [Element::Triangle, Element::Vertex] {
        let found = selected(&scene, brush.crossing(), element);
        assert!(found.len() > 20 && found == selected(&scene, on_screen.crossing(), element));
    }
    let check = |_, _: &_, it: raypick_core::Selected| {
        assert_near(
            it.position.unwrap(),
            place.transform_point3(ball.positions[it.index as usize]),
            1e-5,
        );
    };
    scene.select_elements(brush, Element::Vertex, check).unwrap();
}
