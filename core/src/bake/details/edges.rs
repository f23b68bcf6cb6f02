//! Which sides share an edge, which edges are creases, and the faces between those.

use glam::Vec3;

use super::hash::IndexTable;
use super::weld::Welded;
use super::{Size, Words};
use crate::geometry::float::{ROUNDING, length};
use crate::mesh::details::{Mark, Marks, NONE, Side};

pub(super) struct Edges<'a> {
    pub(super) welded: Welded<'a>,
    triangles: u32,
    /// For each side, the next of a ring of those that share its edge. A triangle that welding has
    /// collapsed is in no ring.
    next: Words<'a>,
    /// For each triangle. Until the faces are numbered, a lower triangle of the same face, or itself.
    faces: Words<'a>,
    face_count: u32,
    marks: Words<'a>,
}

impl<'a> Edges<'a> {
    pub(super) fn new(
        welded: Welded<'a>,
        Size { triangles, .. }: Size,
        least_cosine: f32,
        scratch: &mut &'a mut [u32],
    ) -> Self {
        let mut edges = Self {
            welded,
            triangles: triangles as u32,
            next: Words::take(scratch, 3 * triangles, NONE),
            faces: Words::take(scratch, triangles, NONE),
            face_count: 0,
            marks: Words::take(scratch, triangles, 0),
        };
        edges.link(IndexTable::new(&mut &mut **scratch, 5 * triangles));
        edges.find_creases(least_cosine);
        edges.number_faces();
        edges
    }

    pub(super) fn sides(&self) -> impl Iterator<Item = Side> + use<> {
        (0..3 * self.triangles).map(Side)
    }

    /// A side, and the others of its edge.
    pub(super) fn ring(&self, first: Side) -> impl Iterator<Item = Side> {
        core::iter::successors(Some(first), move |side| self.next_in_ring(*side, first))
    }

    /// `None` on coming back to the first.
    pub(super) fn next_in_ring(&self, side: Side, first: Side) -> Option<Side> {
        Some(Side(self.next.get(side.0))).filter(|next| *next != first && next.0 != NONE)
    }

    /// Whether its edge has exactly two triangles.
    fn is_pair(&self, side: Side) -> bool {
        let other = self.next.get(side.0);
        other != side.0 && self.next.get(other) == side.0
    }

    /// [`NONE`] for a line or a point.
    pub(super) fn face(&self, triangle: u32) -> u32 {
        self.faces.get(triangle)
    }

    pub(super) fn marks(&self, triangle: u32) -> Marks {
        Marks { bits: self.marks.0.get(triangle as usize).map_or(0, |bits| *bits as u16) }
    }

    pub(super) fn has(&self, side: Side, mark: Mark) -> bool {
        self.marks(side.triangle()).bits & Marks::only(mark, side).bits != 0
    }

    pub(super) fn mark(&mut self, side: Side, mark: Mark) {
        let bits = self.marks(side.triangle()).bits | Marks::only(mark, side).bits;
        self.marks.set(side.triangle(), bits.into());
    }

    /// Makes the rings, each of which runs from its lowest side to its highest and then down. Starts
    /// a face with each triangle, or if it has collapsed, puts it with a neighbour.
    fn link(&mut self, mut table: IndexTable<'_>) {
        for collapsed in [false, true] {
            for triangle in 0..self.triangles {
                let corners @ [a, b, c] = self.welded.corners(triangle);
                if (a == b || b == c || c == a) != collapsed {
                    continue;
                }
                self.faces.set(triangle, triangle);
                for side in (0..3).map(|nth| Side::new(triangle, nth)) {
                    let key = |[from, to]: [u32; 2]| [from.min(to), from.max(to), 0];
                    let edge = key(side.ends(corners));
                    match table.find(edge, |other| key(self.welded.ends(Side(other))) == edge) {
                        Ok(first) if collapsed => {
                            _ = self.faces.set(triangle, Side(first).triangle());
                        }
                        Ok(first) => {
                            let second = self.next.set(first, side.0);
                            self.next.set(side.0, second);
                        }
                        Err(_) if collapsed => {}
                        Err(place) => {
                            table.fill(place, side.0);
                            self.next.set(side.0, side.0);
                        }
                    }
                }
            }
        }
    }

