//! A ray query in progress, and the three ways of keeping its hits.

use glam::Vec3;

use super::options::Rules;
use super::{Hit, Hits, Query};
use crate::geometry::float::normalize;
use crate::geometry::{Crossing, Line, Placement, Plane, Ray};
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
    pub(super) line: &'a Line,
    pub(super) start: f32,
    /// It comes nearer as hits are found.
    pub(super) end: f32,
    pub(super) rules: &'a Rules<'a>,
    pub(super) kernel: Kernel,
    keep: &'a mut dyn Keep,
}

impl<'a> Search<'a> {
    /// `None` if nothing is left of the ray after clipping.
    #[inline(always)]
    pub(super) fn new(
        Query { shape, rules }: &'a Query<'a>,
        keep: &'a mut dyn Keep,
    ) -> Option<Self> {
        let mut range = [shape.start, shape.finite_end()];
        if !rules.planes.is_empty() {
            range = clip(shape, rules.planes);
        }
        let ([start, end], kernel) = (range, rules.kernel.unwrap_or_else(Kernel::best));
        (start <= end).then_some(Self { line: &shape.line, start, end, rules, kernel, keep })
    }

    /// What is left of the ray.
    #[inline(always)]
    pub(super) fn ray(&self) -> Ray {
        Ray { line: *self.line, start: self.start, end: self.end }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, hit: &Hit) {
        if self.rules.admit(hit)
            && let Some(end) = self.keep.keep(hit)
        {
            self.end = end;
        }
    }
}

/// The start and the end of the part of a ray that is in front of all the planes.
#[cold]
fn clip(ray: &Ray, planes: &[Plane]) -> [f32; 2] {
    let ray = planes.iter().fold(*ray, Ray::in_front_of);
    [ray.start, ray.finite_end()]
}

/// Turns the triangles that a kernel finds in one part into hits.
pub(super) struct InPart<'s, 'a> {
    pub(super) search: &'s mut Search<'a>,
    pub(super) instance: InstanceId,
    pub(super) part: &'s Part<'s>,
    /// From the space in which the triangles are tested to model space.
    pub(super) inner: Placement<'s>,
    /// Whether the triangles were moved through a mirror, which swapped their sides.
    pub(super) mirrored: bool,
}

impl Range for InPart<'_, '_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.search.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.search.end
    }
}

impl Triangles for InPart<'_, '_> {
    #[inline(always)]
    fn offer(&mut self, id: u32, crossing: &Crossing, normal: &Vec3) {
        let crossing = Crossing { front: crossing.front != self.mirrored, ..*crossing };
        let normal = normal_in_world(normal, self.mirrored, &[self.inner, self.part.model.placement]);
        let hit = Hit::on(self.instance, self.part).crossing(&self.search.ray(), id, &crossing, normal);
        self.search.offer(&hit);
    }
}

#[cfg_attr(not(lanes), inline(never))]
fn normal_in_world(&normal: &Vec3, mirrored: bool, placements: &[Placement<'_>]) -> Option<Vec3> {
    let normal = if mirrored { -normal } else { normal };
    normalize(placements.iter().fold(normal, |normal, placement| placement.carry_normal(normal)))
}
