//! A ray query in progress, and the three ways of keeping its hits.

use glam::Vec3;

use super::options::Rules;
use super::{Hit, Hits, Query};
use crate::geometry::float::normalize;
use crate::geometry::{Intersection, LocalRay, Ray, Transform};
use crate::kernel::{Kernel, Range, Triangles};
use crate::model::Part;
use crate::scene::InstanceId;

/// An end before any start.
const NOTHING_MORE: f32 = -1.0;

pub(super) trait Keep {
    /// Takes a hit. Returns the distance beyond which no more are wanted, if there is one now.
    fn keep(&mut self, hit: &Hit) -> Option<f32>;
}

/// Whether there is any.
impl Keep for bool {
    fn keep(&mut self, _: &Hit) -> Option<f32> {
        *self = true;
        Some(NOTHING_MORE)
    }
}

/// The closest. Others at the same distance are still wanted, as they may win the tie.
impl Keep for Option<Hit> {
    fn keep(&mut self, hit: &Hit) -> Option<f32> {
        if self.as_ref().is_some_and(|best| best.order() < hit.order()) {
            return None;
        }
        *self = Some(*hit);
        Some(hit.distance)
    }
}

/// As many as fit.
impl Keep for Hits<'_> {
    fn keep(&mut self, hit: &Hit) -> Option<f32> {
        self.insert_crossing(hit);
        self.overflowed().then(|| self.last().map_or(NOTHING_MORE, |last| last.distance))
    }
}

pub(super) struct Search<'a> {
    query: &'a Query<'a>,
    /// It comes nearer as hits are found.
    pub(super) end: f32,
    pub(super) kernel: Kernel,
    keep: &'a mut dyn Keep,
}

impl<'a> Search<'a> {
    /// For a query that has been clipped. `None` if its ray is empty.
    #[inline(always)]
    pub(super) fn new(query: &'a Query<'a>, keep: &'a mut dyn Keep) -> Option<Self> {
        let (end, kernel) =
            (query.shape.finite_end(), query.rules.kernel.unwrap_or_else(Kernel::best));
        (query.shape.start <= end).then_some(Self { query, end, kernel, keep })
    }

    #[inline(always)]
    pub(super) fn line(&self) -> &'a LocalRay {
        &self.query.shape.line
    }

    #[inline(always)]
    pub(super) fn start(&self) -> f32 {
        self.query.shape.start
    }

    #[inline(always)]
    pub(super) fn rules(&self) -> &'a Rules<'a> {
        &self.query.rules
    }

    /// What is left of the ray.
    #[inline(always)]
    pub(super) fn ray(&self) -> Ray {
        Ray { end: self.end, ..self.query.shape }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, hit: &Hit) {
        if self.rules().admit(hit)
            && let Some(end) = self.keep.keep(hit)
        {
            self.end = end;
        }
    }
}

/// Turns the triangles that a kernel finds in one part into hits.
pub(super) struct InPart<'s, 'a> {
    pub(super) search: &'s mut Search<'a>,
    pub(super) instance: InstanceId,
    pub(super) part: &'s Part<'s>,
    /// From the space in which the triangles are tested to model space.
    pub(super) inner: Transform<'s>,
    /// Whether the triangles were moved through a mirror, which swapped their sides.
    pub(super) mirrored: bool,
}

impl Range for InPart<'_, '_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.start()
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.search.end
    }
}

impl Triangles for InPart<'_, '_> {
    #[inline(never)]
    fn offer(&mut self, id: u32, crossing: &Intersection, normal: &Vec3) {
        let crossing = Intersection { front: crossing.front != self.mirrored, ..*crossing };
        let normal = self.inner.transform_normal(if self.mirrored { -*normal } else { *normal });
        let normal = normalize(self.part.model.to_world.transform_normal(normal));
        let hit =
            Hit::on(self.instance, self.part).crossing(&self.search.ray(), id, &crossing, normal);
        self.search.offer(&hit);
    }
}
