//! Picking by drawing: each pixel records what is seen there.

use core::fmt;

use glam::Vec2;

use super::bounds::{ScreenBounds, rounding};
use super::raster::{Raster, Window, center, weights_at};
use super::spheres;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::{ScreenTest, View};
use super::visitor::ScreenQuery;
use crate::camera::{Camera, InputTransform};
use crate::error::{Error, Result, ensure};
use crate::geometry::float::{ROUNDING, max};
use crate::model::PartId;
use crate::query::hit::Hit;
use crate::query::options::Query;
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::storage::Storage;
use crate::scene::{InstanceId, Scene, World};

/// One pixel of an [`IdBuffer`]: 20 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct IdPixel {
    // In the order that decides which of two is in front. The bits of depths are in order too.
    depth: u32,
    instance: u32,
    part: u32,
    /// Or the index of a sphere.
    triangle: u32,
    /// The address of the leaf where the triangle can be found again. For a sphere, the bits of
    /// the hit's distance.
    leaf: u32,
}

impl IdPixel {
    /// A pixel that shows nothing, to fill a buffer with.
    pub const EMPTY: Self =
        Self { depth: u32::MAX, instance: u32::MAX, part: 0, triangle: 0, leaf: 0 };
}

impl Default for IdPixel {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// What [`Scene::draw_ids`](crate::Scene::draw_ids) drew. It borrows the scene, so it cannot go
/// stale.
pub struct IdBuffer<'a> {
    world: World<'a>,
    camera: &'a Camera,
    window: Window,
    pixels: &'a [IdPixel],
}

impl<'a> IdBuffer<'a> {
    pub(in crate::query) fn draw(
        world: World<'a>,
        Query { shape: raster, rules }: &Query<'_, Raster<'a>>,
        pixels: &'a mut [IdPixel],
    ) -> Result<Self> {
        let (needed, given) = (raster.pixel_count(), pixels.len());
        ensure(given == needed, Error::BufferSize { needed, given })?;
        pixels.fill(IdPixel::EMPTY);
        let (camera, window) = (raster.camera, raster.window);
        View::new(camera, rules, &InputTransform::IDENTITY)
            .show(&world, &mut Drawing { world: &world, window, pixels, rounding: 0.0, most: 0.0 });
        Ok(Self { world, camera, window, pixels })
    }

    /// The buffer that was drawn into `pixels` earlier, from the same scene and raster. C cannot
    /// keep the borrows.
    #[doc(hidden)]
    pub fn from_pixels(
        scene: &'a Scene<impl Storage>,
        raster: &Raster<'a>,
        pixels: &'a [IdPixel],
    ) -> Self {
        Self { world: scene.world(), camera: raster.camera, window: raster.window, pixels }
    }

    /// The instance and the part that are seen in a column and row of the screen.
    pub fn ids(&self, x: u32, y: u32) -> Option<(InstanceId, PartId)> {
        let pixel = self.pixels.get(self.window.index(x, y)?)?;
        self.world.instances.get(pixel.instance, u32::MAX).map(|(id, _)| (id, PartId(pixel.part)))
    }

    /// The hit at the centre of the pixel that a cursor is in. Outside the window there is none.
    pub fn pick(&self, cursor: impl Into<Vec2>) -> Option<Hit> {
        let screen =
            self.camera.locate(cursor.into()).ok().filter(|screen| screen.min_element() >= 0.0)?;
        self.hit(screen.x as u32, screen.y as u32)
    }

    fn hit(&self, x: u32, y: u32) -> Option<Hit> {
        let pixel = self.pixels.get(self.window.index(x, y)?)?;
        let (rules, screen) = (Query::new(()).rules, center(x, y));
        let view = View::new(self.camera, &rules, &InputTransform::IDENTITY);
        view.with_part(&self.world, (pixel.instance, pixel.part), |part| {
            if part.has_only_spheres() {
                let sphere = part.part.spheres().nth(pixel.triangle as usize)?;
                let (ray, distance) = (view.ray(screen).shape, f32::from_bits(pixel.leaf));
                return Some(spheres::hit_at(part.instance, part.part, &sphere, &ray, distance));
            }
            let triangle = part.find(pixel.leaf, pixel.triangle)?;
            part.hit(&triangle, weights_at(&triangle.corners, screen)?, screen)
        })
    }
}

impl fmt::Debug for IdBuffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IdBuffer").field("window", &self.window).finish_non_exhaustive()
    }
}

struct Drawing<'a> {
    world: &'a World<'a>,
    window: Window,
    pixels: &'a mut [IdPixel],
    /// The [`rounding`] of the part in hand, and the most of any so far.
    rounding: f32,
    most: f32,
}

impl ScreenTest for Window {
    #[inline(always)]
    fn rank(&self, bounds: &ScreenBounds, _: f32) -> Option<f32> {
        self.sees(bounds).then_some(bounds.depth)
    }
}

impl<'w> ScreenQuery<'w> for Drawing<'_> {
    type Test = Window;

    fn test(&self) -> Window {
        self.window
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) {
        self.rounding = rounding(part.part);
        self.most = max(self.rounding, self.most);
        if part.has_only_spheres() {
            return self.draw_spheres(part);
        }
        part.for_each_triangle(self.window, f32::INFINITY, |triangle| {
            self.draw(part, triangle);
            f32::INFINITY
        });
    }
}

