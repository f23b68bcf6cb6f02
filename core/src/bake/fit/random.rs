//! Pseudo-random directions, the same in every run and on every target.

use glam::Vec3;

/// A linear congruential generator, with the constants of Knuth's MMIX.
#[derive(Default)]
pub(super) struct Random(u64);

impl Random {
    /// Uniform in −1..1.
    fn coordinate(&mut self) -> f32 {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 23) as f32 - 1.0
    }

    /// Uniform on the unit sphere.
    pub(super) fn direction(&mut self) -> Vec3 {
        // Half of the cube lies in the ball, so the tries do not run out in practice.
        (0..64)
            .map(|_| Vec3::new(self.coordinate(), self.coordinate(), self.coordinate()))
            .find(|point| (0.01..1.0).contains(&point.length_squared()))
            .map_or(Vec3::X, |point| point / libm::sqrtf(point.length_squared()))
    }

    /// The perpendicular unit axes of an image, for a uniformly chosen view and roll.
    pub(super) fn view(&mut self) -> [Vec3; 2] {
        let right = self.direction();
        (0..64)
            .map(|_| right.cross(self.direction()))
            .find(|up| up.length_squared() > 0.01)
            .map_or([Vec3::X, Vec3::Y], |up| [right, up / libm::sqrtf(up.length_squared())])
    }
}
