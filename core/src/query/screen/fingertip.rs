//! Picking with a finger, which is far wider than a ray.

use glam::{Vec2, Vec4};

use super::nearest::{ByOffset, Disc, Features, Nearest, Order};
use super::occluded_edges::OccludedEdges;
use super::sight::{Sight, tolerance_at};
use super::triangles::PartView;
use super::view::View;
use super::visitor::ScreenQuery;
use crate::camera::{Camera, InputTransform};
use crate::error::{Result, require};
use crate::geometry::Ray;
use crate::geometry::float::{ROUNDING, max};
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
    snap: Option<Snap>,
}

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
        Self { snap: Some(snap), ..self }
    }

    /// A view whose origin is the finger's centre.
    #[cfg_attr(small_stack, inline(never))]
    fn view<'r>(&'r self, rules: &'r Rules<'r>) -> View<'r> {
        let centered =
            InputTransform::from_rows([1.0, 0.0, -self.center.x], [0.0, 1.0, -self.center.y]);
        View::new(self.camera, rules, &centered)
    }

    #[cfg_attr(small_stack, inline(never))]
    fn disc(&self) -> Disc {
        Disc { center: self.center, radius: self.radius, borders: self.borders() }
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

pub(in crate::query) fn touch(
    world: &World<'_>,
    Query { shape: finger, rules }: &Query<'_, Fingertip<'_>>,
) -> Option<Hit> {
    match finger.snap {
        Some(snap) => snapped(world, finger, rules, snap),
        None => direct(world, finger, rules),
    }
    .or_else(|| nearby(world, finger, rules))
}

#[inline(never)]
fn direct(world: &World<'_>, finger: &Fingertip<'_>, rules: &Rules<'_>) -> Option<Hit> {
    ray::closest(&Scope::World(*world), &finger.direct(rules))
}

/// The nearest visible vertex or point of an edge, or else the direct hit.
#[inline(never)]
fn snapped(
    world: &World<'_>,
    finger: &Fingertip<'_>,
    rules: &Rules<'_>,
    snap: Snap,
) -> Option<Hit> {
    let kinds: &[Features] = match snap {
        Snap::Vertex => &[Features::Vertices],
        Snap::Edge => &[Features::Edges],
        Snap::VertexOrEdge => &[Features::Vertices, Features::Edges],
    };
    let (view, disc, direct) = (&finger.view(rules), &finger.disc(), direct(world, finger, rules));
    let sight = &Sight::new(world, view, finger.center, finger.radius);
    let found = kinds.iter().find_map(|features| {
        let mut nearest = Nearest::new(disc, *features, Some(sight));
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

/// The nearest point, for a finger whose centre hits nothing.
#[inline(never)]
fn nearby(world: &World<'_>, finger: &Fingertip<'_>, rules: &Rules<'_>) -> Option<Hit> {
    let (view, disc) = (&finger.view(rules), &finger.disc());
    let mut nearest = Nearest::new(disc, Features::Outlines, None);
    view.show(world, &mut nearest);
    // Nothing is nearer to the centre than this point, so nothing can be in front of it, unless
    // that lay between the samples of a filter.
    if let Some(touch) = nearest.best.as_mut().filter(|_| rules.filter.is_some()) {
        bring_to_front(world, view, touch);
    }
    nearest.best
}

/// Replaces a touch with the first hit on the way to it, if that is clearly before it.
#[inline(never)]
fn bring_to_front(world: &World<'_>, view: &View<'_>, touch: &mut Hit) -> Option<()> {
    let sight = &view.ray(view.camera.project(touch.point)?);
    let first = ray::closest(&Scope::World(*world), sight)?;
    let noise =
        tolerance_at(world, touch)? + tolerance_at(world, &first)? + ROUNDING * touch.distance;
    let is_apart = first.normal.dot(touch.point - first.point).abs() > noise;
    (is_apart && first.distance < touch.distance)
        .then(|| *touch = Hit { offset: touch.offset, ..first })
}

pub(in crate::query) fn touch_all(
    world: &World<'_>,
    Query { shape: finger, rules }: &Query<'_, Fingertip<'_>>,
    hits: &mut Hits<'_>,
) {
    let (direct, disc) = (finger.direct(rules), &finger.disc());
    let mut each = EachPart { direct, disc, rounding: 0.0, hits };
    finger.view(rules).show(world, &mut each);
    each.hits.finish(|hit| Order::new(hit, each.rounding));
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
        let mut nearest = Nearest::new(self.disc, Features::Outlines, None);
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
