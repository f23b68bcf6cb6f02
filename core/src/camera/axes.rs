//! Where a camera is, which way it faces, and how large its pixels are.

use glam::{Affine3, Vec3};

use super::{Camera, Projection};
use crate::geometry::float::normalize;

impl Camera {
    /// The origin of its view space, in the world: its eye.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// The unit vectors of the world that point right and up on the screen, and away from the viewer,
    /// whatever the handedness of its matrices.
    pub fn axes(&self) -> [Vec3; 3] {
        let Projection { x, y, w, near, .. } = self.projection;
        let [x, y, w, near] = [x, y, w, near].map(|row| self.gradient(row.slope));
        let forward = if w == Vec3::ZERO { square_to(x, y, near) } else { w };
        [square_to(y, forward, x), square_to(x, forward, y), forward]
    }

    /// Its view matrix, from the world to view space.
    pub fn view(&self) -> Affine3 {
        self.view
    }

    /// Its projection, which [gives a matrix](Projection::to_matrix) in any convention.
    pub fn projection(&self) -> Projection {
        self.projection
    }

    /// The height of a screen pixel at a point, in world units, unless that is behind the camera.
    /// A handle that is scaled by it keeps its size on the screen.
    pub fn pixel_size(&self, point: impl Into<Vec3>) -> Option<f32> {
        let w = self.projection.w.at(self.view.transform_point3(point.into()));
        let [_, up, _] = self.axes();
        let climb = self.projection.y.slope.dot(self.view.transform_vector3(up));
        Some(2.0 * w / (climb * self.viewport.size().y)).filter(|it| *it > 0.0 && it.is_finite())
    }

    /// The way of the world in which a linear function of view space grows, or zero.
    fn gradient(&self, slope: Vec3) -> Vec3 {
        normalize(self.view.matrix3.transpose() * slope).unwrap_or_default()
    }
}

/// The unit vector that is square to two others, on the side of a third.
fn square_to(a: Vec3, b: Vec3, side: Vec3) -> Vec3 {
    let normal = normalize(a.cross(b)).unwrap_or(side);
    if normal.dot(side) < 0.0 { -normal } else { normal }
}
