mod compression;
mod deformation;
mod files;
mod flaws;
mod geometry;
mod places;

use base64::Engine;
use serde_json::{Value, json};

use crate::import::testing::TRIANGLE;

const I8: u32 = 5120;
const U8: u32 = 5121;
const U16: u32 = 5123;
const F32: u32 = 5126;

/// A glTF file under construction, with one buffer.
struct File {
    json: Value,
    buffer: Vec<u8>,
}

impl File {
    /// One node with one primitive, whose positions are accessor 0 and buffer view 0.
    fn with_positions(positions: &[[f32; 3]]) -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, buffer: Vec::new() };
        file.floats("VEC3", positions);
        file
    }

    fn triangle() -> Self {
        Self::with_positions(&TRIANGLE)
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    fn push(&mut self, array: &str, item: Value) -> usize {
        let items = self.json[array].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len()});
        self.buffer.extend(bytes);
        self.push("bufferViews", view)
    }

    fn accessor(&mut self, shape: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let accessor =
            json!({"bufferView": view, "type": shape, "componentType": component, "count": count});
        self.push("accessors", accessor)
    }

    fn floats<const N: usize>(&mut self, shape: &str, elements: &[[f32; N]]) -> usize {
        self.accessor(shape, F32, elements.len(), &float_bytes(elements.as_flattened()))
    }

    fn json_with_uri(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"uri": uri, "byteLength": self.buffer.len()}]);
        json.to_string()
    }

    fn gltf(&self) -> String {
        let base64 = base64::prelude::BASE64_STANDARD.encode(&self.buffer);
        self.json_with_uri(Some(&format!("data:application/octet-stream;base64,{base64}")))
    }

    fn glb(&self) -> Vec<u8> {
        let word = |value: usize| (value as u32).to_le_bytes();
        let chunk = |kind: &[u8; 4], data: &[u8]| [&word(data.len()), kind, data].concat();
        let json = chunk(b"JSON", self.json_with_uri(None).as_bytes());
        let chunks = [json, chunk(b"BIN\0", &self.buffer)].concat();
        [b"glTF", &word(2), &word(12 + chunks.len()), &chunks[..]].concat()
    }
}

fn float_bytes(values: &[f32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}
