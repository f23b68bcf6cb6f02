//! The crate through its public API. Each reader's own tests are beside it.

mod budget;
mod clips;
mod crowd;
mod grids;
mod load;
mod names;
mod rough;
mod save;
mod scene;
mod skins;
mod threads;
mod vertices;

use raypick::{Model, Ray};
use raypick_testkit::Mesh;

fn model_of(mesh: &Mesh) -> Model {
    raypick::from_triangles(&mesh.positions, &mesh.indices).unwrap()
}

/// From z = 10, along −z.
fn down(x: f32, y: f32) -> Ray {
    Ray::new([x, y, 10.0], [0.0, 0.0, -1.0]).unwrap()
}
