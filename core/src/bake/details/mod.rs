//! Finding a mesh's faces and creases, and writing them with its attributes.
//!
//! [`weld`] joins its vertices, [`edges`] joins its triangles, and [`chains`] follows the creases.

mod chains;
mod edges;
mod hash;
mod weld;

use glam::{Vec2, Vec3};

use self::chains::Chains;
use self::edges::Edges;
use self::weld::Welded;
use super::mesh_data::Attributes;
use super::workbench::take;
use super::{Baker, MeshData};
use crate::bytes::{Encoded, Writer};
use crate::format::File;
use crate::geometry::Aabb;
use crate::mesh::details::{DetailRecord, Mark, NONE, Table, TriangleRecord};
use crate::mesh::{Leaf, MapRecord, Mesh};

/// As pointers, so that only a program that bakes details links them.
pub(super) struct DetailSteps {
    pub(super) scratch_len: fn(&Baker<'_>) -> usize,
    /// Writes the section, and returns its length. Given no bytes, it measures.
    pub(super) write: fn(&Baker<'_>, &mut [u32], &mut [u8]) -> usize,
    /// Notes where each triangle of a mesh is in its finished tree, given the file and the section's
    /// start.
    pub(super) write_slots: fn(&mut [u8], usize, u32, &MapRecord) -> Option<()>,
}

impl DetailSteps {
    pub(super) const NEW: Self = Self { scratch_len, write, write_slots };
}

/// A table in scratch memory. Out of range it reads as [`NONE`], and is not written.
struct Words<'a>(&'a mut [u32]);

impl<'a> Words<'a> {
    fn take(scratch: &mut &'a mut [u32], len: usize, value: u32) -> Self {
        let words = take(scratch, len);
        words.fill(value);
        Self(words)
    }

    #[inline]
    fn get(&self, index: u32) -> u32 {
        self.0.get(index as usize).map_or(NONE, |word| *word)
    }

    /// Returns what was there.
    #[inline]
    fn set(&mut self, index: u32, value: u32) -> u32 {
        self.0.get_mut(index as usize).map_or(NONE, |word| core::mem::replace(word, value))
    }
}

/// The numbers of a mesh's vertices and triangles that are searched for creases.
#[derive(Clone, Copy)]
struct Size {
    vertices: usize,
    triangles: usize,
}

impl Size {
    fn of(baker: &Baker<'_>, data: &MeshData<'_>) -> Self {
        let count =
            |count: usize| if data.topology.is_thin() || baker.spheres_only { 0 } else { count };
        Self { vertices: count(data.vertex_count()), triangles: count(data.triangle_count()) }
    }

    /// What [`Welded`], [`Edges`] and [`Chains`] keep, and then the most that one needs for a while.
    fn scratch_len(self) -> usize {
        let words = |per_vertex: usize, per_triangle: usize| {
            let for_vertices = self.vertices.saturating_mul(per_vertex);
            for_vertices.saturating_add(self.triangles.saturating_mul(per_triangle))
        };
        words(1 + 2, 5 + 6).saturating_add(words(5, 0).max(words(0, 5)))
    }
}

fn scratch_len(baker: &Baker<'_>) -> usize {
    baker.meshes.iter().map(|data| Size::of(baker, data).scratch_len()).max().unwrap_or(0)
}

fn write(baker: &Baker<'_>, scratch: &mut [u32], section: &mut [u8]) -> usize {
    let out = &mut Writer::new(section);
    out.skip(baker.meshes.len().saturating_mul(DetailRecord::LEN));
    for (index, data) in baker.meshes.iter().enumerate() {
        let record = write_mesh(baker, data, scratch, out);
        out.put_at(index * DetailRecord::LEN, record);
    }
    out.position()
}

fn write_mesh<'a>(
    baker: &Baker<'_>,
    data: &'a MeshData<'a>,
    mut scratch: &'a mut [u32],
    out: &mut Writer<'_>,
) -> DetailRecord {
    let (size, least_cosine) = (Size::of(baker, data), libm::cosf(baker.crease_angle));
    let welded = Welded::new(data, size, &mut scratch);
    let edges = Edges::new(welded, size, least_cosine, &mut scratch);
    let mut chains = Chains::new(edges, size, least_cosine, &mut scratch);
    let mut centers = Aabb::EMPTY;
    let circles = Table::put(
        out,
        chains
            .follow_all()
            .inspect(|it| centers = centers.merge(&Aabb::from_points([it.circle.center]))),
    );
    let edges = &chains.edges;
    let creases = edges.sides().filter(|side| edges.has(*side, Mark::Crease));
    let creases = Table::put(out, creases.map(|side| chains.crease(side)));

    let Attributes { name, material, .. } = data.attributes;
    let (count, Attributes { uvs, normals, polygons, source_vertices, .. }) = if baker.spheres_only
    {
        Default::default()
    } else {
        (data.triangle_count(), data.attributes)
    };
    let triangles = (0..count as u32).map(|id| TriangleRecord {
        slot: NONE,
        vertices: data.corners(id),
        face: edges.face(id),
        marks: edges.marks(id),
    });
    let (face_ends, face_triangles) = edges.triangles_by_face(scratch);
    DetailRecord {
        name: Table::put(out, name.bytes()),
        material: Table::put(out, material.bytes()),
        triangles: Table::put(out, triangles),
        polygons: Table::put(out, polygons.iter().copied()),
        source_vertices: Table::put(out, source_vertices.iter().copied()),
        uvs: Table::put(out, uvs.iter().copied().map(Vec2::from)),
        normals: Table::put(out, normals.iter().copied().map(Vec3::from)),
        face_ends: Table::put(out, face_ends.0.iter().copied()),
        face_triangles: Table::put(out, face_triangles.0.iter().copied()),
        creases,
        circles,
        centers,
    }
}

fn write_slots(file: &mut [u8], start: usize, index: u32, map: &MapRecord) -> Option<()> {
    let triangles = DetailRecord::read(file, start + index as usize * DetailRecord::LEN).triangles;
    let record = Mesh::new(File(file), index)?.record();
    for at in record.layout()?.slots(record.nodes) {
        let Some(leaf) = map.whole_leaf(Mesh::new(File(file), index)?, at) else { continue };
        for place in leaf.lanes().map(|(lane, _)| start + triangles.offset(leaf.id(lane))) {
            TriangleRecord { slot: at.pack(), ..Encoded::read(file, place) }.write(file, place);
        }
    }
    Some(())
}
