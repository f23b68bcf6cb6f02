//! Seeded random numbers and generated meshes for raypick's tests and benchmarks. Everything here
//! gives the same bits on every target.

mod animated;
mod crowd;
mod damage;
pub mod files;
mod limb;
mod mesh;
mod random;
mod skinning;

pub use animated::sliding_cube;
pub use crowd::Crowd;
pub use damage::{mend_sums, query_every_way, reseal, specimens};
pub use limb::Limb;
pub use mesh::Mesh;
pub use random::Random;
use raypick_core::{Baker, Model, Result};
pub use skinning::Skinning;

/// Bakes on the heap, on one thread.
///
/// # Errors
/// If the input is bad.
pub fn bake(baker: Baker<'_>) -> Result<Model<Vec<u8>>> {
    let mut scratch = vec![0; baker.scratch_len()?];
    let plan = baker.plan(&mut scratch)?;
    let mut bytes = vec![0; plan.max_len()];
    let len = plan.write(&mut bytes)?;
    bytes.truncate(len);
    Model::from_bytes(bytes)
}
