//! Parts that index one list of vertices, as in OBJ, PLY, STL and 3MF, and the meshes that they make.

use std::collections::HashMap;
use std::fmt::Display;
use std::mem;

use glam::DVec3;

use super::document::{Document, Mesh, Topology};
use super::limits::{self, check_position};
use super::origin::{self, Bounds};
use super::polygon::Polygons;
use super::renumber::Renumbering;
use super::report::{NOT_A_NUMBER, Report};
use super::text::quote;
use super::{Options, unsound};
use crate::error::{Result, at};

/// What a vertex has for a normal or for texture coordinates if the file gives it none.
pub(super) const MISSING: f32 = f32::NAN;

/// Each list but the first is empty, or has an entry for every position.
#[derive(Default)]
pub(super) struct Vertices {
    /// Not yet rounded, since they may be map coordinates.
    positions: Vec<[f64; 3]>,
    pub(super) uvs: Vec<[f32; 2]>,
    pub(super) normals: Vec<[f32; 3]>,
    /// The file's own index of each, if they have been [split](Splits).
    sources: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Part {
    pub(super) name: String,
    pub(super) material: String,
    pub(super) color: Option<[u8; 4]>,
    pub(super) faces: Polygons,
    /// Two indices for each.
    pub(super) lines: Vec<u32>,
    pub(super) points: Vec<u32>,
}

/// Makes a vertex of each different pair of a position's index and what a corner adds to it.
#[derive(Default)]
pub(super) struct Splits {
    numbers: HashMap<(u32, [u32; 2]), u32>,
    pub(super) corners: Vec<(u32, [u32; 2])>,
}

impl Splits {
    pub(super) fn vertex(&mut self, position: u32, attributes: [u32; 2]) -> u32 {
        *self.numbers.entry((position, attributes)).or_insert_with(|| {
            self.corners.push((position, attributes));
            self.corners.len() as u32 - 1
        })
    }
}

impl Vertices {
    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline]
    pub(super) fn push(
        &mut self,
        position: [f64; 3],
        report: &mut Report<'_>,
        place: impl Display,
    ) -> Result<()> {
        if !check_position(position)? {
            report.flaw(NOT_A_NUMBER, place);
        }
        self.positions.push(position);
        Ok(())
    }

    /// The vertices that `splits` has numbered. Its indices must be in range.
    pub(super) fn split(&self, splits: &Splits) -> Result<Self> {
        limits::VERTICES.check(splits.corners.len())?;
        let sources = Vec::from_iter(splits.corners.iter().map(|&(position, _)| position));
        let (positions, uvs) = (rows(&self.positions, &sources), rows(&self.uvs, &sources));
        Ok(Self { positions, uvs, normals: rows(&self.normals, &sources), sources })
    }

    /// Each part is a node at the origin.
    pub(super) fn into_document(self, parts: Vec<Part>, options: Options) -> Result<Document> {
        let mut document = Document::default();
        self.into_meshes(parts, options, |name, meshes| document.push_part(name, meshes))?;
        Ok(document)
    }

    /// Hands over each part's name with its triangles, lines and points: a mesh for each kind that
    /// it has. Every index must be in range.
    pub(super) fn into_meshes(
        mut self,
        parts: Vec<Part>,
        options: Options,
        mut found: impl FnMut(String, Vec<Mesh>),
    ) -> Result<()> {
        limits::VERTICES.check(self.len())?;
        limits::TRIANGLES.check(parts.iter().map(|part| part.faces.triangle_count()).sum())?;
        let (offset, is_one) = (self.offset(&parts, options), parts.len() == 1);
        let round = |&position: &[f64; 3]| (DVec3::from(position) - offset).as_vec3().to_array();
        let mut positions = Vec::from_iter(mem::take(&mut self.positions).iter().map(round));
        let mut renumbering = Renumbering::default();

        for Part { name, material, color, faces, lines, points } in parts {
            let polygons = if options.details { faces.face_of_each_triangle() } else { vec![] };
            let triangles = match faces.triangulate(&positions) {
                result if name.is_empty() => result,
                result => at!(result, "part {}", quote(&name)),
            };
            let mut kinds = vec![
                (Topology::Triangles, triangles?, polygons),
                (Topology::Lines, lines, vec![]),
                (Topology::Points, points, vec![]),
            ];
            kinds.retain(|(_, indices, _)| !indices.is_empty());
            let is_alone = is_one && kinds.len() == 1;
            let mesh = |(topology, mut indices, polygons): (_, Vec<u32>, _)| {
                let mut mesh = Mesh { topology, polygons, offset, color, ..Mesh::default() };
                if is_alone && !options.details && uses_all(&indices, positions.len()) {
                    mesh.positions = mem::take(&mut positions);
                } else {
                    let used = renumbering.apply(&mut indices, positions.len());
                    mesh.positions = rows(&positions, &used);
                    if options.details {
                        (mesh.name, mesh.material) = (name.clone(), material.clone());
                        self.add_details(used, &mut mesh);
                    }
                }
                mesh.indices = Some(indices);
                unsound::remove(&mut mesh);
                mesh
            };
            let meshes = kinds.into_iter().map(mesh).collect();
            found(name, meshes);
        }
        Ok(())
    }

    /// What to subtract from the positions before they are rounded.
    fn offset(&self, parts: &[Part], options: Options) -> DVec3 {
        let may_be_far = || self.positions.as_flattened().iter().any(|x| x.abs() >= origin::FAR);
        if !(options.recenter && may_be_far()) {
            return DVec3::ZERO;
        }
        let lists = parts.iter().flat_map(|part| [part.faces.corners(), &part.lines, &part.points]);
        let used = lists.flatten().map(|&index| DVec3::from(self.positions[index as usize]));
        Bounds::of(used.filter(|point| point.is_finite())).far_center().unwrap_or_default()
    }

    fn add_details(&self, used: Vec<u32>, mesh: &mut Mesh) {
        mesh.uvs = without_gaps(rows(&self.uvs, &used));
        mesh.normals = without_gaps(rows(&self.normals, &used));
        mesh.source_vertices =
            if self.sources.is_empty() { used } else { rows(&self.sources, &used) };
    }
}

/// An empty table stays so.
pub(crate) fn rows<T: Copy>(table: &[T], indices: &[u32]) -> Vec<T> {
    let indices = if table.is_empty() { &[] } else { indices };
    indices.iter().map(|&index| table[index as usize]).collect()
}

fn uses_all(indices: &[u32], vertex_count: usize) -> bool {
    let mut is_used = vec![false; vertex_count];
    indices.iter().for_each(|&index| is_used[index as usize] = true);
    !is_used.contains(&false)
}

/// Zeros where a value is [`MISSING`], or nothing if all are.
fn without_gaps<const N: usize>(mut values: Vec<[f32; N]>) -> Vec<[f32; N]> {
    let is_missing = |value: &[f32; N]| !value.iter().all(|x| x.is_finite());
    if values.iter().all(is_missing) {
        return Vec::new();
    }
    values.iter_mut().filter(|value| is_missing(value)).for_each(|value| *value = [0.0; N]);
    values
}
