//! Model files in, one [`Document`] out.

pub mod document;
