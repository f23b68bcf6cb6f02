//! Animation clips, from a file to a pick.

use raypick::glam::Affine3;
use raypick::{Asset, Layout, Loader, Pose, Scene};
use raypick_testkit::{Mesh, files};

use crate::{down, model_of};

fn sail(interpolation: &str, layout: Layout) -> Asset {
    let (json, buffer) = files::animated_gltf(interpolation);
    Loader::new().layout(layout).load_bytes(&files::glb(json.as_bytes(), &buffer)).unwrap()
}

#[test]
fn a_pick_follows_each_interpolation_of_a_bone_and_of_a_morph() {
    let times = [f32::NEG_INFINITY, 0.0, 0.5, 1.0, 2.0, 9.0];
    let curves = [
        ("STEP", [0.0, 0.0, 0.0, 0.0, 1.0, 1.0]),
        ("LINEAR", [0.0, 0.0, 0.25, 0.5, 1.0, 1.0]),
        ("CUBICSPLINE", [0.0, 0.0, 0.15625, 0.5, 1.0, 1.0]),
    ];
    for (interpolation, shares) in curves {
        for layout in [Layout::Fast, Layout::Compact] {
            let Asset { model, clips, .. } = sail(interpolation, layout);
            let listed: Vec<_> = clips.iter().map(|clip| (clip.name(), clip.duration())).collect();
            assert_eq!(listed, [("slide", 2.0), ("swell", 2.0)]);
            for (clip, travel) in clips.iter().zip([4.0, -8.0]) {
                let mut scene = Scene::new();
                let id = scene.insert(model.clone(), Affine3::IDENTITY).unwrap();
                for (time, share) in times.into_iter().zip(shares) {
                    scene.pose(id, |pose| clip.apply(time, pose)).unwrap();
                    let height = scene.pick(down(0.1, 0.2)).unwrap().point.z;
                    assert!(
                        (height - share * travel).abs() < 1e-5,
                        "{interpolation} at {time}: {height}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_clip_refuses_a_time_of_nan_and_a_model_that_it_does_not_fit() {
    let (Asset { model, clips, .. }, mut scene) = (sail("LINEAR", Layout::Fast), Scene::new());
    let [own, other] =
        [model, model_of(&Mesh::cube())].map(|it| scene.insert(it, Affine3::IDENTITY).unwrap());
    assert!(
        scene
            .pose(own, |pose| clips[0].apply(f32::NAN, pose))
            .unwrap_err()
            .to_string()
            .contains("NaN")
    );
    assert_eq!(
        scene.pose(other, |pose| clips[1].apply(1.0, pose)),
        Err(raypick::Error::NoSuchNode(1))
    );
}

#[test]
fn clips_are_in_the_bytes_only_if_asked_and_come_back_with_them() {
    let (json, buffer) = files::animated_gltf("CUBICSPLINE");
    let source = Loader::new().clips().load_bytes(&files::glb(json.as_bytes(), &buffer)).unwrap();
    let plain = sail("CUBICSPLINE", Layout::Fast).model;
    assert_eq!((plain.clips().count(), plain.pose_len()), (0, source.model.pose_len()));

    let Asset { model, clips, .. } = Loader::new().load_bytes(source.model.as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(clips.iter().map(|clip| clip.name())), ["slide", "swell"]);
    let height = |apply: &dyn Fn(&mut Pose<'_>) -> raypick::Result<()>| {
        let mut scene = Scene::new();
        let id = scene.insert(model.clone(), Affine3::IDENTITY).unwrap();
        scene.pose(id, apply).unwrap();
        scene.pick(down(0.1, 0.2)).unwrap().point.z
    };
    for ((first, loaded), baked) in source.clips.iter().zip(&clips).zip(model.clips()) {
        let expected = height(&|pose| first.apply(0.7, pose));
        assert!(expected.abs() > 1.0);
        assert_eq!(height(&|pose| loaded.apply(0.7, pose)), expected);
        assert_eq!(height(&|pose| baked.apply(0.7, pose)), expected);
    }
}
