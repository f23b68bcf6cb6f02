//! Checking the meshes of a file.

use core::ops::Range;

use super::record::{Mesh, MeshRecord};
use super::{compact, deform, fast, shape};
use crate::error::{Error, Result, ensure};
use crate::format::{File, LATER, Section};

pub(crate) fn validate(file: File<'_>) -> Result<()> {
    let data = file.span(Section::Data);
    let mut free = data.start;
    for mesh in Mesh::all(file) {
        let mut record = mesh.record();
        check_features(&record)?;
        // Meshes may not share bytes, or checking them would not be linear.
        for span in record.spans() {
            let in_turn = span.start >= free && span.ends_by(data.start + data.len);
            ensure(in_turn, Error::Damaged("a mesh is out of place"))?;
            free = span.start + span.len;
        }
        let is_finite = mesh.is_finite() && mesh.spheres().is_valid();
        ensure(is_finite, Error::Damaged("the bounds of a mesh are not finite"))?;

        let MeshRecord { nodes, triangles, joints, morph_targets, .. } = record;
        let len = record.tree.range().len();
        let sound = mesh.tree().map_or(nodes == 0, |tree| tree.is_valid(len, nodes, triangles));
        ensure(sound, Error::Damaged("the tree of a mesh is wrong"))?;
        if mesh.deforms() {
            let sound = deform::Table::new(mesh).is_valid(nodes, joints, morph_targets);
            ensure(sound, Error::Damaged("a skin or a morph target is wrong"))?;
        }
    }
    Ok(())
}

#[inline(always)]
fn check_features(record: &MeshRecord) -> Result<()> {
    const THIN: Range<u32> = MeshRecord::LINES..MeshRecord::POINTS + (1 << 8);
    let is_thin = THIN.contains(&record.layout);
    let (enabled, feature) = match if is_thin { record.storage() } else { record.layout } {
        MeshRecord::FAST => (fast::ENABLED.is_some(), "the `fast` feature"),
        MeshRecord::COMPACT | MeshRecord::PACKED => {
            (compact::ENABLED.is_some(), "the `compact` feature")
        }
        MeshRecord::SPHERES_ONLY if !is_thin => {
            (cfg!(feature = "spheres"), "the `spheres` feature")
        }
        _ if shape::LAYOUTS.contains(&record.layout) => {
            (cfg!(feature = "shapes"), "the `shapes` feature")
        }
        _ if is_thin && !cfg!(feature = "lines") => (false, "the `lines` feature"),
        _ => return Err(LATER),
    };
    ensure(enabled, Error::Unsupported(feature))?;
    let is_rigid = record.deformation.len == 0 && record.storage() != MeshRecord::PACKED;
    ensure(is_rigid || cfg!(feature = "deform"), Error::Unsupported("the `deform` feature"))
}
