//! The slow way through JSON that does not fit the schema. It forgives the harmless habits of
//! exporters, and keeps a fault in one item from the others.

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::{Faults, Root};
use crate::error::{FileError, Result, error};
use crate::import::report::{NEVER_READ, Report};
use crate::import::text::quote;

pub(super) fn read(mut json: Value, report: &mut Report<'_>) -> Result<Root> {
    tidy(&mut json);
    for array in ["nodes", "meshes", "animations"] {
        for (index, item) in items(&mut json, array) {
            if item.get("name").is_some_and(|name| !name.is_string()) {
                item["name"] = "".into();
                report.flaw(NEVER_READ, format_args!("{array}[{index}].name"));
            }
        }
    }
    for (mesh, item) in items(&mut json, "meshes") {
        for (number, primitive) in items(item, "primitives") {
            let place = format!("meshes[{mesh}].primitives[{number}]");
            if let Some(attributes) = primitive.get_mut("attributes") {
                let shaping = ["POSITION", "JOINTS_", "WEIGHTS_"];
                drop_unread(attributes, &shaping, &format!("{place}.attributes"), report);
            }
            for (number, target) in items(primitive, "targets") {
                drop_unread(target, &["POSITION"], &format!("{place}.targets[{number}]"), report);
            }
        }
    }

    let (json, mut faults) = (&mut json, Faults::new());
    Ok(Root {
        scenes: take_each(json, "scenes", &mut faults)?,
        meshes: take_each(json, "meshes", &mut faults)?,
        skins: take_each(json, "skins", &mut faults)?,
        animations: take_each(json, "animations", &mut faults)?,
        accessors: take_each(json, "accessors", &mut faults)?,
        buffer_views: take_each(json, "bufferViews", &mut faults)?,
        buffers: take_each(json, "buffers", &mut faults)?,
        faults,
        ..deserialize(json.take(), "")?
    })
}

fn items<'a>(json: &'a mut Value, array: &str) -> impl Iterator<Item = (usize, &'a mut Value)> {
    json.get_mut(array).and_then(Value::as_array_mut).into_iter().flatten().enumerate()
}

/// Drops the attributes that name no accessor, unless they give the mesh its shape.
fn drop_unread(attributes: &mut Value, shaping: &[&str], place: &str, report: &mut Report<'_>) {
    let Some(attributes) = attributes.as_object_mut() else { return };
    attributes.retain(|name, index| {
        let is_kept = index.is_u64() || shaping.iter().any(|start| name.starts_with(start));
        if !is_kept {
            report.flaw(NEVER_READ, format_args!("{place}, {}", quote(name)));
        }
        is_kept
    });
}

/// Removes an array from the JSON. A broken item leaves an empty one, and an entry in `faults`.
fn take_each<T: DeserializeOwned + Default>(
    json: &mut Value,
    array: &'static str,
    faults: &mut Faults,
) -> Result<Vec<T>> {
    let items = json.as_object_mut().and_then(|root| root.remove(array));
    let items = match items {
        Some(Value::Array(items)) => items,
        Some(_) => return Err(error!(Malformed, "{array}: this is not an array")),
        None => Vec::new(),
    };
    let read = |(index, item)| {
        deserialize(item, &format!("{array}[{index}].")).unwrap_or_else(|fault| {
            faults.insert((array, index), fault);
            T::default()
        })
    };
    Ok(items.into_iter().enumerate().map(read).collect())
}

fn deserialize<T: DeserializeOwned>(json: Value, prefix: &str) -> Result<T> {
    serde_path_to_error::deserialize(json).map_err(|fault| -> FileError {
        let path = format!("{prefix}{}", fault.path());
        let path = path.trim_end_matches('.').escape_debug();
        error!(Malformed, "{path}: {:.200}", fault.inner().to_string())
    })
}

/// Drops null members and empty arrays of extensions, and makes integers of numbers such as `3.0`.
/// The JSON parser's own limit on nesting bounds the recursion.
fn tidy(value: &mut Value) {
    match value {
        Value::Object(members) => {
            let is_empty = |member: &Value| member.as_array().is_some_and(Vec::is_empty);
            members.retain(|name, it| !(it.is_null() || name == "extensions" && is_empty(it)));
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
