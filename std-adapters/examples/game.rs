//! A game that picks among moving instances of its own vertex buffer, with its own matrices.

use raypick::glam::{Affine3, Vec2, Vec3};
use raypick::{Baker, Camera, ClipSpace, MeshData, Projection, Query, Result, Scene, Viewport};

/// As the renderer has it.
struct Vertex {
    position: [f32; 3],
    uv: [f32; 2],
}

const VERTICES: [Vertex; 4] = [
    Vertex { position: [-1.0, -1.0, 0.0], uv: [0.0, 1.0] },
    Vertex { position: [1.0, -1.0, 0.0], uv: [1.0, 1.0] },
    Vertex { position: [1.0, 1.0, 0.0], uv: [1.0, 0.0] },
    Vertex { position: [-1.0, 1.0, 0.0], uv: [0.0, 0.0] },
];
const TRIANGLES: [[u16; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

const ENEMIES: u32 = 0b01;
const FRIENDS: u32 = 0b10;

fn main() -> Result<()> {
    for (frame, shot) in play()?.into_iter().enumerate() {
        match shot {
            Some((target, uv)) => println!("frame {frame}: target {target} at {uv:.2}"),
            None => println!("frame {frame}: a miss"),
        }
    }
    Ok(())
}

/// A row of targets slides past the crosshair. Returns the target and the texture coordinates that
/// each frame's shot hits.
fn play() -> Result<Vec<Option<(usize, Vec2)>>> {
    let position = |index: usize| VERTICES[index].position;
    let mesh = MeshData::from_fn(VERTICES.len(), &position).indices(&TRIANGLES);
    let target = raypick::bake(Baker::new(&[mesh]))?;

    let mut scene = Scene::new();
    let mut targets = Vec::new();
    for layers in [ENEMIES, FRIENDS, ENEMIES] {
        let id = scene.insert(target.clone(), Affine3::IDENTITY)?;
        scene.set_layers(id, layers)?;
        targets.push(id);
    }

    // The renderer's projection: reversed depth, with no far plane.
    #[rustfmt::skip]
    let matrix = [
        0.9, 0.0, 0.0, 0.0,
        0.0, 1.6, 0.0, 0.0,
        0.0, 0.0, 0.0, -1.0,
        0.0, 0.0, 0.1, 0.0,
    ];
    let projection = Projection::from_matrix(matrix, ClipSpace::DIRECT3D.reversed())?;
    let view = Affine3::from_translation(Vec3::new(0.0, 0.0, -10.0));
    let camera = Camera::new(Viewport::new(1920.0, 1080.0), view, projection)?;

    let frame = |time: f32| {
        // One edit for the frame's moves, so that the tree is brought up to date once.
        scene.edit(|edit| {
            targets.iter().zip([0.0, 3.0, 6.0]).try_for_each(|(id, start)| {
                edit.set_transform(*id, Affine3::from_translation(Vec3::X * (start - time)))
            })
        })?;
        let shot = scene.pick(Query::new(camera.ray([960.0, 540.0])).layers(ENEMIES));
        Ok(shot.and_then(|hit| {
            let corners = TRIANGLES[hit.triangle? as usize];
            let [a, b, c] = corners.map(|index| Vec2::from(VERTICES[usize::from(index)].uv));
            let weights = hit.barycentric;
            Some((hit.instance.index(), a * weights.x + b * weights.y + c * weights.z))
        }))
    };
    [0.5, 3.0, 5.5].into_iter().map(frame).collect()
}

#[test]
fn shots_follow_the_enemies_and_spare_the_friend() {
    let expected = [Some((0, Vec2::new(0.75, 0.5))), None, Some((2, Vec2::new(0.25, 0.5)))];
    assert_eq!(play().unwrap(), expected);
}
