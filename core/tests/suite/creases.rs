//! Faces, creases, and snapping to them, on shapes whose answers are known.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Baker, Camera, Fingertip, FixedScene, Hit, Layout, PartId, Plane, Query};
use raypick_core::{Snap, Snapped, Viewport, look_at};
use raypick_testkit::{Mesh, Random};

use crate::support::eye::from_above;
use crate::support::*;

type Scene = FixedScene<'static, 8>;

fn detailed(mesh: &Mesh, layout: Layout) -> Baked {
    baked(Baker::new(&[mesh.data()]).layout(layout).details())
}

/// The numbers of faces and of creases.
fn counts(model: Baked) -> (usize, usize) {
    let part = model.part(PartId(0)).unwrap();
    (part.faces().unwrap().len(), part.creases().unwrap().count())
}

/// As an STL exporter writes it: each corner on its own, and rounded its own way.
fn exported(mesh: &Mesh) -> Mesh {
    let mut random = Random(1);
    soup(mesh.triangles().map(|it| it.corners)).map(|corner| corner + random.in_cube(2e-6))
}

/// From above and to one side.
fn oblique() -> Camera {
    let view = look_at([3.0, -4.0, 8.0], Vec3::ZERO, Vec3::Z).unwrap();
    Camera::perspective(Viewport::new(400.0, 400.0), view, 1.0, 1.0, 50.0).unwrap()
}

/// With the cursor five pixels from a point.
fn finger_near(camera: &Camera, point: impl Into<Vec3>) -> Fingertip<'_> {
    Fingertip::new(camera, camera.cursor_at(point).unwrap() + glam::Vec2::new(3.0, 4.0), 8.0)
        .unwrap()
}

fn snap_near(scene: &Scene, point: impl Into<Vec3>, kind: Snap) -> Option<Snapped> {
    scene.snap(finger_near(&oblique(), point), &[kind])
}

#[test]
fn shapes_have_their_faces_and_creases_however_they_were_exported() {
    let shapes = [
        (Mesh::cube().divided().divided(), (6, 48)),
        (Mesh::washer(48), (4, 4 * 48)),
        (Mesh::washer(12), (6, 4 * 12 + 8)),
        (Mesh::icosphere(2), (1, 0)),
        (Mesh::icosphere(0), (20, 30)),
        (square(), (1, 4)),
    ];
    for (mesh, expected) in shapes {
        for layout in LAYOUTS {
            assert_eq!(counts(detailed(&mesh, layout)), expected);
            assert_eq!(counts(detailed(&exported(&mesh), layout)), expected);
        }
        for size in [1e-12, 1e12] {
            assert_eq!(
                counts(detailed(&exported(&mesh).map(|p| p * size), Layout::Fast)),
                expected
            );
        }
    }
}

#[test]
fn the_crease_angle_decides() {
    let icosahedron = Mesh::icosphere(0);
    let at = |degrees: f32| {
        counts(baked(
            Baker::new(&[icosahedron.data()]).details().crease_angle(degrees.to_radians()),
        ))
    };
    assert_eq!([at(41.0), at(42.0)], [(20, 30), (1, 0)]);
}

#[test]
fn awkward_triangles_make_no_false_creases() {
    // A T-junction on the diagonal, closed by a triangle with no area, and one that has collapsed.
    let mut patched = square();
    patched.positions.push(Vec3::ZERO);
    patched.indices = vec![[0, 1, 2], [0, 2, 4], [0, 4, 3], [4, 2, 3], [1, 2, 2]];
    assert_eq!(counts(detailed(&patched, Layout::Fast)), (1, 4));

    let mut finned = square();
    finned.positions.push(Vec3::Z);
    finned.indices.push([0, 2, 4]);
    assert_eq!(counts(detailed(&finned, Layout::Fast)), (3, 7));

    let screw = Mesh::washer(48).map(|p| p * 1e-3 + Vec3::Z);
    let field = square().map(|p| p * 1e3);
    let both = soup(screw.triangles().chain(field.triangles()).map(|it| it.corners));
    assert_eq!(counts(detailed(&both, Layout::Fast)), (5, 4 * 48 + 4));
}

#[test]
fn a_face_has_its_triangles_area_and_outline() {
    let scene = scene_of(detailed(&Mesh::washer(48), Layout::Fast), &[scale(2.0, 2.0, 2.0)]);
    let hit = scene.pick(down(3.0, 0.1)).unwrap();
    let details = scene.details(&hit).unwrap();
    let top = details.face().unwrap();
    assert_eq!(top.triangles().count(), 96);
    assert!(top.triangles().all(|(_, it)| it.normal().unwrap().z > 0.999));
    assert!(top.triangles().any(|(id, _)| Some(id) == hit.triangle));
    assert_close(top.area(), 24.0 * (TAU / 48.0).sin() * (16.0 - 4.0), 1e-4);
    let enclosed: f32 = top.outline().map(|[from, to]| 0.5 * from.cross(to).z).sum();
    assert_eq!(top.outline().count(), 96);
    assert_close(enclosed, top.area(), 1e-4);
    assert_eq!(details.part().face(top.id()).unwrap().area(), top.area());
    let all = details.part().faces().unwrap().map(|face| face.triangles().count());
    assert!(all.eq([96; 4]));
}

