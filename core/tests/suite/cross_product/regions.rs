//! Rectangles and lassos.

use std::collections::BTreeSet;
use std::f64::consts::TAU;

use glam::DVec2;
use raypick_core::Region;

use super::for_each_case;
use super::outlines::by_part;
use crate::support::eye::edges;

fn encloses(polygon: &[DVec2], point: DVec2) -> bool {
    let is_to_the_right = |(from, to): &(DVec2, DVec2)| {
        (from.y > point.y) != (to.y > point.y)
            && from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y) > point.x
    };
    edges(polygon).filter(is_to_the_right).count() % 2 == 1
}

fn crosses(outline: &[DVec2], lasso: &[DVec2]) -> bool {
    let straddles = |(a, b): (DVec2, DVec2), (p, q): (DVec2, DVec2)| {
        (b - a).perp_dot(p - a) * (b - a).perp_dot(q - a) < 0.0
    };
    edges(outline).any(|it| edges(lasso).any(|side| straddles(it, side) && straddles(side, it)))
}

fn enters(outlines: &[Vec<DVec2>], lasso: &[DVec2]) -> bool {
    outlines.iter().any(|it| encloses(lasso, it[0]) || encloses(it, lasso[0]) || crosses(it, lasso))
}

fn leaves(outlines: &[Vec<DVec2>], lasso: &[DVec2]) -> bool {
    outlines.iter().any(|it| !encloses(lasso, it[0]) || crosses(it, lasso))
}

#[test]
fn regions_select_what_they_hold_or_touch() {
    for_each_case(|case, random| {
        let (parts, mut demands) = (by_part(case), 0);
        for corners in [4, 4, 4, 5, 9, 16] {
            let (center, size) =
                (case.cursor(random, 8.0).as_dvec2(), [3.0, 15.0, 60.0][random.below(3)]);
            let mut length = || size * f64::from(random.between(0.3, 1.0));
            let half = DVec2::new(length(), length());
            let spoke =
                |nth| DVec2::from_angle(TAU * f64::from(nth) / f64::from(corners)) * length();
            let spokes: Vec<_> = match corners {
                4 => vec![half, half.with_x(-half.x), -half, half.with_y(-half.y)],
                _ => (0..corners).map(spoke).collect(),
            };
            let lasso: Vec<_> = spokes.iter().map(|it| (center + *it).as_vec2().into()).collect();
            let region = match corners {
                4 => Region::rectangle(&case.eye.camera, lasso[0], lasso[2]).unwrap(),
                _ => Region::lasso(&case.eye.camera, &lasso).unwrap(),
            };
            let [held, touched] = [region, region.crossing()].map(|region| {
                let mut found = BTreeSet::new();
                case.rules.ask(region, |query| {
                    case.scene.select(query, |id, part| {
                        assert!(found.insert((id, part.node().0, part.primitive())));
                    });
                });
                found
            });
            assert!(held.is_subset(&touched) && touched.iter().all(|it| parts.contains_key(it)));

            let nearest_side = edges(&spokes).map(|(p, q)| p.perp_dot(q) / p.distance(q));
            let share = case.pixel_slack / nearest_side.fold(f64::INFINITY, f64::min);
            let [smaller, larger] = [(1.0 - share).max(0.0), 1.0 + share]
                .map(|scale| spokes.iter().map(|it| center + *it * scale).collect::<Vec<_>>());
            for (part, it) in &parts {
                let (must_touch, may_touch) =
                    (enters(&it.sure, &smaller), enters(&it.possible, &larger));
                let (must_leave, may_leave) =
                    (leaves(&it.sure, &larger), leaves(&it.possible, &smaller));
                let (is_touched, is_held) = (touched.contains(part), held.contains(part));
                assert!(is_touched || !must_touch, "{part:?} is touched by {lasso:?}");
                assert!(!is_touched || may_touch, "{part:?} is not touched by {lasso:?}");
                assert!(is_held || !must_touch || may_leave, "{part:?} is held by {lasso:?}");
                assert!(!is_held || !must_leave, "{part:?} is not held by {lasso:?}");
                demands += usize::from(must_touch);
            }
        }
        demands
    });
}
