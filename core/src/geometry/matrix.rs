//! The forms in which a matrix can be given, and a checked inverse.

use glam::{Affine3, Affine3A, Mat3, Mat3A, Mat4, Vec3, Vec3A, Vec4};

use super::float::{FLOATS_ARE_CHEAP, cross, largest, magnitude, sum};
use crate::error::{Result, require};

/// A matrix for column vectors, from glam or as plain numbers in column-major order.
///
/// That is the order in memory of OpenGL, glTF and three.js, and equally of the row-major,
/// row-vector matrices of Direct3D and XNA: the translation is in elements 12, 13 and 14.
/// Twelve numbers are the four columns without the bottom row.
pub trait Matrix: Sized {
    /// The same matrix, with all four rows.
    fn into_mat4(self) -> Mat4;

    /// The same matrix, if it is finite and its bottom row is (0, 0, 0, 1).
    fn into_affine(self) -> Result<Affine3> {
        let full = self.into_mat4();
        let bottom = Vec3::new(full.x_axis.w, full.y_axis.w, full.z_axis.w);
        // A general inverse leaves rounding noise in the bottom row.
        require(
            magnitude(bottom) <= 1e-6 && (full.w_axis.w - 1.0).abs() <= 1e-4,
            "the bottom row of a transform is not (0, 0, 0, 1); is it transposed?",
        )?;
        finite(Affine3::from_mat4(full))
    }
}

impl Matrix for Affine3 {
    fn into_mat4(self) -> Mat4 {
        self.into()
    }

    #[cfg_attr(not(small_stack), inline(always))]
    fn into_affine(self) -> Result<Affine3> {
        finite(self)
    }
}

#[inline(always)]
fn finite(transform: Affine3) -> Result<Affine3> {
    require(all_finite(transform.to_cols_array()), "a transform holds a NaN or an infinity")?;
    Ok(transform)
}

macro_rules! matrices {
    ($($form:ty => |$matrix:ident| $mat4:expr;)*) => {$(
        impl Matrix for $form {
            fn into_mat4(self) -> Mat4 {
                let $matrix = self;
                $mat4
            }
        }
    )*};
}
matrices! {
    Mat4 => |matrix| matrix;
    Affine3A => |matrix| matrix.into();
    [f32; 16] => |matrix| Mat4::from_cols_array(&matrix);
    [[f32; 4]; 4] => |matrix| Mat4::from_cols_array_2d(&matrix);
    [f32; 12] => |matrix| Affine3::from_cols_array(&matrix).into();
    [[f32; 3]; 4] => |matrix| Affine3::from_cols_array_2d(&matrix).into();
}
#[cfg(feature = "mint")]
matrices! {
    mint::ColumnMatrix4<f32> => |matrix| matrix.into();
    mint::RowMatrix4<f32> => |matrix| matrix.into();
}

/// Zero times infinity is NaN, so one comparison can check all twelve.
#[inline(always)]
fn all_finite(numbers: [f32; 12]) -> bool {
    if FLOATS_ARE_CHEAP {
        return numbers.iter().fold(0.0, |sum, number| sum + number * 0.0) == 0.0;
    } else if !cfg!(simd) {
        return numbers.iter().all(|number| number.is_finite());
    }
    let [a, b, c, d, e, f, g, h, i, j, k, l] = numbers;
    Vec4::new(a, b, c, d) * 0.0 + Vec4::new(e, f, g, h) * 0.0 + Vec4::new(i, j, k, l) * 0.0
        == Vec4::ZERO
}

/// The inverse, unless the columns are within `1 / max_skew` of lying in one plane.
///
/// Skew is the product of the columns' largest entries over the determinant. Scaling along the
/// matrix's own axes does not change it, so it is at most 1 for any scale followed by a rotation.
#[cfg_attr(not(small_stack), inline(always))]
pub(crate) fn inverse(matrix: &Mat3A, max_skew: f32) -> Option<Mat3> {
    let Mat3A { x_axis: x, y_axis: y, z_axis: z } = *matrix;
    let cofactors = [cross(y, z), cross(z, x), cross(x, y)];
    let determinant = sum(x * cofactors[0]);
    let columns = (largest(x.abs()) * largest(y.abs()) * largest(z.abs())).x;
    (determinant.is_normal() && columns <= max_skew * determinant.abs()).then_some(())?;
    let row = |cofactors: Vec3A| Vec3::from(cofactors * (1.0 / determinant));
    Some(Mat3::from_cols(row(cofactors[0]), row(cofactors[1]), row(cofactors[2])).transpose())
}
