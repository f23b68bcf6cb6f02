//! A skinned flag, posed by the program's own animation and picked where it is now. For a glTF
//! file's animations, `Clip::apply` takes the place of `set_local`.

use raypick::glam::{Affine3, Vec3};
use raypick::{Baker, Joint, MeshData, NodeData, NodeId, Ray, Result, Scene};

fn main() -> Result<()> {
    for lift in [0.0, 1.0, 2.0] {
        println!("with its tip lifted by {lift}, the flag is at {:?}", height_of_middle(lift)?);
    }
    Ok(())
}

fn height_of_middle(lift: f32) -> Result<Option<f32>> {
    const POLE: NodeId = NodeId(0);
    const TIP: NodeId = NodeId(1);
    let corners = [[0.0, 0.0, -1.0], [0.0, 0.0, 1.0], [4.0, 0.0, 0.0]];
    let meshes = [MeshData::new(&corners).skin(&[0, 0, 1], &[1.0; 3])];
    let nodes = [NodeData::new("pole").mesh(0).skin(0), NodeData::new("tip").parent(POLE)];
    let joints = [POLE, TIP].map(|node| Joint::new(node, Affine3::IDENTITY));
    let flag = raypick::bake(Baker::new(&meshes).nodes(&nodes).skins(&[&joints]))?;

    let mut scene = Scene::new();
    let id = scene.insert(flag, Affine3::IDENTITY)?;
    scene.pose(id, |pose| pose.set_local(TIP, Affine3::from_translation(Vec3::Y * lift)))?;
    Ok(scene.pick(Ray::new([2.0, 10.0, 0.0], -Vec3::Y)?).map(|hit| hit.point.y))
}

#[test]
fn the_middle_rises_half_as_far_as_the_tip() {
    assert!((height_of_middle(2.0).unwrap().unwrap() - 1.0).abs() < 1e-5);
}
