//! From a model file to a baked model.

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use raypick_core::{Baker, Joint, Layout, MeshData, NodeData, NodeId};

use crate::bake::{Baked, bake_and_inspect};
use crate::error::{Result, refuse};
use crate::import::document::{Document, Mesh, Node};
use crate::import::{Budget, Imported, Keyframes, Options};
use crate::{Bytes, Clip, Model, budget, grids, import, joints};

/// Loads a glTF, GLB, OBJ, STL, PLY, 3MF or `.rpk` file. For animation clips, warnings and options, use
/// a [`Loader`].
///
/// # Errors
/// If the file cannot be read, is broken or has no triangles.
pub fn load(path: impl AsRef<Path>) -> Result<Model> {
    Loader::new().load(path).map(|asset| asset.model)
}

/// All that was in a model file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Asset {
    /// The model, at rest.
    pub model: Model,
    /// Its animations. An `.rpk` file has them only if it was [baked with them](Loader::clips).
    pub clips: Vec<Clip>,
    /// The unit of its coordinates, in 3MF's words: `micron`, `millimeter`, `centimeter`, `inch`,
    /// `foot` or `meter`. Only glTF and 3MF files state one.
    pub unit: Option<&'static str>,
    /// What was left out or mended, in words for the user.
    pub warnings: Vec<String>,
    /// If it was simplified to [fit](Loader::max_bytes), about how far that moved its surface, in
    /// the model's units. This is the simplifier's estimate and no bound: a sharp tip or a thin
    /// feature can move farther.
    pub simplification_error: Option<f32>,
}

/// What a [`Loader`] is busy with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Parsing the file.
    Reading,
    /// Building its trees.
    Baking,
    /// Searching for the most detail that [fits](Loader::max_bytes).
    Simplifying,
}

/// Loads model files, with options. An `.rpk` file is baked already, and opens as it is.
#[derive(Clone, Copy)]
#[must_use]
pub struct Loader<'a> {
    layout: Layout,
    spheres: usize,
    spheres_only: bool,
    clips: bool,
    lines: bool,
    details: bool,
    crease_angle: Option<f32>,
    recenter: bool,
    strict: bool,
    max_bytes: usize,
    progress: &'a (dyn Fn(Stage, f32) + Sync),
}

impl<'a> Loader<'a> {
    /// For the fast layout, with one sphere for each mesh.
    pub fn new() -> Self {
        Self {
            layout: Layout::Fast,
            spheres: 1,
            spheres_only: false,
            clips: false,
            lines: false,
            details: false,
            crease_angle: None,
            recenter: false,
            strict: false,
            max_bytes: usize::MAX,
            progress: &|_, _| (),
        }
    }

    /// As [`Baker::layout`].
    pub fn layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// As [`Baker::spheres`].
    pub fn spheres(self, spheres: usize) -> Self {
        Self { spheres, ..self }
    }

    /// As [`Baker::spheres_only`].
    pub fn spheres_only(self) -> Self {
        Self { spheres_only: true, ..self }
    }

    /// Keeps the animations in the model's own bytes too, so that they are [saved](crate::save) with
    /// it, and firmware finds them by [`Model::clips`].
    ///
    /// In the compact layout, a track whose keys differ by under 10⁻⁵ of their size keeps only one.
    pub fn clips(self) -> Self {
        Self { clips: true, ..self }
    }

    /// Keeps the file's lines and points, which are otherwise skipped with a warning. A file that has
    /// only vertices is a point cloud.
    pub fn lines(self) -> Self {
        Self { lines: true, ..self }
    }

    /// As [`Baker::details`], with the file's names, normals, texture coordinates and numbering.
    pub fn details(self) -> Self {
        Self { details: true, ..self }
    }

    /// As [`Baker::crease_angle`], in radians. Creases are kept only with the [details](Self::details).
    pub fn crease_angle(self, crease_angle: f32) -> Self {
        Self { crease_angle: Some(crease_angle), ..self }
    }

    /// Moves a model in map coordinates near the origin before they are rounded to `f32`. Without
    /// this, such a model loses detail and gets a warning. Any other model stays where it is.
    ///
    /// [`Model::point_to_source`] and [`Model::point_from_source`] go between the model's coordinates
    /// and the file's. The origins of its nodes may move too, so set a node's transform relative to
    /// the one that it has at rest.
    pub fn recenter(self) -> Self {
        Self { recenter: true, ..self }
    }

    /// Refuses a file that would load with any [warning](Asset::warnings).
    pub fn strict(self) -> Self {
        Self { strict: true, ..self }
    }

