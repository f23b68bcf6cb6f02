//! Queries: the questions that a scene or a model answers.
//!
//! This file is the list of them. Each is a visitor that [`traverse`] takes down to the parts:
//! [`ray`] has the ray's, [`near`] those that measure in the world, and [`screen`] those that work
//! on the picture.

mod candidate;
mod cap;
mod collector;
mod details;
mod enlarged;
mod heap;
mod hit;
mod hits;
mod near;
mod options;
mod ray;
mod scope;
pub(crate) mod screen;
mod traverse;

pub use details::Details;
#[cfg(feature = "embedded-graphics")]
use embedded_graphics_core::{draw_target::DrawTarget, pixelcolor::Rgb888};
pub use hit::{Hit, Side};
pub use hits::Hits;
pub use near::{Flow, Primitive, SceneVisitor, ThickRay, Volume};
pub use options::Query;

use self::scope::Scope;
use self::screen::{
    Element, Fingertip, IdBuffer, IdPixel, Raster, Region, Selected, Snap, Snapped,
};
use crate::error::Result;
use crate::geometry::{Matrix, Ray, Transform};
use crate::kernel::PACKET;
use crate::model::{Model, Part};
use crate::scene::storage::Storage;
use crate::scene::{InstanceId, Instances, Scene};

impl<S: Storage> Scene<S> {
    /// The closest hit along a ray.
    #[inline(always)]
    pub fn pick<'q>(&self, query: impl Into<Query<'q>>) -> Option<Hit> {
        let query = query.into();
        self.in_scope(
            &query,
            #[inline(always)]
            |scope| ray::closest(scope, &query.clipped()),
        )
    }

    /// Writes the closest hit of each ray that has one, which is quicker if they run close together.
    /// `hits` must start as `None`. This serves `raypick::pick_many`, and is not a stable API.
    #[doc(hidden)]
    pub fn pick_packet(&self, rays: &[Ray; PACKET], hits: &mut [Option<Hit>; PACKET]) {
        let together = |scope: &Scope<'_>| ray::closest_together(scope, rays, hits);
        if self.in_scope(&Query::new(Ray::EMPTY), together).is_none() {
            for (place, ray) in hits.iter_mut().zip(rays) {
                if let Some(hit) = self.pick(*ray) {
                    *place = Some(hit);
                }
            }
        }
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds.
    #[inline(always)]
    pub fn pick_any<'q>(&self, query: impl Into<Query<'q>>) -> bool {
        let query = query.into();
        self.in_scope(
            &query,
            #[inline(always)]
            |scope| ray::any(scope, &query.clipped()),
        )
    }

    /// Every hit along a ray, nearest first, or the nearest that fit in `buffer`. A crossing
    /// through an edge or a vertex of a part counts once.
    #[inline(always)]
    pub fn pick_all<'q, 'b>(&self, query: impl Into<Query<'q>>, buffer: &'b mut [Hit]) -> Hits<'b> {
        let (query, mut hits) = (query.into(), Hits::new(buffer));
        self.in_scope(
            &query,
            #[inline(always)]
            |scope| ray::all(scope, &query.clipped(), &mut hits),
        );
        hits.finish(Hit::order);
        hits
    }

    /// For a section view: the hit on the cap of a closed part, if the ray comes through a clip
    /// plane where that cuts the part. Nothing is nearer, so try this before [`Scene::pick`].
    ///
    /// The hit has no triangle, and its normal points out of the cut. Of parts within each other,
    /// it is on the one that the ray leaves first.
    pub fn pick_cap<'q>(&self, query: impl Into<Query<'q>>) -> Option<Hit> {
        cap::pick(&self.world(), &query.into())
    }

    /// Where a ball that moves along a ray first touches something. The hit's distance is that of
    /// the ball's centre, and its point is the contact.
    pub fn sweep<'q>(&self, query: impl Into<Query<'q, ThickRay>>) -> Option<Hit> {
        near::sweep(&Scope::World(self.world()), &query.into())
    }

    /// Whether it touches anything. It stops at the first contact that it finds.
    pub fn sweep_any<'q>(&self, query: impl Into<Query<'q, ThickRay>>) -> bool {
        near::sweep_any(&Scope::World(self.world()), &query.into())
    }

    /// Of all that is in a volume, the point that is nearest to its centre.
    pub fn nearest<'q>(&self, query: impl Into<Query<'q, Volume>>) -> Option<Hit> {
        near::nearest(&Scope::World(self.world()), &query.into())
    }

    /// Calls `found` with the nearest point of each triangle that touches a volume, part by part, in
    /// no particular order. To list parts, return [`Flow::SkipPart`].
    pub fn overlap<'q>(
        &self,
        query: impl Into<Query<'q, Volume>>,
        mut found: impl FnMut(&Hit) -> Flow,
    ) {
        near::overlap(&Scope::World(self.world()), &query.into(), &mut found);
    }

    /// Runs a query of your own. Pass a [`SceneVisitor`] by `&mut`, alone or in a [`Query`].
    pub fn visit<'q, V: SceneVisitor>(&self, query: impl Into<Query<'q, V>>) {
        let Query { mut shape, rules } = query.into();
        near::visit(&Scope::World(self.world()), &rules, &mut shape);
    }

    /// What a finger touches: the hit under its centre, or else the visible point that is nearest
    /// to that on the screen. A visible line or point within its radius comes before both.
    pub fn touch<'q>(&self, query: impl Into<Query<'q, Fingertip<'q>>>) -> Option<Hit> {
        screen::touch(&self.world(), &query.into(), self.has_thin_parts())
    }

    /// The nearest point of every part under a finger, occluded parts too: by offset, and then by
    /// distance. It does not snap.
    pub fn touch_all<'q, 'b>(
        &self,
        query: impl Into<Query<'q, Fingertip<'q>>>,
        buffer: &'b mut [Hit],
    ) -> Hits<'b> {
        let mut hits = Hits::new(buffer);
        screen::touch_all(&self.world(), &query.into(), &mut hits);
        hits
    }

    /// Snaps a finger to the first of `kinds` that it has a visible one of within its radius, and
    /// says which it found.
    pub fn snap<'q>(
        &self,
        query: impl Into<Query<'q, Fingertip<'q>>>,
        kinds: &[Snap],
    ) -> Option<Snapped> {
        screen::snap(&self.world(), &query.into(), kinds)
    }

    /// More about a hit, in its instance's present pose and place. `None` unless the model's
    /// [details](crate::Baker::details) were baked, and for a sphere or a stale id.
    pub fn details(&self, hit: &Hit) -> Option<Details<'_>> {
        self.instance(hit.instance).ok()?.part(hit.part)?.details(hit)
    }

    /// Calls `found` once for each part in a region, in no particular order.
    pub fn select<'s, 'q>(
        &'s self,
        query: impl Into<Query<'q, Region<'q>>>,
        mut found: impl FnMut(InstanceId, Part<'s>),
    ) {
        screen::select(&self.world(), &query.into(), &mut found);
    }

    /// Calls `found` once for each triangle, vertex or face in a region, with its part, in no
    /// particular order.
    ///
    /// # Errors
    /// For vertices and faces, if the region comes to a part whose [details](crate::Baker::details)
    /// were not baked. The other parts are searched all the same.
    pub fn select_elements<'s, 'q>(
        &'s self,
        query: impl Into<Query<'q, Region<'q>>>,
        element: Element,
        mut found: impl FnMut(InstanceId, &Part<'s>, Selected),
    ) -> Result<()> {
        screen::select_elements(&self.world(), &query.into(), element, &mut found)
    }

    /// Draws the id and depth of what is seen at each pixel, so that one drawing serves many
    /// cursors. `pixels` is the raster's window, row by row.
    ///
    /// # Errors
    /// Unless `pixels` has exactly [`Raster::pixel_count`] elements.
    pub fn draw_ids<'s, 'q>(
        &'s self,
        query: impl Into<Query<'q, Raster<'s>>>,
        pixels: &'s mut [IdPixel],
    ) -> Result<IdBuffer<'s>> {
        IdBuffer::draw(self.world(), &query.into(), pixels)
    }

    /// Draws the raster's window in colour, row by row from the start of `pixels`. `depths` is
    /// scratch memory. Each pixel shows the part that a ray through its centre hits.
    ///
    /// With [`Raster::strips`], both buffers need hold only a few rows.
    ///
    /// # Errors
    /// If either has fewer than [`Raster::pixel_count`] elements.
    #[cfg(feature = "draw")]
    pub fn draw<'q, P: screen::Pixel>(
        &self,
        query: impl Into<Query<'q, Raster<'q>>>,
        shading: &screen::Shading<'_>,
        pixels: &mut [P],
        depths: &mut [u32],
    ) -> Result<()> {
        screen::draw(&self.world(), &query.into(), (shading, P::from_rgb), pixels, depths)
    }

    /// As [`Scene::draw`], on an `embedded-graphics` display, in strips as tall as the buffers hold.
    ///
    /// # Errors
    /// If either buffer is shorter than a row, or the display fails.
    #[cfg(feature = "embedded-graphics")]
    pub fn draw_to<'q, D: DrawTarget<Color: From<Rgb888>>>(
        &self,
        display: &mut D,
        query: impl Into<Query<'q, Raster<'q>>>,
        shading: &screen::Shading<'_>,
        pixels: &mut [D::Color],
        depths: &mut [u32],
    ) -> Result<(), screen::DrawError<D::Error>> {
        screen::draw_to(&self.world(), display, (&query.into(), shading), pixels, depths)
    }

    /// Whether a renderer that culls back faces shows this side of a hit: it is a front, or its part
    /// [is double-sided](Part::is_double_sided). As a [filter](Query::filter), in place of
    /// [`Query::cull_back`], this makes any query cull as glTF does.
    ///
    /// ```
    /// # use raypick_core::{FixedScene, Query, Ray};
    /// # let (scene, ray) = (FixedScene::<1>::new(), Ray::new([0.0; 3], [0.0, 0.0, -1.0])?);
    /// let hit = scene.pick(Query::new(ray).filter(&|hit| scene.is_side_drawn(hit)));
    /// # Ok::<(), raypick_core::Error>(())
    /// ```
    pub fn is_side_drawn(&self, hit: &Hit) -> bool {
        let part = || self.instance(hit.instance).ok()?.part(hit.part);
        hit.side == Side::Front || part().is_some_and(|part| part.is_double_sided())
    }

    /// Casts a ray at what it must look at, if anything. Finding a lone instance here, where the
    /// storage is known, spares a dynamic call. Each kind of scope has a call of its own: one that
    /// could be either is stored in pieces, and the processor stalls on reading it.
    #[inline(always)]
    fn in_scope<T: Default>(&self, query: &Query<'_>, cast: impl FnOnce(&Scope<'_>) -> T) -> T {
        if !(cfg!(simd) && self.has_one_slot()) {
            return cast(&Scope::World(self.world()));
        }
        match self.get(0, query.rules.layers) {
            Some((instance, model)) => cast(&Scope::Model(instance, model)),
            None => T::default(),
        }
    }
}

