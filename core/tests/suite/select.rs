//! Rectangles and lassos.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::f32::consts::TAU;

use glam::{DVec2, Vec2, Vec3};
use raypick_core::{FixedScene, Hit, InputTransform, Layout, Query, Region, Rotation};
use raypick_testkit::Random;

use crate::support::eye::{Eye, cut, edges, from_above, section, signed_area};
use crate::support::reference::PartKey;
use crate::support::stage::Stage;
use crate::support::*;

fn selected<'q, const N: usize>(
    scene: &FixedScene<'_, N>,
    query: impl Into<Query<'q, Region<'q>>>,
) -> BTreeSet<PartKey> {
    let mut parts = BTreeSet::new();
    scene.select(query, |id, part| assert!(parts.insert((id, part.node().0, part.primitive()))));
    parts
}

/// The parts that a lasso holds and those that it touches, by the area that it shares with each
/// convex outline.
fn expected(outlines: &[(PartKey, Vec<DVec2>)], lasso: &[DVec2]) -> [BTreeSet<PartKey>; 2] {
    let mut parts = BTreeMap::new();
    for (part, outline) in outlines {
        let (area, mut shared) =
            (signed_area(outline), lasso.iter().map(|point| point.extend(0.0)).collect::<Vec<_>>());
        for (from, to) in edges(outline) {
            shared =
                cut(&shared, |point| (to - from).perp_dot(point.truncate() - from) * area.signum());
        }
        let shared =
            signed_area(&shared.iter().map(|point| point.truncate()).collect::<Vec<_>>()).abs();
        let (inside, outside) = parts.entry(*part).or_insert((false, false));
        *inside |= shared > 1e-10;
        *outside |= area.abs() - shared > 1e-9;
    }
    let touched = parts.iter().filter(|(_, (inside, _))| *inside);
    let held = touched.clone().filter(|(_, (_, outside))| !outside);
    [held.map(|(part, _)| *part).collect(), touched.map(|(part, _)| *part).collect()]
}

#[test]
fn rectangles_and_concave_lassos_agree_with_brute_force() {
    let (mut random, mut held, mut only_touched) = (Random(1), 0, 0);
    let mut at_the_outline = CloseCalls::default();
    for (round, layout) in LAYOUTS.repeat(effort(24)).into_iter().enumerate() {
        let (stage, eye) = (Stage::random(&mut random, layout), Eye::random(&mut random));
        let planes = &section(&mut random, round);
        let faces = stage.as_stored().faces;
        let mut outlines: Vec<_> =
            faces.iter().map(|face| (face.part, eye.outline(face, planes))).collect();
        outlines.retain(|(_, outline)| signed_area(outline).abs() > 1e-8);

        for corners in [4, 4, 4, 3, 7, 16] {
            let (center, size) =
                (Eye::cursor(&mut random, 10.0), [4.0, 25.0, 60.0][random.below(3)]);
            let (half, turn) =
                (random.in_cube(size).truncate(), TAU.copysign(random.between(-1.0, 1.0)));
            let spoke = |nth| {
                Vec2::from_angle(turn * nth as f32 / corners as f32)
                    * size
                    * random.between(0.2, 1.0)
            };
            let spokes: Vec<_> = match corners {
                4 => vec![half, half.with_x(-half.x), -half, half.with_y(-half.y)],
                _ => (0..corners).map(spoke).collect(),
            };
            let lasso: Vec<[f32; 2]> =
                spokes.iter().map(|spoke| (center + *spoke).into()).collect();
            let region = match corners {
                4 => Region::rectangle(&eye.camera, lasso[0], lasso[2]),
                _ => Region::lasso(&eye.camera, &lasso),
            };
            let found = [region.unwrap(), region.unwrap().crossing()]
                .map(|region| selected(&stage.scene, Query::new(region).clip_planes(planes)));

            // It lies between the answers for a slightly smaller and a slightly larger lasso.
            let [least, most] = [0.998, 1.002].map(|scale| {
                expected(
                    &outlines,
                    &spokes
                        .iter()
                        .map(|spoke| (center + *spoke * scale).as_dvec2())
                        .collect::<Vec<_>>(),
                )
            });
            for mode in 0..2 {
                at_the_outline.count(least[mode] != most[mode]);
                assert!(
                    least[mode].is_subset(&found[mode]),
                    "{:?} are lost",
                    &least[mode] - &found[mode]
                );
                assert!(
                    found[mode].is_subset(&most[mode]),
                    "{:?} are false",
                    &found[mode] - &most[mode]
                );
            }
            held += found[0].len();
            only_touched += found[1].len() - found[0].len();
        }
    }
    assert!(held.min(only_touched) > 10 * effort(16), "{held}, {only_touched}");
    at_the_outline.assert_at_most_percent(4);
}

