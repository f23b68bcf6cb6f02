//! The way down that every query takes: from a scene to its instances, to their parts, to the
//! geometry of each.
//!
//! At each step the query's shape is taken into the inner space. Where it cannot be, the boxes and
//! the vertices are moved out to the shape instead.

use core::borrow::Borrow;

use super::enlarged::Enlarged;
use super::scope::{Scope, Space, Target};
use crate::bvh::{BoxTest, Tree, traverse};
use crate::geometry::{Solid, Transform};
use crate::mesh::{Geometry, Surface, compact, fast};
use crate::model::Posed;
use crate::scene::{InstanceId, World};

/// A kind of query.
pub(super) trait Visitor<'w> {
    /// What it looks with, in one space.
    type Shape: Copy;
    /// The shape in the world, or a reference to it.
    type InWorld: Borrow<Self::Shape>;
    type BoxTest<'s>: BoxTest
    where
        Self::Shape: 's;

    /// Whether taking its shape into an inner space needs the transform's inverse.
    const INVERTS: bool;

    fn shape_in_world(&self) -> Self::InWorld;
    fn localize(shape: &Self::Shape, transform: Transform<'_>) -> Self::Shape;

    /// The test for the boxes of instances or parts.
    fn box_test<'s>(&self, shape: &'s Self::Shape) -> Self::BoxTest<'s>;
    /// The highest rank of a box that is still wanted. Negative once the query is over.
    fn limit(&self) -> f32;

    fn layers(&self) -> u32;
    /// Whether it takes every part for its bounding spheres.
    fn stops_at_spheres(&self) -> bool;

    /// Takes a part's bounding spheres, which are in the world.
    fn spheres(&mut self, target: Target<'_, 'w>);
    /// Takes a part that is a simple shape, which is in the world too.
    fn solid(&mut self, target: Target<'_, 'w>, solid: &Solid);
    /// Takes a part's triangles, which are in the space of `shape`.
    fn triangles(&mut self, shape: &Self::Shape, target: Target<'_, 'w>, surface: &Surface<'_>);

    /// The same for its lines or points, each of which is a triangle with repeated corners.
    fn thin(&mut self, shape: &Self::Shape, target: Target<'_, 'w>, surface: &Surface<'_>);

    /// As [`Self::triangles`], for a query that is quicker if it knows the layout.
    #[inline(always)]
    fn fast(&mut self, shape: &Self::Shape, target: Target<'_, 'w>, tree: fast::Tree<'w>) {
        self.triangles(shape, target, &tree.into());
    }

    #[inline(always)]
    fn compact(&mut self, shape: &Self::Shape, target: Target<'_, 'w>, tree: compact::Tree<'w>) {
        self.triangles(shape, target, &tree.into());
    }

    /// Does some work in a function of its own.
    #[inline(never)]
    fn out_of_line(&mut self, work: impl FnOnce(&mut Self)) {
        work(self);
    }
}

/// Runs a step in a function of its own, compiled for the visitor's instruction set.
macro_rules! out_of_line {
    ($visitor:expr, |$name:ident| $step:expr) => {
        $visitor.out_of_line(
            #[inline(always)]
            move |$name| $step,
        )
    };
}

impl<'w, V: Visitor<'w> + ?Sized> Descent<'w> for V {}

/// The steps of the way down, from the top. Every visitor has them.
pub(super) trait Descent<'w>: Visitor<'w> {
    #[inline(always)]
    fn visit(&mut self, scope: &Scope<'w>) {
        match *scope {
            Scope::World(ref world) => out_of_line!(self, |it| it.visit_world(world)),
            Scope::Model(instance, ref model) => self.visit_model(instance, model),
            Scope::Part(instance, ref model, index) => {
                self.visit_one_part(Target::new(instance, model, index));
            }
        }
    }

    #[inline(always)]
    fn visit_world(&mut self, world: &World<'w>) {
        let shape = self.shape_in_world();
        let shape = shape.borrow();
        let enter = |it: &mut Self, index| {
            out_of_line!(it, |it| {
                if let Some((instance, model)) = &world.instances.get(index, it.layers()) {
                    it.visit_model(*instance, model);
                }
            });
        };
        match world.tree {
            Some(tree) if self.stops_at_spheres() => {
                let tree = Enlarged::new(tree, Transform::IDENTITY, world.overhang);
                self.visit_leaves(shape, &tree, enter);
            }
            Some(tree) => self.visit_leaves(shape, &tree, enter),
            None => self.visit_in_turn(world.slots, enter),
        }
    }

    #[inline(always)]
    fn visit_model(&mut self, instance: InstanceId, model: &Posed<'w>) {
        if !self.can_enter(model) {
            return self.visit_model_in_world(instance, model);
        }
        let shape = self.shape_in(model);
        let first = || Target::new(instance, model, 0);
        match model.only_mesh() {
            // Its space is the model's.
            Some(tree) => self.fast(&shape, Target { space: Space::Model, ..first() }, tree),
            None if !cfg!(simd) => self.visit_parts(&shape, instance, model),
            // Copies, so that the first arm can keep the shape in registers.
            None if model.has_one_part() => self.visit_part(&{ shape }, first()),
            None => {
                let (shape, instance) = (&{ shape }, &{ instance });
                out_of_line!(self, |it| it.visit_parts(shape, *instance, model));
            }
        }
    }

    /// `shape` is in model space, here and in the next.
    #[inline(always)]
    fn visit_parts(&mut self, shape: &Self::Shape, instance: InstanceId, model: &Posed<'w>) {
        let enter =
            |it: &mut Self, index| it.visit_part(shape, Target::new(instance, model, index));
        match model.tree() {
            Some(tree) if !model.has_only_spheres() => {
                self.visit_tree_of_parts(shape, model, &tree, enter);
            }
            None if !cfg!(simd) && model.has_one_part() => enter(self, 0),
            _ => self.visit_model_in_world(instance, model),
        }
    }

    #[inline(always)]
    fn visit_part(&mut self, shape: &Self::Shape, target: Target<'_, 'w>) {
        // By reference, so that each field is loaded as it was stored.
        let target = &target;
        out_of_line!(self, |it| {
            it.route(shape, Target::new(target.instance, target.model, target.index));
        });
    }

    /// Hands over a part by the kind of its geometry.
    #[inline(always)]
    fn route(&mut self, shape: &Self::Shape, target: Target<'_, 'w>) {
        let Some(part) = target.part().filter(|it| it.is_found_on(self.layers())) else { return };
        if Self::INVERTS && part.is_ill_conditioned() {
            return self.visit_part_in_world(target);
        }
        if Self::INVERTS && part.transform_in_model().is_singular() {
            return self.visit_moved(shape, Target { space: Space::Model, ..target });
        }
        let shape = &Self::localize(shape, part.transform_in_model());
        match part.mesh().geometry() {
            Geometry::Fast(tree) => self.fast(shape, target, tree),
            Geometry::Compact(tree) => self.compact(shape, target, tree),
            Geometry::Deformed | Geometry::Spheres | Geometry::Thin | Geometry::Shape => {
                self.visit_moved(shape, target);
            }
        }
    }

    /// For geometry that a skin, morph targets or a transform must move to the shape.
    #[inline(always)]
    fn visit_moved(&mut self, shape: &Self::Shape, target: Target<'_, 'w>) {
        out_of_line!(self, |it| {
            let Some(part) = target.part().filter(|part| CAN_MOVE && part.is_found_on(it.layers()))
            else {
                return;
            };
            let transform = target.space.transform_of(&part);
            let has_triangles = match part.mesh().geometry() {
                Geometry::Fast(_) | Geometry::Compact(_) | Geometry::Deformed => true,
                Geometry::Spheres => false,
                Geometry::Shape if it.stops_at_spheres() => false,
                Geometry::Shape => {
                    return part.solid().iter().for_each(|solid| it.solid(target, solid));
                }
                Geometry::Thin => {
                    if let Some(surface) = part.surface() {
                        it.thin(shape, target, &surface.transformed(transform.as_ref()));
                    }
                    return;
                }
            };
            match part.surface().filter(|_| has_triangles && !it.stops_at_spheres()) {
                Some(surface) if cfg!(feature = "deform") => {
                    it.triangles(shape, target, &surface.transformed(transform.as_ref()));
                }
                None if cfg!(feature = "spheres") => it.spheres(target),
                Some(_) | None => {}
            }
        });
    }

    /// For a model whose transform is singular, and for spheres, which are round only in the world.
    #[inline(always)]
    fn visit_model_in_world(&mut self, instance: InstanceId, model: &Posed<'w>) {
        if !CAN_MOVE {
            return;
        }
        out_of_line!(self, |it| {
            let enter =
                |it: &mut Self, index| it.visit_part_in_world(Target::new(instance, model, index));
            let Some(tree) = model.tree() else {
                return it.visit_in_turn(model.part_count(), enter);
            };
            let has_spheres = it.stops_at_spheres() || model.has_only_spheres();
            let overhang = if has_spheres { model.pose().overhang() } else { 0.0 };
            let tree = Enlarged::new(tree, model.to_world, overhang);
            it.visit_tree_of_parts(it.shape_in_world().borrow(), model, &tree, enter);
        });
    }

    #[inline(always)]
    fn visit_part_in_world(&mut self, target: Target<'_, 'w>) {
        self.visit_moved(self.shape_in_world().borrow(), Target { space: Space::World, ..target });
    }

    /// For a part without the rest of its model.
    #[inline(always)]
    fn visit_one_part(&mut self, target: Target<'_, 'w>) {
        out_of_line!(self, |it| match it.can_enter(target.model) {
            true => it.visit_part(&it.shape_in(target.model), target),
            false => it.visit_part_in_world(target),
        });
    }

    /// Whether the shape can be taken into a model's space, and is of use there.
    #[inline(always)]
    fn can_enter(&self, model: &Posed<'w>) -> bool {
        !(self.stops_at_spheres() || (Self::INVERTS && model.to_world.is_singular()))
    }

    #[inline(always)]
    fn shape_in(&self, model: &Posed<'w>) -> Self::Shape {
        Self::localize(self.shape_in_world().borrow(), model.to_world)
    }

    /// Enters each part that it may want. Those of a sparse pose may have left their boxes.
    #[inline(always)]
    fn visit_tree_of_parts(
        &mut self,
        shape: &Self::Shape,
        model: &Posed<'w>,
        tree: &impl Tree,
        enter: impl Fn(&mut Self, u32),
    ) {
        let sparse = model.sparse();
        self.visit_leaves(shape, tree, |it, index| {
            if !sparse.is_some_and(|sparse| sparse.holds(index)) {
                enter(it, index);
            }
        });
        if let Some(sparse) = sparse {
            self.visit_in_turn(sparse.part_count(), |it, nth| {
                sparse.nth_part(nth).into_iter().for_each(|index| enter(it, index));
            });
        }
    }

    /// Enters each instance or part of a tree whose box it wants.
    #[inline(always)]
    fn visit_leaves(
        &mut self,
        shape: &Self::Shape,
        tree: &impl Tree,
        enter: impl Fn(&mut Self, u32),
    ) {
        traverse(tree, &self.box_test(shape), self.limit(), |index| {
            enter(self, index);
            self.limit()
        });
    }

    /// The same where there is no tree.
    #[inline(always)]
    fn visit_in_turn(&mut self, count: u32, enter: impl Fn(&mut Self, u32)) {
        for index in 0..count {
            if !self.limit().is_sign_negative() {
                enter(self, index);
            }
        }
    }
}

/// Without these features, nothing that would have to be moved to a shape is accepted.
pub(super) const CAN_MOVE: bool =
    cfg!(any(feature = "deform", feature = "spheres", feature = "lines"));
