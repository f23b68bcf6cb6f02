//! The node hierarchy: parents, transforms, and which nodes the scene shows.

use std::mem;

use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::keyframes::{Trs, unit_rotation};

use super::schema::{self, Root, lookup};
use crate::error::{Result, at, refuse};
use crate::import::document::Node;
use crate::import::limits;
use crate::import::report::Report;

/// The file's nodes as a forest, with no meshes yet.
pub(super) fn read(root: &Root) -> Result<Vec<Node>> {
    limits::NODES.check(root.nodes.len())?;
    let mut nodes = Vec::with_capacity(root.nodes.len());
    for (index, node) in root.nodes.iter().enumerate() {
        let transform = at!(transform(node), "nodes[{index}]")?;
        nodes.push(Node { name: node.name.clone(), transform, ..Node::default() });
    }

    for (index, node) in root.nodes.iter().enumerate() {
        for &child in &node.children {
            at!(lookup(&nodes, "nodes", child), "nodes[{index}].children")?;
            match nodes[child].parent.replace(index as u32) {
                Some(other) if other as usize != index => {
                    refuse!(Malformed, "nodes[{child}] has two parents, nodes {other} and {index}");
                }
                _ => {}
            }
        }
    }

    // With one parent each, a node that no root reaches is in or below a cycle.
    let roots = (0..nodes.len()).filter(|&index| nodes[index].parent.is_none());
    if let Some(stray) = descendants(root, roots.collect()).iter().position(|&reached| !reached) {
        let parent = |index: usize, _| nodes[index].parent.map_or(index, |parent| parent as usize);
        let in_cycle = (0..nodes.len()).fold(stray, parent);
        refuse!(Malformed, "nodes[{in_cycle}] is its own ancestor: the nodes form a cycle");
    }
    Ok(nodes)
}

/// Whether each node is in the default scene, or else the first. With no scenes, all are.
pub(super) fn in_scene(root: &Root, report: &mut Report<'_>) -> Result<Vec<bool>> {
    if root.scenes.is_empty() {
        return Ok(vec![true; root.nodes.len()]);
    }
    let has_nodes = |scene: &schema::Scene| !scene.nodes.is_empty();
    let index = root.scene.or_else(|| root.scenes.iter().position(has_nodes)).unwrap_or(0);
    let scene = at!(lookup(&root.scenes, "scenes", index), "scene")?;
    for &node in &scene.nodes {
        at!(lookup(&root.nodes, "nodes", node), "scenes[{index}]")?;
    }
    if root.scenes.len() > 1 {
        report.warn(format_args!("read only scene {index} of the file's {}", root.scenes.len()));
    }
    Ok(descendants(root, scene.nodes.clone()))
}

/// Marks the `pending` nodes and all below them.
fn descendants(root: &Root, mut pending: Vec<usize>) -> Vec<bool> {
    let mut reached = vec![false; root.nodes.len()];
    while let Some(index) = pending.pop() {
        if !mem::replace(&mut reached[index], true) {
            pending.extend(&root.nodes[index].children);
        }
    }
    reached
}

/// The node's matrix, unless it is the identity that some exporters write beside the three parts.
fn matrix(node: &schema::Node) -> Result<Option<Affine3>> {
    Ok(node.matrix.map(affine).transpose()?.filter(|&matrix| matrix != Affine3::IDENTITY))
}

fn transform(node: &schema::Node) -> Result<Affine3> {
    finite(
        matrix(node)?
            .unwrap_or_else(|| trs(node.translation, node.rotation, node.scale).to_affine()),
    )
}

/// The node's transform in parts, for an animation to replace some of them.
pub(super) fn rest_parts(node: &schema::Node) -> Result<Trs> {
    let Some(matrix) = matrix(node)? else {
        return Ok(trs(node.translation, node.rotation, node.scale));
    };
    if !matrix.matrix3.determinant().is_normal() {
        refuse!(Malformed, "an animated node has a matrix that cannot be taken apart");
    }
    let (scale, rotation, translation) = matrix.to_scale_rotation_translation();
    Ok(Trs { translation, rotation: unit_rotation(rotation.to_array()), scale })
}

pub(super) fn trs(
    translation: Option<[f32; 3]>,
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
) -> Trs {
    Trs {
        translation: translation.map_or(Vec3::ZERO, Vec3::from),
        rotation: unit_rotation(rotation.unwrap_or([0.0, 0.0, 0.0, 1.0])),
        scale: scale.map_or(Vec3::ONE, Vec3::from),
    }
}

pub(super) fn finite(transform: Affine3) -> Result<Affine3> {
    if !transform.is_finite() {
        refuse!(Malformed, "the transform is not finite");
    }
    Ok(transform)
}

/// From a 4×4 matrix in column order.
pub(super) fn affine(m: [f32; 16]) -> Result<Affine3> {
    let last_row = [m[3], m[7], m[11], m[15]];
    if [m[3], m[7], m[11], m[15] - 1.0].iter().any(|error| error.abs() > 1e-3) {
        refuse!(Malformed, "the matrix ends in the row {last_row:?}, not [0, 0, 0, 1]");
    }
    let column = |index: usize| Vec3::from_slice(&m[4 * index..]);
    Ok(Affine3 {
        matrix3: Mat3::from_cols(column(0), column(1), column(2)),
        translation: column(3),
    })
}
