//! Failures, and words for the terminal.

use std::io::{self, Write};

pub(crate) type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Writes a line to standard output, if anyone is listening.
pub(crate) fn say(line: &str) {
    let _ = writeln!(io::stdout(), "{}", printable(line));
}

/// Writes a line to standard error, if anyone is listening.
pub(crate) fn tell(label: &str, message: &str) {
    let _ = writeln!(io::stderr(), "{label}: {}", printable(message));
}

/// Text from a file, with no control characters in it.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "?")
}
