//! From the bytes of a `.gltf` or `.glb` file to its JSON and its binary chunk.

use serde_json::Value;

use super::schema::Root;
use crate::error::{Result, error, refuse};
use crate::import::text;

pub(super) fn open(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    Ok((parse(json)?, binary))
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

fn parse(json: &[u8]) -> Result<Root> {
    let json = text::string(json);
    let json = json.trim_start_matches('\u{feff}').trim_end_matches(|c| c <= ' ');
    if let Ok(root) = serde_json::from_str::<Root>(json) {
        return check_version(&root.asset.version).map(|()| root);
    }

    // The slow way forgives harmless habits of exporters, and finds the path of a real fault.
    let mut value: Value = serde_json::from_str(json)
        .map_err(|fault| error!(Malformed, "the JSON is not valid: {fault}"))?;
    check_version(&value["asset"]["version"])?;
    tidy(&mut value);
    serde_path_to_error::deserialize(value).map_err(|fault| {
        let path = fault.path().to_string();
        error!(Malformed, "{}: {:.200}", path.escape_debug(), fault.inner().to_string())
    })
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

/// Drops null members, and makes integers of numbers such as `3.0`. The JSON parser's own limit on
/// nesting bounds the recursion.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(members) => {
            members.retain(|_, member| !member.is_null());
            members.values_mut().for_each(tidy);
        }
        Value::Array(items) => items.iter_mut().for_each(tidy),
        Value::Number(number) => {
            if let Some(whole) = number.as_f64().filter(|&real| real == f64::from(real as u32)) {
                *number = (whole as u32).into();
            }
        }
        _ => {}
    }
}
