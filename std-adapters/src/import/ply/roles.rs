//! What each property of an element means for the mesh.

use super::header::{Element, Property};
use crate::error::{Result, refuse};
use crate::import::text::{is_any, quote};
use crate::import::{Options, limits};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Coordinate(usize),
    Normal(usize),
    Uv(usize),
    Face,
    /// Two texture coordinates for each corner of a face.
    CornerUvs,
    /// Triangle strips, separated by -1.
    Strips,
    /// One end of an edge.
    End(usize),
    Other,
}

/// Roles that come all together or not at all, each with the names that it may have.
type Group = &'static [(Role, &'static [&'static str])];

const CORNERS: &[&str] = &["vertex_indices", "vertex_index", "vertex_ids", "vertices"];
const POSITION: Group =
    &[(Role::Coordinate(0), &["x"]), (Role::Coordinate(1), &["y"]), (Role::Coordinate(2), &["z"])];
const NORMAL: Group = &[
    (Role::Normal(0), &["nx", "normal_x"]),
    (Role::Normal(1), &["ny", "normal_y"]),
    (Role::Normal(2), &["nz", "normal_z"]),
];
const UV: Group = &[
    (Role::Uv(0), &["s", "u", "texture_u", "texture_s"]),
    (Role::Uv(1), &["t", "v", "texture_v", "texture_t"]),
];
const ENDS: Group = &[(Role::End(0), &["vertex1"]), (Role::End(1), &["vertex2"])];

pub(super) fn is_vertex(element: &Element<'_>) -> bool {
    is_any(element.name, &["vertex", "vertices"])
}

pub(super) fn is_edge(element: &Element<'_>) -> bool {
    is_any(element.name, &["edge", "edges"])
}

/// The role of each property. Refuses an element that lacks what makes it a vertex, face or edge.
pub(super) fn of(element: &Element<'_>, options: Options) -> Result<Vec<Role>> {
    let (needed, details): (Group, &[Group]) = if is_vertex(element) {
        limits::VERTICES.check(element.count)?;
        (POSITION, &[NORMAL, UV])
    } else if is_any(element.name, &["face", "faces", "polygon"]) {
        limits::TRIANGLES.check(element.count)?;
        (&[(Role::Face, CORNERS)], &[&[(Role::CornerUvs, &["texcoord"])]])
    } else if is_any(element.name, &["tristrips"]) {
        (&[(Role::Strips, CORNERS)], &[])
    } else {
        (if is_edge(element) && options.lines { ENDS } else { &[] }, &[])
    };

    let find = |&(role, names): &(Role, &[&str])| {
        let is_list = matches!(role, Role::Face | Role::Strips | Role::CornerUvs);
        let fits = |p: &Property<'_>| is_any(p.name, names) && p.length.is_some() == is_list;
        Some((element.properties.iter().position(fits)?, role))
    };
    if let Some((_, names)) = needed.iter().find(|wanted| find(wanted).is_none()) {
        refuse!(Malformed, "the element {} has no property {:?}", quote(element.name), names[0]);
    }
    let is_whole = |group: &&Group| options.details && group.iter().all(|it| find(it).is_some());
    let mut roles = vec![Role::Other; element.properties.len()];
    let wanted = needed.iter().chain(details.iter().filter(is_whole).copied().flatten());
    wanted.filter_map(find).for_each(|(index, role)| roles[index] = role);
    Ok(roles)
}
