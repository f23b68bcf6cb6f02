//! What to bake, and how.

use core::fmt;

use super::details::DetailSteps;
use super::fit;
use super::mesh_data::MeshData;
use super::node_data::{Joint, NodeData};
use super::quick::QuickSteps;
use crate::bvh::build::{Join, LinearWorkspace, in_turn};
use crate::mesh::Layout;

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
    pub(super) meshes: &'a [MeshData<'a>],
    pub(super) nodes: &'a [NodeData<'a>],
    pub(super) skins: &'a [&'a [Joint]],
    pub(super) longest_skin: usize,
    pub(super) clips: &'a [u8],
    pub(super) origin: [f64; 3],
    pub(super) layout: Layout,
    pub(super) spheres: usize,
    pub(super) spheres_only: bool,
    pub(super) quick: Option<&'a QuickSteps>,
    pub(super) details: Option<&'a DetailSteps>,
    pub(super) crease_angle: f32,
    pub(super) join: Join,
    pub(super) progress: &'a (dyn Fn(usize) + Sync),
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
            clips: &[],
            origin: [0.0; 3],
            layout: Layout::Fast,
            spheres: 1,
            spheres_only: false,
            quick: None,
            details: None,
            crease_angle: core::f32::consts::FRAC_PI_6,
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

    /// The bytes of its animation clips, one after another. This serves raypick's loaders, and is
    /// not a stable API.
    #[doc(hidden)]
    pub fn clips(self, clips: &'a [u8]) -> Self {
        Self { clips, ..self }
    }

    /// Notes that this point has been subtracted from the source's coordinates, for
    /// [`Model::origin`](crate::Model::origin). It moves nothing.
    pub fn origin(self, origin: [f64; 3]) -> Self {
        Self { origin, ..self }
    }

    /// How to store the triangles. The default is [`Layout::Fast`].
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Fits at most this many spheres to each mesh, in place of one.
    pub fn spheres(self, spheres: usize) -> Self {
        Self { spheres, ..self }
    }

    /// Leaves the triangles and the shapes out. Every query then uses the spheres.
    pub fn spheres_only(self) -> Self {
        Self { spheres_only: true, ..self }
    }

    /// Bakes several times as quickly, for meshes whose triangles change as the program runs.
    /// Triangles give the same answers, but queries take a little longer, the model is larger, and
    /// the bounding sphere is looser.
    ///
    /// It applies to meshes in the fast layout that have one sphere, and no skin or morph targets.
    /// Others are baked as ever.
    pub fn quick(self) -> Self {
        Self { quick: Some(&QuickSteps::NEW), ..self }
    }

    /// Keeps what leads from a hit back to its source, for [`Scene::details`](crate::Scene::details),
    /// and finds the faces and the creases. That takes 26 bytes a triangle, 12 for each side that
    /// is a crease, and whatever attributes the meshes were given.
    pub fn details(self) -> Self {
        Self { details: Some(&DetailSteps::NEW), ..self }
    }

    /// With [details](Self::details), an edge is a crease if the normals of its triangles differ by
    /// more than this. The default is 30°.
    pub fn crease_angle(self, crease_angle: f32) -> Self {
        Self { crease_angle, ..self }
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

    /// The bits of its [`Notes`](crate::model::Notes).
    pub(super) fn marks(&self) -> impl Iterator<Item = bool> {
        let meshes = self.meshes.iter().map(|mesh| mesh.is_double_sided);
        meshes.chain(self.nodes.iter().map(|node| node.is_invisible))
    }

    /// `None` for a mesh that gets the full bake.
    pub(super) fn quick_steps(&self, data: &MeshData<'_>) -> Option<&'a QuickSteps> {
        self.quick.filter(|_| {
            self.layout == Layout::Fast
                && !self.spheres_only
                && (self.spheres == 1 || data.is_dynamic())
                && !data.topology.is_thin()
                && data.joints.is_empty()
                && data.morph_targets.is_empty()
                && (1..=LinearWorkspace::MAX_ITEMS).contains(&data.triangle_count())
        })
    }
}

impl fmt::Debug for Baker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut baker = f.debug_struct("Baker");
        baker.field("meshes", &self.meshes.len()).field("nodes", &self.nodes.len());
        baker.field("layout", &self.layout).field("spheres", &self.spheres).finish_non_exhaustive()
    }
}
