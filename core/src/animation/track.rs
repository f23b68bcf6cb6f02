//! One property's keyframes, and the values between them.

use glam::{Quat, Vec3};

use super::trs::{slerp, unit_rotation};

/// Little-endian floats.
pub(super) type Floats<'a> = &'a [[u8; 4]];

/// How a value goes from one key to the next. The numbers are those in a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interpolation {
    /// It jumps.
    Step = 0,
    /// At constant speed.
    Linear = 1,
    /// Each key holds an in-tangent, a value and an out-tangent.
    CubicSpline = 2,
}

impl Interpolation {
    pub(super) fn from_code(code: u32) -> Option<Self> {
        [Self::Step, Self::Linear, Self::CubicSpline].get(code as usize).copied()
    }

    /// How many floats the values of this many keys take, if each has `width` numbers.
    pub fn value_count(self, keys: usize, width: usize) -> Option<usize> {
        keys.checked_mul(width)?.checked_mul(if self == Self::CubicSpline { 3 } else { 1 })
    }
}

/// Keyframes. It holds its first value before it starts, and its last after it ends.
#[derive(Debug, Clone, Copy)]
pub struct Track<'a> {
    interpolation: Interpolation,
    times: Floats<'a>,
    /// In rows of `width`.
    values: Floats<'a>,
    width: usize,
}

/// A time, as the last key at or before it and the fraction of the way to the next.
/// The fraction is zero wherever the key's own value holds.
#[derive(Clone, Copy)]
struct Moment {
    key: usize,
    fraction: f32,
}

/// A weighted sum of up to four rows in a run.
#[derive(Clone, Copy)]
struct Blend {
    first_row: usize,
    rows: usize,
    weights: [f32; 4],
}

impl<'a> Track<'a> {
    /// Gives `None` unless there is at least one key, and `values` fits the keys. Times that are
    /// not finite and in order give values that mean nothing.
    pub fn new(
        interpolation: Interpolation,
        times: Floats<'a>,
        values: Floats<'a>,
        width: usize,
    ) -> Option<Self> {
        let fits = interpolation.value_count(times.len(), width) == Some(values.len());
        (fits && !values.is_empty()).then_some(Self { interpolation, times, values, width })
    }

    /// For a track of width three.
    pub fn vector(&self, time: f32) -> Vec3 {
        self.columns::<3>(self.blend(self.locate(time))).into()
    }

    /// For a track of width four. Linear keys turn the shorter way, at constant speed.
    pub fn rotation(&self, time: f32) -> Quat {
        let moment @ Moment { key, fraction } = self.locate(time);
        unit_rotation(if self.interpolation == Interpolation::Linear && fraction > 0.0 {
            let at = |key| unit_rotation(core::array::from_fn(|axis| self.value(key, axis)));
            slerp(at(key), at(key + 1), fraction)
        } else {
            self.columns(self.blend(moment))
        })
    }

    /// As many numbers as the track is wide.
    pub(super) fn sample(self, time: f32) -> impl ExactSizeIterator<Item = f32> + Clone {
        let blend = self.blend(self.locate(time));
        (0..self.width).map(move |column| self.column(&blend, column))
    }

    fn locate(&self, time: f32) -> Moment {
        let next = self.times.partition_point(|key_time| f32::from_le_bytes(*key_time) <= time);
        let key = next.saturating_sub(1);
        let is_between =
            (1..self.times.len()).contains(&next) && self.interpolation != Interpolation::Step;
        let fraction = if is_between { (time - self.time(key)) / self.interval(key) } else { 0.0 };
        Moment { key, fraction }
    }

    fn blend(&self, Moment { key, fraction: t }: Moment) -> Blend {
        let only = |row| Blend { first_row: row, rows: 1, weights: [1.0, 0.0, 0.0, 0.0] };
        match (self.interpolation, t > 0.0) {
            (Interpolation::CubicSpline, true) => {
                // The Hermite basis. Tangents are per second, so they scale with the interval.
                let (s, seconds) = (1.0 - t, self.interval(key));
                let weights = [
                    s * s * (1.0 + 2.0 * t),
                    seconds * t * s * s,
                    -seconds * t * t * s,
                    t * t * (1.0 + 2.0 * s),
                ];
                Blend { first_row: 3 * key + 1, rows: 4, weights }
            }
            (Interpolation::CubicSpline, false) => only(3 * key + 1),
            (_, true) => Blend { first_row: key, rows: 2, weights: [1.0 - t, t, 0.0, 0.0] },
            (_, false) => only(key),
        }
    }

    fn columns<const N: usize>(&self, blend: Blend) -> [f32; N] {
        core::array::from_fn(|column| self.column(&blend, column))
    }

    fn column(&self, blend: &Blend, column: usize) -> f32 {
        let terms = blend.weights.iter().take(blend.rows).enumerate();
        terms.map(|(nth, weight)| weight * self.value(blend.first_row + nth, column)).sum()
    }

    fn time(&self, key: usize) -> f32 {
        float(self.times, key)
    }

    /// From a key to the next.
    fn interval(&self, key: usize) -> f32 {
        self.time(key + 1) - self.time(key)
    }

    fn value(&self, row: usize, column: usize) -> f32 {
        float(self.values, row * self.width + column)
    }
}

fn float(floats: Floats<'_>, index: usize) -> f32 {
    floats.get(index).copied().map_or(0.0, f32::from_le_bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value of a track with keys at one and three seconds.
    fn at<const N: usize>(time: f32, interpolation: Interpolation, values: [f32; N]) -> f32 {
        let (times, values) = ([1.0, 3.0].map(f32::to_le_bytes), values.map(f32::to_le_bytes));
        Track::new(interpolation, &times, &values, 1).unwrap().sample(time).next().unwrap()
    }

    #[test]
    fn time_is_clamped_to_the_keys() {
        for (time, value) in [(-5.0, 10.0), (f32::NAN, 10.0), (3.0, 20.0), (f32::INFINITY, 20.0)] {
            assert_eq!(at(time, Interpolation::Linear, [10.0, 20.0]), value);
            assert_eq!(at(time, Interpolation::CubicSpline, [1., 10., 2., 3., 20., 4.]), value);
        }
    }

    #[test]
    fn each_interpolation_follows_its_curve() {
        assert_eq!(at(2.9, Interpolation::Step, [10.0, 20.0]), 10.0);
        assert_eq!(at(1.5, Interpolation::Linear, [10.0, 20.0]), 12.5);
        // The cube of time, whose slopes at the keys are 3 and 27.
        assert_eq!(at(1.5, Interpolation::CubicSpline, [0., 1., 3., 27., 27., 0.]), 3.375);
    }

    #[test]
    fn rotation_takes_the_short_way_at_constant_speed() {
        let keys = [Quat::IDENTITY, -Quat::from_rotation_z(2.0)];
        let keys = keys.map(|key| key.to_array().map(f32::to_le_bytes));
        let times = [0.0, 1.0].map(f32::to_le_bytes);
        let track = Track::new(Interpolation::Linear, &times, keys.as_flattened(), 4).unwrap();
        assert!(
            (track.rotation(0.25) * Vec3::X)
                .abs_diff_eq(Quat::from_rotation_z(0.5) * Vec3::X, 1e-5)
        );
    }
}
