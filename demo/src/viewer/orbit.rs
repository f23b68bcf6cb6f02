//! A camera that circles a point.

use std::f32::consts::FRAC_PI_2;

use raypick::glam::{Affine3, Mat3, Vec2, Vec3};
use raypick::{Aabb, Camera, Viewport};

use crate::stage::Stage;

const FIELD_OF_VIEW: f32 = 0.56;
const RADIANS_A_PIXEL: f32 = 0.006;

pub(super) struct Orbit {
    target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    /// Half the scene's diagonal, which sets every limit.
    radius: f32,
}

impl Orbit {
    /// Looks at all that is visible, from the front and a little above.
    pub(super) fn framing(stage: &Stage, aspect: f32) -> Self {
        let points: Vec<_> = stage.visible_points().collect();
        let bounds = Aabb::from_points(points.iter().copied());
        let bounds = if bounds.min == bounds.max { stage.scene().bounds() } else { bounds };
        let (target, radius) = (bounds.center(), bounds.size().length() / 2.0);
        let mut orbit = Self { target, distance: radius, yaw: 0.42, pitch: 0.36, radius };

        // A narrower view leaves a border around the stage.
        let (viewport, narrower) =
            (Viewport::new(aspect, 1.0), 2.0 * (0.86 * half_height()).atan());
        let camera =
            Camera::perspective(viewport, orbit.view(), narrower, 0.005 * radius, f32::INFINITY);
        if let Ok(camera) = camera.and_then(|camera| camera.framing(points.iter().copied(), 0.0)) {
            let [.., forward] = camera.axes();
            let distance = forward.dot(target - camera.position());
            orbit.target = camera.position() + forward * distance;
            orbit.distance = distance.max(radius);
        }
        orbit
    }

    pub(super) fn radius(&self) -> f32 {
        self.radius
    }

    pub(super) fn turn(&mut self, pixels: Vec2) {
        self.yaw -= pixels.x * RADIANS_A_PIXEL;
        self.pitch = (self.pitch + pixels.y * RADIANS_A_PIXEL).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Slides the picture, so that what is as far away as the target follows the cursor.
    pub(super) fn pan(&mut self, pixels: Vec2, viewport: Viewport) {
        let pixel = 2.0 * self.distance * half_height() / viewport.size().y;
        self.target += self.rotation() * Vec3::new(-pixels.x, pixels.y, 0.0) * pixel;
    }

    /// Moves towards what is under the cursor, which stays under it.
    pub(super) fn zoom(&mut self, notches: f32, cursor: Vec2, viewport: Viewport) {
        let aside = cursor - viewport.origin() - viewport.size() / 2.0;
        self.pan(-aside, viewport);
        let distance = self.distance * 0.88_f32.powf(notches);
        self.distance = distance.clamp(0.01 * self.radius, 100.0 * self.radius);
        self.pan(aside, viewport);
    }

    pub(super) fn perspective(&self, viewport: Viewport) -> raypick::Result<Camera> {
        let near = 0.005 * self.distance;
        Camera::perspective(viewport, self.view(), FIELD_OF_VIEW, near, f32::INFINITY)
    }

    /// Things at the target are as large as in perspective.
    pub(super) fn orthographic(&self, viewport: Viewport) -> raypick::Result<Camera> {
        let height = 2.0 * self.distance * half_height();
        let depth = self.distance + 4.0 * self.radius;
        let (near, far) = (self.distance - depth, self.distance + 10.0 * depth);
        Camera::orthographic(viewport, self.view(), height, near, far)
    }

    /// From view space to the world.
    fn rotation(&self) -> Mat3 {
        Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }

    fn view(&self) -> Affine3 {
        let to_view = self.rotation().transpose();
        Affine3::from_mat3_translation(to_view, -(to_view * self.target) - Vec3::Z * self.distance)
    }
}

/// Half of what is seen from top to bottom, one unit from the eye.
fn half_height() -> f32 {
    (FIELD_OF_VIEW / 2.0).tan()
}
