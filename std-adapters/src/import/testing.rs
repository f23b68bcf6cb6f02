//! What the readers' tests share.

use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use super::{Imported, Options, read_bytes};

pub(super) type Triangle = [[f32; 3]; 3];

pub(super) const TRIANGLE: Triangle = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[track_caller]
pub(super) fn read(bytes: impl AsRef<[u8]>) -> Imported {
    read_bytes(bytes.as_ref(), None, Options::default(), &|_| {}).unwrap()
}

#[track_caller]
pub(super) fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read_bytes(bytes.as_ref(), None, Options::default(), &|_| {}).unwrap_err().to_string()
}

/// The triangles of all meshes, each in its own space.
#[track_caller]
pub(super) fn triangles(bytes: impl AsRef<[u8]>) -> Vec<Triangle> {
    let mut corners = Vec::new();
    for mesh in read(bytes).document.meshes {
        match mesh.indices {
            Some(indices) => corners.extend(indices.iter().map(|&i| mesh.positions[i as usize])),
            None => corners.extend(mesh.positions),
        }
    }
    corners.as_chunks().0.to_vec()
}

pub(super) fn names(imported: &Imported) -> Vec<&str> {
    imported.document.nodes.iter().map(|node| node.name.as_str()).collect()
}

/// A folder that is removed when the test ends.
pub(super) struct Scratch(TempDir);

impl Scratch {
    pub(super) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(super) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }
}

/// With lines, points and details.
#[track_caller]
pub(super) fn read_all(bytes: impl AsRef<[u8]>) -> Imported {
    let options = Options { lines: true, details: true, ..Options::default() };
    read_bytes(bytes.as_ref(), None, options, &|_| {}).unwrap()
}

/// Reads the model at `path`.
pub(super) fn read_file(path: &std::path::Path) -> crate::error::Result<super::Imported> {
    super::read_bytes(&super::read_regular_file(path)?, Some(path), Options::default(), &|_| {})
}
