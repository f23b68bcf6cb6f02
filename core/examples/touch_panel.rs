//! A touch screen with no heap: the model is baked into plain arrays, and a finger finds a needle
//! that is far thinner than a pixel. `demo/firmware` is a whole firmware, with its model in flash.

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{
    Baker, Camera, Fingertip, FixedScene, InputTransform, Layout, MeshData, Model, NodeData,
    Result, Rotation, Viewport, look_at,
};

fn main() -> Result<()> {
    touch(&[[120.0, 60.0], [126.0, 240.0], [200.0, 240.0]], |name| println!("{name}"))
}

/// Reports the part under each touch of a 240×320 panel that is mounted on its side.
fn touch(touches: &[[f32; 2]], mut report: impl FnMut(&str)) -> Result<()> {
    let button = [[-0.5, -0.5, 0.0], [0.5, -0.5, 0.0], [0.0, 0.5, 0.0]];
    let needle = [[-0.5, 0.0, 0.0], [0.5, 0.0, 0.0], [-0.5, 0.001, 0.0]];
    let meshes = [MeshData::new(&button), MeshData::new(&needle)];
    let nodes = [
        NodeData::new("button").mesh(0).transform(Affine3::from_translation(-Vec3::X)),
        NodeData::new("needle").mesh(1).transform(Affine3::from_translation(Vec3::X)),
    ];
    let (mut scratch, mut bytes) = ([0; 512], [0; 2048]);
    let baker = Baker::new(&meshes).nodes(&nodes).layout(Layout::Compact);
    baker.plan(&mut scratch)?.write(&mut bytes)?;

    let model = Model::from_bytes(&bytes[..])?;
    let mut scene = FixedScene::<1>::new();
    scene.insert(model, Affine3::IDENTITY)?;

    let view = look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y)?;
    let camera = Camera::orthographic(Viewport::new(320.0, 240.0), view, 2.4, 0.0, 10.0)?
        .with_input(InputTransform::panel(240.0, 320.0, Rotation::Deg90))?;

    for touch in touches {
        let hit = scene.touch(Fingertip::new(&camera, *touch, 12.0)?);
        report(hit.and_then(|hit| model.part(hit.part)).map_or("nothing", |part| part.name()));
    }
    Ok(())
}

#[test]
fn a_finger_finds_the_button_and_the_needle() {
    let mut names = Vec::new();
    let touches = [[120.0, 60.0], [126.0, 240.0], [200.0, 240.0]];
    touch(&touches, |name| names.push(name.to_owned())).unwrap();
    assert_eq!(names, ["button", "needle", "nothing"]);
}
