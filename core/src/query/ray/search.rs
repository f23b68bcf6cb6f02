//! A ray query in progress: the visitor that takes it to a kernel, and its hits to a collector.

use glam::{Vec3, Vec3A};

use crate::geometry::float::{ROUNDING, magnitude};
use crate::geometry::{AlignedRay, Intersection, Ray, Solid, Sphere, Transform};
use crate::kernel::{Intersections, RayKernel};
use crate::mesh::{Surface, compact, fast};
use crate::model::Part;
use crate::query::candidate::{Candidate, Normal, SPHERE};
use crate::query::collector::Collector;
use crate::query::options::Query;
use crate::query::scope::{Space, Target};
use crate::query::traverse::Visitor;

pub(super) struct Search<'a, K, C: ?Sized> {
    pub(super) kernel: K,
    /// Its ray has been clipped.
    pub(super) query: &'a Query<'a>,
    /// It comes nearer as hits are found, and is negative once the search is over.
    pub(super) end: f32,
    pub(super) collector: C,
}

impl<'a, K, C: Collector + ?Sized> Search<'a, K, C> {
    #[inline(always)]
    pub(super) fn ray(&self) -> &'a Ray {
        &self.query.shape
    }

    /// Where every candidate ends: with the rules, and then with the collector.
    #[inline(always)]
    pub(super) fn add(
        &mut self,
        target: &Target<'_, '_>,
        id: u32,
        intersection: &Intersection,
        normal: &Normal,
    ) {
        let Query { shape: ray, rules } = self.query;
        let candidate = Candidate::new(target, ray, id, intersection, normal);
        if (intersection.front || !rules.cull_back)
            && rules.filter.is_none_or(|filter| candidate.with_hit(target.model, ray, filter))
            && let Some(end) = self.collector.add(&candidate, target.model, ray)
        {
            self.end = end;
        }
    }

    /// Adds the nearest of a part's spheres.
    #[inline(never)]
    fn add_spheres(&mut self, target: Target<'_, '_>) {
        let Some(part) = &target.part() else { return };
        let ray = &Ray { end: self.end, ..*self.ray() };
        if let Some((distance, center)) = nearest_sphere(part, ray) {
            self.add_in_world(target, distance, ray.at(distance) - center);
        }
    }

    #[inline(never)]
    fn add_solid(&mut self, target: Target<'_, '_>, solid: &Solid) {
        let ray = &Ray { end: self.end, ..*self.ray() };
        if let Some(distance) = solid.intersect(ray) {
            let normal = solid.normal_at(ray.at(distance));
            self.add_in_world(target, distance, normal.unwrap_or_default());
        }
    }

    /// Adds the front of something that is no triangle. Its normal has any length.
    #[inline(always)]
    fn add_in_world(&mut self, target: Target<'_, '_>, distance: f32, normal: Vec3) {
        let intersection = Intersection { distance, weights: Vec3::ZERO, front: true };
        let target = Target { space: Space::World, ..target };
        self.add(&target, SPHERE, &intersection, &Normal::new(&target, normal.into()));
    }
}

/// The distance to the first of a part's spheres that a ray hits, and its centre.
#[cfg_attr(simd, inline(never))]
fn nearest_sphere(part: &Part<'_>, ray: &Ray) -> Option<(f32, Vec3)> {
    let margin = ROUNDING * magnitude(ray.origin());
    let mut nearest: Option<(f32, Vec3)> = None;
    part.placed_spheres().for_each_near(ray, |Sphere { center, radius }| {
        let padded = Sphere { center, radius: radius + margin + ROUNDING * magnitude(center) };
        if let Some(distance) = padded.intersect(ray)
            && nearest.is_none_or(|(least, _)| distance.to_bits() < least.to_bits())
        {
            nearest = Some((distance, center));
        }
    });
    nearest.filter(|_| !part.has_vanished())
}

