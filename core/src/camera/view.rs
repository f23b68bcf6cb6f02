//! View matrices.

use glam::{Affine3, Mat3, Vec3};

use crate::error::{Error, Result, require};
use crate::geometry::float::normalize;
use crate::geometry::inverse;

/// The right-handed view matrix of a camera at `eye` that looks at `target`.
///
/// Looking along `up` works: the top of the screen is then −z from above and +z from below, or
/// ±y if `up` is along z.
///
/// # Errors
/// If a number is not finite, `eye` is `target`, or `up` is zero.
pub fn look_at(
    eye: impl Into<Vec3>,
    target: impl Into<Vec3>,
    up: impl Into<Vec3>,
) -> Result<Affine3> {
    view_matrix(eye.into(), target.into(), up.into())
}

fn view_matrix(eye: Vec3, target: Vec3, up: Vec3) -> Result<Affine3> {
    let unit = |vector, cause| normalize(vector).ok_or(Error::InvalidArgument(cause));
    require(eye.is_finite(), "the camera's eye is not finite")?;
    let back = unit(eye - target, "the camera's target is at its eye, or not finite")?;
    let up = unit(up, "the camera's up is zero or not finite")?;
    let mut right = up.cross(back);
    if right.length_squared() < 1e-12 {
        let top = if up.z.abs() < 0.9 { Vec3::NEG_Z } else { Vec3::Y };
        right = (top * up.dot(back)).cross(back);
    }
    // Close to the up axis, `right` is short and not quite square to `back`.
    let top = unit(back.cross(right), "the camera has no sideways direction")?;
    let rotation = Mat3::from_cols(top.cross(back), top, back).transpose();
    Ok(Affine3::from_mat3_translation(rotation, -(rotation * eye)))
}

/// The inverse of the camera's matrix called `name`.
pub(super) fn invert(matrix: &Affine3, name: &'static str) -> Result<Affine3> {
    let linear = inverse(&matrix.matrix3.into(), 1e5).ok_or(Error::SingularCamera(name))?;
    Ok(Affine3::from_mat3_translation(linear, -(linear * matrix.translation)))
}
