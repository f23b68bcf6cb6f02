//! Giving the scene's nodes their meshes, skins, morph weights and GPU instances.

use std::collections::BTreeMap;
use std::mem;
use std::ops::Range;

use super::data::Data;
use super::mesh::{MeshReader, target_count};
use super::nodes;
use super::schema;
use crate::error::{Result, at, refuse};
use crate::import::document::{Document, Node};
use crate::import::report::Report;
use crate::import::{Options, limits};

/// The least that a baked model spends on each placement of a mesh, so that too many are refused early.
const BYTES_PER_PART: usize = 64;

/// A glTF mesh, once its primitives are in the document.
struct Decoded {
    meshes: Range<u32>,
    target_count: usize,
    highest_joint: Option<u16>,
}

/// Decodes the meshes of the `pickable` nodes. Returns, for each node of the file, the nodes that
/// hold its mesh: none, itself, or its instances.
pub(super) fn place_meshes(
    data: &Data<'_>,
    pickable: &[bool],
    options: Options,
    document: &mut Document,
    report: &mut Report<'_>,
) -> Result<Vec<Range<u32>>> {
    let root = data.root;
    let mut users = BTreeMap::<usize, Vec<usize>>::new();
    for (index, node) in root.nodes.iter().enumerate() {
        if let (true, Some(mesh)) = (pickable[index], node.mesh) {
            at!(root.item(&root.meshes, "meshes", mesh), "nodes[{index}]")?;
            users.entry(mesh).or_default().push(index);
        }
    }
    report.skip("meshes that no pickable node of the scene has", root.meshes.len() - users.len());

    let mut reader = MeshReader::new(data, options);
    let mut holders = vec![0..0; root.nodes.len()];
    for (done, (&mesh, nodes)) in users.iter().enumerate() {
        report.advance(done, users.len());
        let is_skinned = nodes.iter().any(|&node| root.nodes[node].skin.is_some());
        let meshes = reader.read(mesh, is_skinned, report)?;
        let start = document.meshes.len() as u32;
        let decoded = Decoded {
            meshes: start..start + meshes.len() as u32,
            target_count: target_count(&root.meshes[mesh]),
            highest_joint: meshes.iter().flat_map(|mesh| &mesh.joints).copied().max(),
        };
        document.meshes.extend(meshes);
        for &index in nodes {
            let (node, placed) = (&root.nodes[index], &mut document.nodes[index]);
            at!(attach(data, node, &root.meshes[mesh], &decoded, placed), "nodes[{index}]")?;
            holders[index] = index as u32..index as u32 + 1;
        }
    }

    let mut parts = 0;
    for (index, node) in root.nodes.iter().enumerate() {
        let parts_each = document.nodes[index].meshes.len();
        if let (1.., Some(instancing)) = (parts_each, &node.extensions.instancing) {
            let instances = instantiate(data, instancing, index, &mut document.nodes);
            holders[index] = at!(instances, "nodes[{index}], EXT_mesh_gpu_instancing")?;
        }
        parts = parts_each.saturating_mul(holders[index].len()).saturating_add(parts);
    }
    limits::PARTS.check(parts)?;
    data.budget.charge(parts, BYTES_PER_PART)?;
    Ok(holders)
}

fn attach(
    data: &Data<'_>,
    node: &schema::Node,
    mesh: &schema::Mesh,
    decoded: &Decoded,
    placed: &mut Node,
) -> Result<()> {
    placed.meshes = decoded.meshes.clone();
    if placed.name.is_empty() {
        data.budget.charge(mesh.name.len(), 1)?;
        placed.name.clone_from(&mesh.name);
    }

    data.budget.charge(decoded.target_count, size_of::<f32>())?;
    let weights = if node.weights.is_empty() { &mesh.weights } else { &node.weights };
    let padded = weights.iter().copied().chain(std::iter::repeat(0.0));
    placed.morph_weights = padded.take(decoded.target_count).collect();
    if !placed.morph_weights.iter().all(|weight| weight.is_finite()) {
        refuse!(Malformed, "a morph weight is not finite");
    }

    // Viewers show a mesh without joints as rigid, even where its node names a skin.
    if let (Some(skin), Some(highest)) = (node.skin, decoded.highest_joint) {
        let count = data.root.item(&data.root.skins, "skins", skin)?.joints.len();
        if usize::from(highest) >= count {
            refuse!(
                Malformed,
                "its mesh uses joint {highest}, but skins[{skin}] has {count} joints"
            );
        }
        placed.skin = Some(skin as u32);
    }
    Ok(())
}

/// Moves the mesh of `nodes[parent]` to one new child for each instance, and returns those.
fn instantiate(
    data: &Data<'_>,
    instancing: &schema::Instancing,
    parent: usize,
    nodes: &mut Vec<Node>,
) -> Result<Range<u32>> {
    // An application's own attributes count only where there are no others.
    let is_ours = |name: &String| !name.starts_with('_');
    let (has_ours, mut count) = (instancing.attributes.keys().any(is_ours), None);
    for (_, &index) in instancing.attributes.iter().filter(|(name, _)| is_ours(name) == has_ours) {
        let own = data.root.item(&data.root.accessors, "accessors", index)?.count;
        if *count.get_or_insert(own) != own {
            refuse!(Malformed, "the attributes differ in their number of instances");
        }
    }
    let (start, count) = (nodes.len(), count.unwrap_or(1));
    limits::NODES.check(start.saturating_add(count))?;

    let source = &mut nodes[parent];
    let (name, skin, is_invisible) = (source.name.clone(), source.skin.take(), source.is_invisible);
    let (meshes, weights) = (mem::take(&mut source.meshes), mem::take(&mut source.morph_weights));
    data.budget.charge(count, limits::BYTES_PER_NODE + name.len() + size_of_val(&weights[..]))?;

    let attribute = |name| instancing.attributes.get(name).copied();
    let translations = attribute("TRANSLATION").map_or(Ok(vec![]), |index| data.floats(index))?;
    let rotations = attribute("ROTATION").map_or(Ok(vec![]), |index| data.floats(index))?;
    let scales = attribute("SCALE").map_or(Ok(vec![]), |index| data.floats(index))?;
    for i in 0..count {
        let parts = nodes::trs(
            translations.get(i).copied(),
            rotations.get(i).copied(),
            scales.get(i).copied(),
        );
        nodes.push(Node {
            name: name.clone(),
            parent: Some(parent as u32),
            transform: at!(nodes::finite(parts.to_affine()), "instance {i}")?,
            meshes: meshes.clone(),
            skin,
            morph_weights: weights.clone(),
            is_invisible,
        });
    }
    Ok(start as u32..nodes.len() as u32)
}
