//! Fingertips.

use glam::DVec2;
use raypick_core::{Fingertip, Hit};

use super::case::Case;
use super::for_each_case;
use super::outlines::{by_part, on_screen};
use crate::support::assert_close;
use crate::support::eye::offset_to;
use crate::support::reference::part_of;

/// That a touch is on the geometry, as far from the cursor as it says, and within the radius.
#[track_caller]
pub(super) fn assert_touches(case: &Case, hit: &Hit, cursor: DVec2, radius: f32) {
    let position = case.eye.project(hit.point.as_dvec3());
    case.assert_real(hit, &case.eye.sight(position), &case.balls);
    assert_close(hit.offset, position.distance(cursor), case.pixel_slack);
    assert!(hit.offset <= radius, "{hit:?} is beyond {radius}");
    assert!(!on_screen(&[position], case.pixel_slack).is_empty(), "{hit:?} is off the screen");
}

#[test]
fn a_finger_touches_the_nearest_point_of_each_part() {
    for_each_case(|case, random| {
        let (mut parts, mut demands) = (by_part(case), 0);
        for outline in parts.values_mut().flat_map(|it| &mut it.sure) {
            *outline = on_screen(outline, -case.pixel_slack);
        }
        for _ in 0..20 {
            let (cursor, radius) = (case.cursor(random, 8.0), random.between(0.0, 9.0));
            let finger = Fingertip::new(&case.eye.camera, cursor, radius).unwrap();
            let (touch, all) = case.rules.ask(finger, |it| {
                (case.scene.touch(it), case.scene.touch_all(it, &mut [Hit::EMPTY; 32]).to_vec())
            });
            let cursor = cursor.as_dvec2();
            all.iter().chain(&touch).for_each(|hit| assert_touches(case, hit, cursor, radius));
            assert!(all.is_sorted_by(|a, b| a.offset - b.offset < 0.02), "{all:?}");
            for (part, outlines) in &parts {
                let own: Vec<_> = all.iter().filter(|hit| part_of(hit) == *part).collect();
                assert!(own.len() <= 1, "{own:?}");
                let offsets = outlines.sure.iter().map(|it| offset_to(it, cursor));
                let most = offsets.fold(f64::INFINITY, f64::min) + case.pixel_slack;
                if most < radius.into() {
                    for hit in [own.first().copied(), touch.as_ref()] {
                        let is_near = hit.is_some_and(|hit| f64::from(hit.offset) <= most);
                        assert!(is_near, "{part:?} is within {most} of {cursor}: {hit:?}");
                    }
                    demands += 1;
                }
            }
            if let Some(hit) = &touch {
                let sight = case.eye.sight(case.eye.project(hit.point.as_dvec3()));
                // Offsets tie within 1/64 of a pixel, so a surface in front may have competed with a
                // point that is this far to the side.
                let aside = (f64::from(hit.offset) / 32.0).sqrt()
                    / case.eye.magnification(case.eye.depth(hit.point.as_dvec3()));
                let mut meetings = case.meetings(&sight);
                meetings.iter_mut().for_each(|it| it.distance += aside * it.slant);
                case.assert_first(Some(hit), &meetings);
            }
            case.assert_no_twin(touch.as_ref());
            case.assert_no_twin(all.first());
        }
        demands
    });
}
