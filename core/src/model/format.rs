//! Where everything is in a baked model. docs/file-format.md says what it all means.

use crate::bytes::{Encoded, Field, chunk, encode_struct, record};

pub(crate) const MAGIC: [u8; 4] = *b"\x89RPK";
pub(crate) const VERSION: u32 = 1;

/// Stands for no node.
pub(crate) const NONE: u32 = u32::MAX;

/// A run of the file's bytes, counted in words of four.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) len: u32,
}
encode_struct!(Span { start: u32, len: u32 });

impl Span {
    /// Rounds the length up to whole words.
    pub(crate) fn from_bytes(start: usize, len: usize) -> Self {
        Self { start: (start / 4) as u32, len: len.div_ceil(4).try_into().unwrap_or(u32::MAX) }
    }

    #[inline(always)]
    pub(crate) fn range(self) -> core::ops::Range<usize> {
        let start = (self.start as usize).wrapping_mul(4);
        start..start.wrapping_add((self.len as usize).wrapping_mul(4))
    }

    /// Empty if out of range.
    #[inline(always)]
    pub(crate) fn of(self, file: &[u8]) -> &[u8] {
        file.get(self.range()).unwrap_or_default()
    }

    pub(crate) fn of_mut(self, file: &mut [u8]) -> &mut [u8] {
        file.get_mut(self.range()).unwrap_or_default()
    }
}

pub(crate) mod header {
    use super::{Field, Section, entry};

    pub(crate) const VERSION: Field<u32> = Field::at(4);
    /// Of the whole file, in words.
    pub(crate) const LENGTH: Field<u32> = VERSION.next();
    pub(crate) const SUM: Field<u32> = LENGTH.next();
    pub(crate) const SUM_OF_SUMS: Field<u32> = SUM.next();
    /// The checksum covers the file from here on.
    pub(crate) const SECTIONS: Field<u32> = SUM_OF_SUMS.next();
    pub(crate) const TABLE: usize = SECTIONS.end();
    pub(crate) const LEN: usize = TABLE + Section::ALL.len() * entry::LEN;
}

/// An entry of the table of sections.
pub(crate) mod entry {
    use super::{Field, Span};

    pub(crate) const TAG: Field<u32> = Field::at(0);
    /// Not zero if a reader that does not know the tag must refuse the file.
    pub(crate) const REQUIRED: Field<u32> = TAG.next();
    pub(crate) const SPAN: Field<Span> = REQUIRED.next();
    pub(crate) const LEN: usize = SPAN.end();
}

/// The sections that every file has, in the order of its table.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Nodes,
    Parts,
    Meshes,
    Joints,
    Names,
    Data,
    Pose,
}

impl Section {
    pub(crate) const ALL: [Self; 7] =
        [Self::Nodes, Self::Parts, Self::Meshes, Self::Joints, Self::Names, Self::Data, Self::Pose];

    pub(crate) fn tag(self) -> u32 {
        u32::read(b"NODEPARTMESHJOINNAMEDATAPOSE", 4 * self as usize)
    }

    /// Where its entry is in the file.
    pub(crate) const fn entry(self) -> usize {
        header::TABLE + self as usize * entry::LEN
    }
}

pub(crate) mod node {
    use super::Field;

    pub(crate) const PARENT: Field<u32> = Field::at(0);
    /// Its place in an order that has parents before their children.
    pub(crate) const RANK: Field<u32> = PARENT.next();
    /// The node whose rank is this record's index.
    pub(crate) const RANKED: Field<u32> = RANK.next();
    pub(crate) const NAME_START: Field<u32> = RANKED.next();
    pub(crate) const NAME_LEN: Field<u32> = NAME_START.next();
    pub(crate) const FIRST_WEIGHT: Field<u32> = NAME_LEN.next();
    pub(crate) const WEIGHTS: Field<u32> = FIRST_WEIGHT.next();
    pub(crate) const LEN: usize = WEIGHTS.end();
}

/// Parts are sorted by node and then primitive.
pub(crate) mod part {
    use super::Field;

    pub(crate) const NODE: Field<u32> = Field::at(0);
    pub(crate) const PRIMITIVE: Field<u32> = NODE.next();
    pub(crate) const MESH: Field<u32> = PRIMITIVE.next();
    pub(crate) const FIRST_JOINT: Field<u32> = MESH.next();
    /// Zero if the part has no skin.
    pub(crate) const JOINTS: Field<u32> = FIRST_JOINT.next();
    pub(crate) const LEN: usize = JOINTS.end();
}

pub(crate) mod joint {
    use glam::Affine3;

    use super::Field;

    pub(crate) const NODE: Field<u32> = Field::at(0);
    pub(crate) const INVERSE_BIND: Field<Affine3> = NODE.next();
    pub(crate) const LEN: usize = INVERSE_BIND.end();
}

pub(crate) mod mesh {
    use super::{Field, Span};
    use crate::bvh::compact::Grid;
    use crate::geometry::{Aabb, Sphere};

    pub(crate) const SPHERES_ONLY: u32 = 0;
    pub(crate) const FAST: u32 = 1;
    pub(crate) const COMPACT: u32 = 2;

    pub(crate) const LAYOUT: Field<u32> = Field::at(0);
    /// In the source, degenerate ones included.
    pub(crate) const TRIANGLES: Field<u32> = LAYOUT.next();
    pub(crate) const NODES: Field<u32> = TRIANGLES.next();
    /// One more than the highest joint used, or zero.
    pub(crate) const JOINTS: Field<u32> = NODES.next();
    pub(crate) const MORPH_TARGETS: Field<u32> = JOINTS.next();
    pub(crate) const COLOR: Field<u32> = MORPH_TARGETS.next();

