//! The node hierarchy: parents, transforms, and which nodes the scene shows.

use std::mem;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use raypick_core::glam::{Affine3, Mat3, Vec3};
use raypick_core::keyframes::{Trs, unit_rotation};

use super::schema::{self, NodeExtensions, Root, Switch, lookup};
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
    let invisible = switched_off(root, |extensions| &extensions.visibility);
    nodes.iter_mut().zip(invisible).for_each(|(node, is_off)| node.is_invisible = is_off);
    Ok(nodes)
}

/// Whether each node's mesh is to be picked: it is in the scene, and no ancestor is unselectable.
pub(super) fn pickable(root: &Root, report: &mut Report<'_>) -> Result<Vec<bool>> {
    let mut pickable = in_scene(root, report)?;
    let unselectable = switched_off(root, |extensions| &extensions.selectability);
    for (index, _) in unselectable.into_iter().enumerate().filter(|&(_, is_off)| is_off) {
        if mem::take(&mut pickable[index]) && root.nodes[index].mesh.is_some() {
            report.skip("nodes that the file marks as unselectable", 1);
        }
    }
    Ok(pickable)
}

/// Whether each node, or one above it, has a switch that is off.
fn switched_off(root: &Root, switch: fn(&NodeExtensions) -> &Option<Switch>) -> Vec<bool> {
    let is_off = |&index: &usize| {
        switch(&root.nodes[index].extensions).as_ref().is_some_and(|it| it.is_on == Some(false))
    };
    descendants(root, (0..root.nodes.len()).filter(is_off).collect())
}

/// Whether each node is in the default scene, or else the first. With no scenes, all are.
fn in_scene(root: &Root, report: &mut Report<'_>) -> Result<Vec<bool>> {
    if root.scenes.is_empty() {
        return Ok(vec![true; root.nodes.len()]);
    }
    let has_nodes = |&index: &usize| {
        root.item(&root.scenes, "scenes", index).map_or(true, |it| !it.nodes.is_empty())
    };
    let index = root.scene.or_else(|| (0..root.scenes.len()).find(has_nodes)).unwrap_or(0);
    let scene = at!(root.item(&root.scenes, "scenes", index), "scene")?;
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
    let matrix = node.matrix.as_ref().map(|matrix| affine(narrow(**matrix)));
    Ok(matrix.transpose()?.filter(|&matrix| matrix != Affine3::IDENTITY))
}

fn transform(node: &schema::Node) -> Result<Affine3> {
    finite(matrix(node)?.unwrap_or_else(|| own_parts(node).to_affine()))
}

fn own_parts(node: &schema::Node) -> Trs {
    trs(node.translation.map(narrow), node.rotation.map(narrow), node.scale.map(narrow))
}

fn narrow<const N: usize>(values: [f64; N]) -> [f32; N] {
    values.map(|value| value as f32)
}

/// A node's transform with all the digits that the file gives it.
pub(super) fn exact_transform(node: &schema::Node) -> DAffine3 {
    let matrix = node.matrix.as_ref().map(|it| DAffine3::from_mat4(DMat4::from_cols_array(it)));
    matrix.filter(|&matrix| matrix != DAffine3::IDENTITY).unwrap_or_else(|| {
        let rotation = node.rotation.and_then(|it| DVec4::from(it).try_normalize());
        DAffine3::from_scale_rotation_translation(
            node.scale.map_or(DVec3::ONE, DVec3::from),
            rotation.map_or(DQuat::IDENTITY, DQuat::from_vec4),
            node.translation.map_or(DVec3::ZERO, DVec3::from),
        )
    })
}

/// The node's transform in parts, for an animation to replace some of them.
pub(super) fn rest_parts(node: &schema::Node) -> Result<Trs> {
    let Some(matrix) = matrix(node)? else {
        return Ok(own_parts(node));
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
