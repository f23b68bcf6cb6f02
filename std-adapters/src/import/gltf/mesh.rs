//! From a glTF primitive to a list of triangles, lines or points.

use std::fmt::{self, Display};
use std::mem;

use serde_json::Value;

use super::accessor::Accessor;
use super::data::Data;
use super::mode::Mode;
use super::schema::{self, Primitive};
use super::{draco, skin};
use crate::error::{FileError, Result, at, refuse};
use crate::import::document::{Mesh, Topology, corner_count};
use crate::import::limits::{self, check_position};
use crate::import::renumber::Renumbering;
use crate::import::report::{BAD_DETAILS, LINES, NOT_A_NUMBER, POINTS, Report};
use crate::import::{Options, color, text, unsound};

/// Which primitive is being read, and what it has in common with the others of its glTF mesh.
#[derive(Clone, Copy)]
struct Place {
    mesh: usize,
    primitive: usize,
    target_count: usize,
    is_skinned: bool,
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "meshes[{}].primitives[{}]", self.mesh, self.primitive)
    }
}

pub(super) fn target_count(mesh: &schema::Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
}

pub(super) struct MeshReader<'a> {
    data: &'a Data<'a>,
    options: Options,
    renumbering: Renumbering,
    /// The longest array that `renumbering` has room for.
    most_vertices: usize,
    element_count: usize,
}

impl<'a> MeshReader<'a> {
    pub(super) fn new(data: &'a Data<'a>, options: Options) -> Self {
        Self {
            data,
            options,
            renumbering: Renumbering::default(),
            most_vertices: 0,
            element_count: 0,
        }
    }

    /// One mesh for each primitive of `meshes[index]`. Joints are read only if `is_skinned`.
    pub(super) fn read(
        &mut self,
        index: usize,
        is_skinned: bool,
        report: &mut Report<'_>,
    ) -> Result<Vec<Mesh>> {
        let mesh = self.data.root.item(&self.data.root.meshes, "meshes", index)?;
        let first =
            Place { mesh: index, primitive: 0, target_count: target_count(mesh), is_skinned };
        let read = |(number, primitive)| {
            let place = Place { primitive: number, ..first };
            at!(self.primitive(primitive, place, report), "{place}")
        };
        mesh.primitives.iter().enumerate().map(read).collect()
    }

    fn primitive(
        &mut self,
        primitive: &Primitive,
        place: Place,
        report: &mut Report<'_>,
    ) -> Result<Mesh> {
        let (data, mode) = (self.data, Mode::from_code(primitive.mode)?);
        let mut mesh = self.empty_mesh(primitive, place)?;
        let compressed = primitive.extensions.draco.as_ref();
        if mode.topology() != Topology::Triangles && (!self.options.lines || compressed.is_some()) {
            self.report_skipped(primitive, mode, report);
            return Ok(mesh);
        }

        let decode = |draco| draco::decode(data, draco, self.options.details);
        let mut decoded = compressed.map(decode).transpose()?;
        let decoded_indices = decoded.as_mut().map(|decoded| mem::take(&mut decoded.indices));
        let attributes = Attributes { data, primitive, decoded: decoded.unwrap_or_default() };
        let Some(positions) = attributes.get::<3>("POSITION")? else {
            report.skip("primitives without positions", 1);
            return Ok(mesh);
        };

        let vertex_count = positions.count();
        limits::VERTICES.check(vertex_count)?;
        let mut indices = match decoded_indices {
            Some(indices) => indices,
            None => self.indices(primitive, mode, vertex_count, report)?,
        };
        let used = self.renumber(&mut indices, vertex_count)?;
        (mesh.topology, mesh.indices) = (mode.topology(), Some(indices));
        self.element_count += mesh.element_count();
        limits::TRIANGLES.check(self.element_count)?;

        data.budget.charge(used.len(), (1 + place.target_count) * size_of::<[f32; 3]>())?;
        mesh.positions = at!(gather_positions(positions, &used, vertex_count), "POSITION")?;
        for (number, offsets) in mesh.morph_targets.iter_mut().enumerate() {
            let gather = |&index| gather_positions(data.accessor(index)?, &used, vertex_count);
            let index = primitive.targets.get(number).and_then(|target| target.get("POSITION"));
            let zeros = || Ok(vec![[0.0; 3]; used.len()]);
            *offsets = at!(index.map_or_else(zeros, gather), "targets[{number}]")?;
        }
        remove_unsound(&mut mesh, &used, place, report);
        if place.is_skinned {
            let sets = attributes.influence_sets(vertex_count)?;
            (mesh.joints, mesh.weights) =
                skin::read_influences(&sets, &used, data.budget, place, report)?;
        }
        if self.options.details {
            mesh.uvs = attributes.detail("TEXCOORD_0", &used, vertex_count, place, report)?;
            mesh.normals = attributes.detail("NORMAL", &used, vertex_count, place, report)?;
            mesh.source_vertices = used;
        }
        Ok(mesh)
    }

