//! Shapes, transforms, and where a ray meets them. Nothing here knows of trees or models.

mod aabb;
mod aligned_ray;
mod circle;
mod cover;
pub(crate) mod enclose;
mod exact;
pub(crate) mod fixed;
pub(crate) mod float;
mod matrix;
mod plane;
mod ray;
mod slabs;
mod sphere;
mod sqrt;
mod stretch;
mod transform;
mod triangle;
mod watertight;

pub use aabb::Aabb;
pub(crate) use aligned_ray::AlignedRay;
pub use circle::Circle;
pub(crate) use cover::{Cover, fold_each};
pub use matrix::Matrix;
pub(crate) use matrix::inverse;
pub use plane::Plane;
pub(crate) use ray::LocalRay;
pub use ray::Ray;
pub(crate) use slabs::Slabs;
pub use sphere::Sphere;
pub(crate) use transform::{MAX_SKEW, Transform, mirrors, transform_normal};
pub use triangle::Triangle;
pub(crate) use triangle::perpendicular;
pub(crate) use watertight::{Axis, Intersection, Shear, edge_exactly};
