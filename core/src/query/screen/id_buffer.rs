//! Picking by drawing: each pixel records what is seen there.

use core::cmp::Ordering;
use core::fmt;
use core::ops::Range;

use glam::Vec2;

use super::coverage::weights_at;
use super::drawing::{Canvas, DepthTolerance};
use super::raster::Raster;
use super::rounding::rounding;
use super::scan::{Fragment, Gradient, ScreenTriangle};
use super::spheres;
use super::triangles::{PartView, ProjectedTriangle};
use super::view::View;
use super::window::{Window, center};
use crate::camera::{Camera, ClipPoint, InputTransform};
use crate::error::{Error, Result, ensure};
use crate::geometry::float::{max, min};
use crate::model::PartId;
use crate::query::hit::Hit;
use crate::query::options::Query;
use crate::query::ray;
use crate::query::scope::Scope;
use crate::scene::storage::Storage;
use crate::scene::{InstanceId, Scene, World};
use crate::simd::{Baseline, Lanes};

/// One pixel of an [`IdBuffer`]: 20 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct IdPixel {
    // These two are inverted, so that an empty pixel is all zeros.
    inverted_depth: u32,
    inverted_instance: u32,
    part: u32,
    /// Or the index of a sphere.
    triangle: u32,
    /// The address of the leaf where the triangle can be found again. For a sphere, the bits of
    /// the hit's distance.
    leaf: u32,
}

impl IdPixel {
    /// A pixel that shows nothing, to fill a buffer with. It is all zeros, so a `static` buffer
    /// takes no flash.
    pub const EMPTY: Self =
        Self { inverted_depth: 0, inverted_instance: 0, part: 0, triangle: 0, leaf: 0 };

    #[inline(always)]
    fn new(part: &PartView<'_, '_>, triangle: u32, leaf: u32, depth: f32) -> Self {
        let (inverted_depth, inverted_instance) = (!depth.abs().to_bits(), !part.instance.index);
        Self { inverted_depth, inverted_instance, part: part.part.id().0, triangle, leaf }
    }

    /// That of an empty pixel is not a number.
    #[inline(always)]
    fn depth(&self) -> f32 {
        f32::from_bits(!self.inverted_depth)
    }

    #[inline(always)]
    fn instance(&self) -> u32 {
        !self.inverted_instance
    }
}

/// The one in front comes first.
impl Ord for IdPixel {
    #[inline]
    fn cmp(&self, other: &IdPixel) -> Ordering {
        let key = |it: &Self| (it.depth().to_bits(), it.instance(), it.part, it.triangle, it.leaf);
        key(self).cmp(&key(other))
    }
}

impl PartialOrd for IdPixel {
    #[inline]
    fn partial_cmp(&self, other: &IdPixel) -> Option<Ordering> {
        Some(self.cmp(other))
    }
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
    pub(super) camera: &'a Camera,
    pub(super) ids: IdWindow<'a>,
}

/// The pixels of an [`IdBuffer`], and where they are.
#[derive(Clone, Copy)]
pub(super) struct IdWindow<'a> {
    pub(super) window: Window,
    pixels: &'a [IdPixel],
}

impl IdWindow<'_> {
    fn get(&self, x: u32, y: u32) -> Option<&IdPixel> {
        self.pixels.get(self.window.index(x, y)?)
    }

    /// Those of some columns of a row, in the window, that show a triangle.
    #[inline]
    pub(super) fn showing(
        &self,
        (part, triangle): (&PartView<'_, '_>, u32),
        y: u32,
        columns: Range<u32>,
    ) -> impl Iterator<Item = u32> {
        let pixels = self.pixels.get(self.window.indices(y, &columns)).unwrap_or_default();
        let wanted = (triangle, part.part.id().0, part.instance.index);
        columns
            .zip(pixels)
            .filter(move |(_, it)| (it.triangle, it.part, it.instance()) == wanted)
            .map(|it| it.0)
    }
}