#[test]
fn a_box_snaps_to_its_own_edges_corners_and_midpoints() {
    for layout in LAYOUTS {
        // Its edges are cut unevenly, so that no vertex is in the middle.
        let uneven = Mesh::cube().divided().divided().map(|p| p + 0.2 * (1.0 - p * p));
        let scene = scene_of(detailed(&uneven, layout), &[Affine3::IDENTITY]);
        let point = |near: [f32; 3], kind| snap_near(&scene, near, kind).map(|it| it.hit.point);
        for corner in [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, -1.0, 1.0]] {
            assert_near(point(corner, Snap::Corner).unwrap(), corner, 1e-4);
        }
        for middle in [[1.0, 0.0, 1.0], [0.0, -1.0, -1.0], [1.0, -1.0, 0.0]] {
            assert_near(point(middle, Snap::Midpoint).unwrap(), middle, 1e-4);
            assert_eq!(point(middle, Snap::Corner), None);
        }
        assert_eq!(point([-1.0, 1.0, -1.0], Snap::Corner), None, "it is occluded");
        assert_eq!(point([-1.0, 1.0, -0.6], Snap::Crease), None, "it is occluded");
        assert_eq!(point([0.2, 0.2, 1.0], Snap::Crease), None);
        assert_near(point([0.2, 0.2, 1.0], Snap::Vertex).unwrap(), [0.2, 0.2, 1.0], 1e-4);
        assert_eq!(point([0.0, 0.0, 1.0], Snap::Center), None);

        let crease = snap_near(&scene, [1.0, 0.45, 1.0], Snap::Crease).unwrap();
        let corners = scene.details(&crease.hit).unwrap().corners().unwrap();
        for on_it in [crease.hit.point, corners[crease.edge[0]], corners[crease.edge[1]]] {
            assert_near(on_it.with_y(0.0), [1.0, 0.0, 1.0], 1e-4);
        }
        assert!(crease.edge[0] != crease.edge[1] && crease.circle.is_none());
    }
}

#[test]
fn kinds_are_tried_in_order_and_the_snap_says_which() {
    let (camera, cube) = (oblique(), Mesh::cube());
    let scene = scene_of(detailed(&cube, Layout::Fast), &[Affine3::IDENTITY]);
    let kind =
        |near: [f32; 3], kinds| scene.snap(finger_near(&camera, near), kinds).map(|it| it.kind);
    let all = [Snap::Center, Snap::Corner, Snap::Midpoint, Snap::Crease, Snap::VertexOrEdge];
    assert_eq!(kind([1.0, 1.0, 1.0], &all), Some(Snap::Corner));
    assert_eq!(kind([1.0, 1.0, 1.0], &all[2..]), Some(Snap::Crease));
    assert_eq!(kind([1.0, 1.0, 1.0], &all[4..]), Some(Snap::Vertex));
    assert_eq!(kind([1.0, 0.0, 1.0], &all), Some(Snap::Midpoint));
    assert_eq!(kind([0.0, 0.0, 1.0], &all), Some(Snap::Edge));
    assert_eq!(kind([0.5, -0.3, 1.0], &all), None);

    let corner = snap_near(&scene, [1.0; 3], Snap::Corner).unwrap();
    assert_eq!(corner.edge.map(|nth| scene.details(&corner.hit).unwrap().vertices()[nth]), [7, 7]);
    let finger = finger_near(&camera, [1.0; 3]);
    assert_eq!(scene.touch(finger.snap(Snap::Corner)), Some(corner.hit));

    let plain = scene_of(model_of(&cube, Layout::Fast), &[Affine3::IDENTITY]);
    assert_eq!(plain.snap(finger, &all[..4]), None);
    assert_eq!(plain.touch(finger.snap(Snap::Crease)), plain.touch(finger));
}

