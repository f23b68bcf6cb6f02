//! Wavefront OBJ. Each object, and each group within one, becomes a part.

mod details;
mod materials;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::HashMap;

use super::Options;
use super::document::Document;
use super::file::Folder;
use super::limits;
use super::report::{LINES, POINTS, Report};
use super::shared::{Part, Vertices};
use super::text::{self, Decimals, Lines, Words, integer, is_any, quote};
use crate::error::{Result, at, refuse};
use details::Details;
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

pub(super) fn read(
    text: &[u8],
    folder: Folder<'_>,
    options: Options,
    report: &mut Report<'_>,
) -> Result<Document> {
    let details = options.details.then(Details::default);
    let mut reader = Reader { options, details, ..Reader::default() };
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

#[derive(Default)]
struct Reader {
    line: usize,
    decimals: Decimals,
    options: Options,
    vertices: Vertices,
    details: Option<Details>,
    /// Each with the material of its first face.
    parts: Vec<(Part, Option<usize>)>,
    /// Without any, the vertices are a point cloud.
    has_elements: bool,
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
            b"v" | b"V" => {
                let position = self.decimals.position(&mut words)?;
                self.vertices.push(position, report, format_args!("line {}", self.line))?;
            }
            b"f" | b"F" | b"fo" => {
                let part = self.element(words)?;
                self.parts[part].0.faces.push(&self.face, report);
            }
            b"vt" | b"VT" => {
                self.details.iter_mut().for_each(|it| it.push_uv(words.clone(), self.line, report));
            }
            b"vn" | b"VN" => self
                .details
                .iter_mut()
                .for_each(|it| it.push_normal(words.clone(), self.line, report)),
            b"o" | b"O" => {
                (self.object, self.group) = (words.name(), String::new());
                (self.groups, self.part) = (HashMap::new(), None);
            }
            b"g" | b"G" => (self.group, self.part) = (words.name(), None),
            b"l" | b"L" if self.options.lines => {
                let part = self.element(words)?;
                self.parts[part].0.lines.extend(self.face.windows(2).flatten());
            }
            b"p" | b"P" if self.options.lines => {
                let part = self.element(words)?;
                self.parts[part].0.points.extend(&self.face);
            }
            b"l" | b"L" => self.skip(LINES, words.count().saturating_sub(1), report),
            b"p" | b"P" => self.skip(POINTS, words.count(), report),
            [] | [b'#', ..] => {}
            word if is_any(word, IGNORED) => {}
            word if is_any(word, &["usemtl"]) => self.materials.select(words.name()),
            word if is_any(word, &["mtllib"]) => self.materials.load(&words.name(), folder, report),
            word if is_any(word, &["curv", "curv2", "surf"]) => {
                self.skip("free-form curves and surfaces", 1, report);
            }
            word if is_damaged_geometry(word) => {
                refuse!(Malformed, "{} is not a keyword; is a plain space missing?", quote(word));
            }
            word => report.flaw(
                "skipped unknown statements",
                format_args!("line {}, {}", self.line, quote(word)),
            ),
        }
        Ok(())
    }

    fn skip(&mut self, what: &'static str, count: usize, report: &mut Report<'_>) {
        self.has_elements = true;
        report.skip(what, count);
    }

    /// Reads the corners of a face, a line or some points into `self.face`, and returns their part.
    fn element(&mut self, corners: Words<'_>) -> Result<usize> {
        self.has_elements = true;
        self.face.clear();
        for corner in corners {
            let index = self.vertex_index(corner)?;
            let details = self.details.as_mut();
            self.face.push(details.map_or(index, |it| it.vertex(index, corner, self.line)));
        }
        self.part.map_or_else(|| self.open_part(), Ok)
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`. The index is checked in [`Self::finish`].
    fn vertex_index(&mut self, corner: &[u8]) -> Result<u32> {
        let defined = self.vertices.len() as i64;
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
            self.parts.push((Part { name, ..Part::default() }, self.materials.selected()));
        }
        self.part = Some(part);
        Ok(part)
    }

    fn finish(mut self, report: &mut Report<'_>) -> Result<Document> {
        let (count, (highest, line)) = (self.vertices.len(), self.highest);
        if highest > count as i64 {
            refuse!(Malformed, "line {line}: a face uses vertex {highest}, but there are {count}");
        }
        limits::VERTICES.check(count)?;
        if self.has_elements {
            if let Some(details) = self.details.take() {
                self.vertices = details.finish(&self.vertices, report)?;
            }
        } else if self.options.lines {
            let part = self.open_part()?;
            self.parts[part].0.points.extend(0..count as u32);
        } else {
            report.skip(POINTS, count);
        }

        let paint = |(mut part, material): (Part, Option<usize>)| {
            part.color = material.and_then(|material| self.materials.color(material));
            if let Some(material) = material.filter(|_| self.options.details) {
                part.material = text::label(self.materials.name(material));
            }
            part
        };
        self.vertices.into_document(self.parts.into_iter().map(paint).collect(), self.options)
    }
}

fn part_name(object: &str, group: &str) -> String {
    match (object, group) {
        ("", _) => group.into(),
        (_, "" | "default" | "off") => object.into(),
        _ if object == group => object.into(),
        _ => format!("{}/{group}", text::label(object)),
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