impl fmt::Debug for IdWindow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.window.fmt(f)
    }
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
        let view = &View::new(camera, rules, &InputTransform::IDENTITY);
        let tolerance = DepthTolerance::new(view.projector.row(2));
        let test = DepthTest { world: &world, view, tolerance };
        view.draw(&world, window, &mut Ids { test, window, pixels });
        Ok(Self { world, camera, ids: IdWindow { window, pixels } })
    }

    /// The buffer that was drawn into `pixels` earlier, from the same scene and raster. C cannot
    /// keep the borrows.
    #[doc(hidden)]
    pub fn from_pixels(
        scene: &'a Scene<impl Storage>,
        raster: &Raster<'a>,
        pixels: &'a [IdPixel],
    ) -> Self {
        Self {
            world: scene.world(),
            camera: raster.camera,
            ids: IdWindow { window: raster.window, pixels },
        }
    }

    /// The instance and the part that are seen in a column and row of the screen.
    pub fn ids(&self, x: u32, y: u32) -> Option<(InstanceId, PartId)> {
        let pixel = self.ids.get(x, y)?;
        self.world.instances.get(pixel.instance(), u32::MAX).map(|(id, _)| (id, PartId(pixel.part)))
    }

    /// The hit at the centre of the pixel that a cursor is in. Outside the window there is none.
    pub fn pick(&self, cursor: impl Into<Vec2>) -> Option<Hit> {
        let screen =
            self.camera.locate(cursor.into()).ok().filter(|screen| screen.min_element() >= 0.0)?;
        self.hit(screen.x as u32, screen.y as u32)
    }

    fn hit(&self, x: u32, y: u32) -> Option<Hit> {
        let pixel = self.ids.get(x, y)?;
        let (rules, screen) = (Query::new(()).rules, center(x, y));
        let view = View::new(self.camera, &rules, &InputTransform::IDENTITY);
        view.with_part(&self.world, (pixel.instance(), pixel.part), |part| {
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
        f.debug_struct("IdBuffer").field("window", &self.ids).finish_non_exhaustive()
    }
}

struct Ids<'a> {
    test: DepthTest<'a>,
    window: Window,
    pixels: &'a mut [IdPixel],
}

impl Canvas for Ids<'_> {
    /// The depth over w, and one over w.
    type Fill = [Gradient; 2];

    fn begin_part(&mut self, part: &PartView<'_, '_>) {
        self.test.tolerance.begin_part(part);
    }

    #[inline(never)]
    fn draw_spheres(&mut self, part: &PartView<'_, '_>) {
        let view = part.view;
        for (nth, sphere, bounds) in spheres::in_view(view, part.part) {
            let Some([columns, rows]) = self.window.pixels_within(bounds.min, bounds.max) else {
                continue;
            };
            for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
                let ray = &view.ray(center(x, y)).shape;
                let Some(distance) = spheres::intersect(part.part, &sphere, ray) else { continue };
                let depth = max(view.projector.project(ray.at(distance)).depth(), 0.0);
                let drawn = IdPixel::new(part, nth, distance.to_bits(), depth);
                // As for a ray, the filter sees only the first of a part's spheres.
                let counts = |filter: &dyn Fn(&Hit) -> bool| {
                    spheres::hit(part.instance, part.part, nth, ray)
                        .is_some_and(|first| first.distance == distance && filter(&first))
                };
                if let Some(pixel) = self.window.index(x, y).and_then(|at| self.pixels.get_mut(at))
                    && self.test.passes(&drawn, pixel, x, y)
                    && view.rules.filter.is_none_or(counts)
                {
                    *pixel = drawn;
                }
            }
        }
    }

    #[inline(always)]
    fn depth_of(&self, point: ClipPoint) -> u32 {
        point.depth().to_bits()
    }

    #[inline(always)]
    fn occludes(&self, [columns, rows]: &[Range<u32>; 2], depth: u32) -> bool {
        let depth = f32::from_bits(depth);
        let limit = depth - 3.0 * (self.test.tolerance.shared + DepthTolerance::SHARE * depth);
        let row = |y| self.pixels.get(self.window.indices(y, columns)).unwrap_or_default();
        if cfg!(simd) {
            // They are seldom in the cache, and whatever is not occluded is drawn next.
            rows.clone().take(16).for_each(|y| prefetch(row(y)));
        }
        rows.clone().all(|y| row(y).iter().all(|pixel| pixel.depth() < limit))
    }

    #[inline(always)]
    fn prepare(
        &self,
        triangle: &ProjectedTriangle,
        on_screen: &ScreenTriangle,
    ) -> Option<[Gradient; 2]> {
        let [a, b, c] = triangle.corners;
        let scales = [1.0 / a.w(), 1.0 / b.w(), 1.0 / c.w()];
        let depths = [a.depth() * scales[0], b.depth() * scales[1], c.depth() * scales[2]];
        let (depth, scale) = (on_screen.gradient(depths), on_screen.gradient(scales));
        let farthest = max(max(a.depth(), b.depth()), c.depth());
        let error_bound = depth.error_bound + farthest * scale.error_bound;
        let nearest = min(min(a.depth(), b.depth()), c.depth());
        let tolerance = self.test.tolerance.own + DepthTolerance::SHARE * nearest;
        (error_bound <= tolerance * min(min(scales[0], scales[1]), scales[2]))
            .then_some([depth, scale])
    }

    #[inline(always)]
    fn fill(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        [depth, scale]: &mut [Gradient; 2],
        (y, columns): (u32, Range<u32>),
    ) {
        let (depth, scale) = (depth.on_row(y), scale.on_row(y));
        let pixels = self.pixels.get_mut(self.window.indices(y, &columns)).unwrap_or_default();
        for (x, pixel) in columns.zip(pixels) {
            let drawn =
                IdPixel::new(part, triangle.id, triangle.leaf, depth(x as f32) / scale(x as f32));
            if self.test.passes(&drawn, pixel, x, y) {
                *pixel = drawn;
            }
        }
    }

    #[inline(always)]
    fn plot(
        &mut self,
        part: &PartView<'_, '_>,
        triangle: &ProjectedTriangle,
        &Fragment { x, y, index, depth, .. }: &Fragment,
        counts: impl FnOnce() -> bool,
    ) {
        let drawn = IdPixel::new(part, triangle.id, triangle.leaf, depth);
        if let Some(pixel) = self.pixels.get_mut(index)
            && self.test.passes(&drawn, pixel, x, y)
            && counts()
        {
            *pixel = drawn;
        }
    }
}

