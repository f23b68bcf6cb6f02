//! Meshes from formulas.

use std::f32::consts::{FRAC_PI_2, TAU};

use raypick::glam::{Affine3, Vec3};

#[derive(Default)]
pub(crate) struct Shape {
    pub(super) positions: Vec<Vec3>,
    pub(super) indices: Vec<u32>,
}

impl Shape {
    /// Joins each ring of points to the next. A sphere of a set holds whole triangles, so tall
    /// steps are cut into short ones.
    fn loft<const SIDES: usize>(rings: impl Iterator<Item = [Vec3; SIDES]>) -> Self {
        let rings: Vec<_> = rings.collect();
        let mut positions = rings[0].to_vec();
        for (from, to) in rings.iter().zip(&rings[1..]) {
            let cuts = ((to[0].y - from[0].y).abs() / TALLEST_STEP) as u8;
            for cut in 1..=cuts {
                let share = f32::from(cut) / f32::from(cuts + 1);
                positions.extend(from.iter().zip(to).map(|(from, to)| from.lerp(*to, share)));
            }
            positions.extend(to);
        }
        let quad = |here: usize| {
            let next = here - here % SIDES + (here + 1) % SIDES;
            [here, next, next + SIDES, here, next + SIDES, here + SIDES].map(|index| index as u32)
        };
        Self { indices: (0..positions.len() - SIDES).flat_map(quad).collect(), positions }
    }

    /// Turns a profile of radii and heights, from the bottom up, about the y axis.
    pub(super) fn lathe(profile: impl IntoIterator<Item = (f32, f32)>) -> Self {
        Self::loft(
            profile
                .into_iter()
                .map(|(radius, y)| circle::<40>(Vec3::Y * y, Vec3::Z * radius, Vec3::X * radius)),
        )
    }

    /// A cylinder about the y axis, with rounded rims.
    pub(super) fn puck(radius: f32, height: f32, rim: f32) -> Self {
        let (inner, half) = (radius - rim, height / 2.0 - rim);
        let side = corner_angles().take(2 * CORNER).map(|(quarter, angle)| {
            let end = if quarter == 0 { -half } else { half };
            (inner + rim * angle.sin(), end - rim * angle.cos())
        });
        Self::lathe([(0.0, -half - rim)].into_iter().chain(side).chain([(0.0, half + rim)]))
    }

    pub(crate) fn ball(radius: f32) -> Self {
        let angles = (0..=20).map(|step| step as f32 / 40.0 * TAU);
        Self::lathe(angles.map(|angle| (radius * angle.sin().max(0.0), -radius * angle.cos())))
    }

    /// A box with rounded edges.
    pub(crate) fn block(size: [f32; 3], rim: f32) -> Self {
        let core = Vec3::from(size) / 2.0 - rim;
        let around: Vec<_> = corner_angles().collect();
        let ring = |(half, latitude): (usize, f32)| -> [Vec3; 4 * CORNER] {
            std::array::from_fn(|nth| {
                let (quarter, angle) = around[nth];
                let [x, z] = [[1.0, 1.0], [1.0, -1.0], [-1.0, -1.0], [-1.0, 1.0]][quarter];
                let across = latitude.sin().max(0.0);
                let out = Vec3::new(across * angle.sin(), -latitude.cos(), across * angle.cos());
                core * Vec3::new(x, if half == 0 { -1.0 } else { 1.0 }, z) + out * rim
            })
        };
        let cap = |sign: f32| [[Vec3::Y * sign * size[1] / 2.0; 4 * CORNER]].into_iter();
        Self::loft(cap(-1.0).chain(corner_angles().take(2 * CORNER).map(ring)).chain(cap(1.0)))
    }

    /// A square plate with sharp edges and a round hole, lying on y = 0.
    pub(crate) fn plate(side: f32, thickness: f32, diameter: f32) -> Self {
        let hole =
            |y: f32| circle::<40>(Vec3::Y * y, Vec3::Z * diameter / 2.0, Vec3::X * diameter / 2.0);
        let rim = |y: f32| hole(0.0).map(|it| (it * side / 2.0 / it.abs().max_element()).with_y(y));
        Self::loft([hole(0.0), rim(0.0), rim(thickness), hole(thickness), hole(0.0)].into_iter())
    }

    /// A tube whose centre and radius are functions of a number from 0 to 1. It must never run
    /// along z.
    pub(crate) fn tube<const SIDES: usize>(steps: u32, path: impl Fn(f32) -> (Vec3, f32)) -> Self {
        let is_loop = path(0.0).0.distance(path(1.0).0) < 1e-4;
        Self::loft((0..=steps).map(|step| {
            let along = if is_loop { step % steps } else { step } as f32 / steps as f32;
            let (center, radius) = path(along);
            let ahead = (path(along + 1e-3).0 - path(along - 1e-3).0).normalize();
            let aside = ahead.cross(Vec3::Z).normalize();
            circle::<SIDES>(center, aside * radius, ahead.cross(aside) * radius)
        }))
    }

    /// A ring in the xy plane.
    pub(crate) fn ring(radius: f32, thickness: f32) -> Self {
        Self::tube::<20>(64, |along| {
            let (sin, cos) = (along * TAU).sin_cos();
            (Vec3::new(cos, sin, 0.0) * radius, thickness)
        })
    }

    pub(super) fn moved(mut self, transform: Affine3) -> Self {
        self.positions.iter_mut().for_each(|point| *point = transform.transform_point3(*point));
        self
    }

    pub(super) fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.moved(Affine3::from_translation(Vec3::new(x, y, z)))
    }

    /// Both shapes, as one mesh.
    pub(super) fn and(mut self, other: Self) -> Self {
        let first = self.positions.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.positions.extend(other.positions);
        self
    }
}

const TALLEST_STEP: f32 = 0.2;

/// The number of points on a rounded corner.
const CORNER: usize = 5;

/// A full turn as four corners, each with both its ends: the corner's number, and the angle.
fn corner_angles() -> impl Iterator<Item = (usize, f32)> {
    (0..4 * CORNER).map(|nth| {
        let (quarter, step) = (nth / CORNER, nth % CORNER);
        (quarter, (quarter as f32 + step as f32 / (CORNER - 1) as f32) * FRAC_PI_2)
    })
}

fn circle<const SIDES: usize>(center: Vec3, first: Vec3, second: Vec3) -> [Vec3; SIDES] {
    std::array::from_fn(|side| {
        let (sin, cos) = (side as f32 / SIDES as f32 * TAU).sin_cos();
        center + first * cos + second * sin
    })
}
