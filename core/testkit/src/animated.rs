//! A baked model with animation clips.

use raypick_core::Baker;
use raypick_core::keyframes::{ClipData, Interpolation, MorphRecord, MotionRecord, TrackRecord};

use crate::{Mesh, bake};

/// The bytes of a cube of side two. Over two seconds, clip 0, `swell`, doubles its size by a morph
/// target, and clip 1, `slide`, takes its one node to z = 4.
pub fn sliding_cube() -> Vec<u8> {
    let (times, identity, one, slide) =
        ([0., 2.], [0., 0., 0., 1.], [1.; 3], [0., 0., 0., 0., 0., 4.]);
    let floats = &[&times[..], &identity, &one, &slide].concat();
    let interpolation = Interpolation::Linear as u32;
    let track = |keys, values| TrackRecord { interpolation, keys, times: 0, values };
    let morphs = &[MorphRecord { start: 0, end: 1, weights: 1, track: track(2, 4) }];
    let motions = &[MotionRecord { node: 0, tracks: [track(2, 9), track(0, 2), track(0, 6)] }];
    let clips = [
        ClipData { name: "swell", duration: 2.0, motions: &[], morphs, floats },
        ClipData { name: "slide", duration: 2.0, motions, morphs: &[], floats },
    ];
    let clips = clips.map(|clip| {
        let mut bytes = vec![0; clip.write(&mut [])];
        clip.write(&mut bytes);
        bytes
    });
    let cube = Mesh::cube();
    let offsets: Vec<_> = cube.positions.iter().map(|p| p.to_array()).collect();
    let model = bake(Baker::new(&[cube.data().morph_targets(&[&offsets])]).clips(&clips.concat()));
    model.expect("the input is sound").as_bytes().to_vec()
}
