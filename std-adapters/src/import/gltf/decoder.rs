//! What the decoders of compressed data share.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::{Result, refuse};

/// Runs another crate's decoder, and takes a panic in it for a sign of damaged input.
pub(super) fn run_decoder<T>(codec: &str, decode: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| refuse!(Malformed, "the {codec} data is damaged"))
}
