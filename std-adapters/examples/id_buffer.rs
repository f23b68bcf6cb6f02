//! Draws ids once, and reads every pixel: a picture of the scene in letters.

use raypick::glam::{Affine3, Vec3};
use raypick::{Camera, IdPixel, Raster, Result, Scene, Viewport, look_at};

fn main() -> Result<()> {
    picture()?.iter().for_each(|row| println!("{row}"));
    Ok(())
}

fn picture() -> Result<Vec<String>> {
    let corners = [[-2.0, -1.0, 0.0], [2.0, -1.0, 0.0], [2.0, 1.0, 0.0], [-2.0, 1.0, 0.0]];
    let card = raypick::from_triangles(&corners, &[0_u16, 1, 2, 0, 2, 3])?;
    let mut scene = Scene::new();
    scene.insert(card.clone(), Affine3::from_translation(Vec3::new(-1.0, 1.0, 0.0)))?;
    scene.insert(card, Affine3::from_translation(Vec3::new(1.0, 0.0, 1.0)))?;

    let view = look_at([0.0, 0.0, 5.0], Vec3::ZERO, Vec3::Y)?;
    let camera = Camera::orthographic(Viewport::new(8.0, 4.0), view, 4.0, 0.0, 10.0)?;
    let raster = Raster::new(&camera);
    let mut pixels = vec![IdPixel::EMPTY; raster.pixel_count()];
    let buffer = scene.draw_ids(raster, &mut pixels)?;

    let letter = |x, y| buffer.ids(x, y).map_or('.', |(id, _)| ['A', 'B'][id.index()]);
    Ok((0..4).map(|y| (0..8).map(|x| letter(x, y)).collect()).collect())
}

#[test]
fn the_nearer_card_covers_the_other() {
    assert_eq!(picture().unwrap(), [".AAAA...", ".AABBBB.", "...BBBB.", "........"]);
}