impl<'a> Drawing<'a> {
    fn draw(&mut self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) {
        if part.is_degenerate(triangle) && !part.seals(triangle) {
            return;
        }
        let (rules, test) = (part.view.rules, self.depth_test(part.view));
        let (instance, index) = (part.instance.index, part.part.id().0);
        let drawn =
            IdPixel { depth: 0, instance, part: index, triangle: triangle.id, leaf: triangle.leaf };
        let takes_all = rules.admit_all() && part.section.is_empty();
        self.window.scan(&triangle.corners, part.before_far(triangle), |fragment| {
            let drawn = IdPixel { depth: fragment.depth.abs().to_bits(), ..drawn };
            let screen = center(fragment.x, fragment.y);
            let counts = || {
                let hit = part.hit(triangle, fragment.barycentric, screen);
                let unclipped = |hit: &Hit| {
                    part.section.planes().all(|(_, plane)| plane.distance_to(hit.point) >= 0.0)
                };
                hit.is_some_and(|hit| unclipped(&hit) && rules.admit(&hit))
            };
            if let Some(pixel) = self.pixels.get_mut(fragment.index)
                && test.passes(&drawn, pixel, screen)
                && (takes_all || counts())
            {
                *pixel = drawn;
            }
        });
    }

    #[inline(never)]
    fn draw_spheres(&mut self, part: &PartView<'_, '_>) {
        let (view, test) = (part.view, self.depth_test(part.view));
        let (instance, index) = (part.instance.index, part.part.id().0);
        for (nth, sphere, bounds) in spheres::in_view(view, part.part) {
            let Some([columns, rows]) = self.window.pixels_within(bounds.min, bounds.max) else {
                continue;
            };
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let ray = &view.ray(center(x, y)).shape;
                let Some(distance) = sphere.intersect(ray) else { continue };
                let depth = max(view.projector.project(ray.at(distance)).depth(), 0.0).to_bits();
                let leaf = distance.to_bits();
                let drawn = IdPixel { depth, instance, part: index, triangle: nth, leaf };
                // As for a ray, the filter sees only the first of a part's spheres.
                let counts = |filter: &dyn Fn(&Hit) -> bool| {
                    spheres::hit(part.instance, part.part, nth, ray)
                        .is_some_and(|first| first.distance == distance && filter(&first))
                };
                if let Some(pixel) = self.window.index(x, y).and_then(|at| self.pixels.get_mut(at))
                    && test.passes(&drawn, pixel, center(x, y))
                    && view.rules.filter.is_none_or(counts)
                {
                    *pixel = drawn;
                }
            }
        }
    }

    #[inline]
    fn depth_test<'v>(&self, view: &'v View<'v>) -> DepthTest<'v>
    where
        'a: 'v,
    {
        let row = view.projector.row(2).abs();
        let per_unit = DepthTest::SLANT * (row.x + row.y + row.z);
        let own = self.rounding * per_unit + DepthTest::SLANT * ROUNDING * row.w;
        DepthTest { world: self.world, view, per_unit, own, most: own + self.most * per_unit }
    }
}

/// Which of two surfaces is in front at a pixel. Where rounding could decide that, as between
/// coplanar parts, a ray does.
struct DepthTest<'a> {
    world: &'a World<'a>,
    view: &'a View<'a>,
    /// The error bound of a depth, for each unit of a part's [`rounding`].
    per_unit: f32,
    /// That for the part in hand, and for it and any other together.
    own: f32,
    most: f32,
}

impl DepthTest<'_> {
    /// Room for a surface that is seen at a slant, whose depth is less certain than its place.
    const SLANT: f32 = 8.0;

    #[inline(always)]
    fn passes(&self, new: &IdPixel, old: &IdPixel, screen: Vec2) -> bool {
        // An empty pixel's depth is not a number.
        let depth = f32::from_bits(new.depth);
        let gap = (depth - f32::from_bits(old.depth)).abs() - Self::SLANT * ROUNDING * depth;
        if gap <= self.most {
            self.by_ray(new, old, screen, gap).unwrap_or(new < old)
        } else {
            new < old
        }
    }

    #[cold]
    #[inline(never)]
    fn by_ray(&self, new: &IdPixel, old: &IdPixel, screen: Vec2, gap: f32) -> Option<bool> {
        let find = |pixel: &IdPixel| self.world.instances.get(pixel.instance, u32::MAX);
        let (ours, theirs) = (find(new)?, find(old)?);
        let other = || Some(rounding(&theirs.1.part(old.part)?) * self.per_unit);
        (gap <= self.own || gap <= self.own + other()?).then_some(())?;

        let query = &self.view.ray(screen);
        let cast =
            |(instance, model), part| ray::closest(&Scope::Part(instance, model, part), query);
        let first = cast(ours, new.part);
        if (new.instance, new.part) == (old.instance, old.part) {
            let triangle = first?.triangle?;
            let is_either = triangle == new.triangle || triangle == old.triangle;
            return is_either.then_some(triangle == new.triangle);
        }
        let order = |hit: Option<Hit>, pixel: &IdPixel| {
            (hit.map_or(u32::MAX, |hit| hit.distance.to_bits()), pixel.instance, pixel.part)
        };
        Some(order(first, new) < order(cast(theirs, old.part), old))
    }
}
