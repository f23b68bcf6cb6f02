//! A ray through one mesh, as fast as the processor allows.
//!
//! The kernels differ only in how they rule things out. What survives gets the sums of the one
//! watertight triangle test, so they all give the same answers.

mod choice;
mod cone;
pub(crate) mod quantized;
mod ray_kernel;
mod scalar;
mod simd;

pub use choice::Kernel;
pub(crate) use cone::cone_test;
pub(crate) use ray_kernel::{Intersections, RayKernel};
pub(crate) use scalar::Scalar;
pub use simd::PACKET;
pub(crate) use simd::{Packet, PacketIntersections};
