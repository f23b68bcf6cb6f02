//! Triangulating a simple polygon in O(n log n) time, where ear clipping takes O(n²): seconds for
//! 100,000 corners.
//!
//! This is the plane sweep of de Berg et al., "Computational Geometry", chapter 3, with its two
//! passes made one. A line moves along x and crosses the interior in a number of strips. Behind the
//! line, each strip is cut into triangles up to a front of corners; every new corner joins a front
//! and cuts off what it can see of it.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use glam::DVec2;

/// Twice a triangle's area: positive if it runs anticlockwise.
pub(super) fn turn([a, b, c]: [DVec2; 3]) -> f64 {
    (b - a).perp_dot(c - a)
}

/// The triangles of an anticlockwise outline, or `None` if its edges cross.
pub(super) fn triangulate(outline: &[DVec2]) -> Option<Vec<[usize; 3]>> {
    let next_is_elsewhere = |&i: &usize| outline[i] != outline[(i + 1) % outline.len()];
    let distinct: Vec<usize> = (0..outline.len()).filter(next_is_elsewhere).collect();
    let points = inset(&Vec::from_iter(distinct.iter().map(|&i| outline[i])));

    let mut order = Vec::from_iter(0..points.len());
    order.sort_by(|&a, &b| sweep_order(points[a], points[b]));
    let mut sweep = Sweep { points: &points, ..Sweep::default() };
    order.into_iter().try_for_each(|corner| sweep.visit(corner))?;

    let triangles = sweep.triangles.iter().map(|triangle| triangle.map(|corner| distinct[corner]));
    (triangles.len() + 2 == points.len()).then(|| triangles.collect())
}

/// Moves each corner inwards by far less than an `f32` resolves. That parts edges which only touch,
/// such as the two sides of a bridge to a hole.
fn inset(points: &[DVec2]) -> Vec<DVec2> {
    let count = points.len();
    let step = 1e-11 * points.iter().map(|point| point.abs().max_element()).fold(0.0, f64::max);
    let inward =
        |i: usize| (points[(i + 1) % count] - points[i % count]).normalize_or_zero().perp();
    let bisector = |i: usize| (inward(i + count - 1) + inward(i)).normalize_or_zero();
    (0..count).map(|i| points[i] + step * bisector(i)).collect()
}

fn sweep_order(a: DVec2, b: DVec2) -> Ordering {
    a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
}

/// The edge beneath a strip. Edges that the line crosses are ordered from the bottom up.
#[derive(Clone, Copy, PartialEq)]
struct Floor {
    start: DVec2,
    end: DVec2,
}

impl Ord for Floor {
    fn cmp(&self, other: &Self) -> Ordering {
        let side = |of: &Self, point| turn([of.start, of.end, point]).total_cmp(&0.0);
        match sweep_order(self.start, other.start) {
            Ordering::Greater => side(other, self.start),
            Ordering::Less => side(self, other.start).reverse(),
            Ordering::Equal => Ordering::Equal,
        }
    }
}

impl PartialOrd for Floor {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Eq for Floor {}

/// A corner on a front, with the links below and above it.
#[derive(Clone, Copy)]
struct Link {
    corner: usize,
    neighbours: [Option<usize>; 2],
}

const BELOW: usize = 0;
const ABOVE: usize = 1;

/// The two ends of a strip's front, and its newest link, which any corner in the strip can see.
#[derive(Clone, Copy)]
struct Strip {
    bottom: usize,
    top: usize,
    newest: usize,
}

#[derive(Default)]
struct Sweep<'a> {
    points: &'a [DVec2],
    strips: BTreeMap<Floor, Strip>,
    links: Vec<Link>,
    triangles: Vec<[usize; 3]>,
}

