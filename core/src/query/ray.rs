//! A ray on its way down: from the scene to an instance, to a part, to the kernel.
//!
//! At each step the ray is taken into the local space, where distances stay those of the world.
//! The first two levels are walked by `in_lanes`, or for the small kernel by [`stepwise`].

#[cfg(lanes)]
use super::in_lanes;
use super::search::{InPart, Keep, Search};
use super::{Hit, Query, moved, spheres, stepwise};
use crate::geometry::LocalRay;
use crate::model::format::mesh;
use crate::model::{Part, Posed};
use crate::scene::{InstanceId, World};

#[cfg_attr(not(lanes), inline(always))]
pub(super) fn closest_in_world(world: &World<'_>, query: &Query<'_>) -> Option<Hit> {
    let mut closest = None;
    search_world(world, query, &mut closest);
    closest
}

#[cfg_attr(not(lanes), inline(always))]
pub(super) fn closest_in_model(model: &Posed<'_>, query: &Query<'_>) -> Option<Hit> {
    let mut closest = None;
    query.with_clipped(|query| enter_model(model, query, &mut closest));
    closest
}

#[inline(always)]
pub(super) fn search_world(world: &World<'_>, query: &Query<'_>, keep: &mut dyn Keep) {
    query.with_clipped(|query| enter_world(world, query, keep));
}

#[inline(never)]
fn enter_world(world: &World<'_>, query: &Query<'_>, keep: &mut dyn Keep) {
    let Some(search) = &mut Search::new(query, keep) else { return };
    if cfg!(feature = "spheres") && query.rules.spheres {
        return spheres::search_world(world, search);
    }
    #[cfg(lanes)]
    if let Some(backend) = search.kernel.backend() {
        return in_lanes::search_world(backend, world, search);
    }
    stepwise::search_world(world, search);
}

#[inline(never)]
fn enter_model(model: &Posed<'_>, query: &Query<'_>, keep: &mut dyn Keep) {
    let Some(search) = &mut Search::new(query, keep) else { return };
    if cfg!(feature = "spheres") && query.rules.spheres {
        return spheres::search_model(search, InstanceId::NONE, model);
    }
    #[cfg(lanes)]
    if let Some(backend) = search.kernel.backend() {
        return in_lanes::search_model(backend, search, InstanceId::NONE, model);
    }
    stepwise::search_model(search, model);
}

/// Looks at one part alone.
pub(super) fn search_part(
    instance: InstanceId,
    part: &Part<'_>,
    query: &Query<'_>,
    keep: &mut dyn Keep,
) {
    let query = &query.clipped();
    let Some(mut search) = Search::new(query, keep) else { return };
    match part.model.to_world.line_within(&query.shape.line, &mut None) {
        Some(line) => enter_part(&mut search, instance, part, line),
        None if cfg!(feature = "deform") => moved::search_in_world(&mut search, instance, part),
        None => {}
    }
}

/// For a model whose tree is of no use: it has been flattened, or has only spheres.
#[inline(always)]
pub(super) fn search_without_tree(
    search: &mut Search<'_>,
    instance: InstanceId,
    model: &Posed<'_>,
) {
    if model.has_only_spheres() {
        spheres::search_model(search, instance, model);
    } else if cfg!(feature = "deform") {
        model.parts().for_each(|part| moved::search_in_world(search, instance, &part));
    }
}

/// `line` is in model space.
#[inline(never)]
pub(super) fn enter_part(
    search: &mut Search<'_>,
    instance: InstanceId,
    part: &Part<'_>,
    line: &LocalRay,
) {
    let (mesh, inner, kernel) = (part.mesh(), part.to_model(), search.kernel);
    if part.is_ill_conditioned() {
        return moved::search_as_if_flat(search, instance, part);
    }
    match (mesh.tree(), inner.line_within(line, &mut None)) {
        (Some(tree), Some(line)) if !mesh.deforms() => {
            let triangles = InPart { search, instance, part, inner, mirrored: false };
            kernel.walk_mesh(&tree, mesh.get(mesh::MAGNITUDE), line, triangles);
        }
        (None, _) if cfg!(feature = "spheres") => spheres::search_part(search, instance, part),
        _ if !cfg!(feature = "deform") => {}
        (_, Some(line)) => moved::search_in_mesh(search, instance, part, line),
        (_, None) => moved::search_in_model(search, instance, part, line),
    }
}