    /// With all that does not depend on the vertices.
    fn empty_mesh(&self, primitive: &Primitive, place: Place) -> Result<Mesh> {
        let Data { root, budget, .. } = self.data;
        let material =
            primitive.material.as_u64().map_or(&Value::Null, |it| &root.materials[it as usize]);
        let label =
            |name: &str| if self.options.details { text::label(name) } else { String::new() };
        let name = label(&root.meshes[place.mesh].name);
        let material_name = label(material["name"].as_str().unwrap_or_default());
        // It is in one list and then another, either of which may double.
        budget.charge(1, 4 * size_of::<Mesh>() + name.len() + material_name.len())?;
        budget.charge(place.target_count, 2 * size_of::<Vec<u8>>())?;
        Ok(Mesh {
            morph_targets: vec![Vec::new(); place.target_count],
            space: place.mesh as u32,
            color: base_color(material),
            is_double_sided: material["doubleSided"] == true,
            name,
            material: material_name,
            ..Mesh::default()
        })
    }

    /// Counts lines or points without opening their data.
    fn report_skipped(&self, primitive: &Primitive, mode: Mode, report: &mut Report<'_>) {
        let accessor = primitive.indices.or(primitive.attributes.get("POSITION").copied());
        let accessor = accessor.and_then(|index| self.data.root.accessors.get(index));
        let (count, _) = mode.count(accessor.map_or(0, |it| it.count.min(u32::MAX as usize)));
        match mode.topology() {
            _ if self.options.lines => report.skip("lines or points compressed by Draco", count),
            Topology::Points => report.skip(POINTS, count),
            _ => report.skip(LINES, count),
        }
    }

    /// The corners of each element, in the order that glTF defines.
    fn indices(
        &self,
        primitive: &Primitive,
        mode: Mode,
        vertex_count: usize,
        report: &mut Report<'_>,
    ) -> Result<Vec<u32>> {
        let given = primitive.indices.map(|index| self.data.accessor::<1>(index)).transpose()?;
        let corners = given.map_or(vertex_count, |given| given.count());
        let ((count, left_over), width) = (mode.count(corners), corner_count(mode.topology()));
        report.skip("vertices that complete no triangle or line", left_over);
        limits::TRIANGLES.check(self.element_count.saturating_add(count))?;
        self.data.budget.charge(count, width * size_of::<u32>())?;

        let mut indices = Vec::with_capacity(width * count);
        for element in 0..count {
            for &corner in &mode.element(element, corners)[..width] {
                indices.push(match given {
                    Some(given) => at!(given.integers(corner), "indices")?[0],
                    None => corner as u32,
                });
            }
        }
        Ok(indices)
    }

    /// Primitives often share one large vertex array, of which each uses a little.
    fn renumber(&mut self, indices: &mut [u32], vertex_count: usize) -> Result<Vec<u32>> {
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            refuse!(Malformed, "the index {index} is out of range for {vertex_count} vertices");
        }
        let table = vertex_count.saturating_sub(self.most_vertices);
        self.most_vertices += table;
        self.data.budget.charge(table + vertex_count.min(indices.len()), 2 * size_of::<u32>())?;
        Ok(self.renumbering.apply(indices, vertex_count))
    }
}

