//! Picking with a finger, which is far wider than a ray.

use glam::{Vec2, Vec3, Vec4};

use super::nearest::{ByOffset, Features, Nearest, order};
use super::triangles::PartView;
use super::view::View;
use super::visitor::ScreenQuery;
use crate::camera::{Camera, InputTransform};
use crate::error::{Result, require};
use crate::geometry::Ray;
use crate::geometry::float::{TRANSFORM_ROUNDING, magnitude};
use crate::query::hit::Hit;
use crate::query::hits::Hits;
use crate::query::options::{Query, Rules};
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::World;

/// A disc on the screen, for [`Scene::touch`](crate::Scene::touch).
///
/// The search is exact, so it finds a hair-thin wire at any depth. Points whose offsets round to
/// the same 1/64 of a pixel count as equally near, and the one closest to the camera wins.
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
    fn view<'r>(&'r self, rules: &'r Rules<'r>) -> View<'r> {
        let centered =
            InputTransform::from_rows([1.0, 0.0, -self.center.x], [0.0, 1.0, -self.center.y]);
        View::new(self.camera, rules, &centered)
    }

    /// A search around its centre that has found nothing yet.
    fn search<'s>(
        &self,
        features: Features,
        accept: &'s dyn Fn(&Hit, Vec2) -> bool,
    ) -> Nearest<'s> {
        Nearest::new((self.center, self.radius), self.borders(), features, accept)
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
    let snaps: &[Features] = match finger.snap {
        None => &[],
        Some(Snap::Vertex) => &[Features::Vertices],
        Some(Snap::Edge) => &[Features::Edges],
        Some(Snap::VertexOrEdge) => &[Features::Vertices, Features::Edges],
    };
    let is_visible = |hit: &Hit, screen| is_visible(world, finger.camera, rules, hit, screen);
    let hit = snaps
        .iter()
        .find_map(|features| nearest(world, finger, rules, *features, &is_visible))
        .or_else(|| ray::closest(&Scope::World(*world), &finger.direct(rules)));
    // Nothing is nearer to the centre than this point, so nothing can be in front of it.
    hit.or_else(|| nearest(world, finger, rules, Features::Outlines, &|_, _| true))
}

#[inline(never)]
fn nearest(
    world: &World<'_>,
    finger: &Fingertip<'_>,
    rules: &Rules<'_>,
    features: Features,
    accept: &dyn Fn(&Hit, Vec2) -> bool,
) -> Option<Hit> {
    let mut nearest = finger.search(features, accept);
    finger.view(rules).show(world, &mut nearest);
    nearest.best
}

/// Whether nothing is in front of a point, other than the surfaces that it lies on.
fn is_visible(
    world: &World<'_>,
    camera: &Camera,
    rules: &Rules<'_>,
    target: &Hit,
    screen: Vec2,
) -> bool {
    let Some(sight) = camera.ray_on_screen(screen) else { return false };
    let tolerance = TRANSFORM_ROUNDING * (target.distance + 0.125 * magnitude(target.point));
    let occludes = |hit: &Hit| {
        let gap: Vec3 = target.point - hit.point;
        hit.normal.dot(gap).abs() > tolerance && rules.filter.is_none_or(|filter| filter(hit))
    };
    let shape = sight.within(0.0, target.distance);
    let sight = Query { shape, rules: Rules { filter: Some(&occludes), ..*rules } };
    !ray::any(&Scope::World(*world), &sight.clipped())
}

pub(in crate::query) fn touch_all(
    world: &World<'_>,
    Query { shape: finger, rules }: &Query<'_, Fingertip<'_>>,
    hits: &mut Hits<'_>,
) {
    let fresh = finger.search(Features::Outlines, &|_, _| true);
    finger.view(rules).show(world, &mut EachPart { direct: finger.direct(rules), fresh, hits });
    hits.finish(direct_first);
}

fn direct_first(hit: &Hit) -> impl Ord + use<> {
    (hit.offset > 0.0, order(hit))
}

struct EachPart<'a, 'b> {
    direct: Query<'a>,
    /// A search that has found nothing yet.
    fresh: Nearest<'a>,
    hits: &'a mut Hits<'b>,
}

impl<'w> ScreenQuery<'w> for EachPart<'_, '_> {
    type Test = ByOffset;

    fn test(&self) -> ByOffset {
        ByOffset
    }

    fn limit(&self) -> f32 {
        self.fresh.limit()
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        let mut nearest = self.fresh.clone();
        nearest.best = ray::closest(
            &Scope::Part(part.instance, part.part.model, part.part.id().0),
            &self.direct,
        );
        if nearest.best.is_none() {
            nearest.visit(part);
        }
        if let Some(hit) = nearest.best {
            self.hits.insert(hit, direct_first);
        }
    }
}
