//! Baking on the heap and on every core.

use raypick_core::{Baker, Index, MeshData, Plan, Position, Result};

use crate::bytes::{Aligned, Model};

/// Bakes a model from your own arrays, on the threads of the current rayon pool.
///
/// ```
/// use raypick::{Baker, MeshData, NodeData, NodeId, glam::Affine3};
///
/// let blade = [MeshData::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 0.2, 0.0]])];
/// let nodes = [
///     NodeData::new("hub"),
///     NodeData::new("left").parent(NodeId(0)).mesh(0).transform(Affine3::from_rotation_z(3.1)),
///     NodeData::new("right").parent(NodeId(0)).mesh(0),
/// ];
/// let propeller = raypick::bake(Baker::new(&blade).nodes(&nodes))?;
/// assert_eq!(propeller.parts().count(), 2);
/// # Ok::<(), raypick::Error>(())
/// ```
///
/// # Errors
/// If the input is bad, or the model is past a limit: the error says where and how.
pub fn bake(baker: Baker<'_>) -> Result<Model> {
    bake_and_inspect(baker, |_| Ok(()))
}

/// A model, and what baking it cost.
pub(crate) struct Baked {
    pub(crate) model: Model,
    /// As [`Plan::lost_triangles`].
    pub(crate) lost_triangles: usize,
}

impl Baked {
    pub(crate) fn len(&self) -> usize {
        self.model.as_bytes().len()
    }
}

/// As [`bake`], with a look at the plan before it is written, which may refuse it.
pub(crate) fn bake_and_inspect<E: From<raypick_core::Error>>(
    baker: Baker<'_>,
    inspect: impl FnOnce(&mut Plan<'_>) -> Result<(), E>,
) -> Result<Model, E> {
    let baker = baker.threads(|first, second| _ = rayon::join(first, second));
    let mut scratch = Aligned::try_zeroed(baker.scratch_len()?.saturating_mul(size_of::<u32>()))?;
    let mut plan = baker.plan(bytemuck::cast_slice_mut(&mut scratch))?;
    inspect(&mut plan)?;
    let mut bytes = Aligned::try_zeroed(plan.max_len())?;
    let len = plan.write(&mut bytes)?;
    bytes.truncate(len);
    Ok(Model::from_bytes(bytes.share())?)
}

/// Bakes a model of one mesh, from positions and three indices for each triangle.
///
/// # Errors
/// If an index is out of range, or a vertex is not finite.
pub fn from_triangles<P: Position, I: Index>(positions: &[P], indices: &[I]) -> Result<Model> {
    bake(Baker::new(&[MeshData::new(positions).indices(indices)]))
}
