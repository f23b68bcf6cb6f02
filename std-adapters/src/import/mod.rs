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
mod origin;
mod ply;
mod polygon;
mod renumber;
mod report;
mod shared;
mod stl;
#[cfg(test)]
mod testing;
mod text;
mod threemf;
mod unsound;

use std::path::Path;

pub(crate) use file::read_regular_file;
pub(crate) use limits::Budget;
pub(crate) use renumber::Renumbering;
pub(crate) use shared::rows;

use crate::animation::Clip;
use crate::error::{FileError, FileErrorKind, Result};
use document::Document;
use file::Folder;
use format::Format;
use origin::Placement;
use report::Report;

/// A model file that holds something to pick.
#[derive(Debug)]
pub(crate) struct Imported {
    pub(crate) document: Document,
    pub(crate) clips: Vec<Clip>,
    /// What was left out, in words for the user. Text from the file is quoted and escaped.
    pub(crate) warnings: Vec<String>,
    /// The memory that is left for baking it.
    pub(crate) budget: Budget,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Options {
    pub(crate) keyframes: Keyframes,
    /// Whether to read lines and points.
    pub(crate) lines: bool,
    /// Whether to read normals, texture coordinates, and where each vertex and triangle came from.
    pub(crate) details: bool,
    pub(crate) recenter: bool,
}

/// Which keyframes an animation keeps.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Keyframes {
    #[default]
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
    options: Options,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Imported> {
    let (format, content) = format::detect(bytes, origin)?;
    let folder = Folder::of(origin);
    let mut report = Report::new(progress);
    let budget = match format {
        Format::Gltf | Format::ThreeMf => Budget::for_input(bytes.len()),
        _ => Budget::unlimited(),
    };
    let settled = |mut document: Document, report: &mut Report<'_>| {
        origin::settle(&mut document, &Placement::AS_IT_IS, options.recenter, report);
        (document, Vec::new())
    };
    let (document, clips) = {
        let report = &mut report;
        match format {
            Format::Gltf => gltf::read(&content, folder, &budget, options, report)?,
            Format::ThreeMf => (threemf::read(&content, &budget, options, report)?, Vec::new()),
            Format::Obj => settled(obj::read(&content, folder, options, report)?, report),
            Format::Ply => settled(ply::read(&content, options, report)?, report),
            Format::BinaryStl => settled(stl::read_binary(&content, report)?, report),
            Format::TextStl => settled(stl::read_text(&content, options, report)?, report),
        }
    };

    let warnings = report.into_warnings();
    if document.meshes.iter().all(|mesh| mesh.element_count() == 0) {
        let mut message = String::from("the file has no triangles");
        if !warnings.is_empty() {
            message += &format!(" ({})", warnings.join("; "));
        }
        return Err(FileError::new(FileErrorKind::NoTriangles, message));
    }
    progress(1.0);
    let clip_bytes: usize =
        clips.iter().map(|clip| size_of::<Clip>() + clip.as_bytes().len()).sum();
    budget.release_all_but(bytes.len() + document.heap_size() + clip_bytes);
    Ok(Imported { document, clips, warnings, budget })
}
