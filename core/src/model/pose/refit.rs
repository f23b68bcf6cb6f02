//! Working out the rest of a pose from its nodes: joints, parts, the tree over them, and bounds.

use glam::{Affine3, Affine3A};

use super::state::{Home, NodeStates, PartState, Pieces, node, part, summary};
use crate::bvh::{FloatTree, FloatTreeMut, ROOT, Tree};
use crate::bytes::{Encoded, chunk_mut};
use crate::format::File;
use crate::geometry::float::{magnitude, max};
use crate::geometry::{Aabb, Cover, Sphere, Transform};
use crate::mesh::deform::WHOLE;
use crate::mesh::{Deformer, Mesh, MeshPose};
use crate::model::records::{JointRecord, NodeRecord, PartRecord};

/// A node's transform into model space.
#[inline(always)]
fn in_model(nodes: &NodeStates, node: u32) -> Option<Affine3> {
    nodes.get(node as usize).map(|state| node::IN_MODEL.get(state))
}

#[inline(always)]
fn has_moved(nodes: &NodeStates, node: u32) -> bool {
    node::has(nodes, node, node::MOVED)
}

impl Pieces<'_> {
    /// Updates the nodes, joints and parts that depend on a moved node, and counts those parts.
    pub(super) fn follow_moved_nodes(&mut self, file: File<'_>, home: Home) -> u32 {
        for index in NodeRecord::all(file).map(|record| record.ranked) {
            let Some(NodeRecord { parent, .. }) = NodeRecord::get(file, index) else { continue };
            if has_moved(self.nodes, index) || has_moved(self.nodes, parent) {
                self.follow_parent(index, parent, node::MOVED);
            }
        }
        if cfg!(feature = "deform") {
            self.follow_joints(file);
        }
        let mut moved = 0;
        for (index, record) in (0..).zip(PartRecord::all(file)) {
            let deforms = || Mesh::new(file, record.mesh).is_some_and(Mesh::deforms);
            if has_moved(self.nodes, record.node) || deforms() {
                self.place_part(file, index, home);
                moved += 1;
            }
        }
        for state in self.nodes.iter_mut() {
            node::change_flags(state, node::MOVED, 0);
        }
        moved
    }

    /// Works out a node's transform into model space, and sets some flags, unless it is pinned.
    #[inline]
    pub(super) fn follow_parent(&mut self, index: u32, parent: u32, flags: u32) {
        let above = in_model(self.nodes, parent);
        if let Some(state) = self.nodes.get_mut(index as usize)
            && node::FLAGS.get(state) & node::PINNED == 0
        {
            node::follow(state, above, flags);
        }
    }

    fn follow_joints(&mut self, file: File<'_>) {
        let matrices = self.palette.as_chunks_mut::<{ Affine3::LEN }>().0;
        for (JointRecord { node, inverse_bind }, matrix) in JointRecord::all(file).zip(matrices) {
            if has_moved(self.nodes, node)
                && let Some(in_model) = in_model(self.nodes, node)
            {
                (in_model * inverse_bind).write(matrix, 0);
            }
        }
    }

    pub(super) fn place_part(&mut self, file: File<'_>, index: u32, home: Home) -> Option<()> {
        let (record, state) = (&PartRecord::get(file, index)?, self.parts.get_mut(index as usize)?);
        let all = MeshPose { palette: self.palette, weights: self.weights };
        place(file, record, (in_model(self.nodes, record.node), all), state, home)
    }

    pub(super) fn refit_tree(&mut self, home: Home) {
        let parts = &*self.parts;
        let bounds = |index: u32| parts.get(index as usize).map(|state| home.bounds(state));
        FloatTreeMut(self.tree).refit(|index| bounds(index).unwrap_or(Aabb::EMPTY));
    }

    /// Updates the bounds of the whole, from a tree that is up to date.
    pub(super) fn sum_up_boxes(&mut self, file: File<'_>, home: Home) {
        let (bounds, cover) = match &*self.parts {
            [] => (Aabb::EMPTY, None),
            [only] => (home.bounds(only), cover_of_only_part(file, only)),
            _ => {
                let tree = FloatTree(self.tree);
                (tree.node_bounds(ROOT), Cover::encode(tree.boxes_in(ROOT)))
            }
        };
        summary::BOUNDS.set(self.summary, bounds);
        if let (Some(cover), Some(place)) = (cover, chunk_mut(self.summary, summary::COVER)) {
            *place = cover;
        }
    }

    /// Updates the sphere and the overhang of the whole, from every part and the new bounds.
    pub(super) fn sum_up_spheres(&mut self, home: Home) {
        if cfg!(feature = "spheres") {
            let shapes = self.parts.iter().map(|state| (home.sphere(state), home.bounds(state)));
            let shapes = shapes.filter(|(_, bounds)| !bounds.is_empty());
            let center = summary::BOUNDS.get(self.summary).center();
            let sphere = Sphere::enclosing(center, shapes.clone().map(|(sphere, _)| sphere));
            let overhang = shapes.map(|(sphere, bounds)| sphere.overhang(&bounds)).fold(0.0, max);
            summary::SPHERE.set(self.summary, sphere);
            summary::OVERHANG.set(self.summary, overhang);
        }
    }

    /// Grows the sphere and the overhang of the whole, to take in one part.
    pub(super) fn add_sphere(&mut self, index: u32) {
        if cfg!(feature = "spheres")
            && let Some(state) = self.parts.get(index as usize)
            && let (sphere, bounds) = (Home::Buffer.sphere(state), Home::Buffer.bounds(state))
            && !bounds.is_empty()
        {
            let overhang = max(sphere.overhang(&bounds), summary::OVERHANG.get(self.summary));
            let all = summary::SPHERE.get(self.summary).merge(&sphere);
            summary::SPHERE.set(self.summary, all);
            summary::OVERHANG.set(self.summary, overhang);
        }
    }

    /// Shrinks the sphere of the whole to what its box allows, since a part may have come back
    /// from far away.
    pub(super) fn limit_sphere(&mut self) {
        let bounds = summary::BOUNDS.get(self.summary);
        if cfg!(feature = "spheres") && !bounds.is_empty() {
            let reach = summary::OVERHANG.get(self.summary) * magnitude(bounds.size());
            let around = Sphere::around(&bounds);
            if around.radius + reach < summary::SPHERE.get(self.summary).radius {
                summary::SPHERE
                    .set(self.summary, Sphere::new(around.center, around.radius + reach));
            }
        }
    }
}

/// Works out a part's transform, box and sphere, from its node's transform and the whole deformation.
#[cfg_attr(not(small_stack), inline(always))]
pub(super) fn place(
    file: File<'_>,
    record: &PartRecord,
    (in_model, all): (Option<Affine3>, MeshPose<'_>),
    state: &mut [u8; part::LEN],
    home: Home,
) -> Option<()> {
    let mesh = Mesh::new(file, record.mesh)?;
    let transform = &Affine3A::from(in_model.filter(|_| record.joints == 0).unwrap_or_default());
    let at_rest = mesh.record().bounds;
    let (local, sphere, cover) = match mesh.deforms().then(|| record.share(file, all)) {
        Some(Some(pose)) if !at_rest.is_empty() => {
            let local = Deformer::new(mesh, pose).bounds(WHOLE, || at_rest);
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
    Transform::write(state.first_chunk_mut()?, transform);
    part::BOUNDS.set(state, bounds.or_empty());
    home.set_sphere(state, &sphere.roughly_transformed(transform));
    Some(())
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
