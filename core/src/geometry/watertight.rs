//! The ray-against-triangle test: Woop, Benthin and Wald, "Watertight Ray/Triangle Intersection"
//! (2013).
//!
//! Space is sheared so that the ray runs along an axis. A vertex lands on the same spot whichever
//! triangle uses it, and the sign of an edge function is exact, so no ray slips between two
//! triangles. The SIMD kernel does the usual case of these sums in lanes, and the others only
//! narrow down the candidates, which is why all of them give the same bits.

use glam::{Vec2, Vec3};

use super::LocalRay;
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

    /// The axes in permuted order: cyclic, which keeps the handedness, with this one last.
    #[inline(always)]
    pub(crate) fn order(self) -> [Self; 3] {
        const RING: &[Axis; 4] = &[Axis::Y, Axis::Z, Axis::X, Axis::Y];
        [RING[self as usize], RING[self as usize + 1], self]
    }

    #[inline(always)]
    pub(crate) fn permute(self, v: &Vec3) -> Vec3 {
        let ([x, y, z], v): (_, &[f32; 3]) = (self.order(), v.as_ref());
        Vec3::new(v[x as usize], v[y as usize], v[z as usize])
    }

    #[inline(always)]
    pub(crate) fn permute_all(self, [a, b, c]: &[Vec3; 3]) -> [Vec3; 3] {
        [self.permute(a), self.permute(b), self.permute(c)]
    }
}

/// Where a ray passes through a triangle.
#[derive(Clone, Copy)]
pub(crate) struct Intersection {
    /// May be negative, but never −0.0.
    pub(crate) distance: f32,
    /// Of the three corners. On an edge, the opposite corner's is exactly zero.
    pub(crate) weights: Vec3,
    pub(crate) front: bool,
}

/// A ray prepared for testing triangles. All its vectors, and the corners that it is given,
/// are permuted by `axis`.
#[derive(Clone, Copy)]
pub(crate) struct Shear {
    pub(crate) axis: Axis,
    pub(crate) origin: Vec3,
    pub(crate) direction: Vec3,
    /// The change of x and y for each unit of z.
    pub(crate) slope: Vec2,
    distance_per_z: f32,
}

/// A point of a triangle: weights for the corners with these indices.
struct Blend {
    weights: Vec3,
    corners: [u8; 3],
}

/// The edge functions are too near zero, too far from it, or too thin a difference to be trusted.
struct Inexact;

impl Shear {
    /// 4*u*: how far an intersection may be outside its triangle's box, as a share of its depth.
    pub(crate) const LEEWAY: f32 = 1.0 / (1 << 22) as f32;

    /// Edge functions are worked out exactly if their rounding could move a hit by more than this
    /// many times what the rounding of its coordinates does. A power of two.
    pub(crate) const MAX_CANCELLATION: f32 = 64.0;

