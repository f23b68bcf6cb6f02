//! `raypick pick`.

use serde_json::json;

use crate::desk::{ABOVE, Desk, assert_near, each};

#[test]
fn a_hit_says_what_and_where() {
    let desk = Desk::new();
    let hit = json!({
        "node": 0, "name": "left", "primitive": 0, "triangle": 2, "distance": 4.0, "point": [-1.5, -0.5, 1.0],
        "normal": [0.0, 0.0, 1.0], "barycentric": [0.25, 0.5, 0.25], "offset": 0.0, "side": "front",
    });
    assert_eq!(desk.json("pick cubes.obj --ray -1.5,-0.5,5,0,0,-9"), json!({"hits": [hit]}));
    assert_eq!(
        desk.text("pick cubes.obj --ray=-1.5,-0.5,5,0,0,-9"),
        "left (node 0, primitive 0): triangle 2 at (-1.5, -0.5, 1), distance 4\n"
    );
}

#[test]
fn a_miss_is_a_success() {
    let desk = Desk::new();
    assert_eq!(desk.json("pick cubes.obj --at 400,300"), json!({"hits": []}));
    assert_eq!(desk.text("pick cubes.obj --at -5,-5"), "no hit\n");
}

#[test]
fn all_hits_come_nearest_first_and_can_be_culled() {
    let desk = Desk::new();
    let distances = |options| {
        each(
            &desk.json(&format!("pick cubes.obj --ray 5,0,0,-1,0,0 {options}"))["hits"],
            "distance",
        )
    };
    assert_eq!(distances("--all"), json!([2.0, 4.0, 6.0, 8.0]));
    assert_eq!(distances("--all --cull-back"), json!([2.0, 6.0]));
    assert_near(&distances("--all --method spheres"), &[3.0 - 3_f64.sqrt(), 7.0 - 3_f64.sqrt()]);
}

#[test]
fn every_camera_and_method_finds_the_point_under_the_pixel() {
    let desk = Desk::new();
    for (options, point) in [
        (&*format!("{ABOVE} --at 75,47"), [2.5, 0.3, 1.0]),
        (&format!("{ABOVE} --at 75,47 --near 9.5"), [2.5, 0.3, -1.0]),
        (&format!("{ABOVE} --at 75,47 --up 0,-1,0"), [-2.5, -0.3, 1.0]),
        (&format!("{ABOVE} --at 75.9,47.1 --method id-buffer"), [2.55, 0.25, 1.0]),
        (&format!("{ABOVE} --at 85,47 --radius 6"), [3.0, 0.3, 1.0]),
        (&format!("{ABOVE} --at 78,43 --radius 6 --snap vertex"), [3.0, 1.0, 1.0]),
        ("--eye 0,0,6 --target 0,0,0 --fov 90 --size 200x100 --at 75,45", [-2.5, 0.5, 1.0]),
        ("--eye 2,9,0 --target 2,0,0 --at 400,300", [2.0, 1.0, 0.0]),
    ] {
        assert_near(&desk.json(&format!("pick cubes.obj {options}"))["hits"][0]["point"], &point);
    }
    assert_eq!(desk.text(&format!("pick cubes.obj {ABOVE} --at 75,47 --far 8.9")), "no hit\n");
}

#[test]
fn a_fingertip_lists_each_part_once_with_its_offset() {
    let hits =
        &Desk::new().json(&format!("pick cubes.obj {ABOVE} --at 53,50 --radius 20 --all"))["hits"];
    assert_eq!(each(hits, "name"), json!(["right", "left"]));
    assert_near(&each(hits, "offset"), &[7.0, 13.0]);
}

#[test]
fn a_posed_model_is_picked_where_it_is() {
    let hits = &Desk::new().json("pick sail.glb --animation slide --time 1.5 --at 400,300")["hits"];
    assert_near(&hits[0]["point"], &[0.0, 0.0, 3.0]);
}
