//! Which required extensions a file may have.

use crate::error::{Result, refuse};
use crate::import::report::{HARMLESS_EXTENSION, Report};
use crate::import::text::quote;

const SUPPORTED: &[&str] = &[
    "CESIUM_RTC",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_selectability",
    "KHR_node_visibility",
];

/// An extension with one of these in its name says how a model looks, sounds or behaves, or what it
/// means, and leaves its shape at rest alone.
#[rustfmt::skip]
const HARMLESS_TOPICS: &[&str] = &[
    "_material", "_texture", "_lights", "_technique", "_blend", "_image", "_packing", "_outline",
    "_audio", "_xmp", "_metadata", "_features", "_animation_pointer", "_interactivity",
    "_hoverability", "_physics", "_collision", "_implicit_shapes", "_articulations", "_stk",
    "_manifold", "MSFT_lod", "VRM",
];

pub(super) fn check(required: &[String], report: &mut Report<'_>) -> Result<()> {
    for name in required.iter().filter(|name| !SUPPORTED.contains(&name.as_str())) {
        let quoted = quote(name);
        if !HARMLESS_TOPICS.iter().any(|topic| name.contains(topic)) {
            refuse!(
                Unsupported,
                "extensionsRequired: {quoted} is not supported and may affect geometry; \
                 export without it"
            );
        }
        report.flaw(HARMLESS_EXTENSION, format_args!("extensionsRequired: {quoted}"));
    }
    Ok(())
}
