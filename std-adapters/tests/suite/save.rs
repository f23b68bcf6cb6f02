//! Saving loses nothing.

use std::fs;

use raypick::FileErrorKind;
use raypick_testkit::Mesh;

use crate::model_of;

#[test]
fn the_old_file_is_replaced_whole_and_nothing_else_is_left() {
    let (model, folder) = (model_of(&Mesh::cube()), tempfile::tempdir().unwrap());
    let (path, witness) = (folder.path().join("cube.rpk"), folder.path().join("witness"));
    fs::write(&path, "old").unwrap();
    // Writing in place would change what this second name holds too.
    fs::hard_link(&path, &witness).unwrap();
    raypick::save(&model, &path).unwrap();
    assert!(raypick::load(&path).unwrap().as_bytes() == model.as_bytes());
    assert_eq!(fs::read(witness).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[test]
fn a_failure_names_the_file_and_leaves_nothing_behind() {
    let (model, folder) = (model_of(&Mesh::cube()), tempfile::tempdir().unwrap());
    fs::create_dir(folder.path().join("taken")).unwrap();
    for name in ["taken", "missing/cube.rpk", &"long".repeat(100)] {
        let path = folder.path().join(name);
        let error = raypick::save(&model, &path).unwrap_err();
        assert_eq!(error.kind(), FileErrorKind::Io);
        assert!(error.to_string().starts_with(path.to_str().unwrap()), "{error}");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (model, folder) = (model_of(&Mesh::cube()), tempfile::tempdir().unwrap());
    let (path, link) = (folder.path().join("cube.rpk"), folder.path().join("link.rpk"));
    fs::write(&path, "old").unwrap();
    fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&path, &link).unwrap();
    raypick::save(&model, &link).unwrap();
    assert!(link.is_symlink() && fs::read(&path).unwrap() == model.as_bytes());
    assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
