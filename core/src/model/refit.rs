//! Working out the rest of a pose from its nodes: joints, parts, the tree over them, and bounds.

use glam::{Affine3, Affine3A};

use super::deformation::WHOLE;
use super::deformer::Deformer;
use super::format::{File, Section, joint, mesh, node, node_state, part, part_state, pose};
use super::mesh::Mesh;
use super::part::deformer;
use super::posed::transform_in;
use crate::bvh::{Boxes, ChildSlot, Link, ROOT, wide};
use crate::bytes::{Encoded, Field, chunk_mut};
use crate::geometry::float::max;
use crate::geometry::{Aabb, Cover, Sphere, Transform};

/// The pieces of a pose.
struct Pieces<'a> {
    summary: &'a mut [u8],
    parts: &'a mut [[u8; part_state::LEN]],
    nodes: &'a mut [[u8; node_state::LEN]],
    palette: &'a mut [u8],
    weights: &'a mut [u8],
    tree: &'a mut [u8],
}

impl<'a> Pieces<'a> {
    fn new(bytes: &'a mut [u8]) -> Option<Self> {
        let split = |bytes: &'a mut [u8], at: Field<u32>| {
            bytes.split_at_mut_checked(at.get(bytes) as usize)
        };
        let (bytes, tree) = split(bytes, pose::TREE_AT)?;
        let (bytes, weights) = split(bytes, pose::WEIGHTS_AT)?;
        let (bytes, palette) = split(bytes, pose::PALETTE_AT)?;
        let (bytes, nodes) = split(bytes, pose::NODES_AT)?;
        let (summary, parts) = bytes.split_at_mut_checked(pose::LEN)?;
        let (parts, nodes) = (parts.as_chunks_mut().0, nodes.as_chunks_mut().0);
        Some(Self { summary, parts, nodes, palette, weights, tree })
    }
}

type NodeStates = [[u8; node_state::LEN]];

/// A node's transform into model space.
#[inline(always)]
fn in_model(nodes: &NodeStates, node: u32) -> Option<Affine3> {
    nodes.get(node as usize).map(|state| node_state::IN_MODEL.get(state))
}

#[inline(always)]
fn has_moved(nodes: &NodeStates, node: u32) -> bool {
    nodes
        .get(node as usize)
        .is_some_and(|state| node_state::FLAGS.get(state) & node_state::MOVED != 0)
}

/// Updates the nodes, joints and parts that depend on a moved node.
pub(crate) fn parts(file: File<'_>, pose: &mut [u8]) {
    let Some(Pieces { parts, nodes, palette, weights, .. }) = Pieces::new(pose) else { return };
    follow_parents(file, nodes);
    if cfg!(feature = "deform") {
        follow_nodes(file, nodes, palette);
    }
    for (record, state) in file.records(Section::Parts).iter().zip(parts) {
        let node = part::NODE.get(record);
        let Some(mesh) = Mesh::new(file, part::MESH.get(record)) else { continue };
        if has_moved(nodes, node) || mesh.deforms() {
            let skinned = part::JOINTS.get(record) != 0;
            let transform = in_model(nodes, node).filter(|_| !skinned).unwrap_or_default();
            place(state, mesh, deformer(file, record, mesh, palette, weights), &transform.into());
        }
    }
    for state in nodes {
        let flags = node_state::FLAGS.get(state);
        node_state::FLAGS.set(state, flags & !node_state::MOVED);
    }
}

fn follow_parents(file: File<'_>, nodes: &mut NodeStates) {
    let records = file.records::<{ node::LEN }>(Section::Nodes);
    for index in records.iter().map(|record| node::RANKED.get(record)) {
        let Some(parent) = records.get(index as usize).map(|record| node::PARENT.get(record))
        else {
            continue;
        };
        let (moved, above) =
            (has_moved(nodes, index) || has_moved(nodes, parent), in_model(nodes, parent));
        if let Some(state) = nodes.get_mut(index as usize)
            && moved
            && node_state::FLAGS.get(state) & node_state::PINNED == 0
        {
            let local = node_state::LOCAL.get(state);
            node_state::IN_MODEL.set(state, above.map_or(local, |above| above * local));
            node_state::FLAGS.set(state, node_state::MOVED);
        }
    }
}