/// A vertex is also unsound if a morph target would take it nowhere.
fn remove_unsound(mesh: &mut Mesh, used: &[u32], place: Place, report: &mut Report<'_>) {
    for offsets in &mut mesh.morph_targets {
        let vertices = offsets.iter_mut().zip(&mut mesh.positions);
        for (offset, position) in vertices.filter(|(offset, _)| !unsound::is_sound(offset)) {
            (*offset, *position) = ([0.0; 3], [f32::NAN; 3]);
        }
    }
    for (_, vertex) in mesh.positions.iter().zip(used).filter(|(it, _)| !unsound::is_sound(it)) {
        report.flaw(NOT_A_NUMBER, format_args!("{place}, vertex {vertex}"));
    }
    unsound::remove(mesh);
}

/// The vertex attributes of a primitive, compressed or not.
struct Attributes<'a> {
    data: &'a Data<'a>,
    primitive: &'a Primitive,
    decoded: draco::Decoded,
}

impl Attributes<'_> {
    fn get<const N: usize>(&self, name: &str) -> Result<Option<Accessor<'_, N>>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(None) };
        let normalized = self.data.root.accessors.get(index).is_some_and(|a| a.normalized);
        let accessor = self.decoded.attribute(name, normalized);
        at!(accessor.unwrap_or_else(|| self.data.accessor(index)), "{name}").map(Some)
    }

    /// An attribute of the vertices in use that the mesh can do without. Empty if it is broken.
    fn detail<const N: usize>(
        &self,
        name: &str,
        used: &[u32],
        vertex_count: usize,
        place: Place,
        report: &mut Report<'_>,
    ) -> Result<Vec<[f32; N]>> {
        let read = || {
            let Some(accessor) = self.get::<N>(name)? else { return Ok(Vec::new()) };
            self.data.budget.charge(used.len(), size_of::<[f32; N]>())?;
            at!(gather(accessor, used, vertex_count, |index| accessor.floats(index)), "{name}")
        };
        match read() {
            Err(error) if !FileError::is_too_large(&error) => {
                report.flaw(BAD_DETAILS, format_args!("{place}: {error}"));
                Ok(Vec::new())
            }
            values => values,
        }
    }

    fn influence_sets(&self, vertex_count: usize) -> Result<Vec<skin::InfluenceSet<'_>>> {
        let mut sets = Vec::new();
        loop {
            let n = sets.len();
            match (self.get(&format!("JOINTS_{n}"))?, self.get(&format!("WEIGHTS_{n}"))?) {
                (Some(joints), Some(weights)) => {
                    at!(check_count(joints.count(), vertex_count), "JOINTS_{n}")?;
                    at!(check_count(weights.count(), vertex_count), "WEIGHTS_{n}")?;
                    sets.push(skin::InfluenceSet { joints, weights });
                }
                (None, None) => return Ok(sets),
                _ => refuse!(Malformed, "JOINTS_{n} and WEIGHTS_{n} must come together"),
            }
        }
    }
}

fn check_count(count: usize, vertex_count: usize) -> Result<()> {
    if count != vertex_count {
        refuse!(Malformed, "there are {count} elements for {vertex_count} vertices");
    }
    Ok(())
}

fn gather<const N: usize>(
    accessor: Accessor<'_, N>,
    used: &[u32],
    vertex_count: usize,
    read: impl Fn(usize) -> Result<[f32; N]>,
) -> Result<Vec<[f32; N]>> {
    check_count(accessor.count(), vertex_count)?;
    let mut values = Vec::with_capacity(used.len());
    for &index in used {
        values.push(read(index as usize)?);
    }
    Ok(values)
}

/// The positions or offsets of the vertices in use, which need not be finite.
fn gather_positions(
    accessor: Accessor<'_, 3>,
    used: &[u32],
    count: usize,
) -> Result<Vec<[f32; 3]>> {
    gather(accessor, used, count, |index| {
        let position = accessor.numbers(index);
        at!(check_position(position), "element {index}").map(|_| position.map(|x| x as f32))
    })
}

fn base_color(material: &Value) -> Option<[u8; 4]> {
    let diffuse = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseFactor"];
    let base = &material["pbrMetallicRoughness"]["baseColorFactor"];
    let factor = |value| serde::Deserialize::deserialize(value).ok();
    factor(diffuse).or_else(|| factor(base)).map(color::from_linear)
}
