//! Reading model files, beside baking what was read. `RAYPICK_MODEL` adds a file of your own.

use std::f64::consts::TAU;
use std::sync::OnceLock;
use std::time::Instant;

use raypick::{Loader, Stage};
use raypick_testkit::{Mesh, files};

pub(crate) fn run() {
    println!("\n| File | Read, ms | Bake, ms |\n|---|---|---|");
    if let Ok(path) = std::env::var("RAYPICK_MODEL") {
        row(&path, &std::fs::read(&path).unwrap());
    }
    for triangles in [900_000, 9_000_000] {
        let file = files::binary_ply(&Mesh::blob(triangles));
        row(&format!("Binary PLY, {triangles} triangles"), &file);
    }
    row("OBJ, 900000 triangles", files::obj(&[("blob", &Mesh::blob(900_000))]).as_bytes());
    for triangles in [100_000, 1_000_000] {
        let file = files::three_mf(&[files::three_mf_model(&Mesh::blob(triangles))]);
        row(&format!("3MF, {triangles} triangles"), &file);
    }
    for count in [10_000, 100_000] {
        row(&format!("OBJ, one concave face of {count} corners"), flower(count).as_bytes());
        row(&format!("glTF, a chain of {count} nodes"), chain(count).as_bytes());
    }
}

/// The best of three.
fn row(name: &str, file: &[u8]) {
    let load = |_| {
        let (start, read) = (Instant::now(), OnceLock::new());
        let progress = |stage, _| {
            if stage == Stage::Baking {
                read.get_or_init(|| start.elapsed());
            }
        };
        let _asset = Loader::new().progress(&progress).load_bytes(file).unwrap();
        let read = *read.get().unwrap();
        (read, start.elapsed() - read)
    };
    let (read, bake) = (0..3).map(load).reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap();
    println!("| {name} | {:.0} | {:.0} |", 1e3 * read.as_secs_f64(), 1e3 * bake.as_secs_f64());
}

fn flower(corners: usize) -> String {
    let vertex = |corner| {
        let angle = TAU * corner as f64 / corners as f64;
        let radius = 2.0 + (12.0 * angle).sin();
        format!("v {} {} 0\n", radius * angle.cos(), radius * angle.sin())
    };
    let face: String = (1..=corners).map(|index| format!(" {index}")).collect();
    format!("{}f{face}\n", (0..corners).map(vertex).collect::<String>())
}

/// With one triangle at its end.
fn chain(nodes: usize) -> String {
    let links: String = (1..nodes).map(|child| format!(r#"{{"children":[{child}]}},"#)).collect();
    format!(
        r#"{{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],"nodes":[{links}{{"mesh":0}}],
        "meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}}}}]}}],
        "accessors":[{{"bufferView":0,"componentType":5126,"count":3,"type":"VEC3"}}],
        "bufferViews":[{{"buffer":0,"byteLength":36}}],
        "buffers":[{{"byteLength":36,"uri":"data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}}]}}"#
    )
}
