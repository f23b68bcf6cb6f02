//! Picking with a finger, which is far wider than a ray.

use glam::{Vec2, Vec4};

use super::filtering::{FILTERING, Filtering};
use super::nearest::{ByOffset, Disc, Features, Nearest, Order};
use super::occluded_edges::OccludedEdges;
use super::sight::Sight;
use super::triangles::PartView;
use super::view::View;
use super::visitor::ScreenQuery;
use crate::camera::{Camera, InputTransform};
use crate::error::{Result, require};
use crate::geometry::Ray;
use crate::geometry::float::max;
use crate::query::hit::Hit;
use crate::query::hits::Hits;
use crate::query::options::{Query, Rules};
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::World;

/// A disc on the screen, for [`Scene::touch`](crate::Scene::touch).
///
/// The search is exact, so it finds a hair-thin wire at any depth; what a filter leaves of a
/// triangle is found to a pixel. Points whose offsets round to the same 1/64 of a pixel count as
/// equally near, and the one closest to the camera wins.
#[derive(Clone, Copy, Debug)]
pub struct Fingertip<'a> {
    camera: &'a Camera,
    /// In screen pixels.
    center: Vec2,
    radius: f32,
    /// With the search as a pointer, so that only a program that snaps links it.
    snap: Option<(Snap, Search)>,
}

type Search = fn(&Touch<'_>, Snap) -> Option<Hit>;

/// What a touch snaps to. These are the mesh's own: the diagonal of a flat quad is an edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Snap {
    /// The nearest visible vertex.
    Vertex,
    /// The nearest visible point of an edge.
    Edge,
    /// A vertex if one is within the radius, and otherwise an edge.
    VertexOrEdge,
}

impl<'a> Fingertip<'a> {
    /// A finger at a cursor position, with a radius in screen pixels.
    ///
    /// # Errors
    /// If the cursor is not finite, or the radius is negative or not finite.
    pub fn new(camera: &'a Camera, cursor: impl Into<Vec2>, radius: f32) -> Result<Self> {
        require(radius >= 0.0 && radius.is_finite(), "the radius is negative or not finite")?;
        Ok(Self { camera, center: camera.locate(cursor.into())?, radius, snap: None })
    }

    /// Prefers a visible vertex or edge within the radius, even to a direct hit. If there is none,
    /// the answer is as without snapping; [`Hit::barycentric`] tells which it is.
    #[must_use]
    pub fn snap(self, snap: Snap) -> Self {
        Self { snap: Some((snap, snapped)), ..self }
    }

    /// A view whose origin is the finger's centre.
    #[cfg_attr(small_stack, inline(never))]
    fn view<'r>(&'r self, rules: &'r Rules<'r>) -> View<'r> {
        let centered =
            InputTransform::from_rows([1.0, 0.0, -self.center.x], [0.0, 1.0, -self.center.y]);
        View::new(self.camera, rules, &centered)
    }

    /// The edges of the viewport that cut the disc, as functions of a point in that view.
    fn borders(&self) -> heapless::Vec<Vec4, 4> {
        let low = self.center - self.camera.viewport().origin();
        let high = self.camera.viewport().size() - low;
        let mut borders = heapless::Vec::new();
        for (inwards, room) in
            [(Vec2::X, low.x), (Vec2::Y, low.y), (Vec2::NEG_X, high.x), (Vec2::NEG_Y, high.y)]
        {
            if room < self.radius {
                let _ = borders.push(Vec4::new(inwards.x, inwards.y, 0.0, room));
            }
        }
        borders
    }

    /// The query for a direct hit. Outside the viewport there is nothing to hit.
    fn direct<'r>(&self, rules: &Rules<'r>) -> Query<'r> {
        let inside = self.borders().iter().all(|border| border.w >= 0.0);
        let ray = self.camera.ray_on_screen(self.center).filter(|_| inside);
        Query { shape: ray.unwrap_or(Ray::EMPTY), rules: *rules }.clipped()
    }
}

/// A finger's query in progress.
struct Touch<'a> {
    world: &'a World<'a>,
    finger: &'a Fingertip<'a>,
    rules: &'a Rules<'a>,
    filtering: Option<&'static Filtering>,
}

#[inline(always)]
pub(in crate::query) fn touch(world: &World<'_>, query: &Query<'_, Fingertip<'_>>) -> Option<Hit> {
    let touch = &Touch::new(world, query);
    match touch.finger.snap {
        Some((snap, search)) => search(touch, snap),
        None => touch.direct(),
    }
    .or_else(|| touch.nearby())
}

