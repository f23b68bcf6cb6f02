//! Working out the rest of a pose from its nodes: joints, parts, the tree over them, and bounds.

use glam::{Affine3, Affine3A};

use super::state::{PartState, Pieces, node, part, summary};
use crate::bvh::{FloatTree, FloatTreeMut, ROOT, Tree};
use crate::bytes::{Encoded, chunk_mut};
use crate::format::File;
use crate::geometry::float::max;
use crate::geometry::{Aabb, Cover, Sphere, Transform};
use crate::mesh::deform::WHOLE;
use crate::mesh::{Deformer, Mesh, MeshPose};
use crate::model::records::{JointRecord, NodeRecord, PartRecord};

type NodeStates = [[u8; node::LEN]];

/// A node's transform into model space.
#[inline(always)]
fn in_model(nodes: &NodeStates, node: u32) -> Option<Affine3> {
    nodes.get(node as usize).map(|state| node::IN_MODEL.get(state))
}

#[inline(always)]
fn has_moved(nodes: &NodeStates, node: u32) -> bool {
    nodes.get(node as usize).is_some_and(|state| node::FLAGS.get(state) & node::MOVED != 0)
}

/// Updates the nodes, joints and parts that depend on a moved node.
pub(super) fn parts(file: File<'_>, pose: &mut [u8]) {
    let Some(Pieces { parts, nodes, palette, weights, .. }) = Pieces::new(pose) else { return };
    follow_parents(file, nodes);
    if cfg!(feature = "deform") {
        follow_nodes(file, nodes, palette);
    }
    for (record, state) in PartRecord::all(file).zip(parts) {
        let node = record.node;
        let Some(mesh) = Mesh::new(file, record.mesh) else { continue };
        if has_moved(nodes, node) || mesh.deforms() {
            let skinned = record.joints != 0;
            let transform = in_model(nodes, node).filter(|_| !skinned).unwrap_or_default();
            let pose = mesh.deforms().then(|| record.share(file, MeshPose { palette, weights }));
            place(
                state,
                mesh,
                pose.flatten().map(|pose| Deformer::new(mesh, pose)),
                &transform.into(),
            );
        }
    }
    for state in nodes {
        let flags = node::FLAGS.get(state);
        node::FLAGS.set(state, flags & !node::MOVED);
    }
}

fn follow_parents(file: File<'_>, nodes: &mut NodeStates) {
    for index in NodeRecord::all(file).map(|record| record.ranked) {
        let Some(NodeRecord { parent, .. }) = NodeRecord::get(file, index) else { continue };
        let (moved, above) =
            (has_moved(nodes, index) || has_moved(nodes, parent), in_model(nodes, parent));
        if let Some(state) = nodes.get_mut(index as usize)
            && moved
            && node::FLAGS.get(state) & node::PINNED == 0
        {
            let local = node::LOCAL.get(state);
            node::IN_MODEL.set(state, above.map_or(local, |above| above * local));
            node::FLAGS.set(state, node::MOVED);
        }
    }
}

fn follow_nodes(file: File<'_>, nodes: &NodeStates, palette: &mut [u8]) {
    let matrices = palette.as_chunks_mut::<{ Affine3::LEN }>().0;
    for (JointRecord { node, inverse_bind }, matrix) in JointRecord::all(file).zip(matrices) {
        if let Some(in_model) = in_model(nodes, node).filter(|_| has_moved(nodes, node)) {
            (in_model * inverse_bind).write(matrix, 0);
        }
    }
}

fn place(
    state: &mut [u8; part::LEN],
    mesh: Mesh<'_>,
    deformer: Option<Deformer<'_>>,
    transform: &Affine3A,
) {
    let at_rest = mesh.record().bounds;
    let (local, sphere, cover) = match deformer {
        Some(deformer) if !at_rest.is_empty() => {
            let local = deformer.bounds(WHOLE, || at_rest);
            // A posed sphere touches this box, and is no larger than the sphere around it.
            let around = Sphere::around(&local);
            (local, Sphere { radius: 3.01 * around.radius, ..around }, None)
        }
        _ => (mesh.with_grid_margin(at_rest), mesh.record().bounding_sphere, mesh.cover()),
    };
    let bounds = if local.is_empty() || *transform == Affine3A::IDENTITY {
        local
    } else {
        Cover::place(&local, cover.as_ref().map(Cover), transform)
    };
    state.first_chunk_mut().into_iter().for_each(|bytes| Transform::write(bytes, transform));
    part::BOUNDS.set(state, bounds.or_empty());
    part::SPHERE.set(state, sphere.roughly_transformed(transform));
}

/// Updates the tree over the parts, and the bounds of the whole.
pub(super) fn summary(file: File<'_>, pose: &mut [u8]) {
    let Some(Pieces { summary, parts, tree, .. }) = Pieces::new(pose) else { return };
    let (bounds, cover) = match &*parts {
        [] => (Aabb::EMPTY, None),
        [only] => (part::BOUNDS.get(only), cover_of_only_part(file, only)),
        _ => {
            let bounds = |index| parts.get(index as usize).map(|state| part::BOUNDS.get(state));
            FloatTreeMut(tree).refit(|index: u32| bounds(index).unwrap_or(Aabb::EMPTY));
            let tree = FloatTree(tree);
            (tree.node_bounds(ROOT), Cover::encode(tree.boxes_in(ROOT)))
        }
    };
    summary::BOUNDS.set(summary, bounds);
    if let (Some(cover), Some(place)) = (cover, chunk_mut(summary, summary::COVER)) {
        *place = cover;
    }
    if cfg!(feature = "spheres") {
        let shapes = parts.iter().map(|state| (part::SPHERE.get(state), part::BOUNDS.get(state)));
        let shapes = shapes.filter(|(_, bounds)| !bounds.is_empty());
        summary::SPHERE.set(
            summary,
            Sphere::enclosing(bounds.center(), shapes.clone().map(|(sphere, _)| sphere)),
        );
        summary::OVERHANG
            .set(summary, shapes.map(|(sphere, bounds)| sphere.overhang(&bounds)).fold(0.0, max));
    }
}

/// With no tree over the parts, the cover comes from the mesh's own.
fn cover_of_only_part(file: File<'_>, state: &[u8; part::LEN]) -> Option<[u8; Cover::LEN]> {
    let bounds = part::BOUNDS.get(state);
    let mesh = PartRecord::all(file).next().and_then(|only| Mesh::new(file, only.mesh));
    let Some((mesh, tree)) =
        mesh.filter(|mesh| !mesh.deforms()).and_then(|mesh| Some((mesh, mesh.tree()?)))
    else {
        return Cover::encode([bounds].into_iter());
    };
    let transform = PartState(state).transform_in_model().forward();
    let margin = Cover::margin(&mesh.record().bounds, &transform.into()).x;
    let boxes = tree.boxes_in(ROOT).map(|child| mesh.with_grid_margin(child));
    Cover::encode(boxes.map(|child| child.transformed(&transform).grown(margin).or_empty()))
}
