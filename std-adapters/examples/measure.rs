//! A CAD measuring tool: rough clicks snap to a corner and to a hole, and give exact figures.

use std::error::Error;
use std::f32::consts::TAU;

use raypick::glam::{Affine3, Vec2, Vec3};
use raypick::{Baker, Camera, Fingertip, InputTransform, MeshData, Scene, Snap, Viewport, look_at};

#[derive(Debug)]
struct Measurements {
    corner_to_hole: f32,
    diameter: f32,
    area: f32,
}

fn main() -> Result<(), Box<dyn Error>> {
    let Measurements { corner_to_hole, diameter, area } = measure()?;
    println!("the hole is {diameter:.3} mm across, and {corner_to_hole:.3} mm from the corner");
    println!("the face has {area:.1} mm²");
    Ok(())
}

fn measure() -> Result<Measurements, Box<dyn Error>> {
    // For a file, use `Loader::new().details()`.
    let model = raypick::bake(Baker::new(&[MeshData::new(&plate())]).details())?;
    let mut scene = Scene::new();
    scene.insert(model, Affine3::IDENTITY)?;
    let view = look_at([60.0, -50.0, 70.0], scene.bounds().center(), Vec3::Z)?;
    // The window is 800 by 600 to the mouse, on a screen with two pixels to each of those.
    let camera = Camera::orthographic(Viewport::new(1600.0, 1200.0), view, 60.0, 0.0, 200.0)?
        .with_input(InputTransform::dpi_scale(2.0))?;

    // The user clicks a few pixels off what they mean.
    let click = |aim: [f32; 3]| -> Result<_, Box<dyn Error>> {
        let cursor = camera.cursor_at(aim).ok_or("behind the camera")? + Vec2::new(4.0, -3.0);
        let kinds = [Snap::Corner, Snap::Center, Snap::Midpoint, Snap::Crease];
        Ok(scene.snap(Fingertip::new(&camera, cursor, 20.0)?, &kinds).ok_or("nothing is near")?)
    };
    let (corner, hole) = (click([20.0, 15.0, 0.0])?, click([0.0; 3])?);
    let face = scene.details(&corner.hit).and_then(|details| details.face()).ok_or("no face")?;
    Ok(Measurements {
        corner_to_hole: corner.hit.point.distance(hole.hit.point),
        diameter: 2.0 * hole.circle.ok_or("not a circle")?.radius,
        area: face.area(),
    })
}

/// The triangles of a sheet of 40 by 30 millimetres, with a hole of 10 in the middle.
fn plate() -> Vec<Vec3> {
    let rim = |nth: usize| (5.0 * Vec2::from_angle(TAU * nth as f32 / 64.0)).extend(0.0);
    let corner = |nth: usize| {
        [[20., 15., 0.], [-20., 15., 0.], [-20., -15., 0.], [20., -15., 0.]][nth % 4].into()
    };
    let fans = (0..64).map(|nth| [rim(nth), corner(nth / 16), rim(nth + 1)]);
    let between = (0..4).map(|nth| [corner(nth), corner(nth + 1), rim(16 * nth + 16)]);
    fans.chain(between).flatten().collect()
}

#[test]
fn rough_clicks_give_exact_figures() {
    let found = measure().unwrap();
    assert!((found.corner_to_hole - 25.0).abs() < 1e-4 && (found.diameter - 10.0).abs() < 1e-4);
    assert!((found.area - (1200.0 - 800.0 * (TAU / 64.0).sin())).abs() < 1e-2, "{found:?}");
}
