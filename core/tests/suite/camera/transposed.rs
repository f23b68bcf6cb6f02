//! Telling a transposed projection matrix from an unusual one.

use raypick_core::glam::Mat3;

use super::oblique::Oblique;
use super::*;

/// A convention's matrix, with any of the changes that renderers make to one.
fn unusual(convention: &Convention, random: &mut Random) -> Mat4 {
    let mut matrix = convention.matrix();
    let mut maybe = |random: &mut Random, before: Affine3, after: Affine3| {
        if random.below(2) == 0 {
            matrix = Mat4::from(after) * matrix * Mat4::from(before);
        }
    };
    let (none, noise) = (Affine3::IDENTITY, random.in_cube(1.0));
    let shear = Affine3::from_cols(Vec3::X, Vec3::Y, noise.with_z(1.0), Vec3::ZERO);
    let quarter_turn = Affine3::from_cols(Vec3::Y, Vec3::NEG_X, Vec3::Z, Vec3::ZERO);
    let jitter = shift(noise.x * 1e-3, noise.y * 1e-3, 0.0);
    let centered = shift(0.5, if convention.y > 0.0 { -1.0 } else { 1.0 } / 3.0, 0.0);
    let canted = Affine3::from_mat3(random.rotation());
    let other_eye = shift(0.03, 0.0, 0.0);
    for after in [centered, jitter, quarter_turn] {
        maybe(random, none, after);
    }
    for before in [shear, other_eye, canted] {
        maybe(random, before, none);
    }
    matrix
}

/// The same picture with the near and far planes `factor` times as far away.
fn deepened(matrix: Mat4, convention: &Convention, factor: f32) -> Mat4 {
    let whole = if convention.perspective { factor } else { 1.0 };
    matrix
        * Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z, Vec4::W * whole)
        * Mat4::from_mat3(Mat3::from_diagonal(Vec3::splat(whole / factor)))
}

#[test]
fn an_unusual_matrix_is_accepted_and_its_transpose_is_not() {
    let mut random = Random(1);
    for (round, convention) in Convention::all().repeat(60).into_iter().enumerate() {
        let matrix = match round / 48 % 4 {
            0 => Oblique::random(&convention, &mut random).matrix,
            _ => unusual(&convention, &mut random),
        };
        let factor = [1e-3, 0.1, 0.9, 7.0, 300.0][random.below(5)];
        let matrix = deepened(matrix, &convention, factor);
        let open = |matrix| Projection::from_matrix(matrix, convention.clip_space);
        assert!(open(matrix).is_ok() && open(matrix * 3.0).is_ok(), "{convention:?} {matrix}");
        assert_refused(open(matrix.transpose()), "is transposed");
    }
}

#[test]
fn a_projection_may_have_a_view_multiplied_into_it() {
    let mut random = Random(2);
    for convention in Convention::all().repeat(10) {
        let view = look_at(random.in_cube(5.0), Vec3::ZERO, Vec3::Y).unwrap();
        let (matrix, pixel) = (convention.matrix() * Mat4::from(view), any_pixel(&mut random));
        let open = |matrix| Projection::from_matrix(matrix, convention.clip_space);
        let ray =
            Camera::new(VIEWPORT, Affine3::IDENTITY, open(matrix).unwrap()).unwrap().ray(pixel);
        assert_near(view.transform_point3(ray.origin()), convention.point(pixel, NEAR), 1e-4);
        assert_refused(open(matrix.transpose()), "is transposed");
    }
}

#[test]
fn a_matrix_that_only_looks_transposed_passes_when_doubled() {
    // The eye is at z = 4, and w is one on the picture plane, as in CSS.
    let matrix = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::new(0.0, 0.0, -0.1, -0.25), Vec4::W);
    assert_refused(Projection::from_matrix(matrix, ClipSpace::DIRECT3D), "is transposed");
    let projection = Projection::from_matrix(matrix * 2.0, ClipSpace::DIRECT3D).unwrap();
    let camera = Camera::new(Viewport::new(2.0, 2.0), Affine3::IDENTITY, projection).unwrap();
    assert_near(camera.ray([2.0, 1.0]).direction(), Vec3::new(1.0, 0.0, -4.0).normalize(), 1e-6);
}
