//! Model files in, one `Document` out.
//!
//! Every reader takes time and memory linear in the size of its input, and either reads a file as
//! its author meant it or names the place and the cause.

mod color;
pub(crate) mod document;
mod file;
mod format;
mod gltf;
mod limits;
mod obj;
mod ply;
mod polygon;
mod renumber;
mod report;
mod stl;
#[cfg(test)]
mod testing;
mod text;

use std::path::Path;

pub(crate) use file::read_regular_file;
pub(crate) use renumber::Renumbering;

use crate::animation::Clip;
use crate::error::{FileError, FileErrorKind, Result};
use document::Document;
use file::Folder;
use format::Format;
use report::Report;

/// A model file that holds at least one triangle.
#[derive(Debug)]
pub(crate) struct Imported {
    pub(crate) document: Document,
    pub(crate) clips: Vec<Clip>,
    /// What was left out, in words for the user. Text from the file is quoted and escaped.
    pub(crate) warnings: Vec<String>,
}

/// Which keyframes an animation keeps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keyframes {
    All,
    /// Only the first of a track that stands still. Exporters that sample every property of every
    /// bone write mostly those.
    Moving,
}

/// Reads a model in any supported format.
///
/// `origin` is the path that the bytes came from. Its extension helps where the content leaves the
/// format open, and its folder holds the buffers and materials that the model names; without it,
/// no file is opened. `progress` receives the fraction done, about a hundred times at most.
pub(crate) fn read_bytes(
    bytes: &[u8],
    origin: Option<&Path>,
    keyframes: Keyframes,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Imported> {
    let (format, content) = format::detect(bytes, origin)?;
    let folder = Folder::of(origin);
    let mut report = Report::new(progress);
    let (document, clips) = match format {
        Format::Gltf => gltf::read(&content, folder, keyframes, &mut report)?,
        Format::Obj => (obj::read(&content, folder, &mut report)?, Vec::new()),
        Format::Ply => (ply::read(&content, &mut report)?, Vec::new()),
        Format::BinaryStl => (stl::read_binary(&content, &mut report)?, Vec::new()),
        Format::TextStl => (stl::read_text(&content, &mut report)?, Vec::new()),
    };

    let warnings = report.into_warnings();
    if document.meshes.iter().all(|mesh| mesh.triangle_count() == 0) {
        let mut message = String::from("the file has no triangles");
        if !warnings.is_empty() {
            message += &format!(" ({})", warnings.join("; "));
        }
        return Err(FileError::new(FileErrorKind::NoTriangles, message));
    }
    progress(1.0);
    Ok(Imported { document, clips, warnings })
}
