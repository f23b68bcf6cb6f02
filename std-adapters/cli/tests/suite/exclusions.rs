//! `--hide` and `--clip`, and the names that `info --tree` gives for the first.

use raypick::glam::{Affine3, Vec3};
use raypick::{Baker, NodeData, NodeId};
use raypick_testkit::Mesh;
use serde_json::json;

use crate::desk::{ABOVE, Desk, each};

/// Cubes of side 2 above the origin: a lid at z = 6 with a handle at 3 under it, and a base at 0.
fn desk() -> Desk {
    let (desk, cube) = (Desk::new(), Mesh::cube());
    let at = |z| Affine3::from_translation(Vec3::Z * z);
    let nodes = [
        NodeData::new("handle").mesh(0).transform(at(-3.0)).parent(NodeId(2)),
        NodeData::new("base\u{1b}").mesh(0).parent(NodeId(3)),
        NodeData::new("lid").mesh(0).transform(at(6.0)).parent(NodeId(3)),
        NodeData::new(""),
    ];
    let model = raypick::bake(Baker::new(&[cube.data()]).nodes(&nodes)).unwrap();
    desk.write("box.rpk", model.as_bytes());
    desk
}

#[test]
fn every_query_leaves_out_what_is_hidden_or_clipped() {
    let desk = desk();
    for (options, nearest, all) in [
        ("", 2, json!([0, 1, 2])),
        ("--hide handle", 2, json!([1, 2])),
        ("--hide lid", 1, json!([1])),
        ("--hide 2", 1, json!([1])),
        ("--clip 0,0,4.5,0,0,-1", 0, json!([0, 1])),
        ("--clip 0,0,4.5,0,0,-1 --clip 0,0,1.5,0,0,2", 0, json!([0])),
        ("--clip 0,0,4.5,0,0,-1 --hide handle", 1, json!([1])),
    ] {
        for method in ["", "--method id-buffer", "--radius 3"] {
            let answer = desk.json(&format!("pick box.rpk {ABOVE} --at 53,51 {options} {method}"));
            assert_eq!(each(&answer["hits"], "node"), json!([nearest]), "{options} {method}");
        }
        let answer = desk.json(&format!("select box.rpk {ABOVE} --rect 0,0,99,99 {options}"));
        assert_eq!(each(&answer["parts"], "node"), all, "{options}");
    }
}

#[test]
fn an_unknown_name_or_a_plane_with_no_normal_is_refused() {
    let desk = desk();
    desk.assert_fails("pick box.rpk --at 1,1 --hide lids", 1, &["box.rpk", "\"lids\"", "--tree"]);
    desk.assert_fails("pick box.rpk --at 1,1 --hide 4", 1, &["\"4\"", "--tree"]);
    desk.assert_fails("pick box.rpk --at 1,1 --clip 1,2,3,0,0,0", 2, &["--clip", "normal"]);
}

#[test]
fn the_tree_has_each_node_under_its_parent() {
    let desk = desk();
    let (text, tree) = (desk.text("info box.rpk --tree"), desk.json("info box.rpk --tree"));
    let expected = "
(no name) (node 3)
  base\\u{1b} (node 1): 1 part, 12 triangles
  lid (node 2): 1 part, 12 triangles
    handle (node 0): 1 part, 12 triangles
";
    assert!(text.ends_with(expected), "{text}");
    assert_eq!(each(&tree["tree"], "parent"), json!([null, 3, 3, 2]));
    assert_eq!(desk.json("info box.rpk").get("tree"), None);
}
