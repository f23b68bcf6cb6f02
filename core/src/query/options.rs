//! What to look for.

use core::fmt;

use super::hit::{Hit, Side};
use crate::geometry::{Plane, Ray};
use crate::kernel::Kernel;

/// A shape to look with, and rules for what counts. The shape is a [`Ray`], a
/// [`ThickRay`](crate::ThickRay), a [`Volume`](crate::Volume), a [`Fingertip`](crate::Fingertip), a
/// [`Region`](crate::Region), a [`Raster`](crate::Raster) or a [visitor](crate::SceneVisitor); each
/// can be passed on its own when the defaults will do.
///
/// ```
/// # use raypick_core::{FixedScene, Hit, Query, Ray};
/// # let (scene, ray) = (FixedScene::<1>::new(), Ray::new([0.0; 3], [0.0, 0.0, -1.0])?);
/// let opaque = |hit: &Hit| hit.barycentric.x > 0.5;
/// let hit = scene.pick(Query::new(ray).within(0.0, 50.0).layers(0b10).cull_back().filter(&opaque));
/// # Ok::<(), raypick_core::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Query<'a, Shape = Ray> {
    pub(super) shape: Shape,
    pub(super) rules: Rules<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub(super) layers: u32,
    pub(super) cull_back: bool,
    pub(super) spheres: bool,
    /// `None` for the best.
    pub(super) kernel: Option<Kernel>,
    pub(super) planes: &'a [Plane],
    pub(super) filter: Option<&'a dyn Fn(&Hit) -> bool>,
}

impl Rules<'_> {
    /// Whether culling and the filter let a hit through.
    #[inline(always)]
    pub(super) fn admit(&self, hit: &Hit) -> bool {
        !(self.cull_back && hit.side == Side::Back) && self.filter.is_none_or(|filter| filter(hit))
    }

    #[inline]
    pub(super) fn admit_all(&self) -> bool {
        !self.cull_back && self.filter.is_none()
    }
}

impl<'a, Shape> Query<'a, Shape> {
    /// Looks at both sides of every triangle, on every layer.
    #[inline]
    pub const fn new(shape: Shape) -> Self {
        let rules = Rules {
            layers: u32::MAX,
            cull_back: false,
            spheres: false,
            kernel: None,
            planes: &[],
            filter: None,
        };
        Self { shape, rules }
    }

    /// Looks only at instances and parts that are on one of these layers.
    #[inline]
    pub const fn layers(mut self, layers: u32) -> Self {
        self.rules.layers = layers;
        self
    }

    /// Ignores triangles that are seen from the back.
    #[inline]
    pub const fn cull_back(mut self) -> Self {
        self.rules.cull_back = true;
        self
    }

    /// Ignores what is behind any of these planes, as in a section view.
    #[inline]
    pub const fn clip_planes(mut self, planes: &'a [Plane]) -> Self {
        self.rules.planes = planes;
        self
    }

    /// Ignores the candidates for which `filter` is false: for alpha cut-outs, or to skip parts.
    /// It sees them in no particular order, and may see some that do not win.
    #[inline]
    pub fn filter(mut self, filter: &'a dyn Fn(&Hit) -> bool) -> Self {
        self.rules.filter = Some(filter);
        self
    }
}

impl Query<'_, Ray> {
    /// Narrows the ray's range, as [`Ray::within`].
    #[inline]
    pub fn within(self, start: f32, end: f32) -> Self {
        Self { shape: self.shape.within(start, end), ..self }
    }

    /// Stops at the bounding spheres, with at most one hit for each part. That never misses what a
    /// triangle would hit. Spheres are solid, and have no back to cull.
    #[cfg(feature = "spheres")]
    #[inline]
    pub fn spheres(mut self) -> Self {
        self.rules.spheres = true;
        self
    }

    /// With its ray's range cut to what is in front of the clip planes. Being inlined, this leaves a
    /// program that has none no code for them.
    #[inline(always)]
    pub(super) fn clipped(self) -> Self {
        Self {
            shape: self.rules.planes.iter().fold(self.shape, |ray, plane| plane.clip(ray)),
            ..self
        }
    }

    /// Runs on this kernel in place of the best one.
    #[inline]
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.rules.kernel = Some(kernel);
        self
    }
}

impl From<Ray> for Query<'_, Ray> {
    #[inline]
    fn from(ray: Ray) -> Self {
        Self::new(ray)
    }
}

impl fmt::Debug for Rules<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rules = f.debug_struct("Rules");
        rules.field("layers", &self.layers).field("cull_back", &self.cull_back);
        rules.field("spheres", &self.spheres).field("planes", &self.planes).finish_non_exhaustive()
    }
}
