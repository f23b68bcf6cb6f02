//! From a glTF primitive to a list of triangles.

use std::mem;

use serde_json::Value;

use super::accessor::Accessor;
use super::data::Data;
use super::schema::{self, Primitive, lookup};
use super::{draco, skin};
use crate::error::{Result, at, refuse};
use crate::import::color;
use crate::import::document::Mesh;
use crate::import::limits::{self, check_position};
use crate::import::renumber::Renumbering;
use crate::import::report::Report;

#[derive(Clone, Copy)]
enum Topology {
    List,
    Strip,
    Fan,
}

/// What all primitives of one glTF mesh have in common.
#[derive(Clone, Copy)]
struct Family {
    space: u32,
    target_count: usize,
    is_skinned: bool,
}

pub(super) fn target_count(mesh: &schema::Mesh) -> usize {
    mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0)
}

pub(super) struct MeshReader<'a> {
    data: &'a Data<'a>,
    renumbering: Renumbering,
    triangle_count: usize,
}

impl<'a> MeshReader<'a> {
    pub(super) fn new(data: &'a Data<'a>) -> Self {
        Self { data, renumbering: Renumbering::default(), triangle_count: 0 }
    }

    /// One mesh for each primitive of `meshes[index]`. Joints are read only if `is_skinned`.
    pub(super) fn read(
        &mut self,
        index: usize,
        is_skinned: bool,
        report: &mut Report<'_>,
    ) -> Result<Vec<Mesh>> {
        let mesh = lookup(&self.data.root.meshes, "meshes", index)?;
        let family = Family { space: index as u32, target_count: target_count(mesh), is_skinned };
        let read = |(number, primitive)| {
            at!(self.primitive(primitive, family, report), "meshes[{index}].primitives[{number}]")
        };
        mesh.primitives.iter().enumerate().map(read).collect()
    }

    fn primitive(
        &mut self,
        primitive: &Primitive,
        family: Family,
        report: &mut Report<'_>,
    ) -> Result<Mesh> {
        let data = self.data;
        data.budget.charge(family.target_count, size_of::<Vec<u8>>())?;
        let mut mesh = Mesh {
            morph_targets: vec![Vec::new(); family.target_count],
            space: family.space,
            color: base_color(&data.root.materials, &primitive.material),
            ..Mesh::default()
        };
        let Some(topology) = topology(primitive, report)? else { return Ok(mesh) };

        let compressed = primitive.extensions.draco.as_ref();
        let mut decoded = compressed.map(|draco| draco::decode(data, draco)).transpose()?;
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
            None => self.triangles(primitive, topology, vertex_count, report)?,
        };
        self.triangle_count += indices.len() / 3;
        limits::TRIANGLES.check(self.triangle_count)?;
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertex_count) {
            refuse!(Malformed, "the index {index} is out of range for {vertex_count} vertices");
        }

        // Primitives often share one large vertex array, of which each uses a little.
        let used = self.renumbering.apply(&mut indices, vertex_count);
        mesh.indices = Some(indices);
        data.budget.charge(used.len(), (1 + family.target_count) * size_of::<[f32; 3]>())?;
        mesh.positions = at!(gather(positions, &used, vertex_count), "POSITION")?;
        for (number, offsets) in mesh.morph_targets.iter_mut().enumerate() {
            *offsets = match primitive.targets.get(number).and_then(|target| target.get("POSITION"))
            {
                Some(&index) => at!(
                    data.accessor(index).and_then(|offsets| gather(offsets, &used, vertex_count)),
                    "targets[{number}]"
                )?,
                None => vec![[0.0; 3]; used.len()],
            };
        }
        if family.is_skinned {
            let sets = attributes.influence_sets(vertex_count)?;
            (mesh.joints, mesh.weights) =
                skin::read_influences(&sets, &used, &data.budget, report)?;
        }
        Ok(mesh)
    }

    /// Three indices for each triangle, in the order and with the winding that glTF defines.
    fn triangles(
        &self,
        primitive: &Primitive,
        topology: Topology,
        vertex_count: usize,
        report: &mut Report<'_>,
    ) -> Result<Vec<u32>> {
        let indices = primitive.indices.map(|index| self.data.accessor::<1>(index)).transpose()?;
        let corner_count = indices.map_or(vertex_count, |indices| indices.count());
        let count = match topology {
            Topology::List => {
                report.skip("vertices that complete no triangle", corner_count % 3);
                corner_count / 3
            }
            Topology::Strip | Topology::Fan => corner_count.saturating_sub(2),
        };
        limits::TRIANGLES.check(self.triangle_count + count)?;
        self.data.budget.charge(count, size_of::<[u32; 3]>())?;

        let mut triangles = Vec::with_capacity(3 * count);
        for i in 0..count {
            let corners = match topology {
                Topology::List => [3 * i, 3 * i + 1, 3 * i + 2],
                Topology::Strip => [i, i + 1 + i % 2, i + 2 - i % 2],
                Topology::Fan => [i + 1, i + 2, 0],
            };
            for corner in corners {
                triangles.push(match indices {
                    Some(indices) => at!(indices.integers(corner), "indices")?[0],
                    None => corner as u32,
                });
            }
        }
        Ok(triangles)
    }
}

/// `None` for points and lines, which are reported.
fn topology(primitive: &Primitive, report: &mut Report<'_>) -> Result<Option<Topology>> {
    match primitive.mode.unwrap_or(4) {
        0 => report.skip("primitives made of points", 1),
        1..=3 => report.skip("primitives made of lines", 1),
        4 => return Ok(Some(Topology::List)),
        5 => return Ok(Some(Topology::Strip)),
        6 => return Ok(Some(Topology::Fan)),
        mode => refuse!(Malformed, "{mode} is not a primitive mode"),
    }
    Ok(None)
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

/// The positions or offsets of the vertices in use.
fn gather(accessor: Accessor<'_, 3>, used: &[u32], vertex_count: usize) -> Result<Vec<[f32; 3]>> {
    check_count(accessor.count(), vertex_count)?;
    let read =
        |&index: &u32| at!(check_position(accessor.floats(index as usize)?), "element {index}");
    used.iter().map(read).collect()
}

fn base_color(materials: &Value, index: &Value) -> Option<[u8; 4]> {
    let material = &materials[index.as_u64()? as usize];
    let diffuse = &material["extensions"]["KHR_materials_pbrSpecularGlossiness"]["diffuseFactor"];
    let base = &material["pbrMetallicRoughness"]["baseColorFactor"];
    let factor = |value| serde::Deserialize::deserialize(value).ok();
    factor(diffuse).or_else(|| factor(base)).map(color::from_linear)
}