    /// A triangle with no area fills a T-junction, and continues the one along its longest side.
    pub(super) fn normal(&self, id: u32) -> Vec3 {
        let triangle = self.welded.triangle(id);
        let sides = || (0..3).map(|nth| Side::new(id, nth));
        let side_length = |side: &Side| {
            let [from, to] = side.ends(triangle.corners);
            length(to - from).to_bits()
        };
        let of_neighbour = || {
            let other = self.ring(sides().max_by_key(side_length)?).nth(1)?;
            self.welded.triangle(other.triangle()).normal()
        };
        triangle.normal().or_else(of_neighbour).unwrap_or_default()
    }

    /// Marks them, and joins the faces across all other edges.
    fn find_creases(&mut self, least_cosine: f32) {
        for side in self.sides() {
            let other = Side(self.next.get(side.0));
            let is_first = other.0 >= side.0 && other.0 != NONE;
            if !is_first {
                continue;
            }
            let cosine = || self.normal(side.triangle()).dot(self.normal(other.triangle()));
            if self.is_pair(side) && cosine() >= least_cosine - ROUNDING {
                let (ours, theirs) = (self.root(side.triangle()), self.root(other.triangle()));
                self.faces.set(ours.max(theirs), ours.min(theirs));
                continue;
            }
            self.mark(side, Mark::FirstOfCrease);
            let mut next = Some(side);
            while let Some(member) = next {
                self.mark(member, Mark::Crease);
                next = self.next_in_ring(member, side);
            }
        }
    }

    /// The lowest triangle of a face. Halves the path to it.
    fn root(&mut self, mut triangle: u32) -> u32 {
        while self.faces.get(triangle) != triangle {
            let grandparent = self.faces.get(self.faces.get(triangle));
            self.faces.set(triangle, grandparent);
            triangle = grandparent;
        }
        triangle
    }

    /// In the order of their lowest triangles. Then marks their outlines.
    fn number_faces(&mut self) {
        for collapsed in [false, true] {
            for triangle in 0..self.triangles {
                if (self.next.get(Side::new(triangle, 0).0) == NONE) != collapsed {
                    continue;
                }
                let parent = self.faces.get(triangle);
                let face = if parent == triangle { self.face_count } else { self.face(parent) };
                self.faces.set(triangle, face);
                self.face_count += u32::from(parent == triangle);
            }
        }
        for side in self.sides() {
            let other = Side(self.next.get(side.0));
            let is_inside =
                self.is_pair(side) && self.face(other.triangle()) == self.face(side.triangle());
            if !is_inside && self.has(side, Mark::Crease) {
                self.mark(side, Mark::Outline);
            }
        }
    }

    /// Sorts the triangles by counting. Returns where each face's run ends, and the runs.
    pub(super) fn triangles_by_face<'s>(&self, mut spare: &'s mut [u32]) -> (Words<'s>, Words<'s>) {
        let mut ends = Words::take(&mut spare, self.face_count as usize, 0);
        let mut runs = Words::take(&mut spare, self.triangles as usize, 0);
        let mut advance = |face: u32| ends.set(face, ends.get(face).wrapping_add(1));
        (0..self.triangles).for_each(|triangle| _ = advance(self.face(triangle)));
        ends.0.iter_mut().fold(0, |start, count| start + core::mem::replace(count, start));
        for triangle in 0..self.triangles {
            let face = self.face(triangle);
            runs.set(ends.set(face, ends.get(face).wrapping_add(1)), triangle);
        }
        (ends, runs)
    }
}
