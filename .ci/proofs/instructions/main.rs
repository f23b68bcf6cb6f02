//! Opens a model and makes some rays, and picks with them or does not. An emulator counts the
//! instructions of both, and `benches/instructions` takes the difference.

#[allow(dead_code, reason = "the test kit's, which has more")]
#[path = "../../../core/testkit/src/random.rs"]
mod random;

use std::hint::black_box;

use raypick_core::glam::Affine3;
use raypick_core::{FixedScene, Model, Result};

use self::random::Random;

/// The script divides by this.
const RAYS: usize = 200;

fn main() {
    if std::env::args().len() > 1 { with_picks() } else { without_picks() }
}

// WebAssembly has no arguments, so its interpreter calls these.

#[unsafe(no_mangle)]
extern "C" fn without_picks() {
    assert_eq!(count_hits(false), Ok(0));
}

#[unsafe(no_mangle)]
extern "C" fn with_picks() {
    assert!(count_hits(true).is_ok_and(|hits| hits > RAYS / 2));
}

#[inline(never)]
fn count_hits(picks: bool) -> Result<usize> {
    let model =
        Model::from_bytes(include_bytes!(concat!(env!("OUT_DIR"), "/blob.rpk")).as_slice())?;
    let (bounds, mut scene, mut random) = (model.bounds(), FixedScene::<1>::new(), Random(1));
    scene.insert(model, Affine3::IDENTITY)?;
    let rays = (0..RAYS).map(|_| black_box(random.ray_at(&bounds)));
    Ok(rays.filter(|ray| picks && black_box(&scene.pick(*ray)).is_some()).count())
}
