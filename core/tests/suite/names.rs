//! Finding things by name.

use raypick_core::{Baker, NodeData, NodeId, PartId};
use raypick_testkit::{Mesh, bake};

#[test]
fn a_part_is_found_past_a_bone_of_the_same_name() {
    let cube = Mesh::cube();
    let nodes = [
        NodeData::new("head"),
        NodeData::new("neck"),
        NodeData::new("body").mesh(0),
        NodeData::new("head").meshes(0..2),
    ];
    let model = bake(Baker::new(&[cube.data(); 2]).nodes(&nodes)).unwrap();
    assert_eq!(model.find_node("head").unwrap().id(), NodeId(0));
    let head = model.find_part("head").unwrap();
    assert_eq!((head.id(), head.node(), head.primitive()), (PartId(1), NodeId(3), 0));
    assert!(["neck", "hea", ""].iter().all(|name| model.find_part(name).is_none()));
}
