//! The way down through instances and parts, for the wide kernel.

use super::ray;
use super::search::Search;
use crate::kernel::wide::{Beam, BoxWalk};
use crate::kernel::{Leaves, Range};
use crate::model::Posed;
use crate::model::format::pose;
use crate::scene::{InstanceId, World};
use crate::simd::Backend;

pub(super) fn search_world(backend: Backend, world: &World<'_>, search: &mut Search<'_>) {
    let (beam, bounds) = (Beam::new(search.line()), world.bounds);
    let enter = |search: &mut Search<'_>, index| {
        if let Some((id, model)) = &world.instances.get(index, search.rules().layers) {
            search_model(backend, search, *id, model);
        }
    };
    let leaves = &mut Descent { search, enter };
    match world.tree {
        Some(tree) => backend.run(BoxWalk { tree, bounds, beam, leaves }),
        None => (0..world.slots).for_each(|index| leaves.visit(index)),
    }
}

#[inline(never)]
pub(super) fn search_model(
    backend: Backend,
    search: &mut Search<'_>,
    instance: InstanceId,
    model: &Posed<'_>,
) {
    let room = &mut None;
    let line = model.to_world.line_within(search.line(), room);
    let Some(line) = line.filter(|_| !model.has_only_spheres()) else {
        return ray::search_without_tree(search, instance, model);
    };
    let enter = |search: &mut Search<'_>, index| {
        if let Some(part) = &model.part(index) {
            ray::enter_part(search, instance, part, line);
        }
    };
    let (leaves, bounds) = (&mut Descent { search, enter }, &model.get(pose::BOUNDS));
    match model.tree() {
        Some(tree) => backend.run(BoxWalk { tree, bounds, beam: Beam::new(line), leaves }),
        None => leaves.visit(0),
    }
}

/// Takes a search into each leaf that a walk finds.
struct Descent<'s, 'a, F> {
    search: &'s mut Search<'a>,
    enter: F,
}

impl<F> Range for Descent<'_, '_, F> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.start()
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
