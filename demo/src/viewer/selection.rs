//! What can be hovered and selected: a part, or a face, an edge or a vertex of one.

use std::collections::BTreeSet;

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
        let is_thin = |item: &&Item| matches!(item.1, Element::Edge(_) | Element::Vertex(_));
        let items: Vec<_> = selection.iter().filter(is_thin).collect();
        let mut wireframe = Self::default();
        for together in items.chunk_by(|a, b| a.0 == b.0) {
            let places = stage.part(together[0].0).map(places_of_vertices).unwrap_or_default();
            let place = |vertex: u32| places.get(vertex as usize).copied().unwrap_or(Vec3::NAN);
            for Item(_, element) in together {
                match *element {
                    Element::Edge(ends) => wireframe.lines.push(ends.map(place)),
                    Element::Vertex(vertex) => wireframe.points.push(place(vertex)),
                    Element::Whole | Element::Face(_) => {}
                }
            }
        }
        wireframe
    }
}

fn places_of_vertices(part: Part<'_>) -> Vec<Vec3> {
    let triangles = part.triangles().map(|(id, triangle)| (id, triangle.corners));
    let lines = part.lines().map(|(id, [from, to])| (id, [from, to, to]));
    let points = part.points().map(|(id, point)| (id, [point; 3]));
    let mut places = Vec::new();
    for (id, corners) in triangles.chain(lines).chain(points) {
        for (vertex, corner) in part.triangle_vertices(id).into_iter().flatten().zip(corners) {
            places.resize(places.len().max(vertex as usize + 1), Vec3::NAN);
            places[vertex as usize] = corner;
        }
    }
    places
}
