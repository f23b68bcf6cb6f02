//! The twin of [`Descent`] for a ray on a microcontroller, in a kilobyte of stack.
//!
//! One frame holds all that lasts, in a struct. Each step is a function that is called from there,
//! so the stack never holds two of them, and the compiler has nothing to spill in between. It knows
//! only rigid compact meshes, and hands everything else to the traversal.

use core::ops::Range;

use glam::{Vec3, Vec3A};

use super::search;
use crate::bvh::{FloatTree, Trail, next_leaf};
use crate::geometry::float::FLOATS_ARE_CHEAP;
use crate::geometry::{AlignedRay, Intersection, LocalRay};
use crate::kernel::quantized::Cast;
use crate::kernel::{Intersections, Scalar, cone_test};
use crate::mesh::{Geometry, compact};
use crate::model::Posed;
use crate::model::pose::SparsePose;
use crate::query::candidate::Normal;
use crate::query::collector::Collector;
use crate::query::scope::{Scope, Target};
use crate::query::traverse::{Descent, Visitor};
use crate::scene::{InstanceId, World};

type Search<'a, 'c> = search::Search<'a, Scalar, dyn Collector + 'c>;

#[inline(always)]
pub(super) fn visit(search: &mut Search<'_, '_>, scope: &Scope<'_>) {
    match *scope {
        Scope::World(ref world) if search.stops_at_spheres() => {
            search.out_of_line(|search| search.visit_world(world));
        }
        Scope::World(ref world) => visit_world(search, world),
        Scope::Model(instance, ref model) => visit_model(search, instance, model),
        Scope::Part(instance, ref model, index) => {
            search.visit_one_part(Target::new(instance, model, index));
        }
    }
}

#[inline(never)]
fn visit_world(search: &mut Search<'_, '_>, world: &World<'_>) {
    let (mut instances, mut steps) =
        (Leaves::new(world.tree, world.slots, search.end), Steps::new(search));
    while let Some(index) = instances.next(&steps.search.ray().line, steps.search) {
        if steps.enter_instance(world, index) {
            steps.finish_model();
        }
    }
}

#[inline(never)]
fn visit_model(search: &mut Search<'_, '_>, instance: InstanceId, model: &Posed<'_>) {
    let mut steps = Steps::new(search);
    steps.model = Some((instance, *model));
    if steps.enter_model() {
        steps.finish_model();
    }
}

/// The instances or the parts along a ray, one at a time.
struct Leaves<'a> {
    trail: Trail,
    source: Source<'a>,
}

enum Source<'a> {
    /// With the ray's end at the last step.
    Tree(FloatTree<'a>, f32),
    /// With no tree, they are taken in turn.
    InTurn(Range<u32>),
}

impl<'a> Leaves<'a> {
    #[inline(always)]
    fn new(tree: Option<FloatTree<'a>>, count: u32, end: f32) -> Self {
        let source = tree.map_or(Source::InTurn(0..count), |tree| Source::Tree(tree, end));
        Self { trail: Trail::new(), source }
    }

    /// There are no more after the first `None`.
    #[inline(always)]
    fn next(&mut self, ray: &LocalRay, search: &Search<'_, '_>) -> Option<u32> {
        match &mut self.source {
            _ if search.end.is_sign_negative() => None,
            Source::InTurn(indices) => indices.next(),
            Source::Tree(..) => self.next_in_tree(ray, search.ray().start, search.end),
        }
    }

    /// For a tree of parts: those of a sparse pose are skipped in it, and come in turn afterwards.
    #[inline(always)]
    fn next_beside(
        &mut self,
        sparse: SparsePose<'_>,
        ray: &LocalRay,
        search: &Search<'_, '_>,
    ) -> Option<u32> {
        while let Source::Tree(..) = self.source {
            match self.next(ray, search) {
                Some(index) if sparse.holds(index) => {}
                Some(index) => return Some(index),
                None => self.source = Source::InTurn(0..sparse.part_count()),
            }
        }
        sparse.nth_part(self.next(ray, search)?)
    }

    /// Out of line, so that both levels share the code.
    #[inline(never)]
    fn next_in_tree(&mut self, ray: &LocalRay, start: f32, end: f32) -> Option<u32> {
        let Source::Tree(tree, last_end) = &mut self.source else { return None };
        if core::mem::replace(last_end, end).to_bits() != end.to_bits() {
            self.trail.narrow();
        }
        next_leaf(&mut self.trail, tree, &cone_test(ray, start), end)
    }
}

/// What to do with a part.
enum Next<'w> {
    Cast(compact::Tree<'w>),
    HandOver,
    Skip,
}

/// Where a search is: in which model, and in which of its parts.
struct Steps<'s, 'a, 'c, 'w> {
    search: &'s mut Search<'a, 'c>,
    model: Option<(InstanceId, Posed<'w>)>,
    /// In model space, if that is not the world.
    ray: Option<LocalRay>,
    parts: Leaves<'w>,
    part: u32,
}

impl<'s, 'a, 'c, 'w> Steps<'s, 'a, 'c, 'w> {
    #[inline(always)]
    fn new(search: &'s mut Search<'a, 'c>) -> Self {
        Self { search, model: None, ray: None, parts: Leaves::new(None, 0, 0.0), part: 0 }
    }

