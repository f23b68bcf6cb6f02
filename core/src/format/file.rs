//! Finding the sections of a file.

use core::ops::Range;

use crate::bytes::{Encoded, chunk, encode_struct};

/// A run of the file's bytes, counted in words of four.
#[derive(Clone, Copy, Default)]
pub(crate) struct Span {
    pub(crate) start: u32,
    pub(crate) len: u32,
}
encode_struct!(Span { start: u32, len: u32 });

impl Span {
    /// Rounds the length up to whole words.
    pub(crate) fn from_bytes(start: usize, len: usize) -> Self {
        Self { start: (start / 4) as u32, len: len.div_ceil(4).try_into().unwrap_or(u32::MAX) }
    }

    #[inline(always)]
    pub(crate) fn range(self) -> Range<usize> {
        let start = (self.start as usize).wrapping_mul(4);
        start..start.wrapping_add((self.len as usize).wrapping_mul(4))
    }

    /// Whether it ends by this word.
    pub(crate) fn ends_by(self, word: u32) -> bool {
        self.start.checked_add(self.len).is_some_and(|end| end <= word)
    }

    /// Empty if out of range.
    #[inline(always)]
    pub(crate) fn of(self, file: &[u8]) -> &[u8] {
        file.get(self.range()).unwrap_or_default()
    }

    pub(crate) fn of_mut(self, file: &mut [u8]) -> &mut [u8] {
        file.get_mut(self.range()).unwrap_or_default()
    }
}

/// An entry of the table of sections.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) tag: u32,
    /// Not zero if a reader that does not know the tag must refuse the file.
    pub(super) required: u32,
    pub(super) span: Span,
}
encode_struct!(Entry { tag: u32, required: u32, span: Span });

/// The sections that every file has.
#[derive(Clone, Copy)]
pub(crate) enum Section {
    Nodes,
    Parts,
    Meshes,
    Joints,
    Names,
    Data,
    Pose,
}

impl Section {
    /// Every file has these, at the head of its table and in this order.
    pub(crate) const STANDARD: [Self; 7] =
        [Self::Nodes, Self::Parts, Self::Meshes, Self::Joints, Self::Names, Self::Data, Self::Pose];

    pub(super) fn tag(self) -> u32 {
        u32::read(b"NODEPARTMESHJOINNAMEDATAPOSE", 4 * self as usize)
    }
}

/// The bytes of a baked model.
#[derive(Clone, Copy)]
pub(crate) struct File<'a>(pub(crate) &'a [u8]);

impl File<'static> {
    /// Where the number of sections is. The table follows it.
    pub(super) const SECTION_COUNT: usize = 20;

    /// The length of a header that has only the standard sections.
    pub(crate) const HEADER_LEN: usize = Self::entry_offset(Section::STANDARD.len());

    /// The length of the CRC, which ends the file.
    pub(crate) const CRC_LEN: usize = u32::LEN;

    /// The length of a header that also lists the CRC, and this many other optional sections.
    pub(crate) const fn written_header_len(optional: usize) -> usize {
        Self::entry_offset(Section::STANDARD.len() + 1 + optional)
    }

    pub(super) const fn entry_offset(index: usize) -> usize {
        Self::SECTION_COUNT + u32::LEN + index * Entry::LEN
    }
}

impl<'a> File<'a> {
    /// The table of sections, if it is all there.
    pub(super) fn entries(self) -> Option<impl Iterator<Item = Entry>> {
        let table = self.0.get(File::entry_offset(0)..)?.as_chunks::<{ Entry::LEN }>().0;
        let table = table.get(..u32::read(self.0, File::SECTION_COUNT) as usize)?;
        Some(table.iter().map(|entry| Entry::read(entry, 0)))
    }

    /// An optional section. Nothing about it has been checked.
    pub(crate) fn find(self, tag: u32) -> Option<Span> {
        self.entries()?.find(|entry| entry.tag == tag).map(|entry| entry.span)
    }

    /// Whether the standard sections follow the table and each other, so that a change to one
    /// leaves the others as they were validated.
    pub(crate) fn is_in_order(self) -> bool {
        let table =
            Span::from_bytes(0, File::entry_offset(self.entries().map_or(0, Iterator::count)));
        let mut spans = Section::STANDARD.into_iter().map(|section| self.span(section));
        spans.try_fold(table, |last, span| last.ends_by(span.start).then_some(span)).is_some()
    }

    /// The place of a standard section's tag was checked when the file was opened, so there is no
    /// need to search for it.
    #[inline(always)]
    pub(crate) fn span(self, section: Section) -> Span {
        self.checked_span(section).unwrap_or_default()
    }

    #[inline(always)]
    fn checked_span(self, section: Section) -> Option<Span> {
        let header = self.0.first_chunk::<{ File::HEADER_LEN }>()?;
        Some(Entry::read(header, File::entry_offset(section as usize)).span)
    }

    #[cfg_attr(not(small_stack), inline(always))]
    #[cfg_attr(small_stack, inline(never))]
    pub(crate) fn section(self, section: Section) -> &'a [u8] {
        self.span(section).of(self.0)
    }

    /// From the start of a section to the end of the file, which is quicker to find.
    #[inline(always)]
    pub(crate) fn onwards(self, section: Section) -> &'a [u8] {
        self.0.get(self.span(section).range().start..).unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn records<const N: usize>(self, section: Section) -> &'a [[u8; N]] {
        self.section(section).as_chunks().0
    }

    /// A record whose index the validator or the caller has checked.
    #[inline(always)]
    pub(crate) fn known_record<const N: usize>(
        self,
        section: Section,
        index: u32,
    ) -> Option<&'a [u8; N]> {
        let start = self.checked_span(section)?.range().start;
        chunk(self.0, start.wrapping_add((index as usize).wrapping_mul(N)))
    }
}
