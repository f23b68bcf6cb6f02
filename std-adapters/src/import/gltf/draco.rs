//! Primitives compressed by `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{
    DataType, DecodeLimits, DecoderBuffer, ErrorKind, MeshDecoder, PointAttribute, PointIndex,
};

use super::accessor::{Accessor, Component, Layout};
use super::data::Data;
use super::decoder::run_decoder;
use super::schema;
use crate::error::{Result, error, refuse};
use crate::import::limits::Budget;

/// Roughly what the decoder's connectivity tables take for one triangle.
const BYTES_PER_FACE: usize = 64;
/// The same with the attributes and our copy of the indices, while one primitive is decoded.
const PEAK_BYTES_PER_FACE: usize = 96;

#[derive(Default)]
pub(super) struct Decoded {
    /// Three for each triangle, not yet checked against the number of vertices.
    pub(super) indices: Vec<u32>,
    attributes: BTreeMap<String, Attribute>,
}

/// Tightly packed, with one element for each vertex.
struct Attribute {
    bytes: Vec<u8>,
    component: Component,
    width: usize,
    count: usize,
}

pub(super) fn decode(data: &Data<'_>, extension: &schema::Draco, details: bool) -> Result<Decoded> {
    let (stream, budget) = (data.view(extension.buffer_view)?, data.budget);
    let limits = DecodeLimits::default()
        .with_max_faces((budget.remaining() / PEAK_BYTES_PER_FACE) as u64)
        .with_max_points((budget.remaining() / size_of::<[f32; 3]>()) as u64)
        .with_max_decoded_bytes(budget.remaining() as u64);

    run_decoder("Draco", || {
        let mut mesh = draco_core::Mesh::new();
        let mut stream = DecoderBuffer::new(stream).with_limits(limits);
        MeshDecoder::new().decode(&mut stream, &mut mesh).map_err(|fault| match fault.kind() {
            ErrorKind::LimitExceeded => error!(TooLarge, "the Draco data is too large: {fault}"),
            _ => error!(Malformed, "the Draco data is damaged: {fault}"),
        })?;
        budget.charge(mesh.num_faces(), BYTES_PER_FACE)?;
        for id in 0..mesh.num_attributes() {
            budget.charge(mesh.attribute(id).buffer().data_size(), 1)?;
        }

        let mut attributes = BTreeMap::new();
        for (name, &id) in extension.attributes.iter().filter(|(name, _)| shapes_the_mesh(name)) {
            let Some(attribute) = mesh.attribute_by_unique_id(id) else {
                refuse!(Malformed, "the Draco data has no attribute with the id {id}");
            };
            attributes.insert(name.clone(), unpack(attribute, mesh.num_points(), budget)?);
        }
        for name in ["NORMAL", "TEXCOORD_0"].into_iter().filter(|_| details) {
            let id = extension.attributes.get(name);
            if let Some(attribute) = id.and_then(|&id| mesh.attribute_by_unique_id(id)) {
                attributes.insert(name.into(), unpack(attribute, mesh.num_points(), budget)?);
            }
        }
        let faces = mesh.faces().iter().map(|face| face.map(|point| point.0));
        let indices = Vec::from_iter(faces).into_flattened();
        Ok(Decoded { indices, attributes })
    })
}

fn shapes_the_mesh(name: &str) -> bool {
    name == "POSITION" || name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_")
}

/// Draco keeps each distinct value once; this gives every vertex its own.
fn unpack(attribute: &PointAttribute, count: usize, budget: &Budget) -> Result<Attribute> {
    let component = match attribute.data_type() {
        DataType::Int8 => Component::I8,
        DataType::Uint8 => Component::U8,
        DataType::Int16 => Component::I16,
        DataType::Uint16 => Component::U16,
        DataType::Int32 => Component::I32,
        DataType::Uint32 => Component::U32,
        DataType::Float32 => Component::F32,
        other => refuse!(Malformed, "glTF has no Draco attributes of the type {other:?}"),
    };
    let width = usize::from(attribute.num_components());
    let size = width * component.size();
    budget.charge(count, size.max(1))?;

    let (values, stride) = (attribute.buffer().data(), attribute.byte_stride() as usize);
    let mut bytes = Vec::with_capacity(count * size);
    for point in 0..count as u32 {
        let start = stride.saturating_mul(attribute.mapped_index(PointIndex(point)).0 as usize);
        let Some(value) = values.get(start..start.saturating_add(size)) else {
            refuse!(Malformed, "the Draco data has no value for vertex {point}");
        };
        bytes.extend_from_slice(value);
    }
    Ok(Attribute { bytes, component, width, count })
}

impl Decoded {
    /// `None` if the attribute is not among the compressed ones.
    pub(super) fn attribute<const N: usize>(
        &self,
        name: &str,
        normalized: bool,
    ) -> Option<Result<Accessor<'_, N>>> {
        let Attribute { ref bytes, component, width, count } = *self.attributes.get(name)?;
        Some(if width == N {
            Accessor::new(bytes, 0, 0, Layout { component, normalized, count })
        } else {
            Err(error!(Malformed, "the Draco data has {width} components, but {N} are needed"))
        })
    }
}
