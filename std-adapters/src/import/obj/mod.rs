//! Wavefront OBJ. Each object, and each group within one, becomes a part.

mod materials;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::HashMap;

use super::document::{Document, Mesh};
use super::file::Folder;
use super::limits;
use super::polygon::Polygons;
use super::renumber::Renumbering;
use super::report::Report;
use super::text::{Decimals, Lines, Words, integer, is_any, quote};
use crate::error::{Result, at, refuse};
use materials::Materials;

/// Statements with no bearing on where the triangles are.
const IGNORED: &[&str] = &[
    "vn",
    "vt",
    "vp",
    "s",
    "mg",
    "lod",
    "bevel",
    "c_interp",
    "d_interp",
    "maplib",
    "usemap",
    "shadow_obj",
    "trace_obj",
    "cstype",
    "deg",
    "bmat",
    "step",
    "parm",
    "trim",
    "hole",
    "scrv",
    "sp",
    "end",
    "con",
    "ctech",
    "stech",
];

pub(super) fn read(text: &[u8], folder: Folder<'_>, report: &mut Report<'_>) -> Result<Document> {
    let mut reader = Reader::default();
    let mut lines = Lines::new(text);
    while let Some(line) = lines.next() {
        reader.line = lines.number();
        let statement = join_continued(line, &mut lines);
        at!(reader.statement(Words::new(&statement), folder, report), "line {}", reader.line)?;
        report.advance(text.len() - lines.rest().len(), text.len());
    }
    reader.finish(report)
}

/// A line that ends in a backslash goes on in the next, unless it is a comment.
fn join_continued<'a>(line: &'a [u8], lines: &mut Lines<'a>) -> Cow<'a, [u8]> {
    let continued = |line: &'a [u8]| {
        line.trim_ascii_end().strip_suffix(b"\\").filter(|start| !start.contains(&b'#'))
    };
    if continued(line).is_none() {
        return line.into();
    }
    let (mut joined, mut line) = (Vec::new(), line);
    while let Some(start) = continued(line) {
        joined.extend_from_slice(start);
        joined.push(b' ');
        line = lines.next().unwrap_or_default();
    }
    joined.extend_from_slice(line);
    joined.into()
}

struct Part {
    name: String,
    /// That of the part's first face.
    material: Option<usize>,
    faces: Polygons,
}

#[derive(Default)]
struct Reader {
    line: usize,
    decimals: Decimals,
    positions: Vec<[f32; 3]>,
    parts: Vec<Part>,
    materials: Materials,
    object: String,
    group: String,
    /// The parts of the current object by group name, since a group may be resumed.
    groups: HashMap<String, usize>,
    /// Where faces go. A part is made by its first face, so none is empty.
    part: Option<usize>,
    /// The highest vertex number used and its line. A face may come before its vertices.
    highest: (i64, usize),
    face: Vec<u32>,
}

impl Reader {
    fn statement(
        &mut self,
        mut words: Words<'_>,
        folder: Folder<'_>,
        report: &mut Report<'_>,
    ) -> Result<()> {
        let Some(keyword) = words.next() else { return Ok(()) };
        // Files that were joined end to end have byte-order marks in the middle.
        match keyword.strip_prefix("\u{feff}".as_bytes()).unwrap_or(keyword) {
            b"v" | b"V" => self.positions.push(self.decimals.position(&mut words)?),
            b"f" | b"F" | b"fo" => self.face(words, report)?,
            b"o" | b"O" => {
                (self.object, self.group) = (words.name(), String::new());
                (self.groups, self.part) = (HashMap::new(), None);
            }
            b"g" | b"G" => (self.group, self.part) = (words.name(), None),
            b"l" | b"L" => report.skip("lines", 1),
            b"p" | b"P" => report.skip("points", words.count()),
            [] | [b'#', ..] => {}
            word if is_any(word, IGNORED) => {}
            word if is_any(word, &["usemtl"]) => self.materials.select(words.name()),
            word if is_any(word, &["mtllib"]) => self.materials.load(&words.name(), folder, report),
            word if is_any(word, &["curv", "curv2", "surf"]) => {
                report.skip("free-form curves and surfaces", 1);
            }
            word if is_damaged_geometry(word) => {
                refuse!(Malformed, "{} is not a keyword; is a plain space missing?", quote(word));
            }
            word => report.warn(format_args!(
                "line {}: skipped the unknown statement {}",
                self.line,
                quote(word)
            )),
        }
        Ok(())
    }

