//! Numbers from the user, and words and numbers for the user.

use std::io::{self, Write};

use raypick::Part;

/// Finite numbers, separated by commas or spaces, with all the digits that map coordinates need.
pub(crate) fn coordinates(text: &str) -> Result<Vec<f64>, String> {
    let words = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    words.map(coordinate).collect()
}

fn coordinate(word: &str) -> Result<f64, String> {
    let value = word.trim().parse().ok().filter(|value: &f64| (*value as f32).is_finite());
    value.ok_or_else(|| format!("{word:?} is not a finite number"))
}

pub(crate) fn exact_coordinates<const N: usize>(text: &str) -> Result<[f64; N], String> {
    coordinates(text)?
        .try_into()
        .map_err(|found: Vec<f64>| format!("expected {N} numbers, found {}", found.len()))
}

pub(crate) fn numbers(text: &str) -> Result<Vec<f32>, String> {
    Ok(coordinates(text)?.into_iter().map(|value| value as f32).collect())
}

pub(crate) fn number(word: &str) -> Result<f32, String> {
    coordinate(word).map(|value| value as f32)
}

pub(crate) fn exactly<const N: usize>(text: &str) -> Result<[f32; N], String> {
    Ok(exact_coordinates(text)?.map(|value| value as f32))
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

/// The fewest digits that give the same number back.
pub(crate) fn short(value: f32) -> String {
    digits(decimal(value))
}

/// The `f64` that prints as this `f32` does.
pub(crate) fn decimal(value: f32) -> f64 {
    format!("{value:e}").parse().unwrap_or(value.into())
}

pub(crate) fn digits(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value.abs()) {
        format!("{}", value + 0.0)
    } else {
        format!("{value:e}")
    }
}

pub(crate) fn triple([x, y, z]: [f64; 3]) -> String {
    format!("({}, {}, {})", digits(x), digits(y), digits(z))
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
