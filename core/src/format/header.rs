//! Writing and checking the header.

use super::checksum::{CRC_RESIDUE, crc32, fletcher};
use super::file::{Entry, File, Section, Span};
use crate::bytes::{Encoded, encode_struct};
use crate::error::{Error, Result, ensure};

/// What a model needs if it has a layout or a required section that is unknown.
pub(crate) const LATER: Error = Error::Unsupported("a later raypick");

const MAGIC: u32 = u32::from_le_bytes(*b"\x89RPK");
const VERSION: u32 = 1;

/// The tag of an optional section: the last word of the file, which is the CRC of those before it.
const CRC: u32 = u32::from_le_bytes(*b"CRC ");

/// What comes before the table of sections.
#[derive(Clone, Copy)]
struct Header {
    magic: u32,
    version: u32,
    /// The length of the whole file.
    words: u32,
    /// Of all that follows.
    sum: u32,
    sum_of_sums: u32,
}
encode_struct!(Header { magic: u32, version: u32, words: u32, sum: u32, sum_of_sums: u32 });

/// What the checksums cover.
fn body(file: &[u8]) -> &[u8] {
    file.get(Header::LEN..).unwrap_or_default()
}

/// A tag that is one bit off counts too. Otherwise flipping that bit would turn the CRC off, and
/// flipping one more could mend the header's sums.
fn is_crc(tag: u32) -> bool {
    let flipped = tag ^ CRC;
    flipped & flipped.wrapping_sub(1) == 0
}

/// The file, without whatever follows it.
pub(crate) fn trim(bytes: &[u8]) -> Option<&[u8]> {
    bytes.get(..(Header::read(bytes, 0).words as usize).checked_mul(4)?)
}

/// The file, if it is whole, and has the standard sections and no other that is required.
pub(crate) fn check(bytes: &[u8]) -> Result<File<'_>> {
    const TRUNCATED: Error = Error::Damaged("it is truncated");
    const WRONG_TABLE: Error = Error::Damaged("the table of sections is wrong");
    const MISMATCH: Error = Error::Damaged("its checksum does not match");
    ensure(u32::read(bytes, 0) == MAGIC, Error::NotBaked)?;
    let header = Header::read(bytes.first_chunk::<{ File::HEADER_LEN }>().ok_or(TRUNCATED)?, 0);
    ensure(header.version == VERSION, Error::UnsupportedVersion(header.version))?;
    let bytes = trim(bytes).filter(|file| file.len() >= File::HEADER_LEN).ok_or(TRUNCATED)?;
    let [sum, sum_of_sums] = fletcher(body(bytes));
    let is_intact = sum == header.sum && sum_of_sums == header.sum_of_sums;
    ensure(is_intact, MISMATCH)?;

    let (mut standard, mut has_crc) = (Section::STANDARD.into_iter(), false);
    for entry in File(bytes).entries().ok_or(WRONG_TABLE)? {
        match standard.next() {
            Some(section) => {
                ensure(
                    entry.tag == section.tag() && entry.span.ends_by(header.words),
                    WRONG_TABLE,
                )?;
            }
            None => {
                ensure(entry.required == 0, LATER)?;
                has_crc |= is_crc(entry.tag);
            }
        }
    }
    ensure(!has_crc || crc32(body(bytes)) == CRC_RESIDUE, MISMATCH)?;
    ensure(standard.next().is_none(), WRONG_TABLE).map(|()| File(bytes))
}

/// Writes where the standard sections are.
pub(crate) fn write_table(file: &mut [u8], spans: &[Span; Section::STANDARD.len()]) {
    (spans.len() as u32).write(file, File::SECTION_COUNT);
    for (section, span) in Section::STANDARD.into_iter().zip(spans) {
        let entry = Entry { tag: section.tag(), required: 1, span: *span };
        entry.write(file, File::entry_offset(section as usize));
    }
}

/// Writes the header and the CRC of a file that is otherwise complete, and has room for them.
/// `optional` has the tags and the places of its other optional sections.
pub(crate) fn seal(file: &mut [u8], optional: impl Iterator<Item = (u32, Span)>) {
    let (mut count, end) = (Section::STANDARD.len(), file.len().saturating_sub(File::CRC_LEN));
    for (tag, span) in optional.chain([(CRC, Span::from_bytes(end, File::CRC_LEN))]) {
        Entry { tag, required: 0, span }.write(file, File::entry_offset(count));
        count += 1;
    }
    (count as u32).write(file, File::SECTION_COUNT);
    crc32(body(file.get(..end).unwrap_or_default())).write(file, end);

    let ([sum, sum_of_sums], words) = (fletcher(body(file)), (file.len() / 4) as u32);
    Header { magic: MAGIC, version: VERSION, words, sum, sum_of_sums }.write(file, 0);
}
