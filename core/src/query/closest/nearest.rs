//! Keeping the best triangle of a mesh.

use glam::{Vec3, Vec3A};

use super::Wish;
use crate::geometry::float::normalize;
use crate::geometry::{Intersection, Transform};
use crate::kernel::{Range, Triangles};
use crate::query::Hit;

/// The best triangle of one mesh so far, which is at `end`.
pub(super) struct Nearest<'a> {
    wish: &'a Wish,
    end: f32,
    best: Option<Find>,
}

struct Find {
    id: u32,
    front: bool,
    weights: Vec3A,
    normal: Vec3A,
}

impl<'a> Nearest<'a> {
    #[inline(always)]
    pub(super) fn new(wish: &'a Wish, end: f32) -> Self {
        Self { wish, end, best: None }
    }

    /// Completes a hit that says what the mesh is. The placements lead from that to the world.
    #[inline(always)]
    pub(super) fn hit(self, on: Hit, [inner, outer]: [Transform<'_>; 2]) -> Option<Hit> {
        let Find { id, front, weights, normal } = self.best?;
        let crossing = Intersection { distance: self.end, weights: weights.into(), front };
        let normal = normalize(outer.transform_normal(inner.transform_normal(normal.into())));
        Some(on.crossing(&self.wish.ray(self.end), id, &crossing, normal))
    }
}

impl Range for Nearest<'_> {
    #[inline(always)]
    fn start(&self) -> f32 {
        self.wish.start
    }

    #[inline(always)]
    fn end(&self) -> f32 {
        self.end
    }
}

impl Triangles for Nearest<'_> {
    #[inline(always)]
    fn offer(
        &mut self,
        id: u32,
        &Intersection { distance, weights, front }: &Intersection,
        &normal: &Vec3,
    ) {
        let wins = distance < self.end || self.best.as_ref().is_none_or(|best| id < best.id);
        if wins && (!self.wish.cull_back || front) {
            self.end = distance;
            self.best = Some(Find { id, front, weights: weights.into(), normal: normal.into() });
        }
    }
}
