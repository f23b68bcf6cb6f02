//! Picking by drawing: each pixel records what is seen there.

use core::fmt;

use glam::Vec2;

use super::raster::{Raster, Window, center, weights_at};
use super::triangles::{Facets, SeenLeaf};
use super::view::{Look, PartView, ProjectedTriangle, View};
use crate::bvh::{Boxes, ChildSlot, Flow};
use crate::camera::{Camera, InputTransform, ScreenBounds};
use crate::error::{Error, Result, ensure};
use crate::model::PartId;
use crate::query::{Hit, Query};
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
    /// Packed: where the triangle can be found again.
    seat: u32,
}

impl IdPixel {
    /// A pixel that shows nothing, to fill a buffer with.
    pub const EMPTY: Self =
        Self { depth: u32::MAX, instance: u32::MAX, part: 0, triangle: 0, seat: 0 };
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
        let part_view = PartView::new(&view, &view.model_projector(&model), instance, &part);

        let (surface, seat) = (part.surface()?, ChildSlot::unpack(pixel.seat));
        let leaf =
            SeenLeaf::new(&part_view.projector, &surface, seat, surface.link(seat).address());
        let facet = leaf.find(pixel.triangle)?;
        part_view.hit(&facet, weights_at(&facet.seen, center(x, y))?, center(x, y))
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

impl<'w> Look<'w> for Drawing<'_> {
    #[inline(always)]
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32> {
        self.window.sees(footprint).then_some(footprint.depth)
    }

    fn visit(&mut self, part: &PartView<'_, 'w>) -> Flow {
        part.walk(&mut InPart { drawing: self, part })
    }
}

struct InPart<'a, 'd, 'w> {
    drawing: &'a mut Drawing<'d>,
    part: &'a PartView<'a, 'w>,
}

impl Facets for InPart<'_, '_, '_> {
    #[inline(always)]
    fn rank(&self, footprint: &ScreenBounds) -> Option<f32> {
        self.drawing.rank(footprint)
    }

    fn visit(&mut self, facet: &ProjectedTriangle) -> Flow {
        let (part, rules, Drawing { window, pixels }) =
            (self.part, self.part.view.rules, &mut *self.drawing);
        if part.is_degenerate(facet) {
            return Flow::Continue;
        }
        let (instance, seat) = (part.instance.index, facet.seat.pack());
        let drawn =
            IdPixel { depth: 0, instance, part: part.part.id().0, triangle: facet.id, seat };
        let takes_all = rules.admit_all() && rules.planes.is_empty();
        window.scan(&facet.seen, part.before_far(facet), |fragment| {
            let drawn = IdPixel { depth: fragment.depth.abs().to_bits(), ..drawn };
            let counts = || {
                let hit = part.hit(facet, fragment.barycentric, center(fragment.x, fragment.y));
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
        Flow::Continue
    }
}
