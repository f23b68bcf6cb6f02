//! Following the creases from corner to corner, for their midpoints and their circles.

use glam::Vec3;

use super::edges::Edges;
use super::{Size, Words};
use crate::geometry::Circle;
use crate::geometry::float::{ROUNDING, clamp, length, magnitude, min, normalize};
use crate::mesh::details::{CircleRecord, CreaseRecord, Mark, NONE, Side};

/// In place of the second crease at a vertex: more than two meet there, or they turn sharply.
const CORNER: u32 = NONE - 1;
/// In place of a side's circle, until its chain has been followed.
const UNSEEN: u32 = NONE - 1;

/// A crease goes by the first of its sides here.
pub(super) struct Chains<'a> {
    pub(super) edges: Edges<'a>,
    /// For each vertex, the first and the second crease at it.
    creases: [Words<'a>; 2],
    /// For each side, as in its [`CreaseRecord`].
    circles: Words<'a>,
    midpoints: Words<'a>,
    circle_count: u32,
}

/// A crease, in the direction that its chain is followed.
#[derive(Clone, Copy)]
struct Step {
    side: Side,
    from: u32,
    to: u32,
}

impl<'a> Chains<'a> {
    pub(super) fn new(
        edges: Edges<'a>,
        Size { vertices, triangles }: Size,
        least_cosine: f32,
        scratch: &mut &'a mut [u32],
    ) -> Self {
        let mut chains = Self {
            edges,
            creases: [Words::take(scratch, vertices, NONE), Words::take(scratch, vertices, NONE)],
            circles: Words::take(scratch, 3 * triangles, UNSEEN),
            midpoints: Words::take(scratch, 3 * triangles, 0),
            circle_count: 0,
        };
        chains.find_corners(vertices as u32, least_cosine);
        chains
    }

    fn find_corners(&mut self, vertices: u32, least_cosine: f32) {
        let Self { edges, creases: [first, second], .. } = self;
        for side in edges.sides().filter(|side| edges.has(*side, Mark::FirstOfCrease)) {
            for vertex in edges.welded.ends(side) {
                match (first.get(vertex), second.get(vertex)) {
                    (NONE, _) => first.set(vertex, side.0),
                    (_, NONE) => second.set(vertex, side.0),
                    _ => second.set(vertex, CORNER),
                };
            }
        }
        for vertex in 0..vertices {
            let away = |crease: u32| {
                let [from, to] = self.ends(self.step(Side(crease), vertex));
                normalize(to - from).unwrap_or_default()
            };
            let is_corner = match self.creases.each_ref().map(|table| table.get(vertex)) {
                [NONE, _] => false,
                [_, NONE | CORNER] => true,
                [first, second] => -away(first).dot(away(second)) < least_cosine - ROUNDING,
            };
            if is_corner {
                self.creases[1].set(vertex, CORNER);
            }
        }
        for side in self.edges.sides() {
            if self.is_corner(self.edges.welded.ends(side)[0]) {
                self.edges.mark(side, Mark::Corner);
            }
        }
    }

    fn is_corner(&self, vertex: u32) -> bool {
        self.creases[1].get(vertex) == CORNER
    }

    fn step(&self, side: Side, from: u32) -> Step {
        let [a, b] = self.edges.welded.ends(side);
        Step { side, from, to: if a == from { b } else { a } }
    }

    fn ends(&self, step: Step) -> [Vec3; 2] {
        [step.from, step.to].map(|vertex| self.edges.welded.position(vertex))
    }

    /// `None` at a corner, or on coming back to the first.
    fn after(&self, step: Step, first: Step) -> Option<Step> {
        let [one, other] = self.creases.each_ref().map(|table| Side(table.get(step.to)));
        let next = if one == step.side { other } else { one };
        (!self.is_corner(step.to) && next != first.side).then(|| self.step(next, step.to))
    }

    fn walk(&self, first: Step) -> impl Iterator<Item = Step> + Clone {
        core::iter::successors(Some(first), move |step| self.after(*step, first))
    }

