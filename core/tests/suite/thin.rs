//! Lines and points, and preferring small things.

use glam::{Affine3, DVec2, DVec3, Vec3};
use raypick_core::{Baker, Element, Fingertip, FixedScene, Hit, IdPixel, Layout, MeshData, NodeId};
use raypick_core::{PartId, Plane, Query, Raster, Region, Snap, Topology};
use raypick_testkit::{Limb, Mesh, Random, bake};

use crate::support::eye::{Eye, cut, from_above, offset_to};
use crate::support::*;

fn thin(positions: &[Vec3], topology: Topology, layout: Layout) -> Baked {
    baked(Baker::new(&[MeshData::new(positions).topology(topology)]).layout(layout))
}

/// The ends of each line or point of the scene's first part, as it lists them.
fn elements<const N: usize>(scene: &FixedScene<'_, N>) -> Vec<[DVec3; 2]> {
    let part = scene.instances().next().unwrap().part(PartId(0)).unwrap();
    let mut all: Vec<_> = part.lines().chain(part.points().map(|(id, it)| (id, [it; 2]))).collect();
    all.sort_by_key(|(id, _)| *id);
    assert!(all.iter().map(|(id, _)| *id).eq(0..part.line_count() + part.point_count()));
    all.into_iter().map(|(_, ends)| ends.map(|end| end.as_dvec3())).collect()
}

/// What the near and far planes and a clip plane leave of one, on the screen.
fn seen(eye: &Eye, plane: &Plane, ends: [DVec3; 2]) -> Vec<DVec2> {
    let ends = cut(&cut(&ends, |it| eye.room(it)[0]), |it| eye.room(it)[1]);
    let ends = cut(&ends, |it| (it - plane.point().as_dvec3()).dot(plane.normal().as_dvec3()));
    ends.into_iter().map(|end| eye.project(end)).collect()
}

/// The pixels to such a line, which has no inside.
fn offset(seen: &[DVec2], cursor: DVec2) -> f64 {
    seen.windows(2)
        .chain(seen.chunks(1))
        .map(|it| offset_to(it, cursor))
        .fold(f64::INFINITY, f64::min)
}

/// Rigid under a shear, flattened, and skinned.
fn scenes(random: &mut Random, topology: Topology, layout: Layout) -> [FixedScene<'static, 8>; 3] {
    let starts: Vec<_> = (0..60).map(|_| random.in_cube(3.0)).collect();
    let ends: Vec<_> = starts.into_iter().flat_map(|it| [it, it + random.in_cube(1.0)]).collect();
    let model = thin(&ends, topology, layout);
    let shear = Affine3::from_mat3(random.rotation())
        * scale(1.5, -0.5, 1.0)
        * Affine3::from_mat3(random.rotation());
    let limb = Limb::new(3, 6, 5);
    let skinned =
        limb.with_baker_of(limb.data().topology(topology), |baker| baked(baker.layout(layout)));
    let mut posed = FixedScene::new();
    let id = posed.insert(skinned, Affine3::IDENTITY).unwrap();
    posed.set_pose_buffer(id, pose_buffer(skinned)).unwrap();
    let mut bones = (0..).map(NodeId).zip(limb.bent(random, 1.0));
    posed.pose(id, |pose| bones.try_for_each(|(bone, local)| pose.set_local(bone, local))).unwrap();
    [scene_of(model, &[shear]), scene_of(model, &[scale(1.0, 0.0, 1.0)]), posed]
}

