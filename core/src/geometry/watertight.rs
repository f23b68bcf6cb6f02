//! The ray-against-triangle test: Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection"
//! (2013).
//!
//! Space is sheared so that the ray runs along an axis. A vertex lands on the same spot whichever
//! triangle uses it, and the sign of an edge function is exact, so no ray slips between two
//! triangles. The wide kernel does the usual case of these sums in lanes, and the others only
//! narrow down the candidates, which is why all of them give the same bits.

use glam::{Vec2, Vec3};

use super::Line;
use super::exact::exact_edges;
use super::float::{clamp, is_moderate, max, min};

/// The axis that a ray runs along most.
#[derive(Clone, Copy)]
pub(crate) enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    #[inline(always)]
    fn longest(v: Vec3) -> Self {
        let [x, y, z] = [v.x.abs().to_bits(), v.y.abs().to_bits(), v.z.abs().to_bits()];
        let of_two = if y > x { Self::Y } else { Self::X };
        if z > x.max(y) { Self::Z } else { of_two }
    }

    /// The axes in turned order: cyclic, which keeps the handedness, with this one last.
    #[inline(always)]
    pub(crate) fn order(self) -> [Self; 3] {
        const RING: &[Axis; 4] = &[Axis::Y, Axis::Z, Axis::X, Axis::Y];
        [RING[self as usize], RING[self as usize + 1], self]
    }

    #[inline(always)]
    pub(crate) fn turn(self, v: &Vec3) -> Vec3 {
        let ([x, y, z], v): (_, &[f32; 3]) = (self.order(), v.as_ref());
        Vec3::new(v[x as usize], v[y as usize], v[z as usize])
    }

    #[inline(always)]
    pub(crate) fn turn_all(self, [a, b, c]: &[Vec3; 3]) -> [Vec3; 3] {
        [self.turn(a), self.turn(b), self.turn(c)]
    }

    #[inline(always)]
    pub(crate) fn turn_back(self, v: Vec3) -> Vec3 {
        let (ring, first) = ([v.x, v.y, v.z, v.x, v.y], 2 - self as usize);
        Vec3::new(ring[first], ring[first + 1], ring[first + 2])
    }
}

/// Where a line passes through a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Crossing {
    /// May be negative, but never −0.0.
    pub(crate) distance: f32,
    /// Of the three corners. On an edge, the opposite corner's is exactly zero.
    pub(crate) weights: Vec3,
    pub(crate) front: bool,
}

/// A line prepared for testing triangles. All its vectors, and the corners that it is given,
/// are turned by `axis`.
#[derive(Clone, Copy)]
pub(crate) struct Shear {
    pub(crate) axis: Axis,
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    /// The change of x and y for each unit of z.
    pub(crate) slope: Vec2,
    distance_per_z: f32,
}

/// A corner, relative to the line's origin, and as seen along the line.
#[derive(Clone, Copy)]
struct Corner {
    offset: Vec3,
    seen: Vec2,
}

/// The edge functions are too near zero, or too far from it, to be trusted.
struct Doubtful;

impl Shear {
    /// 4*u*: how far a crossing may be outside its triangle's box, as a share of its depth.
    pub(crate) const LEEWAY: f32 = 1.0 / (1 << 22) as f32;

    /// For a place that is filled in later.
    pub(crate) const UNSET: Self =
        Self { axis: Axis::X, origin: Vec3::ZERO, direction: Vec3::ZERO, slope: Vec2::ZERO, distance_per_z: 0.0 };

    #[inline(always)]
    pub(crate) fn new(line: &Line) -> Self {
        let axis = Axis::longest(line.direction);
        let (origin, direction) = (axis.turn(&line.origin), axis.turn(&line.direction));
        let distance_per_z = 1.0 / direction.z;
        Self {
            axis,
            origin,
            direction,
            slope: direction.truncate() * distance_per_z,
            distance_per_z,
        }
    }

    #[inline(always)]
    pub(crate) fn cross(&self, corners: &[Vec3; 3]) -> Option<Crossing> {
        self.cross_quickly(corners).unwrap_or_else(|Doubtful| self.cross_exactly(corners))
    }

    /// On a microcontroller it is out of line, to be off the stack during the exact test.
    #[cfg_attr(lanes, inline(always))]
    #[cfg_attr(not(lanes), inline(never))]
    fn cross_quickly(&self, [a, b, c]: &[Vec3; 3]) -> Result<Option<Crossing>, Doubtful> {
        let (a, b, c) = (self.corner(*a), self.corner(*b), self.corner(*c));
        let edges =
            Vec3::new(b.seen.perp_dot(c.seen), c.seen.perp_dot(a.seen), a.seen.perp_dot(b.seen));
        let area = edges.element_sum();
        // Rounding can turn an edge function to zero, but never to the wrong sign.
        let [u, v, w] = [edges.x.to_bits(), edges.y.to_bits(), edges.z.to_bits()];
        if (u << 1).min(v << 1).min(w << 1) == 0 || !is_moderate(area) {
            return Err(Doubtful);
        }
        if ((u ^ v) | (u ^ w)) >> 31 != 0 {
            return Ok(None);
        }
        let weights = edges * (1.0 / area);
        let distance = self.distance_at(weights, [a.offset, b.offset, c.offset]);
        Ok(Some(Crossing { distance, weights, front: self.faces(area.is_sign_negative()) }))
    }

