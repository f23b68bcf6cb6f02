//! A CAD measuring tool: two rough clicks snap to corners, and give the exact distance.

use std::error::Error;

use raypick::glam::{Affine3, Vec2, Vec3};
use raypick::{Camera, Fingertip, InputTransform, Loader, Scene, Snap, Viewport, look_at};

/// A plate of 40 by 30 by 5 millimetres.
const PLATE: &str = "
v 0 0 0\nv 40 0 0\nv 40 30 0\nv 0 30 0\nv 0 0 5\nv 40 0 5\nv 40 30 5\nv 0 30 5
f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8
";

fn main() -> Result<(), Box<dyn Error>> {
    println!("the diagonal is {:.3} mm", measure_diagonal()?);
    Ok(())
}

fn measure_diagonal() -> Result<f32, Box<dyn Error>> {
    let mut scene = Scene::new();
    scene.insert(Loader::new().load_bytes(PLATE.as_bytes())?.model, Affine3::IDENTITY)?;
    let view = look_at([60.0, -50.0, 70.0], scene.bounds().center(), Vec3::Z)?;
    // The window is 800 by 600 to the mouse, on a screen with two pixels to each of those.
    let camera = Camera::orthographic(Viewport::new(1600.0, 1200.0), view, 60.0, 0.0, 200.0)?
        .with_input(InputTransform::dpi_scale(2.0))?;

    // The user clicks a few pixels off two corners of the top face.
    let click = |corner: [f32; 3]| -> Result<Vec3, Box<dyn Error>> {
        let cursor = camera.cursor_at(corner).ok_or("behind the camera")? + Vec2::new(4.0, -3.0);
        let hit = scene.touch(Fingertip::new(&camera, cursor, 20.0)?.snap(Snap::Vertex));
        Ok(hit.ok_or("nothing is near the cursor")?.point)
    };
    Ok(click([0.0, 0.0, 5.0])?.distance(click([40.0, 30.0, 5.0])?))
}

#[test]
fn rough_clicks_give_the_exact_length() {
    assert!((measure_diagonal().unwrap() - 50.0).abs() < 1e-4);
}
