//! The built-in scene, made of things on which the ways to pick disagree.

use std::f32::consts::TAU;

use raypick::glam::{Affine3, Vec3};

use super::Stage;
use super::arm::arm;
use super::kit::Kit;
use super::palette::{AZURE, GOLD, IVORY, JADE, SLATE, STEEL, VIOLET};
use super::shapes::Shape;
use crate::report::Result;

pub(crate) fn showcase() -> Result<Stage> {
    let place = |x: f32, z: f32, turn: f32| {
        Affine3::from_translation(Vec3::new(x, 0.0, z)) * Affine3::from_rotation_y(turn)
    };
    Stage::new(vec![
        (arm()?, place(-1.75, 0.0, 0.1)),
        (ring().finish()?, place(1.25, 1.75, 0.25)),
        (ball().finish()?, place(0.7, 0.45, 0.0)),
        (knot().finish()?, place(1.75, -1.75, 0.3)),
        (wire().finish()?, place(0.85, -2.75, 0.42)),
        (block().finish()?, place(-0.75, 2.45, 1.05)),
        (plate().finish()?, place(2.3, 0.0, 0.0)),
    ])
}

fn foot(radius: f32) -> Shape {
    Shape::puck(radius, 0.12, 0.04).at(0.0, 0.06, 0.0)
}

/// Its one sphere covers its hole, through which the ball is seen.
fn ring() -> Kit {
    let ring = Shape::ring(0.78, 0.15).at(0.0, 1.02, 0.0);
    Kit::default().piece("Ring", GOLD, ring).piece("Ring stand", SLATE, foot(0.42))
}

fn ball() -> Kit {
    Kit::default().piece("Ball", JADE, Shape::ball(0.42).at(0.0, 0.42, 0.0))
}

/// A trefoil: mostly gaps.
fn knot() -> Kit {
    let knot = Shape::tube::<16>(160, |along| {
        let wave = |turns: f32| (along * TAU * turns).sin_cos();
        let (once, twice, thrice) = (wave(1.0), wave(2.0), wave(3.0));
        (0.26 * Vec3::new(once.0 + 2.0 * twice.0, once.1 - 2.0 * twice.1, -thrice.0), 0.14)
    });
    let stand = foot(0.42).and(Shape::puck(0.05, 0.5, 0.01).at(0.0, 0.3, 0.0));
    Kit::default().piece("Knot", VIOLET, knot.at(0.0, 1.38, 0.0)).piece("Knot stand", SLATE, stand)
}

/// About a pixel wide: hard work for a ray, and none for a fingertip.
fn wire() -> Kit {
    let (reach, height) = (1.85, 3.1);
    let wire = Shape::tube::<6>(48, |along| {
        let x = 2.0 * along - 1.0;
        (Vec3::new(reach * x, height - 0.45 * (1.0 - x * x), 0.0), 0.009)
    });
    let post = |x: f32| {
        let pole = Shape::puck(0.04, height, 0.01).at(0.0, height / 2.0, 0.0);
        foot(0.26).and(pole).and(Shape::ball(0.09).at(0.0, height, 0.0)).at(x, 0.0, 0.0)
    };
    let kit = Kit::default().piece("Wire", IVORY, wire);
    kit.piece("Left post", STEEL, post(-reach)).piece("Right post", STEEL, post(reach))
}

/// It has faces, corners and a hole, to select and to measure.
fn plate() -> Kit {
    Kit::default().piece("Plate", STEEL, Shape::plate(0.9, 0.16, 0.5))
}

/// The pearl is shut inside, for a second click to find.
fn block() -> Kit {
    let kit = Kit::default().piece("Box", AZURE, Shape::block([0.9; 3], 0.1).at(0.0, 0.45, 0.0));
    kit.piece("Pearl", IVORY, Shape::ball(0.25).at(0.0, 0.45, 0.0))
}
