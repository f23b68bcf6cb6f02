//! Picking by drawing: each pixel records what is seen there.

use core::fmt;

use glam::Vec2;

use super::bounds::ScreenBounds;
use super::raster::{Raster, Window, center, weights_at};
use super::triangles::{PartView, ProjectedTriangle};
use super::view::{ScreenTest, View};
use super::visitor::ScreenQuery;
use crate::camera::{Camera, InputTransform};
use crate::error::{Error, Result, ensure};
use crate::model::PartId;
use crate::query::hit::Hit;
use crate::query::options::Query;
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
    triangle: u32,
    /// The address of the leaf where the triangle can be found again.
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
            .show(&world, &mut Drawing { window, pixels });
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
        let (instance, model) = self.world.instances.get(pixel.instance, u32::MAX)?;
        let (part, rules) = (model.part(pixel.part)?, Query::new(()).rules);
        let view = View::new(self.camera, &rules, &InputTransform::IDENTITY);
        let projector = view.projector.within(model.to_world).within(part.transform_in_model());
        let surface = part.surface()?;
        let part = PartView::new(&view, &projector, (instance, &part), &surface);
        let triangle = part.find(pixel.leaf, pixel.triangle)?;
        part.hit(&triangle, weights_at(&triangle.corners, center(x, y))?, center(x, y))
    }
}

impl fmt::Debug for IdBuffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("IdBuffer").field("window", &self.window).finish_non_exhaustive()
    }
}

struct Drawing<'a> {
    window: Window,
    pixels: &'a mut [IdPixel],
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
        part.for_each_triangle(self.window, f32::INFINITY, |triangle| {
            self.draw(part, triangle);
            f32::INFINITY
        });
    }
}

impl Drawing<'_> {
    fn draw(&mut self, part: &PartView<'_, '_>, triangle: &ProjectedTriangle) {
        let (rules, Self { window, pixels }) = (part.view.rules, self);
        if part.is_degenerate(triangle) {
            return;
        }
        let (instance, index) = (part.instance.index, part.part.id().0);
        let drawn =
            IdPixel { depth: 0, instance, part: index, triangle: triangle.id, leaf: triangle.leaf };
        let takes_all = rules.admit_all() && rules.planes.is_empty();
        window.scan(&triangle.corners, part.before_far(triangle), |fragment| {
            let drawn = IdPixel { depth: fragment.depth.abs().to_bits(), ..drawn };
            let counts = || {
                let hit = part.hit(triangle, fragment.barycentric, center(fragment.x, fragment.y));
                let unclipped = |hit: &Hit| {
                    rules.planes.iter().all(|plane| plane.distance_to(hit.point) >= 0.0)
                };
                hit.is_some_and(|hit| unclipped(&hit) && rules.admit(&hit))
            };
            if let Some(pixel) = pixels.get_mut(fragment.index)
                && drawn < *pixel
                && (takes_all || counts())
            {
                *pixel = drawn;
            }
        });
    }
}
