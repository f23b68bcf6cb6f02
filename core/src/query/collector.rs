//! The three ways of keeping what a ray meets.

use super::candidate::Candidate;
use super::hit::Hit;
use super::hits::Hits;
use super::scope::Scope;
use crate::bvh::STOP;
use crate::geometry::Ray;
use crate::model::Posed;

pub(super) trait Collector {
    type Output
    where
        Self: Sized;

    /// Returns the distance beyond which no more are wanted, if there is one now.
    fn add(&mut self, candidate: &Candidate, model: &Posed<'_>, ray: &Ray) -> Option<f32>;

    fn finish(&self, scope: &Scope<'_>, ray: &Ray) -> Self::Output
    where
        Self: Sized;

    /// If so, nearer candidates should come first, as they may rule out the rest.
    #[inline(always)]
    fn keeps_hits(&self) -> bool {
        true
    }
}

/// Its owner finishes it.
impl Collector for &mut dyn Collector {
    type Output = ();

    #[inline(always)]
    fn add(&mut self, candidate: &Candidate, model: &Posed<'_>, ray: &Ray) -> Option<f32> {
        (**self).add(candidate, model, ray)
    }

    fn finish(&self, _: &Scope<'_>, _: &Ray) {}

    #[inline(always)]
    fn keeps_hits(&self) -> bool {
        (**self).keeps_hits()
    }
}

#[derive(Default)]
pub(super) struct Closest(Option<Candidate>);

impl Collector for Closest {
    type Output = Option<Hit>;

    /// Others at the same distance are still wanted, as they may win the tie.
    #[inline(always)]
    fn add(&mut self, &candidate: &Candidate, _: &Posed<'_>, _: &Ray) -> Option<f32> {
        if self.0.as_ref().is_some_and(|best| best.order() < candidate.order()) {
            return None;
        }
        self.0 = Some(candidate);
        Some(candidate.distance())
    }

    #[inline(always)]
    fn finish(&self, scope: &Scope<'_>, ray: &Ray) -> Option<Hit> {
        self.0?.into_hit(scope, ray)
    }
}

#[derive(Default)]
pub(super) struct Any(bool);

impl Collector for Any {
    type Output = bool;

    #[inline(always)]
    fn add(&mut self, _: &Candidate, _: &Posed<'_>, _: &Ray) -> Option<f32> {
        self.0 = true;
        Some(STOP)
    }

    #[inline(always)]
    fn finish(&self, _: &Scope<'_>, _: &Ray) -> bool {
        self.0
    }

    #[inline(always)]
    fn keeps_hits(&self) -> bool {
        false
    }
}

/// As many as fit.
pub(super) struct All<'a, 'b>(pub(super) &'a mut Hits<'b>);

impl Collector for All<'_, '_> {
    type Output = ();

    #[inline]
    fn add(&mut self, candidate: &Candidate, model: &Posed<'_>, ray: &Ray) -> Option<f32> {
        candidate.with_hit(model, ray, |hit| self.0.insert_intersection(hit));
        self.0.overflowed().then(|| self.0.farthest(Hit::order).map_or(STOP, |last| last.distance))
    }

    fn finish(&self, _: &Scope<'_>, _: &Ray) {}
}