fn follow_nodes(file: File<'_>, nodes: &NodeStates, palette: &mut [u8]) {
    let joints = file.records::<{ joint::LEN }>(Section::Joints);
    for (joint, matrix) in joints.iter().zip(palette.as_chunks_mut::<{ Affine3::LEN }>().0) {
        let node = joint::NODE.get(joint);
        if let Some(in_model) = in_model(nodes, node).filter(|_| has_moved(nodes, node)) {
            (in_model * joint::INVERSE_BIND.get(joint)).write(matrix, 0);
        }
    }
}

fn place(
    state: &mut [u8; part_state::LEN],
    mesh: Mesh<'_>,
    deformer: Option<Deformer<'_>>,
    transform: &Affine3A,
) {
    let at_rest = mesh.get(mesh::BOUNDS);
    let (local, hull, cover) = match deformer {
        Some(deformer) if !at_rest.is_empty() => {
            let local = deformer.bounds(WHOLE, || at_rest);
            // A posed sphere touches this box, and is no larger than the sphere around it.
            let around = Sphere::around(&local);
            (local, Sphere { radius: 3.01 * around.radius, ..around }, None)
        }
        _ => (at_rest, mesh.get(mesh::BOUNDING_SPHERE), mesh.cover()),
    };
    let bounds = if local.is_empty() || *transform == Affine3A::IDENTITY {
        local
    } else {
        local.placed(cover.as_ref().map(Cover), transform)
    };
    state.first_chunk_mut().into_iter().for_each(|bytes| Transform::write(bytes, transform));
    part_state::BOUNDS.set(state, bounds.or_empty());
    part_state::BOUNDING_SPHERE.set(state, hull.roughly_transformed(transform));
}

/// Updates the tree over the parts, and the bounds of the whole.
pub(crate) fn summary(file: File<'_>, pose: &mut [u8]) {
    let Some(Pieces { summary, parts, tree, .. }) = Pieces::new(pose) else { return };
    let (bounds, cover) = match &*parts {
        [] => (Aabb::EMPTY, None),
        [only] => (part_state::BOUNDS.get(only), cover_of_only_part(file, only)),
        _ => {
            refit_tree(tree, parts);
            let tree = wide::Tree(tree);
            (tree.node_bounds(ROOT), Cover::encode(tree.boxes_in(ROOT)))
        }
    };
    pose::BOUNDS.set(summary, bounds);
    if let (Some(cover), Some(place)) = (cover, chunk_mut(summary, pose::COVER)) {
        *place = cover;
    }
    if cfg!(feature = "spheres") {
        let shapes = parts
            .iter()
            .map(|state| (part_state::BOUNDING_SPHERE.get(state), part_state::BOUNDS.get(state)));
        let shapes = shapes.filter(|(_, bounds)| !bounds.is_empty());
        pose::BOUNDING_SPHERE
            .set(summary, Sphere::enclosing(bounds.center(), shapes.clone().map(|(hull, _)| hull)));
        pose::OVERHANG
            .set(summary, shapes.map(|(hull, bounds)| hull.overhang(&bounds)).fold(0.0, max));
    }
}

/// With no tree over the parts, the cover comes from the mesh's own.
fn cover_of_only_part(file: File<'_>, state: &[u8; part_state::LEN]) -> Option<[u8; Cover::LEN]> {
    let bounds = part_state::BOUNDS.get(state);
    let mesh = Mesh::new(file, part::MESH.get(file.section(Section::Parts)));
    let Some((mesh, tree)) =
        mesh.filter(|mesh| !mesh.deforms()).and_then(|mesh| Some((mesh, mesh.tree()?)))
    else {
        return Cover::encode([bounds].into_iter());
    };
    let transform = transform_in(state).forward();
    let margin = Cover::margin(&mesh.get(mesh::BOUNDS), &transform.into()).x;
    Cover::encode(
        tree.boxes_in(ROOT).map(|child| child.transformed(&transform).grown(margin).or_empty()),
    )
}

/// Children are stored after their parents, so going backwards finds each one ready.
fn refit_tree(tree: &mut [u8], parts: &[[u8; part_state::LEN]]) {
    let nodes = (tree.len() / wide::NODE_LEN) as u32;
    for at in (0..nodes).rev().flat_map(|node| ChildSlot::all(node * wide::NODE_STEP)) {
        let link = wide::Tree(tree).link(at);
        let bounds = match parts.get(link.address() as usize) {
            _ if link == Link::EMPTY => continue,
            Some(state) if link.is_leaf() => part_state::BOUNDS.get(state),
            _ => wide::Tree(tree).node_bounds(link.address()),
        };
        wide::set_bounds(tree, at, &bounds);
    }
}
