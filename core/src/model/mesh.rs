//! A mesh's record, and what it points to.

use super::format::{File, Section, mesh};
use crate::bvh::{Boxes, Layout, MeshTree, ROOT, compact, fast, wide};
use crate::bytes::{Encoded, Field, chunk, record};
use crate::geometry::float::{ROUNDING, magnitude};
use crate::geometry::{Cover, LocalRay, Sphere};

#[derive(Clone, Copy)]
pub(crate) struct Mesh<'a> {
    pub(crate) file: File<'a>,
    pub(crate) record: &'a [u8; mesh::LEN],
}

impl<'a> Mesh<'a> {
    #[inline(always)]
    pub(crate) fn new(file: File<'a>, index: u32) -> Option<Self> {
        record(file.section(Section::Meshes), index).map(|record| Self { file, record })
    }

    pub(crate) fn all(file: File<'a>) -> impl Iterator<Item = Self> {
        file.records(Section::Meshes).iter().map(move |record| Self { file, record })
    }

    #[inline(always)]
    pub(crate) fn get<T: Encoded>(self, field: Field<T>) -> T {
        field.get(self.record)
    }

    /// `None` if only its spheres were baked.
    #[inline(always)]
    pub(crate) fn tree(self) -> Option<MeshTree<'a>> {
        let bytes = self.get(mesh::TREE).of(self.file.0);
        match self.get(mesh::LAYOUT) {
            mesh::FAST if Layout::Fast.is_enabled() => {
                let high_bits = self.get(mesh::HIGH_BITS).of(self.file.0);
                Some(MeshTree::Fast(fast::Tree { nodes: wide::Tree(bytes), high_bits }))
            }
            mesh::COMPACT if Layout::Compact.is_enabled() => {
                let grid = chunk(self.record, mesh::GRID.start())?;
                Some(MeshTree::Compact(compact::Tree { bytes, grid }))
            }
            _ => None,
        }
    }

    /// Its tree, if it is rigid, in the fast layout, and small enough to need no high bits.
    #[cfg(lanes)]
    #[inline(always)]
    pub(crate) fn ordinary_tree(self) -> Option<fast::Tree<'a>> {
        let extras = self.get(mesh::HIGH_BITS).len | self.get(mesh::DEFORMATION).len;
        (Layout::Fast.is_enabled() && self.get(mesh::LAYOUT) == mesh::FAST && extras == 0)
            .then_some(())?;
        let bytes = self.file.0.get(self.get(mesh::TREE).range().start..)?;
        Some(fast::Tree { nodes: wide::Tree(bytes), high_bits: &[] })
    }

    pub(crate) fn spheres(self) -> impl ExactSizeIterator<Item = Sphere> + Clone + use<'a> {
        let spheres = self.get(mesh::SPHERES).of(self.file.0).as_chunks::<{ Sphere::LEN }>().0;
        spheres.iter().map(|sphere| Sphere::read(sphere, 0))
    }

    /// Whether a line in its space may meet it, going by its sphere at rest.
    #[inline(always)]
    pub(crate) fn is_near(self, line: &LocalRay) -> bool {
        let margin = 2.0 * ROUNDING * (magnitude(line.origin) + self.get(mesh::MAGNITUDE));
        self.get(mesh::BOUNDING_SPHERE).is_near(line, margin)
    }

    /// Whether it has a skin or morph targets.
    #[inline(always)]
    pub(crate) fn deforms(self) -> bool {
        cfg!(feature = "deform") && self.get(mesh::DEFORMATION).len != 0
    }

    /// Boxes around the mesh at rest, unless it has no triangles.
    pub(crate) fn cover(self) -> Option<[u8; Cover::LEN]> {
        match self.tree() {
            Some(tree) => Cover::encode(tree.boxes_in(ROOT)),
            None => Cover::encode([self.get(mesh::BOUNDS)].into_iter()),
        }
    }
}
