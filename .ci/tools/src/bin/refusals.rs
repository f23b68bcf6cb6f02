//! In a build of the core that lacks some features, a model is refused by the name of one that it
//! needs, and the other models work. The arguments are the features that the build has.
//!
//! The core's own tests cannot show this, since the test kit turns every feature on.

use std::{env, fs};

use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Error, FixedScene, Model, Ray, Result};

const GOLDEN: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../core/tests/golden");

/// Each file, and the features that it needs.
const FILES: [(&str, &[&str]); 10] = [
    ("v1/arm-fast", &["fast"]),
    ("v1/arm-compact", &["compact"]),
    ("v1/arm-spheres-only", &["spheres"]),
    ("v1/blob-spheres", &["compact"]),
    ("v1/limb-fast", &["fast", "deform"]),
    ("v1/limb-compact", &["compact", "deform"]),
    ("v1-details/washer", &["compact"]),
    ("v1-details/lines-fast", &["fast", "lines"]),
    ("v1-details/lines-compact", &["compact", "lines"]),
    ("v1-details/shapes", &["shapes"]),
];

fn main() {
    let features: Vec<_> = env::args().skip(1).collect();
    let missing = |needs: &[&'static str]| -> Vec<_> {
        needs.iter().copied().filter(|need| features.iter().all(|has| has != need)).collect()
    };
    let mut refused = Vec::new();
    for (name, needs) in FILES {
        let bytes = fs::read(format!("{GOLDEN}/{name}.rpk")).expect("the file is in the checkout");
        let Some(model) = expect(name, Model::from_bytes(&bytes[..]), &missing(needs)) else {
            refused.push(name);
            continue;
        };
        let bounds = model.bounds();
        let ray = Ray::new(bounds.max, -bounds.size()).expect("the model has a size");
        let has_lines = model.parts().any(|part| part.lines().next().is_some());
        assert!(has_lines || model.pick(ray).is_some(), "{name} opens, but is not hit");

        let flat = Affine3::from_scale(Vec3::ONE.with_z(0.0));
        expect(
            "a flat instance",
            FixedScene::<1>::new().insert(model, flat),
            &missing(&["deform"]),
        );
    }
    println!("with {features:?}, refused by name: {refused:?}");
}

/// That the result is an error which names a missing feature, or no error if none is missing.
fn expect<T>(what: &str, result: Result<T>, missing: &[&str]) -> Option<T> {
    match &result {
        Ok(_) => assert!(missing.is_empty(), "{what} is accepted without {missing:?}"),
        Err(error) => {
            let is_named = |name| error.to_string().contains(&format!("the `{name}` feature"));
            let by_name = matches!(error, Error::Unsupported(_)) && missing.iter().any(is_named);
            assert!(by_name, "{what} lacks {missing:?}, and is refused with: {error}");
        }
    }
    result.ok()
}
