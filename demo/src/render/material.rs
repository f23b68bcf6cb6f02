//! Materials, under a warm sun and cool light from everywhere else.

use raypick::glam::Vec3A;

use super::shadow::{SUN, Shadows};

const SUNLIGHT: Vec3A = Vec3A::new(0.92, 0.85, 0.74);
const SKYLIGHT: Vec3A = Vec3A::new(0.27, 0.31, 0.39);
const BOUNCE: Vec3A = Vec3A::new(0.07, 0.075, 0.1);

/// A point of satin paint.
pub(super) struct Point {
    pub(super) position: Vec3A,
    pub(super) normal: Vec3A,
    pub(super) to_eye: Vec3A,
    pub(super) color: Vec3A,
}

impl Point {
    /// The light that leaves it towards the eye.
    #[inline]
    pub(super) fn shade(&self, shadows: &Shadows) -> Vec3A {
        let Self { position, normal, to_eye, color } = *self;
        let (to_sun, facing) = (normal.dot(SUN), normal.dot(to_eye).clamp(0.0, 1.0));
        let sunlight = if to_sun > 0.0 { shadows.sunlight(position, normal) * to_sun } else { 0.0 };
        let ambient = BOUNCE.lerp(SKYLIGHT, 0.5 + 0.5 * normal.y) + 0.2 * facing * facing;

        let mirrored = 2.0 * facing * normal - to_eye;
        let glint = mirrored.dot(SUN).max(0.4).powi(8);
        let gloss = SUNLIGHT * sunlight * (0.07 * glint + 0.6 * glint.powi(8));
        let sheen = SKYLIGHT * (0.04 + 0.9 * (1.0 - facing).powi(3)) * (0.6 + 0.4 * mirrored.y);

        // Bright colours roll off, where they would clip.
        let light = color * (ambient + SUNLIGHT * sunlight) + gloss + sheen;
        light * 1.12 / (1.0 + 0.25 * light)
    }
}

/// A sphere of tinted glass, over what is behind it.
#[inline]
pub(super) fn glaze(behind: Vec3A, color: Vec3A, normal: Vec3A, to_eye: Vec3A) -> Vec3A {
    let rim = (1.0 - normal.dot(to_eye).abs()).powi(3);
    let glint = (normal.dot((SUN + to_eye).normalize_or_zero())).max(0.8).powi(256);
    behind.lerp(Vec3A::new(0.1, 0.2, 0.35) + 0.65 * color, 0.03 + 0.02 * normal.y + 0.55 * rim)
        + 0.12 * glint
}
