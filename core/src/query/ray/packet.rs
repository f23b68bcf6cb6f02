//! The closest hits of rays that may be coherent.

use core::cell::Cell;

use glam::Vec3A;

use crate::geometry::{AlignedRay, Intersection, Ray};
use crate::kernel::{Intersections, PACKET, Packet, PacketIntersections};
use crate::query::candidate::{Candidate, Normal};
use crate::query::collector::{Closest, Collector};
use crate::query::hit::Hit;
use crate::query::scope::{Scope, Space, Target};
use crate::simd::{Backend, Job, Lanes};

/// Writes the hits, in places that hold `None`. It gives up at once unless the scope is one mesh and
/// the rays run close together.
#[inline(never)]
pub(in crate::query) fn closest_together(
    scope: &Scope<'_>,
    rays: &[Ray; PACKET],
    hits: &mut [Option<Hit>; PACKET],
) -> Option<()> {
    cfg!(simd).then(|| Backend::run_on_best(PacketCast { scope, rays, hits }))?
}

struct PacketCast<'a> {
    scope: &'a Scope<'a>,
    rays: &'a [Ray; PACKET],
    hits: &'a mut [Option<Hit>; PACKET],
}

impl Job for PacketCast<'_> {
    type Output = Option<()>;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Option<()> {
        let Self { scope, rays, hits } = self;
        let Scope::Model(instance, model) = scope else { return None };
        let tree = model.only_mesh().filter(|_| !model.to_world.is_singular())?;
        let localized;
        let local = if model.to_world.is_identity() {
            rays
        } else {
            let line = |ray: Ray| AlignedRay::new(&ray.line).localized(model.to_world).packed();
            localized = rays.map(|ray| Ray { line: line(ray), ..ray });
            // One that has overflowed would spoil the frustum for the others.
            let is_finite = |ray: &Ray| ray.origin().is_finite() && ray.direction().is_finite();
            localized.iter().all(is_finite).then_some(&localized)?
        };
        let packet = Packet::new(lanes, tree, local)?;
        if packet.is_near() {
            let target = Target { space: Space::Model, ..Target::new(*instance, model, 0) };
            let found = &mut ClosestHits { target, rays, closest: Default::default() };
            packet.intersect(found);
            for ((hit, closest), ray) in hits.iter_mut().zip(&found.closest).zip(rays) {
                *hit = closest.finish(scope, ray);
            }
        }
        Some(())
    }
}

struct ClosestHits<'a> {
    target: Target<'a, 'a>,
    rays: &'a [Ray; PACKET],
    closest: [Closest; PACKET],
}

impl PacketIntersections for ClosestHits<'_> {
    #[inline(always)]
    fn of<'a>(&'a mut self, nth: usize, end: &'a Cell<f32>) -> impl Intersections + 'a {
        let (ray, closest) = (&self.rays[nth % PACKET], &mut self.closest[nth % PACKET]);
        OfRay { target: &self.target, ray, end, closest }
    }
}

struct OfRay<'a, 'w> {
    target: &'a Target<'w, 'w>,
    ray: &'a Ray,
    end: &'a Cell<f32>,
    closest: &'a mut Closest,
}

impl Intersections for OfRay<'_, '_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.ray.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.end.get()
    }

    #[inline(always)]
    fn add(&mut self, id: u32, intersection: &Intersection, normal: Vec3A) {
        let Self { target, ray, .. } = *self;
        let candidate = Candidate::new(target, ray, id, intersection, &Normal::new(target, normal));
        if let Some(end) = self.closest.add(&candidate, target.model, ray) {
            self.end.set(end);
        }
    }
}
