//! The options of a query, in a form that brute force can follow too.

use glam::DVec3;
use raypick_core::{FixedScene, Hit, Plane, Query};
use raypick_testkit::Random;

use super::geometry::Kind;
use super::switches::{self, Layers};
use crate::support::eye::section;
use crate::support::reference::{PartKey, part_of};

#[derive(Clone, Copy, Debug)]
pub(super) enum Filter {
    Parts,
    Triangles,
    /// Refuses the points behind a plane.
    CutOut(Plane),
}

pub(super) struct Rules {
    pub(super) layers: u32,
    layers_of_parts: Layers,
    pub(super) cull_back: bool,
    pub(super) planes: Vec<Plane>,
    pub(super) filter: Option<Filter>,
}

impl Rules {
    /// Each of the low five bits of `options` turns one on.
    pub(super) fn new<const N: usize>(
        random: &mut Random,
        kind: Kind,
        scene: &mut FixedScene<'static, N>,
        options: usize,
    ) -> Self {
        let has = |bit: usize| options >> bit & 1 == 1;
        let layers_of_parts = switches::set(scene, random, if has(4) { 3 } else { 0 });
        let placed = |plane: &Plane| {
            Plane::new(kind.center() + plane.point() * kind.size(), plane.normal()).unwrap()
        };
        let planes = if has(2) { [1, 1, 2][random.below(3)] } else { 0 };
        let cut_out = Filter::CutOut(placed(&section(random, 1)[0]));
        Self {
            layers: if has(0) { !(1 << random.below(4)) } else { u32::MAX },
            layers_of_parts,
            cull_back: has(1),
            planes: section(random, planes).iter().map(placed).collect(),
            filter: has(3).then(|| [Filter::Parts, Filter::Triangles, cut_out][random.below(3)]),
        }
    }

    /// Calls `ask` with a query that has these rules.
    pub(super) fn ask<S, T>(&self, shape: S, ask: impl FnOnce(Query<'_, S>) -> T) -> T {
        let filter = |hit: &Hit| {
            self.lets_through(part_of(hit), hit.triangle)
                && self.cut_out().is_none_or(|plane| plane.distance_to(hit.point) >= 0.0)
        };
        let query = Query::new(shape).layers(self.layers).clip_planes(&self.planes);
        let query = if self.cull_back { query.cull_back() } else { query };
        ask(if self.filter.is_some() { query.filter(&filter) } else { query })
    }

    /// Whether the layers and the filter leave any of a triangle or a sphere.
    pub(super) fn admit(&self, part: PartKey, triangle: Option<u32>) -> bool {
        self.layers & self.layers_of_parts[&part] != 0 && self.lets_through(part, triangle)
    }

    fn lets_through(&self, (instance, node, _): PartKey, triangle: Option<u32>) -> bool {
        match self.filter {
            Some(Filter::Parts) => (instance.index() + node as usize) % 3 != 2,
            Some(Filter::Triangles) => triangle.is_none_or(|triangle| triangle % 3 != 1),
            _ => true,
        }
    }

    pub(super) fn cut_out(&self) -> Option<Plane> {
        if let Some(Filter::CutOut(plane)) = self.filter { Some(plane) } else { None }
    }

    /// How far a point is from being clipped or cut out.
    pub(super) fn room(&self, point: DVec3) -> f64 {
        let planes = self.planes.iter().copied().chain(self.cut_out());
        planes.map(|plane| height(&plane, point)).fold(f64::INFINITY, f64::min)
    }
}

pub(super) fn height(plane: &Plane, point: DVec3) -> f64 {
    (point - plane.point().as_dvec3()).dot(plane.normal().as_dvec3())
}
