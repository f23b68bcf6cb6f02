//! The shapes that select.

use glam::Vec2;

use super::brush::Brush;
use super::id_buffer::{IdBuffer, IdWindow};
use super::outline::{Outline, Shape, corners, extent};
use super::raster::Raster;
use crate::camera::Camera;
use crate::error::{Result, require};

/// A rectangle, a lasso or a circle in cursor coordinates, for [`Scene::select`](crate::Scene::select)
/// and [`Scene::select_elements`](crate::Scene::select_elements).
///
/// It selects what is wholly inside it, unless it is made [crossing](Region::crossing), and what is
/// occluded too, unless it takes only what is [visible](Region::visible).
/// Triangles decide, not bounds. What the near, far and clip planes cut away does not count, and
/// nor does a triangle that is culled.
///
/// What a filter leaves counts, to a pixel. So a part that it refuses altogether costs a call for
/// each pixel that the part covers in the region: skip whole parts by layer, or as they are found.
#[derive(Clone, Copy, Debug)]
pub struct Region<'a> {
    pub(super) camera: &'a Camera,
    pub(super) outline: Outline<'a>,
    pub(super) crossing: bool,
    /// If only what is visible counts.
    pub(super) ids: Option<IdWindow<'a>>,
}

impl<'a> Region<'a> {
    /// The rectangle between any two opposite corners.
    ///
    /// # Errors
    /// If a corner is not finite.
    pub fn rectangle(
        camera: &'a Camera,
        from: impl Into<Vec2>,
        to: impl Into<Vec2>,
    ) -> Result<Self> {
        let (from, to) = (from.into(), to.into());
        require(from.is_finite() && to.is_finite(), "a corner of the rectangle is not finite")?;
        Ok(Self::new(camera, (from.min(to), from.max(to)), Shape::Rectangle))
    }

    /// The polygon through some points, in either direction. It may be concave; where it crosses
    /// itself, the even-odd rule says what is inside.
    ///
    /// # Errors
    /// If there are fewer than three points, or one is not finite.
    pub fn lasso(camera: &'a Camera, points: &'a [[f32; 2]]) -> Result<Self> {
        require(points.len() >= 3, "a lasso needs at least three points")?;
        let finite = points.as_flattened().iter().all(|coordinate| coordinate.is_finite());
        require(finite, "a point of the lasso is not finite")?;
        Ok(Self::new(
            camera,
            extent(points.iter().map(|point| Vec2::from(*point))),
            Shape::Lasso(points),
        ))
    }

    /// A circle, as for a brush. Its radius is in screen pixels, as a fingertip's is.
    ///
    /// # Errors
    /// If the centre is not finite, or the radius is negative or not finite.
    pub fn circle(camera: &'a Camera, center: impl Into<Vec2>, radius: f32) -> Result<Self> {
        let center = center.into();
        require(center.is_finite(), "the centre of the circle is not finite")?;
        require(radius >= 0.0 && radius.is_finite(), "the radius is negative or not finite")?;
        let scale = camera.input().pixels_per_unit();
        let extent = (center - radius / scale, center + radius / scale);
        Ok(Self::new(camera, extent, Shape::Circle(Brush { center, radius, scale })))
    }

    fn new(camera: &'a Camera, (min, max): (Vec2, Vec2), shape: Shape<'a>) -> Self {
        Self { camera, outline: Outline { min, max, shape }, crossing: false, ids: None }
    }

    /// The pixels of the viewport around it: the least to draw for [`Region::visible`].
    pub fn raster(&self) -> Raster<'a> {
        let on_screen =
            corners(self.outline.min, self.outline.max).map(|it| self.camera.input().apply(it));
        let ((min, max), whole) = (extent(on_screen.into_iter()), Raster::new(self.camera));
        let [columns, rows] = whole.window.pixels_within(min, max).unwrap_or_default();
        whole.window(columns.start, rows.start, columns.len() as u32, rows.len() as u32)
    }

    /// Selects only what is seen at the centre of a pixel in it, or at its own centroid there. So
    /// triangles that are smaller than a pixel count. A part or a face is visible if one of its
    /// triangles is.
    ///
    /// `ids` must be of the same scene, drawn under the same rules. One drawing of the whole
    /// viewport serves every dab of a brush until something moves.
    ///
    /// # Errors
    /// If `ids` was drawn with another camera, or lacks some of [`Region::raster`].
    pub fn visible(self, ids: &IdBuffer<'a>) -> Result<Self> {
        require(ids.camera == self.camera, "the ID buffer was drawn with another camera")?;
        require(
            ids.ids.window.covers(&self.raster().window),
            "the ID buffer does not cover the region",
        )?;
        Ok(Self { ids: Some(ids.ids), ..self })
    }

    /// Also selects what it only touches.
    #[must_use]
    pub fn crossing(self) -> Self {
        Self { crossing: true, ..self }
    }
}
