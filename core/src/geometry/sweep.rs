//! When a ball that moves along the z axis first touches a triangle.

use glam::{Vec2, Vec3};

use super::closest::{Closest, Measure, Sides};
use super::float::{normalize, sqrt};
use super::{LocalRay, Shear};

/// Its score is the z of the ball's centre at first contact, coming from far behind the origin.
pub(crate) struct FirstContact {
    pub(crate) radius: f32,
}

impl FirstContact {
    #[inline(always)]
    fn on_point(&self, point: Vec3) -> Option<f32> {
        let room = self.radius * self.radius - point.truncate().length_squared();
        (room >= 0.0).then(|| point.z - sqrt(room))
    }
}

impl Measure for FirstContact {
    /// The point of the ball that meets a plane first runs along a ray, so that test serves.
    #[inline(never)]
    fn on_face(&self, corners: &[Vec3; 3]) -> Option<Closest> {
        let Sides { base, height, .. } = Sides::new(corners.map(<[f32; 3]>::from));
        let normal = normalize(Vec3::from(base).cross(height.into())).unwrap_or(Vec3::Z);
        let origin = normal * if normal.z < 0.0 { -self.radius } else { self.radius };
        let met = Shear::new(&LocalRay { origin, direction: Vec3::Z }).intersect(corners)?;
        Some(Closest { score: met.distance, weights: met.weights })
    }

    /// In the plane through the segment and along z, the ball is a circle.
    #[inline(never)]
    fn on_segment(&self, from: Vec3, to: Vec3) -> Option<(f32, f32)> {
        let (middle, half) = ((from + to) * 0.5, (to - from) * 0.5);
        let (first, last) =
            (|| Some((self.on_point(from)?, 0.0)), || Some((self.on_point(to)?, 1.0)));
        let squared = half.truncate().length_squared();
        if !squared.is_normal() {
            return if half.z < 0.0 { last() } else { first() };
        }
        let run = sqrt(squared);
        let heading = half.truncate() / run;
        let at = Vec2::new(heading.dot(middle.truncate()), heading.perp_dot(middle.truncate()));
        let room = (self.radius - at.y) * (self.radius + at.y);
        (room >= 0.0).then_some(())?;
        // The circle meets the line where its radius is square to that.
        let scale = sqrt(room) / sqrt(squared + half.z * half.z);
        match -(scale * half.z + at.x) / run {
            1.0.. => last(),
            step if step > -1.0 => Some((middle.z + half.z * step - scale * run, 0.5 + 0.5 * step)),
            _ => first(),
        }
    }
}