#[test]
fn fingertips_and_regions_agree_with_brute_force() {
    let (mut random, mut close, mut touched) = (Random(1), CloseCalls::default(), 0);
    let kinds = [Topology::Lines, Topology::Points]
        .into_iter()
        .flat_map(|it| LAYOUTS.map(|layout| (it, layout)));
    for scene in kinds.flat_map(|(topology, layout)| scenes(&mut Random(2), topology, layout)) {
        let all = elements(&scene);
        for _ in 0..effort(120) {
            let (eye, cursor) = (Eye::random(&mut random), Eye::cursor(&mut random, 10.0));
            let planes = [Plane::new(random.in_cube(3.0), random.direction()).unwrap()];
            let offsets: Vec<_> = all
                .iter()
                .map(|it| offset(&seen(&eye, &planes[0], *it), cursor.as_dvec2()))
                .collect();
            if close.count(offsets.iter().any(|it| (it - 8.0).abs() < 1e-3)) {
                continue;
            }
            let finger = Query::new(Fingertip::new(&eye.camera, cursor, 8.0).unwrap())
                .clip_planes(&planes)
                .cull_back();
            let least = offsets.iter().copied().fold(f64::INFINITY, f64::min);
            let hit = scene.touch(finger);
            assert_eq!(hit.is_some(), least <= 8.0);
            assert_eq!(
                scene.touch_all(finger, &mut [Hit::EMPTY; 2]).len(),
                usize::from(least <= 8.0)
            );
            if let Some(hit) = hit {
                let id = hit.triangle.unwrap() as usize;
                assert_close(hit.offset, least, 0.03);
                assert_close(hit.offset, offsets[id], 0.01);
                assert_near(
                    all[id][0].lerp(all[id][1], hit.barycentric.y.into()).as_vec3(),
                    hit.point,
                    1e-4,
                );
                assert_eq!(hit.barycentric.z, 0.0);
                touched += 1;
            }

            let brush = Region::circle(&eye.camera, cursor, 8.0).unwrap().crossing();
            let (brush, mut ids, mut parts) =
                (Query::new(brush).clip_planes(&planes), Vec::new(), 0);
            scene
                .select_elements(brush, Element::Triangle, |_, _, it| ids.push(it.index as usize))
                .unwrap();
            ids.sort_unstable();
            assert_eq!(ids, (0..all.len()).filter(|id| offsets[*id] <= 8.0).collect::<Vec<_>>());
            scene.select(brush, |_, _| parts += 1);
            assert_eq!(parts, ids.len().min(1));
        }
    }
    close.assert_at_most_percent(3);
    assert!(touched > effort(200), "{touched}");
}

#[test]
fn every_point_is_kept_even_the_first_and_those_that_coincide() {
    for layout in LAYOUTS {
        for count in 1..20 {
            let apart: Vec<_> = (0..count).map(|nth| Vec3::X * nth as f32).collect();
            for positions in [apart, vec![Vec3::ONE; count]] {
                let scene =
                    scene_of(thin(&positions, Topology::Points, layout), &[Affine3::IDENTITY]);
                assert_eq!(elements(&scene).len(), count);
            }
        }
        let dot = scene_of(thin(&[Vec3::ONE; 2], Topology::Lines, layout), &[Affine3::IDENTITY]);
        assert_eq!(elements(&dot), [[DVec3::ONE; 2]]);
    }
}

#[test]
fn a_cloud_takes_at_most_24_bytes_a_point() {
    let mut random = Random(3);
    let points: Vec<_> = (0..effort(40_000)).map(|_| random.direction()).collect();
    let bytes = thin(&points, Topology::Points, Layout::Fast).as_bytes().len();
    // Past 2²³ points, their indices take another byte and a half.
    assert!(bytes as f32 / points.len() as f32 <= 22.5, "{bytes}");
}

/// A wire along x at a height, over the square.
fn wire_over_square(height: f32, layout: Layout) -> FixedScene<'static, 8> {
    let mut scene = scene_of(model_of(&square(), layout), &[Affine3::IDENTITY]);
    let wire =
        thin(&[Vec3::new(-3.0, 0.0, height), Vec3::new(3.0, 0.0, height)], Topology::Lines, layout);
    scene.insert(wire, Affine3::IDENTITY).unwrap();
    scene
}

