//! The optional `DETL` section: what a mesh's source said of it, and its faces and creases.
//!
//! It starts with a [`DetailRecord`] for each mesh, whose tables follow. Nothing in it is validated
//! when a file is opened: every read is checked, and no loop is longer than a table.

use core::marker::PhantomData;

use glam::{Vec2, Vec3};

use crate::bvh::ChildSlot;
use crate::bytes::{Encoded, Writer, encode_struct, record};
use crate::format::{self, File};
use crate::geometry::{Aabb, Circle};

pub(crate) const TAG: u32 = u32::from_le_bytes(*b"DETL");

/// No face, circle or slot.
pub(crate) const NONE: u32 = u32::MAX;

/// Where some values are: their start in words from that of the section, and their number.
#[derive(Clone, Copy)]
pub(crate) struct Table<T> {
    start: u32,
    count: u32,
    values: PhantomData<T>,
}

impl<T: Encoded> Encoded for Table<T> {
    const LEN: usize = 2 * u32::LEN;

    #[inline(always)]
    fn read(bytes: &[u8], at: usize) -> Self {
        let (start, count) = (u32::read(bytes, at), u32::read(bytes, at.wrapping_add(u32::LEN)));
        Self { start, count, values: PhantomData }
    }

    fn write(self, bytes: &mut [u8], at: usize) {
        self.start.write(bytes, at);
        self.count.write(bytes, at.wrapping_add(u32::LEN));
    }
}

impl<T: Encoded> Table<T> {
    /// Writes the values, and zeros up to a whole word.
    pub(crate) fn put(out: &mut Writer<'_>, values: impl IntoIterator<Item = T>) -> Self {
        let (start, mut count) = ((out.position() / 4) as u32, 0_u32);
        for value in values {
            out.put(value);
            count = count.saturating_add(1);
        }
        out.skip(out.position().wrapping_neg() % 4);
        Self { start, count, values: PhantomData }
    }

    /// Where a value is in the section.
    pub(crate) fn offset(self, index: u32) -> usize {
        (self.start as usize).wrapping_mul(4).wrapping_add((index as usize).wrapping_mul(T::LEN))
    }

    /// Empty if it is out of range.
    #[inline]
    pub(crate) fn of(self, section: &[u8]) -> Values<'_, T> {
        let len = (self.count as usize).saturating_mul(T::LEN);
        let bytes = section.get((self.start as usize).saturating_mul(4)..);
        Values(bytes.and_then(|bytes| bytes.get(..len)).unwrap_or_default(), PhantomData)
    }
}

/// The contents of a [`Table`].
#[derive(Clone, Copy)]
pub(crate) struct Values<'a, T>(&'a [u8], PhantomData<T>);

impl<'a, T: Encoded> Values<'a, T> {
    #[inline]
    pub(crate) fn len(self) -> u32 {
        (self.0.len() / T::LEN) as u32
    }

    #[inline]
    pub(crate) fn get(self, index: u32) -> Option<T> {
        (index < self.len()).then(|| T::read(self.0, index as usize * T::LEN))
    }

    /// Those from one index up to another.
    pub(crate) fn between(
        self,
        start: u32,
        end: u32,
    ) -> impl ExactSizeIterator<Item = T> + use<'a, T> {
        (start..end.min(self.len())).map(move |index| T::read(self.0, index as usize * T::LEN))
    }

    pub(crate) fn iter(self) -> impl ExactSizeIterator<Item = T> + use<'a, T> {
        self.between(0, u32::MAX)
    }
}

impl<'a> Values<'a, u8> {
    /// `None` if it is empty.
    pub(crate) fn text(self) -> Option<&'a str> {
        str::from_utf8(self.0).ok().filter(|text| !text.is_empty())
    }
}

/// A table that the source did not have is empty.
#[derive(Clone, Copy)]
pub(crate) struct DetailRecord {
    pub(crate) name: Table<u8>,
    pub(crate) material: Table<u8>,
    // For each triangle.
    pub(crate) triangles: Table<TriangleRecord>,
    pub(crate) polygons: Table<u32>,
    // For each vertex.
    pub(crate) source_vertices: Table<u32>,
    pub(crate) uvs: Table<Vec2>,
    pub(crate) normals: Table<Vec3>,
    /// For each face, where its run in `face_triangles` ends.
    pub(crate) face_ends: Table<u32>,
    pub(crate) face_triangles: Table<u32>,
    /// In the order of their sides.
    pub(crate) creases: Table<CreaseRecord>,
    pub(crate) circles: Table<CircleRecord>,
    /// Around the centres of those.
    pub(crate) centers: Aabb,
}
encode_struct!(DetailRecord {
    name: Table<u8>,
    material: Table<u8>,
    triangles: Table<TriangleRecord>,
    polygons: Table<u32>,
    source_vertices: Table<u32>,
    uvs: Table<Vec2>,
    normals: Table<Vec3>,
    face_ends: Table<u32>,
    face_triangles: Table<u32>,
    creases: Table<CreaseRecord>,
    circles: Table<CircleRecord>,
    centers: Aabb
});