    /// Follows every chain, and gives those that are circles or arcs.
    pub(super) fn follow_all(&mut self) -> impl Iterator<Item = CircleRecord> + use<'_, 'a> {
        self.edges.sides().filter_map(|side| {
            let is_new =
                self.edges.has(side, Mark::FirstOfCrease) && self.circles.get(side.0) == UNSEEN;
            is_new.then_some(())?;
            let last = self.walk(self.step(side, self.edges.welded.ends(side)[0])).last()?;
            self.follow(self.step(last.side, last.to)).map(|circle| CircleRecord { circle, side })
        })
    }

    fn follow(&mut self, first: Step) -> Option<Circle> {
        let step_length = |chains: &Self, step| {
            let [from, to] = chains.ends(step);
            f64::from(length(to - from))
        };
        let total: f64 = self.walk(first).map(|step| step_length(self, step)).sum();
        let circle = self.fit(first, total as f32);
        let number = circle.map_or(NONE, |_| self.circle_count);
        self.circle_count += u32::from(circle.is_some());

        // A loop with no corner has no middle.
        let mut to_middle = self.is_corner(first.from).then_some(0.5 * total);
        let mut next = Some(first);
        while let Some(step) = next {
            let own = step_length(self, step);
            let share = to_middle.take_if(|left| *left <= own).map(|left| (left / own) as f32);
            to_middle = to_middle.map(|left| left - own);
            self.note(step, number, share.map(|share| clamp(share, 0.0, 1.0)));
            next = self.after(step, first);
        }
        circle
    }

    /// Gives each side of a crease its circle, and the midpoint if that is a share of the way along.
    fn note(&mut self, step: Step, circle: u32, midpoint: Option<f32>) {
        let mut next = Some(step.side);
        while let Some(side) = next {
            self.circles.set(side.0, circle);
            if let Some(share) = midpoint {
                let is_along = self.edges.welded.ends(side)[0] == step.from;
                self.midpoints.set(side.0, if is_along { share } else { 1.0 - share }.to_bits());
                self.edges.mark(side, Mark::Midpoint);
            }
            next = self.edges.next_in_ring(side, step.side);
        }
    }

    /// The circle of a chain of at least three creases, which is `total` long.
    fn fit(&self, first: Step, total: f32) -> Option<Circle> {
        let (steps, welded) = (self.walk(first), &self.edges.welded);
        let (count, last) = (steps.clone().count(), steps.clone().last()?);
        (count >= 3).then_some(())?;
        let vertices = steps.clone().map(|step| step.from).chain([last.to]);
        let points = vertices.map(|vertex| welded.position(vertex));
        // The ends of a short arc are the best to go by, but those of a long one are close.
        let start = welded.position(first.from);
        let is_short = length(welded.position(last.to) - start) > 0.5 * total;
        let [second, third] =
            if is_short { [count / 2, count] } else { [count / 3, 2 * count / 3] };
        let three = [start, points.clone().nth(second)?, points.clone().nth(third)?];
        let circle = Circle::through(three)?;

        let rounding = min(welded.tolerance, 10.0 * Circle::TOLERANCE * circle.radius)
            + ROUNDING * magnitude(start);
        let is_arc = overhang(three, &circle) <= 0.99 * CircleRecord::OVERHANG
            && points.clone().all(|point| circle.holds(point, rounding));
        is_arc.then_some(())?;
        let sides = steps.flat_map(|step| self.edges.ring(step.side));
        let facing: f32 =
            sides.map(|side| self.edges.normal(side.triangle()).dot(circle.axis)).sum();
        Some(if facing < 0.0 { Circle { axis: 0.0 - circle.axis, ..circle } } else { circle })
    }

    /// For a side that is a crease, once the chains have been followed.
    pub(super) fn crease(&self, side: Side) -> CreaseRecord {
        let midpoint = f32::from_bits(self.midpoints.get(side.0));
        CreaseRecord { side, circle: self.circles.get(side.0), midpoint }
    }
}

/// How far the centre of the circle through three points can be outside a box around them, after
/// any affine transform, in sizes of the box: the sum of its negative barycentric weights.
fn overhang(points: [Vec3; 3], circle: &Circle) -> f32 {
    let [a, b, c] = points.map(|point| (point - circle.center) / circle.radius);
    let areas = Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|it| it.dot(circle.axis)));
    -(areas / areas.element_sum()).min(Vec3::ZERO).element_sum()
}
