//! From the bytes of a `.gltf` or `.glb` file to its JSON and its binary chunk.

use serde_json::Value;

use super::lenient;
use super::schema::Root;
use crate::error::{Result, error, refuse};
use crate::import::limits::Budget;
use crate::import::report::Report;
use crate::import::text;

/// The most that parsed JSON takes for an object, which may be a node of a map, and for any other
/// value, which may be in a list that has just doubled.
const BYTES_PER_OBJECT: usize = 704;
const BYTES_PER_VALUE: usize = 64;

pub(super) fn open<'a>(
    bytes: &'a [u8],
    budget: &Budget,
    report: &mut Report<'_>,
) -> Result<(Root, Option<&'a [u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    budget.charge(memchr::memchr_iter(b'{', json).count(), BYTES_PER_OBJECT)?;
    budget.charge(memchr::memchr2_iter(b',', b'[', json).count(), BYTES_PER_VALUE)?;
    Ok((parse(json, report)?, binary))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let slice = |start: usize, length: usize| {
        bytes.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let size = bytes.len();
            error!(
                Malformed,
                "byte {start}: the file is truncated: {length} bytes should follow, \
                 but it ends at {size}"
            )
        })
    };
    let word =
        |start| slice(start, 4).map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]) as usize);

    let version = word(4)?;
    if version != 2 {
        refuse!(Unsupported, "GLB version {version} is not supported; export as glTF 2.0");
    }
    let (mut json, mut binary) = (None, None);
    let (mut start, end) = (12, word(8)?);
    while start + 8 <= end && (json.is_none() || binary.is_none()) {
        let chunk = slice(start + 8, word(start)?)?;
        match slice(start + 4, 4)? {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        start += 8 + chunk.len();
    }
    Ok((json.ok_or_else(|| error!(Malformed, "the GLB file has no JSON chunk"))?, binary))
}

fn parse(json: &[u8], report: &mut Report<'_>) -> Result<Root> {
    let json = text::string(json);
    let json = json.trim_start_matches('\u{feff}').trim_end_matches(|c| c <= ' ');
    if let Ok(root) = serde_json::from_str::<Root>(json) {
        return check_version(&root.asset.version).map(|()| root);
    }

    let value: Value = serde_json::from_str(json)
        .map_err(|fault| error!(Malformed, "the JSON is not valid: {fault}"))?;
    check_version(&value["asset"]["version"])?;
    lenient::read(value, report)
}

fn check_version(version: &Value) -> Result<()> {
    if version.is_null() {
        refuse!(Unsupported, "this JSON is not glTF: it has no asset.version");
    }
    let version = version.as_str().map_or_else(|| version.to_string(), str::to_owned);
    if version.split('.').next() != Some("2") {
        refuse!(
            Unsupported,
            "glTF version {} is not supported; export as 2.0",
            text::quote(version)
        );
    }
    Ok(())
}
