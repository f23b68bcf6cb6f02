//! The steps from a baker's input to a plan.

use super::plan::{Plan, Scratch};
use super::workbench::{Workbench, take};
use super::{Baker, MeshData, build, fit, store, survey};
use crate::bvh::build::Workspace;
use crate::error::{Error, Result, ensure, require};
use crate::model::pose::Counts;

impl<'a> Baker<'a> {
    /// The number of words of scratch memory that [`Baker::plan`] needs: about 11 a triangle,
    /// or 17 for a [quick](Baker::quick) bake. [Details](Baker::details) take about 20 more for
    /// each triangle of the largest mesh.
    ///
    /// # Errors
    /// If the arrays do not fit together, or the model is past a limit.
    pub fn scratch_len(&self) -> Result<usize> {
        Ok(self.scratch_lens(&self.check()?).into_iter().fold(0, usize::saturating_add))
    }

    /// Checks the input and builds the trees. What `scratch` holds does not matter.
    ///
    /// # Errors
    /// If `scratch` is too short, or the input is bad: the error says where and how.
    pub fn plan<'s>(&self, mut scratch: &'s mut [u32]) -> Result<Plan<'s>>
    where
        'a: 's,
    {
        let counts = self.check()?;
        let lens = self.scratch_lens(&counts);
        let (needed, given) = (lens.into_iter().fold(0, usize::saturating_add), scratch.len());
        ensure(given >= needed, Error::BufferSize { needed, given })?;
        let [ranks, shared, benches] = lens.map(|len| take(&mut scratch, len));

        self.rank_nodes(ranks)?;
        Workbench::for_each(self, benches, &|bench| survey::survey(self, bench))?;
        let needed = shared.get_mut(..self.meshes.len()).unwrap_or_default();
        Workbench::all(self, benches)
            .zip(&mut *needed)
            .for_each(|(bench, joints)| *joints = bench.record().joints);
        self.check_joints(needed)?;
        survey::lay_grids(self, benches);

        let each = |benches: &mut [u32], job: fn(&Baker<'_>, Workbench<'_>)| {
            Workbench::for_each(self, benches, &|bench| {
                job(self, bench);
                Ok(())
            })
        };
        each(benches, build::build)?;
        if self.spheres > 1 {
            let fixed = Workbench::all(self, benches).filter(|bench| !bench.data.is_dynamic());
            fixed.for_each(|bench| build::fit_spheres(self, bench, shared));
        }
        each(benches, store::measure)?;
        Plan::new(*self, Scratch { ranks, shared, benches }, &counts)
    }

    fn check(&self) -> Result<Counts> {
        require(
            (1..=Self::MAX_SPHERES).contains(&self.spheres),
            "a mesh has from 1 to 256 spheres",
        )?;
        require(
            (0.0..=core::f32::consts::PI).contains(&self.crease_angle),
            "the crease angle is not between 0 and 180 degrees",
        )?;
        let deforms =
            |mesh: &MeshData<'_>| !(mesh.joints.is_empty() && mesh.morph_targets.is_empty());
        let can_deform = cfg!(feature = "deform") || !self.meshes.iter().any(deforms);
        ensure(can_deform, Error::Unsupported("the `deform` feature"))?;
        let has_shapes = self.meshes.iter().any(|mesh| mesh.shape.is_some());
        ensure(
            cfg!(feature = "shapes") || !has_shapes,
            Error::Unsupported("the `shapes` feature"),
        )?;
        let can_store = self.layout.is_enabled() || self.spheres_only;
        ensure(can_store, Error::Unsupported("the feature named after its layout"))?;
        survey::check_size(self)?;
        self.check_nodes()
    }

    fn scratch_lens(&self, counts: &Counts) -> [usize; 3] {
        let fitting = |mesh: &MeshData<'_>| fit::scratch_words(mesh.triangle_count(), self.spheres);
        let fitting =
            self.meshes.iter().filter(|_| self.spheres > 1).map(fitting).max().unwrap_or(0);
        let shared =
            (counts.parts * Workspace::WORDS_PER_ITEM).max(self.meshes.len()).max(self.skins.len());
        let details = self.details.map_or(0, |steps| (steps.scratch_len)(self));
        [self.node_count(), shared.max(fitting).max(details), Workbench::len(self, self.meshes)]
    }
}
