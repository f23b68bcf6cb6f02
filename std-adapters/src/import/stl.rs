//! STL, binary and text. Each solid becomes a part. Normals are never read: winding decides.

use std::mem;

use super::document::{Document, Mesh};
use super::limits::{self, check_position};
use super::report::{NOT_A_NUMBER, Report};
use super::shared::{Part, Vertices};
use super::text::{Decimals, Lines, Words, is_any, quote};
use super::{Options, unsound};
use crate::error::{Result, at, refuse};

/// Eighty bytes of anything, then the number of triangles.
pub(super) const HEADER_SIZE: usize = 84;
/// A normal, three corners and two spare bytes.
const RECORD_SIZE: usize = 50;

/// The stated number of triangles, and the bytes after the header.
fn split_header(bytes: &[u8]) -> Option<(usize, &[u8])> {
    let (&[.., a, b, c, d], body) = bytes.split_first_chunk::<HEADER_SIZE>()?;
    Some((u32::from_le_bytes([a, b, c, d]) as usize, body))
}

/// How many bytes would be left over if this were a binary STL; `None` if it is too short for that.
pub(super) fn excess_bytes(bytes: &[u8]) -> Option<usize> {
    let (count, body) = split_header(bytes)?;
    body.len().checked_sub(count.checked_mul(RECORD_SIZE)?)
}

pub(super) fn read_binary(bytes: &[u8], report: &mut Report<'_>) -> Result<Document> {
    let Some((mut count, body)) = split_header(bytes) else {
        refuse!(Malformed, "byte {}: the file is truncated within its header", bytes.len());
    };
    let (records, remainder) = body.as_chunks::<RECORD_SIZE>();
    if count > records.len() {
        refuse!(
            Malformed,
            "byte {}: the file is truncated: its header states {count} triangles, but it holds {}",
            bytes.len(),
            records.len()
        );
    }
    // A program that writes to a stream cannot go back to fill in the count.
    if count == 0 && remainder.is_empty() {
        count = records.len();
    }
    limits::TRIANGLES.check(count)?;
    report.skip("bytes after the last triangle", body.len() - count * RECORD_SIZE);

    let mut positions = Vec::with_capacity(3 * count);
    for (index, record) in records[..count].iter().enumerate() {
        let offset = HEADER_SIZE + index * RECORD_SIZE;
        for corner in &record.as_chunks::<4>().0.as_chunks::<3>().0[1..] {
            let position = corner.map(f32::from_le_bytes);
            if !at!(check_position(position.map(f64::from)), "byte {offset}, triangle {index}")? {
                report.flaw(NOT_A_NUMBER, format_args!("byte {offset}, triangle {index}"));
            }
            positions.push(position);
        }
        report.advance(index, count);
    }
    let (mut document, mut mesh) = (Document::default(), Mesh { positions, ..Mesh::default() });
    unsound::remove(&mut mesh);
    document.push_part(String::new(), vec![mesh]);
    Ok(document)
}

pub(super) fn read_text(
    text: &[u8],
    options: Options,
    report: &mut Report<'_>,
) -> Result<Document> {
    let mut reader = TextReader::default();
    let mut lines = Lines::new(text);
    while let Some(line) = lines.next() {
        reader.line = lines.number();
        at!(reader.line(Words::new(line), report), "line {}", lines.number())?;
        report.advance(text.len() - lines.rest().len(), text.len());
    }
    if reader.in_facet && reader.facet.len() < 3 {
        refuse!(Malformed, "line {}: the file is truncated within a facet", lines.number());
    }
    if reader.in_facet || !reader.solid.faces.corners().is_empty() {
        report.warn("the file ends without \"endsolid\", so it may be truncated");
    }
    at!(reader.end_solid(report), "line {}", lines.number())?;
    reader.vertices.into_document(reader.solids, options)
}

#[derive(Default)]
struct TextReader {
    line: usize,
    vertices: Vertices,
    solids: Vec<Part>,
    decimals: Decimals,
    triangle_count: usize,
    /// The one being read.
    solid: Part,
    // The facet being read.
    in_facet: bool,
    facet: Vec<u32>,
}

