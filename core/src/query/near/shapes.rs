//! The shapes that these queries look with.

use glam::Vec3;

use crate::error::{Result, require};
use crate::geometry::float::{MAX_COORDINATE, magnitude};
use crate::geometry::{Aabb, Ray};
use crate::query::options::Query;

/// A piece of the world with a centre, for [`nearest`](crate::Scene::nearest) and
/// [`overlap`](crate::Scene::overlap). Its surface is part of it.
///
/// A hit's distance is from the centre, and its side is the one that the centre is on.
///
/// ```
/// # use raypick_core::{FixedScene, Volume};
/// # let scene = FixedScene::<1>::new();
/// let anywhere = scene.nearest(Volume::around([0.0, 2.0, 0.0])?);
/// let within_reach = scene.nearest(Volume::sphere([0.0, 2.0, 0.0], 0.5)?);
/// # Ok::<(), raypick_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    pub(super) center: Vec3,
    /// It may be infinite.
    pub(super) radius: f32,
    pub(super) bounds: Option<Aabb>,
}

impl Volume {
    /// All of space, with a point for its centre.
    ///
    /// # Errors
    /// If a coordinate is NaN or beyond 10¹⁸.
    pub fn around(point: impl Into<Vec3>) -> Result<Self> {
        let center = point.into();
        require(magnitude(center) <= MAX_COORDINATE, "the point is NaN or beyond 1e18")?;
        Ok(Self { center, radius: f32::INFINITY, bounds: None })
    }

    /// All that is within a radius of a point.
    ///
    /// # Errors
    /// If the radius is negative, or a number is NaN or beyond 10¹⁸.
    pub fn sphere(center: impl Into<Vec3>, radius: f32) -> Result<Self> {
        Ok(Self { radius: checked(radius)?, ..Self::around(center)? })
    }

    /// All that is in a box.
    ///
    /// # Errors
    /// If a side is negative, or a number is NaN or beyond 10¹⁸.
    pub fn cuboid(bounds: Aabb) -> Result<Self> {
        let is_finite = magnitude(bounds.min) <= MAX_COORDINATE;
        let is_finite = is_finite && magnitude(bounds.max) <= MAX_COORDINATE;
        require(is_finite, "a corner of the box is NaN or beyond 1e18")?;
        require(!bounds.is_empty(), "a side of the box is negative")?;
        Ok(Self { bounds: Some(bounds), ..Self::around(bounds.center())? })
    }
}

/// A ball that moves along a ray, for [`sweep`](crate::Scene::sweep).
///
/// If it is in contact at the start of the ray's range, it hits there. A hit's side is the one that
/// the ray faces, so with culling a ball is free to leave a surface that it touches. To slide, take
/// the direction from the hit's point to the ball's centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ThickRay {
    pub(super) ray: Ray,
    pub(super) radius: f32,
}

impl ThickRay {
    /// The ball of this radius whose centre follows `ray`, over its range.
    ///
    /// # Errors
    /// If the radius is negative, NaN or beyond 10¹⁸.
    pub fn new(ray: Ray, radius: f32) -> Result<Self> {
        Ok(Self { ray, radius: checked(radius)? })
    }
}

fn checked(radius: f32) -> Result<f32> {
    let is_sound = (0.0..=MAX_COORDINATE).contains(&radius);
    require(is_sound, "the radius is negative, NaN or beyond 1e18").map(|()| radius.abs())
}

impl From<Volume> for Query<'_, Volume> {
    fn from(volume: Volume) -> Self {
        Self::new(volume)
    }
}

impl From<ThickRay> for Query<'_, ThickRay> {
    fn from(ray: ThickRay) -> Self {
        Self::new(ray)
    }
}
