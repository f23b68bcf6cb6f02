//! The way down for the small kernel, in as little stack as can be.
//!
//! One frame holds all that lasts, in a struct. Each step is a function that is called from there,
//! so the stack never holds two of them, and the compiler has nothing to spill in between.

use glam::Vec3;

use super::search::Search;
use super::{Hit, ray};
use crate::bvh::{Layout, MeshTree};
use crate::geometry::float::{FLOATS_ARE_CHEAP, normalize};
use crate::geometry::{Intersection, LocalRay};
use crate::kernel::on_grid::Cast;
use crate::kernel::{BoxSteps, Range, Triangles};
use crate::model::format::{mesh, pose};
use crate::model::{Part, Posed};
use crate::scene::{InstanceId, World};

#[inline(always)]
pub(super) fn search_world(world: &World<'_>, search: &mut Search<'_>) {
    let instances = &mut start_in_world(world, search);
    let mut steps = Steps::new(search);
    while let Some(index) = instances.next(steps.search.line(), steps.start(), steps.end()) {
        if steps.enter_instance(world, index) {
            steps.finish_model();
        }
    }
}

#[inline(always)]
pub(super) fn search_model(search: &mut Search<'_>, model: &Posed<'_>) {
    let mut steps = Steps::new(search);
    if steps.enter_model(InstanceId::NONE, model) {
        steps.finish_model();
    }
}

#[inline(never)]
fn start_in_world<'w>(world: &World<'w>, search: &Search<'_>) -> BoxSteps<'w> {
    match world.tree {
        Some(tree) => BoxSteps::in_tree(tree, world.bounds, search.line()),
        None => BoxSteps::in_row(world.slots),
    }
}

/// Where a search is: in which model, and in which of its parts.
struct Steps<'s, 'a, 'w> {
    search: &'s mut Search<'a>,
    instance: InstanceId,
    /// The first part, until the walk comes to one.
    part: Option<Part<'w>>,
    /// In model space, if that is not the world.
    line: Option<LocalRay>,
    parts: BoxSteps<'w>,
}

impl<'s, 'a, 'w> Steps<'s, 'a, 'w> {
    #[inline(always)]
    fn new(search: &'s mut Search<'a>) -> Self {
        Self {
            search,
            instance: InstanceId::NONE,
            part: None,
            line: None,
            parts: BoxSteps::in_row(0),
        }
    }

    #[inline(never)]
    fn enter_instance(&mut self, world: &World<'w>, index: u32) -> bool {
        let instance = &world.instances.get(index, self.search.rules().layers);
        instance.as_ref().is_some_and(|(id, model)| self.enter_model(*id, model))
    }

    /// Returns whether there are parts to walk.
    #[inline(always)]
    fn enter_model(&mut self, instance: InstanceId, model: &Posed<'w>) -> bool {
        (self.instance, self.part, self.line) = (instance, model.part(0), None);
        let line = model.to_world.line_within(self.search.line(), &mut self.line);
        let Some(line) = line.filter(|_| !model.has_only_spheres()) else {
            ray::search_without_tree(self.search, instance, model);
            return false;
        };
        self.parts = match model.tree() {
            Some(tree) => BoxSteps::in_tree(tree, &model.get(pose::BOUNDS), line),
            None => BoxSteps::in_row(1),
        };
        true
    }

    #[inline(always)]
    fn finish_model(&mut self) {
        while let Some(index) = self.next_part() {
            self.finish_part(index);
        }
    }

    /// The walks above need more stack than the steps below, and do not need a cast.
    #[inline(never)]
    fn finish_part(&mut self, index: u32) {
        let cast = &mut None;
        {
            let line = &mut None;
            if self.enter_part(index, line) {
                self.aim(line.as_ref(), cast);
            }
        }
        if let Some(cast) = cast {
            cast.finish(self);
        }
    }

    #[inline(always)]
    fn next_part(&mut self) -> Option<u32> {
        let (search, line) = (&self.search, self.line.as_ref());
        self.parts.next(line.unwrap_or(search.line()), search.start(), search.end)
    }

    /// Returns whether it is a rigid compact mesh that the ray may meet, and then puts the line in
    /// its space in `room`, if that differs. Any other part is searched here and now.
    #[inline(never)]
    fn enter_part(&mut self, index: u32, room: &mut Option<LocalRay>) -> bool {
        let Self { search, instance, part: Some(part), line, .. } = self else { return false };
        if !part.become_sibling(index) {
            return false;
        }
        let (line, mesh) = (line.as_ref().unwrap_or(search.line()), part.mesh());
        let compact = Layout::Compact.is_enabled() && mesh.get(mesh::LAYOUT) == mesh::COMPACT;
        let rigid = compact && !mesh.deforms() && !part.is_ill_conditioned();
        if let Some(line) = part.to_model().line_within(line, room).filter(|_| rigid) {
            // Without an FPU, the sphere would cost more than it saves.
            return !FLOATS_ARE_CHEAP || mesh.is_near(line);
        }
        if cfg!(any(feature = "fast", feature = "deform", feature = "spheres")) {
            ray::enter_part(search, *instance, part, line);
        }
        false
    }

    #[inline(never)]
    fn aim(&self, line: Option<&LocalRay>, cast: &mut Option<Cast<'w>>) {
        let line = line.or(self.line.as_ref()).unwrap_or(self.search.line());
        if let Some(MeshTree::Compact(tree)) = &self.part.and_then(|part| part.mesh().tree()) {
            Cast::aim(cast, tree, line, [self.start(), self.end()]);
        }
    }
}

impl Range for Steps<'_, '_, '_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.start()
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.search.end
    }
}

impl Triangles for Steps<'_, '_, '_> {
    /// One step after the other, so that the stack never holds both.
    #[inline(always)]
    fn offer(&mut self, id: u32, crossing: &Intersection, normal: &Vec3) {
        let normal = &self.normal_in_world(normal);
        self.offer_hit(id, crossing, normal);
    }
}

impl Steps<'_, '_, '_> {
    #[inline(never)]
    fn normal_in_world(&self, &normal: &Vec3) -> Option<Vec3> {
        let part = self.part.as_ref()?;
        let placements = [part.to_model(), part.model.to_world];
        normalize(
            placements.iter().fold(normal, |normal, placement| placement.transform_normal(normal)),
        )
    }

    #[inline(never)]
    fn offer_hit(&mut self, id: u32, crossing: &Intersection, normal: &Option<Vec3>) {
        if let Self { search, instance, part: Some(part), .. } = self {
            search.offer(&Hit::on(*instance, part).crossing(&search.ray(), id, crossing, *normal));
        }
    }
}
