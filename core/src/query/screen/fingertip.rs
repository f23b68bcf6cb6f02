//! Picking with a finger, which is far wider than a ray.

use glam::{Vec2, Vec4};

use super::filtering::{FILTERING, Filtering};
use super::front_point;
use super::nearest::{ByOffset, Disc, Features, Nearest, Order};
use super::sight::Sight;
use super::sighted::{Sighted, Wanted};
use super::snap::{Find, Snap, Snapped};
use super::triangles::PartView;
use super::view::View;
use super::visitor::ScreenQuery;
use crate::camera::{Camera, InputTransform};
use crate::error::{Result, require};
use crate::geometry::Ray;
use crate::geometry::float::max;
use crate::mesh::Topology;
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
    /// If it looks for something before a direct hit. As pointers, these searches are linked only
    /// into a program that asks for them.
    first: Option<fn(&Touch<'_>) -> Option<Hit>>,
    snap: Option<Find>,
    preferred_layers: u32,
    point_radius: f32,
}

impl<'a> Fingertip<'a> {
    /// A finger at a cursor position, with a radius in screen pixels.
    ///
    /// # Errors
    /// If the cursor is not finite, or the radius is negative or not finite.
    pub fn new(camera: &'a Camera, cursor: impl Into<Vec2>, radius: f32) -> Result<Self> {
        require(radius >= 0.0 && radius.is_finite(), "the radius is negative or not finite")?;
        let center = camera.locate(cursor.into())?;
        Ok(Self {
            camera,
            center,
            radius,
            first: None,
            snap: None,
            preferred_layers: 0,
            point_radius: 0.0,
        })
    }

    /// Prefers a visible vertex, edge or the like within the radius, even to a direct hit. If there is
    /// none, the answer is as without snapping. [`Scene::snap`](crate::Scene::snap) tells them apart.
    #[must_use]
    #[inline]
    pub fn snap(self, snap: Snap) -> Self {
        Self { first: Some(with_preferences), snap: Some(snap.search()), ..self }
    }

    /// Prefers what is on one of these layers, and has a visible edge within the radius, to anything
    /// else under the centre: a gizmo's handle or a wire, to the surface behind it.
    #[must_use]
    pub fn prefer_layers(self, layers: u32) -> Self {
        Self { first: Some(with_preferences), preferred_layers: layers, ..self }
    }

    /// Takes points for discs that are this many screen pixels across. Of those that cover the
    /// centre, the one in front wins. [`Hit::offset`] is still measured to the point itself.
    ///
    /// # Errors
    /// If the size is negative or not finite.
    #[cfg(feature = "lines")]
    pub fn point_size(self, size: f32) -> Result<Self> {
        require(size >= 0.0 && size.is_finite(), "the point size is negative or not finite")?;
        Ok(Self { point_radius: 0.5 * size, ..self })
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
    has_thin_parts: bool,
}

fn with_preferences(touch: &Touch<'_>) -> Option<Hit> {
    touch.with_preferences()
}

#[inline(always)]
pub(in crate::query) fn touch(
    world: &World<'_>,
    query: &Query<'_, Fingertip<'_>>,
    has_thin_parts: bool,
) -> Option<Hit> {
    let touch = &Touch { has_thin_parts, ..Touch::new(world, query) };
    match touch.finger.first {
        Some(search) => search(touch),
        None if has_thin_parts => touch.with_preferences(),
        None => touch.direct(),
    }
    .or_else(|| touch.nearby())
}

#[inline(always)]
pub(in crate::query) fn snap(
    world: &World<'_>,
    query: &Query<'_, Fingertip<'_>>,
    kinds: &[Snap],
) -> Option<Snapped> {
    Touch::new(world, query)
        .with_sight(|finger| kinds.iter().find_map(|kind| kind.search()(finger)))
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
        Self {
            world,
            finger: shape,
            rules,
            filtering: rules.filter.map(|_| &FILTERING),
            has_thin_parts: false,
        }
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
        let for_points = &self.disc_of(self.finger.radius + self.finger.point_radius);
        let mut each = EachPart { direct, disc, for_points, rounding: 0.0, hits };
        self.finger.view(self.rules).show(self.world, &mut each);
        each.hits.finish(|hit| Order::new(hit, each.rounding));
    }

