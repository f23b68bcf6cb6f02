//! Numbers from the user, and words and numbers for the user.

use std::io::{self, Write};

use raypick::Part;
use raypick::glam::Vec3;

/// Finite numbers, separated by commas or spaces.
pub(crate) fn numbers(text: &str) -> Result<Vec<f32>, String> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.map(number).collect()
}

pub(crate) fn number(word: &str) -> Result<f32, String> {
    let value = word.trim().parse().ok().filter(|value: &f32| value.is_finite());
    value.ok_or_else(|| format!("{word:?} is not a finite number"))
}

pub(crate) fn exactly<const N: usize>(text: &str) -> Result<[f32; N], String> {
    numbers(text)?
        .try_into()
        .map_err(|found: Vec<f32>| format!("expected {N} numbers, found {}", found.len()))
}

/// Text from a file, with nothing in it that a terminal would obey.
pub(crate) fn printable(text: &str) -> String {
    let steers =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Such as `wheel (node 3, primitive 0)`.
pub(crate) fn describe(part: &Part<'_>) -> String {
    let place = format!("node {}, primitive {}", part.node().0, part.primitive());
    if part.name().is_empty() { place } else { format!("{} ({place})", printable(part.name())) }
}

/// To six significant digits.
pub(crate) fn short(value: f32) -> String {
    let rounded = format!("{value:.5e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        format!("{rounded}")
    } else {
        format!("{rounded:e}")
    }
}

pub(crate) fn triple(v: Vec3) -> String {
    format!("({}, {}, {})", short(v.x), short(v.y), short(v.z))
}

/// Such as `1 part` or `2 parts`.
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Writes one line of JSON, in which even the control characters that JSON allows are escaped.
pub(crate) fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_string(value)?;
    if line.contains(char::is_control) {
        let escape =
            |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
        line = line.chars().map(escape).collect();
    }
    writeln!(out, "{line}")
}
