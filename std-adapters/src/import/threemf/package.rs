//! The zip archive of a 3MF file, and the parts in it.

use std::collections::HashMap;
use std::io::Cursor;

use percent_encoding::percent_decode_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::xml::{self, Element};
use crate::error::{FileError, Result, at, error, refuse};
use crate::import::limits::Budget;
use crate::import::text::quote;

const RELATIONSHIPS: &str = "/_rels/.rels";
const ROOT_RELATIONSHIP: &str = "http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel";

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// The index in the archive of each part, by its [`key`].
    parts: HashMap<String, usize>,
    budget: &'a Budget,
}

/// Names are alike whatever their case and their escapes.
fn key(name: &str) -> String {
    let name = percent_decode_str(name).decode_utf8_lossy().replace('\\', "/");
    name.trim_start_matches("./").trim_start_matches('/').to_ascii_lowercase()
}

fn damaged(fault: ZipError) -> FileError {
    match fault {
        ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => {
            error!(Unsupported, "the zip archive cannot be read: {fault}")
        }
        _ => error!(Malformed, "the zip archive is damaged or truncated: {fault}"),
    }
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8], budget: &'a Budget) -> Result<Self> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let names = archive.file_names().zip(0..);
        let parts = names.filter_map(|(name, index)| Some((key(&name.ok()?), index))).collect();
        Ok(Self { archive, parts, budget })
    }

    /// A number that only this part has.
    pub(super) fn find(&self, name: &str) -> Result<usize> {
        let index = self.parts.get(&key(name)).copied();
        index.ok_or_else(|| error!(Malformed, "the archive has no part {}", quote(name)))
    }

    /// The name of the model part that holds the build.
    pub(super) fn root(&mut self) -> Result<String> {
        let mut root = None;
        self.read(RELATIONSHIPS, |element| {
            let [kind, target] = element.values(["Type", "Target"])?;
            if root.is_none() && kind.as_deref() == Some(ROOT_RELATIONSHIP) {
                root = target.map(String::from);
            }
            Ok(())
        })?;
        let Some(root) = root else { refuse!(Malformed, "{RELATIONSHIPS} names no 3D model") };
        Ok(root)
    }

    /// How many bytes the model parts unpack to, going by their names.
    pub(super) fn model_bytes(&mut self) -> u64 {
        let models = self.parts.iter().filter(|(name, _)| name.ends_with(".model"));
        let size = |(_, &index)| self.archive.by_index_raw(index).map_or(0, |part| part.size());
        models.map(size).fold(0, u64::saturating_add)
    }

    /// Visits the elements of a part, and returns its unpacked size.
    pub(super) fn read(
        &mut self,
        name: &str,
        visit: impl FnMut(&Element<'_>) -> Result<()>,
    ) -> Result<u64> {
        let index = self.find(name)?;
        let read = || {
            let part = self.archive.by_index(index).map_err(damaged)?;
            let size = part.size();
            let charged = self.budget.charge(size.try_into().unwrap_or(usize::MAX), 1);
            at!(charged, "it unpacks to {size} bytes")?;
            xml::read(part, size, visit).map(|()| size)
        };
        at!({ read }(), "{}", quote(name))
    }
}
