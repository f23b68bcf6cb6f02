//! What is under this cursor or finger? 3D picking with no heap and no panic, and the same answer
//! to the bit on a microcontroller as on a workstation.
//!
//! A [`Camera`] turns a cursor into a [`Ray`]. A [`Scene`] of baked [`Model`]s turns that into a
//! [`Hit`]. For model files and growable scenes, use the `raypick` crate, which re-exports this one.
//!
//! ```
//! use raypick_core::{Camera, FixedScene, Model, Viewport, glam::Affine3, look_at};
//! # let meshes = [raypick_core::MeshData::new(&[[-1., -1., 0.], [1., -1., 0.], [0., 1., 0.]])];
//! # let (mut scratch, mut bytes) = ([0; 256], [0; 2048]);
//! # raypick_core::Baker::new(&meshes).plan(&mut scratch)?.write(&mut bytes)?;
//! # let flash = &bytes[..];
//!
//! let mut scene = FixedScene::<4>::new();
//! let robot = scene.insert(Model::from_bytes(flash)?, Affine3::IDENTITY)?;
//!
//! let view = look_at([0.0, 0.0, 5.0], [0.0; 3], [0.0, 1.0, 0.0])?;
//! let camera = Camera::perspective(Viewport::new(320.0, 240.0), view, 1.0, 0.1, 100.0)?;
//! let hit = scene.pick(camera.ray([160.0, 120.0]));
//! assert_eq!(hit.map(|hit| hit.instance), Some(robot));
//! # Ok::<(), raypick_core::Error>(())
//! ```
//!
//! # Conventions
//!
//! - The screen's origin is at the top left, y runs down, and pixel centres are at +0.5.
//! - Vectors are glam's, or plain arrays. Matrices are anything that is a [`Matrix`].
//! - Angles are in radians, and distances in world units.
//! - A triangle's front is its anticlockwise side, and stays its front under a mirror.
//! - Ties go to the lowest instance index, then node, primitive and triangle.
//!
//! # Features
//!
//! All but the last three are on by default. Firmware can leave out what it does not use; a model that
//! needs a missing feature is refused by name.
//!
//! | Feature | What it brings |
//! |---|---|
//! | `fast` | Models in [`Layout::Fast`] |
//! | `compact` | Models in [`Layout::Compact`] |
//! | `deform` | Skins, morph targets, and transforms that flatten a model or a part |
//! | `spheres` | Picking by bounding spheres, and models that have nothing else |
//! | `sparse` | Pose buffers that hold only the nodes that move |
//! | `shapes` | Parts that are spheres, boxes or capsules. It brings `spheres`. |
//! | `lines` | Meshes of lines or points |
//! | `draw` | Drawing a scene in colour |
//! | `embedded-graphics` | The same on a `DrawTarget` |
//! | `defmt` | `defmt::Format` for errors, hits and other small values |
//! | `mint` | mint's vectors, points and 4×4 matrices as arguments, for other maths libraries |
#![no_std]

// Each module uses only those above it.
mod bytes;

mod error;

mod geometry;

mod camera;

mod simd;

mod bvh;

mod format;

mod mesh;

mod kernel;

mod model;

mod animation;

mod bake;

mod scene;

mod query;

#[cfg(feature = "defmt")]
mod defmt;

#[doc(hidden)]
pub use animation::keyframes;
pub use animation::{BakedClip, ClipId};
pub use bake::{Baker, Index, Joint, MeshData, NodeData, Plan, Position};
pub use bvh::build::Join;
pub use camera::{Camera, ClipSpace, InputTransform, Projection, Rotation, Viewport, look_at};
pub use error::{Error, Result};
pub use geometry::{Aabb, Circle, Matrix, Plane, Ray, Shape, Sphere, Triangle};
pub use glam;
pub use kernel::Kernel;
#[doc(hidden)]
pub use kernel::PACKET;
pub use mesh::{Layout, Topology};
pub use model::{Face, FaceId, Model, Node, NodeId, Part, PartId, Pose};
#[cfg(feature = "embedded-graphics")]
pub use query::screen::DrawError;
pub use query::screen::{
    Element, Fingertip, Fragment, IdBuffer, IdPixel, Raster, Region, Selected, Snap, Snapped,
    id_color,
};
#[cfg(feature = "draw")]
pub use query::screen::{Pixel, Shading};
pub use query::{Details, Flow, Hit, Hits, Primitive, Query, SceneVisitor, Side, ThickRay, Volume};
#[doc(hidden)]
pub use scene::storage;
pub use scene::storage::Storage;
pub use scene::{Edit, Fixed, FixedScene, Instance, InstanceId, Scene};
