//! Queries: the questions that a scene or a model answers.
//!
//! This file is the list of them. [`ray`] follows a ray down from the scene to a mesh, and
//! [`screen`] has those that work on the picture.

#[cfg(lanes)]
mod closest;
mod hit;
mod hits;
#[cfg(lanes)]
mod in_lanes;
mod moved;
mod options;
mod ray;
pub(crate) mod screen;
mod search;
mod spheres;
mod stepwise;
mod sweep;

pub use hit::{Hit, Side};
pub use hits::Hits;
pub use options::Query;

use self::screen::{Fingertip, IdBuffer, IdPixel, Raster, Region};
use crate::error::Result;
use crate::geometry::{Matrix, Transform};
use crate::model::{Model, Part, Posed};
use crate::scene::storage::Storage;
use crate::scene::{InstanceId, Scene};

impl<S: Storage> Scene<S> {
    /// The closest hit along a ray.
    #[inline]
    pub fn pick<'q>(&self, query: impl Into<Query<'q>>) -> Option<Hit> {
        #[cfg(lanes)]
        return closest::in_scene(self, &query.into());
        #[cfg(not(lanes))]
        ray::closest_in_world(&self.world(), &query.into())
    }

    /// Whether a ray hits anything. It stops at the first hit that it finds.
    #[inline]
    pub fn pick_any<'q>(&self, query: impl Into<Query<'q>>) -> bool {
        let mut any = false;
        ray::search_world(&self.world(), &query.into(), &mut any);
        any
    }

    /// Every hit along a ray, nearest first, or the nearest that fit in `buffer`. A crossing
    /// through an edge or a vertex of a part counts once.
    #[inline]
    pub fn pick_all<'q, 'b>(&self, query: impl Into<Query<'q>>, buffer: &'b mut [Hit]) -> Hits<'b> {
        let mut hits = Hits::new(buffer);
        ray::search_world(&self.world(), &query.into(), &mut hits);
        hits
    }

    /// What a finger touches: the hit under its centre, or else the visible point that is nearest
    /// to that on the screen.
    pub fn touch<'q>(&self, query: impl Into<Query<'q, Fingertip<'q>>>) -> Option<Hit> {
        screen::touch(&self.world(), &query.into())
    }

    /// The nearest point of every part under a finger, hidden parts too: by offset, and then by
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

    /// Calls `found` once for each part in a rectangle or a lasso, hidden parts too, in no
    /// particular order.
    pub fn select<'s, 'q>(
        &'s self,
        query: impl Into<Query<'q, Region<'q>>>,
        mut found: impl FnMut(InstanceId, Part<'s>),
    ) {
        screen::select(&self.world(), &query.into(), &mut found);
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
}

impl<B: AsRef<[u8]>> Model<B> {
    /// The closest hit along a ray in model space, with the model at rest. For poses and the other
    /// queries, put it in a scene: a `FixedScene<1>` needs no heap.
    #[inline]
    pub fn pick<'q>(&self, query: impl Into<Query<'q>>) -> Option<Hit> {
        #[cfg(lanes)]
        return closest::in_model(self, &query.into());
        #[cfg(not(lanes))]
        ray::closest_in_model(&self.at_rest(), &query.into())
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
        let placement = Transform::encode(&Transform::check(transform)?);
        Ok(ray::closest_in_model(
            &Posed::at_rest(self.file(), Transform(&placement)),
            &query.into(),
        ))
    }
}