impl<'w, K: RayKernel, C: Collector + ?Sized> Visitor<'w> for Search<'_, K, C> {
    type Shape = AlignedRay;
    type InWorld = AlignedRay;
    type BoxTest<'s> = K::ConeTest;

    const INVERTS: bool = true;

    #[inline(always)]
    fn shape_in_world(&self) -> AlignedRay {
        AlignedRay::load(&self.ray().line)
    }

    #[inline(always)]
    fn localize(ray: &AlignedRay, transform: Transform<'_>) -> AlignedRay {
        ray.localized(transform)
    }

    #[inline(always)]
    fn box_test(&self, ray: &AlignedRay) -> K::ConeTest {
        self.kernel.cone_test(ray, self.ray().start)
    }

    #[inline(always)]
    fn limit(&self) -> f32 {
        self.end
    }

    #[inline(always)]
    fn layers(&self) -> u32 {
        self.query.rules.layers
    }

    #[inline(always)]
    fn stops_at_spheres(&self) -> bool {
        cfg!(feature = "spheres") && self.query.rules.spheres
    }

    #[inline(always)]
    fn spheres(&mut self, target: Target<'_, 'w>) {
        self.add_spheres(target);
    }

    #[inline(always)]
    fn solid(&mut self, target: Target<'_, 'w>, solid: &Solid) {
        self.add_solid(target, solid);
    }

    #[inline(always)]
    fn triangles(&mut self, ray: &AlignedRay, target: Target<'_, 'w>, surface: &Surface<'_>) {
        let mirrored = || target.part().is_some_and(|part| target.space.mirrors(&part));
        self.kernel.intersect(surface, ray, OnPart { search: self, target, mirrored });
    }

    /// They have no area for a ray to hit.
    #[inline(always)]
    fn thin(&mut self, _: &AlignedRay, _: Target<'_, 'w>, _: &Surface<'_>) {}

    #[inline(always)]
    fn fast(&mut self, ray: &AlignedRay, target: Target<'_, 'w>, tree: fast::Tree<'w>) {
        self.kernel.intersect(&tree, ray, OnPart { search: self, target, mirrored: || false });
    }

    #[inline(always)]
    fn compact(&mut self, ray: &AlignedRay, target: Target<'_, 'w>, tree: compact::Tree<'w>) {
        let (kernel, found) = (self.kernel, OnPart { search: self, target, mirrored: || false });
        kernel.out_of_line(
            #[inline(always)]
            move || kernel.intersect_compact(&tree, ray, found),
        );
    }

    #[inline(always)]
    fn out_of_line(&mut self, work: impl FnOnce(&mut Self)) {
        self.kernel.out_of_line(
            #[inline(always)]
            move || work(self),
        );
    }
}

/// Makes candidates of the intersections that a kernel finds in one part.
struct OnPart<'s, 'a, 'w, K, C: ?Sized, M> {
    search: &'s mut Search<'a, K, C>,
    target: Target<'s, 'w>,
    /// Whether the triangles have had their sides swapped on their way to the ray.
    mirrored: M,
}

impl<K, C: Collector + ?Sized, M: Fn() -> bool> Intersections for OnPart<'_, '_, '_, K, C, M> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.ray().start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.search.end
    }

    #[inline(always)]
    fn is_ordered(&self) -> bool {
        self.search.collector.keeps_hits()
    }

    #[inline(always)]
    fn needs_normal(&self) -> bool {
        self.search.collector.keeps_hits() || self.search.query.rules.filter.is_some()
    }

    #[inline(always)]
    fn add(&mut self, id: u32, intersection: &Intersection, normal: Vec3A) {
        let intersection =
            Intersection { front: intersection.front != (self.mirrored)(), ..*intersection };
        let normal = if (self.mirrored)() { -normal } else { normal };
        self.search.add(&self.target, id, &intersection, &Normal::new(&self.target, normal));
    }
}