#[test]
fn triangles_decide_and_hidden_parts_count() {
    let corner = soup([[[-4.0, 4.0, 0.0], [-4.0, -4.0, 0.0], [4.0, -4.0, 0.0]].map(Vec3::from)]);
    for layout in LAYOUTS {
        let (camera, scene) = (
            from_above(),
            scene_of(model_of(&corner, layout), &[shift(0.0, 0.0, 1.0), shift(0.0, 0.0, 0.0)]),
        );
        let counts = |region: raypick_core::Result<Region<'_>>| {
            [region.unwrap(), region.unwrap().crossing()].map(|it| selected(&scene, it).len())
        };
        // In the empty half of the box, wholly within the triangle, and a mere point of it.
        assert_eq!(counts(Region::rectangle(&camera, [60.0, 15.0], [85.0, 40.0])), [0, 0]);
        assert_eq!(counts(Region::rectangle(&camera, [30.0, 80.0], [20.0, 70.0])), [0, 2]);
        assert_eq!(counts(Region::rectangle(&camera, [20.0, 70.0], [20.0, 70.0])), [0, 2]);
        // Around the triangle but not its box, then with a notch that passes between its corners.
        assert_eq!(counts(Region::lasso(&camera, &[[5., 0.], [100., 95.], [5., 95.]])), [2, 2]);
        assert_eq!(
            counts(Region::lasso(&camera, &[[5., 0.], [40., 60.], [100., 95.], [5., 95.]])),
            [0, 2]
        );
    }
}

#[test]
fn a_lasso_that_crosses_itself_follows_the_even_odd_rule() {
    let (camera, scene) =
        (from_above(), scene_of(model_of(&square(), Layout::Fast), &[scale(0.5, 0.5, 1.0)]));
    let star = |step: f32| {
        [0.0, 1.0, 2.0, 3.0, 4.0]
            .map(|nth| (Vec2::from_angle(nth * step * TAU / 5.0) * 45.0 + 50.0).into())
    };
    let count = |points: [[f32; 2]; 5]| {
        selected(&scene, Region::lasso(&camera, &points).unwrap().crossing()).len()
    };
    assert_eq!([count(star(1.0)), count(star(2.0))], [1, 0]);
}

#[test]
fn a_region_is_in_cursor_coordinates_and_obeys_the_rules() {
    let camera =
        from_above().with_input(InputTransform::panel(100.0, 100.0, Rotation::Deg90)).unwrap();
    let places = [
        shift(-3.0, 3.0, 0.0),
        shift(-3.0, 3.0, 1.0) * scale(1.0, 1.0, -1.0),
        shift(3.0, 3.0, 0.0),
    ];
    let mut scene = scene_of(model_of(&square(), Layout::Fast), &places);
    let ids: Vec<_> = scene.instances().map(|instance| instance.id()).collect();
    scene.set_layers(ids[1], 2).unwrap();
    // The picture's top left is at the panel's top right.
    let query = Query::new(Region::rectangle(&camera, [60.0, 0.0], [100.0, 40.0]).unwrap());
    let found = |query| selected(&scene, query).into_iter().map(|part| part.0).collect::<Vec<_>>();
    assert_eq!(found(query), ids[..2]);
    assert_eq!(found(query.cull_back()), ids[..1]);
    assert_eq!(found(query.layers(2)), ids[1..2]);
    assert_eq!(found(query.filter(&|hit| hit.point.z > 0.5)), ids[1..2]);
}

#[test]
fn what_a_filter_leaves_decides_and_an_open_one_is_asked_little() {
    let (camera, scene) =
        (from_above(), scene_of(model_of(&square(), Layout::Fast), &[scale(4.0, 4.0, 1.0)]));
    let counts = |from: [f32; 2], to: [f32; 2], filter: &dyn Fn(&Hit) -> bool| {
        let region = Region::rectangle(&camera, from, to).unwrap();
        [region, region.crossing()].map(|it| selected(&scene, Query::new(it).filter(filter)).len())
    };
    // Three pixels across, at (73, 39).
    let dot = |hit: &Hit| hit.point.distance(Vec3::new(2.3, 1.1, 0.0)) < 0.15;
    assert_eq!(counts([-1e9, -1e9], [1e9, 1e9], &dot), [1, 1]);
    assert_eq!(counts([70.0, 36.0], [76.0, 42.0], &dot), [1, 1]);
    assert_eq!(counts([73.0, 0.0], [100.0, 100.0], &dot), [0, 1]);
    assert_eq!(counts([0.0, 39.0], [100.0, 39.0], &dot), [0, 1]);
    assert_eq!(counts([0.0, 0.0], [70.0, 100.0], &dot), [0, 0]);
    assert_eq!(counts([70.0, 36.0], [76.0, 42.0], &|hit| !dot(hit)), [0, 1]);
    assert_eq!(counts([72.5, 38.5], [73.5, 39.5], &|hit| !dot(hit)), [0, 0]);

    let calls = Cell::new(0);
    let answer = |answer| {
        calls.set(calls.get() + 1);
        answer
    };
    assert_eq!(counts([0.0, 0.0], [100.0, 100.0], &|_| answer(true)), [1, 1]);
    assert_eq!(calls.take(), 2);
    // One that refuses all is asked about the region's 100 pixels, not the part's 6,400.
    assert_eq!(counts([20.0, 20.0], [30.0, 30.0], &|_| answer(false)), [0, 0]);
    assert!(calls.get() < 2 * 200, "{calls:?}");
}

#[test]
fn a_bad_region_is_refused() {
    let camera = from_above();
    assert_refused(Region::lasso(&camera, &[[0.0, 0.0], [9.0, 9.0]]), "three points");
    assert_refused(
        Region::lasso(&camera, &[[0.0, 0.0], [9.0, 9.0], [f32::NAN, 0.0]]),
        "not finite",
    );
    assert_refused(Region::rectangle(&camera, Vec2::ZERO, Vec2::INFINITY), "not finite");
}
