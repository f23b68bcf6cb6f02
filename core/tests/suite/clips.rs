//! Animation clips in a baked model.

use raypick_core::glam::Affine3;
use raypick_core::{Baker, ClipId, Error, FixedScene, Model, Ray, Result};
use raypick_testkit::{Mesh, bake, reseal, sliding_cube};

/// The height of the model's top, once a clip has posed it.
fn top(model: Model<&[u8]>, clip: ClipId, time: f32) -> Result<Option<f32>> {
    let (mut pose, mut scene) = (vec![0; model.pose_len()], FixedScene::<1>::new());
    let id = scene.insert(model, Affine3::IDENTITY)?;
    scene.set_pose_buffer(id, &mut pose)?;
    scene.pose(id, |pose| model.clip(clip).unwrap().apply(time, pose))?;
    Ok(scene.pick(Ray::new([0.1, 0.2, 9.0], [0.0, 0.0, -1.0])?).map(|hit| hit.point.z))
}

#[test]
fn clips_are_listed_found_and_played() {
    let file = sliding_cube();
    let model = Model::from_bytes(&file[..]).unwrap();
    let listed: Vec<_> = model.clips().map(|it| (it.id().0, it.name(), it.duration())).collect();
    assert_eq!(listed, [(0, "swell", 2.0), (1, "slide", 2.0)]);
    assert_eq!(model.find_clip("slide").unwrap().id(), ClipId(1));
    assert!(model.find_clip("slid").is_none() && model.clip(ClipId(2)).is_none());
    for (clip, time, height) in [(0, 1.0, 1.5), (0, 7.0, 2.0), (1, -1.0, 1.0), (1, 1.5, 4.0)] {
        let found = top(model, ClipId(clip), time).unwrap().unwrap();
        assert!((found - height).abs() < 1e-5, "{clip} at {time}: {found}");
    }
}

#[test]
fn a_model_baked_without_clips_has_none() {
    assert_eq!(bake(Baker::new(&[Mesh::cube().data()])).unwrap().clips().count(), 0);
}

#[test]
fn a_damaged_clip_opens_and_is_refused_or_safe_when_played() {
    let file = sliding_cube();
    let entry = file.windows(4).position(|tag| tag == b"CLIP").unwrap();
    let word = |at: usize| u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize;
    let section = word(entry + 8)..word(entry + 8) + word(entry + 12);
    let (mut played, mut refused) = (0, 0);
    for at in section.map(|word| 4 * word).chain([entry + 8, entry + 12]) {
        for value in [0, 1, 2, 3, 14, 1 << 30, f32::MAX.to_bits(), f32::NAN.to_bits(), u32::MAX] {
            let mut file = file.clone();
            file[at..at + 4].copy_from_slice(&value.to_le_bytes());
            reseal(&mut file);
            let model = Model::from_bytes(&file[..]).unwrap();
            for clip in model.clips() {
                assert!(clip.duration().is_finite() && clip.name().len() < file.len());
                let result = top(model, clip.id(), 0.5);
                played += usize::from(result.is_ok());
                refused += usize::from(matches!(result, Err(Error::Damaged(_))));
            }
        }
    }
    assert!(played > 500 && refused > 100, "{played} {refused}");
}