/// For a short row.
#[inline]
fn prefetch(pixels: &[IdPixel]) {
    let Range { start, end } = pixels.as_ptr_range();
    let first = start.cast::<u8>();
    for address in [first, first.wrapping_add(64), end.wrapping_sub(1).cast()] {
        Baseline.prefetch(address);
    }
}

/// Which of two surfaces is in front at a pixel. Within the tolerance, a ray decides.
struct DepthTest<'a> {
    world: &'a World<'a>,
    view: &'a View<'a>,
    tolerance: DepthTolerance,
}

impl DepthTest<'_> {
    #[inline(always)]
    fn passes(&self, new: &IdPixel, old: &IdPixel, x: u32, y: u32) -> bool {
        let gap = (new.depth() - old.depth()).abs() - DepthTolerance::SHARE * new.depth();
        if gap <= self.tolerance.shared {
            // A copy, so that only this path needs the pixel in memory.
            self.by_ray(&{ *new }, old, center(x, y), gap).unwrap_or(new < old)
        } else {
            new.inverted_depth > old.inverted_depth
        }
    }

    #[cold]
    #[inline(never)]
    fn by_ray(&self, new: &IdPixel, old: &IdPixel, screen: Vec2, gap: f32) -> Option<bool> {
        let find = |pixel: &IdPixel| self.world.instances.get(pixel.instance(), u32::MAX);
        let (ours, theirs) = (find(new)?, find(old)?);
        let other = || Some(rounding(&theirs.1.part(old.part)?) * self.tolerance.per_unit);
        (gap <= self.tolerance.own || gap <= self.tolerance.own + other()?).then_some(())?;

        let query = &self.view.ray(screen);
        let cast =
            |(instance, model), part| ray::closest(&Scope::Part(instance, model, part), query);
        let first = cast(ours, new.part);
        if (new.instance(), new.part) == (old.instance(), old.part) {
            let triangle = first?.triangle?;
            let is_either = triangle == new.triangle || triangle == old.triangle;
            return is_either.then_some(triangle == new.triangle);
        }
        let order = |hit: Option<Hit>, pixel: &IdPixel| {
            (hit.map_or(u32::MAX, |hit| hit.distance.to_bits()), pixel.instance(), pixel.part)
        };
        Some(order(first, new) < order(cast(theirs, old.part), old))
    }
}
