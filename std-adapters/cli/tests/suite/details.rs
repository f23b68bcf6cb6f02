//! Details, snaps to creases, lines and points, and the brush.

use raypick_testkit::{Mesh, files};
use serde_json::json;

use crate::desk::{ABOVE, Desk, assert_near, each};

#[test]
fn details_come_from_a_source_file_or_one_baked_with_them() {
    let desk = Desk::new();
    let corners =
        "v 9 9 9\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    desk.write("sign.obj", format!("{corners}f 2/1 3/2 4/3 5/4\n"));
    desk.text("bake sign.obj --details -o sign.rpk");
    for file in ["sign.obj", "sign.rpk"] {
        let hit = &desk.json(&format!("pick {file} {ABOVE} --at 55,52 --details"))["hits"][0];
        assert_near(&hit["uv"], &[0.75, 0.4]);
        assert_eq!(
            [&hit["polygon"], &hit["face"], &hit["joint"]],
            [&json!(0), &json!(0), &json!(null)]
        );
        assert!(hit["vertices"].as_array().unwrap().contains(&json!(2)));
        assert!(
            desk.text(&format!("pick {file} {ABOVE} --at 55,52 --details"))
                .contains("\n  face: 0\n")
        );
    }
    assert!(desk.json(&format!("pick sign.rpk {ABOVE} --at 55,52"))["hits"][0].get("uv").is_none());

    desk.text("bake sign.obj -o plain.rpk");
    let outcome = desk.feed(&format!("pick plain.rpk {ABOVE} --at 55,52 --details --json"), "");
    assert!(
        outcome.out.contains(r#""uv":null"#) && outcome.errors.contains("--details"),
        "{outcome:?}"
    );
    desk.assert_fails("pick plain.rpk --at 1,1 --radius 5 --snap corner", 1, &["--details"]);
}

#[test]
fn a_snap_says_its_kind_and_its_circle() {
    let desk = Desk::new();
    desk.write("arc.obj", files::obj(&[("arc", &Mesh::washer(12))]));
    let snap = |at| {
        let arguments =
            format!("pick arc.obj {ABOVE} --at {at} --radius 3 --snap center,corner,crease");
        desk.json(&arguments)["hits"][0].clone()
    };
    let center = snap("51,51");
    assert_eq!(center["snap"], "center");
    assert_near(&center["point"], &[0.0; 3]);
    assert_near(&center["circle"]["axis"], &[0.0, 0.0, 1.0]);
    assert_eq!([&snap("71,51")["snap"], &snap("65,51")["snap"]], ["corner", "crease"]);
    assert!(snap("60.6,39.4")["snap"].is_null() && snap("60.6,39.4")["offset"] == 0.0);
}

#[test]
fn lines_and_points_are_touched() {
    let desk = Desk::new();
    desk.write("wire.obj", "v -4 0 0\nv 4 0 0\nv 0 2 0\nv 0.2 2 1\nl 1 2\np 3 4\n");
    let touch = |options: &str| desk.text(&format!("pick wire.obj --lines {ABOVE} {options}"));
    assert!(touch("--at 60,53 --radius 5").contains("line 0 at"));
    assert!(touch("--at 50,30 --radius 5").contains("point 0 at"));
    assert!(touch("--at 50,30 --radius 0 --point-size 9").contains("point 1 at"));
    desk.assert_fails(
        "pick wire.obj --lines --at 1,1 --radius 0 --point-size -1",
        2,
        &["negative"],
    );
}

#[test]
fn a_brush_lists_triangles_and_can_keep_to_what_is_visible() {
    let desk = Desk::new();
    let brush = |options: &str| {
        let arguments =
            format!("select cubes.obj {ABOVE} --circle 35,55,3 --crossing --triangles {options}");
        each(&desk.json(&arguments)["parts"], "triangles")
    };
    assert_eq!([brush(""), brush("--visible")], [json!([[1, 2]]), json!([[2]])]);
    assert_eq!(brush("--visible --clip 0,0,0,0,0,-1"), json!([[1]]));
    desk.assert_fails("select cubes.obj --circle 1,1,-1", 2, &["radius"]);
    desk.assert_fails(
        "select cubes.obj --size 9000x9000 --rect 0,0,9000,9000 --visible",
        2,
        &["at most"],
    );
}