    fn face(&mut self, corners: Words<'_>, report: &mut Report<'_>) -> Result<()> {
        self.face.clear();
        for corner in corners {
            let index = self.vertex_index(corner)?;
            self.face.push(index);
        }
        let part = match self.part {
            Some(part) => part,
            None => self.open_part()?,
        };
        self.parts[part].faces.push(&self.face, report);
        Ok(())
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. The index is checked in [`Self::finish`].
    fn vertex_index(&mut self, corner: &[u8]) -> Result<u32> {
        let defined = self.positions.len() as i64;
        match corner.split(|&byte| byte == b'/').next().and_then(integer) {
            None => refuse!(Malformed, "{} is not a vertex number", quote(corner)),
            Some(0) => refuse!(Malformed, "a face uses vertex 0, but OBJ counts from 1"),
            Some(number @ 1..) => {
                if number > self.highest.0 {
                    self.highest = (number, self.line);
                }
                Ok((number - 1) as u32)
            }
            Some(back) if defined + back >= 0 => Ok((defined + back) as u32),
            Some(back) => {
                refuse!(Malformed, "a face uses vertex {back}, but only {defined} come before it")
            }
        }
    }

    fn open_part(&mut self) -> Result<usize> {
        let part = *self.groups.entry(self.group.clone()).or_insert(self.parts.len());
        if part == self.parts.len() {
            limits::NODES.check(part + 1)?;
            let name = part_name(&self.object, &self.group);
            let material = self.materials.selected();
            self.parts.push(Part { name, material, faces: Polygons::default() });
        }
        self.part = Some(part);
        Ok(part)
    }

    fn finish(self, report: &mut Report<'_>) -> Result<Document> {
        let (count, (highest, line)) = (self.positions.len(), self.highest);
        if highest > count as i64 {
            refuse!(Malformed, "line {line}: a face uses vertex {highest}, but there are {count}");
        }
        limits::VERTICES.check(count)?;
        limits::TRIANGLES.check(self.parts.iter().map(|part| part.faces.triangle_count()).sum())?;
        if self.parts.is_empty() {
            report.skip("vertices without faces", count);
        }

        let mut document = Document::default();
        let mut renumbering = Renumbering::default();
        for part in self.parts {
            let mut indices =
                at!(part.faces.triangulate(&self.positions), "part {}", quote(&part.name))?;
            let used = renumbering.apply(&mut indices, count);
            let mesh = Mesh {
                positions: used.iter().map(|&index| self.positions[index as usize]).collect(),
                indices: Some(indices),
                color: part.material.and_then(|material| self.materials.color(material)),
                ..Mesh::default()
            };
            document.push_part(part.name, mesh);
        }
        Ok(document)
    }
}

fn part_name(object: &str, group: &str) -> String {
    match (object, group) {
        ("", _) => group.into(),
        (_, "" | "default" | "off") => object.into(),
        _ if object == group => object.into(),
        // The cut keeps one huge name from being copied for each of many groups.
        _ => format!("{object:.255}/{group}"),
    }
}

/// Whether a word is `v` or `f` run together with something else. To skip such a line would lose a
/// face or renumber every later vertex.
fn is_damaged_geometry(word: &[u8]) -> bool {
    let mut letters = word.iter().filter(|byte| byte.is_ascii_alphabetic());
    let is_geometry = matches!(letters.next(), Some(b'v' | b'V' | b'f' | b'F'));
    let is_commented_out = word.starts_with(b"//");
    is_geometry && !is_commented_out && letters.all(|letter| matches!(letter, b'e' | b'E'))
}
