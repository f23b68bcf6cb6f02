//! The way down that every query takes: from a scene to its instances, to their parts, to the
//! geometry of each.
//!
//! At each step the query's shape is taken into the inner space. Where it cannot be, the boxes and
//! the vertices are moved out to the shape instead.

use super::enlarged::Enlarged;
use super::scope::{Scope, Space, Target};
use crate::bvh::{BoxTest, Tree, traverse};
use crate::geometry::Transform;
use crate::mesh::{Geometry, Surface, compact, fast};
use crate::model::Posed;
use crate::scene::{InstanceId, World};

/// A kind of query.
pub(super) trait Visitor<'w> {
    /// What it looks with, in one space.
    type Shape: Copy;
    type BoxTest<'s>: BoxTest
    where
        Self::Shape: 's;

    /// Whether taking its shape into an inner space needs the transform's inverse.
    const INVERTS: bool;

    fn shape_in_world(&self) -> Self::Shape;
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
    /// Takes a part's triangles, which are in the space of `shape`.
    fn triangles(&mut self, shape: Self::Shape, target: Target<'_, 'w>, surface: &Surface<'_>);

    /// The same, for a query that is quicker if it knows the layout.
    #[inline(always)]
    fn fast(&mut self, shape: Self::Shape, target: Target<'_, 'w>, tree: fast::Tree<'w>) {
        self.triangles(shape, target, &tree.into());
    }

    #[inline(always)]
    fn compact(&mut self, shape: Self::Shape, target: Target<'_, 'w>, tree: compact::Tree<'w>) {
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
    ($visitor:ident, $step:expr) => {
        $visitor.out_of_line(
            #[inline(always)]
            move |$visitor| $step,
        )
    };
}

#[inline(always)]
pub(super) fn visit<'w, V: Visitor<'w> + ?Sized>(visitor: &mut V, scope: &Scope<'w>) {
    match *scope {
        Scope::World(ref world) => out_of_line!(visitor, visit_world(visitor, world)),
        Scope::Model(instance, ref model) => visit_model(visitor, instance, model),
        Scope::Part(instance, ref model, index) => {
            out_of_line!(visitor, visit_lone_part(visitor, instance, model, index));
        }
    }
}

#[inline(always)]
pub(super) fn visit_world<'w, V: Visitor<'w> + ?Sized>(visitor: &mut V, world: &World<'w>) {
    let shape = &visitor.shape_in_world();
    let enter = |visitor: &mut V, index| {
        out_of_line!(visitor, {
            if let Some((instance, model)) = &world.instances.get(index, visitor.layers()) {
                visit_model(visitor, *instance, model);
            }
        });
    };
    match world.tree {
        Some(tree) if visitor.stops_at_spheres() => {
            let tree = Enlarged::new(tree, Transform::IDENTITY, world.overhang);
            visit_leaves(visitor, shape, &tree, enter);
        }
        Some(tree) => visit_leaves(visitor, shape, &tree, enter),
        None => (0..world.slots).for_each(|index| {
            if !visitor.limit().is_sign_negative() {
                enter(visitor, index);
            }
        }),
    }
}

#[inline(always)]
fn visit_model<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    instance: InstanceId,
    model: &Posed<'w>,
) {
    let Some(shape) = shape_in_model(visitor, model) else {
        return visit_model_in_world(visitor, instance, model);
    };
    match model.only_mesh() {
        Some(tree) => visitor.fast(
            shape,
            Target { space: Space::Model, ..Target::new(instance, model, 0) },
            tree,
        ),
        None if model.has_one_part() => {
            visit_part(visitor, &{ shape }, Target::new(instance, model, 0))
        }
        None => out_of_line!(visitor, visit_parts(visitor, &shape, instance, model)),
    }
}

#[inline(always)]
pub(super) fn visit_lone_part<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    instance: InstanceId,
    model: &Posed<'w>,
    index: u32,
) {
    let target = Target::new(instance, model, index);
    match shape_in_model(visitor, model) {
        Some(shape) => visit_part(visitor, &shape, target),
        None => visit_in_world(visitor, target),
    }
}

