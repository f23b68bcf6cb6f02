//! The directory that follows an instance's own copy of a file. With it, changing one mesh takes no
//! look at the other meshes or at their parts.
//!
//! ```text
//! | an entry for each mesh | for each part, the one before that has the same mesh |
//! ```

use super::records::PartRecord;
use crate::bytes::{Encoded, encode_struct, record};
use crate::format::{self, File, Section};
use crate::mesh::MeshRecord;

const NO_PART: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Entry {
    /// Where its backlinks start, in words from the end of the directory.
    backlinks: u32,
    last_part: u32,
}
encode_struct!(Entry { backlinks: u32, last_part: u32 });

pub(super) struct Directory<'a> {
    entries: &'a [u8],
    earlier_parts: &'a [u8],
}

fn entries_len(file: File<'_>) -> usize {
    file.section(Section::Meshes).len() / MeshRecord::LEN * Entry::LEN
}

impl<'a> Directory<'a> {
    pub(super) fn len(file: File<'_>) -> usize {
        entries_len(file) + PartRecord::count(file) as usize * u32::LEN
    }

    /// `backlinks` has the length in bytes of each mesh's.
    pub(super) fn write(file: File<'_>, backlinks: impl Iterator<Item = usize>, out: &mut [u8]) {
        let (entries, earlier) = out.split_at_mut_checked(entries_len(file)).unwrap_or_default();
        let mut start = 0;
        for (mesh, len) in backlinks.enumerate() {
            Entry { backlinks: start, last_part: NO_PART }.write(entries, mesh * Entry::LEN);
            start += (len / 4) as u32;
        }
        for (part, PartRecord { mesh, .. }) in PartRecord::all(file).enumerate() {
            let at = mesh as usize * Entry::LEN;
            let entry = Entry::read(entries, at);
            entry.last_part.write(earlier, part * u32::LEN);
            Entry { last_part: part as u32, ..entry }.write(entries, at);
        }
    }

    /// For a copy whose bytes run on to the end of its buffer.
    pub(super) fn after(copy: File<'a>) -> Option<Self> {
        let rest = copy.0.get(format::trim(copy.0)?.len()..)?;
        let (entries, earlier_parts) = rest.split_at_checked(entries_len(copy))?;
        Some(Self { entries, earlier_parts })
    }

    /// In bytes from the end of the directory.
    pub(super) fn backlinks_start(&self, mesh: u32) -> usize {
        4 * self.entry(mesh).backlinks as usize
    }

    pub(super) fn parts_with(self, mesh: u32) -> impl Iterator<Item = u32> {
        let exists = |part: &u32| *part != NO_PART;
        core::iter::successors(Some(self.entry(mesh).last_part).filter(exists), move |part| {
            record(self.earlier_parts, *part).copied().map(u32::from_le_bytes).filter(exists)
        })
    }

    fn entry(&self, mesh: u32) -> Entry {
        Entry::read(self.entries, mesh as usize * Entry::LEN)
    }
}