#[test]
fn a_hole_snaps_to_its_centre_with_its_radius_and_axis() {
    let mut random = Random(2);
    // The hole is off the middle, so that the two rims have centres of their own.
    let plate =
        Mesh::washer(48).map(|p| if p.truncate().length() < 1.5 { p + 0.5 * Vec3::X } else { p });
    for layout in LAYOUTS {
        let model = detailed(&exported(&plate), layout);
        for mirror in [1.0, -1.0] {
            let turn = Affine3::from_axis_angle(random.direction(), 0.4);
            let transform = shift(0.3, 0.2, 0.1) * turn * scale(1.5 * mirror, 1.5, 0.5);
            let scene = scene_of(model, &[transform]);
            for (center, radius) in [(0.5 * Vec3::X, 1.5), (Vec3::ZERO, 3.0)] {
                let center = transform.transform_point3(center);
                let snapped = snap_near(&scene, center, Snap::Center).unwrap();
                let circle = snapped.circle.unwrap();
                assert_near(snapped.hit.point, center, 1e-4);
                assert_near(circle.center, center, 1e-4);
                assert_near(circle.axis, turn.matrix3.z_axis, 1e-4);
                assert_close(circle.radius, radius, 1e-4);
                assert_close(snapped.hit.offset, 5.0, 1e-2);
            }
            let rim = transform.transform_point3(Vec3::new(0.5, 1.0, 0.0));
            assert_close(
                snap_near(&scene, rim, Snap::Crease).unwrap().circle.unwrap().radius,
                1.5,
                1e-4,
            );
            assert!(
                [Snap::Corner, Snap::Midpoint]
                    .iter()
                    .all(|it| snap_near(&scene, rim, *it).is_none())
            );
        }
        let ellipse = scene_of(model, &[scale(1.0, 1.5, 1.0)]);
        assert_eq!(snap_near(&ellipse, Vec3::ZERO, Snap::Center), None);
    }
}

#[test]
fn an_arc_has_a_midpoint_and_a_centre_outside_its_part() {
    let elsewhere = [1.0, 2.0, 3.0].map(|nth| shift(10.0 * nth, 0.0, 0.0));
    for (segments, has_center) in [(4, false), (8, true), (12, true), (40, true)] {
        let turned =
            Mesh::washer(segments).map(|p| Affine3::from_rotation_z(-0.5).transform_point3(p));
        let scene = scene_of(
            detailed(&turned, Layout::Fast),
            &[&[Affine3::IDENTITY], &elsewhere[..]].concat(),
        );
        let center = snap_near(&scene, Vec3::ZERO, Snap::Center);
        assert_eq!(center.is_some(), has_center, "{segments}");
        center.into_iter().for_each(|center| assert_near(center.hit.point, Vec3::ZERO, 1e-4));
    }
    let scene = scene_of(detailed(&Mesh::washer(12), Layout::Fast), &[Affine3::IDENTITY]);
    let middle = Vec3::new(2.0 * FRAC_1_SQRT_2, 2.0 * FRAC_1_SQRT_2, 0.0);
    let snapped = snap_near(&scene, middle, Snap::Midpoint).unwrap();
    assert_near(snapped.hit.point, middle, 1e-4);
    assert_close(snapped.circle.unwrap().radius, 2.0, 1e-4);
}

#[test]
fn snaps_obey_layers_planes_filters_and_occluders() {
    let camera = from_above();
    let mut scene = scene_of(detailed(&Mesh::washer(12), Layout::Fast), &[Affine3::IDENTITY]);
    let targets = [
        (Snap::Center, [0.0, 0.0]),
        (Snap::Corner, [2.0, 0.0]),
        (Snap::Midpoint, [1.5, 0.0]),
        (Snap::Crease, [1.7, 0.0]),
    ];
    let query = |[x, y]: [f32; 2]| {
        Query::new(Fingertip::new(&camera, camera.cursor_at([x, y, 0.0]).unwrap(), 2.0).unwrap())
    };
    let (above, never) = ([Plane::new([0.0, 0.0, 0.5], Vec3::Z).unwrap()], |_: &Hit| false);
    for (kind, at) in targets {
        assert_near(scene.snap(query(at), &[kind]).unwrap().hit.point, [at[0], at[1], 0.0], 1e-4);
        for refused in
            [query(at).layers(2), query(at).clip_planes(&above), query(at).filter(&never)]
        {
            assert_eq!(scene.snap(refused, &[kind]), None);
        }
    }
    scene
        .insert(model_of(&square(), Layout::Fast), shift(0.0, 0.0, 1.0) * scale(4.0, 4.0, 1.0))
        .unwrap();
    assert!(targets.iter().all(|(kind, at)| scene.snap(query(*at), &[*kind]).is_none()));
}

#[test]
fn of_circles_about_one_centre_the_smallest_wins() {
    let (model, mut random) = (detailed(&Mesh::washer(48), Layout::Fast), Random(3));
    for _ in 0..20 {
        let place = Affine3::from_translation(random.in_cube(0.5))
            * Affine3::from_axis_angle(random.direction(), 0.3);
        let snapped =
            snap_near(&scene_of(model, &[place]), place.translation, Snap::Center).unwrap();
        assert_close(snapped.circle.unwrap().radius, 1.0, 1e-4);
    }
}
