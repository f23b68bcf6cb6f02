//! How much a matrix can lengthen a vector: upper bounds on its largest singular value.
//!
//! That value is the square root of the largest eigenvalue of the symmetric matrix MᵀM.

use glam::{Mat3, Mat3A, Vec3, Vec3Swizzles};

use super::float::{clamp, is_moderate, largest, magnitude, max, sqrt};

/// Covers the rounding of every step here.
const SAFETY: f32 = 1.000_01;

/// MᵀM for the matrix M / `scale`, whose entries can neither overflow nor all underflow.
struct Gram {
    scale: f32,
    diagonal: Vec3,
    /// The entries yz, zx and xy.
    mixed: Vec3,
}

impl Gram {
    #[inline]
    fn new(matrix: &Mat3) -> Self {
        let largest = matrix.x_axis.abs().max(matrix.y_axis.abs()).max(matrix.z_axis.abs());
        let scale = max(magnitude(largest), f32::MIN_POSITIVE);
        let Mat3 { x_axis: x, y_axis: y, z_axis: z } = *matrix * (1.0 / scale);
        let diagonal = Vec3::new(x.dot(x), y.dot(y), z.dot(z));
        Self { scale, diagonal, mixed: Vec3::new(y.dot(z), z.dot(x), x.dot(y)) }
    }

    /// Gershgorin's bound on the eigenvalues: exact if the columns are at right angles.
    #[inline]
    fn largest_row_sum(&self) -> f32 {
        let mixed = self.mixed.abs();
        magnitude(self.diagonal + (mixed.element_sum() - mixed))
    }

    /// The closed form for a symmetric 3×3 matrix, rounded up at each step.
    fn largest_eigenvalue(&self) -> f32 {
        let mean = self.diagonal.element_sum() / 3.0;
        let centered = self.diagonal - mean;
        let spread = sqrt((centered.length_squared() + 2.0 * self.mixed.length_squared()) / 6.0);
        let (d, m) = (centered / spread, self.mixed / spread);
        let half_determinant = m.element_product() + 0.5 * (d.element_product() - d.dot(m * m));
        // The root c of 4c³ − 3c = r, from (2c − 1)² (c + 1) = r + 1. Odd steps land above it.
        // The root is steep near r = −1, so r is raised by more than its rounding error.
        let raised = clamp(half_determinant + 1.0 + 1e-6 * (4.0 + mean / spread), 0.0, 2.0);
        let cosine = (0..5).fold(0.5, |c, _| 0.5 + 0.5 * sqrt(raised / (1.0 + c)));
        mean + 2.0 * spread * cosine
    }
}

/// An upper bound that is tight to 0.1%.
pub(crate) fn stretch(matrix: &Mat3) -> f32 {
    if cfg!(simd) && *matrix == Mat3::IDENTITY {
        return SAFETY;
    }
    let gram = Gram::new(matrix);
    let rough = gram.largest_row_sum();
    let sheared = rough > 1.001 * magnitude(gram.diagonal);
    gram.scale * SAFETY * sqrt(if sheared { gram.largest_eigenvalue() } else { rough })
}

/// A cheaper bound, never below [`stretch`], and loose only under shear.
#[cfg_attr(not(small_stack), inline(always))]
pub(crate) fn rough_stretch(matrix: &Mat3A) -> f32 {
    // MMᵀ has the same eigenvalues, and can be worked out in lanes.
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    let mixed = (x * x.yzx() + y * y.yzx() + z * z.yzx()).abs();
    let row_sum = largest(x * x + y * y + z * z + (mixed + mixed.zxy())).x;
    1.002 * if is_moderate(row_sum) { sqrt(row_sum) } else { stretch(&(*matrix).into()) }
}
