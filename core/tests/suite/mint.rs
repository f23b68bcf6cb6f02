//! Other maths libraries' types, by way of mint.

use mint::{ColumnMatrix4, Point3, RowMatrix4, Vector3};
use raypick_core::glam::{Affine3, Vec3};
use raypick_core::{Matrix, Ray};

#[test]
fn points_vectors_and_matrices_mean_what_glams_do() {
    let ray = Ray::new(Point3::from([1.0, 2.0, 3.0]), Vector3::from([0.0, 2.0, 0.0])).unwrap();
    assert_eq!((ray.origin(), ray.direction()), (Vec3::new(1.0, 2.0, 3.0), Vec3::Y));

    let rows = [[1., 0., 0., 5.], [0., 1., 0., 6.], [0., 0., 1., 7.], [0., 0., 0., 1.]];
    let (rows, shift) = (RowMatrix4::from(rows), Affine3::from_translation([5., 6., 7.].into()));
    assert_eq!(rows.into_affine(), Ok(shift));
    assert_eq!(ColumnMatrix4::from(rows).into_affine(), Ok(shift));
}