impl<B: AsRef<[u8]>> Model<B> {
    /// The closest hit along a ray in model space, with the model at rest. For poses and the other
    /// queries, put it in a scene: a `FixedScene<1>` needs no heap.
    #[inline(always)]
    pub fn pick<'q>(&self, query: impl Into<Query<'q>>) -> Option<Hit> {
        ray::closest(&Scope::Model(InstanceId::NONE, self.at_rest()), &query.into().clipped())
    }

    /// As [`Scene::nearest`], in model space, with the model at rest.
    pub fn nearest<'q>(&self, query: impl Into<Query<'q, Volume>>) -> Option<Hit> {
        near::nearest(&Scope::Model(InstanceId::NONE, self.at_rest()), &query.into())
    }

    /// As [`Model::pick`], with the model placed in the world by `transform`.
    ///
    /// # Errors
    /// If the transform is not finite and affine.
    pub fn pick_at<'q>(
        &self,
        transform: impl Matrix,
        query: impl Into<Query<'q>>,
    ) -> Result<Option<Hit>> {
        let to_world = Transform::encode(&Transform::check(transform)?);
        let model = self.posed(None, Transform(&to_world));
        Ok(ray::closest(&Scope::Model(InstanceId::NONE, model), &query.into().clipped()))
    }
}
