//! Triangles.

use glam::{Affine3, Vec3};

use super::float::{ROUNDING, is_moderate, is_within, length, magnitude, normalize};
use super::{Ray, Shear};

/// A triangle. Its front is the side from which the corners run anticlockwise.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Triangle {
    /// The three corners.
    pub corners: [Vec3; 3],
}

impl Triangle {
    /// The sizes of a normal that are safe to transform.
    pub(crate) const SAFE: core::ops::Range<f32> = 1e-15..1e15;

    /// The triangle with these corners.
    #[inline]
    pub fn new(a: impl Into<Vec3>, b: impl Into<Vec3>, c: impl Into<Vec3>) -> Self {
        Self { corners: [a.into(), b.into(), c.into()] }
    }

    /// The distance at which a ray meets the triangle from either side, edges included.
    /// The test is watertight, and a degenerate triangle is never hit.
    pub fn intersect(&self, ray: &Ray) -> Option<f32> {
        let shear = Shear::new(&ray.line);
        let intersection = shear.intersect(&shear.axis.permute_all(&self.corners))?;
        ray.admit(intersection.distance).filter(|_| !self.is_degenerate())
    }

    /// The unit normal of the front, unless the triangle is degenerate.
    pub fn normal(&self) -> Option<Vec3> {
        normalize(self.perpendicular()).filter(|_| !self.is_degenerate())
    }

    /// The area.
    pub fn area(&self) -> f32 {
        let [a, b, c] = self.corners;
        0.5 * length((b - a).cross(c - a))
    }

    /// Whether the corners lie on one line.
    #[inline]
    pub(crate) fn is_degenerate(&self) -> bool {
        let [a, b, c] = self.corners;
        let (first, second) = (b - a, c - a);
        let (size, noise) = (magnitude(first.cross(second)), magnitude(first) * magnitude(second));
        let clearly_not = is_moderate(size) && size > ROUNDING * noise;
        !clearly_not && self.precise_perpendicular() == Vec3::ZERO
    }

    /// A normal of the front, of a length that is safe to transform.
    #[inline(always)]
    pub(crate) fn perpendicular(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a);
        if is_within(magnitude(normal), Self::SAFE) {
            normal
        } else {
            // A copy, so that only this branch needs the corners in memory.
            Self::new(a, b, c).precise_perpendicular()
        }
    }

    /// The same in double precision, scaled by a power of two into the range of an `f32`.
    #[cold]
    fn precise_perpendicular(&self) -> Vec3 {
        let [a, b, c] = self.corners;
        let side = |to: Vec3| {
            let along = |to: f32, from: f32| f64::from(to) - f64::from(from);
            [along(to.x, a.x), along(to.y, a.y), along(to.z, a.z)]
        };
        let ([px, py, pz], [qx, qy, qz]) = (side(b), side(c));
        let (x, y, z) = (py * qz - pz * qy, pz * qx - px * qz, px * qy - py * qx);
        let exponent = (x.abs() + y.abs() + z.abs()).to_bits() >> 52;
        let scale = f64::from_bits(2046_u64.saturating_sub(exponent) << 52);
        Vec3::new((x * scale) as f32, (y * scale) as f32, (z * scale) as f32)
    }

    #[inline]
    pub(crate) fn transformed(&self, transform: &Affine3) -> Self {
        let [a, b, c] = self.corners;
        let moved = |corner| transform.transform_point3(corner);
        Self::new(moved(a), moved(b), moved(c))
    }

    /// The point with these weights for the corners.
    #[inline]
    pub(crate) fn at(&self, weights: Vec3) -> Vec3 {
        let [a, b, c] = self.corners;
        a + ((b - a) * weights.y + (c - a) * weights.z)
    }
}