/// The shape in a model's space, if it can be taken there and there is a point in that.
#[inline(always)]
fn shape_in_model<'w, V: Visitor<'w> + ?Sized>(visitor: &V, model: &Posed<'w>) -> Option<V::Shape> {
    if visitor.stops_at_spheres() || (V::INVERTS && model.to_world.is_singular()) {
        return None;
    }
    Some(V::localize(&visitor.shape_in_world(), model.to_world))
}

/// `shape` is in model space.
#[inline(always)]
fn visit_parts<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    shape: &V::Shape,
    instance: InstanceId,
    model: &Posed<'w>,
) {
    match model.tree() {
        Some(tree) if !model.has_only_spheres() => {
            visit_leaves(
                visitor,
                shape,
                &tree,
                #[inline(always)]
                |visitor, index| {
                    visit_part(visitor, shape, Target::new(instance, model, index));
                },
            );
        }
        _ => visit_model_in_world(visitor, instance, model),
    }
}

/// For a model whose transform is singular, and for spheres, which are round only in the world.
#[inline(always)]
pub(super) fn visit_model_in_world<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    instance: InstanceId,
    model: &Posed<'w>,
) {
    if !cfg!(any(feature = "deform", feature = "spheres")) {
        return;
    }
    out_of_line!(visitor, {
        let enter =
            |visitor: &mut V, index| visit_in_world(visitor, Target::new(instance, model, index));
        let Some(tree) = model.tree() else {
            return (0..model.part_count()).for_each(|index| enter(visitor, index));
        };
        let has_spheres = visitor.stops_at_spheres() || model.has_only_spheres();
        let tree = Enlarged::new(
            tree,
            model.to_world,
            if has_spheres { model.pose().overhang() } else { 0.0 },
        );
        visit_leaves(visitor, &visitor.shape_in_world(), &tree, enter);
    });
}

/// `shape` is in model space.
#[inline(always)]
pub(super) fn visit_part<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    shape: &V::Shape,
    target: Target<'_, 'w>,
) {
    out_of_line!(visitor, route(visitor, *shape, target));
}

/// Hands a part to the visitor by the kind of its geometry.
#[inline(always)]
fn route<'w, V: Visitor<'w> + ?Sized>(visitor: &mut V, shape: V::Shape, target: Target<'_, 'w>) {
    let Some(part) = target.part() else { return };
    if V::INVERTS && part.is_ill_conditioned() {
        return visit_in_world(visitor, target);
    }
    if V::INVERTS && part.transform_in_model().is_singular() {
        return visit_moved(visitor, shape, Target { space: Space::Model, ..target });
    }
    let shape = V::localize(&shape, part.transform_in_model());
    match part.mesh().geometry() {
        Geometry::Fast(tree) => visitor.fast(shape, target, tree),
        Geometry::Compact(tree) => visitor.compact(shape, target, tree),
        Geometry::Deformed | Geometry::Spheres => visit_moved(visitor, shape, target),
    }
}

#[inline(always)]
fn visit_in_world<'w, V: Visitor<'w> + ?Sized>(visitor: &mut V, target: Target<'_, 'w>) {
    visit_moved(visitor, visitor.shape_in_world(), Target { space: Space::World, ..target });
}

/// For geometry that a skin, morph targets or a transform must move to the shape.
#[inline(always)]
fn visit_moved<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    shape: V::Shape,
    target: Target<'_, 'w>,
) {
    if !cfg!(any(feature = "deform", feature = "spheres")) {
        return;
    }
    out_of_line!(visitor, {
        let Some(part) = target.part() else { return };
        let transform = target.space.transform_of(&part);
        match part.surface().filter(|_| !visitor.stops_at_spheres()) {
            Some(surface) if cfg!(feature = "deform") => {
                visitor.triangles(shape, target, &surface.transformed(transform.as_ref()));
            }
            None if cfg!(feature = "spheres") => visitor.spheres(target),
            _ => {}
        }
    });
}

/// Enters each instance or part of a tree whose box the visitor wants.
#[inline(always)]
fn visit_leaves<'w, V: Visitor<'w> + ?Sized>(
    visitor: &mut V,
    shape: &V::Shape,
    tree: &impl Tree,
    enter: impl Fn(&mut V, u32),
) {
    traverse(
        tree,
        &visitor.box_test(shape),
        visitor.limit(),
        #[inline(always)]
        |index| {
            enter(visitor, index);
            visitor.limit()
        },
    );
}
