//! The twin of [`ray`] for the commonest query: the closest hit, with no filter and no planes.
//!
//! It takes the same way down, but all of it in the kernel's instruction set, and it makes a hit
//! only of the best crossing of each mesh. Whatever is out of the ordinary, such as a skin or a
//! flattened part, it hands to [`ray`].
//!
//! Vectors are kept as `Vec3A`. A `Vec3` is stored in pieces, and to load it whole soon after that
//! stalls the processor.

use glam::{Vec3, Vec3A};

use super::{Hit, Query, ray};
use crate::geometry::{Crossing, Placement, Ray};
use crate::kernel::lanes::{Backend, Job, Lanes};
use crate::kernel::wide::{Beam, BoxWalk, MeshWalk};
use crate::kernel::{Kernel, Leaves, Range, Triangles};
use crate::model::format::{File, mesh, pose};
use crate::model::{LoneMesh, Model, Posed};
use crate::scene::storage::Storage;
use crate::scene::{InstanceId, Instances, Scene, World};

#[inline(always)]
pub(super) fn in_scene<S: Storage>(scene: &Scene<S>, query: &Query<'_>) -> Option<Hit> {
    match Wish::of(query) {
        Some((backend, wish)) if scene.has_one_slot() => {
            let (instance, model) = &scene.get(0, wish.layers)?;
            search_model(
                backend,
                &InModel { instance: *instance, model, wish: &wish, end: wish.end },
            )
        }
        Some((backend, wish)) => search_world(backend, &scene.world(), &wish),
        None => ray::closest_in_world(&scene.world(), &{ *query }),
    }
}

/// For a model at rest, with no scene and no transform.
#[inline(always)]
pub(super) fn in_model<B: AsRef<[u8]>>(model: &Model<B>, query: &Query<'_>) -> Option<Hit> {
    match (Wish::of(query), &model.lone) {
        (Some((backend, wish)), Some(mesh)) => {
            search_mesh(backend, &InLoneMesh { file: model.file(), mesh, wish })
        }
        (Some((backend, wish)), None) => {
            let (instance, model) = (InstanceId::NONE, &model.at_rest());
            search_model(backend, &InModel { instance, model, wish: &wish, end: wish.end })
        }
        (None, _) => ray::closest_in_model(&model.at_rest(), &{ *query }),
    }
}

// These are not generic, so the kernels are compiled here, and not in the caller's crate.
#[inline(never)]
fn search_world(backend: Backend, world: &World<'_>, wish: &Wish) -> Option<Hit> {
    backend.run(InWorld { world, wish })
}

#[inline(never)]
fn search_model(backend: Backend, job: &InModel<'_>) -> Option<Hit> {
    backend.run(job)
}

#[inline(never)]
fn search_mesh(backend: Backend, job: &InLoneMesh<'_>) -> Option<Hit> {
    backend.run(job)
}

/// What is left of a query of this kind.
struct Wish {
    beam: Beam,
    start: f32,
    end: f32,
    layers: u32,
    cull_back: bool,
}

impl Wish {
    #[inline(always)]
    fn of(Query { shape: ray, rules }: &Query<'_>) -> Option<(Backend, Self)> {
        let plain = rules.filter.is_none() && rules.planes.is_empty() && !rules.spheres;
        let backend = rules.kernel.unwrap_or_else(Kernel::best).backend().filter(|_| plain)?;
        let (beam, start, end) = (Beam::new(&ray.line), ray.start, ray.finite_end());
        Some((backend, Self { beam, start, end, layers: rules.layers, cull_back: rules.cull_back }))
    }

    #[inline(always)]
    fn ray(&self, end: f32) -> Ray {
        Ray { line: self.beam.line(), start: self.start, end }
    }
}

struct InWorld<'a> {
    world: &'a World<'a>,
    wish: &'a Wish,
}

impl Job for InWorld<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let (World { tree, bounds, slots, .. }, &Wish { beam, start, end, .. }) =
            (self.world, self.wish);
        let leaves = &mut Descent { lanes, level: &self, start, end, best: None };
        match *tree {
            Some(tree) => BoxWalk { tree, bounds, beam, leaves }.run(lanes),
            None => (0..*slots).for_each(|index| leaves.visit(index)),
        }
        leaves.best
    }
}

impl Level for InWorld<'_> {
    #[inline(always)]
    fn enter(&self, lanes: impl Lanes, index: u32, end: f32) -> Option<Hit> {
        let Some((instance, model)) = &self.world.instances.get(index, self.wish.layers) else {
            return None;
        };
        lanes.apart(&InModel { instance: *instance, model, wish: self.wish, end })
    }
}

struct InLoneMesh<'a> {
    file: File<'a>,
    mesh: &'a LoneMesh,
    wish: Wish,
}

impl Job for &InLoneMesh<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let InLoneMesh { file, mesh, wish } = self;
        let triangles = Nearest { wish, end: wish.end, best: None };
        let walk =
            MeshWalk { tree: mesh.tree(*file)?, size: mesh.size, beam: wish.beam, triangles };
        let nearest = walk.run(lanes);
        nearest.hit(
            Hit { node: mesh.node, primitive: mesh.primitive, ..Hit::EMPTY },
            [Placement::IDENTITY; 2],
        )
    }
}

