//! Eight boxes that together cover a shape: far tighter than one, once the shape is turned.

use glam::{Affine3A, Vec3, Vec3A, Vec3Swizzles, Vec4};

use super::Aabb;
use super::float::{TRANSFORM_ROUNDING, largest, min, sum};
use crate::bytes::Encoded;

/// A view of the boxes as rows of eight numbers, so that transforming them is vectorised: the x, y
/// and z of their centres, and then of half their sizes.
#[derive(Clone, Copy)]
pub(crate) struct Cover<'a>(pub(crate) &'a [u8; Cover::LEN]);

impl Cover<'static> {
    pub(crate) const LEN: usize = 12 * Vec4::LEN;

    /// The cover of the first eight boxes that are not empty, if there is one.
    pub(crate) fn encode(boxes: impl Iterator<Item = Aabb>) -> Option<[u8; Self::LEN]> {
        let mut boxes = boxes.filter(|bounds| !bounds.is_empty());
        let first = boxes.next()?;
        let mut bytes = [0; Self::LEN];
        for lane in 0..8 {
            let bounds = if lane == 0 { first } else { boxes.next().unwrap_or(first) };
            let numbers = [bounds.center().to_array(), (bounds.size() * 0.5).to_array()];
            for (row, number) in numbers.as_flattened().iter().enumerate() {
                number.write(&mut bytes, 32 * row + 4 * lane);
            }
        }
        Some(bytes)
    }
}

impl Cover<'_> {
    /// A box for a shape within `local`, which rays will reach through the inverse of a transform.
    /// It is empty if that overflows. Inlined, so that a caller with no cover links no code for one.
    #[inline(always)]
    pub(crate) fn place(local: &Aabb, cover: Option<Self>, transform: &Affine3A) -> Aabb {
        let corners = match cover {
            Some(cover) if cfg!(simd) => cover.corners_after(transform),
            Some(cover) => cover.corners_after_in_turn(transform),
            None => {
                let Aabb { min, max } = local.transformed(&(*transform).into());
                (min.into(), max.into())
            }
        };
        Self::with_margin(corners, local, transform)
    }

    #[cfg_attr(not(small_stack), inline(always))]
    fn with_margin((low, high): (Vec3A, Vec3A), local: &Aabb, transform: &Affine3A) -> Aabb {
        let margin = Self::margin(local, transform);
        let (low, high) = (low - margin, high + margin);
        if sum(high - low).is_finite() { Aabb::new(low, high) } else { Aabb::EMPTY }
    }

    /// The lowest and the highest corner of a box around the cover after a transform, before any
    /// margin.
    #[inline(always)]
    fn corners_after(self, transform: &Affine3A) -> (Vec3A, Vec3A) {
        let ((low, high), (other_low, other_high)) =
            (self.half(0, transform), self.half(1, transform));
        let low = [low[0].min(other_low[0]), low[1].min(other_low[1]), low[2].min(other_low[2])];
        let high =
            [high[0].max(other_high[0]), high[1].max(other_high[1]), high[2].max(other_high[2])];
        let (low, high) = (fold_each(low, Vec4::min), fold_each(high, Vec4::max));
        (low + transform.translation, high + transform.translation)
    }

    /// The same to the bit, a box at a time: without SIMD, that is a fraction of the code.
    #[inline(always)]
    fn corners_after_in_turn(self, transform: &Affine3A) -> (Vec3A, Vec3A) {
        let (mut low, mut high) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
        let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis];
        for lane in 0..8 {
            let (center, half) = self.lane(lane);
            let center = x * center.x + y * center.y + z * center.z;
            let reach = x.abs() * half.x + y.abs() * half.y + z.abs() * half.z;
            (low, high) = (low.min(center - reach), high.max(center + reach));
        }
        (low + transform.translation, high + transform.translation)
    }

    /// The centre of one of the boxes, and half its size.
    #[inline(always)]
    fn lane(self, lane: usize) -> (Vec3, Vec3) {
        let number = |row: usize| f32::read(self.0, 32 * row + 4 * lane);
        let vector = |first| Vec3::new(number(first), number(first + 1), number(first + 2));
        (vector(0), vector(3))
    }

    /// The margin that a shape within `local` needs after a transform, if rays will reach it
    /// through the inverse. It is in every lane.
    #[inline(always)]
    pub(crate) fn margin(local: &Aabb, transform: &Affine3A) -> Vec3A {
        let far = Vec3A::from(local.min).abs().max(Vec3A::from(local.max).abs());
        let reach = transform.x_axis.abs() * far.xxx() + transform.y_axis.abs() * far.yyy();
        TRANSFORM_ROUNDING * largest(reach + transform.z_axis.abs() * far.zzz())
    }

    /// At least the distance from a point to the nearest of the boxes.
    pub(crate) fn distance_to(self, point: Vec3) -> f32 {
        let distance = |lane| {
            let (center, half) = self.lane(lane);
            sum(((point - center).abs() - half).max(Vec3::ZERO).into())
        };
        (0..8).map(distance).fold(f32::MAX, min)
    }

    /// The lowest and the highest x, y and z of four of the boxes, turned but not yet moved.
    #[inline(always)]
    fn half(self, half: usize, transform: &Affine3A) -> ([Vec4; 3], [Vec4; 3]) {
        let row = |row: usize| Vec4::read(self.0, (2 * row + half) * Vec4::LEN);
        let [x, y, z] = [transform.x_axis, transform.y_axis, transform.z_axis];
        let span = |x: f32, y: f32, z: f32| {
            let (x, y, z) = (Vec4::splat(x), Vec4::splat(y), Vec4::splat(z));
            let center = x * row(0) + y * row(1) + z * row(2);
            let reach = x.abs() * row(3) + y.abs() * row(4) + z.abs() * row(5);
            (center - reach, center + reach)
        };
        let spans = [span(x.x, y.x, z.x), span(x.y, y.y, z.y), span(x.z, y.z, z.z)];
        ([spans[0].0, spans[1].0, spans[2].0], [spans[0].1, spans[1].1, spans[2].1])
    }
}

/// Folds the lanes of each of three vectors into one.
#[inline(always)]
pub(crate) fn fold_each([x, y, z]: [Vec4; 3], pick: impl Fn(Vec4, Vec4) -> Vec4) -> Vec3A {
    let xy = pick(Vec4::new(x.x, y.x, x.y, y.y), Vec4::new(x.z, y.z, x.w, y.w));
    let z = pick(z, Vec4::new(z.z, z.w, z.z, z.w));
    Vec3A::from_vec4(pick(Vec4::new(xy.x, xy.y, z.x, z.x), Vec4::new(xy.z, xy.w, z.y, z.y)))
}
