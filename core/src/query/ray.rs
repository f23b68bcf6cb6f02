//! A ray on its way down: from the scene to an instance, to a part, to the kernel.
//!
//! At each step the ray is taken into the local space, where distances stay those of the world.

use super::search::{InPart, Keep, Search};
use super::{Hit, Query, moved, spheres};
use crate::geometry::Line;
use crate::kernel::{Among, Leaves, Range};
use crate::model::format::{mesh, pose};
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
    search_model(model, query, &mut closest);
    closest
}

pub(super) fn search_world(world: &World<'_>, query: &Query<'_>, keep: &mut dyn Keep) {
    let Some(mut search) = Search::new(query, keep) else { return };
    if cfg!(feature = "spheres") && query.rules.spheres {
        return spheres::search_world(world, &mut search);
    }
    let (kernel, line) = (search.kernel, &query.shape.line);
    let mut instances = Descent {
        search: &mut search,
        enter: |search: &mut Search<'_>, index| {
            if let Some((id, model)) = world.instances.get(index, search.rules.layers) {
                enter_model(search, id, &model);
            }
        },
    };
    let among = world.tree.map_or(Among::Row(world.slots), |tree| Among::Tree(tree, *world.bounds));
    kernel.walk_boxes(among, line, &mut instances);
}

fn search_model(model: &Posed<'_>, query: &Query<'_>, keep: &mut dyn Keep) {
    let Some(mut search) = Search::new(query, keep) else { return };
    if cfg!(feature = "spheres") && query.rules.spheres {
        return spheres::search_model(&mut search, InstanceId::NONE, model);
    }
    enter_model(&mut search, InstanceId::NONE, model);
}

/// Looks at one part alone.
pub(super) fn search_part(
    instance: InstanceId,
    part: &Part<'_>,
    query: &Query<'_>,
    keep: &mut dyn Keep,
) {
    let Some(mut search) = Search::new(query, keep) else { return };
    match part.model.placement.line_within(&query.shape.line, &mut None) {
        Some(line) => enter_part(&mut search, instance, part, line),
        None if cfg!(feature = "deform") => moved::search_in_world(&mut search, instance, part),
        None => {}
    }
}

#[inline(never)]
fn enter_model(search: &mut Search<'_>, instance: InstanceId, model: &Posed<'_>) {
    let room = &mut None;
    let Some(line) = model.placement.line_within(search.line, room) else {
        if cfg!(feature = "deform") {
            model.parts().for_each(|part| moved::search_in_world(search, instance, &part));
        }
        return;
    };
    let kernel = search.kernel;
    let mut parts = Descent {
        search,
        enter: |search: &mut Search<'_>, index| {
            if let Some(part) = model.part(index) {
                enter_part(search, instance, &part, line);
            }
        },
    };
    let among = match model.tree() {
        Some(_) if model.has_only_spheres() => return spheres::search_model(search, instance, model),
        Some(tree) => Among::Tree(tree, model.get(pose::BOUNDS)),
        None => Among::Row(1),
    };
    kernel.walk_boxes(among, line, &mut parts);
}

/// `line` is in model space.
#[cfg_attr(lanes, inline(never))]
#[cfg_attr(not(lanes), inline(always))]
fn enter_part(search: &mut Search<'_>, instance: InstanceId, part: &Part<'_>, line: &Line) {
    let (mesh, inner, kernel) = (part.mesh(), part.placement(), search.kernel);
    if part.is_nearly_flat() {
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

/// Takes a search into each leaf that a kernel finds.
struct Descent<'s, 'a, F> {
    search: &'s mut Search<'a>,
    enter: F,
}

impl<F> Range for Descent<'_, '_, F> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.search.end
    }
}

impl<F: Fn(&mut Search<'_>, u32)> Leaves for Descent<'_, '_, F> {
    #[inline(always)]
    fn visit(&mut self, index: u32) {
        (self.enter)(self.search, index);
    }
}
