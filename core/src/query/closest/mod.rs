//! The twin of [`ray`] for the commonest query: the closest hit, with no filter and no planes.
//!
//! It takes the same way down, but all of it in the kernel's instruction set, and it makes a hit
//! only of the best crossing of each mesh. Whatever is out of the ordinary, such as a skin or a
//! flattened part, it hands to [`ray`].
//!
//! Vectors are kept as `Vec3A`. A `Vec3` is stored in pieces, and to load it whole soon after that
//! stalls the processor.

mod descent;
mod levels;
mod nearest;

use self::levels::{InLoneMesh, InModel, InWorld};
use super::{Hit, Query, ray};
use crate::geometry::Ray;
use crate::kernel::Kernel;
use crate::kernel::wide::Beam;
use crate::model::Model;
use crate::scene::storage::Storage;
use crate::scene::{InstanceId, Instances, Scene, World};
use crate::simd::Backend;

/// The query is copied for the general path, so that only that branch needs it in memory.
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