impl DetailRecord {
    /// The section, if the file has it, and the record of a mesh.
    #[inline]
    pub(crate) fn get(file: File<'_>, mesh: u32) -> Option<(&[u8], Self)> {
        let section = file.find(TAG)?.of(format::trim(file.0)?);
        record::<{ Self::LEN }>(section, mesh).map(|it| (section, Self::read(it, 0)))
    }

    /// The record of a side that is a crease.
    pub(crate) fn crease(&self, section: &[u8], side: Side) -> Option<CreaseRecord> {
        let creases = self.creases.of(section);
        let (mut low, mut high) = (0, creases.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if creases.get(middle)?.side.0 < side.0 { low = middle + 1 } else { high = middle }
        }
        creases.get(low).filter(|crease| crease.side == side)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct TriangleRecord {
    /// The slot of its leaf, packed, or [`NONE`] if it was dropped.
    pub(crate) slot: u32,
    /// The mesh's own indices.
    pub(crate) vertices: [u32; 3],
    pub(crate) face: u32,
    pub(crate) marks: Marks,
}
encode_struct!(TriangleRecord { slot: u32, vertices: [u32; 3], face: u32, marks: Marks });

impl TriangleRecord {
    pub(crate) fn slot(&self) -> Option<ChildSlot> {
        (self.slot != NONE).then(|| ChildSlot::unpack(self.slot))
    }
}

/// What a side of a triangle can be, or the corner that it starts at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    Crease,
    /// A crease, and the lowest of the sides that share its edge.
    FirstOfCrease,
    /// A crease with no other triangle of the same face.
    Outline,
    /// A crease with the middle of its chain.
    Midpoint,
    /// It starts at a corner.
    Corner,
}

/// Three bits for each [`Mark`], one a side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    pub(crate) bits: u16,
}
encode_struct!(Marks { bits: u16 });

impl Marks {
    pub(crate) fn only(mark: Mark, side: Side) -> Self {
        Self { bits: 1 << (3 * mark as usize + side.nth()) }
    }

    /// A bit for each side that has a mark.
    #[inline]
    pub(crate) fn sides(self, mark: Mark) -> u32 {
        u32::from(self.bits) >> (3 * mark as u32) & 7
    }
}

/// A side of a triangle: three times the triangle's index, plus the corner that the side runs from,
/// to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Side(pub(crate) u32);

impl Side {
    #[inline]
    pub(crate) fn new(triangle: u32, nth: usize) -> Self {
        Self(triangle.wrapping_mul(3).wrapping_add(nth as u32))
    }

    #[inline]
    pub(crate) fn triangle(self) -> u32 {
        self.0 / 3
    }

    #[inline]
    pub(crate) fn nth(self) -> usize {
        self.0 as usize % 3
    }

    /// Its two of something that its triangle has at each corner.
    #[inline]
    pub(crate) fn ends<T>(self, [a, b, c]: [T; 3]) -> [T; 2] {
        match self.nth() {
            0 => [a, b],
            1 => [b, c],
            _ => [c, a],
        }
    }
}

impl Encoded for Side {
    const LEN: usize = u32::LEN;

    fn read(bytes: &[u8], at: usize) -> Self {
        Self(u32::read(bytes, at))
    }

    fn write(self, bytes: &mut [u8], at: usize) {
        self.0.write(bytes, at);
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CreaseRecord {
    pub(crate) side: Side,
    /// That of its chain, or [`NONE`].
    pub(crate) circle: u32,
    /// If it has [`Mark::Midpoint`], how far along the side that is.
    pub(crate) midpoint: f32,
}
encode_struct!(CreaseRecord { side: Side, circle: u32, midpoint: f32 });

/// A chain of creases that is a circle or an arc, in the mesh's space.
#[derive(Clone, Copy)]
pub(crate) struct CircleRecord {
    pub(crate) circle: Circle,
    /// One of the chain's.
    pub(crate) side: Side,
}
encode_struct!(CircleRecord { circle: Circle, side: Side });

impl CircleRecord {
    /// How far the centre may be outside any box around the chain, in sizes of the box along that
    /// axis. Arcs of under about 50° have theirs farther off, and are not kept.
    pub(crate) const OVERHANG: f32 = 10.0;
}
