//! PLY, as text and in both byte orders. The whole file is one part.

mod body;
mod header;
mod roles;
#[cfg(test)]
mod tests;

use super::Options;
use super::document::Document;
use super::report::{BAD_DETAILS, LINES, POINTS, Report};
use super::shared::{MISSING, Part, Splits, Vertices};
use super::text::{Lines, string};
use crate::error::{Result, at, refuse};
use body::{Binary, Body, Text};
use header::{Element, Encoding, Header, Property};
use roles::{Role, is_edge, is_vertex};

pub(super) fn read(bytes: &[u8], options: Options, report: &mut Report<'_>) -> Result<Document> {
    let mut lines = Lines::new(bytes);
    let Header { encoding, elements } = Header::read(&mut lines)?;
    let (body, size) = (lines.rest(), bytes.len());
    let Geometry { mut vertices, mut part, splits, .. } = match encoding {
        Encoding::Text => read_body(Text::new(lines), &elements, options, report),
        Encoding::LittleEndian => {
            read_body(Binary::<false>::new(body, size), &elements, options, report)
        }
        Encoding::BigEndian => {
            read_body(Binary::<true>::new(body, size), &elements, options, report)
        }
    }?;

    let has_edges = elements.iter().any(|element| is_edge(element) && element.count > 0);
    if part.faces.corners().is_empty() && !has_edges {
        match options.lines {
            true => part.points.extend(0..vertices.len() as u32),
            false => report.skip(POINTS, vertices.len()),
        }
    } else if let Some(splits) = splits {
        vertices = vertices.split(&splits)?;
        vertices.uvs = splits.corners.iter().map(|(_, uv)| uv.map(f32::from_bits)).collect();
    }
    vertices.into_document(vec![part], options)
}