    #[inline(never)]
    fn enter_instance(&mut self, world: &World<'w>, index: u32) -> bool {
        (self.model, self.ray) = (world.instances.get(index, self.search.layers()), None);
        self.enter_model()
    }

    /// Returns whether there are parts to go through.
    #[inline(always)]
    fn enter_model(&mut self) -> bool {
        let Self { search, model: Some((instance, model)), .. } = self else { return false };
        let ray = model.to_world.localize(&search.ray().line, &mut self.ray);
        if ray.is_none() || model.has_only_spheres() || search.stops_at_spheres() {
            search.visit_model_in_world(*instance, model);
            return false;
        }
        self.parts = Leaves::new(model.tree(), model.has_one_part().into(), search.end);
        true
    }

    #[inline(always)]
    fn finish_model(&mut self) {
        while let Some(index) = self.next_part() {
            self.part = index;
            self.finish_part();
        }
    }

    #[inline(always)]
    fn next_part(&mut self) -> Option<u32> {
        let Self { search, model, ray, parts, .. } = self;
        let ray = ray.as_ref().unwrap_or(&search.ray().line);
        match model.as_ref().and_then(|(_, model)| model.sparse().filter(|_| !model.has_one_part()))
        {
            Some(sparse) => parts.next_beside(sparse, ray, search),
            None => parts.next(ray, search),
        }
    }

    /// The trees above need more stack than the steps below, and do not need a cast.
    #[inline(never)]
    fn finish_part(&mut self) {
        let cast = &mut None;
        {
            let ray = &mut None;
            match &self.enter_part(ray) {
                Next::Cast(tree) => self.start_cast(tree, ray.as_ref(), cast),
                Next::HandOver
                    if cfg!(any(feature = "fast", feature = "deform", feature = "spheres")) =>
                {
                    self.hand_over();
                }
                Next::HandOver | Next::Skip => {}
            }
        }
        if let Some(cast) = cast {
            cast.finish(self);
        }
    }

    /// Puts the ray in the part's space in `local`, if that differs.
    #[inline(never)]
    fn enter_part(&self, local: &mut Option<LocalRay>) -> Next<'w> {
        let part = self.model.as_ref().and_then(|(_, model)| model.known_part(self.part));
        let Some(part) = part.filter(|part| part.is_found_on(self.search.layers())) else {
            return Next::Skip;
        };
        let ray = self.ray.as_ref().unwrap_or(&self.search.ray().line);
        let ray =
            part.transform_in_model().localize(ray, local).filter(|_| !part.is_ill_conditioned());
        match (part.mesh().geometry(), ray) {
            // Without an FPU, the sphere would cost more than it saves.
            (Geometry::Compact(_), Some(ray)) if FLOATS_ARE_CHEAP && !part.mesh().is_near(ray) => {
                Next::Skip
            }
            (Geometry::Compact(tree), Some(_)) => Next::Cast(tree),
            _ => Next::HandOver,
        }
    }

    #[inline(never)]
    fn start_cast(
        &self,
        tree: &compact::Tree<'w>,
        ray: Option<&LocalRay>,
        cast: &mut Option<Cast<'w>>,
    ) {
        let ray = ray.or(self.ray.as_ref()).unwrap_or(&self.search.ray().line);
        Cast::start(cast, tree, ray, [self.start(), self.end()]);
    }

    #[inline(never)]
    fn hand_over(&mut self) {
        if let Self { search, model: Some((instance, model)), ray, part, .. } = self {
            let ray = &AlignedRay::new(ray.as_ref().unwrap_or(&search.ray().line));
            search.visit_part(ray, Target::new(*instance, model, *part));
        }
    }
}

impl Intersections for Steps<'_, '_, '_, '_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.ray().start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.search.end
    }

    /// One step after the other, so that the stack never holds both.
    #[inline(always)]
    fn add(&mut self, id: u32, intersection: &Intersection, normal: Vec3A) {
        if let Some(normal) = &self.normal(&normal.into()) {
            self.add_candidate(id, intersection, normal);
        }
    }
}

impl Steps<'_, '_, '_, '_> {
    #[inline(never)]
    fn normal(&self, &normal: &Vec3) -> Option<Normal> {
        let (instance, model) = self.model.as_ref()?;
        Some(Normal::new(&Target::new(*instance, model, self.part), normal.into()))
    }

    #[inline(never)]
    fn add_candidate(&mut self, id: u32, intersection: &Intersection, normal: &Normal) {
        if let Self { search, model: Some((instance, model)), part, .. } = self {
            search.add(&Target::new(*instance, model, *part), id, intersection, normal);
        }
    }
}