#[test]
fn a_visible_line_comes_before_the_surface_and_occludes_nothing() {
    let camera = from_above();
    let finger = |x, y| Fingertip::new(&camera, [x, y], 4.0).unwrap();
    for layout in LAYOUTS {
        for height in [0.0, 1.0] {
            let scene = wire_over_square(height, layout);
            assert_near(scene.touch(finger(52.0, 53.0)).unwrap().point, [0.2, 0.0, height], 1e-3);
            assert_near(scene.touch(finger(52.0, 55.0)).unwrap().point, [0.2, -0.5, 0.0], 1e-3);
            let end = scene.touch(finger(78.0, 51.0).snap(Snap::Vertex)).unwrap();
            assert_near(end.point, [3.0, 0.0, height], 1e-3);
            assert_eq!(all_hits(&scene, down(0.3, 0.0)).len(), 1);
            assert_eq!(all_hits(&scene, Query::new(down(2.5, 0.0)).spheres()), []);
            let mut pixels = vec![IdPixel::EMPTY; 10_000];
            assert_eq!(
                scene.draw_ids(Raster::new(&camera), &mut pixels).unwrap().ids(75, 50),
                None
            );
        }
        let under = wire_over_square(-1.0, layout);
        assert_near(under.touch(finger(52.0, 53.0)).unwrap().point, [0.2, -0.3, 0.0], 1e-3);
        // It comes out from under the square two pixels away.
        assert_near(under.touch(finger(58.0, 50.0)).unwrap().point, [1.0, 0.0, -1.0], 0.01);
    }
}

#[test]
fn a_filter_and_an_occluder_leave_part_of_a_line() {
    let (camera, scene) = (from_above(), wire_over_square(-1.0, Layout::Fast));
    let right = |hit: &Hit| hit.point.x > 2.0;
    let finger = Query::new(Fingertip::new(&camera, [67.0, 50.0], 6.0).unwrap()).filter(&right);
    assert_near(scene.touch(finger).unwrap().point, [2.05, 0.0, -1.0], 0.06);

    let mut pixels = vec![IdPixel::EMPTY; 10_000];
    let ids = scene.draw_ids(Raster::new(&camera), &mut pixels).unwrap();
    let selects_wire = |query: Query<'_, Region<'_>>| {
        let mut is_selected = false;
        scene.select(query, |_, part| is_selected |= part.topology() == Topology::Lines);
        is_selected
    };
    let brush = |x| Region::circle(&camera, [x, 51.0], 5.0).unwrap().crossing();
    assert_eq!(
        [50.0, 58.0].map(|x| selects_wire(brush(x).visible(&ids).unwrap().into())),
        [false, true]
    );
    assert_eq!(
        [60.0, 68.0].map(|x| selects_wire(Query::new(brush(x)).filter(&right))),
        [false, true]
    );
}

#[test]
fn of_the_discs_under_the_cursor_the_front_one_wins() {
    let (mut random, mut close, mut found) = (Random(4), CloseCalls::default(), 0);
    let points: Vec<_> = (0..2000).map(|_| random.in_cube(3.0)).collect();
    for layout in LAYOUTS {
        let scene = scene_of(thin(&points, Topology::Points, layout), &[shift(0.1, 0.2, 0.3)]);
        let all = elements(&scene);
        for _ in 0..effort(100) {
            let (eye, cursor) = (Eye::random(&mut random), Eye::cursor(&mut random, 4.0));
            let in_view = all
                .iter()
                .map(|it| it[0])
                .filter(|it| eye.room(*it).iter().all(|room| *room > 0.0));
            let offset = |point: &DVec3| eye.project(*point).distance(cursor.as_dvec2());
            if close.count(in_view.clone().any(|it| (offset(&it) - 2.5).abs() < 1e-4)) {
                continue;
            }
            let front = in_view
                .filter(|it| offset(it) <= 2.5)
                .min_by(|a, b| eye.depth(*a).total_cmp(&eye.depth(*b)));
            let hit = scene
                .touch(Fingertip::new(&eye.camera, cursor, 0.0).unwrap().point_size(5.0).unwrap());
            assert_eq!(hit.map(|hit| all[hit.triangle.unwrap() as usize][0]), front);
            found += usize::from(front.is_some());
        }
    }
    close.assert_at_most_percent(3);
    assert!(found > effort(60), "{found}");

    let (camera, dot) = (from_above(), thin(&[Vec3::ZERO], Topology::Points, Layout::Fast));
    let finger = |x| Fingertip::new(&camera, [x, 50.0], 2.0).unwrap().point_size(6.0).unwrap();
    let mut scene = scene_of(dot, &[Affine3::IDENTITY]);
    assert_eq!(
        [54.0, 56.0].map(|x| scene.touch(finger(x)).map(|hit| hit.offset.round())),
        [Some(4.0), None]
    );
    let cover = scene.insert(model_of(&square(), Layout::Fast), shift(0.0, 0.0, 1.0)).unwrap();
    assert_eq!(scene.touch(finger(51.0)).unwrap().instance, cover);
    assert_refused(finger(0.0).point_size(-1.0), "point size");
}

