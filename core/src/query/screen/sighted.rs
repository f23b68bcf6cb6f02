//! A finger that looks for something visible in particular, even beside a direct hit.

use glam::Vec2;

use super::nearest::{ByOffset, Disc, Features, Nearest};
use super::occluded_edges::{OccludedEdges, Sides};
use super::sight::Sight;
use super::triangles::PartView;
use super::view::View;
use super::visitor::ScreenQuery;
use crate::model::Part;
use crate::query::hit::Hit;
use crate::scene::World;

#[derive(Clone, Copy)]
pub(super) struct Sighted<'a> {
    pub(super) world: &'a World<'a>,
    /// Its layers say where to look. Those of the sight say what occludes.
    pub(super) view: &'a View<'a>,
    pub(super) disc: &'a Disc,
    pub(super) sight: &'a Sight<'a>,
    /// What is under the centre, if that is on those layers.
    pub(super) direct: Option<&'a Hit>,
}

/// What to look for.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) features: Features,
    pub(super) parts: fn(&Part<'_>) -> bool,
    /// Those to follow from an occluded point to where they come into view, if any.
    pub(super) sides: Option<Sides>,
}

impl Wanted {
    pub(super) const VERTICES: Self =
        Self { features: Features::Vertices, parts: |_| true, sides: None };
    pub(super) const EDGES: Self =
        Self { features: Features::Edges, parts: |_| true, sides: Some(|_, _, _| true) };
}

impl Sighted<'_> {
    /// The nearest visible point that is wanted.
    #[inline(never)]
    pub(super) fn nearest(&self, Wanted { features, parts, sides }: Wanted) -> Option<Hit> {
        let Self { world, view, disc, sight, direct } = *self;
        let mut nearest = Nearest::new(disc, features);
        nearest.sight = Some(sight);
        // The triangle under the centre is either small, with a near candidate, or occludes much.
        if let Some(hit) = direct {
            view.with_triangle(world, hit, Vec2::ZERO, &mut |part, triangle| {
                if view.rules.filter.is_none() {
                    sight.keep(part, triangle, hit, &view.ray(disc.center).shape);
                }
                if parts(part.part) {
                    nearest.try_triangle(part, triangle);
                }
            });
        }
        nearest.widening(|search| view.show(world, &mut Among { parts, search }));
        if let Some(search) =
            &mut sides.and_then(|sides| OccludedEdges::new(&mut nearest, sight, sides))
        {
            view.show(world, &mut Among { parts, search });
        }
        nearest.best
    }
}

/// Shows a search only some parts, which may be thin.
struct Among<'a, 'w> {
    parts: fn(&Part<'_>) -> bool,
    search: &'a mut dyn ScreenQuery<'w, Test = ByOffset<'static>>,
}

impl<'w> ScreenQuery<'w> for Among<'_, 'w> {
    type Test = ByOffset<'static>;

    fn test(&self) -> Self::Test {
        ByOffset::ALL
    }

    fn limit(&self) -> f32 {
        self.search.limit()
    }

    fn takes_thin(&self) -> bool {
        true
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        if (self.parts)(part.part) {
            self.search.visit(part);
        }
    }
}
