//! What the measuring programs share: a workload, and a meter for instructions and stack.
#![no_std]

mod counter;
mod meter;
mod stack;

pub use meter::Meter;

/// Made by `build.rs`.
///
/// | Name | What it is |
/// |---|---|
/// | `SPHERE` | A UV sphere of radius 1 and 1,024 triangles |
/// | `LUMPY` | The same with deep dents and bulges, so that no sphere fits it well |
/// | `PLANET` | The sphere, baked with two moons: a smaller sphere and a cube |
/// | `RAYS` | Origins at distance 3, and directions to random points of the cube around the sphere |
/// | `CURSORS` | Random points of a 320×240 screen |
/// | `LIMB`, `BENT_BONES` | A skinned tube of 1,024 triangles, and a pose for its eight bones |
#[allow(clippy::approx_constant, reason = "some vertices are at 45 degrees")]
pub mod workload {
    /// How far along each of `RAYS` a point is, to find the nearest to.
    pub const POINT_DISTANCE: f32 = 2.0;
    /// Of the ball that moves along each.
    pub const BALL_RADIUS: f32 = 0.05;

    /// A mesh to cast `RAYS` at.
    pub struct Target {
        pub baked: &'static [u8],
        /// Where raypick says, on the build machine, that each ray hits.
        pub distances: &'static [Option<f32>],
    }

    /// The same mesh for a peer. It is apart, so that the linker can drop it.
    pub struct Arrays {
        pub vertices: &'static [[f32; 3]],
        pub indices: &'static [[u32; 3]],
    }

    include!(concat!(env!("OUT_DIR"), "/workload.rs"));
}
