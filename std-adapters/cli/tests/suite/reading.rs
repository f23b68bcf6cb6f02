//! Map coordinates, flaws and units.

use raypick_testkit::{Mesh, files};
use serde_json::json;

use crate::desk::{Desk, assert_near, each};

#[test]
fn queries_take_and_give_the_files_own_coordinates() {
    let desk = Desk::new();
    let vertices =
        "v 500000.01 5400000.31 300\nv 500000.21 5400000.31 300\nv 500000.01 5400000.51 300";
    desk.write("kerb.obj", format!("{vertices}\nf 1 2 3"));
    assert!(desk.feed("bake kerb.obj -o plain.rpk", "").errors.contains("--recenter"));
    assert!(desk.text("bake kerb.obj -o kerb.rpk --recenter").contains("(500000, 5400000, 300)"));
    for file in ["kerb.obj", "kerb.rpk"] {
        assert_near(&desk.json(&format!("info {file}"))["min"], &[500_000.01, 5_400_000.31, 300.0]);
        let camera = "--eye 500000.05,5400000.37,305 --target 500000.05,5400000.37,0 --at 400,300";
        for query in ["--ray 500000.05,5400000.37,305,0,0,-1", camera] {
            let hits =
                |clip: &str| desk.json(&format!("pick {file} {query} --clip 0,{clip},0,0,1,0"));
            assert_near(
                &hits("5400000.36")["hits"][0]["point"],
                &[500_000.05, 5_400_000.37, 300.0],
            );
            assert_eq!(hits("5400000.38")["hits"], json!([]));
        }
    }
}

#[test]
fn strict_mode_makes_an_error_of_a_warning() {
    let desk = Desk::new();
    desk.write("odd.obj", files::obj(&[("a", &Mesh::cube())]) + "v nan 0 0");
    assert_eq!(desk.feed("info odd.obj", "").code, Some(0));
    for command in ["info", "pick --at 1,1", "bake -o odd.rpk"] {
        desk.assert_fails(&format!("{command} odd.obj --strict"), 1, &["strict", "line 22"]);
        desk.text(&format!("{command} cubes.obj --strict"));
    }
}

#[test]
fn info_gives_the_unit_that_the_file_states() {
    let desk = Desk::new();
    desk.write("cube.3mf", files::three_mf(&[&files::three_mf_model(&Mesh::cube())]));
    let units =
        ["cube.3mf", "sail.glb", "cubes.obj"].map(|file| desk.json(&format!("info {file}")));
    assert_eq!(each(&json!(units), "unit"), json!(["millimeter", "meter", null]));
}

#[test]
fn a_double_sided_material_survives_culling_only_in_its_own_mode() {
    let (desk, (json, buffer)) = (Desk::new(), files::animated_gltf("STEP"));
    let json = json.replace(r#""mode":4"#, r#""material":0"#);
    let json = json.replace(r#""scene":0"#, r#""materials":[{"doubleSided":true}]"#);
    desk.write("leaf.glb", files::glb(json.as_bytes(), &buffer));
    let hits = |rest| desk.json(&format!("pick --ray 0,0,-5,0,0,1 {rest}"))["hits"].clone();
    assert_eq!(each(&hits("leaf.glb --cull-single-sided"), "side"), json!(["back"]));
    assert_eq!(hits("leaf.glb --cull-back"), json!([]));
    assert_eq!(hits("sail.glb --cull-single-sided"), json!([]));
}

#[test]
fn lines_and_points_are_counted_only_if_asked() {
    let desk = Desk::new();
    desk.write("wire.obj", "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 0 -3\nl 1 2 3\np 4");
    desk.assert_fails("info wire.obj", 1, &["no triangles", "--lines"]);
    assert!(desk.text("bake wire.obj --lines -o wire.rpk").contains("2 lines, 1 point in 2 parts"));
    for file in ["wire.obj --lines", "wire.rpk"] {
        let info = desk.json(&format!("info {file}"));
        assert_eq!([&info["triangles"], &info["lines"], &info["points"]], [0, 2, 1]);
        assert_near(&info["min"], &[0.0, 0.0, -3.0]);
        assert_near(&info["max"], &[1.0, 2.0, 0.0]);
    }
}

#[test]
fn a_crease_angle_is_refused_where_it_could_do_nothing() {
    let desk = Desk::new();
    desk.assert_fails("info cubes.obj --crease 181", 2, &["0 to 180"]);
    desk.assert_fails("bake cubes.obj -o a.rpk --crease 40", 2, &["--details"]);
    desk.text("bake cubes.obj -o a.rpk --crease 40 --details");
    desk.assert_fails("pick a.rpk --at 1,1 --crease 50", 1, &["baked already"]);
}
