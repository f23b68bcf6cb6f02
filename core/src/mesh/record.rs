//! A mesh's record, and what it points to.

use super::deform::MAX_PACKED_JOINTS;
use super::grid::Grid;
use super::spheres::Spheres;
use super::stored::{Layout, StoredTree};
use super::topology::Topology;
use super::{compact, fast};
use crate::bvh::{FloatTree, ROOT, Tree};
use crate::bytes::{Encoded, all_finite, chunk, encode_struct, record};
use crate::format::{File, Section, Span};
use crate::geometry::float::{ROUNDING, magnitude, max};
use crate::geometry::{Aabb, Cover, LocalRay, Sphere};

#[derive(Clone, Copy)]
pub(crate) struct MeshRecord {
    /// One of the constants below, and in the second byte its topology.
    pub(super) layout: u32,
    /// In the source, degenerate ones included.
    pub(crate) triangles: u32,
    pub(crate) nodes: u32,
    /// One more than the highest joint used, or zero.
    pub(crate) joints: u32,
    pub(crate) morph_targets: u32,
    pub(crate) color: u32,

    // These four follow each other in the data section, mesh after mesh.
    pub(crate) tree: Span,
    pub(crate) high_bits: Span,
    pub(crate) spheres: Span,
    pub(crate) deformation: Span,

    // From here on, all floats.
    /// The largest coordinate for whose rounding the tree's boxes have no margin of their own.
    pub(crate) unpadded_size: f32,
    pub(crate) rounding_error: f32,
    pub(crate) bounds: Aabb,
    /// Around all of the mesh's spheres.
    pub(crate) bounding_sphere: Sphere,
    pub(crate) grid: Grid,
    pub(crate) offset_grid: Grid,
}
encode_struct!(MeshRecord {
    layout: u32,
    triangles: u32,
    nodes: u32,
    joints: u32,
    morph_targets: u32,
    color: u32,
    tree: Span,
    high_bits: Span,
    spheres: Span,
    deformation: Span,
    unpadded_size: f32,
    rounding_error: f32,
    bounds: Aabb,
    bounding_sphere: Sphere,
    grid: Grid,
    offset_grid: Grid
});

impl MeshRecord {
    pub(super) const SPHERES_ONLY: u32 = 0;
    pub(super) const FAST: u32 = 1;
    pub(super) const COMPACT: u32 = 2;
    /// Compact, with a packed deformation table.
    pub(super) const PACKED: u32 = 3;
    const CAN_PACK: bool = cfg!(all(feature = "compact", feature = "deform"));

    pub(super) const LINES: u32 = 1 << 8;
    pub(super) const POINTS: u32 = 2 << 8;

    const FIRST_SPAN: usize = 6 * u32::LEN;
    const FIRST_FLOAT: usize = Self::FIRST_SPAN + 4 * Span::LEN;
    const GRID: usize = Self::LEN - 2 * Grid::LEN;

    /// `None` if it has only spheres.
    pub(crate) fn layout(&self) -> Option<Layout> {
        match self.storage() {
            Self::FAST => Some(Layout::Fast),
            storage => Self::is_compact(storage).then_some(Layout::Compact),
        }
    }

    /// Its layout without its topology.
    #[inline(always)]
    pub(super) fn storage(&self) -> u32 {
        if cfg!(feature = "lines") { self.layout & 0xff } else { self.layout }
    }

    #[inline(always)]
    pub(crate) fn topology(&self) -> Topology {
        match self.layout - self.storage() {
            0 => Topology::Triangles,
            Self::LINES => Topology::Lines,
            _ => Topology::Points,
        }
    }

    #[inline(always)]
    fn is_compact(storage: u32) -> bool {
        storage == Self::COMPACT || (Self::CAN_PACK && storage == Self::PACKED)
    }

    /// Whether its deformation table is packed.
    #[inline(always)]
    pub(crate) fn is_packed(&self) -> bool {
        Self::CAN_PACK && self.storage() == Self::PACKED
    }

    /// Its joints must have been counted, since they decide whether a compact mesh is packed.
    pub(crate) fn set_layout(&mut self, layout: Option<Layout>, topology: Topology) {
        let packs = (1..=MAX_PACKED_JOINTS).contains(&self.joints);
        self.layout = match layout {
            Some(Layout::Fast) => Self::FAST,
            Some(Layout::Compact) if packs => Self::PACKED,
            Some(Layout::Compact) => Self::COMPACT,
            None => Self::SPHERES_ONLY,
        } | match topology {
            Topology::Triangles => 0,
            Topology::Lines => Self::LINES,
            Topology::Points => Self::POINTS,
        };
    }

    /// How much larger its grid's coordinates are than those of a grid of its own could be. A ray is
    /// rounded at that size on its way to a compact mesh, however small the mesh is.
    pub(crate) fn grid_excess(&self) -> f32 {
        let excess = self.grid.magnitude() - 3.0 * self.bounds.magnitude();
        if Self::is_compact(self.storage()) { max(excess, 0.0) } else { 0.0 }
    }

