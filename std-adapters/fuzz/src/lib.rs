//! What the targets for the file readers share.

use std::sync::Once;

use raypick::glam::Affine3;
use raypick::{Layout, Loader, Scene};

/// Reads and bakes a file, plays its clips and picks it. It may be refused, but nothing may panic
/// or hang, and what the baker writes must pass the validator.
pub fn load(file: &[u8]) {
    static SET_UP: Once = Once::new();
    SET_UP.call_once(|| {
        // libFuzzer's hook aborts even on a decoder's panic that the reader turns into an error.
        // Without the hook, only a panic that escapes is a crash.
        drop(std::panic::take_hook());
        // Coverage is repeatable only on one thread.
        rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    });

    let layout = if file.len().is_multiple_of(3) { Layout::Compact } else { Layout::Fast };
    let loader = Loader::new().layout(layout);
    let loader = if file.len().is_multiple_of(2) { loader.recenter() } else { loader };
    let loader = if file.len().is_multiple_of(5) { loader } else { loader.lines().details() };
    let asset = match loader.load_bytes(file) {
        Ok(asset) => asset,
        Err(error) => {
            let invalid = error.to_string().starts_with("the baked model is damaged");
            return assert!(!invalid || file.starts_with(b"\x89RPK"), "{error}");
        }
    };
    let mut scene = Scene::new();
    let id = scene.insert(asset.model, Affine3::IDENTITY).unwrap();
    for clip in asset.clips.iter().take(4) {
        // Keyframes can overflow, which is an error like any other.
        let _ = scene.pose(id, |pose| clip.apply(0.4 * clip.duration(), pose));
    }
    if let Ok(ray) = raypick::Ray::new(scene.bounds().max, -scene.bounds().size()) {
        let all = raypick::pick_all(&scene, ray);
        assert_eq!(scene.pick(ray).is_some(), !all.is_empty());
    }
}
