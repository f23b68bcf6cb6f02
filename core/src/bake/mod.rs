//! Baking: from borrowed arrays to the bytes of a model, in the caller's memory.

mod fit;
mod hierarchy;
mod mesh_data;
mod node_data;
mod plan;
mod regions;
mod rest_pose;
mod shape;
mod source;
mod store;
mod survey;
mod workbench;

use core::fmt;

pub use mesh_data::{Index, MeshData, Position};
pub use node_data::{Joint, NodeData};
pub use plan::Plan;

use self::hierarchy::Totals;
use self::source::Source;
use self::workbench::{Workbench, take};
use crate::bvh::Layout;
use crate::bvh::build::{Join, Workspace, in_turn};
use crate::error::{Error, Result, ensure, require};
use crate::model::format::mesh;

/// What to bake, and how. The same input gives the same bytes, on any target and any threads.
///
/// With `std`, pass it to `raypick::bake`. With no heap, it takes three calls:
///
/// ```
/// # use raypick_core::{Baker, MeshData, Model};
/// let meshes = [MeshData::new(&[[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]])];
/// let baker = Baker::new(&meshes);
///
/// let (mut scratch, mut out) = ([0; 256], [0; 2048]);
/// assert!(baker.scratch_len()? <= scratch.len());
/// let plan = baker.plan(&mut scratch)?;
/// let len = plan.write(&mut out)?;
/// let model = Model::from_bytes(&out[..len])?;
/// # Ok::<(), raypick_core::Error>(())
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Baker<'a> {
    meshes: &'a [MeshData<'a>],
    nodes: &'a [NodeData<'a>],
    skins: &'a [&'a [Joint]],
    longest_skin: usize,
    layout: Layout,
    spheres: usize,
    spheres_only: bool,
    join: Join,
    progress: &'a (dyn Fn(usize) + Sync),
}

/// The scratch memory, cut up.
#[derive(Debug)]
struct Scratch<'a> {
    ranks: &'a mut [u32],
    /// For one step at a time.
    shared: &'a mut [u32],
    benches: &'a mut [u32],
}

impl<'a> Baker<'a> {
    /// The most spheres that a mesh can be given.
    pub const MAX_SPHERES: usize = fit::MAX_SPHERES;

    /// A model of these meshes. Until it is given nodes, it has one that places them all.
    pub fn new(meshes: &'a [MeshData<'a>]) -> Self {
        Self {
            meshes,
            nodes: &[],
            skins: &[],
            longest_skin: 0,
            layout: Layout::Fast,
            spheres: 1,
            spheres_only: false,
            join: in_turn,
            progress: &|_| (),
        }
    }

    /// The nodes that place the meshes.
    pub fn nodes(self, nodes: &'a [NodeData<'a>]) -> Self {
        Self { nodes, ..self }
    }

    /// The skins that nodes refer to, each a list of joints.
    pub fn skins(self, skins: &'a [&'a [Joint]]) -> Self {
        Self { skins, longest_skin: skins.iter().map(|skin| skin.len()).max().unwrap_or(0), ..self }
    }

    /// How to store the triangles. The default is [`Layout::Fast`].
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Fits at most this many spheres to each mesh, in place of one.
    pub fn spheres(self, spheres: usize) -> Self {
        Self { spheres, ..self }
    }

    /// Leaves the triangles out. Rays then hit the spheres, and queries on the screen find nothing.
    pub fn spheres_only(self) -> Self {
        Self { spheres_only: true, ..self }
    }

    /// Shares the work between threads: `join` runs two jobs and returns when both are done.
    pub fn threads(self, join: Join) -> Self {
        Self { join, ..self }
    }

    /// Calls `progress`, from any thread, with each number of triangles that have been sorted into
    /// their tree. The numbers add up to the triangles of all the meshes.
    pub fn progress(self, progress: &'a (dyn Fn(usize) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// The number of words of scratch memory that [`Baker::plan`] needs: about 11 a triangle.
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
        let totals = self.check()?;
        let lens = self.scratch_lens(&totals);
        let (needed, given) = (lens.into_iter().fold(0, usize::saturating_add), scratch.len());
        ensure(given >= needed, Error::BufferSize { needed, given })?;
        let [ranks, shared, benches] = lens.map(|len| take(&mut scratch, len));

        self.rank_nodes(ranks)?;
        Workbench::for_each(self, benches, &|bench| survey::survey(self, bench))?;
        let needed = shared.get_mut(..self.meshes.len()).unwrap_or_default();
        Workbench::all(self, benches)
            .zip(&mut *needed)
            .for_each(|(bench, joints)| *joints = bench.get(mesh::JOINTS));
        self.check_joints(needed)?;
        survey::lay_grids(self, benches);

        let each = |benches: &mut [u32], job: fn(&Baker<'_>, Workbench<'_>)| {
            Workbench::for_each(self, benches, &|bench| {
                job(self, bench);
                Ok(())
            })
        };
        each(benches, shape::build)?;
        if self.spheres > 1 {
            Workbench::all(self, benches).for_each(|bench| shape::fit_spheres(self, bench, shared));
        }
        each(benches, store::measure)?;
        Plan::new(*self, Scratch { ranks, shared, benches }, &totals)
    }

    fn check(&self) -> Result<Totals> {
        require(
            (1..=Self::MAX_SPHERES).contains(&self.spheres),
            "a mesh has from 1 to 256 spheres",
        )?;
        let deforms =
            |mesh: &MeshData<'_>| !(mesh.joints.is_empty() && mesh.morph_targets.is_empty());
        let can_deform = cfg!(feature = "deform") || !self.meshes.iter().any(deforms);
        ensure(can_deform, Error::Unsupported("the `deform` feature"))?;
        let can_store = self.layout.is_enabled() || self.spheres_only;
        ensure(can_store, Error::Unsupported("the feature named after its layout"))?;
        survey::check_size(self)?;
        self.check_nodes()
    }

    fn scratch_lens(&self, totals: &Totals) -> [usize; 3] {
        let fitting = |mesh: &MeshData<'_>| fit::scratch_words(mesh.triangle_count(), self.spheres);
        let fitting =
            self.meshes.iter().filter(|_| self.spheres > 1).map(fitting).max().unwrap_or(0);
        let shared =
            (totals.parts * Workspace::WORDS_PER_ITEM).max(self.meshes.len()).max(self.skins.len());
        [self.node_count(), shared.max(fitting), Workbench::len(self, self.meshes)]
    }
}

impl fmt::Debug for Baker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut baker = f.debug_struct("Baker");
        baker.field("meshes", &self.meshes.len()).field("nodes", &self.nodes.len());
        baker.field("layout", &self.layout).field("spheres", &self.spheres).finish_non_exhaustive()
    }
}