    /// The number of leaves that its tree has room for, in the fast layout.
    pub(crate) fn fast_leaves(&self) -> u32 {
        fast::leaf_number(self.nodes, self.tree.len / (FloatTree::UNIT / 4) as u32)
    }

    pub(crate) fn spans(&mut self) -> [&mut Span; 4] {
        [&mut self.tree, &mut self.high_bits, &mut self.spheres, &mut self.deformation]
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Mesh<'a> {
    pub(crate) file: File<'a>,
    pub(crate) bytes: &'a [u8; MeshRecord::LEN],
}

impl<'a> Mesh<'a> {
    #[inline(always)]
    pub(crate) fn new(file: File<'a>, index: u32) -> Option<Self> {
        record(file.section(Section::Meshes), index).map(|bytes| Self { file, bytes })
    }

    pub(crate) fn all(file: File<'a>) -> impl Iterator<Item = Self> {
        file.records(Section::Meshes).iter().map(move |bytes| Self { file, bytes })
    }

    /// Only the fields that the caller uses are loaded.
    #[inline(always)]
    pub(crate) fn record(self) -> MeshRecord {
        MeshRecord::read(self.bytes, 0)
    }

    /// `None` if only its spheres were baked.
    #[inline(always)]
    pub(crate) fn tree(self) -> Option<StoredTree<'a>> {
        let storage = self.record().storage();
        match self.fast_tree(storage) {
            Some(tree) => Some(StoredTree::Fast(tree)),
            None => self.compact_tree(storage).map(StoredTree::Compact),
        }
    }

    #[inline(always)]
    pub(super) fn fast_tree(self, layout: u32) -> Option<fast::Tree<'a>> {
        let nodes = FloatTree(self.tree_bytes(layout == MeshRecord::FAST)?);
        let (spans, unpadded_size) =
            (chunk(self.bytes, MeshRecord::FIRST_SPAN)?, self.record().unpadded_size);
        fast::ENABLED.map(|enabled| fast::Tree { nodes, spans, unpadded_size, enabled })
    }

    #[inline(always)]
    pub(super) fn compact_tree(self, layout: u32) -> Option<compact::Tree<'a>> {
        let (bytes, grid) = (
            self.tree_bytes(MeshRecord::is_compact(layout))?,
            chunk(self.bytes, MeshRecord::GRID)?,
        );
        compact::ENABLED.map(|enabled| compact::Tree { bytes, grid, enabled })
    }

    /// From its tree to the end of the file, if it has the layout that is wanted.
    #[inline(always)]
    fn tree_bytes(self, has_layout: bool) -> Option<&'a [u8]> {
        has_layout.then_some(())?;
        self.file.0.get(self.record().tree.range().start..)
    }

    pub(crate) fn spheres(self) -> Spheres<'a> {
        Spheres(self.record().spheres.of(self.file.0))
    }

    #[inline(always)]
    pub(crate) fn has_only_spheres(self) -> bool {
        cfg!(feature = "spheres") && self.record().layout == MeshRecord::SPHERES_ONLY
    }

    /// Whether it is of lines or points.
    #[inline(always)]
    pub(crate) fn is_thin(self) -> bool {
        self.record().topology().is_thin()
    }

    /// Whether it has a skin or morph targets.
    #[inline(always)]
    pub(crate) fn deforms(self) -> bool {
        cfg!(feature = "deform") && self.record().deformation.len != 0
    }

    /// Whether a ray in its space may meet a compact mesh, going by its sphere at rest.
    #[inline(always)]
    pub(crate) fn is_near(self, ray: &LocalRay) -> bool {
        let MeshRecord { unpadded_size, bounding_sphere, .. } = self.record();
        bounding_sphere.is_near(ray, 2.0 * ROUNDING * (magnitude(ray.origin) + unpadded_size))
    }

    /// One of its boxes, with room for the rounding of its grid.
    #[inline]
    pub(crate) fn with_grid_margin(self, bounds: Aabb) -> Aabb {
        let excess = self.record().grid_excess();
        if excess > 0.0 { bounds.grown(ROUNDING * excess) } else { bounds }
    }

    /// Boxes around the mesh at rest, unless it has no triangles.
    pub(crate) fn cover(self) -> Option<[u8; Cover::LEN]> {
        match self.tree() {
            Some(tree) => Cover::encode(tree.boxes_in(ROOT).map(|it| self.with_grid_margin(it))),
            None => Cover::encode([self.record().bounds].into_iter()),
        }
    }

    pub(super) fn is_finite(self) -> bool {
        all_finite(self.bytes.get(MeshRecord::FIRST_FLOAT..).unwrap_or_default())
    }
}