impl Sweep<'_> {
    /// Moves the line past a corner. Gives `None` on finding the edges in an impossible order.
    fn visit(&mut self, corner: usize) -> Option<()> {
        let count = self.points.len();
        let next = (corner + 1) % count;
        let [before, here, after] =
            [(corner + count - 1) % count, corner, next].map(|i| self.points[i]);
        let (arriving, leaving) =
            (Floor { start: before, end: here }, Floor { start: here, end: after });
        let is_behind = |point| sweep_order(point, here).is_lt();
        let is_convex = turn([before, here, after]) > 0.0;

        match (is_behind(before), is_behind(after)) {
            // A strip opens.
            (false, false) if is_convex => {
                let link = self.add(Link { corner, neighbours: [None; 2] });
                self.strips.insert(leaving, Strip { bottom: link, top: link, newest: link });
            }
            // A strip splits in two, along a diagonal to its newest link.
            (false, false) => {
                let (floor, strip) = self.strip_around(leaving)?;
                let twin = self.sever(strip.newest);
                let top = if strip.top == strip.newest { twin } else { strip.top };
                let lower = self.attach(corner, strip.newest, BELOW);
                let upper = self.attach(corner, twin, ABOVE);
                self.strips.insert(floor, Strip { top: lower, newest: lower, ..strip });
                self.strips.insert(leaving, Strip { bottom: upper, top, newest: upper });
            }
            // A floor goes on.
            (true, false) => {
                let strip = self.strips.remove(&arriving)?;
                let link = self.attach(corner, strip.bottom, ABOVE);
                self.strips.insert(leaving, Strip { bottom: link, newest: link, ..strip });
            }
            // A ceiling goes on.
            (false, true) => {
                let (floor, strip) = self.strip_around(leaving)?;
                let link = self.attach(corner, self.top_at(strip, next)?, BELOW);
                self.strips.insert(floor, Strip { top: link, newest: link, ..strip });
            }
            // A strip closes.
            (true, true) if is_convex => {
                let strip = self.strips.remove(&arriving)?;
                self.attach(corner, self.top_at(strip, next)?, BELOW);
            }
            // Two strips merge.
            (true, true) => {
                let upper = self.strips.remove(&arriving)?;
                let (floor, lower) = self.strip_around(leaving)?;
                let link = self.attach(corner, self.top_at(lower, next)?, BELOW);
                self.connect(link, upper.bottom, ABOVE);
                self.strips.insert(floor, Strip { top: upper.top, newest: link, ..lower });
            }
        }
        Some(())
    }

    /// The strip in which an edge starts.
    fn strip_around(&self, edge: Floor) -> Option<(Floor, Strip)> {
        let mut below = self.strips.range(..edge);
        below.next_back().map(|(&floor, &strip)| (floor, strip))
    }

    /// The top of a strip's front, which is at `corner` unless edges have crossed.
    fn top_at(&self, strip: Strip, corner: usize) -> Option<usize> {
        (self.links[strip.top].corner == corner).then_some(strip.top)
    }

    fn add(&mut self, link: Link) -> usize {
        self.links.push(link);
        self.links.len() - 1
    }

    /// Makes `link` the top of its front, and returns a copy that is the bottom of the rest.
    fn sever(&mut self, link: usize) -> usize {
        let above = self.links[link].neighbours[ABOVE].take();
        let twin = self.add(Link { neighbours: [None, above], ..self.links[link] });
        if let Some(above) = above {
            self.links[above].neighbours[BELOW] = Some(twin);
        }
        twin
    }

    /// Adds a corner beyond `end`, from which its front runs on towards `side`.
    fn attach(&mut self, corner: usize, end: usize, side: usize) -> usize {
        let link = self.add(Link { corner, neighbours: [None; 2] });
        self.connect(link, end, side);
        link
    }

    /// Joins `link` to the front at its `side`, cutting off each triangle that this closes.
    fn connect(&mut self, link: usize, mut end: usize, side: usize) {
        while let Some(beyond) = self.links[end].neighbours[side] {
            let links = if side == BELOW { [link, end, beyond] } else { [link, beyond, end] };
            let triangle = links.map(|link| self.links[link].corner);
            if turn(triangle.map(|corner| self.points[corner])) <= 0.0 {
                break;
            }
            self.triangles.push(triangle);
            end = beyond;
        }
        self.links[link].neighbours[side] = Some(end);
        self.links[end].neighbours[1 - side] = Some(link);
    }
}