    #[inline(always)]
    pub(crate) fn new(ray: &LocalRay) -> Self {
        let axis = Axis::longest(ray.direction);
        let (origin, direction) = (axis.permute(&ray.origin), axis.permute(&ray.direction));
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
    pub(crate) fn intersect(&self, corners: &[Vec3; 3]) -> Option<Intersection> {
        let mut intersection = None;
        self.intersect_into(&self.offsets_of(corners), &mut intersection);
        intersection
    }

    /// From the origin to each corner.
    #[inline(always)]
    pub(crate) fn offsets_of(&self, &[a, b, c]: &[Vec3; 3]) -> [Vec3; 3] {
        [a - self.origin, b - self.origin, c - self.origin]
    }

    /// The same from those offsets, for an `intersection` that is `None` beforehand. It saves a copy
    /// on the stack.
    #[inline(always)]
    pub(crate) fn intersect_into(
        &self,
        offsets: &[Vec3; 3],
        intersection: &mut Option<Intersection>,
    ) {
        let mut blend = Blend { weights: Vec3::ZERO, corners: [0, 1, 2] };
        if self.intersect_quickly(offsets, intersection, &mut blend).is_err() {
            self.intersect_exactly(offsets, intersection, &mut blend);
        }
        if let Some(intersection) = intersection {
            intersection.distance = self.distance_at(offsets, &blend);
        }
    }

    /// This and the exact test leave the distance to the caller. On a microcontroller all three are
    /// out of line, so that the stack holds one at a time.
    #[cfg_attr(not(small_stack), inline(always))]
    #[cfg_attr(small_stack, inline(never))]
    fn intersect_quickly(
        &self,
        offsets: &[Vec3; 3],
        intersection: &mut Option<Intersection>,
        blend: &mut Blend,
    ) -> Result<(), Inexact> {
        let (a, b, c) = (self.see(&offsets[0]), self.see(&offsets[1]), self.see(&offsets[2]));
        let edges = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
        let area = edges.element_sum();
        // Rounding can turn an edge function to zero, but never to the wrong sign.
        let [u, v, w] = [edges.x.to_bits(), edges.y.to_bits(), edges.z.to_bits()];
        if (u << 1).min(v << 1).min(w << 1) == 0 || !is_moderate(area) {
            return Err(Inexact);
        }
        if ((u ^ v) | (u ^ w)) >> 31 == 0 {
            if cancels([a, b, c], area, offsets[0].z) {
                return Err(Inexact);
            }
            let weights = edges * (1.0 / area);
            blend.weights = weights;
            *intersection = Some(Intersection {
                distance: 0.0,
                weights,
                front: self.faces(area.is_sign_negative()),
            });
        }
        Ok(())
    }

    /// Where a corner is, as seen along the ray.
    #[inline(always)]
    fn see(&self, offset: &Vec3) -> Vec2 {
        offset.truncate() - self.slope * offset.z
    }

    /// A bit for each of the four sides of the ray that a vertex, not yet permuted, is on. A
    /// triangle whose corners share one is missed.
    #[inline(always)]
    pub(crate) fn sides_of(&self, vertex: &Vec3) -> u8 {
        let seen = self.see(&(self.axis.permute(vertex) - self.origin));
        (seen.cmplt(Vec2::ZERO).bitmask() | seen.cmpgt(Vec2::ZERO).bitmask() << 2) as u8
    }

    #[inline(always)]
    fn faces(&self, clockwise: bool) -> bool {
        clockwise != self.direction.z.is_sign_negative()
    }

    /// The distance to a point of the triangle.
    ///
    /// On a sliver the weights are inaccurate, and the point at that distance may fall outside the
    /// triangle's box. The winner would then depend on the order in which boxes are visited, so
    /// the distance is held to the box. Along z it is inside already.
    #[cfg_attr(small_stack, inline(never))]
    fn distance_at(
        &self,
        offsets: &[Vec3; 3],
        Blend { weights, corners: [a, b, c] }: &Blend,
    ) -> f32 {
        let offset = |nth: &u8| offsets[usize::from(*nth).min(2)];
        let (a, b, c) = (offset(a), offset(b), offset(c));
        let z = a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z));
        let distance = hold(z * self.distance_per_z, self.direction.x, z, [a.x, b.x, c.x]);
        hold(distance, self.direction.y, z, [a.y, b.y, c.y]) + 0.0
    }

    /// The test with exact edge functions: for edges, vertices, slivers and extreme scales.
    #[cold]
    #[inline(never)]
    fn intersect_exactly(
        &self,
        offsets: &[Vec3; 3],
        intersection: &mut Option<Intersection>,
        blend: &mut Blend,
    ) {
        let mut seen = [Vec2::ZERO; 3];
        seen.iter_mut().zip(offsets).for_each(|(seen, offset)| *seen = self.see(offset));
        let Some(edges) = &mut exact_edges(&seen) else { return };
        let area = edges[0] + edges[1] + edges[2];
        // A bit for each corner that has a weight.
        let mut used = 0_u32;
        for (nth, edge) in edges.iter_mut().enumerate() {
            if area == 0.0 || (*edge != 0.0 && (*edge < 0.0) != (area < 0.0)) {
                return;
            }
            used |= u32::from(*edge != 0.0) << nth;
            *edge = (*edge / area).abs();
        }

        // On a vertex or an edge, the distance comes from that alone. All the triangles around it
        // then agree to the bit, and an all-hits query can merge them.
        let weights = Vec3::from(*edges);
        *blend = match used {
            0b111 => Blend { weights, corners: [0, 1, 2] },
            0b011 | 0b101 | 0b110 => {
                on_edge(u8::from(used == 0b110), 1 + u8::from(used != 0b011), &seen)
            }
            _ => Blend { weights: Vec3::X, corners: [used as u8 >> 1; 3] },
        };
        *intersection =
            Some(Intersection { distance: 0.0, weights, front: self.faces(area < 0.0) });
    }
}

/// Whether a triangle is so long and thin that its edge functions lose too much to cancellation.
///
/// With corners up to `reach` from the ray, each weight errs by about *u* reach² / area, which moves
/// the hit `reach` times as far. The bits of a float stand in for its logarithm.
#[inline(always)]
fn cancels([a, b, c]: [Vec2; 3], area: f32, depth: f32) -> bool {
    let (size, log) = (|it: f32| it.to_bits() << 1, |size: u32| size >> 3);
    let reach =
        size(a.x).max(size(a.y)).max(size(b.x)).max(size(b.y)).max(size(c.x)).max(size(c.y));
    3 * log(reach)
        > log(size(area)) + log(size(depth).max(reach)) + log(size(Shear::MAX_CANCELLATION))
}

/// The nearest distance at which a ray is among three offsets along one axis, unless it is within
/// the leeway for this `depth` already.
#[cfg_attr(small_stack, inline(never))]
fn hold(distance: f32, speed: f32, depth: f32, [a, b, c]: [f32; 3]) -> f32 {
    let reached = distance * speed;
    // It nearly always is. Where a minimum is not one instruction, that is worth asking.
    if !cfg!(simd) && ((a < reached) != (b < reached) || (a < reached) != (c < reached)) {
        return distance;
    }
    let held = clamp(reached, min(min(a, b), c), max(max(a, b), c));
    if (held - reached).abs() > Shear::LEEWAY * depth.abs() { held / speed } else { distance }
}

/// Twice the area between the origin and an edge. The products are exact, and so is the sign.
#[inline]
pub(crate) fn edge_exactly(from: Vec2, to: Vec2) -> f64 {
    f64::from(from.x) * f64::from(to.y) - f64::from(from.y) * f64::from(to.x)
}

/// The point where the ray meets an edge, whichever way round the edge is given.
fn on_edge(p: u8, q: u8, seen: &[Vec2; 3]) -> Blend {
    let (from, to) = (seen[usize::from(p).min(2)], seen[usize::from(q).min(2)]);
    let (p, q) = ((p, from.abs().element_sum()), (q, to.abs().element_sum()));
    let ((p, to_p), (q, to_q)) = if (from.x, from.y) < (to.x, to.y) { (p, q) } else { (q, p) };
    let share = to_p / (to_p + to_q);
    Blend { weights: Vec3::new(1.0 - share, share, 0.0), corners: [p, q, q] }
}
