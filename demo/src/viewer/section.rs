//! A plane that cuts the front of the scene away, and slides along its normal.

use raypick::glam::Vec3;
use raypick::{Aabb, Camera, Plane, Ray};

use super::grip::Grip;
use crate::report::Result;

#[derive(Clone, Copy)]
pub(crate) struct Section {
    /// Its normal is along an axis, and points to what is kept. Its handle is at its point.
    pub(crate) plane: Plane,
    /// Where it can go.
    bounds: Aabb,
}

impl Section {
    /// Through the middle of a box, across the axis that the camera looks most nearly along.
    pub(super) fn facing(camera: &Camera, bounds: &Aabb) -> Result<Self> {
        let [.., forward] = camera.axes();
        let axis = forward.abs().max_position();
        let plane = Plane::new(bounds.center(), Vec3::AXES[axis] * forward[axis])?;
        let margin = 0.01 * bounds.size().length();
        Ok(Self { plane, bounds: Aabb::new(bounds.min - margin, bounds.max + margin) })
    }

    /// The sides of the rectangle that stands for it.
    pub(crate) fn frame(&self) -> [[Vec3; 2]; 4] {
        let axis = self.plane.normal().abs().max_position();
        let [u, v] = [1, 2].map(|nth| Vec3::AXES[(axis + nth) % 3] * self.bounds.size() / 2.0);
        let [a, b, c, d] = [u + v, u - v, -u - v, v - u].map(|aside| self.plane.point() + aside);
        [[a, b], [b, c], [c, d], [d, a]]
    }

    pub(super) fn grip(&self) -> Result<Grip> {
        Ok(Grip::Axis(Ray::new(self.plane.point(), self.plane.normal())?))
    }

    pub(super) fn moved(self, offset: Vec3) -> Result<Self> {
        let point = (self.plane.point() + offset).clamp(self.bounds.min, self.bounds.max);
        Ok(Self { plane: Plane::new(point, self.plane.normal())?, ..self })
    }
}
