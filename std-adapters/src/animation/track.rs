//! One property's keyframes, and the values between them.

use raypick_core::glam::{Quat, Vec3};

use super::trs::{slerp, unit_rotation};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key holds an in-tangent, a value and an out-tangent.
    CubicSpline,
}

/// `F` is an array of floats, owned or borrowed.
#[derive(Debug, Clone)]
pub(crate) struct Track<F> {
    interpolation: Interpolation,
    times: F,
    values: F,
    width: usize,
}

/// A time, as the last key at or before it and the fraction of the way to the next.
/// The fraction is zero wherever the key's own value holds.
struct Moment {
    key: usize,
    fraction: f32,
}

impl<F: AsRef<[f32]>> Track<F> {
    /// `times` must be finite and in order. Gives `None` unless there is at least one key, and
    /// `values` holds `width` numbers for each (three times as many for a spline).
    pub(crate) fn new(
        interpolation: Interpolation,
        times: F,
        values: F,
        width: usize,
    ) -> Option<Self> {
        let rows_per_key = if interpolation == Interpolation::CubicSpline { 3 } else { 1 };
        let expected = times.as_ref().len().checked_mul(rows_per_key * width)?;
        (expected > 0 && values.as_ref().len() == expected).then_some(Self {
            interpolation,
            times,
            values,
            width,
        })
    }

    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// For a track of width three.
    pub(super) fn vector(&self, time: f32) -> Vec3 {
        let mut vector = [0.0; 3];
        self.sample(time, &mut vector);
        vector.into()
    }

    /// For a track of width four. Linear keys turn the shorter way, at constant speed.
    pub(super) fn rotation(&self, time: f32) -> Quat {
        let Moment { key, fraction } = self.locate(time);
        let mut xyzw = [0.0; 4];
        if self.interpolation == Interpolation::Linear && fraction > 0.0 {
            let at = |key| unit_rotation(core::array::from_fn(|axis| self.row(key)[axis]));
            xyzw = slerp(at(key), at(key + 1), fraction);
        } else {
            self.blend(Moment { key, fraction }, &mut xyzw);
        }
        unit_rotation(xyzw)
    }

    /// Fills `out`, whose length is the track's width.
    pub(super) fn sample(&self, time: f32, out: &mut [f32]) {
        self.blend(self.locate(time), out);
    }

    fn locate(&self, time: f32) -> Moment {
        let times = self.times.as_ref();
        let next = times.partition_point(|&key_time| key_time <= time);
        let key = next.saturating_sub(1);
        let fraction = match times.get(next) {
            Some(&end) if next > 0 && self.interpolation != Interpolation::Step => {
                (time - times[key]) / (end - times[key])
            }
            _ => 0.0,
        };
        Moment { key, fraction }
    }

    fn blend(&self, Moment { key, fraction: t }: Moment, out: &mut [f32]) {
        let mut sum_rows = |terms: &[(usize, f32)]| {
            for (column, value) in out.iter_mut().enumerate() {
                *value = terms.iter().map(|&(row, weight)| weight * self.row(row)[column]).sum();
            }
        };
        match (self.interpolation, t > 0.0) {
            (Interpolation::CubicSpline, true) => {
                // The Hermite basis. Tangents are per second, so they scale with the interval.
                let times = self.times.as_ref();
                let (s, seconds) = (1.0 - t, times[key + 1] - times[key]);
                sum_rows(&[
                    (3 * key + 1, s * s * (1.0 + 2.0 * t)),
                    (3 * key + 2, seconds * t * s * s),
                    (3 * key + 3, -seconds * t * t * s),
                    (3 * key + 4, t * t * (1.0 + 2.0 * s)),
                ]);
            }
            (Interpolation::CubicSpline, false) => sum_rows(&[(3 * key + 1, 1.0)]),
            (_, true) => sum_rows(&[(key, 1.0 - t), (key + 1, t)]),
            (_, false) => sum_rows(&[(key, 1.0)]),
        }
    }

    fn row(&self, row: usize) -> &[f32] {
        &self.values.as_ref()[row * self.width..][..self.width]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value of a track with keys at one and three seconds.
    fn at(time: f32, interpolation: Interpolation, values: &[f32]) -> f32 {
        let mut value = [0.0];
        Track::new(interpolation, vec![1.0, 3.0], values.into(), 1)
            .unwrap()
            .sample(time, &mut value);
        value[0]
    }

    #[test]
    fn time_is_clamped_to_the_keys() {
        for (time, value) in [(-5.0, 10.0), (f32::NAN, 10.0), (3.0, 20.0), (f32::INFINITY, 20.0)] {
            assert_eq!(at(time, Interpolation::Linear, &[10.0, 20.0]), value);
            assert_eq!(at(time, Interpolation::CubicSpline, &[1., 10., 2., 3., 20., 4.]), value);
        }
    }

    #[test]
    fn each_interpolation_follows_its_curve() {
        assert_eq!(at(2.9, Interpolation::Step, &[10.0, 20.0]), 10.0);
        assert_eq!(at(1.5, Interpolation::Linear, &[10.0, 20.0]), 12.5);
        // The cube of time, whose slopes at the keys are 3 and 27.
        assert_eq!(at(1.5, Interpolation::CubicSpline, &[0., 1., 3., 27., 27., 0.]), 3.375);
    }

    #[test]
    fn rotation_takes_the_short_way_at_constant_speed() {
        let keys = [Quat::IDENTITY.to_array(), (-Quat::from_rotation_z(2.0)).to_array()].concat();
        let track = Track::new(Interpolation::Linear, vec![0.0, 1.0], keys, 4).unwrap();
        assert!(
            (track.rotation(0.25) * Vec3::X)
                .abs_diff_eq(Quat::from_rotation_z(0.5) * Vec3::X, 1e-5)
        );
    }
}
