//! What is under this cursor or finger? 3D picking for glTF, OBJ, STL, PLY and 3MF models, and for your
//! own vertex buffers.
//!
//! ```no_run
//! use raypick::{Camera, Scene, Viewport, glam::Affine3, look_at};
//!
//! let robot = raypick::load("robot.glb")?;
//! let mut scene = Scene::new();
//! scene.insert(robot.clone(), Affine3::IDENTITY)?;
//!
//! let view = look_at([0.0, 2.0, 8.0], [0.0, 2.0, 0.0], [0.0, 1.0, 0.0])?;
//! let camera = Camera::perspective(Viewport::new(1280.0, 720.0), view, 0.8, 0.1, 100.0)?;
//! if let Some(hit) = scene.pick(camera.ray([640.0, 360.0])) {
//!     println!("{:?} at {}", robot.node(hit.node), hit.point);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The picking itself is in [`raypick_core`], which needs no `std` and is all re-exported here; its
//! front page has the conventions. This crate adds what needs a heap, files or threads.

mod animation;
mod bake;
mod batch;
mod budget;
mod bytes;
mod error;
mod grids;
mod growable;
mod import;
mod joints;
mod load;
mod names;
mod save;
mod skin_cache;

pub use animation::Clip;
pub use bake::{bake, from_triangles};
pub use batch::{pick_all, pick_many};
pub use bytes::{Bytes, Model};
pub use error::{FileError, FileErrorKind};
pub use growable::Growable;
pub use load::{Asset, Loader, Stage, load};
pub use names::save_names;
pub use raypick_core::*;
pub use save::save;

/// A scene that grows as needed. It is `Send + Sync + 'static`.
pub type Scene = raypick_core::Scene<Growable>;