impl TextReader {
    /// Goes word by word, since some programs put a whole facet on one line.
    fn line(&mut self, mut words: Words<'_>, report: &mut Report<'_>) -> Result<()> {
        while let Some(word) = words.next() {
            if is_any(word, &["vertex"]) {
                self.in_facet = true;
                self.facet.push(self.vertices.len() as u32);
                let position = self.decimals.position(&mut words)?;
                self.vertices.push(position, report, format_args!("line {}", self.line))?;
            } else if is_any(word, &["facet"]) {
                self.end_facet(report)?;
                self.in_facet = true;
            } else if is_any(word, &["endloop", "endfacet"]) {
                self.end_facet(report)?;
            } else if is_any(word, &["normal", "color"]) {
                take_free_text(&mut words);
            } else if is_any(word, &["solid", "endsolid"]) {
                self.end_solid(report)?;
                let name = take_free_text(&mut words);
                if is_any(word, &["solid"]) {
                    self.solid.name = name.name();
                }
            } else if is_any(word, &["end"]) {
                // As in "end facet" or "end solid": the second word opens nothing.
                self.end_facet(report)?;
                if words.next().is_some_and(|what| is_any(what, &["solid"])) {
                    self.end_solid(report)?;
                    take_free_text(&mut words);
                }
            } else if !is_any(word, &["outer", "loop", "outerloop"]) {
                if self.in_facet {
                    refuse!(Malformed, "{} has no place in a facet", quote(word));
                }
                report.skip("lines of text outside any facet", 1);
                take_free_text(&mut words);
            }
        }
        Ok(())
    }

    fn end_facet(&mut self, report: &mut Report<'_>) -> Result<()> {
        if mem::take(&mut self.in_facet) {
            if self.facet.len() < 3 {
                refuse!(Malformed, "a facet needs three vertices, but has {}", self.facet.len());
            }
            self.triangle_count += self.facet.len() - 2;
            limits::TRIANGLES.check(self.triangle_count)?;
            self.solid.faces.push(&self.facet, report);
            self.facet.clear();
        }
        Ok(())
    }

    fn end_solid(&mut self, report: &mut Report<'_>) -> Result<()> {
        self.end_facet(report)?;
        let solid = mem::take(&mut self.solid);
        if !solid.faces.corners().is_empty() {
            limits::NODES.check(self.solids.len() + 1)?;
            self.solids.push(solid);
        }
        Ok(())
    }
}

/// Takes a name or a normal: the rest of the line, or what comes before geometry resumes on it.
fn take_free_text<'a>(words: &mut Words<'a>) -> Words<'a> {
    words.split_before_pair(|first, second| {
        is_any(first, &["facet"]) && is_any(second, &["normal"])
            || is_any(first, &["outer"]) && is_any(second, &["loop"])
    })
}

#[cfg(test)]
mod tests {
    use crate::import::testing::{TRIANGLE, names, read, refusal, triangles};

    const FACET: &str = "facet normal nan nan nan\nouter loop\n\
                         vertex 0 0 0\nvertex 1.5 0 0\nvertex 0 1 0\nendloop\nendfacet\n";

    fn binary(header: &str, count: u32) -> Vec<u8> {
        let mut bytes = format!("{header:80}").into_bytes();
        bytes.extend(count.to_le_bytes());
        let values = [f32::NAN; 3].into_iter().chain(TRIANGLE.into_iter().flatten());
        bytes.extend(values.flat_map(f32::to_le_bytes).chain([0, 0]));
        bytes
    }

    #[test]
    fn every_spelling_gives_the_same_triangle() {
        let text = format!("solid a\n{FACET}endsolid a\n");
        for form in [
            text.to_uppercase(),
            text.replace('.', ","),
            text.replace('\n', " "),
            text.replace("end", "end "),
            format!("\u{feff}solid\n{FACET}"),
            text,
        ] {
            assert_eq!(triangles(&form), [TRIANGLE], "{form}");
        }
    }

    #[test]
    fn each_solid_with_facets_is_a_named_part() {
        let text = format!("solid a b\n{FACET}endsolid\nsolid c\nendsolid\nsolid vertex\n{FACET}");
        assert_eq!(names(&read(text)), ["a b", "vertex"]);
    }

    #[test]
    fn binary_is_told_from_text_whatever_its_header() {
        assert_eq!(triangles(binary("solid a", 1)), [TRIANGLE]);
        assert_eq!(triangles(binary("solid streamed", 0)), [TRIANGLE]);
        let padded = [binary("made by hand", 1), vec![0; 3]].concat();
        assert_eq!(triangles(&padded), [TRIANGLE]);
        assert_eq!(read(padded).warnings, ["skipped bytes after the last triangle: 3"]);
    }

    #[test]
    fn damage_is_refused() {
        assert!(refusal(binary("solid a", u32::MAX)).contains("truncated"));
        assert!(refusal("solid\nfacet normal 0 0 1\nvertex 0 0 0").contains("truncated"));
        assert!(refusal(FACET.replace("vertex 0 0 0\n", "")).starts_with("line 5: a facet needs"));
        assert!(refusal(FACET.replace("1.5", "1 500")).starts_with("line 4"));
    }
}
