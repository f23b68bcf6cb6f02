//! An editor's selection: a rectangle over a grid of tiles, then a drag along the floor.

use raypick::glam::{Affine3, Vec3};
use raypick::{Camera, InstanceId, Plane, Region, Result, Scene, Viewport, look_at};

fn main() -> Result<()> {
    select_and_drag()?.iter().for_each(|place| println!("a selected tile is now at {place:.1}"));
    Ok(())
}

/// Returns where the selected tiles end up.
fn select_and_drag() -> Result<Vec<Vec3>> {
    let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 0.8], [0.8, 0.0, 0.8], [0.8, 0.0, 0.0]];
    let tile = raypick::from_triangles(&corners, &[0_u16, 1, 2, 0, 2, 3])?;
    let mut scene = Scene::new();
    for [x, z] in [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]] {
        scene.insert(tile.clone(), Affine3::from_translation(Vec3::new(x, 0.0, z)))?;
    }
    // From above, 100 pixels to a unit, with the origin in the middle.
    let view = look_at([0.0, 10.0, 0.0], Vec3::ZERO, Vec3::Y)?;
    let camera = Camera::orthographic(Viewport::new(800.0, 600.0), view, 6.0, 0.0, 20.0)?;

    // It covers the first row and cuts the second, which `.crossing()` would select too.
    let mut selected: Vec<InstanceId> = Vec::new();
    let rectangle = Region::rectangle(&camera, [390.0, 290.0], [600.0, 440.0])?;
    scene.select(rectangle, |instance, _part| selected.push(instance));
    selected.sort_by_key(|id| id.index());

    let floor = Plane::new(Vec3::ZERO, Vec3::Y)?;
    let from = camera.point_on_plane([440.0, 340.0], &floor);
    let to = camera.point_on_plane([240.0, 340.0], &floor);
    let drag = from.zip(to).map_or(Vec3::ZERO, |(from, to)| to - from);

    let move_tile = |id| {
        let moved = Affine3::from_translation(drag) * scene.instance(id)?.transform();
        scene.set_transform(id, moved).map(|()| moved.translation)
    };
    selected.into_iter().map(move_tile).collect()
}

#[test]
fn the_first_row_moves_two_units_left() {
    let places: Vec<_> = select_and_drag().unwrap().iter().map(|place| place.round()).collect();
    assert_eq!(places, [Vec3::X * -2.0, Vec3::X * -1.0]);
}