    // These four follow each other in the data section, mesh after mesh.
    pub(crate) const TREE: Field<Span> = COLOR.next();
    pub(crate) const HIGH_BITS: Field<Span> = TREE.next();
    pub(crate) const SPHERES: Field<Span> = HIGH_BITS.next();
    pub(crate) const DEFORMATION: Field<Span> = SPHERES.next();
    pub(crate) const SPANS: [Field<Span>; 4] = [TREE, HIGH_BITS, SPHERES, DEFORMATION];

    // From here on, all floats.
    /// The largest absolute coordinate.
    pub(crate) const MAGNITUDE: Field<f32> = DEFORMATION.next();
    pub(crate) const ROUNDING_ERROR: Field<f32> = MAGNITUDE.next();
    pub(crate) const BOUNDS: Field<Aabb> = ROUNDING_ERROR.next();
    /// Around all of the mesh's spheres.
    pub(crate) const BOUNDING_SPHERE: Field<Sphere> = BOUNDS.next();
    pub(crate) const GRID: Field<Grid> = BOUNDING_SPHERE.next();
    pub(crate) const OFFSET_GRID: Field<Grid> = GRID.next();
    pub(crate) const LEN: usize = OFFSET_GRID.end();
}

/// A pose: the same bytes in the file, for the rest pose, as in an instance's pose buffer. This
/// summary comes first, then the states of the parts, then what the offsets here point to.
pub(crate) mod pose {
    use super::Field;
    use crate::geometry::{Aabb, Cover, Sphere};

    pub(crate) const NODES_AT: Field<u32> = Field::at(0);
    pub(crate) const PALETTE_AT: Field<u32> = NODES_AT.next();
    pub(crate) const WEIGHTS_AT: Field<u32> = PALETTE_AT.next();
    /// The tree over the parts runs from here to the end. A model of one part has none.
    pub(crate) const TREE_AT: Field<u32> = WEIGHTS_AT.next();
    pub(crate) const BOUNDS: Field<Aabb> = TREE_AT.next();
    /// Around all of the parts' spheres.
    pub(crate) const BOUNDING_SPHERE: Field<Sphere> = BOUNDS.next();
    /// The greatest overhang of a part's spheres.
    pub(crate) const OVERHANG: Field<f32> = BOUNDING_SPHERE.next();
    pub(crate) const COVER: usize = OVERHANG.end();
    pub(crate) const LEN: usize = COVER + Cover::LEN;
}

/// A part in a pose. It starts with its `Transform` in model space.
pub(crate) mod part_state {
    use super::Field;
    use crate::geometry::{Aabb, Sphere, Transform};

    pub(crate) const BOUNDS: Field<Aabb> = Field::at(Transform::LEN);
    pub(crate) const BOUNDING_SPHERE: Field<Sphere> = BOUNDS.next();
    /// Its packed `ChildSlot` in the tree over the parts.
    pub(crate) const SLOT: Field<u32> = BOUNDING_SPHERE.next();
    pub(crate) const LEN: usize = SLOT.end();
}

/// A node in a pose.
pub(crate) mod node_state {
    use glam::Affine3;

    use super::Field;

    /// Its model-space transform was given, and does not follow its parent.
    pub(crate) const PINNED: u32 = 1;
    /// It has changed since the last refit.
    pub(crate) const MOVED: u32 = 2;

    pub(crate) const FLAGS: Field<u32> = Field::at(0);
    pub(crate) const LOCAL: Field<Affine3> = FLAGS.next();
    pub(crate) const IN_MODEL: Field<Affine3> = LOCAL.next();
    pub(crate) const LEN: usize = IN_MODEL.end();
}

/// The bytes of a baked model.
#[derive(Clone, Copy)]
pub(crate) struct File<'a>(pub(crate) &'a [u8]);

impl<'a> File<'a> {
    #[inline(always)]
    pub(crate) fn span(self, section: Section) -> Span {
        let header = self.0.first_chunk::<{ header::LEN }>();
        header.map_or_else(Span::default, |header| {
            Span::read(header, section.entry() + entry::SPAN.start())
        })
    }

    #[inline(always)]
    pub(crate) fn section(self, section: Section) -> &'a [u8] {
        self.span(section).of(self.0)
    }

    #[inline(always)]
    pub(crate) fn records<const N: usize>(self, section: Section) -> &'a [[u8; N]] {
        self.section(section).as_chunks().0
    }

    /// A record whose index the validator or the caller has checked.
    #[inline(always)]
    pub(crate) fn known_record<const N: usize>(
        self,
        section: Section,
        index: u32,
    ) -> Option<&'a [u8; N]> {
        let start = self.span(section).range().start;
        chunk(self.0, start.wrapping_add((index as usize).wrapping_mul(N)))
    }

    #[inline(always)]
    pub(crate) fn node(self, index: u32) -> Option<&'a [u8; node::LEN]> {
        record(self.section(Section::Nodes), index)
    }
}

/// Two running sums of the words, as in Fletcher's checksum.
pub(crate) fn checksum(file: &[u8]) -> (u32, u32) {
    let words = file.get(header::SECTIONS.start()..).unwrap_or_default().as_chunks().0;
    words.iter().fold((0, 0), |(sum, sum_of_sums): (u32, u32), word| {
        let sum = sum.wrapping_add(u32::from_le_bytes(*word));
        (sum, sum_of_sums.wrapping_add(sum))
    })
}
