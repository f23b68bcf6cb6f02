//! The way down: from the scene to a model, to a part, to its mesh. Each is a job for a back end.

use super::Wish;
use super::descent::{Descent, Level};
use super::nearest::Nearest;
use crate::geometry::Transform;
use crate::kernel::Leaves;
use crate::kernel::wide::{Beam, BoxWalk, MeshWalk};
use crate::model::format::{File, mesh, pose};
use crate::model::{LoneMesh, Posed};
use crate::query::{Hit, Query, ray};
use crate::scene::{InstanceId, World};
use crate::simd::{Job, Lanes};

pub(super) struct InWorld<'a> {
    pub(super) world: &'a World<'a>,
    pub(super) wish: &'a Wish,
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

pub(super) struct InLoneMesh<'a> {
    pub(super) file: File<'a>,
    pub(super) mesh: &'a LoneMesh,
    pub(super) wish: Wish,
}

impl Job for &InLoneMesh<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let InLoneMesh { file, mesh, wish } = self;
        let triangles = Nearest::new(wish, wish.end);
        let walk =
            MeshWalk { tree: mesh.tree(*file)?, size: mesh.size, beam: wish.beam, triangles };
        let nearest = walk.run(lanes);
        nearest.hit(
            Hit { node: mesh.node, primitive: mesh.primitive, ..Hit::EMPTY },
            [Transform::IDENTITY; 2],
        )
    }
}

#[derive(Clone, Copy)]
pub(super) struct InModel<'a> {
    pub(super) instance: InstanceId,
    pub(super) model: &'a Posed<'a>,
    pub(super) wish: &'a Wish,
    pub(super) end: f32,
}

impl Job for &InModel<'_> {
    type Output = Option<Hit>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<Hit> {
        let model = self.model;
        let Some(beam) = self.wish.beam.within(model.to_world) else {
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
        let beam = beam.within(part.to_model()).filter(|_| !part.is_ill_conditioned());
        let (Some(beam), Some(tree)) = (beam, part.mesh().ordinary_tree()) else {
            return within.hand_over(index..index + 1);
        };
        let (size, triangles) = (part.mesh().get(mesh::MAGNITUDE), Nearest::new(wish, end));
        let nearest = MeshWalk { tree, size, beam, triangles }.run(lanes);
        nearest.hit(Hit::on(instance, &part), [part.to_model(), model.to_world])
    }
}
