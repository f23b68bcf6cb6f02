//! The contenders, behind one trait.

mod caster;
mod embree;
mod obvhs;
pub(crate) mod ours;
pub(crate) mod parry;

use anyhow::Result;
pub(crate) use caster::Caster;
pub(crate) use embree::{Embree, Mode, Occlusion, Quality};
use raypick_testkit::Mesh;

/// How far two distances may differ, as a share of the model's diagonal.
pub(crate) const TOLERANCE: f32 = 1e-4;

pub(crate) struct Contender<'a> {
    pub(crate) name: &'static str,
    pub(crate) caster: Box<dyn Caster + 'a>,
    /// All that it keeps, vertices and indices included, if that is to be reported.
    pub(crate) bytes: Option<usize>,
    /// In place of [`TOLERANCE`].
    pub(crate) tolerance: f32,
}

impl<'a> Contender<'a> {
    pub(crate) fn new(name: &'static str, caster: impl Caster + 'a) -> Self {
        Self { name, caster: Box::new(caster), bytes: None, tolerance: TOLERANCE }
    }

    pub(crate) fn sized(name: &'static str, bytes: usize, caster: impl Caster + 'a) -> Self {
        Self { bytes: Some(bytes), ..Self::new(name, caster) }
    }

    /// Everyone's closest hit on one mesh. raypick is first.
    pub(crate) fn all(mesh: &Mesh, embree: Option<&'a Embree>) -> Result<Vec<Self>> {
        let model = raypick::from_triangles(&mesh.positions, &mesh.indices)?;
        let mut all = vec![Self::sized("raypick", model.as_bytes().len(), ours::scene_of(model)?)];
        if let Some(embree) = embree {
            for (name, mode) in [
                ("Embree", Mode::Default),
                ("Embree robust", Mode::Robust),
                ("Embree compact", Mode::Compact),
            ] {
                let before = embree.bytes();
                let scene = embree.mesh(mesh, mode).commit();
                all.push(Self::sized(name, embree.bytes() - before, scene));
            }
        }
        let (parry, wide, binary) = (parry::mesh(mesh)?, obvhs::wide(mesh), obvhs::binary(mesh));
        all.push(Self::sized("parry3d", parry.total_memory_size(), parry));
        all.push(Self::sized("obvhs CwBvh", wide.bytes, wide));
        all.push(Self::sized("obvhs Bvh2", binary.bytes, binary));
        Ok(all)
    }
}
