use core::f32::consts::TAU;

use raypick_core::glam::{Mat3, Vec3};
use raypick_core::{Aabb, Ray};

/// SplitMix64, from a seed.
#[derive(Clone, Debug)]
pub struct Random(pub u64);

impl Random {
    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    /// A whole number from zero to just below `end`.
    pub fn below(&mut self, end: usize) -> usize {
        (self.bits() % end as u64) as usize
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.bits() >> 40) as f32 / (1 << 24) as f32)
    }

    /// A point in the cube from `-half` to `half`.
    pub fn in_cube(&mut self, half: f32) -> Vec3 {
        Vec3::from_array([(); 3].map(|()| self.between(-half, half)))
    }

    /// A point in a box.
    pub fn in_box(&mut self, bounds: &Aabb) -> Vec3 {
        bounds.center() + bounds.size() * self.in_cube(0.5)
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Vec3 {
        let (z, (sin, cos)) = (self.between(-1.0, 1.0), libm::sincosf(self.between(0.0, TAU)));
        let across = libm::sqrtf(1.0 - z * z);
        Vec3::new(across * cos, across * sin, z)
    }

    /// A rotation.
    pub fn rotation(&mut self) -> Mat3 {
        let x = self.direction();
        let y = x.cross(self.direction()).normalize_or(x.any_orthonormal_vector());
        Mat3::from_cols(x, y, x.cross(y))
    }

    /// A ray from a sphere twice as large as a box's own, towards a point in the box.
    pub fn ray_at(&mut self, bounds: &Aabb) -> Ray {
        let origin = bounds.center() + self.direction() * bounds.size().length();
        Ray::new(origin, self.in_box(bounds) - origin).expect("the box has a size")
    }
}
