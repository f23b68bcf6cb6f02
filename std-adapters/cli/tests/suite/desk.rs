//! A folder of small models to run the command in.

use std::fs;
use std::io::Write;
use std::process::{Child, Command, Stdio};

use raypick::glam::Vec3;
use raypick_testkit::{Mesh, files};
use serde_json::Value;
use tempfile::TempDir;

/// From z = 10, with ten pixels for each unit and the origin at (50, 50).
pub(crate) const ABOVE: &str = "--eye 0,0,10 --target 0,0,0 --ortho 10 --size 100x100";

pub(crate) struct Desk(TempDir);

#[derive(Debug)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) errors: String,
}

impl Desk {
    /// `cubes.obj` has cubes of side 2 at x = −2 and x = 2. `sail.glb` is animated.
    pub(crate) fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let [left, right] = [-2.0, 2.0].map(|x| Mesh::cube().map(|p| p + Vec3::X * x));
        desk.write("cubes.obj", files::obj(&[("left", &left), ("right", &right)]));
        let (json, buffer) = files::animated_gltf("LINEAR");
        desk.write("sail.glb", files::glb(json.as_bytes(), &buffer));
        desk
    }

    pub(crate) fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn start(&self, arguments: &str) -> Child {
        let mut command = Command::new(env!("CARGO_BIN_EXE_raypick"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub(crate) fn feed(&self, arguments: &str, input: &str) -> Outcome {
        let mut child = self.start(arguments);
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, errors] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { code: output.status.code(), out, errors }
    }

    /// What a successful run prints.
    #[track_caller]
    pub(crate) fn text(&self, arguments: &str) -> String {
        let Outcome { code, out, errors } = self.feed(arguments, "");
        assert_eq!((code, errors.as_str()), (Some(0), ""), "{arguments}");
        out
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Value {
        let text = self.text(&format!("{arguments} --json"));
        assert_eq!(text.lines().count(), 1);
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    pub(crate) fn assert_fails(&self, arguments: &str, expected: i32, words: &[&str]) {
        let Outcome { code, out, errors } = self.feed(arguments, "");
        assert_eq!((code, out.as_str()), (Some(expected), ""), "{arguments}: {errors}");
        assert!(words.iter().all(|word| errors.contains(word)), "{arguments}: {errors}");
    }
}

/// One field of each object in a list.
pub(crate) fn each(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[field].clone()).collect()
}

#[track_caller]
pub(crate) fn assert_near(found: &Value, expected: &[f64]) {
    let found: Vec<f64> = serde_json::from_value(found.clone()).unwrap();
    let near = found.len() == expected.len()
        && found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-3);
    assert!(near, "{found:?} is not {expected:?}");
}
