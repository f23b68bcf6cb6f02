//! Moving a camera so that it sees all of something.

use glam::{Mat3, Vec2, Vec3};

use super::projection::Row;
use super::{Camera, Projection};
use crate::error::{Error, Result, require};
use crate::geometry::float::{length, max, min};
use crate::geometry::inverse;

impl Camera {
    /// This camera, moved without turning so that some points just fit in the middle of its view,
    /// each with `margin` world units to spare all around. An orthographic one zooms too. The far
    /// plane moves back if it must. The near plane stays, so what is much smaller than its distance does
    /// not fill the view.
    ///
    /// ```
    /// # use raypick_core::{Aabb, Camera, Viewport, look_at};
    /// # let view = look_at([1.0; 3], [0.0; 3], [0.0, 1.0, 0.0])?;
    /// # let camera = Camera::perspective(Viewport::new(320.0, 240.0), view, 1.0, 0.1, 100.0)?;
    /// let bounds = Aabb::new([0.0; 3], [4.0, 1.0, 2.0]);
    /// let tight = camera.framing(bounds.corners(), 0.1)?;
    /// let for_orbiting = camera.framing([bounds.center()], 0.5 * bounds.size().length())?;
    /// # Ok::<(), raypick_core::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no points, a number is not finite, the margin is negative, or there is nothing
    /// to zoom to.
    pub fn framing<P: Into<Vec3>>(
        &self,
        points: impl IntoIterator<Item = P, IntoIter: Clone>,
        margin: f32,
    ) -> Result<Self> {
        require(margin >= 0.0 && margin.is_finite(), "the margin is negative or not finite")?;
        let points = points.into_iter().map(Into::into);
        let is_finite = points.clone().map(Vec3::is_finite).reduce(|all, one| all & one);
        require(is_finite == Some(true), "framing needs at least one point, and all finite")?;
        self.frame(&|camera, row| {
            let at = |point| row.at(camera.view.transform_point3(point));
            let steepness = length(camera.view.matrix3.transpose() * row.slope);
            points.clone().map(at).fold(f32::INFINITY, min) - margin * steepness
        })
    }

    /// `least` is the lowest value that a row of a camera's projection has on what is to be seen.
    fn frame(&self, least: &dyn Fn(&Self, Row) -> f32) -> Result<Self> {
        let Projection { x, y, w, near, far, .. } = self.projection;
        // How far inside the left and lower sides of the view it is, and inside the other two.
        let inside = |sign| Vec2::from([x, y].map(|row| least(self, w.minus(&row, sign))));
        let (low, high) = (inside(-1.0), inside(1.0));
        let room = 0.5 * (low + high).min_element();

        let is_parallel = w.slope == Vec3::ZERO;
        let rows = Mat3::from_cols(x.slope, y.slope, if is_parallel { near } else { w }.slope);
        let shifts =
            inverse(&rows.transpose().into(), 1e5).ok_or(Error::SingularCamera("projection"))?;
        let (mut camera, back) = (*self, if is_parallel { 0.0 } else { -room });
        camera.shift(shifts * (0.5 * (high - low)).extend(back));
        if is_parallel {
            let zoom = w.offset / (w.offset - room);
            require(zoom > 0.0 && zoom.is_finite(), "what is to be framed has no extent")?;
            (camera.projection.x, camera.projection.y) = (x.times(zoom), y.times(zoom));
        }

        let [nearest, farthest] = [least(&camera, near), -least(&camera, near.times(-1.0))];
        let mut clearance = CLEARANCE * (farthest - nearest + near.offset.abs());
        if is_parallel {
            clearance = max(clearance, 0.5 * (near.offset + far.offset - (farthest - nearest)));
        }
        let lack = (clearance - nearest) / near.slope.dot(shifts.z_axis);
        camera.shift(shifts.z_axis * if is_parallel { lack } else { max(lack, 0.0) });
        camera.move_far_plane_back(least);
        require(camera.position.is_finite(), "what is to be framed is too large").map(|()| camera)
    }

    /// Moves it so that the world moves by a step of view space.
    fn shift(&mut self, step: Vec3) {
        self.view.translation += step;
        self.position = -(self.to_world * self.view.translation);
    }

    /// Adding a multiple of w to the far plane's row keeps it a far plane of this projection.
    fn move_far_plane_back(&mut self, least: &dyn Fn(&Self, Row) -> f32) {
        let Projection { w, far, .. } = self.projection;
        let (room, deepest) = (least(self, far), -least(self, w.times(-1.0)));
        if room < 0.0 {
            self.projection.far = far.minus(&w, (1.0 + CLEARANCE) * room / deepest);
        }
    }
}

/// What is framed keeps this share of its depth clear of the near and far planes.
const CLEARANCE: f32 = 1.0 / 4096.0;
