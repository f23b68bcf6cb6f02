//! Measures parry3d's nearest points and thick rays. Beside its picks, they would slow those down.
#![no_std]
#![no_main]

mod heap;
mod workload;

use parry3d::math::Pose;
use parry3d::query::{DefaultQueryDispatcher, ShapeCastOptions};
use parry3d::shape::{Ball, CompositeShapeRef};
use raypick_boards::Meter;
use raypick_boards::workload::*;

use self::workload::{mesh, rays};

board::entry!(main);

fn main() {
    let (meter, sphere) = (Meter::calibrated(), mesh(&SPHERE_ARRAYS));
    let (sphere, ball) = (CompositeShapeRef(&sphere), Ball::new(BALL_RADIUS));
    let points = rays().map(|ray| ray.point_at(POINT_DISTANCE));
    meter.measure("nearest", points, |point| sphere.project_local_point(*point, f32::MAX, false));
    meter.measure("thick", rays(), |ray| {
        let (start, options) = (Pose::from_translation(ray.origin), ShapeCastOptions::default());
        sphere.cast_shape(&DefaultQueryDispatcher, &start, ray.dir, &ball, options)
    });
}
