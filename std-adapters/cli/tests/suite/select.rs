//! `raypick select`.

use serde_json::json;

use crate::desk::{ABOVE, Desk, each};

#[test]
fn it_lists_the_parts_inside_or_touched() {
    let desk = Desk::new();
    for (region, names) in [
        ("--rect -5,0,70,100", json!(["left"])),
        ("--rect 70,100,-5,0 --crossing", json!(["left", "right"])),
        ("--rect 45,0,55,100 --crossing", json!([])),
        ("--lasso 0,0,100,0,100,90,50,90,50,20,0,20 --crossing", json!(["right"])),
    ] {
        assert_eq!(
            each(&desk.json(&format!("select cubes.obj {ABOVE} {region}"))["parts"], "name"),
            names
        );
    }
    assert_eq!(desk.text("select cubes.obj --rect 0,0,1,1"), "no parts\n");
}

#[test]
fn the_default_camera_frames_the_model_at_any_size() {
    let desk = Desk::new();
    for (width, height) in [(800, 600), (100, 900), (900, 100)] {
        assert_eq!(
            desk.text(&format!(
                "select cubes.obj --size {width}x{height} --rect 0,0,{width},{height}"
            )),
            "left (node 0, primitive 0)\nright (node 1, primitive 0)\n"
        );
    }
}
