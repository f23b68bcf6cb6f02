//! Translation, rotation and scale, with the same bits on every target.
//!
//! glam's quaternions are SIMD where there is any, and each target sums and takes sines in its own
//! way. So here they only hold numbers, and the arithmetic is scalar.

use glam::{Affine3, Quat, Vec3};

/// A transform in the three parts that are animated separately.
#[derive(Debug, Clone, Copy)]
pub struct Trs {
    /// Applied last.
    pub translation: Vec3,
    /// Of unit length.
    pub rotation: Quat,
    /// Applied first.
    pub scale: Vec3,
}

impl Trs {
    /// The three as one matrix.
    pub fn to_affine(self) -> Affine3 {
        // This one is scalar in glam too.
        Affine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

/// Scales a stored quaternion to unit length. Zero, which some exporters write for "no rotation",
/// gives the identity.
pub fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    let xyzw = xyzw.map(f64::from);
    let length = libm::sqrt(xyzw.iter().map(|value| value * value).sum());
    if length == 0.0 {
        return Quat::IDENTITY;
    }
    Quat::from_array(xyzw.map(|value| (value / length) as f32))
}

/// The rotation a fraction `t` of the shorter way between two of unit length. Its own length is one
/// but for rounding.
pub(super) fn slerp(from: Quat, to: Quat, t: f32) -> [f32; 4] {
    let (from, to) = (from.to_array(), to.to_array());
    let cosine: f32 = from.iter().zip(to).map(|(from, to)| from * to).sum();
    let [leaving, arriving] = [1.0 - t, t].map(|t| sine_ratio(t, cosine.abs()));
    let arriving = if cosine < 0.0 { -arriving } else { arriving };
    core::array::from_fn(|axis| from[axis] * leaving + to[axis] * arriving)
}

/// sin(tθ) / sin θ, for `t` and cos θ from 0 to 1, as a power series in 1 − cos θ (Eberly, "A Fast
/// and Accurate Algorithm for Computing SLERP", 2011). It needs no special case for small angles.
fn sine_ratio(t: f32, cosine: f32) -> f32 {
    let (mut term, mut sum) = (t, t);
    // Each term is under half of the one before. Keys are usually so close that three will do.
    for index in 1..=f32::MANTISSA_DIGITS {
        let n = index as f32;
        term *= (n * n - t * t) / (n * (2.0 * n + 1.0)) * (1.0 - cosine);
        if sum + term == sum {
            break;
        }
        sum += term;
    }
    sum
}

#[cfg(test)]
mod tests {
    use glam::DQuat;
    use raypick_testkit::Random;

    use super::*;

    #[test]
    fn slerp_turns_at_constant_speed_through_any_angle() {
        let mut random = Random(1);
        let angles = [0.0, 1e-7, 1e-3, 0.03, 0.5, 2.0, 3.1, core::f64::consts::PI - 1e-3];
        for angle in [angles; 200].into_iter().flatten() {
            let (axis, t) = (random.direction().as_dvec3().normalize(), random.between(0.0, 1.0));
            let start = unit_rotation(random.in_cube(1.0).extend(0.3).to_array()).as_dquat();
            let at =
                |t: f32| (DQuat::from_axis_angle(axis, angle * f64::from(t)) * start).as_quat();
            for end in [at(1.0), -at(1.0)] {
                let found = unit_rotation(slerp(at(0.0), end, t));
                assert!(found.abs_diff_eq(at(t), 4e-7), "{angle} at {t}: {found} {}", at(t));
            }
        }
    }
}
