//! PLY, as text and in both byte orders. The whole file is one part.

mod body;
mod header;
#[cfg(test)]
mod tests;

use super::document::{Document, Mesh};
use super::limits::{self, check_position};
use super::polygon::Polygons;
use super::report::Report;
use super::text::{Lines, is_any, quote, string};
use crate::error::{Result, at, refuse};
use body::{Binary, Body, Text};
use header::{Element, Encoding, Header, Property};

pub(super) fn read(bytes: &[u8], report: &mut Report<'_>) -> Result<Document> {
    let mut lines = Lines::new(bytes);
    let Header { encoding, elements } = Header::read(&mut lines)?;
    let (body, size) = (lines.rest(), bytes.len());
    let mesh = match encoding {
        Encoding::Text => read_body(Text::new(lines), &elements, report),
        Encoding::LittleEndian => read_body(Binary::<false>::new(body, size), &elements, report),
        Encoding::BigEndian => read_body(Binary::<true>::new(body, size), &elements, report),
    }?;
    let mut document = Document::default();
    document.push_part(String::new(), mesh);
    Ok(document)
}

/// What a property means for the mesh.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Coordinate(usize),
    Face,
    /// Triangle strips, separated by -1.
    Strips,
    Other,
}

fn is_vertex(element: &Element<'_>) -> bool {
    is_any(element.name, &["vertex", "vertices"])
}

/// The role of each property. Refuses vertices or faces that lack what makes them so.
fn roles(element: &Element<'_>) -> Result<Vec<Role>> {
    const CORNERS: &[&str] = &["vertex_indices", "vertex_index", "vertex_ids", "vertices"];
    let wanted: &[(Role, &[&str])] = if is_vertex(element) {
        limits::VERTICES.check(element.count)?;
        &[
            (Role::Coordinate(0), &["x"]),
            (Role::Coordinate(1), &["y"]),
            (Role::Coordinate(2), &["z"]),
        ]
    } else if is_any(element.name, &["face", "faces", "polygon"]) {
        limits::TRIANGLES.check(element.count)?;
        &[(Role::Face, CORNERS)]
    } else if is_any(element.name, &["tristrips"]) {
        &[(Role::Strips, CORNERS)]
    } else {
        &[]
    };

    let mut roles = vec![Role::Other; element.properties.len()];
    for &(role, names) in wanted {
        let is_list = !matches!(role, Role::Coordinate(_));
        let fits = |p: &Property<'_>| is_any(p.name, names) && p.length.is_some() == is_list;
        let Some(index) = element.properties.iter().position(fits) else {
            refuse!(
                Malformed,
                "the element {} has no property {:?}",
                quote(element.name),
                names[0]
            );
        };
        roles[index] = role;
    }
    Ok(roles)
}

fn read_body(
    mut body: impl Body,
    elements: &[Element<'_>],
    report: &mut Report<'_>,
) -> Result<Mesh> {
    let mut vertex_elements = elements.iter().filter(|element| is_vertex(element));
    let vertex_count = vertex_elements.next().map_or(0, |element| element.count);
    if vertex_elements.next().is_some() {
        refuse!(Malformed, "the header declares the vertex element twice");
    }

    let mut geometry = Geometry { vertex_count, ..Geometry::default() };
    let size = body.bytes_left();
    for element in elements.iter().filter(|element| element.count > 0) {
        let roles = roles(element)?;
        if roles.is_empty() {
            continue;
        }
        if roles.contains(&Role::Face) {
            geometry.faces.reserve(element.count);
        }
        for row in 0..element.count {
            let result = geometry.read_row(&mut body, &element.properties, &roles, report);
            at!(
                result,
                "{}, {:.40} {row}",
                body.place(),
                string(element.name).escape_debug().to_string()
            )?;
            report.advance(size - body.bytes_left(), size);
        }
        if is_any(element.name, &["edge"]) {
            report.skip("lines", element.count);
        }
    }
    body.finish(report)?;

    let Geometry { positions, faces, .. } = geometry;
    match faces.triangle_count() {
        0 => report.skip("vertices without faces", vertex_count),
        count => limits::TRIANGLES.check(count)?,
    }
    Ok(Mesh { indices: Some(faces.triangulate(&positions)?), positions, ..Mesh::default() })
}

#[derive(Default)]
struct Geometry {
    /// As the header states it, since the faces may come first.
    vertex_count: usize,
    positions: Vec<[f32; 3]>,
    faces: Polygons,
    corners: Vec<u32>,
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
        let mut position = None;
        for (&Property { length, scalar, .. }, &role) in properties.iter().zip(roles) {
            let length = match length {
                Some(scalar) => body.whole_number(scalar)?,
                None => 1,
            };
            if length < 0 {
                refuse!(Malformed, "a list has the length {length}");
            }
            self.corners.clear();
            match role {
                Role::Coordinate(axis) => {
                    position.get_or_insert([0.0; 3])[axis] = body.value(scalar)? as f32;
                }
                Role::Face => {
                    for _ in 0..length {
                        self.push_corner(body.whole_number(scalar)?)?;
                    }
                    self.faces.push(&self.corners, report);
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
            self.positions.push(check_position(position)?);
        }
        body.end_row()
    }

    #[inline]
    fn push_corner(&mut self, index: i64) -> Result<()> {
        let count = self.vertex_count;
        if !(0..count as i64).contains(&index) {
            refuse!(Malformed, "vertex {index} is out of range: there are {count}, counted from 0");
        }
        self.corners.push(index as u32);
        Ok(())
    }

    fn extend_strip(&mut self, index: i64, report: &mut Report<'_>) -> Result<()> {
        if index == -1 {
            self.corners.clear();
            return Ok(());
        }
        self.push_corner(index)?;
        if let [.., a, b, c] = self.corners[..] {
            let is_flipped = self.corners.len().is_multiple_of(2);
            self.faces.push(&if is_flipped { [b, a, c] } else { [a, b, c] }, report);
        }
        Ok(())
    }
}
