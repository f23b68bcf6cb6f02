//! From a scene down to its parts, for every query but the exact ray.

use crate::bvh::{ChildSlot, Flow, Order, Probe, walk_boxes, wide};
use crate::geometry::Aabb;
use crate::model::{Part, Posed};
use crate::scene::{InstanceId, World};

/// A query that visits the parts whose boxes it wants.
pub(super) trait Sweep<'w>: Sized {
    /// What the query needs in order to judge the boxes of one space.
    type Frame;

    /// The frame of a model's space.
    fn frame(&self, model: &Posed<'w>) -> Self::Frame;
    /// As [`Probe::rank`], for a box that is not empty.
    fn rank(&self, frame: &Self::Frame, bounds: &Aabb) -> Option<f32>;
    fn visit(&mut self, frame: &Self::Frame, instance: InstanceId, part: &Part<'w>) -> Flow;

    /// As [`Probe::order`].
    fn order(&self, _frame: &Self::Frame, _node: wide::Node<'_>) -> Option<Order> {
        None
    }

    /// `frame` is that of the world.
    fn sweep_world(&mut self, world: &World<'w>, frame: &Self::Frame, layers: u32) {
        let instances = world.instances;
        let enter = |sweep: &mut Self, index| {
            let instance = instances.get(index, layers);
            instance.map_or(Flow::Continue, |(id, model)| sweep.sweep_model(id, &model))
        };
        match world.tree {
            Some(tree) => drop(walk_boxes(&tree, &mut Level { sweep: self, frame, enter })),
            None => drop((0..world.slots).any(|index| enter(self, index) == Flow::Stop)),
        }
    }

    fn sweep_model(&mut self, instance: InstanceId, model: &Posed<'w>) -> Flow {
        let frame = &self.frame(model);
        let enter = |sweep: &mut Self, index| {
            model.part(index).map_or(Flow::Continue, |part| sweep.visit(frame, instance, &part))
        };
        let mut level = Level { sweep: self, frame, enter };
        match model.tree() {
            Some(tree) => walk_boxes(&tree, &mut level),
            None => {
                let wanted = model.part(0).and_then(|only| level.rank(&only.bounds_in_model()));
                wanted.map_or(Flow::Continue, |_| enter(self, 0))
            }
        }
    }
}

struct Level<'a, S, Frame, Enter> {
    sweep: &'a mut S,
    frame: &'a Frame,
    enter: Enter,
}

impl<'w, S: Sweep<'w>, Enter: Fn(&mut S, u32) -> Flow> Probe for Level<'_, S, S::Frame, Enter> {
    #[inline]
    fn rank(&self, bounds: &Aabb) -> Option<f32> {
        if bounds.is_empty() { None } else { self.sweep.rank(self.frame, bounds) }
    }

    #[inline]
    fn order(&self, node: wide::Node<'_>) -> Option<Order> {
        self.sweep.order(self.frame, node)
    }

    #[inline]
    fn leaf(&mut self, _: ChildSlot, index: u32) -> Flow {
        (self.enter)(self.sweep, index)
    }
}
