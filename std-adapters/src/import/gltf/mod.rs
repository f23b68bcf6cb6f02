//! glTF 2.0, as JSON or GLB. Only what the chosen scene places is decoded.

mod accessor;
mod animation;
mod container;
mod data;
mod decoder;
mod draco;
mod extensions;
mod lenient;
mod mesh;
mod meshopt;
mod mode;
mod nodes;
mod placement;
mod schema;
mod skin;
#[cfg(test)]
mod tests;
mod uri;

use glam::DVec3;

use super::Options;
use super::document::Document;
use super::file::Folder;
use super::limits::{self, Budget};
use super::origin::{self, Placement};
use super::report::{NEVER_READ, Report};
use crate::animation::Clip;
use crate::error::{Result, at};
use animation::Targets;
use data::Data;

pub(super) fn read(
    bytes: &[u8],
    folder: Folder<'_>,
    budget: &Budget,
    options: Options,
    report: &mut Report<'_>,
) -> Result<(Document, Vec<Clip>)> {
    let (root, binary_chunk) = container::open(bytes, budget, report)?;
    extensions::check(&root.extensions_required, report)?;
    let data = Data::new(&root, binary_chunk, folder, budget);

    budget.charge(root.nodes.len(), limits::BYTES_PER_NODE)?;
    let mut document =
        Document { nodes: nodes::read(&root)?, unit: Some("meter"), ..Document::default() };
    let pickable = nodes::pickable(&root, report)?;
    let holders = placement::place_meshes(&data, &pickable, options, &mut document, report)?;
    read_skins(&data, &mut document, report)?;

    let base = root.extensions.relative_to.as_ref().map_or(DVec3::ZERO, |it| it.center.into());
    at!(limits::check_position(base.into()), "CESIUM_RTC")?;
    let exact = Vec::from_iter(root.nodes.iter().map(nodes::exact_transform));
    let placement = Placement { base, exact: &exact, is_animated: &animation::moved_nodes(&root) };
    let shifts = origin::settle(&mut document, &placement, options.recenter, report);

    let targets = Targets { nodes: &document.nodes, holders: &holders, shifts: &shifts };
    let clips = animation::read_all(&data, targets, options.keyframes, report)?;
    // Animations and skins have had their own warnings.
    let unread =
        root.faults.iter().filter(|((array, _), _)| !["animations", "skins"].contains(array));
    unread.for_each(|(_, fault)| report.flaw(NEVER_READ, fault));
    Ok((document, clips))
}

/// A broken skin is left empty, unless a node needs it.
fn read_skins(data: &Data<'_>, document: &mut Document, report: &mut Report<'_>) -> Result<()> {
    let root = data.root;
    let mut is_used = vec![false; root.skins.len()];
    document.nodes.iter().filter_map(|node| node.skin).for_each(|it| is_used[it as usize] = true);
    for (index, is_used) in is_used.into_iter().enumerate() {
        let skin = root.item(&root.skins, "skins", index);
        let joints = skin.and_then(|skin| at!(skin::read_joints(data, skin), "skins[{index}]"));
        document.skins.push(match joints {
            Err(error) if !is_used && !error.is_too_large() => {
                report.flaw(NEVER_READ, error);
                Vec::new()
            }
            joints => joints?,
        });
    }
    Ok(())
}
