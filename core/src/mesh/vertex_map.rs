//! The `VERT` section, which says for each leaf of a dynamic mesh what it is made of.
//!
//! It starts with a [`MapRecord`] for each mesh. A mesh's map has two rows for each leaf:
//!
//! ```text
//! | the source's index of each vertex | the Corners of each triangle, degenerate ones too |
//! ```

use super::cluster::{Cluster, Corners};
use super::fast;
use super::geometry::Geometry;
use super::record::Mesh;
use super::surface::Surface;
use crate::bvh::{ChildSlot, Tree};
use crate::bytes::{Encoded, Writer, encode_struct, record};
use crate::format::{self, File, Section, Span};
use crate::simd::{ROW, Row};

/// All zeros for a mesh that is not dynamic.
#[derive(Clone, Copy, Default)]
pub(crate) struct MapRecord {
    pub(crate) leaves: Span,
    /// In the source, unused ones included.
    pub(crate) vertices: u32,
}
encode_struct!(MapRecord { leaves: Span, vertices: u32 });

impl MapRecord {
    pub(crate) const TAG: u32 = u32::from_le_bytes(*b"VERT");

    /// For a mesh that the file has.
    pub(crate) fn get(file: File<'_>, mesh: u32) -> Self {
        let section = fast::ENABLED.and_then(|_| file.find(Self::TAG)).unwrap_or_default();
        let section = section.of(format::trim(file.0).unwrap_or_default());
        Self::read(section, mesh as usize * Self::LEN)
    }

    pub(crate) fn is_dynamic(&self) -> bool {
        self.leaves.start != 0
    }

    pub(super) fn leaf_count(&self) -> usize {
        self.leaves.len as usize / (LeafMap::LEN / 4)
    }

    /// The leaf in a slot of a mesh, with any triangles that a refit has struck out.
    pub(crate) fn whole_leaf(&self, mesh: Mesh<'_>, at: ChildSlot) -> Option<Cluster> {
        let tree = mesh.tree()?;
        let mut leaf = Surface::new(tree, None).cluster_at(at)?;
        let nth = fast::leaf_number(mesh.record().nodes, tree.link(at).address());
        if let Some(map) = LeafMap::new(self.leaves.of(mesh.file.0), nth) {
            leaf.triangles = words(map.triangles()).map(Corners);
        }
        Some(leaf)
    }

    /// Whether a refit by this map leaves a mesh as sound as the validator found it.
    pub(crate) fn suits(&self, mesh: Mesh<'_>) -> bool {
        let record = mesh.record();
        let Geometry::Fast(tree) = mesh.geometry() else { return false };
        let maps = self.leaves.of(mesh.file.0);
        let is_sound = |(nth, map): (usize, &[u8; LeafMap::LEN])| {
            let high_bits = tree.high_bits(fast::leaf_address(record.nodes, nth));
            let ids = words(LeafMap(map).triangles()).into_iter().zip(high_bits);
            LeafMap(map).vertices().iter().all(|vertex| *vertex < self.vertices)
                && ids.into_iter().all(|(word, high)| Corners(word).id(high) < record.triangles)
        };
        // In words, since on 32 bits a count of bytes may wrap.
        self.leaves.ends_by((mesh.file.0.len() / 4).try_into().unwrap_or(u32::MAX))
            && mesh.file.span(Section::Data).ends_by(self.leaves.start)
            && self.vertices <= 1 << 30
            && fast::tree_len(record.nodes, self.leaf_count() as u32) == record.tree.range().len()
            && Span { len: 4, ..record.spheres }.ends_by(record.deformation.start)
            && maps.as_chunks().0.iter().enumerate().all(is_sound)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct LeafMap<'a>(&'a [u8; LeafMap::LEN]);

impl LeafMap<'static> {
    pub(crate) const LEN: usize = 2 * ROW;

    /// Unused vertices repeat the first.
    #[inline]
    pub(crate) fn write(maps: &mut [u8], nth: u32, vertices: &[u32], triangles: &[Corners; 8]) {
        let Some(bytes) = maps.as_chunks_mut::<{ Self::LEN }>().0.get_mut(nth as usize) else {
            return;
        };
        let mut out = Writer::new(bytes);
        (0..8).for_each(|it| out.put(vertices.get(it).or(vertices.first()).map_or(0, |it| *it)));
        triangles.iter().for_each(|corners| out.put(corners.0));
    }
}

impl<'a> LeafMap<'a> {
    #[inline(always)]
    pub(super) fn new(maps: &'a [u8], nth: u32) -> Option<Self> {
        record(maps, nth).map(Self)
    }

    #[inline(always)]
    pub(super) fn vertices(self) -> [u32; 8] {
        words(self.0.first_chunk().unwrap_or(&[0; ROW]))
    }

    #[inline(always)]
    pub(super) fn triangles(self) -> &'a Row {
        self.0.last_chunk().unwrap_or(&[0; ROW])
    }
}

#[inline(always)]
fn words(row: &Row) -> [u32; 8] {
    core::array::from_fn(|nth| u32::read(row, 4 * nth))
}
