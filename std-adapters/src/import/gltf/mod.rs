//! glTF 2.0, as JSON or GLB. Only what the chosen scene places is decoded.

mod accessor;
mod animation;
mod container;
mod data;
mod decoder;
mod draco;
mod mesh;
mod meshopt;
mod nodes;
mod placement;
mod schema;
mod skin;
#[cfg(test)]
mod tests;
mod uri;

use super::Keyframes;
use super::document::Document;
use super::file::Folder;
use super::limits::Budget;
use super::report::Report;
use super::text::quote;
use crate::animation::Clip;
use crate::error::{Result, at, refuse};
use data::Data;

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
];

/// An extension with one of these in its name changes how a model looks or sounds, not its shape.
const COSMETIC_TOPICS: &[&str] =
    &["_material", "_texture", "_lights", "_techniques", "_blend", "_image", "_audio", "_xmp"];

pub(super) fn read(
    bytes: &[u8],
    folder: Folder<'_>,
    keyframes: Keyframes,
    report: &mut Report<'_>,
) -> Result<(Document, Vec<Clip>)> {
    let (root, binary_chunk) = container::open(bytes)?;
    check_extensions(&root.extensions_required)?;
    let data = Data::new(&root, binary_chunk, folder, Budget::for_input(bytes.len()));

    let mut document = Document { nodes: nodes::read(&root)?, ..Document::default() };
    for (index, skin) in root.skins.iter().enumerate() {
        document.skins.push(at!(skin::read_joints(&data, skin), "skins[{index}]")?);
    }
    let visible = nodes::in_scene(&root, report)?;
    let holders = placement::place_meshes(&data, &visible, &mut document, report)?;

    let mut clips = Vec::new();
    for (index, animation) in root.animations.iter().enumerate() {
        let clip = animation::read(&data, animation, &document.nodes, &holders, keyframes, report);
        clips.push(at!(clip, "animations[{index}]")?);
    }
    Ok((document, clips))
}

fn check_extensions(required: &[String]) -> Result<()> {
    for name in required {
        let is_cosmetic = COSMETIC_TOPICS.iter().any(|topic| name.contains(topic));
        if !is_cosmetic && !SUPPORTED_EXTENSIONS.contains(&name.as_str()) {
            refuse!(
                Unsupported,
                "extensionsRequired: {} is not supported and may affect geometry; \
                 export without it",
                quote(name)
            );
        }
    }
    Ok(())
}