#[inline(always)]
pub(in crate::query) fn touch_all(
    world: &World<'_>,
    query: &Query<'_, Fingertip<'_>>,
    hits: &mut Hits<'_>,
) {
    Touch::new(world, query).each_part(hits);
}

impl<'a> Touch<'a> {
    /// Being inlined, this leaves a program that has no filter no code for one.
    #[inline(always)]
    fn new(world: &'a World<'a>, Query { shape, rules }: &'a Query<'a, Fingertip<'a>>) -> Self {
        Self { world, finger: shape, rules, filtering: rules.filter.map(|_| &FILTERING) }
    }

    #[inline(never)]
    fn direct(&self) -> Option<Hit> {
        ray::closest(&Scope::World(*self.world), &self.finger.direct(self.rules))
    }

    /// The nearest point, for a finger whose centre hits nothing.
    #[inline(never)]
    fn nearby(&self) -> Option<Hit> {
        let (view, disc) = (&self.finger.view(self.rules), &self.disc());
        let mut nearest = Nearest::new(disc, Features::Outlines);
        view.show(self.world, &mut nearest);
        // Nothing is nearer to the centre than this point, so nothing can be in front of it, unless
        // that lay between the samples of a filter.
        if let (Some(touch), Some(filtering)) = (&mut nearest.best, self.filtering) {
            (filtering.bring_to_front)(self.world, view, touch);
        }
        nearest.best
    }

    #[inline(never)]
    fn each_part(&self, hits: &mut Hits<'_>) {
        let (direct, disc) = (self.finger.direct(self.rules), &self.disc());
        let mut each = EachPart { direct, disc, rounding: 0.0, hits };
        self.finger.view(self.rules).show(self.world, &mut each);
        each.hits.finish(|hit| Order::new(hit, each.rounding));
    }

    #[cfg_attr(small_stack, inline(never))]
    fn disc(&self) -> Disc {
        let Fingertip { center, radius, .. } = *self.finger;
        let try_filtered = self.filtering.map(|filtering| filtering.try_polygon);
        Disc { center, radius, borders: self.finger.borders(), try_filtered }
    }
}

/// The nearest visible vertex or point of an edge, or else the direct hit.
#[inline(never)]
fn snapped(touch @ Touch { world, finger, rules, .. }: &Touch<'_>, snap: Snap) -> Option<Hit> {
    let kinds: &[Features] = match snap {
        Snap::Vertex => &[Features::Vertices],
        Snap::Edge => &[Features::Edges],
        Snap::VertexOrEdge => &[Features::Vertices, Features::Edges],
    };
    let (view, disc, direct) = (&finger.view(rules), &touch.disc(), touch.direct());
    let sight = &Sight::new(world, view, finger.center, finger.radius);
    let found = kinds.iter().find_map(|features| {
        let mut nearest = Nearest::new(disc, *features);
        nearest.sight = Some(sight);
        // The triangle under the centre is either small, and has a near candidate, or hides much.
        if let Some(hit) = &direct {
            view.with_triangle(world, hit, Vec2::ZERO, &mut |part, triangle| {
                if rules.filter.is_none() {
                    sight.keep(part, triangle, hit, &finger.direct(rules).shape);
                }
                nearest.try_triangle(part, triangle);
            });
        }
        view.show(world, &mut nearest);
        if *features == Features::Edges
            && let Some(occluded) = &mut OccludedEdges::new(&mut nearest, sight)
        {
            view.show(world, occluded);
        }
        nearest.best
    });
    found.or(direct)
}

struct EachPart<'a, 'b> {
    direct: Query<'a>,
    disc: &'a Disc,
    /// The most of any triangle that has been touched.
    rounding: f32,
    hits: &'a mut Hits<'b>,
}

impl<'w> ScreenQuery<'w> for EachPart<'_, '_> {
    type Test = ByOffset<'static>;

    fn test(&self) -> Self::Test {
        ByOffset::ALL
    }

    fn limit(&self) -> f32 {
        self.disc.radius * self.disc.radius
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        let mut nearest = Nearest::new(self.disc, Features::Outlines);
        nearest.best = ray::closest(
            &Scope::Part(part.instance, part.part.model, part.part.id().0),
            &self.direct,
        );
        if nearest.best.is_none() {
            nearest.visit(part);
        }
        if let Some(hit) = nearest.best {
            self.rounding = max(nearest.rounding, self.rounding);
            self.hits.insert(hit, |hit| Order::new(hit, self.rounding));
        }
    }
}
