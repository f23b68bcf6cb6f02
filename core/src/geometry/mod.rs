//! Shapes, transforms, and where a ray meets them. Nothing here knows of trees or models.

mod aabb;
mod cover;
pub(crate) mod enclose;
mod exact;
pub(crate) mod float;
mod matrix;
mod placement;
mod plane;
mod ray;
mod slabs;
mod sphere;
mod sqrt;
mod stretch;
mod triangle;
mod watertight;

pub use aabb::Aabb;
pub(crate) use cover::{Cover, fold_each};
pub(crate) use enclose::enclose;
pub use matrix::Matrix;
pub(crate) use matrix::inverse;
pub(crate) use placement::Placement;
pub use plane::Plane;
pub(crate) use ray::Line;
pub use ray::Ray;
pub(crate) use slabs::Slabs;
pub use sphere::Sphere;
pub use triangle::Triangle;
pub(crate) use watertight::{Axis, Crossing, Shear, edge_exactly};
