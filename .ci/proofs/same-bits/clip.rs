//! Samples random keyframes with the code that plays clips.

use raypick_core::keyframes::{Interpolation, Track, Trs};

use crate::digest::Digest;
use crate::random::Random;

#[inline(never)]
pub fn sample(random: &mut Random, digest: &mut Digest) {
    let times = [0.25, random.between(0.5, 2.0)];
    // From keys that are almost the same to keys that are unrelated.
    let spread = [1e-3, 0.1, 10.0][random.below(3)];
    let values: [f32; 24] = core::array::from_fn(|_| 0.5 + random.between(-spread, spread));
    let (keys, values) = (times.map(f32::to_le_bytes), values.map(f32::to_le_bytes));
    for (interpolation, rows) in
        [(Interpolation::Step, 2), (Interpolation::Linear, 2), (Interpolation::CubicSpline, 6)]
    {
        let track = |width| {
            Track::new(interpolation, &keys, &values[..rows * width], width).expect("it fits")
        };
        let time = random.between(0.2, times[1]);
        let (vector, rotation) = (track(3).vector(time), track(4).rotation(time));
        let transform = Trs { translation: vector, rotation, scale: vector }.to_affine();
        digest.floats(transform.to_cols_array());
    }
}
