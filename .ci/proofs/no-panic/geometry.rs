//! Rays, shapes and matrices.

use core::iter::Copied;
use core::slice::Iter;

use raypick_core::glam::{Affine3, Affine3A, Mat4, Vec3};
use raypick_core::{Aabb, Matrix, Plane, Ray, Sphere, Triangle};

type Points<'a> = Copied<Iter<'a, Vec3>>;

pub fn prove() {
    prove! {
        Ray::new(Vec3, Vec3);
        Ray::within(_, _, _);
        Ray::origin(_);
        Ray::direction(_);
        Ray::start(_);
        Ray::end(_);
        Ray::is_empty(_);
        Ray::at(_, _);

        Sphere::new(Vec3, _);
        Sphere::from_points(Points);
        Sphere::merge(_, _);
        Sphere::transform(_, Mat4);
        Sphere::intersect(_, _);

        Aabb::new(Vec3, Vec3);
        Aabb::from_points(Points);
        Aabb::is_empty(_);
        Aabb::center(_);
        Aabb::size(_);
        Aabb::corners(_);
        Aabb::merge(_, _);
        Aabb::intersect(_, _);

        Plane::new(Vec3, Vec3);
        Plane::normal(_);
        Plane::point(_);
        Plane::distance_to(_, Vec3);
        Plane::intersect(_, _);

        Triangle::new(Vec3, Vec3, Vec3);
        Triangle::intersect(_, _);
        Triangle::normal(_);
        Triangle::area(_);
    }
    matrix::<Affine3>();
    matrix::<Affine3A>();
    matrix::<Mat4>();
    matrix::<[f32; 16]>();
    matrix::<[[f32; 4]; 4]>();
    matrix::<[f32; 12]>();
    matrix::<[[f32; 3]; 4]>();
}

fn matrix<M: Matrix>() {
    prove! {
        Matrix::into_mat4(M);
        Matrix::into_affine(M);
    }
}