    /// Simplifies the meshes, if need be, until the baked model takes at most this many bytes.
    /// [`Asset::simplification_error`] says what that cost.
    ///
    /// Every node, part, name, skin and morph target stays, with its id. Triangles are numbered
    /// anew, and lose their polygons, normals and texture coordinates. Lines and points all stay.
    /// If the model cannot be made to fit, loading fails with
    /// [`TooLarge`](crate::FileErrorKind::TooLarge), and the message has a size that would.
    pub fn max_bytes(self, max_bytes: usize) -> Self {
        Self { max_bytes, ..self }
    }

    /// Calls `progress` now and then, from any thread, with the share of a stage that is done.
    pub fn progress(self, progress: &'a (dyn Fn(Stage, f32) + Sync)) -> Self {
        Self { progress, ..self }
    }

    /// Loads a file, and the buffers and materials that it names.
    ///
    /// # Errors
    /// If the file cannot be read, is broken or has no triangles.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Asset> {
        let path = path.as_ref();
        let asset = import::read_regular_file(path).and_then(|bytes| self.read(bytes, Some(path)));
        asset.map_err(|error| error.in_file(path))
    }

    /// Loads a file that is in memory, whose format is found from its content. It opens no other
    /// file, so a glTF's buffers must be embedded.
    ///
    /// # Errors
    /// If the file is broken or has no triangles.
    pub fn load_bytes(&self, bytes: &[u8]) -> Result<Asset> {
        self.read(bytes, None)
    }

    fn read(&self, file: impl AsRef<[u8]>, origin: Option<&Path>) -> Result<Asset> {
        let bytes = file.as_ref();
        let named_rpk =
            origin.and_then(Path::extension).is_some_and(|end| end.eq_ignore_ascii_case("rpk"));
        if bytes.starts_with(b"\x89RPK") {
            return self.open_baked(bytes);
        }
        let is_for_flash = self.clips && self.layout == Layout::Compact;
        let keyframes = if is_for_flash { Keyframes::Moving } else { Keyframes::All };
        let Self { lines, details, recenter, .. } = *self;
        let options = Options { keyframes, lines, details, recenter };
        let imported = import::read_bytes(bytes, origin, options, &|done| {
            (self.progress)(Stage::Reading, done);
        });
        let imported = imported.map_err(|error| {
            if named_rpk { raypick_core::Error::NotBaked.into() } else { error }
        })?;
        drop(file);
        (self.progress)(Stage::Baking, 0.0);
        let Imported { mut document, clips, mut warnings, budget } = imported;
        self.check_warnings(&warnings)?;
        joints::drop_unused(&mut document);
        let kept = clips.iter().filter(|_| self.clips).map(Clip::as_bytes);
        let kept = Vec::from_iter(kept).concat();
        let mut baked = self.bake(&document, &document.meshes, &kept, &budget)?;
        let mut simplification_error = None;
        if baked.len() > self.max_bytes {
            let quiet = Loader { progress: &|_, _| (), ..*self };
            let bake = |meshes: &[Mesh]| quiet.bake(&document, meshes, &kept, &budget);
            let progress = |done| (self.progress)(Stage::Simplifying, done);
            let fit = budget::fit(&document, &baked, self.max_bytes, &bake, &progress)?;
            (baked, simplification_error) = (fit.baked, Some(fit.error));
        }
        if let lost @ 1.. = baked.lost_triangles {
            warnings.push(format!(
                "triangles too small or thin for the compact layout, which the fast one keeps: {lost}"
            ));
        }
        self.check_warnings(&warnings)?;
        Ok(Asset { model: baked.model, clips, unit: document.unit, warnings, simplification_error })
    }

    fn check_warnings(&self, warnings: &[String]) -> Result<()> {
        if self.strict && !warnings.is_empty() {
            refuse!(Malformed, "strict mode allows no warning: {}", warnings.join("; "));
        }
        Ok(())
    }

    fn open_baked(&self, bytes: &[u8]) -> Result<Asset> {
        let model = Model::from_bytes(Bytes::from(bytes))?;
        let (len, most) = (model.as_bytes().len(), self.max_bytes);
        if len > most {
            refuse!(
                TooLarge,
                "it is baked already, in {len} bytes; to fit {most}, load its source"
            );
        }
        let clips = model.clips().map(Clip::copy_of).collect();
        Ok(Asset { model, clips, unit: None, warnings: vec![], simplification_error: None })
    }

    /// `sources` are the document's meshes, or simpler ones in their place.
    fn bake(
        &self,
        document: &Document,
        sources: &[Mesh],
        clips: &[u8],
        budget: &Budget,
    ) -> Result<Baked> {
        let arrays = self.bytes_to_describe(document, sources, clips);
        budget.allow(arrays)?;
        let targets: Vec<Vec<_>> = sources
            .iter()
            .map(|mesh| mesh.morph_targets.iter().map(Vec::as_slice).collect())
            .collect();
        let mut meshes: Vec<_> =
            sources.iter().zip(&targets).map(|(mesh, targets)| mesh_data(mesh, targets)).collect();
        if self.layout == Layout::Compact && !self.spheres_only {
            let grids = (0..).zip(grids::bounds(sources));
            for (mesh, (number, bounds)) in meshes.iter_mut().zip(grids) {
                *mesh = mesh.grid(number).grid_bounds(bounds);
            }
        }
        let nodes: Vec<_> = document.nodes.iter().map(node_data).collect();
        let joint =
            |joint: &import::document::Joint| Joint::new(NodeId(joint.node), joint.inverse_bind);
        let skins: Vec<Vec<_>> =
            document.skins.iter().map(|skin| skin.iter().map(joint).collect()).collect();
        let skins: Vec<_> = skins.iter().map(Vec::as_slice).collect();

        let (total, done) =
            (sources.iter().map(Mesh::element_count).sum::<usize>(), AtomicUsize::new(0));
        let progress = |triangles| {
            let done = done.fetch_add(triangles, Ordering::Relaxed) + triangles;
            (self.progress)(Stage::Baking, done as f32 / total as f32);
        };
        let baker = Baker::new(&meshes).nodes(&nodes).skins(&skins).progress(&progress);
        let baker =
            baker.clips(clips).layout(self.layout).spheres(self.spheres).origin(document.origin);
        let baker = if self.spheres_only { baker.spheres_only() } else { baker };
        let baker = if self.details { baker.details() } else { baker };
        let baker = self.crease_angle.map_or(baker, |angle| baker.crease_angle(angle));
        let mut lost_triangles = 0;
        let scratch = baker.scratch_len()?.saturating_mul(size_of::<u32>()).saturating_add(arrays);
        budget.allow(scratch)?;
        let model = bake_and_inspect(baker, |plan| {
            lost_triangles = plan.lost_triangles();
            budget.allow(scratch.saturating_add(plan.max_len()))
        })?;
        Ok(Baked { model, lost_triangles })
    }

    /// The memory that it takes to tell the baker of a document.
    fn bytes_to_describe(&self, document: &Document, meshes: &[Mesh], clips: &[u8]) -> usize {
        let per_vertex = if self.layout == Layout::Compact { grids::BYTES_PER_VERTEX } else { 0 };
        let of_mesh = |mesh: &Mesh| {
            let targets = size_of::<Vec<u8>>() * (1 + mesh.morph_targets.len());
            size_of::<MeshData<'_>>() + targets + per_vertex * mesh.positions.len()
        };
        let joints = document.skins.iter().map(Vec::len).sum::<usize>() * size_of::<Joint>();
        let nodes = document.nodes.len() * size_of::<NodeData<'_>>();
        meshes.iter().map(of_mesh).sum::<usize>() + joints + nodes + clips.len()
    }
}

