//! `raypick nearest`, and `pick --thick`.

use serde_json::json;

use crate::desk::{ABOVE, Desk, assert_near, each};

#[test]
fn the_nearest_point_is_among_what_is_left_and_within_reach() {
    let desk = Desk::new();
    let hits = |options| {
        desk.json(&format!("nearest cubes.obj --point -0.5,0,0 {options}"))["hits"].clone()
    };
    assert_near(&hits("")[0]["point"], &[-1.0, 0.0, 0.0]);
    assert_eq!(each(&hits("--hide left"), "distance"), json!([1.5]));
    assert_near(&hits("--clip 0,0.5,0,0,1,0")[0]["point"], &[-1.0, 0.5, 0.0]);
    assert_eq!(hits("--within 0.4"), json!([]));
}

#[test]
fn points_come_one_a_line_and_a_bad_line_is_named() {
    let outcome = Desk::new().feed("nearest cubes.obj --within 2", "2,0,2.5\n0 9 0\n1,2\n");
    let lines: Vec<_> = outcome.out.lines().collect();
    assert!(
        lines[0].ends_with("at (2, 0, 1), distance 1.5") && lines[1..] == ["no hit"],
        "{lines:?}"
    );
    assert!(
        outcome.code == Some(1) && outcome.errors.contains("line 3: expected 3"),
        "{outcome:?}"
    );
}

#[test]
fn a_thick_ray_touches_what_a_thin_one_passes() {
    let desk = Desk::new();
    for query in ["--ray 0.4,0,10,0,0,-1", &format!("{ABOVE} --at 54,50")] {
        assert_eq!(desk.text(&format!("pick cubes.obj {query} --thick 0.5")), "no hit\n");
        let hits = &desk.json(&format!("pick cubes.obj {query} --thick 1"))["hits"];
        assert_near(&hits[0]["point"], &[1.0, 0.0, 1.0]);
        assert_near(&each(hits, "distance"), &[8.2]);
    }
}

#[test]
fn a_bad_radius_is_wrong_usage() {
    let desk = Desk::new();
    desk.assert_fails("nearest cubes.obj --within -1", 2, &["--within", "negative"]);
    desk.assert_fails("pick cubes.obj --thick -1", 2, &["--thick", "negative"]);
    desk.assert_fails("pick cubes.obj --thick 1 --all", 2, &["--thick", "--all"]);
    desk.assert_fails("pick cubes.obj --thick 1 --method spheres", 2, &["--thick", "exact"]);
}