    #[cfg_attr(small_stack, inline(never))]
    fn disc(&self) -> Disc {
        let Fingertip { center, radius, .. } = *self.finger;
        let try_polygon = self.filtering.map(|filtering| filtering.try_polygon);
        Disc { center, radius, borders: self.finger.borders(), try_polygon }
    }

    fn disc_of(&self, radius: f32) -> Disc {
        Touch { finger: &Fingertip { radius, ..*self.finger }, ..*self }.disc()
    }
}

impl Touch<'_> {
    #[inline(always)]
    fn with_sight<T>(&self, search: impl FnOnce(&Sighted<'_>) -> T) -> T {
        let Self { world, finger, rules, .. } = *self;
        let (view, disc, direct) = (&finger.view(rules), &self.disc(), self.direct());
        let sight = &Sight::new(world, view, finger.center, finger.radius + finger.point_radius);
        search(&Sighted { world, view, disc, sight, direct: direct.as_ref() })
    }

    /// A snap, something on a preferred layer, a line or a point, or else the direct hit.
    #[inline(never)]
    fn with_preferences(&self) -> Option<Hit> {
        self.with_sight(|finger| {
            let snapped = self.finger.snap.and_then(|find| find(finger)).map(|snapped| snapped.hit);
            snapped
                .or_else(|| self.preferred(finger))
                .or_else(|| self.line_or_point(finger))
                .or(finger.direct.copied())
        })
    }

    #[inline(never)]
    fn preferred(&self, finger: &Sighted<'_>) -> Option<Hit> {
        let layers =
            Some(self.rules.layers & self.finger.preferred_layers).filter(|it| *it != 0)?;
        let is_preferred = |hit: &&Hit| {
            let model = self.world.instances.get(hit.instance.index, layers).map(|it| it.1);
            model.and_then(|model| model.part(hit.part.0)).is_some_and(|it| it.is_found_on(layers))
        };
        let view = &View { rules: &Rules { layers, ..*self.rules }, ..*finger.view };
        let finger = &Sighted { view, direct: finger.direct.filter(is_preferred), ..*finger };
        self.line_or_point(finger)
            .or(finger.direct.copied())
            .or_else(|| finger.nearest(Wanted { features: Features::Outlines, ..Wanted::EDGES }))
    }

    fn line_or_point(&self, finger: &Sighted<'_>) -> Option<Hit> {
        (cfg!(feature = "lines") && self.has_thin_parts).then_some(())?;
        let thin = Wanted { parts: |part| part.topology().is_thin(), ..Wanted::EDGES };
        let Fingertip { radius, point_radius, .. } = *self.finger;
        if point_radius == 0.0 {
            return finger.nearest(thin);
        }
        let points =
            Wanted { parts: |part| part.topology() == Topology::Points, ..Wanted::VERTICES };
        front_point::find(&Sighted { disc: &self.disc_of(point_radius), ..*finger })
            .or_else(|| finger.nearest(thin))
            .or_else(|| {
                Sighted { disc: &self.disc_of(radius + point_radius), ..*finger }.nearest(points)
            })
    }
}

struct EachPart<'a, 'b> {
    direct: Query<'a>,
    disc: &'a Disc,
    /// Wider, if points have a size.
    for_points: &'a Disc,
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
        self.for_points.radius * self.for_points.radius
    }

    fn takes_thin(&self) -> bool {
        true
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        let disc =
            if part.part.topology() == Topology::Points { self.for_points } else { self.disc };
        let mut nearest = Nearest::new(disc, Features::Outlines);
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
