//! The container of a baked model: its header, its sections and its checksum. What is in a section
//! is known to the module that uses it. docs/file-format.md says what every byte means.

mod checksum;
mod file;
mod header;

pub(crate) use file::{File, Section, Span};
pub(crate) use header::{LATER, check, seal, trim, write_table};
