//! `raypick bake`.

use std::fs;

use raypick_testkit::{Mesh, files};

use crate::desk::{Desk, assert_near};

#[test]
fn a_baked_file_answers_as_its_source_does() {
    let desk = Desk::new();
    let pick = |file| desk.json(&format!("pick {file} --ray 5,0.3,0.1,-1,0,0 --all"));
    desk.text("bake cubes.obj -o out.rpk");
    assert_eq!(pick("out.rpk"), pick("cubes.obj"));

    assert!(desk.text("bake cubes.obj -o out.rpk --layout compact").contains("rounding error"));
    assert_eq!(desk.json("info out.rpk")["layout"], "compact");
    assert_near(&pick("out.rpk")["hits"][3]["point"], &[-3.0, 0.3, 0.1]);

    desk.text("bake cubes.obj -o out.rpk --spheres 2 --spheres-only");
    let hit = &pick("out.rpk")["hits"][1];
    assert!(hit["name"] == "left" && hit["triangle"].is_null(), "{hit}");
    desk.assert_fails("select out.rpk --rect 0,0,9,9", 1, &["out.rpk", "only spheres"]);
    desk.assert_fails("bake out.rpk -o again.rpk --layout compact", 1, &["baked already"]);
}

#[test]
fn it_says_what_it_keeps_and_leaves_out() {
    let report = Desk::new().text("bake sail.glb -o sail.rpk");
    assert!(
        report.contains("kept: skins") && report.contains("left out: 2 animation clips"),
        "{report}"
    );
}

#[test]
fn it_overwrites_neither_its_input_nor_another_kind_of_file() {
    let desk = Desk::new();
    let contents = || ["cubes.obj", "sail.glb"].map(|name| fs::read(desk.path(name)).unwrap());
    let before = contents();
    fs::hard_link(desk.path("cubes.obj"), desk.path("alias.rpk")).unwrap();
    for output in ["cubes.obj", "./cubes.obj", "alias.rpk", "sail.glb"] {
        desk.assert_fails(
            &format!("bake cubes.obj -o {output}"),
            1,
            &[output, "will not overwrite"],
        );
    }
    assert!(contents() == before);
}

#[test]
fn a_failed_bake_leaves_the_old_output() {
    let desk = Desk::new();
    desk.write("bad.obj", "v 0 0 0\nf 1 2 3\n");
    desk.write("out.rpk", "old");
    desk.assert_fails("bake bad.obj -o out.rpk", 1, &["bad.obj"]);
    assert_eq!(fs::read(desk.path("out.rpk")).unwrap(), b"old");
}

#[test]
fn it_simplifies_to_a_budget_or_says_what_would_fit() {
    let desk = Desk::new();
    desk.write("ball.stl", files::binary_stl(&Mesh::icosphere(2)));
    let report = desk.text("bake ball.stl -o ball.rpk --layout compact --max-bytes 3000");
    assert!(report.contains("simplification error: about 0."), "{report}");
    assert!(fs::read(desk.path("ball.rpk")).unwrap().len() <= 3000);
    desk.assert_fails("bake ball.stl -o none.rpk --max-bytes 300", 1, &["ball.stl", "would fit"]);
    desk.assert_fails("bake ball.rpk -o none.rpk --max-bytes 2000", 1, &["baked already"]);
    assert!(!desk.path("none.rpk").exists());
}

#[test]
fn a_file_baked_with_clips_is_animated_as_its_source_is() {
    let desk = Desk::new();
    let report = desk.text("bake sail.glb -o sail.rpk --clips");
    assert!(report.contains("kept: 2 animation clips"), "{report}");
    let pick = |file| format!("pick {file} --ray 0.1,0.2,9,0,0,-1 --animation swell --time 0.5");
    assert_near(&desk.json(&pick("sail.rpk"))["hits"][0]["point"], &[0.1, 0.2, -2.0]);
    assert_eq!(desk.json(&pick("sail.rpk")), desk.json(&pick("sail.glb")));

    desk.text("bake sail.glb -o still.rpk");
    desk.assert_fails(&pick("still.rpk"), 1, &["no animations"]);
    desk.assert_fails("bake still.rpk -o again.rpk --clips", 1, &["baked already"]);
}

#[test]
fn it_writes_names_but_never_over_a_model() {
    let desk = Desk::new();
    desk.text("bake sail.glb -o sail.rpk --clips --names sail.h");
    let header = fs::read_to_string(desk.path("sail.h")).unwrap();
    assert!(header.contains("#define SAIL_CLIP_SWELL 1\n"), "{header}");
    desk.text("bake sail.rpk -o again.rpk --names sail.h");
    assert_eq!(fs::read_to_string(desk.path("sail.h")).unwrap(), header);
    desk.assert_fails("bake sail.glb -o new.rpk --names sail.rpk", 2, &[".rs or .h"]);

    fs::copy(desk.path("sail.glb"), desk.path("model.h")).unwrap();
    for (names, output) in [("model.h", "new.rpk"), ("./new.h", "new.h")] {
        let outcome = desk.feed(&format!("bake model.h -o {output} --names {names}"), "");
        assert!(outcome.code == Some(1) && outcome.errors.contains("not overwrite"), "{outcome:?}");
        assert_eq!(desk.json(&format!("info {names}"))["triangles"], 1);
    }
}