#[derive(Clone, Copy)]
struct InModel<'a> {
    instance: InstanceId,
    model: &'a Posed<'a>,
    wish: &'a Wish,
    end: f32,
}

impl Job for &InModel<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let model = self.model;
        let Some(beam) = self.wish.beam.within(model.placement) else {
            return self.hand_over(0..model.part_count());
        };
        if model.part_count() == 1 {
            InPart { within: *self, beam, index: 0 }.run(lanes)
        } else if model.has_only_spheres() {
            self.hand_over(0..model.part_count())
        } else {
            lanes.apart(AmongParts { within: InModel { model: &{ *model }, ..*self }, beam })
        }
    }
}

impl InModel<'_> {
    /// It copies the model, so that only this branch needs that in memory.
    #[inline(always)]
    fn hand_over(self, parts: core::ops::Range<u32>) -> Option<Hit> {
        #[inline(never)]
        fn search(within: InModel<'_>, parts: core::ops::Range<u32>) -> Option<Hit> {
            let InModel { instance, model, wish, end } = within;
            let (mut query, mut best) = (Query::new(wish.ray(end)), None);
            query.rules.cull_back = wish.cull_back;
            for part in parts.filter_map(|index| model.part(index)) {
                ray::search_part(instance, &part, &query, &mut best);
            }
            best
        }
        search(InModel { model: &{ *self.model }, ..self }, parts)
    }
}

/// `beam` is in model space.
struct AmongParts<'a> {
    within: InModel<'a>,
    beam: Beam,
}

impl Job for AmongParts<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let InModel { model, wish, end, .. } = self.within;
        let (tree, bounds) = (model.tree()?, &model.get(pose::BOUNDS));
        let leaves = &mut Descent { lanes, level: &self, start: wish.start, end, best: None };
        BoxWalk { tree, bounds, beam: self.beam, leaves }.run(lanes);
        leaves.best
    }
}

impl Level for AmongParts<'_> {
    #[inline(always)]
    fn enter(&self, lanes: impl Lanes, index: u32, end: f32) -> Option<Hit> {
        lanes.apart(InPart { within: InModel { end, ..self.within }, beam: self.beam, index })
    }
}

/// `beam` is in model space.
struct InPart<'a> {
    within: InModel<'a>,
    beam: Beam,
    index: u32,
}

impl Job for InPart<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let Self { within: within @ InModel { instance, model, wish, end }, beam, index } = self;
        let part = model.part(index)?;
        let beam = beam.within(part.placement()).filter(|_| !part.is_nearly_flat());
        let (Some(beam), Some(tree)) = (beam, part.mesh().ordinary_tree()) else {
            return within.hand_over(index..index + 1);
        };
        let (size, triangles) =
            (part.mesh().get(mesh::MAGNITUDE), Nearest { wish, end, best: None });
        let nearest = MeshWalk { tree, size, beam, triangles }.run(lanes);
        nearest.hit(Hit::on(instance, &part), [part.placement(), model.placement])
    }
}

/// The instances of a scene, or the parts of a model.
trait Level {
    /// The closest hit on one of them, up to `end`.
    fn enter(&self, lanes: impl Lanes, index: u32, end: f32) -> Option<Hit>;
}

/// Enters each leaf that a walk finds, and keeps the best hit.
struct Descent<'a, L, V> {
    lanes: L,
    level: &'a V,
    start: f32,
    end: f32,
    best: Option<Hit>,
}

impl<L, V> Range for Descent<'_, L, V> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.end
    }
}

impl<L: Lanes, V: Level> Leaves for Descent<'_, L, V> {
    #[inline(always)]
    fn visit(&mut self, index: u32) {
        if let Some(hit) = &self.level.enter(self.lanes, index, self.end)
            && self.best.as_ref().is_none_or(|best| hit.order() < best.order())
        {
            (self.end, self.best) = (hit.distance, Some(*hit));
        }
    }
}

/// The best triangle of one mesh so far, which is at `end`.
struct Nearest<'a> {
    wish: &'a Wish,
    end: f32,
    best: Option<Find>,
}

struct Find {
    id: u32,
    front: bool,
    weights: Vec3A,
    normal: Vec3A,
}

impl Nearest<'_> {
    /// Completes a hit that says what the mesh is. The placements lead from that to the world.
    #[inline(always)]
    fn hit(self, on: Hit, [inner, outer]: [Placement<'_>; 2]) -> Option<Hit> {
        let Find { id, front, weights, normal } = self.best?;
        let crossing = Crossing { distance: self.end, weights: weights.into(), front };
        let normal = outer.carry_normal(inner.carry_normal(normal.into()));
        Some(on.crossing(&self.wish.ray(self.end), id, &crossing, normal))
    }
}

impl Range for Nearest<'_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.wish.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.end
    }
}

impl Triangles for Nearest<'_> {
    #[inline(always)]
    fn offer(&mut self, id: u32, Crossing { distance, weights, front }: Crossing, normal: Vec3) {
        let wins = distance < self.end || self.best.as_ref().is_none_or(|best| id < best.id);
        if wins && (!self.wish.cull_back || front) {
            self.end = distance;
            self.best = Some(Find { id, front, weights: weights.into(), normal: normal.into() });
        }
    }
}
