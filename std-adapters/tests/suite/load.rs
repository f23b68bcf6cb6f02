//! Loading, from bytes and from paths.

use std::fs;
use std::sync::Mutex;

use raypick::{FileErrorKind, Layout, Loader, Model, Stage, Triangle};
use raypick_testkit::{Mesh, files};

use crate::{down, model_of};

fn triangles(model: &Model) -> Vec<Triangle> {
    let mut triangles: Vec<_> = model.parts().flat_map(|part| part.triangles()).collect();
    triangles.sort_by_key(|(index, _)| *index);
    triangles.into_iter().map(|(_, triangle)| triangle).collect()
}

#[test]
fn every_format_gives_back_its_triangles_whatever_the_file_is_called() {
    let (mesh, folder) = (Mesh::blob(200), tempfile::tempdir().unwrap());
    let forms = [
        ("obj", files::obj(&[("blob", &mesh)]).into()),
        ("stl", files::text_stl(&mesh).into()),
        ("stl", files::binary_stl(&mesh)),
        ("ply", files::text_ply(&mesh).into()),
        ("ply", files::binary_ply(&mesh)),
        ("rpk", model_of(&mesh).as_bytes().to_vec()),
    ];
    for (extension, bytes) in forms {
        let asset = Loader::new().load_bytes(&bytes).unwrap();
        assert!(triangles(&asset.model).into_iter().eq(mesh.triangles()), "{extension}");
        assert!(asset.warnings.is_empty() && asset.clips.is_empty());
        assert_eq!(asset.model.as_bytes().as_ptr().addr() % 64, 0);
        for name in [&format!("my model.{extension}"), "download", "wrong.GLB"] {
            let path = folder.path().join(name);
            fs::write(&path, &bytes).unwrap();
            assert!(raypick::load(&path).unwrap().as_bytes() == asset.model.as_bytes(), "{name}");
        }
    }
}

#[test]
fn a_buffer_beside_a_gltf_is_read_from_a_path_and_never_from_bytes() {
    let ((json, buffer), folder) = (files::animated_gltf("STEP"), tempfile::tempdir().unwrap());
    let json = json.replace(r#""buffers":[{"#, r#""buffers":[{"uri":"sail.bin","#);
    let path = folder.path().join("sail.gltf");
    fs::write(&path, &json).unwrap();
    assert!(raypick::load(&path).unwrap_err().to_string().contains("sail.bin"));
    fs::write(folder.path().join("sail.bin"), buffer).unwrap();
    assert_eq!(raypick::load(&path).unwrap().pick(down(0.0, 0.0)).unwrap().distance, 10.0);
    assert!(Loader::new().load_bytes(json.as_bytes()).is_err());
}

#[test]
fn a_refusal_names_the_file_and_the_cause() {
    let (baked, folder) = (model_of(&Mesh::cube()), tempfile::tempdir().unwrap());
    let cases: [(&str, Option<&[u8]>, _, _); 6] = [
        ("missing.obj", None, FileErrorKind::Io, ""),
        ("a.fbx", Some(b"Kaydara FBX Binary"), FileErrorKind::Unsupported, "FBX"),
        ("a.obj", Some(b"v 0 0 0\nf 1 1 7\n"), FileErrorKind::Malformed, "line 2"),
        ("b.obj", Some(b"v 0 0 0\n"), FileErrorKind::NoTriangles, "no triangles"),
        ("a.rpk", Some(&baked.as_bytes()[..300]), FileErrorKind::Malformed, "truncated"),
        ("b.rpk", Some(b"something else"), FileErrorKind::Malformed, "not a baked"),
    ];
    for (name, bytes, kind, cause) in cases {
        let path = folder.path().join(name);
        bytes.into_iter().for_each(|bytes| fs::write(&path, bytes).unwrap());
        let error = raypick::load(&path).unwrap_err();
        assert_eq!(error.kind(), kind, "{error}");
        assert!(error.to_string().contains(name) && error.to_string().contains(cause), "{error}");
    }
    assert_eq!(raypick::load(folder.path()).unwrap_err().kind(), FileErrorKind::Io);
}

#[test]
fn options_reach_the_baker() {
    let file = files::binary_ply(&Mesh::blob(100).map(|p| p.with_x(p.x * 4.0)));
    let baked = |loader: Loader<'_>| {
        let model = loader.load_bytes(&file).unwrap().model;
        (model.parts().map(|part| part.layout()).collect(), model.sphere_count())
    };
    assert_eq!(baked(Loader::new()), (vec![Some(Layout::Fast)], 1));
    assert_eq!(baked(Loader::new().layout(Layout::Compact)), (vec![Some(Layout::Compact)], 1));
    let (layouts, spheres) = baked(Loader::new().spheres(3).spheres_only());
    assert!(layouts == [None] && (2..=3).contains(&spheres));
}

#[test]
fn progress_runs_through_each_stage_to_the_end() {
    let reports = Mutex::new(Vec::new());
    let note = |stage, done| reports.lock().unwrap().push((stage, done));
    Loader::new().progress(&note).load_bytes(&files::binary_stl(&Mesh::blob(5000))).unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(reports.is_sorted_by_key(|(stage, _)| *stage == Stage::Baking));
    assert!(reports.iter().all(|(_, done)| (0.0..=1.0).contains(done)));
    assert!(reports.contains(&(Stage::Reading, 1.0)) && reports.contains(&(Stage::Baking, 1.0)));
}

#[test]
fn details_and_lines_reach_the_model_and_survive_simplifying() {
    let blob = files::obj(&[("blob", &Mesh::blob(2000))]);
    let sign = "o sign\nv -9 -9 9\nv 9 -9 9\nv 9 9 9\nv -9 9 9\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
                f -4/1 -3/2 -2/3 -1/4\nl -4 -2 -1\np -3\n";
    let (file, loader) = (blob + sign, Loader::new().lines().details());
    let model = loader.load_bytes(file.as_bytes()).unwrap().model;
    let hit = model.pick(raypick::Ray::new([-4.5, 4.5, 20.0], [0.0, 0.0, -1.0]).unwrap()).unwrap();
    let details = model.part(hit.part).unwrap().details(&hit).unwrap();
    let first = Mesh::blob(2000).positions.len() as u32;
    assert_eq!((hit.triangle, details.polygon()), (Some(1), 0));
    assert_eq!(details.vertices(), [first, first + 2, first + 3]);
    assert!(details.uv().unwrap().abs_diff_eq([0.25, 0.75].into(), 1e-4));

    let small = loader.max_bytes(model.as_bytes().len() / 4).load_bytes(file.as_bytes()).unwrap();
    let thin = |model: &Model| {
        let parts =
            model.parts().map(|it| (Vec::from_iter(it.lines()), Vec::from_iter(it.points())));
        Vec::from_iter(parts)
    };
    assert!(small.simplification_error.is_some() && thin(&model)[2].0.len() == 2);
    assert_eq!(thin(&small.model), thin(&model));
}
