//! Vectors whose coordinates are one float or several.

use super::real::Real;

/// The x, y and z of one point or of several.
pub(crate) type Points<R> = [R; 3];

#[inline(always)]
pub(crate) fn dot<R: Real>(a: Points<R>, b: Points<R>) -> R {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Its rounding differs between back ends, so it is only for bounds.
#[inline(always)]
pub(crate) fn dot_plus<R: Real>(a: Points<R>, b: Points<R>, plus: R) -> R {
    a[2].mul_add(b[2], a[1].mul_add(b[1], a[0].mul_add(b[0], plus)))
}

#[inline(always)]
pub(crate) fn cross<R: Real>(a: Points<R>, b: Points<R>) -> Points<R> {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

#[inline(always)]
pub(crate) fn plus<R: Real>(a: Points<R>, b: Points<R>) -> Points<R> {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

#[inline(always)]
pub(crate) fn minus<R: Real>(a: Points<R>, b: Points<R>) -> Points<R> {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline(always)]
pub(crate) fn times<R: Real>([x, y, z]: Points<R>, factor: R) -> Points<R> {
    [x * factor, y * factor, z * factor]
}

/// Axis by axis, and only for bounds.
#[inline(always)]
pub(crate) fn mul_add<R: Real>(a: Points<R>, b: Points<R>, c: Points<R>) -> Points<R> {
    [a[0].mul_add(b[0], c[0]), a[1].mul_add(b[1], c[1]), a[2].mul_add(b[2], c[2])]
}

#[inline(always)]
pub(crate) fn abs<R: Real>([x, y, z]: Points<R>) -> Points<R> {
    [x.abs(), y.abs(), z.abs()]
}

#[inline(always)]
pub(crate) fn largest<R: Real>([x, y, z]: Points<R>) -> R {
    x.max(y).max(z)
}

/// As [`Real::select`].
#[inline(always)]
pub(crate) fn select<R: Real>(sign: R, a: Points<R>, b: Points<R>) -> Points<R> {
    [sign.select(a[0], b[0]), sign.select(a[1], b[1]), sign.select(a[2], b[2])]
}

#[inline(always)]
pub(crate) fn transposed<R: Real>(&[x, y, z]: &[Points<R>; 3]) -> [Points<R>; 3] {
    [[x[0], y[0], z[0]], [x[1], y[1], z[1]], [x[2], y[2], z[2]]]
}

/// A matrix times a vector, plus another. It is only for bounds.
#[inline(always)]
pub(crate) fn transform<R: Real>(
    rows: &[Points<R>; 3],
    vector: Points<R>,
    shift: Points<R>,
) -> Points<R> {
    [
        dot_plus(rows[0], vector, shift[0]),
        dot_plus(rows[1], vector, shift[1]),
        dot_plus(rows[2], vector, shift[2]),
    ]
}

/// The low and the high corner of a box around a transformed one, given its centre and half its size.
#[inline(always)]
pub(crate) fn transform_box<R: Real>(
    (rows, shift): (&[Points<R>; 3], Points<R>),
    [center, half]: [Points<R>; 2],
    margin: R,
) -> [Points<R>; 2] {
    let center = transform(rows, center, shift);
    let half = transform(&[abs(rows[0]), abs(rows[1]), abs(rows[2])], half, [margin; 3]);
    [minus(center, half), plus(center, half)]
}