fn read_body(
    mut body: impl Body,
    elements: &[Element<'_>],
    options: Options,
    report: &mut Report<'_>,
) -> Result<Geometry> {
    let mut vertex_elements = elements.iter().filter(|element| is_vertex(element));
    let vertex_count = vertex_elements.next().map_or(0, |element| element.count);
    if vertex_elements.next().is_some() {
        refuse!(Malformed, "the header declares the vertex element twice");
    }
    let filled = elements.iter().filter(|element| element.count > 0);
    let roles: Vec<_> = filled.clone().map(|it| roles::of(it, options)).collect::<Result<_>>()?;
    let splits = roles.iter().any(|roles| roles.contains(&Role::CornerUvs)).then(Splits::default);

    let mut geometry = Geometry { vertex_count, splits, ..Geometry::default() };
    let size = body.bytes_left();
    for (element, roles) in filled.zip(&roles).filter(|(_, roles)| !roles.is_empty()) {
        if roles.contains(&Role::Face) {
            geometry.part.faces.reserve(element.count);
        }
        for row in 0..element.count {
            let result = geometry.read_row(&mut body, &element.properties, roles, report);
            at!(
                result,
                "{}, {:.40} {row}",
                body.place(),
                string(element.name).escape_debug().to_string()
            )?;
            report.advance(size - body.bytes_left(), size);
        }
        if is_edge(element) && !options.lines {
            report.skip(LINES, element.count);
        }
    }
    body.finish(report).map(|()| geometry)
}

#[derive(Default)]
struct Geometry {
    /// As the header states it, since the faces may come first.
    vertex_count: usize,
    vertices: Vertices,
    part: Part,
    /// If faces have texture coordinates of their own.
    splits: Option<Splits>,
    // Of the row being read.
    corners: Vec<u32>,
    corner_uvs: Vec<f32>,
}

impl Geometry {
    fn read_row(
        &mut self,
        body: &mut impl Body,
        properties: &[Property<'_>],
        roles: &[Role],
        report: &mut Report<'_>,
    ) -> Result<()> {
        body.start_row()?;
        self.corners.clear();
        let (mut position, mut normal, mut uv, mut ends, mut is_face) =
            (None, None, None, None, false);
        for (&Property { length, scalar, .. }, &role) in properties.iter().zip(roles) {
            let length = match length {
                Some(scalar) => body.whole_number(scalar)?,
                None => 1,
            };
            if length < 0 {
                refuse!(Malformed, "a list has the length {length}");
            }
            match role {
                Role::Coordinate(axis) => {
                    position.get_or_insert([0.0; 3])[axis] = body.value(scalar)?;
                }
                Role::Normal(axis) => normal.get_or_insert([0.0; 3])[axis] = body.detail(scalar)?,
                Role::Uv(axis) => uv.get_or_insert([0.0; 2])[axis] = body.detail(scalar)?,
                Role::End(end) => {
                    ends.get_or_insert([0; 2])[end] = self.index(body.whole_number(scalar)?)?;
                }
                Role::Face => {
                    is_face = true;
                    for _ in 0..length {
                        self.corners.push(self.index(body.whole_number(scalar)?)?);
                    }
                }
                Role::CornerUvs => {
                    for _ in 0..length {
                        self.corner_uvs.push(body.detail(scalar)?);
                    }
                }
                Role::Strips => {
                    for _ in 0..length {
                        self.extend_strip(body.whole_number(scalar)?, report)?;
                    }
                }
                Role::Other => (0..length).try_for_each(|_| body.skip(scalar))?,
            }
        }
        if let Some(position) = position {
            self.vertices.push(position, report, body.place())?;
            self.vertices.normals.extend(normal);
            self.vertices.uvs.extend(uv);
            if !normal.iter().flatten().chain(uv.iter().flatten()).all(|it| it.is_finite()) {
                report.flaw(BAD_DETAILS, body.place());
            }
        } else if is_face {
            if !self.split_corners() {
                report.flaw(BAD_DETAILS, body.place());
            }
            self.part.faces.push(&self.corners, report);
        } else if let Some(ends) = ends {
            let ends = ends.map(|end| self.without_uv(end));
            self.part.lines.extend(ends);
        }
        body.end_row(report);
        Ok(())
    }

    #[inline]
    fn index(&self, index: i64) -> Result<u32> {
        let count = self.vertex_count;
        if !(0..count as i64).contains(&index) {
            refuse!(Malformed, "vertex {index} is out of range: there are {count}, counted from 0");
        }
        Ok(index as u32)
    }

    /// Gives a face's corners its texture coordinates. False if it has some that do not fit.
    #[inline]
    fn split_corners(&mut self) -> bool {
        let Some(splits) = &mut self.splits else { return true };
        let (uvs, fits) = (&self.corner_uvs, self.corner_uvs.len() == 2 * self.corners.len());
        let is_sound = uvs.is_empty() || fits && uvs.iter().all(|value| value.is_finite());
        for (nth, corner) in self.corners.iter_mut().enumerate() {
            let uv = if fits { [uvs[2 * nth], uvs[2 * nth + 1]] } else { [MISSING; 2] };
            *corner = splits.vertex(*corner, uv.map(f32::to_bits));
        }
        self.corner_uvs.clear();
        is_sound
    }

    fn without_uv(&mut self, index: u32) -> u32 {
        self.splits.as_mut().map_or(index, |splits| splits.vertex(index, [MISSING.to_bits(); 2]))
    }

    fn extend_strip(&mut self, index: i64, report: &mut Report<'_>) -> Result<()> {
        if index == -1 {
            self.corners.clear();
            return Ok(());
        }
        let vertex = self.without_uv(self.index(index)?);
        self.corners.push(vertex);
        if let [.., a, b, c] = self.corners[..] {
            let is_flipped = self.corners.len().is_multiple_of(2);
            self.part.faces.push(&if is_flipped { [b, a, c] } else { [a, b, c] }, report);
        }
        Ok(())
    }
}
