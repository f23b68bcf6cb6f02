//! What can be hovered and selected: a part, or a face, an edge or a vertex of one.

use std::collections::{BTreeMap, BTreeSet};

use raypick::Part;
use raypick::glam::Vec3;

use crate::stage::{PartKey, Parts, Stage};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Item(pub(crate) PartKey, pub(crate) Element);

/// Vertices have the numbers that the model's file gives them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Element {
    Whole,
    Face(u32),
    /// Its vertices, the lower first.
    Edge([u32; 2]),
    Vertex(u32),
}

pub(crate) type Selection = BTreeSet<Item>;

impl Element {
    pub(super) fn edge(from: u32, to: u32) -> Self {
        Self::Edge([from.min(to), from.max(to)])
    }

    /// Those of an edge, or a vertex twice.
    fn ends(self) -> Option<[u32; 2]> {
        match self {
            Self::Edge(ends) => Some(ends),
            Self::Vertex(vertex) => Some([vertex; 2]),
            Self::Whole | Self::Face(_) => None,
        }
    }
}

impl Item {
    pub(crate) fn name(self, stage: &Stage) -> String {
        let part = stage.name(self.0);
        match self.1 {
            Element::Whole => part,
            Element::Face(face) => format!("{part} face {face}"),
            Element::Edge([from, to]) => format!("{part} edge {from}–{to}"),
            Element::Vertex(vertex) => format!("{part} vertex {vertex}"),
        }
    }
}

/// The parts that anything is selected of.
pub(super) fn parts_of(selection: &Selection) -> Parts {
    selection.iter().map(|item| item.0).collect()
}

/// Edges and vertices, where they are in the world.
#[derive(Default)]
pub(crate) struct Wireframe {
    pub(crate) lines: Vec<[Vec3; 2]>,
    pub(crate) points: Vec<Vec3>,
}

impl Wireframe {
    pub(crate) fn of(selection: &Selection, stage: &Stage) -> Self {
        let items: Vec<_> = selection.iter().filter_map(|it| Some((it.0, it.1.ends()?))).collect();
        let mut wireframe = Self::default();
        for together in items.chunk_by(|a, b| a.0 == b.0) {
            let Some(part) = stage.part(together[0].0) else { continue };
            let places = places_of(together.iter().flat_map(|(_, ends)| *ends), &part);
            for (_, [from, to]) in together {
                match from == to {
                    true => wireframe.points.push(places[from]),
                    false => wireframe.lines.push([places[from], places[to]]),
                }
            }
        }
        wireframe
    }
}

/// Where some of a part's vertices are. One that it lacks is NaN.
fn places_of(vertices: impl Iterator<Item = u32>, part: &Part<'_>) -> BTreeMap<u32, Vec3> {
    let mut places: BTreeMap<_, _> = vertices.map(|vertex| (vertex, Vec3::NAN)).collect();
    let triangles = part.triangles().map(|(id, triangle)| (id, triangle.corners));
    let lines = part.lines().map(|(id, [from, to])| (id, [from, to, to]));
    let points = part.points().map(|(id, point)| (id, [point; 3]));
    for (id, corners) in triangles.chain(lines).chain(points) {
        for (vertex, corner) in part.triangle_vertices(id).into_iter().flatten().zip(corners) {
            if let Some(place) = places.get_mut(&vertex) {
                *place = corner;
            }
        }
    }
    places
}