#[test]
fn a_scene_finds_lines_after_its_models_change() {
    let camera = from_above();
    let finger = Fingertip::new(&camera, [50.0, 52.0], 4.0).unwrap();
    let (wire, plate) = (
        thin(&[Vec3::NEG_X, Vec3::X], Topology::Lines, Layout::Fast),
        model_of(&square(), Layout::Fast),
    );
    let mut scene = FixedScene::<2>::new();
    let (first, second) = (
        scene.insert(wire, Affine3::IDENTITY).unwrap(),
        scene.insert(plate, Affine3::IDENTITY).unwrap(),
    );
    scene.replace_model(second, wire).unwrap();
    scene.remove(first).unwrap();
    assert_eq!(scene.touch(finger).unwrap().instance, second);
}

#[test]
fn a_preferred_layer_comes_before_the_surface_behind_it() {
    let camera = from_above();
    for layout in LAYOUTS {
        let mut scene = scene_of(model_of(&square(), layout), &[scale(4.0, 4.0, 1.0)]);
        let handle = scene
            .insert(model_of(&Mesh::cube(), layout), shift(0.0, 0.0, 1.0) * scale(0.1, 0.1, 0.1))
            .unwrap();
        scene.set_layers(handle, 0b10).unwrap();
        let finger = |x| Fingertip::new(&camera, [x, 50.2], 4.0).unwrap();
        let is_handle = |scene: &FixedScene<'_, 8>, query: Query<'_, _>| {
            scene.touch(query).unwrap().instance == handle
        };
        assert_eq!(
            [50.0, 54.0, 56.0].map(|x| is_handle(&scene, finger(x).prefer_layers(0b10).into())),
            [true, true, false]
        );
        assert_eq!(scene.touch(finger(50.0).prefer_layers(0b10)), scene.touch(finger(50.0)));
        assert!(!is_handle(&scene, finger(54.0).into()));
        assert!(!is_handle(&scene, Query::new(finger(54.0).prefer_layers(0b10)).layers(1)));
        scene.set_transform(handle, shift(0.0, 0.0, -1.0) * scale(0.1, 0.1, 0.1)).unwrap();
        assert!(
            [50.0, 54.0].iter().all(|x| !is_handle(&scene, finger(*x).prefer_layers(0b10).into()))
        );
    }
}

#[test]
fn what_lines_cannot_be_is_refused() {
    let lines = |count| MeshData::new(&[Vec3::ZERO; 4][..count]).topology(Topology::Lines);
    assert_refused(bake(Baker::new(&[lines(3)])), "pairs");
    assert_refused(bake(Baker::new(&[lines(4).dynamic()])), "dynamic");
    assert_refused(bake(Baker::new(&[lines(4)]).spheres_only()), "spheres alone");
    assert_refused(bake(Baker::new(&[lines(4).indices(&[0_u16, 4])])), "out of range");
}
