//! The nearest point of a solid ellipsoid, which may be flat.

use glam::{Mat3, Vec3};

use super::float::{ROUNDING, magnitude, max, sqrt};

/// What a matrix makes of the unit ball.
pub(super) struct Ellipsoid {
    /// At right angles, and divided by `scale`.
    semi_axes: Mat3,
    scale: f32,
}

impl Ellipsoid {
    /// Turns pairs of columns until all are square to each other: Jacobi's one-sided method.
    pub(super) fn new(matrix: &Mat3) -> Self {
        let largest = matrix.x_axis.abs().max(matrix.y_axis.abs()).max(matrix.z_axis.abs());
        let scale = max(magnitude(largest), f32::MIN_POSITIVE);
        let Mat3 { x_axis: mut x, y_axis: mut y, z_axis: mut z } = *matrix * (1.0 / scale);
        for _ in 0..8 {
            if !(square_up(&mut x, &mut y) | square_up(&mut y, &mut z) | square_up(&mut z, &mut x))
            {
                break;
            }
        }
        Self { semi_axes: Mat3::from_cols(x, y, z), scale }
    }

    /// Along a semi-axis *a*, the answer is *a* (*a*·*p*) / (*a*² + λ), for the least λ that puts it
    /// in the ellipsoid. Newton's method climbs to that from below.
    pub(super) fn nearest(&self, point: Vec3) -> Vec3 {
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = self.semi_axes;
        let point = point / self.scale;
        let pull = Vec3::new(x.dot(point), y.dot(point), z.dot(point));
        let squares = Vec3::new(x.dot(x), y.dot(y), z.dot(z)) + 1e-30;
        let mut lambda = max((pull.abs() - squares).max_element(), 0.0);
        let mut shares = pull / (squares + lambda);
        for _ in 0..32 {
            let squared = shares.length_squared();
            if squared <= 1.0 + 0.25 * ROUNDING {
                break;
            }
            lambda += (sqrt(squared) - 1.0) * squared / shares.dot(shares / (squares + lambda));
            shares = pull / (squares + lambda);
        }
        // An ellipsoid that is too small to measure the point by is its centre.
        if shares.is_finite() { self.semi_axes * shares * self.scale } else { Vec3::ZERO }
    }
}

/// Returns whether they had to be turned.
fn square_up(a: &mut Vec3, b: &mut Vec3) -> bool {
    let (first, second, mixed) = (a.length_squared(), b.length_squared(), a.dot(*b));
    let is_skew = mixed.abs() > 0.25 * ROUNDING * sqrt(first) * sqrt(second) + 1e-18;
    if is_skew {
        let cotangent = (second - first) / (2.0 * mixed);
        let tangent = 1.0 / (cotangent + sqrt(1.0 + cotangent * cotangent).copysign(cotangent));
        let cosine = 1.0 / sqrt(1.0 + tangent * tangent);
        (*a, *b) = ((*a - *b * tangent) * cosine, (*b + *a * tangent) * cosine);
    }
    is_skew
}
