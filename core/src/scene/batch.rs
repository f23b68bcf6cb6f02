//! Eight moves at once: [`Location::place`], with an instance in each lane.
//!
//! One move is a long chain of steps that each wait for the last, on vectors of three. Side by
//! side, eight take little longer than two. Only the ordinary case is handled here, and the
//! model is bounded by its box, where a single move uses its tighter cover.

use glam::{Vec3, Vec4};

use super::location::Location;
use crate::geometry::float::TRANSFORM_ROUNDING;
use crate::geometry::points::{
    abs, cross, dot, dot_plus, largest, minus, transform, transform_box, transposed,
};
use crate::geometry::{Aabb, MAX_SKEW, Points, Transform};
use crate::simd::{Backend, F32x8, Job, Lanes};

pub(super) const LANES: usize = 8;

/// Instances whose new transforms have been stored.
pub(super) struct Batch<'a> {
    pub(super) moves: [&'a Location; LANES],
    /// That of the scene's tree.
    pub(super) overhang: f32,
}

/// What follows from the transforms.
pub(super) struct Placed {
    /// For each lane, interleaved: eight numbers of its inverse, the six of its box, and the ninth.
    numbers: [[[f32; LANES]; 4]; 4],
    /// A lane lacks its bit if its transform is singular or may be the identity, its box overflows,
    /// or its spheres need a greater overhang.
    pub(super) ordinary: u32,
    /// A lane has its bit if it [has jumped](super::location::has_jumped).
    pub(super) jumped: u32,
}

impl Batch<'_> {
    #[inline(never)]
    pub(super) fn place(&self) -> Placed {
        Backend::run_on_best(self)
    }

    #[inline(always)]
    fn gather<L: Lanes>(&self, lanes: L, four: impl Fn(&Location) -> Vec4) -> [F32x8<L>; 4] {
        let [a, b, c, d, e, f, g, h] = self.moves;
        let fours = [four(a), four(b), four(c), four(d), four(e), four(f), four(g), four(h)];
        F32x8::deinterleave(lanes, fours)
    }
}

impl Placed {
    /// Writes the inverse of an ordinary lane, and returns its box.
    #[inline(always)]
    pub(super) fn apply(&self, lane: usize, to_world: &mut [u8; Transform::LEN]) -> Aabb {
        let four =
            |rows: &[[f32; LANES]; 4]| Vec4::from(rows[lane % 4].as_chunks().0[lane / 4 % 2]);
        let [a, b, c, d] = &self.numbers;
        let (first, second, third, fourth) = (four(a), four(b), four(c), four(d));
        Transform::write_inverse(to_world, (first, second, fourth.z));
        Aabb { min: third.truncate(), max: Vec3::new(third.w, fourth.x, fourth.y) }
    }
}

impl Job for &Batch<'_> {
    type Output = Placed;

    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) -> Placed {
        let [xx, xy, xz, yx] = self.gather(lanes, |it| Transform(&it.to_world).stored_numbers(0));
        let [yy, yz, zx, zy] = self.gather(lanes, |it| Transform(&it.to_world).stored_numbers(1));
        let [zz, tx, ty, tz] = self.gather(lanes, |it| Transform(&it.to_world).stored_numbers(2));
        let [cx, cy, cz, reach] = self.gather(lanes, |it| it.shape(0));
        let [_, hx, hy, hz] = self.gather(lanes, |it| it.shape(3));
        let (zero, one) = (F32x8::splat(lanes, 0.0), F32x8::splat(lanes, 1.0));
        let columns = [[xx, xy, xz], [yx, yy, yz], [zx, zy, zz]];

        let rows = transposed(&columns);
        let sizes = [abs(rows[0]), abs(rows[1]), abs(rows[2])];
        // As `Cover::margin`.
        let far = [cx.abs() + hx, cy.abs() + hy, cz.abs() + hz];
        let margin = largest(transform(&sizes, far, [zero; 3])) * TRANSFORM_ROUNDING;
        let [low, high] =
            transform_box((&rows, [tx, ty, tz]), [[cx, cy, cz], [hx, hy, hz]], margin);
        let size = minus(high, low);
        let longest = largest(size);

        let overhang = longest * (self.overhang / 1.01);
        let spheres_fit = (squared_stretch(&rows) * reach * reach).le(overhang * overhang);
        let total = overhang.mul_add(overhang, size[0] + size[1] + size[2]);
        let is_finite = total.lt(F32x8::splat(lanes, f32::INFINITY));
        let is_not_identity = zero.lt(tx.abs() + ty.abs() + tz.abs() + (xx - one).abs());

        let [x, y, z, _] =
            self.gather(lanes, |it| it.member.bounds.min.extend(it.member.bounds.max.x));
        let jumped = longest.lt(largest(abs([low[0] - x, low[1] - y, low[2] - z])));

        let ([x, y, z], is_invertible) = inverse(&columns);
        let numbers = [
            F32x8::interleave([x[0], x[1], x[2], y[0]]),
            F32x8::interleave([y[1], y[2], z[0], z[1]]),
            F32x8::interleave([low[0], low[1], low[2], high[0]]),
            F32x8::interleave([high[1], high[2], z[2], z[2]]),
        ];
        Placed {
            numbers,
            ordinary: is_finite & spheres_fit & is_invertible & is_not_identity,
            jumped,
        }
    }
}

/// Gershgorin's bound, as for a sphere that is roughly transformed.
#[inline(always)]
fn squared_stretch<L: Lanes>(&[x, y, z]: &[Points<F32x8<L>>; 3]) -> F32x8<L> {
    let zero = F32x8::splat(x[0].lanes(), 0.0);
    let [xy, yz, zx] = abs([dot_plus(x, y, zero), dot_plus(y, z, zero), dot_plus(z, x, zero)]);
    largest([dot_plus(x, x, xy + zx), dot_plus(y, y, xy + yz), dot_plus(z, z, yz + zx)])
}

/// The columns of the inverses, and which lanes have one. They reach hits, so they are those of
/// [`Transform::write`] to the bit.
#[inline(always)]
fn inverse<L: Lanes>(&[x, y, z]: &[Points<F32x8<L>>; 3]) -> ([Points<F32x8<L>>; 3], u32) {
    let cofactors = [cross(y, z), cross(z, x), cross(x, y)];
    let (determinant, lanes) = (dot(x, cofactors[0]), x[0].lanes());
    let (size, columns) = (determinant.abs(), largest(abs(x)) * largest(abs(y)) * largest(abs(z)));
    let is_normal =
        F32x8::splat(lanes, f32::MIN_POSITIVE).le(size) & size.le(F32x8::splat(lanes, f32::MAX));
    let scale = F32x8::splat(lanes, 1.0) / determinant;
    let mut inverse = transposed(&cofactors);
    for column in &mut inverse {
        *column = [column[0] * scale, column[1] * scale, column[2] * scale];
    }
    (inverse, is_normal & columns.le(size * MAX_SKEW))
}
