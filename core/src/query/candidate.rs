//! What a ray has met, on its way to the rules and the collector.
//!
//! Most of a hit's cost is in its normal and in writing it out. So a candidate becomes a hit only
//! when a filter or the caller asks for it. But on a small stack there is no room for both forms,
//! and a candidate is a hit from the start.

use glam::Vec3;

use super::hit::{Contact, Hit};
use super::scope::Target;
use crate::geometry::float::normalize;
use crate::geometry::{Intersection, Ray};

/// Stands in for the index of a triangle.
pub(super) const SPHERE: u32 = u32::MAX;

#[cfg(not(small_stack))]
pub(super) use deferred::{Candidate, Normal};
#[cfg(small_stack)]
pub(super) use eager::{Candidate, Normal};

/// From the target's space to the world, if there is a direction to it.
#[inline(always)]
fn unit_normal(target: &Target<'_, '_>, normal: Vec3) -> Option<Vec3> {
    normalize(target.space.normal_in_world(target.model, target.index, normal))
}

#[inline(always)]
fn hit(
    target: &Target<'_, '_>,
    ray: &Ray,
    id: u32,
    intersection: &Intersection,
    normal: Option<Vec3>,
) -> Hit {
    /// Rounding to the compact grid can leave a triangle with no area, and so no normal.
    #[cold]
    #[inline]
    fn facing(ray: &Ray, front: bool) -> Vec3 {
        if front { -ray.direction() } else { ray.direction() }
    }
    let &Intersection { distance, weights: barycentric, front } = intersection;
    let (triangle, point) = ((id != SPHERE).then_some(id), ray.at(distance));
    let normal = normal.unwrap_or_else(|| facing(ray, front));
    Hit::new(target, Contact { triangle, distance, point, normal, barycentric, front })
}

#[cfg(not(small_stack))]
mod deferred {
    use glam::Vec3A;

    use super::{Hit, Intersection, Ray, Target, hit, unit_normal};
    use crate::model::Posed;
    use crate::query::scope::{Scope, Space};
    use crate::scene::InstanceId;

    /// In the target's space, at any length.
    pub(crate) struct Normal(Vec3A);

    impl Normal {
        #[inline(always)]
        pub(crate) fn new(_: &Target<'_, '_>, normal: Vec3A) -> Self {
            Self(normal)
        }
    }

    /// What is stored in pieces and loaded at once stalls the processor. So its vectors are stored
    /// whole, and its ids are kept apart, or the compiler would load them together.
    #[derive(Clone, Copy)]
    #[repr(C)]
    pub(crate) struct Candidate {
        instance: InstanceId,
        front: bool,
        part: u32,
        space: Space,
        id: u32,
        distance: f32,
        weights: Vec3A,
        normal: Vec3A,
    }

    impl Candidate {
        #[inline(always)]
        pub(crate) fn new(
            &Target { instance, index: part, space, .. }: &Target<'_, '_>,
            _: &Ray,
            id: u32,
            &Intersection { distance, weights, front }: &Intersection,
            &Normal(normal): &Normal,
        ) -> Self {
            Self { instance, part, id, distance, front, space, weights: weights.into(), normal }
        }

        #[inline(always)]
        pub(crate) fn distance(&self) -> f32 {
            self.distance
        }

        /// As [`Hit::order`].
        #[inline(always)]
        pub(crate) fn order(&self) -> impl Ord {
            (self.distance.to_bits(), self.instance.index, self.part, self.id)
        }

        #[inline(always)]
        pub(crate) fn into_hit(self, scope: &Scope<'_>, ray: &Ray) -> Option<Hit> {
            Some(match scope {
                Scope::World(world) => {
                    self.hit(&world.instances.get(self.instance.index, !0)?.1, ray)
                }
                Scope::Model(_, model) | Scope::Part(_, model, _) => self.hit(model, ray),
            })
        }

        #[inline(always)]
        pub(crate) fn with_hit<T>(
            &self,
            model: &Posed<'_>,
            ray: &Ray,
            then: impl FnOnce(&Hit) -> T,
        ) -> T {
            /// It takes a copy, so that only this path needs the candidate in memory. Inlined, it
            /// makes a filter a little quicker, and every pick without one slower.
            #[inline(never)]
            fn call<T>(
                it: Candidate,
                model: &Posed<'_>,
                ray: &Ray,
                then: impl FnOnce(&Hit) -> T,
            ) -> T {
                then(&it.hit(model, ray))
            }
            call(*self, model, ray, then)
        }

        #[inline(always)]
        fn hit(&self, model: &Posed<'_>, ray: &Ray) -> Hit {
            let &Self { instance, part: index, id, distance, front, space, weights, normal } = self;
            let target = &Target { instance, model, index, space };
            let intersection = &Intersection { distance, weights: weights.into(), front };
            hit(target, ray, id, intersection, unit_normal(target, normal.into()))
        }
    }
}

#[cfg(small_stack)]
mod eager {
    use glam::{Vec3, Vec3A};

    use super::{Hit, Intersection, Ray, Target, hit, unit_normal};
    use crate::model::Posed;
    use crate::query::scope::Scope;

    /// In the world, of unit length.
    pub(crate) struct Normal(Option<Vec3>);

    impl Normal {
        #[inline(always)]
        pub(crate) fn new(target: &Target<'_, '_>, normal: Vec3A) -> Self {
            Self(unit_normal(target, normal.into()))
        }
    }

    #[derive(Clone, Copy)]
    pub(crate) struct Candidate(Hit);

    impl Candidate {
        #[inline(always)]
        pub(crate) fn new(
            target: &Target<'_, '_>,
            ray: &Ray,
            id: u32,
            intersection: &Intersection,
            normal: &Normal,
        ) -> Self {
            Self(hit(target, ray, id, intersection, normal.0))
        }

        #[inline(always)]
        pub(crate) fn distance(&self) -> f32 {
            self.0.distance
        }

        #[inline(always)]
        pub(crate) fn order(&self) -> impl Ord {
            self.0.order()
        }

        /// Field by field, which is quicker than the runtime's `memcpy`.
        #[inline(always)]
        pub(crate) fn into_hit(self, _: &Scope<'_>, _: &Ray) -> Option<Hit> {
            Some(Hit { offset: 0.0, ..self.0 })
        }

        #[inline(always)]
        pub(crate) fn with_hit<T>(
            &self,
            _: &Posed<'_>,
            _: &Ray,
            then: impl FnOnce(&Hit) -> T,
        ) -> T {
            then(&self.0)
        }
    }
}
