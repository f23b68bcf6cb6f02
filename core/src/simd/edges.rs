//! The edge functions of eight triangles in a plane, at its origin.

use super::f32x8::F32x8;
use super::lanes::Lanes;

/// Twice the area between the origin and the side opposite each corner. Rounding can turn one to
/// zero, but never to the wrong sign.
#[derive(Clone, Copy)]
pub(crate) struct Edges<L: Lanes>(pub(crate) [F32x8<L>; 3]);

impl<L: Lanes> Edges<L> {
    /// From the x of each corner, and the y.
    #[inline(always)]
    pub(crate) fn new([ax, bx, cx]: [F32x8<L>; 3], [ay, by, cy]: [F32x8<L>; 3]) -> Self {
        Self([bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx])
    }

    /// A bit for each triangle for which they disagree in sign, so that the origin is outside it.
    #[inline(always)]
    pub(crate) fn disagree(self) -> u32 {
        let ([u, v, w], zero) = (self.0, F32x8::splat(self.0[0].lanes(), 0.0));
        u.min(v).min(w).lt(zero) & zero.lt(u.max(v).max(w))
    }
}
