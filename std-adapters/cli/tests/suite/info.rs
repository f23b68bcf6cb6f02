//! `raypick info`.

use serde_json::json;

use crate::desk::{Desk, assert_near, each};

#[test]
fn it_measures_the_triangles() {
    let desk = Desk::new();
    let info = desk.json("info cubes.obj");
    let found = ["triangles", "area", "min", "max", "spheres", "parts"].map(|key| &info[key]);
    assert_eq!(json!(found), json!([24, 48.0, [-3.0, -1.0, -1.0], [3.0, 1.0, 1.0], 2, 2]));
    assert!(desk.text("info cubes.obj").contains("(-3, -1, -1) to (3, 1, 1)"));
}

#[test]
fn it_lists_the_clips_and_measures_the_pose() {
    let desk = Desk::new();
    assert_eq!(each(&desk.json("info sail.glb")["animations"], "name"), json!(["slide", "swell"]));
    assert!(desk.text("info sail.glb").contains("1: swell, 2 s"));
    for (pose, z) in [
        ("", 0.0),
        ("--time 0.5", 1.0),
        ("--animation swell --time 1", -4.0),
        ("--animation=1 --time=9", -8.0),
    ] {
        assert_near(&desk.json(&format!("info sail.glb {pose}"))["max"], &[1.0, 1.0, z]);
    }
}

#[test]
fn what_was_skipped_is_a_warning_apart_from_the_answer() {
    let desk = Desk::new();
    desk.write("wire.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n");
    let outcome = desk.feed("info wire.obj --json", "");
    assert!(
        outcome.code == Some(0) && outcome.out.starts_with(r#"{"triangles":1,"#),
        "{outcome:?}"
    );
    assert!(outcome.errors.starts_with("warning: wire.obj: "), "{outcome:?}");
}