fn mesh_data<'a>(mesh: &'a Mesh, targets: &'a [&'a [[f32; 3]]]) -> MeshData<'a> {
    let data =
        MeshData::new(&mesh.positions).skin(&mesh.joints, &mesh.weights).morph_targets(targets);
    let data = data.topology(mesh.topology).color(mesh.color.unwrap_or_default());
    let data = data.name(&mesh.name).material(&mesh.material).uvs(&mesh.uvs).normals(&mesh.normals);
    let data = data.polygons(&mesh.polygons).source_vertices(&mesh.source_vertices);
    let data = if mesh.is_double_sided { data.double_sided() } else { data };
    mesh.indices.as_ref().map_or(data, |indices| data.indices(indices))
}

fn node_data(node: &Node) -> NodeData<'_> {
    let mut data = NodeData::new(&node.name).transform(node.transform).meshes(node.meshes.clone());
    if let Some(parent) = node.parent {
        data = data.parent(NodeId(parent));
    }
    if let Some(skin) = node.skin {
        data = data.skin(skin);
    }
    if node.is_invisible {
        data = data.invisible_in_source();
    }
    data.morph_weights(&node.morph_weights)
}

impl Default for Loader<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut loader = f.debug_struct("Loader");
        loader.field("layout", &self.layout).field("spheres", &self.spheres).finish_non_exhaustive()
    }
}