    #[inline(always)]
    fn corner(&self, position: Vec3) -> Corner {
        let offset = position - self.origin;
        Corner { offset, seen: offset.truncate() - self.slope * offset.z }
    }

    /// A bit for each of the four sides of the line that a corner is on. A triangle whose corners
    /// share one is missed.
    #[inline(always)]
    pub(crate) fn sides_of(&self, corner: Vec3) -> u32 {
        let seen = self.corner(corner).seen;
        seen.cmplt(Vec2::ZERO).bitmask() | seen.cmpgt(Vec2::ZERO).bitmask() << 2
    }

    #[inline(always)]
    fn faces(&self, clockwise: bool) -> bool {
        clockwise != self.direction.z.is_sign_negative()
    }

    /// The distance to the point with these weights.
    ///
    /// On a sliver the weights are inaccurate, and the point at that distance may fall outside the
    /// triangle's box. The winner would then depend on the order in which boxes are visited, so
    /// the distance is held to the box. Along z it is inside already.
    #[inline]
    fn distance_at(&self, weights: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
        let z = a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z));
        let hold = |distance: f32, speed: f32, [a, b, c]: [f32; 3]| {
            let reached = distance * speed;
            let held = confine(reached, a, b, c);
            let leeway = || Self::LEEWAY * z.abs();
            if held != reached && (held - reached).abs() > leeway() {
                held / speed
            } else {
                distance
            }
        };
        let distance = hold(z * self.distance_per_z, self.direction.x, [a.x, b.x, c.x]);
        hold(distance, self.direction.y, [a.y, b.y, c.y]) + 0.0
    }

    /// The test with exact edge functions: for edges, vertices, slivers and extreme scales.
    #[cold]
    #[inline(never)]
    fn cross_exactly(&self, corners: &[Vec3; 3]) -> Option<Crossing> {
        let mut seen = [Vec2::ZERO; 3];
        seen.iter_mut().zip(corners).for_each(|(seen, corner)| *seen = self.corner(*corner).seen);
        let edges = Vec3::from(exact_edges(&seen)?);
        let area = edges.element_sum();
        // Adding zero turns −0.0 into 0.0, which has no sign to disagree with.
        let inside = (edges * 1_f32.copysign(area) + 0.0).is_negative_bitmask() == 0;
        (inside && area != 0.0).then_some(())?;
        let weights = (edges / area).abs();

        // On a vertex or an edge, the distance comes from that alone. All the triangles around it
        // then agree to the bit, and an all-hits query can merge them.
        let first = (0..3).find(|&nth| edges[nth] != 0.0)?;
        let last = (0..3).rfind(|&nth| edges[nth] != 0.0)?;
        let (along, used) = if edges.cmpne(Vec3::ZERO).all() {
            (weights, [0, 1, 2])
        } else if first == last {
            (Vec3::X, [first; 3])
        } else {
            on_edge(first, last, &seen)
        };
        let distance = self.distance_at(along, used.map(|nth| corners[nth.min(2)] - self.origin));
        Some(Crossing { distance, weights, front: self.faces(area < 0.0) })
    }
}

/// The nearest number that is among the three others.
#[inline]
fn confine(value: f32, a: f32, b: f32, c: f32) -> f32 {
    // It nearly always is already. Where a minimum is not one instruction, that is worth asking.
    if !cfg!(lanes) && ((a < value) != (b < value) || (a < value) != (c < value)) {
        return value;
    }
    clamp(value, min(min(a, b), c), max(max(a, b), c))
}

/// Twice the area between the origin and an edge. The products are exact, and so is the sign.
#[inline]
pub(crate) fn edge_exactly(from: Vec2, to: Vec2) -> f64 {
    f64::from(from.x) * f64::from(to.y) - f64::from(from.y) * f64::from(to.x)
}

/// The weights of the point where the line meets an edge, whichever way round the edge is given.
fn on_edge(p: usize, q: usize, seen: &[Vec2; 3]) -> (Vec3, [usize; 3]) {
    let (from, to) = (seen[p.min(2)], seen[q.min(2)]);
    let (p, q) = ((p, from.abs().element_sum()), (q, to.abs().element_sum()));
    let ((p, to_p), (q, to_q)) = if (from.x, from.y) < (to.x, to.y) { (p, q) } else { (q, p) };
    let share = to_p / (to_p + to_q);
    (Vec3::new(1.0 - share, share, 0.0), [p, q, q])
}
